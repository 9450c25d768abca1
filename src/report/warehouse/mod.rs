//! What came of running a warehouse, for its manager.

mod chart;
mod jam;
mod journey;
mod limit;
mod orders;
mod place;
mod sizes;
mod usage;

use std::time::Duration;

use serde::Serialize;

pub use self::jam::Jam;
pub use self::limit::Limit;
pub use self::orders::{OrderBook, OrderCounts, PriorityCounts};
pub use self::place::Place;
pub use self::sizes::FleetSizes;
use self::usage::Usage;
use gridtick_core::grid::StationKind;
use gridtick_core::message;
use gridtick_core::message::{Message, counted};
use gridtick_lifelong::{Supply, Warehouse};

/// One run of one fleet.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WarehouseRun {
    /// The number of robots.
    pub robots: usize,
    /// The ticks that were run, which are fewer than asked for if the orders ran out.
    pub ticks: u64,
    /// The tasks whose every errand was done.
    pub tasks_finished: u64,
    /// The same, for each hour of the warehouse's time.
    pub tasks_per_hour: f64,
    /// The tasks that were revealed and not finished.
    pub tasks_left: u64,
    /// What became of the orders, if they are from a list.
    pub orders: Option<OrderBook>,
    /// Of the orders whose due time was met or missed, the share for which it was met.
    pub share_on_time: Option<f64>,
    /// The mean time from an order's release until its robot took it, or until the end if none did.
    /// Only orders from a list have it.
    pub mean_wait_s: Option<f64>,
    /// The longest such time.
    pub longest_wait_s: Option<f64>,
    /// The mean time from taking a task to finishing it.
    pub mean_trip_s: Option<f64>,
    /// The part of that in which its robot got no further, in traffic or in line.
    pub mean_held_s: Option<f64>,
    /// The share of the robots' time in which they had a task.
    pub robots_busy: f64,
    /// Every station that is not for parking.
    pub stations: Vec<StationUse>,
    /// What keeps it from doing more.
    pub limit: Limit,
    /// Whether robots blocked each other while an order was open. The figures are then of the jam.
    pub jammed: bool,
    /// Who was in that jam, where and when.
    pub jam: Option<Jam>,
    /// Whether the run was stopped before its end.
    pub interrupted: bool,
    /// The ticks whose actions or schedule the simulation refused.
    pub illegal_ticks: u64,
    /// The ticks whose planning took longer than was allowed. The robots did not wait for them.
    pub late_ticks: u64,
    /// The longest that assigning and planning took in one tick.
    pub slowest_tick_ms: f64,
    /// How long the job took, preparing included.
    pub seconds: f64,
    #[serde(skip)]
    noun: &'static str,
    /// Whether more of the listed orders wait at the end than the fleet can take at once.
    #[serde(skip)]
    is_behind: bool,
    /// What the limit is if other runs show that it is not the robots.
    #[serde(skip)]
    limit_if_full: Limit,
}

/// How much a station was used.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct StationUse {
    /// What it is called.
    pub name: String,
    /// The errands that were done there.
    pub served: u64,
    /// The share of the time in which a robot was arriving at it or being served. In a dead end,
    /// the way in and out counts too.
    pub busy: f64,
}

