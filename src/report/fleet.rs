//! What came of planning a fleet.

use std::io::{self, Write};

use gridtick_audit::{Counts, Kind};
use gridtick_core::budget::Standing;
use gridtick_core::fleet::Fleet;
use gridtick_core::grid::AtEnd;
use gridtick_core::message;
use gridtick_core::message::{Message, counted};
use gridtick_mapf::{Objective, PlanOptions, Planned};
use gridtick_search::Motion;
use gridtick_search::lacam::Unsolved;
use serde::Serialize;
use web_time::Instant;

use super::CostLog;

/// How many of the robots that are stuck a summary names.
const ROBOTS_NAMED: usize = 6;

/// What the fleet's planner found. With no plan, its figures are `None`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a key of the JSON, or a fact of its own"
)]
pub struct FleetPlan {
    /// Whether there is a plan.
    pub solved: bool,
    /// The number of robots.
    pub robots: usize,
    /// The ticks of each robot's last move, added up.
    pub sum_of_costs: Option<u64>,
    /// Each robot's shortest distance through its stops, added up. Turns are not counted.
    pub lower_bound: Option<u64>,
    /// The tick of the last move.
    pub makespan: Option<u64>,
    /// The time taken.
    pub seconds: f64,
    /// The time to the first valid plan.
    pub first_plan_seconds: Option<f64>,
    /// Whether no plan can cost less, by the `objective`.
    pub optimal: bool,
    /// The risks that the robots have if they do not avoid each other.
    pub uncoordinated_risks: Option<u64>,
    /// Why there is no plan: `time-limit` or `impossible`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// Robots that cannot all get past each other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stuck: Vec<usize>,
    /// Whether time ran out before every route was planned, so that some robots wait to enter until
    /// their shortest paths are clear.
    pub rushed: bool,
    /// How often three or more robots follow each other round a closed loop in one tick.
    pub rings: Option<u64>,
    /// The cost that was lowered.
    pub objective: Objective,
    /// The search has proven that no plan costs less than this.
    pub proven_bound: Option<u64>,
    #[serde(skip)]
    motion: Motion,
    #[serde(skip)]
    pub(crate) are_rings_barred_by_floor: bool,
    #[serde(skip)]
    started: Instant,
    #[serde(skip)]
    log: CostLog,
    #[serde(skip)]
    first_found: Option<Instant>,
    #[serde(skip)]
    uncoordinated_findings: Option<Counts>,
}

impl FleetPlan {
    /// The report of a search that began at `started`, kept `log`, and has just ended.
    pub(crate) fn new(
        fleet: &Fleet,
        PlanOptions { motion, objective, .. }: PlanOptions,
        planned: &Planned,
        (started, log): (Instant, CostLog),
    ) -> Self {
        let (reason, stuck) = match &planned.solution {
            Ok(_) => (None, &[][..]),
            Err(Unsolved::TimeLimit) => (Some("time-limit"), &[][..]),
            Err(Unsolved::Impossible { robots }) => (Some("impossible"), &robots[..]),
        };
        let solution = planned.solution.as_ref().ok();
        let mut report = Self {
            solved: solution.is_some(),
            robots: fleet.robots(),
            sum_of_costs: solution.map(|solution| solution.plan.sum_of_costs()),
            lower_bound: planned.lower_bound,
            makespan: solution.map(|solution| solution.plan.makespan()),
            seconds: 0.0,
            first_plan_seconds: None,
            optimal: solution.is_some_and(|solution| solution.is_optimal),
            uncoordinated_risks: solution.map(|solution| solution.uncoordinated_risks),
            reason,
            stuck: stuck.iter().map(|&robot| fleet.origin().robot(robot)).collect(),
            rushed: solution.is_some_and(|solution| solution.is_rushed),
            rings: solution.map(|solution| solution.rings),
            objective,
            proven_bound: solution.map(|solution| solution.proven_bound),
            motion,
            are_rings_barred_by_floor: false,
            started,
            log,
            first_found: solution.map(|solution| solution.first_found),
            uncoordinated_findings: solution
                .and_then(|solution| solution.uncoordinated_findings.clone()),
        };
        if let Some((cost, bound)) = report.cost().zip(report.proven_bound) {
            report.log.note(cost, bound);
        }
        report.timed_from(started)
    }

    fn cost(&self) -> Option<u64> {
        match self.objective {
            Objective::Sum => self.sum_of_costs,
            Objective::Makespan => self.makespan,
        }
    }

    /// A sum of costs that no plan is under, even if it need not obey this one's rules of motion.
    pub(crate) fn plain_bound(&self) -> Option<u64> {
        let is_plain = self.objective == Objective::Sum && self.motion == Motion::new(AtEnd::Stay);
        self.proven_bound.filter(|_| is_plain).or(self.lower_bound)
    }

