//! How a map is turned into cells.

use gridtick_core::grid::{Footprint, USUAL_MARGIN};
use gridtick_core::{Error, Message, Result, message};

/// How to turn a map into cells.
#[derive(Debug, Clone, Copy, Default)]
pub struct MapOptions {
    /// A cell's side in metres on a ROS map; 0.30 if `None`.
    pub tile: Option<f64>,
    /// How far, in metres, a cell must be from all that is not free on a ROS map to count as floor.
    pub clearance: Option<f64>,
    /// Leaves out the cells of a ROS map on whose centre a round robot of this radius, in metres,
    /// would come within its margin of anything that is not free.
    pub robot_radius: Option<f64>,
    /// That margin, in metres; 0.05 if `None`.
    pub margin: Option<f64>,
    /// Takes the yaw of a ROS map's origin for 0, as Nav2's costmaps and AMCL do.
    pub ignore_yaw: bool,
    /// Turns a ROS map about its origin by that yaw. With neither this nor `ignore_yaw`, the frame
    /// of a map that has a yaw is not [settled](gridtick_core::Frame::settled).
    pub apply_yaw: bool,
    /// What to make of the space that a ROS map's robot never saw.
    pub unknown: Unknown,
}

/// What to make of the grey 205, in which a map saver draws space that was never seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unknown {
    /// It is never floor.
    #[default]
    Wall,
    /// It is floor if the map's `free_thresh` makes it free, as 0.25 does.
    Free,
}

impl MapOptions {
    /// The robot that they describe, if they give its size.
    ///
    /// # Errors
    /// If a size is negative or not finite, or there is a margin with no radius.
    pub fn footprint(&self) -> Result<Option<Footprint>> {
        let Self { clearance, robot_radius, margin, .. } = *self;
        let sizes = [("clearance", clearance), ("robot_radius", robot_radius), ("margin", margin)];
        for (name, size) in sizes {
            if let Some(size) = size.filter(|size| !(size.is_finite() && *size >= 0.0)) {
                return Err(Error::new(
                    message!("expected a "(Message::option(name))" of 0 or more metres, found {size}"),
                ));
            }
        }
        if margin.is_some() && robot_radius.is_none() {
            return Err(Error::new(message!("a "[margin]" is kept round the robot's body"))
                .with_help(message!("give the "[robot_radius]" too")));
        }
        Ok(clearance.or(robot_radius).map(|_| Footprint {
            clearance: clearance.unwrap_or(0.0),
            robot_radius,
            margin: robot_radius.map_or(0.0, |_| margin.unwrap_or(USUAL_MARGIN)),
        }))
    }
}
