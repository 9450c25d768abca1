//! The waits that keep a team's robots apart, however late they are.

use std::collections::{BTreeMap, BTreeSet};

use gridtick_core::grid::{AtEnd, Plan};
use gridtick_core::{Error, Result, message};
use gridtick_traffic::execute::{self, Graph};

/// The move of another robot that must be finished first, numbered as in the graph file.
#[derive(Debug, Clone, Copy)]
pub(super) struct After {
    pub(super) robot: usize,
    pub(super) number: usize,
}

/// One robot's part of the plan's dependency graph.
#[derive(Debug, Clone, Default)]
pub(super) struct Waits {
    /// By the number of the move that waits.
    pub(super) after: BTreeMap<u64, After>,
    /// The moves that must end on a pose: those on either side of a wait, and those that others wait for.
    pub(super) posed: BTreeSet<u64>,
}

impl Waits {
    /// Those of each robot of a team on cells.
    pub(super) fn of(plan: &Plan) -> Result<Vec<Self>> {
        if plan.at_end == AtEnd::Leave && plan.frame.is_some() {
            return Err(Error::new(
                "these robots vanish at their last stops, and real ones do not",
            )
            .with_help(message!("plan again with "[at_end]" stay")));
        }
        let mut graph = Graph::new(plan)?;
        // Past its limit, this keeps every wait, which is just as safe.
        _ = graph.drop_redundant_waits(&execute::Options::default());
        let mut all = vec![Self::default(); graph.robots()];
        for visit in (0..graph.robots()).flat_map(|robot| graph.visits(robot)) {
            let Some(awaited) = graph.waits_for(visit) else { continue };
            let after = After { robot: plan.origin.robot(awaited.robot), number: awaited.number };
            let (own, number) = (&mut all[visit.robot], visit.number as u64);
            own.after.insert(number, after);
            own.posed.extend([number.saturating_sub(1), number]);
            all[awaited.robot].posed.insert(awaited.number as u64);
        }
        Ok(all)
    }
}
