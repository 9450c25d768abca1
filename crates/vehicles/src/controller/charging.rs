//! When each vehicle charges.
//!
//! A vehicle takes an order only with the charge to finish it and reach a charger. It charges when it
//! has not, earlier if the chargers would otherwise be too few when the whole fleet runs down together,
//! and whenever it is idle and a charger is free.

use gridtick_core::layout::{Battery, StationKind};

use super::{Controller, millis};
use crate::guide::{UNREACHED, time_of};
use crate::timetable::Time;
use crate::tuning;

const HOUR: f64 = 3_600_000.0;
/// A battery counts as full from here, since a real one tapers off.
const FULL: f64 = 0.98;
/// A vehicle that has to charge gains this much, beyond twice the reserve, before it is moved out of another's way.
const SIP: f64 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(super) struct Charging {
    pub(super) station: usize,
    /// Whether its step is released.
    pub(super) is_begun: bool,
    pub(super) pinned_until: f64,
}

impl Controller {
    fn battery(&self, index: usize) -> Option<Battery> {
        self.roadmap.vehicles()[self.robots[index].kind].battery
    }

    /// The time from a station to the farthest charger, since the nearer ones may be taken.
    fn time_to_charge(&mut self, kind: usize, station: usize) -> Time {
        let Self { chargers, guide, .. } = self;
        let costs = chargers.iter().map(|&charger| guide.between(kind, station, charger));
        costs.filter(|&cost| cost != UNREACHED).max().map_or(0, time_of)
    }

    /// Whether a vehicle that left a charger full could do these stops, and get back.
    pub(super) fn fits_battery(&mut self, kind: usize, stops: &[usize]) -> bool {
        let Some(battery) = self.roadmap.vehicles()[kind].battery else { return true };
        let mut time =
            self.time_to_charge(kind, stops[0]) + self.time_to_charge(kind, stops[stops.len() - 1]);
        time += stops
            .windows(2)
            .map(|trip| time_of(self.guide.between(kind, trip[0], trip[1])))
            .sum::<Time>();
        time += stops
            .iter()
            .map(|&stop| millis(self.roadmap.layout().stations[stop].seconds))
            .sum::<Time>();
        time as f64 / HOUR / battery.hours <= FULL - 2.0 * tuning::RESERVE
    }

    /// Whether the vehicle can work for `time`, and then get from `station` to a charger. If not, it
    /// works no more until it has charged.
    pub(super) fn has_charge_for(&mut self, index: usize, time: Time, station: usize) -> bool {
        let Some(battery) = self.battery(index) else { return true };
        let time = time + self.time_to_charge(self.robots[index].kind, station);
        let needed =
            (tuning::RESERVE + tuning::CAUTION * time as f64 / HOUR / battery.hours).min(FULL);
        let robot = &mut self.robots[index];
        if robot.battery < needed {
            robot.needs = Some(needed.max(robot.battery + tuning::SESSION).min(FULL));
        }
        robot.needs.is_none()
    }

    /// Whether a vehicle might not last until its turn at a charger. On a full site the others
    /// push it about until it is flat, so no more orders are started then.
    pub(super) fn is_running_flat(&mut self) -> bool {
        let turns = self.robots.len().div_ceil(self.chargers.len().max(1)) as f64;
        (0..self.robots.len()).any(|index| {
            let itinerary = &self.timetable.itineraries[index];
            let (is_halted, pose) = (itinerary.is_halted, itinerary.frontier().motion.to);
            let Some(battery) = self.battery(index) else { return false };
            // It may have to stand until all the others have charged, each after a minute's change-over.
            let hours = turns * (tuning::SESSION * battery.charge_hours + 1.0 / 60.0);
            let standing = battery.idle_hours.map_or(0.0, |idle| hours / idle).min(0.5);
            self.robots[index].battery < 0.8 * tuning::RESERVE + standing
                && !is_halted
                && self.robots[index].charging.is_none_or(|charging| !charging.is_begun)
                && self.chargers.iter().any(|&charger| {
                    self.barriers.allow(&self.roadmap, pose, &[charger], &mut self.seen)
                })
        })
    }

