//! The sizes and speeds that lanes are laid for.

use std::f64::consts::FRAC_PI_2;

use gridtick_core::layout::{Body, Vehicle};
use gridtick_core::{Error, Result};

/// All the kinds of vehicle as one. Each figure is that of the kind that needs the most.
pub(crate) struct Fleet {
    /// Each kind's body, with its margin.
    pub(crate) outlines: Vec<Body>,
    pub(crate) length: f64,
    pub(crate) width: f64,
    /// The radius of the room for a turn on the spot.
    pub(crate) radius: f64,
    /// How far apart two lanes are, so that one vehicle can turn while another passes.
    pub(crate) gap: f64,
    pub(crate) speed: f64,
    pub(crate) turn_rate: f64,
    acceleration: f64,
    /// Whether every kind does.
    pub(crate) reverses: bool,
}

impl Fleet {
    pub(crate) fn new(vehicles: &[Vehicle]) -> Result<Self> {
        if vehicles.is_empty() {
            return Err(Error::new("expected a vehicle to lay the lanes for"));
        }
        vehicles.iter().try_for_each(Vehicle::check)?;
        let most = |of: fn(&Vehicle) -> f64| vehicles.iter().map(of).fold(0.0, f64::max);
        let least = |of: fn(&Vehicle) -> f64| vehicles.iter().map(of).fold(f64::MAX, f64::min);
        let width = most(|vehicle| vehicle.outline().sides()[1]);
        let radius = most(|vehicle| vehicle.outline().turning_radius());
        Ok(Self {
            outlines: vehicles.iter().map(Vehicle::outline).collect(),
            length: most(|vehicle| vehicle.outline().sides()[0]),
            width,
            radius,
            gap: radius + 0.6 * width,
            speed: most(|vehicle| vehicle.speed),
            turn_rate: least(|vehicle| vehicle.turn_rate),
            acceleration: least(|vehicle| vehicle.acceleration.min(vehicle.braking)),
            reverses: vehicles.iter().all(|vehicle| vehicle.reverse_speed.is_some()),
        })
    }

    /// The radius of a curve that is taken at about full speed, and is in proportion to the body.
    pub(crate) fn easy_radius(&self) -> f64 {
        (self.speed / self.turn_rate).clamp(self.gap, 3.0 * self.gap)
    }

    /// The seconds lost in slowing to `speed`, and gaining full speed again.
    pub(crate) fn slowing(&self, speed: f64) -> f64 {
        (self.speed - speed).max(0.0).powi(2) / (self.acceleration * self.speed)
    }

    /// The seconds lost in a stop with a quarter turn.
    pub(crate) fn stop_and_turn(&self) -> f64 {
        self.slowing(0.0) + FRAC_PI_2 / self.turn_rate
    }

    /// How far a lane passes from a vehicle that stands parallel to it, centre to centre.
    pub(crate) fn berth(&self) -> f64 {
        1.1 * self.width
    }

    /// How far apart the places on a line are at which curves may begin and end.
    pub(crate) fn pitch(&self) -> f64 {
        self.gap / 2.0
    }

    /// The shortest straight at either end of a curve. It gives all that meet on a node one heading.
    pub(crate) fn lead(&self) -> f64 {
        (0.03 * self.gap).max(0.02)
    }
}
