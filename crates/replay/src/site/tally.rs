//! What the page and the pictures both show of a site: its extent, its lanes, and their heat.

use std::collections::BTreeMap;

use gridtick_core::layout::{Activity, Layout};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{RunReplay, spans};

/// In metres, round what a level holds.
const BORDER: f64 = 1.5;
/// Waits within a square of this side, in metres, are added up.
const SQUARE: f64 = 1.0;

pub(crate) struct Tally {
    /// For each level, its least x and y, and its greatest.
    pub(crate) bounds: Vec<[[f64; 2]; 2]>,
    /// For each edge, whether none leads back.
    pub(crate) is_one_way: Vec<bool>,
    /// For each edge, how often a vehicle set out on it.
    pub(crate) passes: Vec<u64>,
    /// The least first, so that the hottest is drawn on top.
    pub(crate) waiting: Vec<Waiting>,
}

/// How long vehicles have waited for each other near one place.
#[derive(Default, Serialize)]
pub(crate) struct Waiting {
    pub(crate) level: usize,
    pub(crate) position: [f64; 2],
    pub(crate) seconds: f64,
}

impl Tally {
    pub(crate) fn of(replay: &RunReplay) -> Self {
        let (layout, [first, last]) = (&replay.run.layout, replay.part);
        let mut passes = vec![0; layout.edges.len()];
        let mut squares = BTreeMap::<_, Waiting>::new();
        for span in replay.run.robots.iter().flat_map(|robot| spans(robot, replay.part)) {
            let seconds = span.end.min(last) - span.start.max(first);
            match span.activity {
                Activity::Drive { edge, metres, .. } if metres[0] <= 0.0 && metres[1] > 0.0 => {
                    passes[edge] += 1;
                }
                Activity::Wait { .. } if seconds > 0.0 => {
                    let (level, position) = (span.from.level, span.from.position);
                    let key = (level, position.map(|at| (at / SQUARE).round() as i64));
                    let square = squares.entry(key).or_default();
                    (square.level, square.seconds) = (level, square.seconds + seconds);
                    for (mean, at) in square.position.iter_mut().zip(position) {
                        *mean += (at - *mean) * seconds / square.seconds;
                    }
                }
                _ => {}
            }
        }
        let mut waiting: Vec<_> = squares.into_values().collect();
        waiting.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let ends: FxHashSet<_> = layout.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let is_one_way = layout.edges.iter().map(|edge| !ends.contains(&(edge.to, edge.from)));
        Self { bounds: bounds(replay), is_one_way: is_one_way.collect(), passes, waiting }
    }
}

fn bounds(replay: &RunReplay) -> Vec<[[f64; 2]; 2]> {
    let Layout { levels, nodes, edges, .. } = &replay.run.layout;
    let mut bounds = vec![None::<[[f64; 2]; 2]>; levels.len()];
    let mut add = |level: usize, point: [f64; 2]| {
        let [low, high] = bounds[level].get_or_insert([point; 2]);
        for axis in 0..2 {
            (low[axis], high[axis]) = (low[axis].min(point[axis]), high[axis].max(point[axis]));
        }
    };
    for node in nodes {
        add(node.level, node.position);
    }
    replay.options.marks.iter().for_each(|mark| add(mark.level, mark.position));
    for edge in edges {
        edge.via.iter().for_each(|&point| add(nodes[edge.from].level, point));
    }
    for (index, level) in levels.iter().enumerate() {
        level.walls.iter().flatten().for_each(|&point| add(index, point));
    }
    let reaches = replay.run.vehicles.iter().map(|vehicle| vehicle.body.turning_radius());
    let border = reaches.fold(BORDER, f64::max);
    let widen = |bounds: Option<[[f64; 2]; 2]>| {
        let [low, high] = bounds.unwrap_or([nodes[0].position; 2]);
        [low.map(|at| at - border), high.map(|at| at + border)]
    };
    bounds.into_iter().map(widen).collect()
}
