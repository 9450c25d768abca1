//! No two bodies overlap. All the robots' pieces are taken in order of time, and each is tried
//! against the pieces that the robots near it are then in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridtick_core::layout::{Body, Run};
use rustc_hash::FxHashMap;

use super::contact::{first_overlap, reach};
use super::pieces::{self, Marks, Piece};
use super::{Findings, ROUNDING, RunFault};

/// The side of a square of the index, in metres: about what a vehicle covers in a few spans.
const SQUARE: f64 = 16.0;
/// A piece over more squares than this is not indexed, and is tried against every other.
const MOST_SQUARES: i64 = 16;

pub(super) fn check(run: &Run, marks: &Marks, findings: &mut Findings) {
    let bodies: Vec<_> =
        run.robots.iter().map(|robot| run.vehicles[robot.kind].outline()).collect();
    let mut index = Index::new(bodies.len());
    let mut now: Vec<Option<Piece>> = vec![None; bodies.len()];
    // For each robot, its spans still to come, and the rest of its span's pieces, last first.
    let mut rest: Vec<_> =
        run.robots.iter().map(|robot| (robot.spans.iter(), Vec::new())).collect();
    let mut next_piece = |robot: usize| loop {
        let (spans, pieces) = &mut rest[robot];
        match pieces.pop() {
            Some(piece @ Piece { start, end, .. }) if end > start || run.seconds <= 0.0 => {
                return Some(piece);
            }
            Some(_) => {}
            None => {
                pieces::cut(&run.layout, marks, spans.next()?, pieces);
                pieces.reverse();
            }
        }
    };
    let mut coming: Vec<_> = (0..bodies.len()).map(&mut next_piece).collect();
    // The bits of times from 0 sort as the times do.
    let turn = |robot, piece: Piece| Reverse((piece.start.max(0.0).abs().to_bits(), robot));
    let turns = coming.iter().enumerate().filter_map(|(robot, &piece)| Some(turn(robot, piece?)));
    let mut queue: BinaryHeap<_> = turns.collect();
    // For each pair that has overlapped, the end of the time in which it last did.
    let (mut overlapped, mut near) = (FxHashMap::default(), Vec::new());
    while let Some(Reverse((_, robot))) = queue.pop() {
        let Some(piece) = std::mem::replace(&mut coming[robot], next_piece(robot)) else {
            continue;
        };
        queue.extend(coming[robot].map(|piece| turn(robot, piece)));
        now[robot] = Some(piece);
        index.move_to(robot, Bounds::of(bodies[robot], &piece), &mut near);
        for (other, theirs) in near.iter().filter_map(|&other| Some((other, now[other].as_ref()?)))
        {
            let (from, until) = (piece.start.max(theirs.start), piece.end.min(theirs.end));
            if until <= from && run.seconds > 0.0 {
                continue;
            }
            let pair = [(bodies[robot], &piece), (bodies[other], theirs)];
            let Some(time) = first_overlap(pair, from, until) else { continue };
            let robots = [robot.min(other), robot.max(other)];
            if overlapped.insert(robots, until).is_none_or(|last| time > last + ROUNDING) {
                let at = run.robots[robots[0]].span_at(time).placement(&run.layout, time);
                let detail = "their bodies overlap, margins included";
                findings.add(RunFault::Overlap, &robots, (time, at), detail);
            }
        }
    }
}

/// A box round all that a body covers in one piece.
#[derive(Clone, Copy)]
struct Bounds {
    level: usize,
    low: [f64; 2],
    high: [f64; 2],
}

impl Bounds {
    fn of(body: Body, piece: &Piece) -> Self {
        let (from, to) = (piece.from.position, piece.position(piece.end - piece.start));
        let reach = [[1.0, 0.0], [0.0, 1.0]].map(|line| {
            if piece.spin.abs() > 0.0 {
                body.turning_radius()
            } else {
                reach(body, piece.axis, line)
            }
        });
        Self {
            level: piece.from.level,
            low: [0, 1].map(|axis| from[axis].min(to[axis]) - reach[axis]),
            high: [0, 1].map(|axis| from[axis].max(to[axis]) + reach[axis]),
        }
    }

    fn meets(&self, other: &Self) -> bool {
        let meets =
            |axis: usize| self.low[axis] < other.high[axis] && other.low[axis] < self.high[axis];
        meets(0) && meets(1) && self.level == other.level
    }

    /// `None` if there are too many.
    fn squares(&self) -> Option<Squares> {
        let [low, high] = [self.low, self.high].map(|at| at.map(|n| (n / SQUARE).floor() as i32));
        let [columns, rows] = [0, 1].map(|axis| i64::from(high[axis]) - i64::from(low[axis]) + 1);
        (columns.saturating_mul(rows) <= MOST_SQUARES).then_some(Squares(self.level, low, high))
    }
}

/// A level, and the first and last of some squares on it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Squares(usize, [i32; 2], [i32; 2]);

/// A square on a level. `None` is the list of those that are not indexed.
type Key = Option<(usize, i32, i32)>;

fn keys(squares: Option<Squares>) -> impl Iterator<Item = Key> {
    let each = squares.into_iter().flat_map(|Squares(level, low, high)| {
        (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |y| Some((level, x, y))))
    });
    each.chain(squares.is_none().then_some(None))
}

/// Where each robot's present piece lies.
struct Index {
    bounds: Vec<Option<Bounds>>,
    robots_in: FxHashMap<Key, Vec<usize>>,
}

impl Index {
    fn new(robots: usize) -> Self {
        Self { bounds: vec![None; robots], robots_in: FxHashMap::default() }
    }

    /// Puts in `near` the others whose boxes meet the robot's new one.
    fn move_to(&mut self, robot: usize, bounds: Bounds, near: &mut Vec<usize>) {
        let (was, squares) =
            (self.bounds[robot].replace(bounds).map(|was| was.squares()), bounds.squares());
        if was != Some(squares) {
            for key in was.into_iter().flat_map(keys) {
                self.robots_in.entry(key).or_default().retain(|&other| other != robot);
            }
            keys(squares).for_each(|key| self.robots_in.entry(key).or_default().push(robot));
        }
        let meets = |&other: &usize| {
            other != robot && self.bounds[other].is_some_and(|theirs| theirs.meets(&bounds))
        };
        near.clear();
        if squares.is_some() {
            let lists = keys(squares).chain([None]).filter_map(|key| self.robots_in.get(&key));
            near.extend(lists.flatten().copied().filter(meets));
            near.sort_unstable();
            near.dedup();
        } else {
            near.extend((0..self.bounds.len()).filter(meets));
        }
    }
}
