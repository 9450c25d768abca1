//! Many runs of a graph, with and without its waits.

use std::sync::atomic::{AtomicUsize, Ordering};

use gridtick_core::grid::{Cell, Plan, hot_spots};
use gridtick_core::random::Rng;
use gridtick_core::{Error, ErrorKind, Result, Standing, threads};
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::options::Options;
use super::run::{Run, count_collisions};

const LISTED_WAITS: usize = 10;
/// Each thread holds a whole run. Together they hold no more visits than this, or else one run.
const VISITS_AT_ONCE: usize = 1 << 25;
/// Fewer visits than this, over all the runs, are done sooner than a thread starts.
const VISITS_A_THREAD: u64 = 1 << 14;

/// What came of the runs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The costs of each guarded run that finished, in order.
    pub costs: Vec<RunCosts>,
    /// The vertex and swap findings that an audit makes in all of those.
    pub collisions: u64,
    /// The guarded runs that never finish.
    pub deadlocks: usize,
    /// The runs in which robots collide if, just as late, they go by the plan's ticks alone.
    pub runs_that_collide_unguarded: usize,
    /// The ten cells on which robots wait longest for others, each with its ticks over all the runs.
    pub longest_waits: Vec<(Cell, u64)>,
    /// Whether the runs were stopped. The rest is then of those that were made.
    pub interrupted: bool,
}

/// How long one run took.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunCosts {
    /// Which run it is, for [`record`].
    pub number: usize,
    /// The tick of the last move.
    pub makespan: u64,
    /// The ticks of each robot's last move, added up.
    pub sum_of_costs: u64,
}

/// Runs `graph` many times with late robots, and each time again without its waits.
///
/// # Errors
/// If an option is out of its range, or the simulation is interrupted before its first run.
pub fn simulate(graph: &Graph, options: &Options) -> Result<Outcome> {
    options.check()?;
    let visits = graph.nodes.len().max(1);
    let threads = threads::worth(
        options.search.threads,
        visits as u64 * options.runs as u64,
        VISITS_A_THREAD,
    );
    let threads = threads.min(options.runs).min(VISITS_AT_ONCE / visits).max(1);
    let new_worker = |_| Worker { run: new_run(graph, options), waits: FxHashMap::default() };
    let mut workers: Vec<Worker> = (0..threads).map(new_worker).collect();
    let done = AtomicUsize::new(0);
    let results = threads::map_with(&mut workers, options.runs, |worker, number| {
        if options.is_interrupted() {
            return Ok(None);
        }
        worker.run.draw_delays(options.late, &mut rng_for(options, number));
        let guarded = (!graph.can_deadlock()).then(|| worker.run_guarded(number)).transpose()?;
        worker.run.run_unguarded();
        let collides_unguarded = worker.run.has_collision()?;
        let spent = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / options.runs as f64;
        options.search.report(Standing { spent, ..Standing::default() });
        Result::Ok(Some((guarded, collides_unguarded)))
    });

    let mut outcome = Outcome::default();
    for result in results {
        let Some((guarded, collides_unguarded)) = result? else {
            outcome.interrupted = true;
            continue;
        };
        outcome.runs_that_collide_unguarded += usize::from(collides_unguarded);
        outcome.deadlocks += usize::from(guarded.is_none());
        if let Some((costs, collisions)) = guarded {
            outcome.costs.push(costs);
            outcome.collisions += collisions;
        }
    }
    if outcome.costs.is_empty() && outcome.deadlocks == 0 {
        return Err(Error::new("the runs were stopped").with_kind(ErrorKind::Interrupted));
    }
    let mut waits = FxHashMap::<Cell, u64>::default();
    for (cell, ticks) in workers.into_iter().flat_map(|worker| worker.waits) {
        *waits.entry(cell).or_default() += ticks;
    }
    Ok(Outcome { longest_waits: hot_spots(waits.into_iter(), LISTED_WAITS), ..outcome })
}

/// The guarded run with this `number`, from 0, among those that [`simulate`] makes with `options`.
///
/// # Errors
/// If an option is out of its range.
pub fn record(graph: &Graph, options: &Options, number: usize) -> Result<Plan> {
    options.check()?;
    let mut run = new_run(graph, options);
    run.draw_delays(options.late, &mut rng_for(options, number));
    run.run_guarded();
    Ok(run.to_plan())
}

struct Worker<'a> {
    run: Run<'a>,
    /// The ticks that robots have waited on each cell, in this worker's runs.
    waits: FxHashMap<Cell, u64>,
}

impl Worker<'_> {
    /// Returns the run's costs and its collisions.
    fn run_guarded(&mut self, number: usize) -> Result<(RunCosts, u64)> {
        self.run.run_guarded();
        self.run.waits().for_each(|(cell, ticks)| *self.waits.entry(cell).or_default() += ticks);
        let plan = self.run.to_plan();
        let costs =
            RunCosts { number, makespan: plan.makespan(), sum_of_costs: plan.sum_of_costs() };
        Ok((costs, count_collisions(&plan)?))
    }
}

fn new_run<'a>(graph: &'a Graph, options: &Options) -> Run<'a> {
    Run::new(graph, options.ticks_a_turn(graph.facings.iter().any(Option::is_some)))
}

/// Neighbouring seeds must not share runs, so the seed is scrambled before the number is added.
fn rng_for(options: &Options, number: usize) -> Rng {
    Rng::new(Rng::new(options.search.seed).bits().wrapping_add(number as u64))
}
