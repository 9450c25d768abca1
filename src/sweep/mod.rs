//! A sweep: a run for each scenario, fleet size and seed, and a row that is saved as each one ends.
//!
//! The [`Agenda`] hands out the runs that are still missing, and takes their results back in any
//! order. A front end only makes them, one after another or on any machines.

mod agenda;
mod inputs;
mod sheet;
mod table;

pub use self::agenda::{Agenda, MissingRun};
pub use self::sheet::Run;
pub(crate) use self::sheet::Sheet;
