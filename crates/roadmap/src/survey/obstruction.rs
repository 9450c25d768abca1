//! The stations at which a vehicle that stands is in the way of others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::flood;
use crate::lists::Lists;
use crate::{Move, PoseId, Roadmap, ShapeId};

/// About how many moves each of the two parts may look at. A larger site is sampled.
const WORK: usize = 20_000_000;

/// A station at which a vehicle blocks a lane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Obstruction {
    /// The station.
    pub station: usize,
    /// The share of the trips between other stations whose quickest way it blocks.
    pub share: f64,
    /// How many other stations it cuts off, with no way round. It is `None` on a site that is too
    /// large to try them all.
    pub cuts_off: Option<usize>,
}

/// One of the stations that the vehicle reaches.
struct Stand {
    station: usize,
    docks: Vec<PoseId>,
    /// What a vehicle covers there, if it stands where it is least in the way.
    shape: ShapeId,
}

pub(super) fn find(roadmap: &Roadmap, kind: usize, reached: &[usize]) -> Vec<Obstruction> {
    let stand = |&station: &usize| {
        let docks: Vec<_> =
            roadmap.docks(kind, station).filter(|&pose| roadmap.pose(pose).is_main).collect();
        let shapes = docks.iter().map(|&pose| roadmap.pose(pose).shape);
        let shape = shapes.min_by_key(|&shape| roadmap.conflicts(shape).len())?;
        Some(Stand { station, docks, shape })
    };
    let stands: Vec<_> = reached.iter().filter_map(stand).collect();
    let shares = shares(roadmap, &stands);
    let mut order: Vec<_> = (0..stands.len()).filter(|&own| shares[own] > 0.0).collect();
    order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    let tried = WORK / (roadmap.moves.len() + 1) / 4;
    let obstruction = |(rank, own): (usize, usize)| Obstruction {
        station: stands[own].station,
        share: shares[own],
        cuts_off: (rank < tried).then(|| cut_off(roadmap, &stands, own)),
    };
    order.into_iter().enumerate().map(obstruction).collect()
}

/// For each of `stands`, the share of the trips between two others for work that pass it.
fn shares(roadmap: &Roadmap, stands: &[Stand]) -> Vec<f64> {
    let is_for_work =
        |&own: &usize| roadmap.layout.stations[stands[own].station].kind.is_for_work();
    let mut ends: Vec<_> = (0..stands.len()).filter(is_for_work).collect();
    if ends.len() < 2 {
        ends = (0..stands.len()).collect();
    }
    let pairs = (0..).zip(stands).flat_map(|(own, stand)| {
        roadmap.conflicts(stand.shape).iter().map(move |&shape| (shape, own))
    });
    let in_way = Lists::new(roadmap.shapes(), pairs);
    let every = (ends.len() * (roadmap.moves.len() + 100 * ends.len())).div_ceil(WORK).max(1);
    let (mut blocked, mut last_trip) = (vec![0_u32; stands.len()], vec![0; stands.len()]);
    let (mut trips, mut own_trips) = (0, vec![0_u32; stands.len()]);
    for &from in ends.iter().step_by(every) {
        let ways = quickest(roadmap, &stands[from].docks);
        for &to in ends.iter().filter(|&&to| to != from) {
            trips += 1;
            for end in [from, to] {
                own_trips[end] += 1;
                last_trip[end] = trips;
            }
            let dock = stands[to].docks.iter().min_by_key(|&&pose| ways[pose as usize].0);
            let before = |pose: PoseId| ways[pose as usize].1;
            let way = std::iter::successors(dock.copied().and_then(before), |own| before(own.from));
            for &stand in way.flat_map(|own| in_way.of(own.shape)) {
                let is_new = std::mem::replace(&mut last_trip[stand as usize], trips) != trips;
                blocked[stand as usize] += u32::from(is_new);
            }
        }
    }
    let share = |(blocked, own): (u32, u32)| f64::from(blocked) / f64::from((trips - own).max(1));
    blocked.into_iter().zip(own_trips).map(share).collect()
}

/// For each pose, the milliseconds to it from the nearest of `starts`, and the last move of that way.
fn quickest<'a>(roadmap: &'a Roadmap, starts: &[PoseId]) -> Vec<(u64, Option<&'a Move>)> {
    let mut ways = vec![(u64::MAX, None); roadmap.poses.len()];
    for &pose in starts {
        ways[pose as usize].0 = 0;
    }
    let mut open: BinaryHeap<_> = starts.iter().map(|&pose| Reverse((0, pose))).collect();
    while let Some(Reverse((time, pose))) = open.pop() {
        if time > ways[pose as usize].0 {
            continue;
        }
        for (_, next) in roadmap.leaving(pose) {
            let time = time + u64::from(next.millis);
            if time < ways[next.to as usize].0 {
                ways[next.to as usize] = (time, Some(next));
                open.push(Reverse((time, next.to)));
            }
        }
    }
    ways
}

/// How many other stations are outside the largest group that can still reach each other, while a
/// vehicle stands on the one that is `taken`.
fn cut_off(roadmap: &Roadmap, stands: &[Stand], taken: usize) -> usize {
    let mut is_blocked = vec![false; roadmap.shapes()];
    roadmap.conflicts(stands[taken].shape).iter().for_each(|&at| is_blocked[at as usize] = true);
    let is_open = |(_, own): &(u32, &Move)| !is_blocked[own.shape as usize];
    let mut left: Vec<_> = (0..stands.len()).filter(|&own| own != taken).collect();
    let (others, mut largest) = (left.len(), 0);
    // Once no more are left than the largest group has, none of them can be in a larger one.
    while left.len() > largest {
        let root = left.swap_remove(left.len() / 2);
        let starts = || stands[root].docks.iter().map(|&pose| pose as usize);
        let onwards = flood(roadmap.poses.len(), starts(), |pose| {
            roadmap.leaving(pose as PoseId).filter(is_open).map(|(_, own)| own.to as usize)
        });
        let back = flood(roadmap.poses.len(), starts(), |pose| {
            roadmap.entering(pose as PoseId).filter(is_open).map(|(_, own)| own.from as usize)
        });
        let before = left.len();
        let is_joined = |&pose: &PoseId| onwards[pose as usize] && back[pose as usize];
        left.retain(|&own| !stands[own].docks.iter().any(is_joined));
        largest = largest.max(1 + before - left.len());
    }
    others - largest
}
