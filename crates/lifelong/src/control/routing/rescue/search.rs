//! The complete search for a way that one robot can take, however the others have to move for it.
//!
//! The others need not end anywhere in particular, so only the empty vertices, the *holes*, matter.
//! Within one side of the robot, the others can bring the holes to any vertices. So a state is just the
//! move that the robot is about to make, and the number of holes on that side. There are few such
//! states, and a search that runs out of them has proved that no moves at all would do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridtick_search::{NONE, Vertex};
use rustc_hash::FxHashMap;

use super::region::Region;

/// The least and the most of a number of holes.
pub(super) type Holes = [i32; 2];

/// A move of the robot, with the holes that may lie on that side of it just before.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: Vertex,
    pub(super) to: Vertex,
    pub(super) heading: u32,
    pub(super) holes: Holes,
}

struct Label {
    step: Step,
    parent: u32,
    cost: u32,
}

/// How the holes before one step bound those before the next.
struct Junction {
    /// The vertices that the first step has before it and the second behind it, where holes may stay.
    beside: i32,
    /// The vertices that only the first step's end leads to.
    beyond: i32,
    /// How many of those the second step leads to, or `None` if it leads to the side that it came from.
    branch: Option<i32>,
    /// The holes in the whole region.
    all: i32,
}

impl Junction {
    fn new(region: &Region, [from, at, to]: [Vertex; 3], all: i32) -> Self {
        let (back, side) = (region.side(at, from), region.side(at, to));
        let beyond = region.vertices.len() as i32 - 1 - region.size(at, back);
        let beside = region.size(from, region.side(from, at)) - 1 - beyond;
        Self { beside, beyond, branch: (side != back).then(|| region.size(at, side)), all }
    }

    fn after(&self, [least, most]: Holes) -> Holes {
        let [least, most] = [(least - 1 - self.beside).max(0), (most - 1).min(self.beyond)];
        match self.branch {
            Some(size) => [(least - (self.beyond - size)).max(1), most.min(size)],
            None => [(self.all - most).max(1), self.all - least],
        }
    }

    fn before(&self, [least, most]: Holes) -> Holes {
        let [least, most] = match self.branch {
            Some(size) => [least, most + self.beyond - size],
            None => [self.all - most, self.all - least],
        };
        [least.max(0) + 1, most.min(self.beyond) + 1 + self.beside]
    }
}

/// A best-first search, which yields each vertex that the robot can reach, once or more.
pub(super) struct Search<'a, C> {
    region: &'a Region,
    all: i32,
    /// The cost of a step that follows one of this heading and cost, and a bound on what is left then.
    price: C,
    labels: Vec<Label>,
    open: BinaryHeap<Reverse<(u32, Reverse<u32>)>>,
    /// For each move, the ranges of holes with which it has been made. They do not touch.
    closed: FxHashMap<(Vertex, u32), Vec<Holes>>,
    /// The label that was yielded last.
    last: u32,
}

impl<'a, C: Fn(&Step, u32, u32) -> (u32, u32)> Search<'a, C> {
    /// The robot is on `start` with this `facing`, and the `others` are the region's other robots.
    pub(super) fn new(
        region: &'a Region,
        (start, facing): (Vertex, u32),
        others: &[Vertex],
        price: C,
    ) -> Self {
        let all = (region.vertices.len() - 1 - others.len()) as i32;
        let (labels, open, closed) = (Vec::new(), BinaryHeap::new(), FxHashMap::default());
        let mut search = Self { region, all, price, labels, open, closed, last: NONE };
        for (heading, to) in region.links(start) {
            let side = region.side(start, to);
            let taken = others.iter().filter(|&&other| region.side(start, other) == side).count();
            let holes = region.size(start, side) - taken as i32;
            search.add(Step { from: start, to, heading, holes: [holes.max(1), holes] }, facing, 0);
        }
        search
    }

    /// The steps to the vertex that was yielded last. Any number of holes that one of them allows lets
    /// the robot take all the rest.
    pub(super) fn way(&self) -> Vec<Step> {
        let (mut steps, mut at) = (Vec::<Step>::new(), self.last);
        while let Some(&Label { mut step, parent, .. }) = self.labels.get(at as usize) {
            if let Some(next) = steps.last() {
                let junction = Junction::new(self.region, [step.from, step.to, next.to], self.all);
                step.holes = junction.before(next.holes);
            } else {
                step.holes = [1, self.all];
            }
            steps.push(step);
            at = parent;
        }
        steps.reverse();
        steps
    }

    fn add(&mut self, step: Step, facing: u32, cost: u32) {
        let [least, most] = step.holes;
        if least <= most && !self.is_closed(&step) {
            let (cost, left) = (self.price)(&step, facing, cost);
            self.open.push(Reverse((cost.saturating_add(left), Reverse(self.labels.len() as u32))));
            self.labels.push(Label { step, parent: self.last, cost });
        }
    }

    fn is_closed(&self, &Step { from, heading, holes: [least, most], .. }: &Step) -> bool {
        let ranges = self.closed.get(&(from, heading));
        ranges.is_some_and(|all| all.iter().any(|range| range[0] <= least && most <= range[1]))
    }

    fn close(&mut self, &Step { from, heading, holes: [mut least, mut most], .. }: &Step) {
        let ranges = self.closed.entry((from, heading)).or_default();
        ranges.retain(|range| {
            let is_apart = range[1] + 1 < least || most + 1 < range[0];
            if !is_apart {
                (least, most) = (least.min(range[0]), most.max(range[1]));
            }
            is_apart
        });
        ranges.push([least, most]);
    }
}

impl<C: Fn(&Step, u32, u32) -> (u32, u32)> Iterator for Search<'_, C> {
    type Item = Vertex;

    fn next(&mut self) -> Option<Vertex> {
        loop {
            let Reverse((_, Reverse(at))) = self.open.pop()?;
            let Label { step, cost, .. } = self.labels[at as usize];
            if self.is_closed(&step) {
                continue;
            }
            self.close(&step);
            self.last = at;
            for (heading, to) in self.region.links(step.to) {
                let junction = Junction::new(self.region, [step.from, step.to, to], self.all);
                let holes = junction.after(step.holes);
                self.add(Step { from: step.to, to, heading, holes }, step.heading, cost);
            }
            return Some(step.to);
        }
    }
}
