//! Keeping the fleet clear of the vehicles that the controller does not steer.

use gridtick_core::layout::{Placement, distance};
use gridtick_vehicles::Event;

use super::vehicle::{Fault, Vehicle};
use super::{Id, Master, tuning};

impl Master {
    /// Tells the controller of the discs that now stand for a vehicle, and stops any other that heads into it.
    pub(super) fn place_obstacles(&mut self, id: Id) {
        let vehicle = &self.vehicles[&id];
        if vehicle.is_working() && vehicle.discs.is_empty() {
            return;
        }
        let is_astray = self.is_astray(vehicle);
        let wanted = self.discs(vehicle, is_astray);
        let is_same = |(&(_, at, radius), &(now_at, now_radius)): (
            &(u32, Placement, f64),
            &(Placement, f64),
        )| {
            at.level == now_at.level
                && distance(at.position, now_at.position) + (radius - now_radius).abs()
                    <= tuning::JITTER
        };
        if wanted.len() == vehicle.discs.len() && vehicle.discs.iter().zip(&wanted).all(is_same) {
            return;
        }
        let mut old = std::mem::take(&mut self.vehicle_mut(id).discs).into_iter();
        for (at, radius) in wanted {
            self.last_id += u32::from(old.len() == 0);
            let number = old.next().map_or(self.last_id, |(number, ..)| number);
            self.tell(Event::Obstacle { id: number, at, radius: radius + tuning::JITTER });
            self.vehicle_mut(id).discs.push((number, at, radius));
        }
        for (number, ..) in old {
            self.tell(Event::Cleared { id: number });
        }
        if is_astray {
            self.stop_endangered(id);
        }
    }

    /// Whether it is somewhere that no base of its own covers.
    fn is_astray(&self, vehicle: &Vehicle) -> bool {
        let (Some(route), Some(member), Some(at)) =
            (&vehicle.record.route, &vehicle.member, vehicle.record.at)
        else {
            return true;
        };
        at.level != route.at.level
            || route.distance(0, at.position)
                > self.setup.roadmap.vehicles()[member.kind].margin + 1e-6
    }

    /// The radius that it covers. A stranger is taken to be as large as our largest, unless it says more.
    fn radius(&self, vehicle: &Vehicle) -> f64 {
        let kinds = (0..).zip(self.setup.roadmap.vehicles());
        let kinds = kinds
            .filter(|(kind, _)| vehicle.member.as_ref().is_none_or(|member| member.kind == *kind));
        let own = vehicle.factsheet.sides.map_or(0.0, |[length, width]| length.hypot(width) / 2.0);
        kinds.map(|(_, kind)| kind.outline().turning_radius()).fold(own, f64::max)
    }

    fn discs(&self, vehicle: &Vehicle, is_astray: bool) -> Vec<(Placement, f64)> {
        let (radius, mut discs) = (self.radius(vehicle), Vec::new());
        if let Some(route) = vehicle.record.route.as_ref().filter(|_| !vehicle.is_joined) {
            cover(route.at, route.path(0), radius, f64::INFINITY, &mut discs);
        }
        let state = vehicle.state.as_deref();
        let is_by_hand = state.is_some_and(|state| !state.is_automatic());
        if let Some(at) =
            vehicle.record.at.filter(|_| !vehicle.is_working() && (is_astray || is_by_hand))
        {
            let may_move = is_by_hand || state.is_some_and(|state| state.driving);
            discs.push((at, radius + if may_move { tuning::BERTH } else { 0.0 }));
        }
        let is_led = !vehicle.is_joined || vehicle.record.fault == Some(Fault::OtherOrder);
        if let Some((state, at)) = state
            .zip(vehicle.record.at)
            .filter(|(state, _)| is_led && !state.node_states.is_empty())
        {
            let base = state
                .node_states
                .iter()
                .filter(|node| node.released)
                .filter_map(|node| node.node_position);
            cover(at, base.map(|point| [point.x, point.y]), radius, tuning::PATH_AHEAD, &mut discs);
        }
        discs
    }

    /// A base cannot be taken back, but it can be cancelled.
    fn stop_endangered(&mut self, id: Id) {
        let vehicle = &self.vehicles[&id];
        let (Some(at), radius) = (vehicle.record.at, self.radius(vehicle)) else { return };
        let is_endangered = |(_, other): &(&Id, &Vehicle)| {
            let (Some(route), Some(member)) = (&other.record.route, &other.member) else {
                return false;
            };
            let reach = radius + self.setup.vehicles[member.kind].body.turning_radius();
            let is_moving = other.is_working()
                && route.at.level == at.level
                && route.legs.iter().any(super::Leg::is_motion);
            // One that only drives away from it is left to do so.
            is_moving
                && route.clearance(at.position)
                    < reach.min(distance(route.at.position, at.position) - 0.01)
        };
        let endangered: Vec<Id> =
            self.vehicles.iter().filter(is_endangered).map(|(&other, _)| other).collect();
        let text = format!("{} stands on its base, so it is being stopped.", vehicle.name);
        for other in endangered {
            self.raise(other, Fault::Endangered, text.clone());
            self.recover(other);
        }
    }
}

/// Adds discs that cover all that a body of `radius` sweeps from `start` along `path`, for at most `length` metres.
fn cover(
    start: Placement,
    path: impl Iterator<Item = [f64; 2]>,
    radius: f64,
    mut length: f64,
    discs: &mut Vec<(Placement, f64)>,
) {
    // Two discs that are a radius apart are then as wide as the body where they meet.
    let wide = radius * 1.25f64.sqrt();
    let mut from = start.position;
    discs.push((start, wide));
    for to in path {
        let whole = distance(from, to);
        let driven = whole.min(length);
        let count = (driven / radius).ceil();
        for step in 1..=count as u32 {
            let share = driven / whole * f64::from(step) / count;
            discs.push((
                Placement {
                    position: [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share),
                    ..start
                },
                wide,
            ));
        }
        (from, length) = (to, length - driven);
    }
}
