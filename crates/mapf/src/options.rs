//! What a fleet's plan is asked to be.

use gridtick_core::grid::Plan;
use gridtick_search::Motion;
use serde::Serialize;

/// The cost that the planner lowers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// The ticks of each robot's last move, added up.
    #[default]
    Sum,
    /// The tick of the last move of all.
    Makespan,
}

impl Objective {
    /// The cost of a plan whose robots have these costs.
    pub(crate) fn of(self, costs: impl Iterator<Item = u64>) -> u64 {
        match self {
            Self::Sum => costs.sum(),
            Self::Makespan => costs.max().unwrap_or(0),
        }
    }
}

/// How the robots move, what their plan is to be good at, and what it starts from. A [`Motion`]
/// converts to the options that only it changes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PlanOptions<'a> {
    /// How the robots move.
    pub motion: Motion,
    /// The cost to lower.
    pub objective: Objective,
    /// Anyone's plan for the same fleet, to improve in place of a first plan. It must pass the audit.
    /// It is given the ticks that turning or a gap between robots needs, but its rings stay.
    pub from: Option<&'a Plan>,
}

impl From<gridtick_core::AtEnd> for PlanOptions<'_> {
    fn from(at_end: gridtick_core::AtEnd) -> Self {
        Motion::new(at_end).into()
    }
}

impl From<Motion> for PlanOptions<'_> {
    fn from(motion: Motion) -> Self {
        Self { motion, objective: Objective::Sum, from: None }
    }
}

impl PlanOptions<'_> {
    /// Sets [`objective`](Self::objective).
    pub fn with_objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }
}
