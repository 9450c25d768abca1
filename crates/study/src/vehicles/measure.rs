//! Adds up how a run's vehicles and stations spent their time.

use std::collections::BTreeMap;

use gridtick_core::layout::{Activity, Journey, Run, Span, StationKind};
use serde_json::json;

use super::Model;
use super::limit::Evidence;
use crate::estimate::mean;
use crate::figures::{BatteryUse, Ending, Figures, Jam, Limit, Measured, StationUse, TimeUse};
use crate::service::Service;
use crate::trends::{Spot, Trends};
use crate::words::{round, share};

/// In seconds. A wait is looked into this often, since its cause may change.
const LOOK: f64 = 3.0;
const MOST_LOOKS: f64 = 200.0;
/// A vehicle on a charger is only parked there once its battery is this full.
const FULL: f64 = 0.999;

/// Seconds, added up over the vehicles.
#[derive(Default)]
struct Tally {
    time: TimeUse,
    serving: Vec<f64>,
    queueing: Vec<f64>,
    visits: Vec<u64>,
    /// By level and by square metre.
    spots: BTreeMap<(usize, [i64; 2]), f64>,
    edges: BTreeMap<usize, f64>,
}

/// What a wait comes down to.
enum Cause {
    Station(usize),
    /// A vehicle that is on its way along this edge.
    Lane(usize),
    Other,
}

pub(super) fn measure(model: &Model, run: &Run, ending: Ending) -> Measured {
    let (robots, orders) = (run.robots.len(), model.times(&run.orders));
    let (is_listed, tally) = (model.orders().is_some(), Tally::of(run));
    let mut service = Service::of(&orders, is_listed.then_some(&model.target), robots, run.seconds);
    service.orders.iter_mut().for_each(|book| book.counts.lines = model.lines);
    let all = robots as f64 * run.seconds;
    let busy = orders.iter().filter_map(|it| Some(it.finished.unwrap_or(run.seconds) - it.taken?));
    let stations = run.layout.stations.iter().enumerate();
    let stations = stations.filter(|(_, it)| it.kind != StationKind::Park).map(|(at, station)| {
        let served = tally.visits[at];
        StationUse {
            name: station.name.clone(),
            kind: station.kind,
            served,
            busy: share(tally.serving[at], run.seconds * station.nodes.len() as f64),
            mean_queue_s: (served > 0).then(|| share(tally.queueing[at], served as f64)),
        }
    });
    let mut figures = Figures {
        robots,
        service,
        mean_held_s: mean_held(run).map(round),
        robots_busy: share(busy.sum(), all),
        time: TimeUse::from_parts(tally.time.parts().map(|(_, seconds)| share(seconds, all))),
        battery: battery(run, &tally),
        stations: stations.collect(),
        limit: Limit::default(),
        jammed: run.jam.is_some(),
        jam: run.jam.as_ref().map(|jam| Jam { robots: jam.robots.clone(), since_s: jam.since }),
    };
    let mut trends = Trends::of(&orders, is_listed, model.day(), run.seconds);
    for stretch in 1..=trends.finished.len() {
        let at = run.seconds.min(stretch as f64 * trends.step_s);
        let levels = || with_battery(run).map(|robot| robot.span_at(at).battery_at(at));
        trends.battery.extend(mean(levels()).map(round));
        trends.lowest_battery.extend(levels().reduce(f64::min).map(round));
    }
    let spot = |(&(level, xy), &seconds): (&(usize, [i64; 2]), &f64)| Spot {
        level,
        xy: xy.map(|metres| metres as f64),
        seconds: round(seconds),
    };
    trends.spots = tally.spots.iter().map(spot).collect();
    trends.edge_waits =
        tally.edges.iter().map(|(&edge, &seconds)| (edge, round(seconds))).collect();
    let evidence = Evidence { run, figures: &figures, spots: &trends.spots };
    let if_full = evidence.limit_if_full();
    figures.limit = evidence.limit(ending);
    let limit_if_full = Some((if_full.clone(), json!(if_full)));
    Measured { figures, trends, ending, report: None, limit_if_full }
}

