//! Decides who goes first, however late the robots are.
//!
//! A [`DependencyGraph`] holds each robot's coming [`Action`]s. An action needs a set of *resources*,
//! which may be cells, pieces of lanes or doors. Robots get each resource in the order in which they
//! asked for it, and an action is *released* once all that it needs is free. A robot that does only
//! what is released to it never shares a resource with another.
//!
//! This is the action dependency graph of Hönig, Kiesel, Tinka, Durham and Ayanian, "Persistent and
//! Robust Execution of MAPF Schedules in Warehouses" (2019), made to roll: actions are added at one
//! end while they finish at the other. It reads no clock and does no input or output.

mod action;
pub mod execute;
mod graph;
pub mod orders;
mod queues;
pub mod routes;
mod snapshot;
mod waits;

pub use action::{Action, ActionId, RobotId, Time};
pub use graph::{DependencyGraph, Progress};
pub use waits::Wait;
