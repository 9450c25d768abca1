//! What can be said of a layout and its orders before any run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use gridtick_core::layout::Order;
use gridtick_roadmap::{PoseId, Roadmap};

use super::Vehicles;
use crate::question::Listed;
use crate::trends::{Mark, Sketch};
use crate::workload::{Job, Workload};

/// What starting, stopping, traffic and uneven demand usually add to the bare work. It only saves runs.
const USUAL_LOSS: f64 = 1.4;

impl Vehicles {
    /// How many vehicles the site is shown to hold with no jam.
    pub fn most_robots(&self) -> usize {
        gridtick_vehicles::most_robots(&self.roadmap)
    }

    /// What the list of orders asks for. `None` if they are endless.
    pub fn listed(&self) -> Option<Listed> {
        let (model, orders) = (&self.model, self.model.orders()?);
        let stations = &model.layout.stations;
        let legs =
            orders.iter().flat_map(|order| order.stops.windows(2).map(|leg| (leg[0], leg[1])));
        let mut legs: BTreeMap<_, _> = legs.map(|leg| (leg, f64::INFINITY)).collect();
        let lasts: BTreeSet<_> =
            orders.iter().filter_map(|order| order.stops.last().copied()).collect();
        let sources: BTreeSet<_> =
            legs.keys().map(|leg| leg.0).chain(lasts.iter().copied()).collect();
        let mut approaches = vec![f64::INFINITY; stations.len()];
        for source in sources {
            let seconds = quickest(&self.roadmap, source);
            legs.range_mut((source, 0)..(source + 1, 0))
                .for_each(|(leg, own)| *own = seconds[leg.1]);
            if lasts.contains(&source) {
                approaches.iter_mut().zip(seconds).for_each(|(own, other)| *own = own.min(other));
            }
        }
        let mut work = vec![0.0; stations.len()];
        for &stop in orders.iter().flat_map(|order| &order.stops) {
            work[stop] += stations[stop].seconds / stations[stop].nodes.len() as f64;
        }
        let job = |order: &Order| {
            let driving: f64 = order.stops.windows(2).map(|leg| legs[&(leg[0], leg[1])]).sum();
            Job {
                release: order.release,
                deadline: model.target.deadline(order.release, order.due),
                trip: driving + order.stops.iter().map(|&stop| stations[stop].seconds).sum::<f64>(),
                approach: order.stops.first().map_or(0.0, |&stop| approaches[stop]),
            }
        };
        let names = stations.iter().map(|station| station.name.as_str());
        let workload =
            Workload::of(orders.iter().map(job).collect(), names.zip(work), &model.target);
        let end = model.scenario.seconds.unwrap_or(f64::INFINITY);
        Some(Listed {
            orders: orders.len() as u64,
            with_due: orders.iter().filter(|order| order.due.is_some()).count() as u64,
            after_end: orders.iter().filter(|order| order.release > end).count() as u64,
            first_guess: (USUAL_LOSS * workload.robots).ceil().max(1.0) as usize,
            workload,
        })
    }

    /// Each level, to draw.
    pub fn sketches(&self) -> Vec<Sketch> {
        let layout = &self.model.layout;
        let coarse = |point: [f64; 2]| point.map(|metres| (metres * 100.0).round() / 100.0);
        let empty = |level: &gridtick_core::layout::Level| Sketch {
            name: level.name.clone(),
            is_in_metres: true,
            walls: level
                .walls
                .iter()
                .map(|wall| wall.iter().copied().map(coarse).collect())
                .collect(),
            ..Sketch::default()
        };
        let (mut sketches, mut drawn) =
            (layout.levels.iter().map(empty).collect::<Vec<_>>(), BTreeSet::new());
        for edge in layout.edges.iter().filter(|edge| !edge.is_ride) {
            if drawn.insert((edge.from.min(edge.to), edge.from.max(edge.to)))
                || !edge.via.is_empty()
            {
                let level = layout.nodes[edge.from].level;
                sketches[level].lanes.push(layout.points(edge).map(coarse).collect());
            }
        }
        for station in &layout.stations {
            let node = &layout.nodes[station.nodes[0]];
            let mark =
                Mark { name: station.name.clone(), kind: station.kind, xy: coarse(node.position) };
            sketches[node.level].marks.push(mark);
        }
        sketches
    }
}

/// The seconds from `source` to each station for the quickest kind of vehicle, alone and always at full speed.
fn quickest(roadmap: &Roadmap, source: usize) -> Vec<f64> {
    let docks =
        |station| (0..roadmap.vehicles().len()).flat_map(move |kind| roadmap.docks(kind, station));
    let mut millis = vec![None; roadmap.poses().len()];
    let mut open: BinaryHeap<Reverse<(u64, PoseId)>> =
        docks(source).map(|pose| Reverse((0, pose))).collect();
    while let Some(Reverse((cost, pose))) = open.pop() {
        if millis[pose as usize].is_none() {
            millis[pose as usize] = Some(cost);
            let onward =
                roadmap.leaving(pose).filter(|(_, next)| millis[next.to as usize].is_none());
            open.extend(onward.map(|(_, next)| Reverse((cost + u64::from(next.millis), next.to))));
        }
    }
    let least = |station| docks(station).filter_map(|pose| millis[pose as usize]).min();
    let stations = 0..roadmap.layout().stations.len();
    stations.map(|station| least(station).map_or(f64::INFINITY, |it| it as f64 / 1000.0)).collect()
}
