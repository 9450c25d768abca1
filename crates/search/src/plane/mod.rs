//! The geometry that the planners on a map's pixels share.

mod buckets;
mod capsule;
mod point;

pub use buckets::Buckets;
pub use capsule::Capsule;
pub use point::{Point, bounds, crossing, gap_between, length_of, steps, turning_of};
