//! Vehicles on a layout: a [`Controller`] that cannot jam, and a simulator that drives it.
//!
//! Each vehicle always has a whole *itinerary*: timed steps that end where it may stay for ever. All
//! the itineraries fit one timetable, and a step is released once the earlier steps in its way are
//! finished. So lateness can cause neither a collision nor a deadlock. An itinerary is only ever
//! replaced by another that fits, which a search over safe intervals finds. Where resting vehicles
//! leave no way, a complete search moves them.

mod barriers;
mod capacity;
mod clearing;
mod controller;
mod guide;
mod marks;
mod protocol;
mod simulator;
mod sipp;
#[cfg(test)]
mod tests;
mod timetable;
mod tuning;

pub use capacity::{most_robots, starts};
pub use controller::Controller;
pub use gridtick_roadmap::Step;
pub use gridtick_traffic::RobotId;
pub use gridtick_traffic::orders::OrderId;
pub use protocol::{Event, OrderStatus, Release, RobotStatus};
pub use simulator::{Breakdown, Chassis, Demand, Disturbances, Scenario, simulate, simulate_until};
