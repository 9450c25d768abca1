//! Where vehicles can be on a layout, and where they would touch.
