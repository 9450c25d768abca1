//! Who takes which order.
//!
//! A vehicle is free once its last stop is released, so its next trip is planned before it ends this
//! one. It takes an order that starts at that same station earlier, so as to keep its place there. It
//! chooses among the first orders in line, and the very first is passed over only so often.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridtick_roadmap::{PoseId, Step};

use super::routing::station_of;
use super::{Controller, millis};
use crate::guide::{Table, UNREACHED, time_of};
use crate::timetable::{Slot, Time};
use crate::{OrderId, tuning};

/// How far down the line it looks for orders that can be taken now.
const LOOK: usize = 256;

/// A vehicle that can take an order: where its last stop is, and how long until that ends.
struct Free {
    index: usize,
    pose: PoseId,
    busy: Time,
}

impl Controller {
    /// Whether it has no stop left to release, or only one, which is planned.
    pub(super) fn is_free(&self, index: usize) -> bool {
        let left = self.stops(index).filter(|stop| matches!(stop, Step::Serve { .. })).count();
        !self.timetable.itineraries[index].is_halted
            && (left == 0 || left == 1 && !self.planned_stops(index).is_empty())
    }

    /// The station of a free vehicle's last stop, unless that is released.
    fn last_station(&self, index: usize) -> Option<usize> {
        self.stops(index).find(|stop| matches!(stop, Step::Serve { .. })).and_then(station_of)
    }

    /// The step after which a free vehicle can do something else.
    fn last_duty(&self, index: usize) -> &Slot {
        let itinerary = &self.timetable.itineraries[index];
        let is_work = |slot: &&Slot| matches!(slot.motion.step, Step::Serve { .. });
        itinerary.unreleased().iter().rfind(is_work).unwrap_or(itinerary.frontier())
    }

    pub(super) fn dispatch(&mut self) {
        let line = self.orders.waiting().filter(|order| !self.cut_off.contains(order));
        let firsts: Vec<usize> =
            line.take(2 * tuning::CHOICE).map(|order| self.orders[order].errands[0]).collect();
        let is_ready = |&index: &usize| {
            let robot = &self.robots[index];
            robot.is_on_duty
                && robot.needs.is_none()
                && self.last_station(index).is_none_or(|last| firsts.contains(&last))
                && self.is_free(index)
        };
        let free: Vec<usize> = (0..self.robots.len()).filter(is_ready).collect();
        if free.is_empty() || firsts.is_empty() || self.is_running_flat() {
            return;
        }
        self.retime();
        let free = free.into_iter().map(|index| {
            let Slot { motion, end, .. } = self.last_duty(index);
            Free { index, pose: motion.to, busy: (end - self.now).max(0) }
        });
        let mut free: Vec<Free> = free.collect();
        let mut booked = vec![0; self.roadmap.layout().stations.len()];
        let stops = (0..self.robots.len()).flat_map(|index| self.stops(index));
        stops.filter_map(station_of).for_each(|station| booked[station] += 1);
        while let Some((index, order, first)) = self.choose(&free, &booked) {
            free.retain(|other| other.index != index && self.robots[other.index].needs.is_none());
            if self.last_station(index).is_some_and(|last| last != self.orders[order].errands[0]) {
                continue;
            }
            self.head = (first, if self.head.0 == first { self.head.1 + 1 } else { 1 });
            self.orders[order].errands.iter().for_each(|&station| booked[station] += 1);
            self.orders.set_robot(order, Some(self.robots[index].id));
            self.assign(index, order);
        }
    }

    /// Puts back in line each order that a vehicle is only to do next, if a new one goes before it.
    pub(super) fn let_overtake(&mut self, new: OrderId) {
        for index in 0..self.robots.len() {
            let &[_, .., next] = &self.robots[index].orders[..] else { continue };
            let order = &self.orders[next];
            if order.rank > self.orders[new].rank
                && order.is_transferable()
                && self.stops_released(index, next) == 0
            {
                self.orders.set_robot(next, None);
                self.robots[index].orders.pop();
                self.note_change(index);
            }
        }
    }

    pub(super) fn assign(&mut self, index: usize, order: OrderId) {
        let robot = &mut self.robots[index];
        robot.orders.push(order);
        robot.charging = None;
        self.note_change(index);
    }

