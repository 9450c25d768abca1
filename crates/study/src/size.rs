//! One size of fleet, over all its runs.

use serde::{Deserialize, Serialize};

use crate::estimate::{Estimate, Percentiles, mean};
use crate::figures::{BatteryUse, Ending, Figures, Limit, Measured, StationUse, TimeUse};
use crate::question::Question;
use crate::service::PriorityCounts;
use crate::words::round;

/// How a size of fleet did. Each figure is the mean over its runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// The number of robots.
    pub robots: usize,
    /// How many runs it had.
    pub runs: usize,
    /// Whether it meets the target. Endless orders have none.
    pub meets: Option<bool>,
    /// The runs that met it.
    pub runs_met: usize,
    /// The runs that fell behind.
    pub runs_behind: usize,
    /// The runs that jammed.
    pub runs_jammed: usize,
    /// How long a run lasted.
    pub simulated_s: f64,
    /// The orders that a run finished.
    pub tasks_finished: f64,
    /// The same for each hour, which for endless orders leaves out the warm-up.
    pub tasks_per_hour: Estimate,
    /// The share of the orders that were on time.
    pub share_on_time: Option<Estimate>,
    /// The mean time from an order's release to its end.
    pub mean_lead_s: Option<Estimate>,
    /// The same time, for the order that half are quicker than.
    pub p50_lead_s: Option<Estimate>,
    /// The same for the order that 95% are quicker than.
    pub p95_lead_s: Option<Estimate>,
    /// The mean time from an order's release until a robot took it.
    pub mean_wait_s: Option<Estimate>,
    /// The longest such time in any run.
    pub longest_wait_s: Option<f64>,
    /// The mean time from then until it was finished.
    pub mean_trip_s: Option<f64>,
    /// The part of that in traffic or in line.
    pub mean_held_s: Option<f64>,
    /// The share of the robots' time in which they had an order.
    pub robots_busy: f64,
    /// The share of the time in which the busiest station was in use.
    pub top_station_busy: Option<f64>,
    /// Where the robots' time went.
    pub time: TimeUse,
    /// The lowest battery in any run, and the means of the rest.
    pub battery: Option<BatteryUse>,
    /// What seemed to be the limit in the first run, or in the first that jammed.
    pub limit: Limit,
}

/// A size that the search tried and passed by, after its first runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Screened {
    /// The number of robots.
    pub robots: usize,
    /// How many runs it had.
    pub runs: usize,
    /// How many of them met the target.
    pub runs_met: usize,
    /// How many jammed.
    pub runs_jammed: usize,
    /// How far into the day the first that was stopped had too many late orders.
    pub gave_up_s: Option<f64>,
    /// Their orders an hour, if none was stopped.
    pub tasks_per_hour: Option<f64>,
}

fn count(runs: &[&Measured], is_counted: impl Fn(&Figures) -> bool) -> usize {
    runs.iter().filter(|run| is_counted(&run.figures)).count()
}

