//! Rolls a plan through the rolling graph's queues, which say who waits for whom.
//!
//! A plan's visits already list each robot's actions, so the queues are all that it needs of a
//! [`DependencyGraph`](crate::DependencyGraph). A claim's number is the index of its node.

use std::collections::BTreeMap;
use std::ops::Range;

use gridtick_core::grid::Cell;

use super::graph::{Graph, NO_NODE, Node};
use crate::queues::{Claim, Queues};

impl Graph {
    /// Sets what each node waits for, and the order in which the nodes can begin.
    ///
    /// The visits of one tick ask for their cells. Each begins once that is granted, and frees the
    /// cell before it. One that has not begun by the end of its tick is in a deadlock, and never will.
    pub(super) fn roll(&mut self) {
        let mut robots: Vec<Robot> =
            (0..self.robots()).map(|robot| Robot::new(self.nodes_on_floor(robot))).collect();
        let (mut queues, mut asking) = (Queues::default(), Vec::new());
        let mut calendar = Calendar::new(self);
        self.order.reserve_exact(self.nodes.len());
        while calendar.take_tick(&self.nodes, &mut asking) {
            for (index, node) in asking.drain(..) {
                let claim = Claim { robot: node.robot, number: index.into(), is_held: true };
                let robot = &mut robots[node.robot as usize];
                let is_on_floor = index < robot.leaves_at;
                if is_on_floor {
                    robot.bound_for = node.cell;
                    let ahead = queues.free_after(node.cell).filter(|by| by.robot != node.robot);
                    self.nodes[index as usize].waits_for =
                        ahead.map_or(NO_NODE, |by| by.number as u32);
                }
                let mut granted =
                    (!is_on_floor || queues.ask(node.cell, claim, false)).then_some(claim.action());
                while let Some(action) = granted.take()
                    && let robot = &mut robots[action.robot as usize]
                    && action.number == u64::from(robot.next)
                {
                    self.order.push(robot.next);
                    robot.next += 1;
                    if let Some(left) = robot.stands_on.replace(robot.bound_for) {
                        queues.free(left, |action| _ = granted.get_or_insert(action));
                    }
                }
            }
        }
    }
}

/// Each robot's next node, under the tick at which it begins. That is quicker than sorting them all.
struct Calendar(BTreeMap<u64, Vec<u32>>);

impl Calendar {
    fn new(graph: &Graph) -> Self {
        let mut due = BTreeMap::<u64, Vec<u32>>::new();
        for first in (0..graph.robots()).map(|robot| graph.nodes_of(robot).start) {
            due.entry(graph.nodes[first].tick).or_default().push(first as u32);
        }
        Self(due)
    }

    /// Adds the earliest tick's nodes to `taken`, with their indices. Returns whether there were any.
    fn take_tick(&mut self, nodes: &[Node], taken: &mut Vec<(u32, Node)>) -> bool {
        let Some((tick, mut indices)) = self.0.pop_first() else { return false };
        // They are nearly in order, and in order they are read sooner.
        indices.sort_unstable();
        // These nodes lie far apart, and a loop that only copies them waits for many at once.
        taken.extend(indices.drain(..).map(|index| (index, nodes[index as usize])));
        let mut soon = self.0.remove(&(tick + 1)).unwrap_or(indices);
        for &(index, node) in &*taken {
            match nodes.get(index as usize + 1).filter(|next| next.robot == node.robot) {
                Some(next) if next.tick == tick + 1 => soon.push(index + 1),
                Some(next) => self.0.entry(next.tick).or_default().push(index + 1),
                None => {}
            }
        }
        if !soon.is_empty() {
            self.0.insert(tick + 1, soon);
        }
        true
    }
}

struct Robot {
    /// Its first node that has not begun.
    next: u32,
    /// The node after its last on the floor.
    leaves_at: u32,
    stands_on: Option<Cell>,
    /// The cell that it has last asked for.
    bound_for: Cell,
}

impl Robot {
    fn new(on_floor: Range<usize>) -> Self {
        let (next, leaves_at) = (on_floor.start as u32, on_floor.end as u32);
        Self { next, leaves_at, stands_on: None, bound_for: Cell::new(0, 0) }
    }
}