    /// Sends the emptiest free vehicles to the chargers: those that must, or `are_idle` too.
    pub(super) fn send_to_charge(&mut self, are_idle: bool) {
        let mut fleet: Vec<usize> =
            (0..self.robots.len()).filter(|&index| self.battery(index).is_some()).collect();
        for &index in &fleet {
            let robot = &mut self.robots[index];
            robot.needs = robot.needs.filter(|&level| robot.battery < level);
            if robot.charging.is_some_and(|charging| charging.is_begun)
                && robot.battery >= f64::midpoint(FULL, 1.0)
            {
                robot.charging = None;
            }
        }
        fleet.retain(|&index| {
            self.robots[index].charging.is_none() && !self.timetable.itineraries[index].is_halted
        });
        fleet.sort_by(|&a, &b| self.robots[a].battery.total_cmp(&self.robots[b].battery));
        let lowest = fleet.first().map_or(0.0, |&index| self.robots[index].battery);
        let is_pressing = !self.chargers.is_empty() && self.is_pressing(&fleet);
        for index in fleet {
            let robot = &self.robots[index];
            let is_early = is_pressing
                && robot.battery < (lowest + tuning::RESERVE).min(1.0 - tuning::SESSION);
            let wants =
                robot.needs.is_some() || is_early || are_idle && robot.battery < tuning::TOP_UP;
            let is_resting = robot.failures > 0 && robot.review_at > self.now;
            if !wants || is_resting || !self.is_free(index) {
                continue;
            }
            let Some(station) = self.take_charger(index) else { continue };
            let robot = &mut self.robots[index];
            if is_early || robot.battery < 2.0 * tuning::RESERVE {
                robot.needs.get_or_insert((robot.battery + tuning::SESSION).min(FULL));
            }
            let pinned_until = robot
                .needs
                .map_or(0.0, |level| level.min(robot.battery.max(2.0 * tuning::RESERVE) + SIP));
            robot.charging = Some(Charging { station, is_begun: false, pinned_until });
            self.note_change(index);
        }
    }

    /// Whether one of `fleet` would run low before its turn, if all worked on and charged in that order.
    fn is_pressing(&self, fleet: &[usize]) -> bool {
        (0..).zip(fleet).any(|(place, &index): (usize, _)| {
            self.battery(index).is_some_and(|battery| {
                let turns = (place / self.chargers.len() + 1) as f64;
                let hours = turns * 1.2 * tuning::SESSION * battery.charge_hours;
                self.robots[index].battery - hours / battery.hours < 1.5 * tuning::RESERVE
            })
        })
    }

    /// The nearest charger that is free, or else one whose vehicle can spare it, which then does.
    fn take_charger(&mut self, index: usize) -> Option<usize> {
        let (pose, kind) =
            (self.timetable.itineraries[index].frontier().motion.to, self.robots[index].kind);
        let mut best = None;
        for station in self.chargers.clone() {
            let is_its = |other: &super::Robot| {
                other.charging.is_some_and(|charging| charging.station == station)
            };
            let holder = self.robots.iter().position(is_its);
            let can_spare = |other: usize| {
                let theirs = &self.robots[other];
                !self.is_pinned(other)
                    && theirs.battery > self.robots[index].battery + tuning::SESSION
                    && (theirs.needs.is_none() || self.robots[index].battery < tuning::RESERVE)
            };
            if holder.is_none_or(can_spare)
                && self.barriers.allow(&self.roadmap, pose, &[station], &mut self.seen)
            {
                let cost = self.guide.table(kind, station)[pose as usize];
                best = best.into_iter().chain([(holder.is_some(), cost, station, holder)]).min();
            }
        }
        let (_, _, station, holder) = best?;
        if let Some(holder) = holder {
            self.robots[holder].charging = None;
            self.note_change(holder);
        }
        Some(station)
    }
}

pub(super) fn chargers(roadmap: &gridtick_roadmap::Roadmap) -> Vec<usize> {
    let stations = (0..).zip(&roadmap.layout().stations);
    stations.filter(|(_, station)| station.kind == StationKind::Charger).map(|(id, _)| id).collect()
}