impl Size {
    /// From its `runs`, of which there is at least one.
    pub(crate) fn of(runs: &[&Measured], question: &Question) -> Self {
        let all = || runs.iter().map(|run| &run.figures);
        let spread = |figure: fn(&Figures) -> Option<f64>| {
            Estimate::of(all().filter_map(figure)).map(Estimate::as_amount)
        };
        let plain = |figure| spread(figure).map(|estimate| estimate.mean);
        let orders = all().filter_map(|run| Some(run.service.orders.as_ref()?.counts.listed)).sum();
        let share_on_time = spread(|run| run.service.share_on_time).map(|it| it.as_share(orders));
        let runs_met = count(runs, |run| run.meets(&question.target));
        let runs_jammed = count(runs, |run| run.jammed);
        let on_time = all().filter_map(|run| Some(run.service.orders.as_ref()?.counts.on_time));
        let meets = runs.len() - runs_met <= question.may_miss()
            && orders - on_time.sum::<u64>() <= question.target.allowance(orders)
            && runs_jammed == 0;
        let time = |part: usize| mean(all().map(|run| run.time.parts()[part].1)).map_or(0.0, round);
        let batteries = || all().filter_map(|run| run.battery);
        let battery = batteries().map(|battery| battery.lowest).reduce(f64::min).map(|lowest| {
            let at_end = mean(batteries().map(|battery| battery.at_end)).map_or(0.0, round);
            let charges = mean(batteries().map(|battery| battery.charges as f64)).unwrap_or(0.0);
            BatteryUse { lowest, at_end, charges: charges.round() as u64 }
        });
        Self {
            robots: runs[0].figures.robots,
            runs: runs.len(),
            meets: question.listed.is_some().then_some(meets),
            runs_met,
            runs_behind: count(runs, |run| run.service.falls_behind),
            runs_jammed,
            simulated_s: plain(|run| Some(run.service.simulated_s)).unwrap_or(0.0),
            tasks_finished: plain(|run| Some(run.service.tasks_finished as f64)).unwrap_or(0.0),
            tasks_per_hour: spread(|run| Some(run.service.rate())).unwrap_or_default(),
            share_on_time,
            mean_lead_s: spread(|run| Some(run.service.lead_s?.mean)),
            p50_lead_s: spread(|run| Some(run.service.lead_s?.p50)),
            p95_lead_s: spread(|run| Some(run.service.lead_s?.p95)),
            mean_wait_s: spread(|run| run.service.mean_wait_s),
            longest_wait_s: all().filter_map(|run| run.service.longest_wait_s).reduce(f64::max),
            mean_trip_s: plain(|run| run.service.mean_trip_s),
            mean_held_s: plain(|run| run.mean_held_s),
            robots_busy: plain(|run| Some(run.robots_busy)).unwrap_or(0.0),
            top_station_busy: plain(|run| Some(run.top_station()?.busy)),
            time: TimeUse::from_parts(std::array::from_fn(time)),
            battery,
            limit: all().find(|run| run.jammed).unwrap_or(&runs[0].figures).limit.clone(),
        }
    }
}

impl Screened {
    pub(crate) fn of(runs: &[&Measured], question: &Question) -> Self {
        let stopped = runs.iter().find(|run| run.ending == Ending::GaveUp);
        let rate = mean(runs.iter().map(|run| run.figures.service.rate()));
        Self {
            robots: runs[0].figures.robots,
            runs: runs.len(),
            runs_met: count(runs, |run| run.meets(&question.target)),
            runs_jammed: count(runs, |run| run.jammed),
            gave_up_s: stopped.map(|run| run.figures.service.simulated_s),
            tasks_per_hour: rate.filter(|_| stopped.is_none()).map(round),
        }
    }
}

/// Each station's mean use over `runs`, the busiest first.
pub(crate) fn stations(runs: &[&Measured]) -> Vec<StationUse> {
    let station = |(at, first): (usize, &StationUse)| {
        let all = || runs.iter().filter_map(|run| run.figures.stations.get(at));
        StationUse {
            served: mean(all().map(|it| it.served as f64)).unwrap_or(0.0).round() as u64,
            busy: mean(all().map(|it| it.busy)).map_or(0.0, round),
            mean_queue_s: mean(all().filter_map(|it| it.mean_queue_s)).map(round),
            ..first.clone()
        }
    };
    let first = runs.first().map_or(&[][..], |run| &run.figures.stations);
    let mut stations: Vec<_> = first.iter().enumerate().map(station).collect();
    stations.sort_by(|one, other| other.busy.total_cmp(&one.busy));
    stations
}

/// Each priority's counts, added up over `runs`, with the means of its lead times.
pub(crate) fn priorities(runs: &[&Measured]) -> Vec<PriorityCounts> {
    let books = || runs.iter().filter_map(|run| run.figures.service.orders.as_ref());
    let priority = |(at, first): (usize, &PriorityCounts)| {
        let all = || books().filter_map(|book| book.priorities.get(at));
        let lead = |part: fn(Percentiles) -> f64| {
            mean(all().filter_map(|group| group.lead_s.map(part))).map_or(0.0, round)
        };
        let mut sum = first.clone();
        for counts in all().skip(1).map(|group| &group.counts) {
            sum.counts.listed += counts.listed;
            sum.counts.lines += counts.lines;
            sum.counts.finished += counts.finished;
            sum.counts.after_end += counts.after_end;
            sum.counts.on_time += counts.on_time;
            sum.counts.late += counts.late;
        }
        sum.lead_s = first.lead_s.map(|_| Percentiles {
            mean: lead(|it| it.mean),
            p50: lead(|it| it.p50),
            p95: lead(|it| it.p95),
            p99: lead(|it| it.p99),
            longest: all().filter_map(|group| Some(group.lead_s?.longest)).fold(0.0, f64::max),
        });
        sum
    };
    let first = books().next().map_or(&[][..], |book| &book.priorities);
    first.iter().enumerate().map(priority).collect()
}
