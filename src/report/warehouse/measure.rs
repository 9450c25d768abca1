//! A grid's run in the terms of a study, which are seconds and not ticks.

use gridtick_core::grid::Task;
use gridtick_lifelong::{Simulation, Supply};
use gridtick_study::{self as study, Figures, LimitKind, OrderTimes, Spot, TimeUse};

use super::usage::Usage;
use super::{Limit, WarehouseRun, share};

/// Every order of the list, or if there is none, every task that was revealed.
pub(crate) fn order_times(simulation: &Simulation) -> Vec<OrderTimes<'_>> {
    let (tasks, tick) = (simulation.state().tasks(), simulation.state().site().seconds_per_tick());
    let seconds = |ticks: u64| ticks as f64 * tick;
    let with = |task: &Task, order| OrderTimes {
        taken: task.taken.map(|taken| seconds(taken - 1)),
        finished: task.finished().map(seconds),
        ..order
    };
    let unlisted = |task: &Task| {
        with(
            task,
            OrderTimes { release: seconds(task.revealed), lines: 1, ..OrderTimes::default() },
        )
    };
    let Supply::Orders(orders) = simulation.problem().supply() else {
        return tasks.iter().map(unlisted).collect();
    };
    let listed = orders.iter().map(|order| OrderTimes {
        id: order.id.as_deref(),
        lines: order.lines as u64,
        priority: order.priority,
        release: seconds(order.release),
        due: order.due.map(|due| due as f64 * tick),
        ..OrderTimes::default()
    });
    let mut times: Vec<_> = listed.collect();
    for (at, task) in tasks.iter().enumerate() {
        match simulation.record_of(at) {
            Some(order) => times[order] = with(task, times[order].clone()),
            None => times.push(unlisted(task)),
        }
    }
    times
}

pub(super) fn spots(usage: &Usage, tick: f64) -> Vec<Spot> {
    let spots = usage.held_at.iter().map(|(cell, &ticks)| Spot {
        level: 0,
        xy: [cell.col, -cell.row].map(f64::from),
        seconds: ticks as f64 * tick,
    });
    spots.collect()
}

impl WarehouseRun {
    pub(super) fn figures(&self, simulation: &Simulation, usage: &Usage) -> Figures {
        let (all, serving) = (self.ticks * self.robots as u64, usage.serving.iter().sum());
        let time = TimeUse {
            driving: share(usage.busy.saturating_sub(serving + usage.held), all),
            serving: share(serving, all),
            traffic: share(usage.held, all),
            idle: share(all.saturating_sub(usage.busy), all),
            ..TimeUse::default()
        };
        let stations = simulation.state().site().stations().iter();
        let stations = stations.filter(|station| station.kind.is_for_work()).zip(&self.stations);
        let stations = stations.map(|(station, used)| study::StationUse {
            name: used.name.clone(),
            kind: station.kind,
            served: used.served,
            busy: used.busy,
            mean_queue_s: None,
        });
        Figures {
            robots: self.robots,
            service: self.service.clone(),
            mean_held_s: self.mean_held_s,
            robots_busy: self.robots_busy,
            time,
            stations: stations.collect(),
            limit: study::Limit { words: self.conclusion().to_string(), ..for_study(&self.limit) },
            jammed: self.jammed,
            ..Figures::default()
        }
    }
}

pub(super) fn for_study(limit: &Limit) -> study::Limit {
    let (kind, name) = match limit {
        Limit::Orders => (LimitKind::Orders, None),
        Limit::Robots => (LimitKind::Robots, None),
        Limit::Station { name, .. } => (LimitKind::Station, Some(name.clone())),
        Limit::Aisle(place) => {
            (LimitKind::Aisle, Some(format!("({}, {})", place.cell[0], place.cell[1])))
        }
        Limit::Jam => (LimitKind::Jam, None),
        Limit::Unknown => (LimitKind::Unknown, None),
    };
    study::Limit { kind, name, words: limit.sentence().to_string() }
}
