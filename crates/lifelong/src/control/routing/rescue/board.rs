//! Turns a robot's way into moves, one at a time, of that robot and of those that must make room.

use std::collections::VecDeque;

use gridtick_search::Vertex;
use rustc_hash::FxHashMap;

use super::region::Region;
use super::search::Step;
use crate::moves::MoveGraph;

/// A robot, and the empty neighbour that it moves to.
pub(super) type Move = (usize, Vertex);

/// Which way a search follows one-way aisles.
#[derive(Clone, Copy)]
enum Along {
    Forward,
    Backward,
    Either,
}

/// A method that returns `None` needed a move that cannot be made, or undone, on one-way aisles that
/// closures have cut.
pub(super) struct Board<'a> {
    pub(super) floor: &'a MoveGraph,
    pub(super) region: &'a Region,
    /// The robot on each vertex of the region that has one.
    pub(super) holders: FxHashMap<Vertex, usize>,
    /// The robot whose way it is.
    pub(super) robot: usize,
    pub(super) moves: Vec<Move>,
}

impl Board<'_> {
    /// Takes the robot along `way`. The others move as little as that allows.
    pub(super) fn travel(mut self, way: &[Step]) -> Option<Vec<Move>> {
        // For each vertex, the last step that enters it.
        let needed: FxHashMap<_, _> =
            way.iter().enumerate().map(|(at, step)| (step.to, at)).collect();
        for (at, step) in way.iter().enumerate() {
            let is_aside = |vertex| needed.get(&vertex).is_none_or(|&last| last < at);
            self.make_room(step, way.get(at + 1), is_aside)?;
            self.step(step.from, step.to)?;
        }
        Some(self.moves)
    }

    /// Empties the end of `step`, and leaves as many holes beyond it as the `next` needs.
    fn make_room(
        &mut self,
        &Step { from, to, .. }: &Step,
        next: Option<&Step>,
        is_aside: impl Fn(Vertex) -> bool,
    ) -> Option<()> {
        let region = self.region;
        let side = region.side(to, next.map_or(from, |next| next.to));
        let is_ahead = |vertex| region.side(to, vertex) == side;
        let size = region.size(to, side);
        // Where the robot cuts nothing off, every hole is ahead of it.
        let bounds =
            next.filter(|_| size + 1 < region.vertices.len() as i32).map(|next| next.holes);
        loop {
            let is_taken = self.holders.contains_key(&to);
            // Whether a robot is to end up ahead, if that matters.
            let is_sent_ahead = bounds.and_then(|[least, most]| {
                let others = self.holders.keys().filter(|&&at| at != from && at != to);
                let holes = size - others.filter(|&&at| is_ahead(at)).count() as i32;
                (holes < least + i32::from(is_taken) || holes > most).then_some(holes > most)
            });
            let way = if is_taken {
                let is_open = |at| at != from && is_sent_ahead.is_none_or(|is| is == is_ahead(at));
                let is_hole = |at| !self.holders.contains_key(&at);
                [Along::Forward, Along::Either].into_iter().find_map(|along| {
                    self.way(to, along, is_open, |at| is_hole(at) && is_aside(at))
                        .or_else(|| self.way(to, along, is_open, is_hole))
                })?
            } else if let Some(is_sent_ahead) = is_sent_ahead {
                let is_open = |at| at != from && is_sent_ahead != is_ahead(at);
                let find =
                    |along| self.way(to, along, is_open, |at| self.holders.contains_key(&at));
                find(Along::Backward).or_else(|| find(Along::Either))?.into_iter().rev().collect()
            } else {
                return Some(());
            };
            self.shift(&way)?;
        }
    }

    /// Empties the first vertex of `way` and fills the last. Each robot on it takes the next one's
    /// place.
    fn shift(&mut self, way: &[Vertex]) -> Option<()> {
        let mut end = way.len() - 1;
        for place in (0..end).rev() {
            if self.holders.contains_key(&way[place]) {
                way[place..=end].windows(2).try_for_each(|pair| self.step(pair[0], pair[1]))?;
                end = place;
            }
        }
        Some(())
    }

    /// Empties `from` and fills its neighbour. Against a one-way aisle, that takes a way round.
    fn step(&mut self, from: Vertex, to: Vertex) -> Option<()> {
        if self.floor.leads(from, to) {
            self.relocate(from, to);
            return Some(());
        }
        let round = self.way(from, Along::Forward, |_| true, |at| at == to)?;
        if round.iter().all(|at| self.holders.get(at) != Some(&self.robot)) {
            return self.shift(&round);
        }
        // All on the loop go once round it, and the first stops one short.
        let count = round.len();
        let taken = (0..count).rev().filter(|&place| self.holders.contains_key(&round[place]));
        let mut going: Vec<_> =
            taken.map(|place| (place, place + count - usize::from(place == 0))).collect();
        while going.iter().any(|(place, end)| place < end) {
            for (place, end) in &mut going {
                while place < end && !self.holders.contains_key(&round[(*place + 1) % count]) {
                    self.relocate(round[*place % count], round[(*place + 1) % count]);
                    *place += 1;
                }
            }
        }
        Some(())
    }

    fn relocate(&mut self, from: Vertex, to: Vertex) {
        if let Some(robot) = self.holders.remove(&from) {
            let other = self.holders.insert(to, robot);
            debug_assert!(other.is_none() && self.floor.leads(from, to));
            self.moves.push((robot, to));
        }
    }

    /// A shortest way from `start` to another vertex that `is_end`, through those that are open.
    fn way(
        &self,
        start: Vertex,
        along: Along,
        is_open: impl Fn(Vertex) -> bool,
        is_end: impl Fn(Vertex) -> bool,
    ) -> Option<Vec<Vertex>> {
        let mut parents = FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(at) = queue.pop_front() {
            for (_, next) in self.region.links(at) {
                let is_allowed = match along {
                    Along::Forward => self.floor.leads(at, next),
                    Along::Backward => self.floor.leads(next, at),
                    Along::Either => true,
                };
                if !is_allowed || !is_open(next) || next == start || parents.contains_key(&next) {
                    continue;
                }
                parents.insert(next, at);
                if is_end(next) {
                    let back = std::iter::successors(Some(next), |at| parents.get(at).copied());
                    let mut way: Vec<_> = back.collect();
                    way.reverse();
                    return Some(way);
                }
                queue.push_back(next);
            }
        }
        None
    }
}
