//! A track or a route as poses: one wherever its motion changes, and any number between.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use gridtick_core::grid::{self, Action, AtEnd, Cell, Frame, Heading, Leg, Step, Track, yaws_of};

use gridtick_traffic::routes::Move;

use super::team::After;

/// The most poses in one cell.
pub(super) const MOST_PARTS: f64 = 100.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Waypoint {
    pub(super) position: [f64; 2],
    pub(super) yaw: f64,
    /// The robot is here after `tick` whole ticks, and this `part` of the next.
    pub(super) tick: u64,
    pub(super) part: f64,
    /// What it does until the next pose, on the real floor.
    pub(super) action: Option<Action>,
    /// How many moves from cell to cell it has finished.
    pub(super) moved: u64,
    /// What it waits for before it sets out for this pose.
    pub(super) after: Option<After>,
}

impl Waypoint {
    pub(super) fn is_at(&self, other: &Self) -> bool {
        (0..2).all(|axis| (self.position[axis] - other.position[axis]).abs() < 1e-7)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Route {
    Cells(CellRoute),
    /// With the tool's width.
    Real(Vec<grid::Pose>, f64),
    /// One of a team on the real floor: its start, its moves and the tool's width.
    Moves(grid::Pose, Vec<Move>, f64),
}

impl Route {
    pub(super) fn cell_size(&self) -> f64 {
        match self {
            Self::Cells(route) => route.cell_size(),
            Self::Real(_, tool) | Self::Moves(.., tool) => *tool,
        }
    }

    /// The corners, and poses between them at most `spacing` metres apart.
    pub(super) fn poses(&self, spacing: Option<f64>) -> Box<dyn Iterator<Item = Waypoint> + '_> {
        let most = spacing.unwrap_or(f64::INFINITY).max(self.cell_size() / MOST_PARTS);
        match self {
            Self::Cells(route) => Box::new(route.poses(spacing)),
            Self::Real(corners, _) => Box::new(spaced(corners, most)),
            Self::Moves(start, moves, _) => Box::new(of_moves(*start, moves, most).into_iter()),
        }
    }
}

/// Each move's poses after its first, which the move before has ended on. One that only stands repeats that.
fn of_moves(start: grid::Pose, moves: &[Move], spacing: f64) -> Vec<Waypoint> {
    let mut poses: Vec<_> = spaced(&[start], spacing).collect();
    for (before, Move { poses: corners, after }) in (0..).zip(moves) {
        let (mut own, last): (Vec<_>, _) = (spaced(corners, spacing).collect(), poses.len() - 1);
        poses[last].action = own[0].action;
        if own.len() > 1 {
            poses[last].yaw = own.remove(0).yaw;
        } else {
            own[0].yaw = poses[last].yaw;
        }
        own[0].after = after.map(|after| After { robot: after.robot, number: after.number });
        let end = own.len() - 1;
        own[end].action = Some(Action::Wait);
        let numbered = |(at, pose)| Waypoint { moved: before + u64::from(at == end), ..pose };
        poses.extend(own.into_iter().enumerate().map(numbered));
    }
    poses
}

fn spaced(corners: &[grid::Pose], spacing: f64) -> impl Iterator<Item = Waypoint> {
    corners.iter().zip(yaws_of(corners)).enumerate().flat_map(move |(index, (from, yaw))| {
        let to = corners.get(index + 1).unwrap_or(from);
        let parts = ((from.distance(to) / spacing).ceil() as u64).max(1);
        (0..parts).map(move |part| {
            let along = |from: f64, to: f64| from + (to - from) * part as f64 / parts as f64;
            let position = [0, 1].map(|axis| along(from.position[axis], to.position[axis]));
            let millionths = (along(from.tick, to.tick) * 1e6).round() as u64;
            let (tick, part) = (millionths / 1_000_000, (millionths % 1_000_000) as f64 / 1e6);
            Waypoint { position, yaw, tick, part, action: Some(from.action), moved: 0, after: None }
        })
    })
}

/// Where a robot starts to drive straight, to wait or to turn, or where it ends.
#[derive(Debug, Clone, Copy)]
struct Corner {
    cell: Cell,
    facing: Heading,
    tick: u64,
    /// The moves in a straight line from here to the next corner.
    moves: u32,
    /// The moves before it.
    moved: u64,
}

impl Corner {
    /// The corner for a part of the `leg` that starts on this one: from after `from` of its moves, to `to`.
    fn along(self, leg: &Leg, from: u32, to: u32) -> Self {
        let cell = if from == 0 { self.cell } else { leg.cell_after(from) };
        let (tick, moved) = (self.tick + u64::from(from), self.moved + u64::from(from));
        Self { cell, tick, moves: to - from, moved, ..self }
    }
}

#[derive(Debug, Clone)]
pub(super) struct CellRoute {
    corners: Vec<Corner>,
    pub(super) frame: Frame,
}

impl CellRoute {
    /// Each of the `posed` moves ends on a corner, even on a straight line.
    pub(super) fn new(track: &Track, at_end: AtEnd, frame: Frame, posed: &BTreeSet<u64>) -> Self {
        let mut moved = 0;
        let (mut corners, mut facing) = (Vec::new(), track.facing().unwrap_or(Heading::East));
        let mut waiting_since = match at_end {
            AtEnd::Stay => (track.enter() > 0).then_some(0),
            AtEnd::Leave => None,
        };
        for leg in track.legs() {
            // With no facing of its own, a robot that waits faces the way that it will leave.
            let (moves, poses) = match leg.step {
                Step::Wait => {
                    waiting_since.get_or_insert(leg.tick);
                    continue;
                }
                Step::Go(_) => (leg.ticks, 1),
                Step::Jump => (0, 1),
                Step::Turn(_) => (0, leg.ticks),
            };
            facing = leg.facing.or(leg.from.heading_to(leg.to)).unwrap_or(facing);
            let first = Corner { cell: leg.from, facing, tick: leg.tick, moves: 0, moved };
            corners.extend(waiting_since.take().map(|tick| Corner { tick, ..first }));
            let mut from = 0;
            for &to in posed.range(moved + 1..).take_while(|&&to| to < moved + u64::from(moves)) {
                let to = (to - moved) as u32;
                corners.push(first.along(&leg, from, to));
                from = to;
            }
            corners.push(first.along(&leg, from, moves));
            for done in 1..=poses {
                facing = leg.facing_after(done).unwrap_or(facing);
                if done < poses {
                    corners.push(Corner { facing, tick: leg.tick + u64::from(done), ..first });
                }
            }
            moved += u64::from(moves);
        }
        let last = Corner { cell: track.end(), facing, tick: track.last_tick(), moves: 0, moved };
        corners.push(last);
        // Leaving the floor is a move too, and another robot may wait for it.
        if posed.contains(&(moved + 1)) {
            corners.push(Corner { tick: last.tick + 1, moved: moved + 1, ..last });
        }
        Self { corners, frame }
    }

