//! The order in which a plan's robots use each cell.

use std::ops::Range;

use gridtick_audit::{self as audit, Kind};
use gridtick_core::grid::{AtEnd, Cell, Frame, Heading, Origin, Plan, Track, World};
use gridtick_core::{Error, Result, limits, message};

use super::stations::{self, Stay};

/// Each visit takes about 70 bytes while it is simulated.
const VISITS: u64 = 50_000_000;
/// In place of a node's index.
pub(super) const NO_NODE: u32 = u32::MAX;

/// One robot's stay on one cell.
///
/// A robot's start is its visit 0, and its `n`th move begins its visit `n`. Where robots leave at the
/// end, a robot has one visit more, which has no cell and begins when it has left the floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Visit {
    /// The robot, as an index into the plan's tracks.
    pub robot: usize,
    /// How many visits it has made before this one.
    pub number: usize,
}

/// A plan's dependency graph: each robot's visits in order, and whose visit each must wait for.
///
/// A robot may set out for a visit once the visit that it waits for has begun. The plan's own waits
/// are dropped, but for a warehouse's station times and releases. Then no lateness can cause a
/// collision or a deadlock.
#[derive(Debug, Clone)]
pub struct Graph {
    /// The plan without its tracks, for a run to be recorded on.
    pub(super) stage: Plan,
    /// Each robot's first facing, if the plan gives it one.
    pub(super) facings: Vec<Option<Heading>>,
    /// Every visit, robot by robot.
    pub(super) nodes: Vec<Node>,
    /// The index of each robot's first node, and then the number of nodes.
    firsts: Vec<u32>,
    /// The nodes, each after all that it waits for. Those that a deadlock holds up are missing.
    pub(super) order: Vec<u32>,
    /// One for each node of a warehouse's run. Other plans have none.
    stays: Vec<Stay>,
    seconds_per_tick: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    /// For a robot that has left the floor, the cell that it left from.
    pub(super) cell: Cell,
    /// When the visit begins in the plan.
    pub(super) tick: u64,
    pub(super) robot: u32,
    /// A node of another robot, or `NO_NODE`. One is enough: that robot has waited for all before it.
    pub(super) waits_for: u32,
}

impl Graph {
    /// Builds the graph of `plan`, in time linear in its moves.
    ///
    /// # Errors
    /// If the plan fails an audit, has a ring, in which robots would wait for each other for ever, or
    /// has more than 5 × 10^7 moves.
    pub fn new(plan: &Plan) -> Result<Self> {
        Self::check_size(plan)?;
        let report = audit::audit(plan, &audit::Options::default().with_forbid_ring(true))?;
        let Some(audit::Finding { kind, tick, cell, .. }) = report.findings.first() else {
            return Ok(Self::of_audited(plan));
        };
        let cell = cell.map_or_else(String::new, |cell| format!(" at {}", plan.origin.label(cell)));
        let place = format!("{} finding{cell} in tick {tick}", kind.name());
        Err(if matches!(kind, Kind::Ring | Kind::Swap) {
            Error::new(format!("the plan would deadlock: it has a {place}"))
                .with_help(message!("plan it again with " [forbid] " ring"))
        } else {
            Error::new(format!("the plan fails its audit: it has a {place}"))
        })
    }

    /// Refuses a plan that cannot be executed, before memory is taken for it.
    ///
    /// # Errors
    /// If it is on the real floor, or past a limit.
    pub fn check_size(plan: &Plan) -> Result<()> {
        if plan.real_coverage().is_some() {
            return Err(Error::new(
                "only a plan on cells can be executed, and this one is on the real floor",
            ));
        }
        limits::check(count_visits(plan), VISITS, "visits to cells")
    }

    /// The graph of a plan that is within the limit, and whose only faults are rings and swaps.
    pub fn of_audited(plan: &Plan) -> Self {
        let (mut nodes, mut firsts) = (Vec::with_capacity(count_visits(plan) as usize), vec![0]);
        for (robot, track) in (0..).zip(&plan.tracks) {
            let node = |(tick, cell)| Node { cell, tick, robot, waits_for: NO_NODE };
            visits(track, plan.at_end).for_each(|visit| nodes.push(node(visit)));
            firsts.push(nodes.len() as u32);
        }
        let mut stage = Plan::new(plan.floor.clone(), plan.at_end, Vec::new());
        (stage.origin, stage.frame) = (plan.origin, plan.frame);
        stage.stops.clone_from(&plan.stops);
        stage.world = match &plan.world {
            World::Coverage(promise) => World::Coverage(promise.clone()),
            // A snake or a vacuum that is late no longer follows its world's rule.
            World::Fleet
            | World::Snake(_)
            | World::Vacuum { .. }
            | World::RealFloor(_)
            | World::Warehouse(_) => World::Fleet,
        };
        let facings = plan.tracks.iter().map(Track::facing).collect();
        let (order, stays) = (Vec::new(), Vec::new());
        let mut graph =
            Self { stage, facings, nodes, firsts, order, stays, seconds_per_tick: None };
        graph.roll();
        if let World::Warehouse(shift) = &plan.world {
            let node_at = |robot, tick| {
                let nodes = graph.nodes_on_floor(robot);
                nodes.start
                    + graph.nodes[nodes].partition_point(|node| node.tick <= tick).saturating_sub(1)
            };
            let first_node = |robot| graph.nodes_of(robot).start;
            graph.stays = stations::stays(shift, graph.nodes.len(), node_at, first_node);
            graph.seconds_per_tick = Some(shift.seconds_per_tick);
        }
        graph
    }

