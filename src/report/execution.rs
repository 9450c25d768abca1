//! How a plan fares when its robots are late.

use gridtick_audit::{self as audit, Kind};
use gridtick_core::grid::Origin;
use gridtick_core::message::{Message, counted};
use gridtick_core::{Result, message};
use gridtick_formats::Imported;
use gridtick_traffic::execute::{self, Graph, Options, Outcome};
use gridtick_traffic::routes::RouteGraph;
use serde::Serialize;

use super::audit::Audit;
use super::finding::Finding;

const WAITS_SHOWN: usize = 5;

/// What came of running a plan by its dependency graph.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Execution {
    /// Whether every run finished with no collision.
    pub ok: bool,
    /// How many robots the plan has.
    pub robots: usize,
    /// The chance that a move was late.
    pub late: f64,
    /// The ticks that a quarter turn took.
    pub turn_ticks: u32,
    /// How many runs were made. A plan that fails its audit, other than by swaps, is not run.
    pub runs: usize,
    /// Whether the runs were stopped, so that there are fewer than were asked for.
    pub interrupted: bool,
    /// The collisions in all the runs. Of a plan that is not run, its own.
    pub collisions: u64,
    /// The runs that never finish.
    pub deadlocks: usize,
    /// The runs in which robots collide if, just as late, they go by the plan's ticks alone.
    pub runs_that_collide_unguarded: usize,
    /// The plan's own makespan.
    pub planned_makespan: u64,
    /// The plan's own sum of costs.
    pub planned_sum_of_costs: u64,
    /// The makespan of the middle run, if runs finish.
    pub median_makespan: Option<u64>,
    /// The middle one of the runs' sums of costs, if runs finish.
    pub median_sum_of_costs: Option<u64>,
    /// The makespan of the slowest run, if runs finish.
    pub worst_makespan: Option<u64>,
    /// The number of the middle run, for [`gridtick_traffic::execute::record`].
    pub median_run: Option<usize>,
    /// The ten cells on which robots wait longest for others, the worst first.
    pub longest_waits: Vec<LongWait>,
    /// The earliest 100 of the rings, swaps and other faults that keep the plan from finishing.
    pub findings: Vec<Finding>,
    /// How the file was read, where there was a choice.
    pub notes: Vec<Message>,
    #[serde(skip)]
    audit: Audit,
}

/// A cell on which robots wait for others.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LongWait {
    /// Where it is.
    pub cell: [i64; 2],
    /// The ticks that all robots wait on it in an average run.
    pub ticks: f64,
}

impl Execution {
    /// Audits a plan, and runs it by its graph. The graph comes back too, if the plan is safe to drive.
    ///
    /// # Errors
    /// If the plan is past a limit, an option is out of its range, or it is interrupted before its
    /// first run. A plan that collides or deadlocks is no error: see [`ok`](Self::ok).
    pub fn run(imported: &Imported, options: &Options) -> Result<(Self, Option<Graph>)> {
        let plan = &imported.plan;
        options.check()?;
        Graph::check_size(plan)?;
        let audit = Audit::run(imported, &Self::rules())?;
        let is_run = audit.counts.iter().all(|(kind, count)| {
            count == 0 || matches!(kind, Kind::Ring | Kind::Swap | Kind::Following)
        });
        let graph = is_run.then(|| Graph::of_audited(plan));
        let outcome = if let Some(graph) = &graph {
            execute::simulate(graph, options)?
        } else {
            let [risks, swaps] = [Kind::Vertex, Kind::Swap].map(|kind| audit.counts.of(kind));
            Outcome { collisions: risks.saturating_add(swaps), ..Outcome::default() }
        };
        let turn_ticks = options.ticks_a_turn(plan.has_facings());
        let report = Self::new(audit, &outcome, plan.origin, options.late, turn_ticks);
        let graph = graph.filter(|_| report.ok);
        Ok((report, graph))
    }

    /// As [`run`](Self::run), for a plan on the real floor.
    ///
    /// # Errors
    /// As for that.
    pub fn run_routes(
        imported: &Imported,
        options: &Options,
    ) -> Result<(Self, Option<RouteGraph>)> {
        options.check()?;
        let (plan, audit) = (&imported.plan, Audit::run(imported, &Self::rules())?);
        let graph = audit.ok.then(|| RouteGraph::new(plan)).transpose()?;
        let unrun = Outcome { collisions: audit.counts.of(Kind::Vertex), ..Outcome::default() };
        let outcome = graph.as_ref().map_or(Ok(unrun), |graph| graph.simulate(options))?;
        let report =
            Self::new(audit, &outcome, plan.origin, options.late, options.ticks_a_turn(false));
        let graph = graph.filter(|_| report.ok);
        Ok((report, graph))
    }