impl Tally {
    fn of(run: &Run) -> Self {
        let count = run.layout.stations.len();
        let (serving, queueing, visits) = (vec![0.0; count], vec![0.0; count], vec![0; count]);
        let mut tally = Self { serving, queueing, visits, ..Self::default() };
        for log in &run.orders {
            log.order.stops.iter().take(log.done.len()).for_each(|&stop| tally.visits[stop] += 1);
        }
        for robot in &run.robots {
            let mut charger = None;
            for span in &robot.spans {
                match span.activity {
                    Activity::Drive { .. } => charger = None,
                    Activity::Charge { station } if charger.replace(station).is_none() => {
                        tally.visits[station] += 1;
                    }
                    _ => {}
                }
                tally.add(run, span);
            }
        }
        tally
    }

    fn add(&mut self, run: &Run, span: &Span) {
        let (seconds, time) = (span.end - span.start, &mut self.time);
        match span.activity {
            Activity::Drive { .. } | Activity::Turn { .. } | Activity::Transit { .. } => {
                time.driving += seconds;
            }
            Activity::Serve { order, stop } => {
                time.serving += seconds;
                self.serving[run.orders[order].order.stops[stop]] += seconds;
            }
            Activity::Charge { station } if span.battery[0] < FULL => {
                time.charging += seconds;
                self.serving[station] += seconds;
            }
            Activity::Charge { .. } | Activity::Idle => time.idle += seconds,
            Activity::Late | Activity::Broken => time.disturbed += seconds,
            Activity::Wait { on } => {
                let square = span.from.position.map(|metres| metres.round() as i64);
                *self.spots.entry((span.from.level, square)).or_default() += seconds;
                let looks = (seconds / LOOK).ceil().clamp(1.0, MOST_LOOKS);
                let part = seconds / looks;
                for look in 0..looks as u32 {
                    match cause(run, on, span.start + (f64::from(look) + 0.5) * part) {
                        Cause::Station(station) => {
                            time.queueing += part;
                            self.queueing[station] += part;
                        }
                        Cause::Lane(edge) => {
                            time.traffic += part;
                            *self.edges.entry(edge).or_default() += part;
                        }
                        Cause::Other => time.traffic += part,
                    }
                }
            }
        }
    }
}

/// What the vehicle at the head of the line is doing at `time`.
fn cause(run: &Run, mut on: Option<usize>, time: f64) -> Cause {
    for _ in &run.robots {
        match on.map(|robot| run.robots[robot].span_at(time).activity) {
            Some(Activity::Wait { on: further }) => on = further,
            Some(Activity::Serve { order, stop }) => {
                return Cause::Station(run.orders[order].order.stops[stop]);
            }
            Some(Activity::Charge { station }) => return Cause::Station(station),
            Some(Activity::Drive { edge, .. } | Activity::Transit { edge }) => {
                return Cause::Lane(edge);
            }
            _ => break,
        }
    }
    Cause::Other
}

fn mean_held(run: &Run) -> Option<f64> {
    mean(run.orders.iter().filter_map(|log| {
        let (spans, taken, end) = (&run.robots[log.robot?].spans, log.taken?, log.finished()?);
        let trip = spans[spans.partition_point(|span| span.end <= taken)..].iter();
        let waits = trip.take_while(|span| span.start < end);
        let waits = waits.filter(|span| matches!(span.activity, Activity::Wait { .. }));
        Some(waits.map(|span| span.end.min(end) - span.start.max(taken)).sum())
    }))
}

fn with_battery(run: &Run) -> impl Iterator<Item = &Journey> {
    run.robots.iter().filter(|robot| run.vehicles[robot.kind].battery.is_some())
}

fn battery(run: &Run, tally: &Tally) -> Option<BatteryUse> {
    let spans = with_battery(run).flat_map(|robot| &robot.spans);
    let at_end = with_battery(run).filter_map(|robot| Some(robot.spans.last()?.battery[1]));
    let visits = run.layout.stations.iter().zip(&tally.visits);
    Some(BatteryUse {
        lowest: round(spans.map(|span| span.battery[1]).reduce(f64::min)?),
        at_end: round(mean(at_end)?),
        charges: visits.filter(|it| it.0.kind == StationKind::Charger).map(|it| it.1).sum(),
    })
}
