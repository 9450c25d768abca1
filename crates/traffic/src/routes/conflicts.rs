//! Routes in short pieces, and which of them must be driven before which.

use gridtick_core::grid::{Action, Pose, RealCoverage};
use gridtick_core::{Result, limits};
use rustc_hash::FxHashMap;

/// In metres: how much of their margin two robots may lose. With none, pieces might be halved for ever.
pub(super) const SLACK: f64 = 1e-3;
/// A piece is at most this share of the robots' spacing long.
const LONGEST: f64 = 0.25;
/// Each takes about 150 bytes.
const PIECES: u64 = 5_000_000;

/// A straight drive, or a charge.
#[derive(Debug, Clone, Copy)]
pub(super) struct Piece {
    pub(super) from: Pose,
    pub(super) to: Pose,
    /// The leg of the route that it is a part of.
    pub(super) leg: usize,
}

/// Two pieces that conflict, each as its robot and its place among that robot's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Order {
    pub(super) first: (usize, usize),
    pub(super) then: (usize, usize),
}

impl Piece {
    fn parts(self, count: usize) -> impl Iterator<Item = Self> {
        let Self { from, to, leg } = self;
        let at = move |part: usize| {
            let along = |from: f64, to: f64| from + (to - from) * part as f64 / count as f64;
            let position = [0, 1].map(|axis| along(from.position[axis], to.position[axis]));
            if part == count {
                to
            } else {
                Pose::new(position, along(from.tick, to.tick), from.action)
            }
        };
        (0..count).map(move |part| Self { from: at(part), to: at(part + 1), leg })
    }

    /// The distance to a point. Pieces are too short to cross while their ends are far from each other.
    fn distance(&self, [x, y]: [f64; 2]) -> f64 {
        let ([left, low], [right, high]) = (self.from.position, self.to.position);
        let (across, up) = (right - left, high - low);
        let squared = (across * across + up * up).max(f64::MIN_POSITIVE);
        let share = (((x - left) * across + (y - low) * up) / squared).clamp(0.0, 1.0);
        ((left + across * share - x).powi(2) + (low + up * share - y).powi(2)).sqrt()
    }

    fn is_within(&self, other: &Self, metres: f64) -> bool {
        let is_near = |one: &Self, other: &Self| {
            [other.from, other.to].iter().any(|end| one.distance(end.position) < metres)
        };
        is_near(self, other) || is_near(other, self)
    }
}

/// Each robot's pieces, and for each piece the last of each other robot that must come before it, by when
/// the later one begins. No two robots of `coverage` may come too near by its ticks.
pub(super) fn find(coverage: &RealCoverage) -> Result<(Vec<Vec<Piece>>, Vec<Order>)> {
    let spacing = coverage.spacing();
    let longest = if coverage.routes.len() > 1 { LONGEST * spacing } else { f64::INFINITY };
    let what = "pieces of a team's routes";
    limits::check((coverage.metres() / longest) as u64, PIECES, what)?;
    let of_route = |route: &Vec<Pose>| {
        let legs = route.windows(2).enumerate().flat_map(|(leg, ends)| {
            let (from, to, length) = (ends[0], ends[1], ends[0].distance(&ends[1]));
            let charge = (from.action == Action::Charge).then_some(Piece {
                from,
                to: if length > 0.0 { from } else { to },
                leg,
            });
            let action = if from.action == Action::Clean { Action::Clean } else { Action::Travel };
            let parts = if length > 0.0 { ((length / longest).ceil() as usize).max(1) } else { 0 };
            charge.into_iter().chain(Piece { from: Pose { action, ..from }, to, leg }.parts(parts))
        });
        legs.collect::<Vec<_>>()
    };
    let mut pieces: Vec<_> = coverage.routes.iter().map(of_route).collect();
    loop {
        let (mut orders, at_once) = compare(&pieces, spacing);
        if !at_once.iter().flatten().any(|&is_at_once| is_at_once) {
            let begins = |order: &Order| pieces[order.then.0][order.then.1].from.tick;
            orders.sort_by(|a, b| begins(a).total_cmp(&begins(b)));
            return Ok((pieces, orders));
        }
        // Robots that pass each other closely are far enough apart at each moment, so short pieces are too.
        for (pieces, at_once) in pieces.iter_mut().zip(at_once) {
            let halve = |(piece, is_at_once): (&Piece, bool)| {
                piece.parts(1 + usize::from(is_at_once && piece.from.action != Action::Charge))
            };
            *pieces = pieces.iter().zip(at_once).flat_map(halve).collect();
        }
        limits::check(pieces.iter().map(Vec::len).sum::<usize>() as u64, PIECES, what)?;
    }
}

/// The orders, and whether each piece conflicts with one that is driven at the same time.
fn compare(pieces: &[Vec<Piece>], spacing: f64) -> (Vec<Order>, Vec<Vec<bool>>) {
    let side = spacing * (1.0 + 2.0 * LONGEST);
    let square = |piece: &Piece| piece.from.position.map(|at| (at / side).floor() as i64);
    let mut squares = FxHashMap::<[i64; 2], Vec<(usize, usize)>>::default();
    for (robot, pieces) in pieces.iter().enumerate() {
        for (index, piece) in pieces.iter().enumerate() {
            squares.entry(square(piece)).or_default().push((robot, index));
        }
    }
    let mut at_once: Vec<_> = pieces.iter().map(|pieces| vec![false; pieces.len()]).collect();
    let (mut orders, mut lasts) = (Vec::new(), vec![None; pieces.len()]);
    for (robot, own) in pieces.iter().enumerate() {
        for (index, piece) in own.iter().enumerate() {
            let [x, y] = square(piece);
            let near = (0..9).filter_map(|way| squares.get(&[x + way % 3 - 1, y + way / 3 - 1]));
            for &(other, at) in near.flatten().filter(|(other, _)| *other != robot) {
                let theirs = &pieces[other][at];
                if !piece.is_within(theirs, spacing - SLACK) {
                    continue;
                }
                if theirs.to.tick <= piece.from.tick {
                    lasts[other] = lasts[other].max(Some(at));
                } else if theirs.from.tick < piece.to.tick {
                    at_once[robot][index] = true;
                }
            }
            orders.extend(lasts.iter_mut().enumerate().filter_map(|(other, last)| {
                Some(Order { first: (other, last.take()?), then: (robot, index) })
            }));
        }
    }
    (orders, at_once)
}
