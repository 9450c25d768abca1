//! What a run is to be: its fleet, its orders, and what goes wrong.

use gridtick_core::layout::{Closure, Order};
use gridtick_core::random::Rng;
use gridtick_core::{Error, Result, limits};
use serde::{Deserialize, Serialize};

/// One run of a fleet on a site.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    /// The size of the fleet. All start full.
    pub robots: usize,
    /// Its work.
    pub demand: Demand,
    /// The longest that it lasts. It ends sooner if the orders are all finished, or it has jammed for good.
    pub seconds: Option<f64>,
    /// What goes wrong at random.
    pub disturbances: Disturbances,
    /// The edges that are closed.
    pub closures: Vec<Closure>,
    /// The breakdowns that are not left to chance.
    pub breakdowns: Vec<Breakdown>,
}

/// Where orders come from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Demand {
    /// These, each at its release.
    Orders(Vec<Order>),
    /// Orders without end, each from a random pick station to a random drop station. A dozen or more
    /// wait, as in a backlog, and a vehicle takes one that is near.
    #[default]
    Endless,
}

/// What goes wrong at random. By default, nothing does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Disturbances {
    /// How long a vehicle is held up, as a share of the time that it drives. It stops for 10 s in the
    /// mean, and the braking and starting come on top.
    pub late: f64,
    /// The standard deviation of a stop's time, as a share of its mean. It is log-normal.
    pub service_spread: f64,
    /// For each vehicle.
    pub breakdowns_per_hour: f64,
    /// The mean time for a repair. It is exponential.
    pub repair_seconds: f64,
}

/// A vehicle stops where it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Breakdown {
    /// The vehicle, from 0.
    pub robot: usize,
    /// When it does.
    pub at: f64,
    /// For how long, unless it is for good.
    pub seconds: Option<f64>,
}

impl Scenario {
    /// The latest that a run of this fleet may end, since all of it is recorded.
    pub(super) fn longest(&self) -> f64 {
        limits::VEHICLE_HOURS as f64 * 3600.0 / self.robots.max(4) as f64
    }

    pub(super) fn check(&self, edges: usize) -> Result<()> {
        let Disturbances { late, service_spread, breakdowns_per_hour, repair_seconds } =
            self.disturbances;
        let is_time = |seconds: f64| seconds.is_finite() && seconds >= 0.0;
        let last = match &self.demand {
            Demand::Orders(orders) if orders.iter().all(|order| is_time(order.release)) => self
                .seconds
                .or(orders.iter().map(|order| order.release).reduce(f64::max))
                .unwrap_or(0.0),
            Demand::Orders(_) => {
                return Err(Error::new("expected each order's release to be 0 or later"));
            }
            Demand::Endless => {
                self.seconds.ok_or_else(|| Error::new("endless orders need a duration"))?
            }
        };
        let is_breakdown = |fault: &Breakdown| {
            fault.robot < self.robots && is_time(fault.at) && fault.seconds.is_none_or(is_time)
        };
        let is_closure = |closure: &Closure| {
            closure.edge < edges
                && is_time(closure.from)
                && closure.until.is_none_or(|until| until >= closure.from)
        };
        let demands = [
            (self.robots > 0, "at least one robot"),
            (is_time(last), "a duration of 0 or more"),
            ((0.0..=10.0).contains(&late), "a lateness from 0 to 10"),
            ((0.0..=10.0).contains(&service_spread), "a spread of service times from 0 to 10"),
            ((0.0..=60.0).contains(&breakdowns_per_hour), "from 0 to 60 breakdowns an hour"),
            (is_time(repair_seconds), "a time for repairs of 0 or more"),
            (
                self.breakdowns.iter().all(is_breakdown),
                "each breakdown to be of a robot of the fleet, at 0 or later",
            ),
            (
                self.closures.iter().all(is_closure),
                "each closure to be of an edge, and to end after it starts",
            ),
        ];
        if let Some((_, what)) = demands.iter().find(|(is_met, _)| !is_met) {
            return Err(Error::new(format!("expected {what}")));
        }
        let hours = (last / 3600.0 * self.robots.max(4) as f64).ceil();
        limits::check(hours as u64, limits::VEHICLE_HOURS, "vehicle hours in one run")
    }
}

/// What a stream of random numbers is for. Each vehicle and each order has its own, so that they are
/// the same for every size of fleet.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Orders,
    Service,
    Lateness,
    Breakdowns,
}

impl Stream {
    pub(super) fn of(self, seed: u64, owner: usize) -> Rng {
        Rng::new(Rng::new(seed).bits() ^ ((owner as u64) << 2 | self as u64))
    }
}

pub(super) fn exponential(rng: &mut Rng, mean: f64) -> f64 {
    if mean.is_finite() { -mean * (1.0 - rng.unit()).ln() } else { mean }
}

/// A log-normal factor with a mean of 1, by the Box-Muller transform.
pub(super) fn factor(rng: &mut Rng, spread: f64) -> f64 {
    let variance = (spread * spread).ln_1p();
    let normal = exponential(rng, 2.0).sqrt() * (std::f64::consts::TAU * rng.unit()).cos();
    (normal * variance.sqrt() - variance / 2.0).exp()
}