impl WarehouseRun {
    /// The report of the run so far, which has taken `elapsed`.
    pub fn new(warehouse: &Warehouse, elapsed: Duration) -> Self {
        let (simulation, state, history) =
            (warehouse.simulation(), warehouse.state(), warehouse.history());
        let (site, ticks, finished) = (state.site(), state.tick(), state.tasks_finished());
        let (usage, tick) = (Usage::of(warehouse), site.seconds_per_tick());
        let mean =
            |sum: u64, count: u64| (count > 0).then(|| round(sum as f64 * tick / count as f64));
        let is_listed = matches!(simulation.problem().supply(), Supply::Orders(_));
        let waits = state.tasks().iter().filter(|_| is_listed);
        let waits = waits
            .map(|task| task.taken.map_or(ticks, |taken| taken - 1).saturating_sub(task.revealed));
        let trips =
            state.tasks().iter().filter_map(|task| Some(task.finished()? + 1 - task.taken?));
        let stations = site.stations().iter().enumerate();
        let stations = stations.filter(|(_, station)| station.kind != StationKind::Park);
        let stations = stations.map(|(at, station)| {
            let served = usage.served[at];
            let changing = warehouse.ticks_to_serve(station.cell) - station.ticks - 1;
            let busy = share(usage.serving[at] + served * u64::from(changing), ticks);
            StationUse { name: station.name.clone(), served, busy }
        });
        let stations: Vec<_> = stations.collect();
        let waiting = state.pool().filter(|&task| state.tasks()[task].robot.is_none()).count();
        let is_behind = is_listed && waiting > state.robots().len();
        let orders = OrderBook::of(simulation);
        let (times, options) = (history.times(), warehouse.options());
        let is_timed = options.search.iterations.is_none();
        let is_late = |&&time: &&Duration| is_timed && time > options.tick_time;
        Self {
            robots: state.robots().len(),
            ticks,
            tasks_finished: finished,
            tasks_per_hour: round(3600.0 * finished as f64 / (ticks.max(1) as f64 * tick)),
            tasks_left: state.pool().len() as u64,
            share_on_time: orders.as_ref().and_then(OrderBook::share_on_time),
            orders,
            mean_wait_s: mean(waits.clone().sum(), waits.clone().count() as u64),
            longest_wait_s: waits.max().and_then(|longest| mean(longest, 1)),
            mean_trip_s: mean(trips.sum(), finished),
            mean_held_s: mean(usage.held_in_finished, finished),
            robots_busy: share(usage.busy, ticks * state.robots().len() as u64),
            limit: Limit::of(state, &usage, &stations, is_behind),
            limit_if_full: Limit::of_full_site(state, &usage, &stations),
            is_behind,
            stations,
            jammed: usage.jam.is_some(),
            jam: usage.jam,
            interrupted: false,
            illegal_ticks: history.ticks().iter().filter(|tick| !tick.faults.is_empty()).count()
                as u64,
            late_ticks: times.iter().filter(is_late).count() as u64,
            slowest_tick_ms: round(1000.0 * times.iter().max().map_or(0.0, Duration::as_secs_f64)),
            seconds: round(elapsed.as_secs_f64()),
            noun: if simulation.problem().is_league() { "task" } else { "order" },
        }
    }

    /// The same report for a run that was stopped before its end, which shows no limit but a jam.
    pub fn with_interrupted(self, interrupted: bool) -> Self {
        let limit = if interrupted && !self.jammed { Limit::Unknown } else { self.limit };
        Self { limit, interrupted, ..self }
    }

    /// The report in words, on several lines.
    pub fn summary(&self) -> Message {
        let Self { noun, tasks_per_hour, .. } = self;
        let (robots, ticks) = (counted(self.robots as u64, "robot"), counted(self.ticks, "tick"));
        let finished = counted(self.tasks_finished, noun);
        let mut lines =
            vec![message!("{robots} finished {finished} in {ticks}: {tasks_per_hour:.0} an hour.")];
        if let (Some(mean), Some(longest)) = (self.mean_wait_s, self.longest_wait_s) {
            let left = counted(self.tasks_left, noun);
            lines.push(message!(
                "Orders waited {mean:.0} s for a robot on average, and {longest:.0} s at most; {left} unfinished."
            ));
        }
        if let (Some(trip), Some(held)) = (self.mean_trip_s, self.mean_held_s) {
            let busy = 100.0 * self.robots_busy;
            lines.push(message!(
                "Robots had work {busy:.0}% of the time. Each {noun} took {trip:.0} s, with {held:.0} s in traffic or in line."
            ));
        }
        lines.push(self.conclusion());
        lines.extend(self.remarks());
        Message::lines(lines)
    }

    fn conclusion(&self) -> Message {
        self.jam.as_ref().map_or_else(|| self.limit.sentence(), Jam::sentence)
    }

    /// What became of the listed orders, and what went wrong with the planning.
    fn remarks(&self) -> impl Iterator<Item = Message> + use<> {
        let (late, slowest) = (counted(self.late_ticks, "tick"), self.slowest_tick_ms);
        let illegal = counted(self.illegal_ticks, "tick");
        let remarks = [
            (
                self.late_ticks,
                message!("Planning took longer than "[tick_ms] " in {late}, and {slowest:.0} ms at most."),
            ),
            (self.illegal_ticks, message!("The simulation refused the answer in {illegal}.")),
        ];
        let orders = self.orders.as_ref().map(OrderBook::sentences).into_iter().flatten();
        orders
            .chain(remarks.into_iter().filter_map(|(count, remark)| (count > 0).then_some(remark)))
    }
}

fn share(part: u64, whole: u64) -> f64 {
    round((part as f64 / whole.max(1) as f64).min(1.0))
}

fn round(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
