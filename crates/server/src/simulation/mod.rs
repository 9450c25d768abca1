//! Our own vehicles, which speak VDA 5050 in the process.

mod agv;
mod demand;
mod messages;
mod mishaps;
mod network;
mod trial;

use gridtick_core::layout::{Placement, distance};
use gridtick_core::{Result, message};
use rustc_hash::FxHashMap;

pub(crate) use self::agv::Agv;
pub(crate) use self::demand::Demand;
pub use self::trial::{Outcome, Trial};
use crate::master::vehicle::Record;
use crate::setup::{OUR_MAKER, letter};
use crate::vda::Address;
use crate::{Packet, Setup};

pub(crate) struct Fleet {
    pub vehicles: Vec<Agv>,
    by_serial: FxHashMap<String, usize>,
}

impl Fleet {
    /// So many vehicles, each where it was `stored`, as after a reboot, or else at a start of its own.
    pub(crate) fn new(setup: &Setup, count: usize, stored: &[Record], now: f64) -> Result<Self> {
        let roadmap = &setup.roadmap;
        let starts = gridtick_vehicles::starts(roadmap, count).map_err(|error| {
            let most = gridtick_vehicles::most_robots(roadmap);
            error.with_help(message!("it holds {most} with no jam, so give fewer to "[simulate]))
        })?;
        let room = 2.0
            * roadmap
                .vehicles()
                .iter()
                .map(|kind| kind.outline().turning_radius())
                .fold(0.0, f64::max);
        let address = |(number, &(kind, _)): (usize, &(usize, Placement))| Address {
            prefix: "uagv/v2".into(),
            maker: OUR_MAKER.into(),
            serial: format!("{}{}", letter(kind), number + 1),
        };
        let addresses: Vec<_> = starts.iter().enumerate().map(address).collect();
        let on_site = |address: &Address, kind| {
            let record = stored.iter().find(|record| record.address == *address)?;
            record.at.filter(|&at| !roadmap.locate(kind, at).is_empty()).map(|at| (at, record))
        };
        let known: Vec<_> = addresses
            .iter()
            .zip(&starts)
            .map(|(address, &(kind, _))| on_site(address, kind))
            .collect();
        let mut taken: Vec<Placement> = known.iter().flatten().map(|&(at, _)| at).collect();
        let mut vehicles = Vec::new();
        for ((address, &(kind, start)), known) in addresses.into_iter().zip(&starts).zip(known) {
            let is_free = |at: &Placement| {
                taken.iter().all(|other| {
                    other.level != at.level || distance(other.position, at.position) >= room
                })
            };
            let mut places = roadmap
                .poses()
                .iter()
                .filter(|pose| pose.kind == kind && pose.is_restful)
                .map(|pose| pose.at);
            let at = match known {
                Some((at, _)) => at,
                None if stored.is_empty() || is_free(&start) => start,
                None => places.find(is_free).unwrap_or(start),
            };
            taken.push(at);
            let record = stored.iter().find(|record| record.address == address);
            let mut vehicle = Agv::new(
                roadmap.clone(),
                address,
                kind,
                at,
                record.and_then(|record| record.battery).unwrap_or(1.0),
                now,
            );
            vehicle.loads = record.map_or(0, |record| record.picks);
            vehicles.push(vehicle);
        }
        let by_serial =
            vehicles.iter().map(|vehicle| vehicle.address.serial.clone()).zip(0..).collect();
        Ok(Self { vehicles, by_serial })
    }

    /// The vehicle that a topic or a name is of.
    pub(crate) fn find(&self, topic: &str) -> Option<usize> {
        topic.rsplit('/').find_map(|level| self.by_serial.get(level)).copied()
    }

    pub(crate) fn deliver(&mut self, packet: &Packet, now: f64) {
        if let Some(vehicle) = self.find(&packet.topic) {
            self.vehicles[vehicle].receive(packet, now);
        }
    }
}
