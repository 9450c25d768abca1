//! Where vehicles can be on a layout, how they get from one such pose to the next, and where two of
//! them would touch.
//!
//! Each edge is cut into pieces about a body long, so a long lane holds several vehicles. Each pose
//! and each move has a *shape*: all the floor that the body, with its margin, covers in it. Two
//! vehicles are safe for as long as their shapes do not *conflict*, by overlapping or by being in one
//! block. A move's shape holds those of the poses at its ends.

mod build;
mod components;
mod geometry;
mod lists;
mod locate;
mod pieces;
mod roadmap;
mod shapes;
mod survey;
#[cfg(test)]
mod tests;

pub use locate::Approach;
pub use roadmap::{Move, MoveId, Pose, PoseId, Roadmap, ShapeId, Step};
pub use survey::{Barrier, Obstruction, Stretch, Survey};