    /// The best of the `free` vehicles and the first orders, and the very first. `booked` has how many go
    /// to each station.
    fn choose(&mut self, free: &[Free], booked: &[Time]) -> Option<(usize, OrderId, OrderId)> {
        let line = self.orders.waiting().filter(|order| !self.cut_off.contains(order));
        let line: Vec<OrderId> = line.take(if free.is_empty() { 0 } else { LOOK }).collect();
        let (mut best, mut first, mut place) = (None, None, 0);
        for order in line {
            let class = self.orders[order].rank.class();
            if place == tuning::CHOICE
                || first.is_some_and(|first| self.orders[first].rank.class() != class)
            {
                break;
            }
            let Some((cost, index)) = self.offer(order, free, booked) else { continue };
            let offer = (cost + place as Time * tuning::PLACE_IN_LINE, index, order);
            best = best.into_iter().chain([offer]).min();
            place += 1;
            if *first.get_or_insert(order) == order
                && self.head.0 == order
                && self.head.1 >= tuning::CHOICE
            {
                break;
            }
        }
        best.zip(first).map(|((_, index, order), first)| (index, order, first))
    }

    /// The vehicle that could begin the order soonest, after the time until then with its waits for
    /// busy stations. `None` if none can take it, or those waits are too long.
    fn offer(&mut self, order: OrderId, free: &[Free], booked: &[Time]) -> Option<(Time, usize)> {
        let stops = self.orders[order].errands.clone();
        let kinds = 0..self.roadmap.vehicles().len();
        let tables: Vec<Table> = kinds.map(|kind| self.guide.table(kind, stops[0])).collect();
        let arrivals = free.iter().filter_map(|&Free { index, pose, busy }| {
            let robot = &self.robots[index];
            let is_shunned =
                robot.shuns.is_some_and(|(own, until)| own == order && self.now < until);
            let cost = tables[robot.kind][pose as usize];
            (cost != UNREACHED && !is_shunned && robot.needs.is_none())
                .then(|| Reverse((busy + time_of(cost), index, pose)))
        });
        let mut arrivals: BinaryHeap<_> = arrivals.collect();
        while let Some(Reverse((arrival, index, pose))) = arrivals.pop() {
            let Some([end, queuing]) = self.trip(self.robots[index].kind, arrival, &stops, booked)
            else {
                continue;
            };
            if queuing > tuning::QUEUE[usize::from(!self.robots[index].orders.is_empty())] {
                return None;
            }
            if self.is_in_reach(index, order, pose)
                && self.has_charge_for(index, end, stops[stops.len() - 1])
            {
                return Some((arrival + queuing, index));
            }
        }
        let (mut all, has_barriers) = (0..self.robots.len(), !self.barriers.is_empty());
        let is_in_reach = |index: usize| {
            let itinerary = &self.timetable.itineraries[index];
            !itinerary.is_halted && self.is_in_reach(index, order, itinerary.frontier().motion.to)
        };
        if has_barriers && !all.any(is_in_reach) {
            self.cut_off.insert(order);
        }
        None
    }

    /// When a vehicle that comes to the first stop at `time` would end the last with no wait, and how
    /// long it would queue. `None` if its kind cannot do them.
    fn trip(
        &mut self,
        kind: usize,
        mut time: Time,
        stops: &[usize],
        booked: &[Time],
    ) -> Option<[Time; 2]> {
        let mut queuing = 0;
        for (stop, &station) in stops.iter().enumerate() {
            if stop > 0 {
                let cost = self.guide.between(kind, stops[stop - 1], station);
                time += time_of(Some(cost).filter(|&cost| cost != UNREACHED)?);
            }
            let dwell = millis(self.roadmap.layout().stations[station].seconds);
            queuing += (booked[station] * (dwell + tuning::CHANGEOVER) - time - queuing).max(0);
            time += dwell;
        }
        Some([time, queuing])
    }

    fn is_in_reach(&mut self, index: usize, order: OrderId, pose: PoseId) -> bool {
        let Self { barriers, can_do, roadmap, seen, robots, orders, .. } = self;
        if can_do.len() > 1 << 16 {
            can_do.clear();
        }
        let allow = || barriers.allow(roadmap, pose, &orders[order].errands, seen);
        barriers.is_empty() || *can_do.entry((robots[index].id, order)).or_insert_with(allow)
    }
}
