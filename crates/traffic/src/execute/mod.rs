//! Drives a plan safely, however late its robots are.
//!
//! A plan holds only if every robot keeps to its ticks. Its [`Graph`] keeps the order and drops the
//! ticks: robots enter each cell in the plan's order, and each only when the one before it has reached
//! its own next cell or has left the floor. Those waits come from the queues of the rolling
//! [`DependencyGraph`](crate::DependencyGraph), with the plan's cells as resources.
//!
//! [`simulate`] runs a graph with late robots, and a [`Guard`] keeps real ones to it with a rolling graph.

mod graph;
mod guard;
mod options;
mod order;
mod reduce;
mod run;
mod simulate;
mod stations;
#[cfg(test)]
mod tests;

pub use graph::{Graph, Visit};
pub use guard::Guard;
pub use options::Options;
pub use simulate::{Outcome, RunCosts, record, simulate};
