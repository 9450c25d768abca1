//! One run of a graph: when each visit begins, given how late each move is.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use gridtick_audit::{self as audit, Kind};
use gridtick_core::Result;
use gridtick_core::grid::{Cell, Heading, Plan, Side, Track};
use gridtick_core::random::Rng;

use super::graph::{Graph, NO_NODE, Node};
use super::stations::Stay;

pub(super) struct Run<'a> {
    graph: &'a Graph,
    turn_ticks: u32,
    /// One for each of the graph's nodes.
    pub(super) arrivals: Vec<Arrival>,
}

/// All that a run reads of one node. The graph's order leaps about, so it is kept in one place.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// When the node's visit begins.
    tick: u64,
    waits_for: u32,
    /// How many ticks late the move to the node is. No draw is over 37,000.
    pub(super) delay: u16,
    /// The quarter turns before that move.
    quarters: u8,
    is_start: bool,
}

impl<'a> Run<'a> {
    /// A run in which no move is late.
    pub(super) fn new(graph: &'a Graph, turn_ticks: u32) -> Self {
        let on_time = |&Node { waits_for, .. }| Arrival {
            tick: 0,
            waits_for,
            delay: 0,
            quarters: 0,
            is_start: false,
        };
        let mut arrivals: Vec<Arrival> = graph.nodes.iter().map(on_time).collect();
        for robot in 0..graph.robots() {
            arrivals[graph.nodes_of(robot).start].is_start = true;
            if turn_ticks > 0 {
                let mut facing = graph.facings[robot];
                for (index, heading) in moves(graph, robot) {
                    let from = facing.replace(heading);
                    arrivals[index].quarters = from.map_or(0, |from| turn(from, heading).1);
                }
            }
        }
        Self { graph, turn_ticks, arrivals }
    }

    /// Makes each move a tick late with the chance `late`, and another with that chance, and so on.
    pub(super) fn draw_delays(&mut self, late: f64, rng: &mut Rng) {
        for robot in 0..self.graph.robots() {
            for Arrival { delay, .. } in &mut self.arrivals[self.graph.nodes_on_floor(robot)][1..] {
                let draw = 1.0 - rng.unit();
                *delay = if draw > late { 0 } else { draw.log(late) as u16 };
            }
        }
    }

    fn turning(&self, index: usize) -> u64 {
        u64::from(self.arrivals[index].quarters) * u64::from(self.turn_ticks)
    }

    /// When a robot could set out for a node if it were alone. It turns on its own cell, even while
    /// it stands at a station, and needs nobody's leave for that.
    fn ready(&self, index: usize) -> u64 {
        let Stay { dwell, until } = self.graph.stay(index - 1);
        until.max(self.arrivals[index - 1].tick + dwell.max(self.turning(index)))
    }

    /// Runs the robots by the graph, which must not deadlock.
    pub(super) fn run_guarded(&mut self) {
        // With no branch on whether a node waits, the reads of many overlap.
        for &index in &self.graph.order {
            let (index, arrival) = (index as usize, self.arrivals[index as usize]);
            let waits = arrival.waits_for != NO_NODE;
            let awaited = select_unpredictable(waits, arrival.waits_for as usize, index);
            let cleared = select_unpredictable(waits, self.arrivals[awaited].tick, 0);
            self.arrivals[index].tick = if arrival.is_start {
                cleared + u64::from(waits)
            } else {
                self.ready(index).max(cleared) + 1 + u64::from(self.arrivals[index].delay)
            };
        }
    }

    /// Each cell on which a robot was held up in the last guarded run, and for how many ticks.
    pub(super) fn waits(&self) -> impl Iterator<Item = (Cell, u64)> {
        let moves = (0..self.graph.robots()).flat_map(|robot| self.graph.nodes_of(robot).skip(1));
        let wait = |index: usize| {
            let sets_out = self.arrivals[index].tick - 1 - u64::from(self.arrivals[index].delay);
            (self.graph.nodes[index - 1].cell, sets_out - self.ready(index))
        };
        moves.map(wait).filter(|&(_, ticks)| ticks > 0)
    }

    /// Runs the robots by the plan's ticks alone. One that is late catches up where the plan waits.
    pub(super) fn run_unguarded(&mut self) {
        for robot in 0..self.graph.robots() {
            let nodes = self.graph.nodes_of(robot);
            self.arrivals[nodes.start].tick = self.graph.nodes[nodes.start].tick;
            for index in nodes.skip(1) {
                let soonest = self.ready(index) + 1;
                let due = self.graph.nodes[index].tick;
                self.arrivals[index].tick =
                    soonest.max(due) + u64::from(self.arrivals[index].delay);
            }
        }
    }

    /// Whether any two robots collide. Most unguarded runs soon have one drive onto the robot before it,
    /// which saves an audit.
    pub(super) fn has_collision(&self) -> Result<bool> {
        let drives_onto_leader =
            self.arrivals.iter().any(|&Arrival { tick, waits_for, .. }| {
                let awaited = waits_for as usize;
                waits_for != NO_NODE
                    && (self.arrivals[awaited - 1].tick..self.arrivals[awaited].tick)
                        .contains(&tick)
            });
        Ok(drives_onto_leader || count_collisions(&self.to_plan())? > 0)
    }

    /// The run as it last went. A late robot stays on its cell until it arrives on the next.
    pub(super) fn to_plan(&self) -> Plan {
        let tracks = (0..self.graph.robots()).map(|robot| self.track(robot)).collect();
        Plan { tracks, ..self.graph.stage.clone() }
    }

    fn track(&self, robot: usize) -> Track {
        let first = self.graph.nodes_of(robot).start;
        let mut track = Track::entering(self.graph.nodes[first].cell, self.arrivals[first].tick);
        let first_heading = moves(self.graph, robot).next().map(|(_, heading)| heading);
        let mut facing = self.graph.facings[robot].or(first_heading).unwrap_or(Heading::East);
        if self.turn_ticks > 0 {
            track = track.with_facing(facing);
        }
        for (index, heading) in moves(self.graph, robot) {
            let (side, _) = turn(std::mem::replace(&mut facing, heading), heading);
            for _ in 0..self.arrivals[index].quarters {
                track.turn(side);
                track.wait(self.turn_ticks - 1);
            }
            let mut idle =
                self.arrivals[index].tick - self.arrivals[index - 1].tick - self.turning(index) - 1;
            while idle > 0 {
                let part = idle.min(u32::MAX.into());
                track.wait(part as u32);
                idle -= part;
            }
            track.go(heading, 1);
        }
        track
    }
}

/// The vertex and swap findings of `run`. The audit shares no logic with the graph.
pub(super) fn count_collisions(run: &Plan) -> Result<u64> {
    let counts = audit::watch(run, &audit::Options::default(), |_| ControlFlow::Break(()))?.counts;
    Ok(counts.of(Kind::Vertex).saturating_add(counts.of(Kind::Swap)))
}

/// Each node that `robot` moves to, and the heading of that move.
fn moves(graph: &Graph, robot: usize) -> impl Iterator<Item = (usize, Heading)> {
    graph.nodes_on_floor(robot).skip(1).filter_map(|index| {
        Some((index, graph.nodes[index - 1].cell.heading_to(graph.nodes[index].cell)?))
    })
}

/// The shorter way round from one heading to another, and its quarter turns.
fn turn(from: Heading, to: Heading) -> (Side, u8) {
    match (to as u8 + 4 - from as u8) % 4 {
        3 => (Side::Left, 1),
        quarters => (Side::Right, quarters),
    }
}
