//! A study's runs on a layout: each is simulated, audited and measured.

mod changes;
mod limit;
mod measure;
mod survey;

use std::sync::Arc;

use gridtick_audit::audit_run;
use gridtick_core::layout::{Layout, Order, OrderLog, Run, StationKind, Vehicle};
use gridtick_core::{Error, Result, Search, message};
use gridtick_roadmap::Roadmap;
use gridtick_vehicles::{Demand, Scenario, simulate_until, starts};
use serde::{Deserialize, Serialize};

use crate::experiment::Proposal;
use crate::figures::{Ending, Measured};
use crate::inquiry::{Simulator, Trial};
use crate::service::OrderTimes;
use crate::target::Target;
use crate::words::time;

/// A vehicle with no charger takes no more orders at about the first of these levels, and at any up to the
/// second if its trips are long.
const SPENT: [f64; 2] = [0.15, 0.6];

/// All that the runs on a layout are made from. It can be sent to another machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The site.
    pub layout: Layout,
    /// The kinds of vehicle.
    pub vehicles: Vec<Vehicle>,
    /// The orders, by release, and what goes wrong. Each run has its own number of robots.
    pub scenario: Scenario,
    /// The lines of those orders.
    pub lines: u64,
    /// What makes an order late.
    pub target: Target,
    /// For the runs' random numbers.
    pub seed: u64,
    /// The controller's attempts to improve a way.
    pub iterations: Option<u64>,
}

/// A [`Model`] that is ready to run.
#[derive(Debug)]
pub struct Vehicles {
    model: Model,
    roadmap: Arc<Roadmap>,
}

impl Model {
    /// The orders, unless they are endless.
    pub fn orders(&self) -> Option<&[Order]> {
        if let Demand::Orders(orders) = &self.scenario.demand { Some(orders) } else { None }
    }

    /// About how long a run lasts.
    pub fn day(&self) -> f64 {
        let last = self.orders().map(|orders| orders.last().map_or(0.0, |order| order.release));
        let last = last.map_or(f64::MAX, |last| last.max(Target::USUAL_WITHIN));
        self.scenario.seconds.map_or(last, |seconds| seconds.min(last))
    }

    /// The orders that `logs` tell of, and then those of the list that are still to come.
    fn times<'a>(&'a self, logs: &'a [OrderLog]) -> Vec<OrderTimes<'a>> {
        let times = |order: &'a Order| OrderTimes {
            id: Some(&order.id),
            lines: order.stops.len().max(2) as u64 - 1,
            priority: order.priority,
            release: order.release,
            due: order.due,
            ..OrderTimes::default()
        };
        let told = |log: &'a OrderLog| OrderTimes {
            taken: log.taken,
            finished: log.finished(),
            ..times(&log.order)
        };
        let to_come = self.orders().unwrap_or_default().iter().skip(logs.len());
        logs.iter().map(told).chain(to_come.map(times)).collect()
    }
}

impl Vehicles {
    /// Cuts up the layout for the vehicles.
    ///
    /// # Errors
    /// If the layout or a vehicle is faulty, or past a limit.
    pub fn new(model: Model) -> Result<Self> {
        let roadmap = Roadmap::new(model.layout.clone(), model.vehicles.clone())?.into();
        Ok(Self { model, roadmap })
    }

    /// What it was made from.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Refuses a fleet that does not fit the site.
    ///
    /// # Errors
    /// If it does not, with the number that does.
    pub fn check_fit(&self, robots: usize) -> Result<()> {
        starts(&self.roadmap, robots).map(drop)
    }

    /// Makes one run, which has passed the audit.
    ///
    /// # Errors
    /// If the run is past a limit, fails its audit, or spends a battery that has no charger.
    pub fn run(&self, trial: &Trial, search: &Search) -> Result<(Run, Measured)> {
        let model = &self.model;
        let roadmap = match &trial.change {
            Some(change) => Roadmap::new(self.changed(change), model.vehicles.clone())?.into(),
            None => Arc::clone(&self.roadmap),
        };
        let mut scenario = Scenario { robots: trial.robots, ..model.scenario.clone() };
        scenario.breakdowns.retain(|breakdown| breakdown.robot < trial.robots);
        let search =
            Search { seed: trial.seed(model.seed), iterations: model.iterations, ..*search };
        let mut ending = Ending::Whole;
        let run = simulate_until(&roadmap, &scenario, &search, |now, logs| {
            if trial.gives_up && model.target.is_lost(&model.times(logs), now) {
                ending = Ending::GaveUp;
            }
            ending == Ending::GaveUp
        })?;
        if search.clock().is_up() {
            ending = Ending::Interrupted;
        }
        check_charge(&roadmap, &run)?;
        audit_run(&run)?.vouch_for(&run)?;
        let measured = measure::measure(model, &run, ending);
        Ok((run, measured))
    }
}

impl Simulator for Vehicles {
    fn measure(&self, trial: &Trial, search: &Search) -> Result<Measured> {
        Ok(self.run(trial, search)?.1)
    }

    fn proposals(&self, runs: &[&Measured]) -> Vec<Proposal> {
        vec![self.another_charger(runs), self.faster_station(runs), self.second_way(runs)]
    }
}

/// Whether vehicles of this kind have a battery, and no charger that they can get to.
fn lacks_charger(roadmap: &Roadmap, kind: usize) -> bool {
    let mut stations = roadmap.layout().stations.iter().enumerate();
    roadmap.vehicles()[kind].battery.is_some()
        && !stations.any(|(at, it)| it.kind == StationKind::Charger && roadmap.reaches(kind, at))
}

/// A vehicle that has nowhere to charge stops work, and the figures would then be of that.
fn check_charge(roadmap: &Roadmap, run: &Run) -> Result<()> {
    let spans =
        run.robots.iter().flat_map(|robot| robot.spans.iter().map(move |span| (robot, span)));
    let drains = |kind: usize| run.vehicles[kind].battery.is_some_and(|it| it.idle_hours.is_some());
    let flat = spans.filter(|(robot, span)| {
        span.battery[1] <= 0.0 && drains(robot.kind) && !lacks_charger(roadmap, robot.kind)
    });
    if let Some(when) = flat.map(|(_, span)| span.end).reduce(f64::min).map(time) {
        let cause = format!(
            "a battery that drains while its vehicle stands is flat by {when}, since the chargers are too few or are cut off"
        );
        return Err(Error::new(cause).with_help(message!(
            "add a charger, keep the way to one open, or give fewer "[robots]
        )));
    }
    let least = SPENT[usize::from(run.jam.is_some())];
    let stranded = run.robots.iter().filter(|robot| lacks_charger(roadmap, robot.kind));
    let spent = stranded.filter_map(|robot| {
        let last = robot.spans.last()?.battery[1];
        let low = robot.spans.iter().find(|span| span.battery[1] <= last.max(SPENT[0]))?;
        (last < least).then_some(low.end)
    });
    let Some(when) = spent.reduce(f64::min).map(time) else { return Ok(()) };
    let cause = format!(
        "a battery runs down after {when}, and the site has no charger that its vehicle can reach"
    );
    Err(Error::new(cause).with_help(message!(
        "add a station of kind `charger` to "[stations]", give a shorter "[duration]", or leave `battery` out of the vehicle's file"
    )))
}