    pub(super) fn cell_size(&self) -> f64 {
        self.frame.cell_size
    }

    /// The corners, and poses between them at most `spacing` metres apart. They are a whole number
    /// of cells apart, or a whole number to a cell, so that none misses a cell's centre and its tick.
    pub(super) fn poses(&self, spacing: Option<f64>) -> impl Iterator<Item = Waypoint> {
        // The margin keeps 0.3 m from being a hair under a cell of 3 pixels of 0.1 m.
        let cells =
            spacing.map_or(f64::INFINITY, |metres| metres / self.cell_size() * (1.0 + 1e-6));
        let parts = (cells.recip().ceil().min(MOST_PARTS) as u64).max(1);
        let stride = (cells as usize).max(1);
        self.corners.iter().enumerate().flat_map(move |(index, corner)| {
            let next = self.corners.get(index + 1).unwrap_or(corner);
            let [from, to] = [corner, next].map(|corner| self.frame.position(corner.cell));
            let yaw = self.frame.yaw + FRAC_PI_2 * (1.0 - f64::from(corner.facing as u8));
            let steps = (u64::from(corner.moves) * parts).max(1);
            (0..steps).step_by(stride).map(move |step| Waypoint {
                position: [0, 1]
                    .map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps as f64),
                yaw: PI - (PI - yaw).rem_euclid(TAU),
                tick: corner.tick + step / parts,
                part: (step % parts) as f64 / parts as f64,
                action: None,
                moved: corner.moved + step / parts,
                after: None,
            })
        })
    }
}
