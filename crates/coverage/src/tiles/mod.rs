//! Plans routes that clean the whole floor.
//!
//! `build` makes a walk for each robot, `improve` shortens them, `timing` keeps the robots apart,
//! and `bound` says how short a plan could possibly be.

mod bound;
mod build;
mod grid_graph;
mod hop;
mod improve;
mod job;
mod labels;
mod links;
mod matching;
mod router;
mod score;
mod team;
#[cfg(test)]
mod tests;
mod timing;
mod tuning;

use grid_graph::{GridGraph, Walk};
use gridtick_audit as audit;
use gridtick_core::grid::{AtEnd, Coverage, Floor, Plan, Track, World};
use gridtick_core::{Error, Forbid, Result, Search, limits, message, threads};

use crate::cost::{Cost, MOVE};
pub use job::Job;
use score::Score;
use team::Team;
use timing::Scheduler;

/// The highest turn cost, in moves.
const DEAREST_TURN: f64 = 100.0;

/// What makes a route good.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Objective {
    /// What a quarter turn costs, in moves, from 0 to 100. The default is 0.5.
    pub turn_cost: f64,
    /// Whether each robot must end on its dock.
    pub returns: bool,
    /// What a team may not do, beyond meeting on a cell and swapping cells.
    pub forbid: Forbid,
}

impl Default for Objective {
    fn default() -> Self {
        Self { turn_cost: 0.5, returns: false, forbid: Forbid::default() }
    }
}

impl Objective {
    /// Sets [`forbid`](Self::forbid).
    pub fn with_forbid(self, forbid: Forbid) -> Self {
        Self { forbid, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let cost = self.turn_cost;
        if (0.0..=DEAREST_TURN).contains(&cost) {
            return Ok(());
        }
        Err(Error::new(format!("expected a turn cost from 0 to {DEAREST_TURN}, found {cost}")))
    }

    fn turn_price(&self) -> Cost {
        (self.turn_cost * MOVE as f64).ceil() as Cost
    }
}

/// What came of planning a [`Job`].
#[derive(Debug, Clone, PartialEq)]
pub struct Planned {
    /// It visits every reachable cell of the job, and has passed the audit. `None` if there was no
    /// time to find one.
    pub plan: Option<Plan>,
    /// How many of the job's cells a robot can get to.
    pub reachable: u64,
    /// The moves of all the robots, not counting waits.
    pub moves: u64,
    /// The quarter turns of all the robots.
    pub turns: u64,
    /// No plan has a smaller makespan, which for one robot is its moves.
    pub lower_bound: u64,
    /// How many times three or more robots follow each other round a closed loop.
    pub rings: u64,
}

/// Plans routes that visit every cell of `job` that can be reached, with no collisions.
///
/// It minimises the makespan plus the turn cost times the mean quarter turns of a robot. An
/// iteration of `search` is 100 attempts to improve; with no limit, it ends when it stops paying.
///
/// ```
/// use gridtick_core::{Cell, Floor, Search};
/// use gridtick_coverage::tiles;
///
/// let job = tiles::Job::new(Floor::open(4, 6)?, vec![Cell::new(0, 0)])?;
/// let planned = tiles::plan(&job, &tiles::Objective::default(), &Search::default())?;
/// assert_eq!((planned.moves, planned.turns, planned.lower_bound), (23, 6, 23));
/// # Ok::<(), gridtick_core::Error>(())
/// ```
///
/// # Errors
/// If the turn cost is out of range, no way is found for each robot back to its dock, or the rectangle about
/// the reachable floor has more than 2^25 cells.
pub fn plan(job: &Job, objective: &Objective, search: &Search) -> Result<Planned> {
    plan_within(job, &job.floor.reachable_from(&job.starts), objective, search)
}

/// What planning takes for each cell that can be reached.
const BYTES_A_CELL: f64 = 115.0;

/// As [`plan`], when the floor that connects to the job's starts is known already.
///
/// # Errors
/// As for [`plan`].
pub fn plan_within(
    job: &Job,
    reachable: &Floor,
    objective: &Objective,
    search: &Search,
) -> Result<Planned> {
    objective.check()?;
    let (bounds, targets) = (grid_graph::bounds(reachable)?, job.to_clean().within(reachable));
    if objective.returns {
        job.check_docks(reachable)?;
    }
    let remedy = message!("give a larger "[tile]", or plan a part at a time");
    limits::check_memory(BYTES_A_CELL * reachable.count() as f64, "cover this floor", remedy)?;
    let mut planned = Planned {
        plan: None,
        reachable: targets.count(),
        moves: 0,
        turns: 0,
        lower_bound: 0,
        rings: 0,
    };
    let (clock, turn_cost) = (search.clock(), objective.turn_price());
    let Some(graph) = GridGraph::new(reachable, bounds, &targets, &clock) else {
        return Ok(planned);
    };
    let mut team = Team::new(&graph, job, reachable, objective.returns);

    // The bound need not wait for the walks, unless they decide where robots start.
    let known = team.clone();
    let mut build = || build::first_walks(&graph, &mut team, job.robots, turn_cost, &clock);
    let (walks, bound) = if search.threads() > 1 && known.len() == job.robots {
        threads::both(build, || Some(bound::lower_bound(&graph, &known, &clock)))
    } else {
        (build(), None)
    };
    let Some(walks) = walks else { return Ok(planned) };
    let mut scheduler = Scheduler::new(&graph, reachable, &team, objective);
    scheduler.offer(&walks, Score::of(&graph, &walks, turn_cost), &clock);
    planned.lower_bound = bound.unwrap_or_else(|| bound::lower_bound(&graph, &team, &clock));
    if !search.first && search.iterations != Some(0) && !clock.is_up() {
        improve::improve(&graph, walks, objective, search, &mut scheduler, planned.lower_bound);
    }
    let Some((score, timed)) = scheduler.best else {
        if clock.is_up() {
            return Ok(planned);
        }
        return Err(Error::new(
            "found no way for the robots to get past each other to their docks",
        )
        .with_help("plan with no return, or give the starts in the order of the docks"));
    };

    let plan = plan_of(&timed, job, targets, &graph, &team);
    let Forbid { ring, following } = objective.forbid;
    let rules = audit::Options::default().with_forbid_ring(ring).with_forbid_following(following);
    let rings = audit::vouch_for(&plan, &rules)?.of(audit::Kind::Ring);
    Ok(Planned { plan: Some(plan), moves: score.moves, turns: score.turns, rings, ..planned })
}

/// The plan in which the robots take the walks `timed`, and promise to visit `targets`.
fn plan_of(timed: &[Walk], job: &Job, targets: Floor, graph: &GridGraph, team: &Team) -> Plan {
    let track = |walk: &Walk| {
        let mut track = Track::new(graph.cell(walk[0]));
        walk[1..].iter().for_each(|&vertex| track.visit(graph.cell(vertex)));
        track
    };
    let mut plan = Plan::new(job.floor.clone(), AtEnd::Stay, timed.iter().map(track).collect());
    let stops = team.starts.iter().zip(team.docks.iter().flatten());
    plan.stops = stops.map(|(&start, &dock)| vec![graph.cell(start), graph.cell(dock)]).collect();
    let target = job.target.is_some().then_some(targets);
    let mut docks = Vec::new();
    if job.docks != job.starts {
        let placed = plan.tracks[job.docks.len()..].iter().map(Track::start);
        docks = job.docks.iter().copied().chain(placed).collect();
    }
    plan.world = World::Coverage(Coverage { target, docks });
    plan
}
