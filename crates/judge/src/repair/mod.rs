//! Finds the line of a failing program that is wrong, and the smallest change that mends it.
//!
//! This is generate-and-validate program repair. The [operators] propose small changes, which are
//! ranked by [how natural they are](naturalness) and by [which lines the failing and the passing cases
//! run](spectrum). Each is [tried](trials) until a case kills it, and one that survives is offered only
//! if it then passes every case [as a plain program](proof).
//!
//! The search knows no problem. A [`RepairJob`] gives it cases with their answers, and a [`Workbench`] gives
//! it the source and a way to run. Only [`worlds`] and [`rule`] know of our own three problems.

mod change;
mod guess;
mod hint;
mod naturalness;
mod operators;
mod outline;
mod probes;
mod proof;
mod ranking;
mod rule;
mod schema;
mod scope;
mod search;
mod shapes;
mod spectrum;
mod syntax;
#[cfg(test)]
mod tests;
mod trials;
pub(super) mod worlds;

use std::time::Duration;

pub(super) use self::outline::{Outline, Value};
pub(super) use self::search::search;
use super::executor::{CompileError, Probed, Rig, Workbench};
use super::outcome::Outcome;

/// An input, and its right answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Example {
    pub(super) input: String,
    pub(super) expected: String,
    /// Whether a right program answers it at once.
    pub(super) is_light: bool,
}

impl Example {
    /// Whether `outcome` is its answer, as a judge wants it.
    fn accepts(&self, outcome: &Outcome) -> bool {
        outcome.says(&self.expected)
    }

    /// Whether `outcome` is its answer, with or without other prints.
    fn tolerates(&self, outcome: &Outcome) -> bool {
        self.accepts(outcome)
            || outcome.number().is_some_and(|number| number.to_string() == self.expected)
    }
}

/// What to search for.
pub(super) struct RepairJob {
    /// The cases that the program is known to fail. The first is the one that its author is shown.
    pub(super) failing: Vec<Example>,
    /// Light cases on which changes are tried, those that tell the most first.
    pub(super) light: Vec<Example>,
    /// All the cases that a fix must pass as a plain program, besides `failing`.
    pub(super) proof: Vec<Example>,
    /// The lines that a crash or a short array points at, the likeliest first.
    pub(super) clues: Vec<usize>,
    /// The line after which its watched run leaves the right one.
    pub(super) parting: Option<usize>,
    /// Whether the program ran out of time on the first of `failing`.
    pub(super) hangs: bool,
    /// Whether it has debug prints beside a wrong answer. The search then looks past them.
    pub(super) is_noisy: bool,
    /// Processor time for all builds and runs.
    pub(super) time: Duration,
}