    /// What a plan is held to before it is run. A replay under these marks the [`findings`](Self::findings).
    pub fn rules() -> audit::Options<'static> {
        audit::Options::default().with_forbid_ring(true)
    }

    fn new(audit: Audit, outcome: &Outcome, origin: Origin, late: f64, turn_ticks: u32) -> Self {
        let runs = outcome.costs.len() + outcome.deadlocks;
        let mut by_makespan: Vec<(u64, usize)> =
            outcome.costs.iter().map(|costs| (costs.makespan, costs.number)).collect();
        let mut sums: Vec<u64> = outcome.costs.iter().map(|costs| costs.sum_of_costs).collect();
        by_makespan.sort_unstable();
        sums.sort_unstable();
        let (median_makespan, median_run) = by_makespan.get(runs / 2).copied().unzip();
        let long_wait =
            |&(cell, ticks)| LongWait { cell: origin.cell(cell), ticks: mean(ticks, runs) };
        Self {
            ok: audit.is_faultless() && outcome.collisions == 0 && outcome.deadlocks == 0,
            robots: audit.robots,
            late,
            turn_ticks,
            runs,
            interrupted: outcome.interrupted,
            collisions: outcome.collisions,
            deadlocks: outcome.deadlocks,
            runs_that_collide_unguarded: outcome.runs_that_collide_unguarded,
            planned_makespan: audit.makespan,
            planned_sum_of_costs: audit.sum_of_costs,
            median_makespan,
            median_sum_of_costs: sums.get(runs / 2).copied(),
            worst_makespan: by_makespan.last().map(|&(makespan, _)| makespan),
            median_run,
            longest_waits: outcome.longest_waits.iter().map(long_wait).collect(),
            findings: audit.findings.clone(),
            notes: audit.notes.clone(),
            audit,
        }
    }

    /// The report in words, on several lines.
    pub fn summary(&self) -> Message {
        let faults = self.audit.counts_in_words(true);
        let mut lines = Vec::new();
        if self.runs == 0 {
            lines.push(message!("The plan is not run, since it fails its audit: {faults}."));
            lines.extend(self.audit.finding_lines());
        } else if self.deadlocks > 0 {
            lines.push(message!("The plan deadlocks in every run: {faults}."));
            lines.extend(self.audit.finding_lines());
            lines.push(message!(
                "Each of these robots waits for the next to move first. To mend it, plan again with "
                [forbid] " ring."
            ));
        } else {
            lines.extend(self.timing_lines());
        }
        if self.runs > 0 {
            let (colliding, runs) =
                (self.runs_that_collide_unguarded, counted(self.runs as u64, "run"));
            lines.push(message!(
                "By the plan's ticks alone, robots would collide in {colliding} of {runs}."
            ));
        }
        if self.interrupted {
            lines.push("It was stopped early, so these figures are of the runs so far.".into());
        }
        lines.extend(self.notes.iter().cloned());
        if self.audit.check_floor().is_err() {
            lines.push(message!("Not checked: walls, since there is no map; give "[map]"."));
        }
        Message::lines(lines)
    }

    fn timing_lines(&self) -> Vec<Message> {
        let verdict = match self.collisions {
            0 => "No collision or deadlock".to_owned(),
            collisions => counted(collisions, "collision"),
        };
        let (runs, robots) =
            (counted(self.runs as u64, "run"), counted(self.robots as u64, "robot"));
        let percent = (self.late * 1e8).round() / 1e6;
        let turning = match self.turn_ticks {
            0 => String::new(),
            ticks => format!(" and {} a quarter turn", counted(ticks.into(), "tick")),
        };
        let makespan = stretch(self.planned_makespan, self.median_makespan);
        let sum = stretch(self.planned_sum_of_costs, self.median_sum_of_costs);
        let worst = self.worst_makespan.unwrap_or(0);
        let mut lines = vec![
            message!("{verdict} in {runs} of {robots}, with {percent}% of moves late{turning}."),
            message!("Makespan: {makespan}, and {worst} at worst."),
            message!("Sum of costs: {sum}."),
        ];
        let tell = |&LongWait { cell: [row, col], ticks }: &LongWait| {
            format!("({row}, {col}) with {ticks:.1}")
        };
        let waits: Vec<_> = self.longest_waits.iter().take(WAITS_SHOWN).map(tell).collect();
        if !waits.is_empty() {
            lines.push(format!("Longest waits, in ticks a run: {}.", waits.join(", ")).into());
        }
        lines
    }
}

fn mean(total: u64, runs: usize) -> f64 {
    total as f64 / runs as f64
}

/// Such as `40 as planned, a median of 50 (1.25 times)`.
fn stretch(planned: u64, median: Option<u64>) -> String {
    let median = median.unwrap_or(0);
    let ratio = match planned {
        0 => String::new(),
        _ => format!(" ({:.2} times)", median as f64 / planned as f64),
    };
    format!("{planned} as planned, a median of {median}{ratio}")
}
