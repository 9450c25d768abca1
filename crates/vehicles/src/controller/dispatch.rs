//! Who takes which order.
//!
//! A vehicle is free once its last stop is released, so its next trip is planned before it ends this
//! one. It takes an order that starts at that same station earlier, so as to keep its place there. It
//! chooses among the first orders in line, and the very first is passed over only so often.

use gridtick_roadmap::{PoseId, Step};

use super::routing::station_of;
use super::{Controller, millis};
use crate::guide::{UNREACHED, time_of};
use crate::timetable::{Slot, Time};
use crate::{OrderId, tuning};

/// How far down the line it looks for orders that can be taken now.
const LOOK: usize = 256;

impl Controller {
    /// Whether it has no stop left to release, or only one, which is planned.
    pub(super) fn is_free(&self, index: usize) -> bool {
        let left = self.stops(index).filter(|stop| matches!(stop, Step::Serve { .. })).count();
        !self.timetable.itineraries[index].is_halted
            && (left == 0 || left == 1 && !self.planned_stops(index).is_empty())
    }

    /// The step after which a free vehicle can do something else.
    fn last_duty(&self, index: usize) -> &Slot {
        let itinerary = &self.timetable.itineraries[index];
        let is_work = |slot: &&Slot| matches!(slot.motion.step, Step::Serve { .. });
        itinerary.unreleased().iter().rfind(is_work).unwrap_or(itinerary.frontier())
    }

    pub(super) fn dispatch(&mut self) {
        let is_ready = |&index: &usize| {
            self.robots[index].is_on_duty
                && self.robots[index].needs.is_none()
                && self.is_free(index)
        };
        let mut free: Vec<usize> = (0..self.robots.len()).filter(is_ready).collect();
        if free.is_empty() || self.orders.waiting().next().is_none() {
            return;
        }
        self.retime();
        let mut booked = vec![0; self.roadmap.layout().stations.len()];
        let stops = (0..self.robots.len()).flat_map(|index| self.stops(index));
        stops.filter_map(station_of).for_each(|station| booked[station] += 1);
        while let Some((index, order, first)) = self.choose(&free, &booked) {
            free.retain(|&other| other != index && self.robots[other].needs.is_none());
            let last = self
                .stops(index)
                .find(|stop| matches!(stop, Step::Serve { .. }))
                .and_then(station_of);
            if last.is_some_and(|last| last != self.orders[order].errands[0]) {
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

    /// The best of the `free` vehicles and the first orders, and the very first. `booked` has how many go to each station.
    fn choose(&mut self, free: &[usize], booked: &[Time]) -> Option<(usize, OrderId, OrderId)> {
        let line: Vec<OrderId> =
            self.orders.waiting().take(if free.is_empty() { 0 } else { LOOK }).collect();
        let (mut best, mut first, mut place) = (None, None, 0);
        for order in line {
            let class = self.orders[order].rank.class();
            if place == tuning::CHOICE
                || first.is_some_and(|first| self.orders[first].rank.class() != class)
            {
                break;
            }
            let stops = self.orders[order].errands.clone();
            let offers = free
                .iter()
                .filter_map(|&index| Some((self.offer(index, order, &stops, booked)?, index)));
            let Some((cost, index)) = offers.min() else { continue };
            let offer = (cost + place as Time * tuning::PLACE_IN_LINE, index, order);
            best = best.into_iter().chain([offer]).min();
            place += 1;
            if *first.get_or_insert(order) == order && self.head == (order, tuning::CHOICE) {
                break;
            }
        }
        best.zip(first).map(|((_, index, order), first)| (index, order, first))
    }

    /// The time that would pass before the vehicle began the order, with its waits for busy stations.
    /// `None` if it cannot take it now.
    fn offer(
        &mut self,
        index: usize,
        order: OrderId,
        stops: &[usize],
        booked: &[Time],
    ) -> Option<Time> {
        let frontier = self.last_duty(index);
        let (pose, busy, robot) =
            (frontier.motion.to, (frontier.end - self.now).max(0), &self.robots[index]);
        if robot.needs.is_some()
            || robot.shuns.is_some_and(|(shunned, until)| shunned == order && self.now < until)
        {
            return None;
        }
        let kind = robot.kind;
        let approach = Some(self.guide.table(kind, stops[0])[pose as usize])
            .filter(|&cost| cost != UNREACHED)?;
        let (mut time, mut queuing) = (busy + time_of(approach), 0);
        for (stop, &station) in stops.iter().enumerate() {
            if stop > 0 {
                time += time_of(
                    Some(self.guide.between(kind, stops[stop - 1], station))
                        .filter(|&cost| cost != UNREACHED)?,
                );
            }
            let dwell = millis(self.roadmap.layout().stations[station].seconds);
            queuing += (booked[station] * (dwell + tuning::CHANGEOVER) - time - queuing).max(0);
            time += dwell;
        }
        let is_possible = queuing <= tuning::QUEUE && self.is_in_reach(index, order, pose, stops);
        (is_possible && self.has_charge_for(index, time, stops[stops.len() - 1]))
            .then(|| busy + time_of(approach) + queuing)
    }

    fn is_in_reach(&mut self, index: usize, order: OrderId, pose: PoseId, stops: &[usize]) -> bool {
        let Self { barriers, can_do, roadmap, seen, robots, .. } = self;
        if can_do.len() > 1 << 16 {
            can_do.clear();
        }
        barriers.is_empty()
            || *can_do
                .entry((robots[index].id, order))
                .or_insert_with(|| barriers.allow(roadmap, pose, stops, seen))
    }
}
