//! Random orders, each from a pick station to a drop station.

use gridtick_core::layout::StationKind;
use gridtick_core::random::Rng;
use gridtick_core::{Error, Result};
use serde_json::json;

use crate::{Request, Setup};

pub(crate) struct Demand {
    /// For each kind of vehicle that has any, the names of the stations where its trips start and end.
    ends: Vec<[Vec<String>; 2]>,
    rng: Rng,
}

impl Demand {
    pub(crate) fn new(setup: &Setup, seed: u64) -> Result<Self> {
        let stations = |kind, wanted| {
            let stations = setup.layout().stations.iter().enumerate();
            let stations = stations.filter(|&(place, station)| {
                [wanted, StationKind::Any].contains(&station.kind)
                    && setup.roadmap.reaches(kind, place)
            });
            stations.map(|(_, station)| station.name.clone()).collect::<Vec<_>>()
        };
        let ends = (0..setup.vehicles.len()).map(|kind| {
            [StationKind::Pick, StationKind::Drop].map(|wanted| stations(kind, wanted))
        });
        let ends: Vec<_> = ends
            .filter(|[picks, drops]| picks.iter().any(|pick| drops.iter().any(|drop| drop != pick)))
            .collect();
        if ends.is_empty() {
            return Err(Error::new(
                "random orders need a pick station and a drop station that one vehicle can reach",
            ));
        }
        Ok(Self { ends, rng: Rng::new(seed) })
    }

    /// A request for an order with so many picks.
    pub(crate) fn order(&mut self, name: &str, picks: usize) -> Request {
        let [starts, drops] = &self.ends[self.rng.index(self.ends.len())];
        loop {
            let lists = std::iter::repeat_n(starts, picks).chain([drops]);
            let stops: Vec<_> =
                lists.map(|stations| &stations[self.rng.index(stations.len())]).collect();
            if stops[picks - 1] != stops[picks] {
                return Request::Add(
                    json!({"order": name, "stops": stops}).to_string().into_bytes(),
                );
            }
        }
    }
}