    /// How many robots there are.
    pub fn robots(&self) -> usize {
        self.firsts.len() - 1
    }

    /// The visits of `robot`, in order. There are none if there is no such robot.
    pub fn visits(&self, robot: usize) -> impl ExactSizeIterator<Item = Visit> + use<> {
        let count = if robot < self.robots() { self.nodes_of(robot).len() } else { 0 };
        (0..count).map(move |number| Visit { robot, number })
    }

    /// The cell of `visit`. `None` if it is off the floor, or there is no such visit.
    pub fn cell(&self, visit: Visit) -> Option<Cell> {
        let index = self.index(visit)?;
        self.nodes_on_floor(visit.robot).contains(&index).then(|| self.nodes[index].cell)
    }

    /// The centre of the cell of `visit`, as x and y in metres, if the plan has a scale and its
    /// yaw is [settled](Frame::settled).
    pub fn position(&self, visit: Visit) -> Option<[f64; 2]> {
        Some(self.frame()?.settled().ok()?.position(self.cell(visit)?))
    }

    /// The visit of another robot that must have begun before the robot of `visit` sets out for it.
    pub fn waits_for(&self, visit: Visit) -> Option<Visit> {
        let awaited = self.nodes[self.index(visit)?].waits_for;
        (awaited != NO_NODE).then(|| self.visit(awaited as usize))
    }

    /// The ticks that the robot stands at a station once `visit` has begun. Only a warehouse has any.
    pub fn dwell(&self, visit: Visit) -> u64 {
        self.index(visit).map_or(0, |index| self.stay(index).dwell)
    }

    /// The tick before which the robot must not set out for `visit`, since its order is not yet
    /// released. It is 0 if there is no such wait.
    pub fn not_before(&self, visit: Visit) -> u64 {
        let index = self.index(visit).filter(|_| visit.number > 0);
        index.map_or(0, |index| self.stay(index - 1).until)
    }

    /// How long a tick is, if the plan is a warehouse's.
    pub fn seconds_per_tick(&self) -> Option<f64> {
        self.seconds_per_tick
    }

    pub(super) fn stay(&self, index: usize) -> Stay {
        self.stays.get(index).copied().unwrap_or_default()
    }

    /// How the plan's input numbers cells and robots.
    pub fn origin(&self) -> Origin {
        self.stage.origin
    }

    /// What a robot does after its last move.
    pub fn at_end(&self) -> AtEnd {
        self.stage.at_end
    }

    /// The floor's place in the world, if its map has a scale.
    pub fn frame(&self) -> Option<Frame> {
        self.stage.frame
    }

    pub(super) fn can_deadlock(&self) -> bool {
        self.order.len() < self.nodes.len()
    }

    pub(super) fn nodes_of(&self, robot: usize) -> Range<usize> {
        self.firsts[robot] as usize..self.firsts[robot + 1] as usize
    }

    pub(super) fn nodes_on_floor(&self, robot: usize) -> Range<usize> {
        let Range { start, end } = self.nodes_of(robot);
        start..end - usize::from(self.at_end() == AtEnd::Leave)
    }

    pub(super) fn index(&self, Visit { robot, number }: Visit) -> Option<usize> {
        (robot < self.robots()).then(|| self.nodes_of(robot).nth(number))?
    }

    pub(super) fn visit(&self, index: usize) -> Visit {
        let robot = self.nodes[index].robot as usize;
        Visit { robot, number: index - self.firsts[robot] as usize }
    }
}

fn count_visits(plan: &Plan) -> u64 {
    let ends = plan.tracks.len() as u64 * if plan.at_end == AtEnd::Leave { 2 } else { 1 };
    plan.tracks.iter().map(Track::count_moves).fold(ends, u64::saturating_add)
}

/// The tick at which each visit of `track` begins, and its cell.
fn visits(track: &Track, at_end: AtEnd) -> impl Iterator<Item = (u64, Cell)> {
    let (appears, exit) = match at_end {
        AtEnd::Stay => (0, None),
        AtEnd::Leave => (track.enter(), Some((track.cost() + 1, track.end()))),
    };
    let moves = track.legs().filter(|leg| leg.step.is_move()).flat_map(|leg| {
        (1..=leg.ticks).map(move |done| (leg.tick + u64::from(done), leg.cell_after(done)))
    });
    std::iter::once((appears, track.start())).chain(moves).chain(exit)
}
