//! The controller of vehicles on a layout, and its simulator.
