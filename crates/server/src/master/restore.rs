//! Starting from what was stored. Each vehicle is taken to be anywhere on what it was sent.

use gridtick_core::Search;
use gridtick_vehicles::{Controller, Event};

use super::orders::{Book, Order};
use super::vehicle::{Fault, Record};
use super::{Id, Master, Outbox, tuning};
use crate::Setup;

/// All that a master control needs of its store.
#[derive(Default)]
pub(crate) struct Stored {
    pub vehicles: Vec<Record>,
    /// The open ones.
    pub orders: Vec<Order>,
    pub last_order: u64,
    pub closed: Vec<String>,
    pub is_paused: bool,
    pub serial: u64,
    /// Whether the layout or the vehicles are others, so that stored steps name the wrong edges.
    pub has_site_changed: bool,
}

impl Master {
    pub(crate) fn new(setup: Setup, stored: Stored, now: f64) -> Self {
        let controller =
            Controller::new(setup.roadmap.clone(), &Search::default().with_seed(setup.seed));
        let (vehicles, ids, closed, touched, changed) = Default::default();
        let mut master = Self {
            controller: controller.with_round_trip(tuning::ROUND_TRIP).with_quota(tuning::QUOTA),
            setup,
            vehicles,
            ids,
            book: Book::default(),
            closed,
            is_paused: stored.is_paused,
            // Instant actions use numbers that are not stored.
            serial: stored.serial + 10_000,
            last_id: 0,
            connected: None,
            is_accounted: false,
            is_full: false,
            touched,
            changed,
            started: now,
            now,
            ticked: 0.0,
            planned: 0.0,
            wants_plan: true,
            outbox: Outbox::default(),
        };
        master.book.last_number = stored.last_order;
        for order in stored.orders {
            master.book.insert(order);
        }
        for name in stored.closed {
            if let Some(edge) = master.setup.layout().edges.iter().position(|edge| edge.id == name)
            {
                master.closed.insert(edge);
                master.tell(Event::Closed { edge });
            }
        }
        for record in stored.vehicles {
            let id = master.add_vehicle(record);
            master.restore(id, stored.has_site_changed);
        }
        let handled: Vec<_> = master
            .vehicles
            .values()
            .filter_map(|vehicle| Some(vehicle.record.route.as_ref()?.handling()?.0))
            .collect();
        for number in master
            .book
            .orders()
            .map(|order| order.number)
            .filter(|number| !handled.contains(number))
            .collect::<Vec<_>>()
        {
            master.requeue(number);
        }
        master
    }

    fn restore(&mut self, id: Id, has_site_changed: bool) {
        let (level, now) = (self.setup.level(&self.vehicles[&id].record.map), self.now);
        let vehicle = self.vehicle_mut(id);
        // A message in flight may have gone any number of times.
        (vehicle.tries, vehicle.times.fault, vehicle.times.paused) = (2, now, now);
        let record = &mut vehicle.record;
        record.at = record
            .at
            .zip(level)
            .map(|(at, level)| gridtick_core::layout::Placement { level, ..at });
        let Some(route) = &mut record.route else { return };
        route.legs.truncate(route.sent().count());
        if has_site_changed {
            route.at.level = level.unwrap_or(usize::MAX);
        }
        let mut unfinished = Vec::new();
        for leg in route.legs.iter_mut().filter(|leg| leg.is_motion()) {
            unfinished.push(leg.step);
            leg.number = Some(unfinished.len() as u64);
        }
        let (at, battery) = (route.at, record.battery.unwrap_or(1.0));
        let kind = vehicle
            .member
            .as_ref()
            .map(|member| member.kind)
            .filter(|_| !has_site_changed && record.fault.is_none());
        let is_joined = kind.is_some_and(|kind| {
            self.controller
                .apply(Event::Joined { robot: id, kind, at, battery, unfinished })
                .is_ok()
        });
        let vehicle = self.vehicle_mut(id);
        (vehicle.is_joined, vehicle.told_battery) = (is_joined, battery);
        if !is_joined {
            // Its base is kept clear by obstacles, until it has come to rest.
            vehicle.record.fault.get_or_insert(Fault::Outdated);
            vehicle.record.needs_probe = true;
            self.changed.insert(id);
        }
    }
}