    /// Writes the cost against time as CSV, with a row for each better plan or higher bound that the
    /// search reported: `seconds`, `sum_of_costs` or `makespan`, and `proven_bound`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_log(&self, out: impl Write) -> io::Result<()> {
        let cost = match self.objective {
            Objective::Sum => "sum_of_costs",
            Objective::Makespan => "makespan",
        };
        self.log.write(cost, self.started, out)
    }

    /// The same report with its times counted from `started` to now, so that they can take in
    /// reading and saving.
    pub(crate) fn timed_from(self, started: Instant) -> Self {
        let seconds =
            |moment: Instant| moment.saturating_duration_since(started).as_micros() as f64 / 1e6;
        let first_plan_seconds = self.first_found.map(seconds);
        Self { seconds: seconds(Instant::now()), first_plan_seconds, started, ..self }
    }

    /// A few words on a search that is under way, for a progress bar.
    pub fn progress(standing: Standing) -> Message {
        let Standing { cost, lower_bound, .. } = standing;
        format!("cost {cost}, {}", over_bound(cost, lower_bound)).into()
    }

    /// What to beware of in the plan.
    pub fn warnings(&self) -> Vec<Message> {
        let rushed =
            message!("time ran out early, so some robots wait to enter until their ways are clear")
                .with_help(message!("a longer "[time_limit]" gives a far cheaper plan"));
        self.rushed.then_some(rushed).into_iter().collect()
    }

    /// The report in words.
    pub fn summary(&self) -> Message {
        let (robots, seconds) = (counted(self.robots as u64, "robot"), self.seconds);
        if !self.stuck.is_empty() {
            return self.impossible();
        }
        let (Some(cost), Some(bound)) = (self.sum_of_costs, self.lower_bound) else {
            return message!("No plan found for {robots} in {seconds:.2} s: time-limit. One may exist; try a longer "[time_limit]".");
        };
        let first = self.first_plan_seconds.unwrap_or_default();
        let risks = counted(self.uncoordinated_risks.unwrap_or_default(), "risk");
        let (others, extra) = (self.other_conflicts(), counted(cost - bound, "extra tick"));
        let turning = if self.motion.turning { "turning and " } else { "" };
        Message::lines([
            message!(
                "Planned {robots} with no collisions in {seconds:.2} s (first plan at {first:.3} s)."
            ),
            self.costs_in_words(cost, bound),
            message!(
                "Uncoordinated, they have {risks}{others}; {turning}keeping them apart cost {extra}."
            ),
            self.rings_in_words(),
        ])
    }

    fn costs_in_words(&self, sum: u64, lower_bound: u64) -> Message {
        let [makespan, proven] = [self.makespan, self.proven_bound].map(Option::unwrap_or_default);
        let quality = |cost, bound| {
            if self.optimal { "the least possible".into() } else { over_bound(cost, bound) }
        };
        match self.objective {
            Objective::Makespan => {
                let quality = quality(makespan, proven);
                message!(
                    "Makespan {makespan} ({quality}), lower bound {proven}, sum of costs {sum}."
                )
            }
            Objective::Sum => {
                let quality = quality(sum, lower_bound);
                let is_news = !self.optimal && proven > lower_bound;
                let proof = is_news.then(|| format!(" No plan can cost less than {proven}."));
                message!(
                    "Sum of costs {sum} ({quality}), lower bound {lower_bound}, makespan {makespan}."(
                        proof.unwrap_or_default()
                    )
                )
            }
        }
    }

    fn impossible(&self) -> Message {
        let named: Vec<_> = self.stuck.iter().take(ROBOTS_NAMED).map(usize::to_string).collect();
        let (named, others) =
            (named.join(", "), if self.stuck.len() > ROBOTS_NAMED { " and others" } else { "" });
        let rule = match self.motion.forbid {
            _ if self.are_rings_barred_by_floor => {
                message!(" without the rings that "[allow]" ring permits")
            }
            forbid if forbid.following => message!(" with "[forbid]" following"),
            forbid if forbid.ring => message!(" with "[forbid]" ring"),
            _ => Message::default(),
        };
        message!("No plan exists"(rule)": impossible, since robots {named}{others} must get past each other and have no room to.")
    }

    /// What keeps robots that have no risk from taking their shortest paths.
    fn other_conflicts(&self) -> String {
        let forbid = self.motion.forbid;
        let kinds = [
            (Kind::Swap, true, "swap", ""),
            (Kind::Vertex, true, "collision", " with a robot that has parked"),
            (Kind::Ring, forbid.ring, "ring", ""),
            (Kind::Following, forbid.following, "case", " of following"),
        ];
        let conflict = |(kind, is_forbidden, noun, rest): (Kind, bool, &str, &str)| {
            let count = self.uncoordinated_findings.as_ref()?.of(kind);
            (is_forbidden && count > 0).then(|| counted(count, noun) + rest)
        };
        let conflicts: Vec<_> = kinds.into_iter().filter_map(conflict).collect();
        if conflicts.is_empty() {
            String::new()
        } else {
            format!(" but {}", conflicts.join(" and "))
        }
    }

    fn rings_in_words(&self) -> Message {
        match self.rings.unwrap_or_default() {
            0 => message!("The plan has no rings."),
            rings => {
                message!("The plan has "(counted(rings, "ring"))", where robots that wait for each other would deadlock; "[forbid]" ring plans without them.")
            }
        }
    }
}

fn over_bound(cost: u64, lower_bound: u64) -> String {
    let excess = cost.saturating_sub(lower_bound) as f64 / lower_bound.max(1) as f64;
    format!("{:.2}% over the bound", 100.0 * excess)
}
