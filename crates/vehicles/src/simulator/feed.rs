//! The orders of a run, as they come.

use gridtick_core::layout::{Order, StationKind};
use gridtick_core::random::Rng;
use gridtick_core::{Error, Result};
use gridtick_roadmap::Roadmap;

use super::scenario::{Demand, Stream};

pub(super) enum Feed {
    /// The latest first.
    Listed(Vec<Order>),
    /// For each kind of vehicle that has some, where its trips start and end.
    Endless { ends: Vec<[Vec<usize>; 2]>, rng: Rng, count: usize },
}

impl Feed {
    /// `kinds` has the kind of each vehicle.
    pub(super) fn new(
        roadmap: &Roadmap,
        demand: &Demand,
        kinds: &[usize],
        seed: u64,
    ) -> Result<Self> {
        if let Demand::Orders(orders) = demand {
            let mut orders = orders.clone();
            orders.sort_by(|a, b| a.release.total_cmp(&b.release));
            orders.reverse();
            return Ok(Self::Listed(orders));
        }
        let ends = (0..roadmap.vehicles().len()).filter(|kind| kinds.contains(kind)).map(|kind| {
            [StationKind::Pick, StationKind::Drop].map(|wanted| {
                let stations = (0..).zip(&roadmap.layout().stations);
                let stations = stations
                    .filter(|(_, station)| [wanted, StationKind::Any].contains(&station.kind));
                stations
                    .map(|(id, _)| id)
                    .filter(|&id| roadmap.reaches(kind, id))
                    .collect::<Vec<usize>>()
            })
        });
        let ends: Vec<_> = ends
            .filter(|[picks, drops]| picks.iter().any(|pick| drops.iter().any(|drop| drop != pick)))
            .collect();
        if ends.is_empty() {
            let error = Error::new(
                "endless orders need a pick station and a drop station that one vehicle can reach",
            );
            return Err(error.with_help("give the stations in a sheet, or give the orders"));
        }
        Ok(Self::Endless { ends, rng: Stream::Orders.of(seed, 0), count: 0 })
    }

    /// When the next listed order comes.
    pub(super) fn next_time(&self) -> f64 {
        match self {
            Self::Listed(orders) => orders.last().map_or(f64::INFINITY, |order| order.release),
            Self::Endless { .. } => f64::INFINITY,
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        matches!(self, Self::Listed(orders) if orders.is_empty())
    }

    /// An order that is due at `now`. An endless one comes only if it `is_wanted`.
    pub(super) fn next(&mut self, now: f64, is_wanted: bool) -> Option<Order> {
        match self {
            Self::Listed(orders) => orders.pop_if(|order| order.release <= now),
            Self::Endless { ends, rng, count } if is_wanted => {
                let ends = &ends[rng.index(ends.len())];
                let mut draw =
                    || ends.each_ref().map(|stations| stations[rng.index(stations.len())]);
                let stops = std::iter::repeat_with(&mut draw).find(|[pick, drop]| pick != drop)?;
                *count += 1;
                Some(Order {
                    id: count.to_string(),
                    stops: stops.into(),
                    release: now,
                    ..Order::default()
                })
            }
            Self::Endless { .. } => None,
        }
    }
}
