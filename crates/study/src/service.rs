//! What became of the orders in one run, on a grid or on a layout.

use std::collections::BTreeMap;

use gridtick_core::message;
use gridtick_core::message::{Message, counted};
use serde::{Deserialize, Serialize};

use crate::estimate::{Percentiles, mean};
use crate::target::Target;
use crate::words::{percent, round, share, time};

/// The share of a run with endless orders that is left out of its steady rate. Robots start idle and
/// in step with each other, and stations with no queue.
pub(crate) const WARM_UP: f64 = 0.2;
/// Orders that come in over fewer trips' time than this are one batch, with which no fleet keeps up.
const FLOW_TRIPS: f64 = 8.0;
/// A fleet that has an order for more than this share of the time has none to spare for catching up.
const NO_SLACK: f64 = 0.95;
/// In seconds. Sums of times are not exact.
const HAIR: f64 = 1e-6;

/// One order, in seconds from the start of its run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OrderTimes<'a> {
    /// What its owner calls it.
    pub id: Option<&'a str>,
    /// The rows of its sheet that share that id.
    pub lines: u64,
    /// 1 goes before 2, and any number before none.
    pub priority: Option<u32>,
    /// When it becomes known, which may be after the run's end.
    pub release: f64,
    /// When it should be finished.
    pub due: Option<f64>,
    /// When its robot took it.
    pub taken: Option<f64>,
    /// When its last stop was finished.
    pub finished: Option<f64>,
}

/// How well one run served its orders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Service {
    /// How long the run lasted on the site's own clock.
    pub simulated_s: f64,
    /// The orders whose every stop was made.
    pub tasks_finished: u64,
    /// The same, for each hour of the run.
    pub tasks_per_hour: f64,
    /// With endless orders, the same after the warm-up.
    pub steady_per_hour: Option<f64>,
    /// The orders that were released and not finished.
    pub tasks_left: u64,
    /// What became of the orders, if they are from a list.
    pub orders: Option<OrderBook>,
    /// Of the listed orders that were released, the share that were finished on time.
    pub share_on_time: Option<f64>,
    /// Whether a backlog built up while orders came in, which the fleet could not work off.
    pub falls_behind: bool,
    /// From a listed order's release to its end, or to the run's if it was not finished.
    pub lead_s: Option<Percentiles>,
    /// The mean time from a listed order's release until its robot took it, or until the end if none did.
    pub mean_wait_s: Option<f64>,
    /// The longest such time.
    pub longest_wait_s: Option<f64>,
    /// The mean time from taking an order to finishing it.
    pub mean_trip_s: Option<f64>,
}

/// The orders of a list, at the end of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrderCounts {
    /// All of them.
    pub listed: u64,
    /// Their lines.
    pub lines: u64,
    /// Those that were finished.
    pub finished: u64,
    /// Those whose release is after the end of the run.
    pub after_end: u64,
    /// Those that were finished on time.
    pub on_time: u64,
    /// The others that were released, finished or not.
    pub late: u64,
}

/// The orders that have one priority.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PriorityCounts {
    /// 1 goes before 2, and any number before none.
    pub priority: Option<u32>,
    /// What became of them.
    #[serde(flatten)]
    pub counts: OrderCounts,
    /// Their lead times.
    pub lead_s: Option<Percentiles>,
}

/// What became of a list of orders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OrderBook {
    /// Of all orders.
    #[serde(flatten)]
    pub counts: OrderCounts,
    /// What on time means, such as `by their due times`.
    pub on_time_means: String,
    /// For each priority, the most urgent first. It is empty if no order has one.
    pub priorities: Vec<PriorityCounts>,
    /// The ids of the late orders.
    pub late_ids: Vec<String>,
}

impl OrderTimes<'_> {
    pub(crate) fn is_on_time(&self, target: &Target) -> bool {
        self.finished.is_some_and(|end| end <= target.deadline(self.release, self.due) + HAIR)
    }

    fn lead(&self, seconds: f64) -> Option<f64> {
        (self.release <= seconds).then(|| self.finished.unwrap_or(seconds) - self.release)
    }
}

impl Service {
    /// Of a run of `robots` that lasted `seconds`. Only a list of orders has a `target`.
    pub fn of(orders: &[OrderTimes], target: Option<&Target>, robots: usize, seconds: f64) -> Self {
        let released = || orders.iter().filter(|order| order.release <= seconds);
        let finished = orders.iter().filter(|order| order.finished.is_some()).count() as u64;
        let trips = orders.iter().filter_map(|order| Some(order.finished? - order.taken?));
        let service = Self {
            simulated_s: round(seconds),
            tasks_finished: finished,
            tasks_per_hour: share(3600.0 * finished as f64, seconds),
            tasks_left: released().count() as u64 - finished,
            mean_trip_s: mean(trips).map(round),
            ..Self::default()
        };
        let Some(target) = target else {
            return Self { steady_per_hour: Some(steady_rate(orders, seconds)), ..service };
        };
        let waits =
            released().map(|order| (order.taken.unwrap_or(seconds) - order.release).max(0.0));
        let (waits, book) = (Percentiles::of(waits), OrderBook::of(orders, target, seconds));
        let OrderCounts { on_time, late, .. } = book.counts;
        let trip = service.mean_trip_s.unwrap_or(0.0);
        Self {
            share_on_time: (on_time + late > 0)
                .then(|| share(on_time as f64, (on_time + late) as f64)),
            orders: (!orders.is_empty()).then_some(book),
            falls_behind: falls_behind(&released().collect::<Vec<_>>(), robots, trip),
            lead_s: Percentiles::of(orders.iter().filter_map(|order| order.lead(seconds))),
            mean_wait_s: waits.map(|waits| waits.mean),
            longest_wait_s: waits.map(|waits| waits.longest),
            ..service
        }
    }

    /// The orders an hour by which fleets are compared.
    pub(crate) fn rate(&self) -> f64 {
        self.steady_per_hour.unwrap_or(self.tasks_per_hour)
    }

    /// What there is to say of lines, of being on time, and of orders that the run did not reach.
    pub fn sentences(&self) -> Vec<Message> {
        let Some(book) = &self.orders else { return Vec::new() };
        let OrderCounts { listed, lines, after_end, on_time, late, .. } = book.counts;
        let (orders, judged) = (counted(listed, "order"), counted(on_time + late, "order"));
        let urgent = match &book.priorities[..] {
            [PriorityCounts { priority: Some(priority), counts, .. }, _, ..] => {
                let (met, all) = (counts.on_time, counts.on_time + counts.late);
                format!(", and {met} of {all} with priority {priority}")
            }
            _ => String::new(),
        };
        let means = &book.on_time_means;
        let sentences = [
            (lines > listed).then(|| message!("The list has {orders} of {lines} lines.")),
            self.share_on_time.map(percent).map(|share| {
                message!("On time, which is {means}: {on_time} of {judged} ({share}){urgent}.")
            }),
            self.lead_s.map(|lead| {
                let [half, most, all] = [lead.p50, lead.p95, lead.longest].map(time);
                message!("From release to end, half took up to {half}, 95% up to {most}, and the longest {all}.")
            }),
            self.falls_behind.then(|| "This fleet falls behind: its backlog grows while orders come in.".into()),
            (after_end > 0).then(|| {
                message!("The run ended before the release of {after_end} of the {orders}; a longer "[duration]" would reach them.")
            }),
        ];
        sentences.into_iter().flatten().collect()
    }
}

impl OrderBook {
    fn of(orders: &[OrderTimes], target: &Target, seconds: f64) -> Self {
        let (mut book, mut groups) = (Self::default(), BTreeMap::<_, (OrderCounts, Vec<_>)>::new());
        for order in orders {
            let (is_released, is_on_time) = (order.release <= seconds, order.is_on_time(target));
            let is_late = is_released && !is_on_time;
            let (group, leads) =
                groups.entry((order.priority.is_none(), order.priority)).or_default();
            leads.extend(order.lead(seconds));
            for counts in [&mut book.counts, group] {
                counts.listed += 1;
                counts.lines += order.lines;
                counts.finished += u64::from(order.finished.is_some());
                counts.after_end += u64::from(!is_released);
                counts.on_time += u64::from(is_on_time);
                counts.late += u64::from(is_late);
            }
            book.late_ids.extend(order.id.filter(|_| is_late).map(str::to_owned));
        }
        if orders.iter().any(|order| order.priority.is_some()) {
            for ((_, priority), (counts, leads)) in groups {
                let lead_s = Percentiles::of(leads.into_iter());
                book.priorities.push(PriorityCounts { priority, counts, lead_s });
            }
        }
        let with_due = orders.iter().filter(|order| order.due.is_some()).count() as u64;
        Self { on_time_means: target.on_time_means(book.counts.listed, with_due), ..book }
    }
}

/// The orders an hour after the warm-up. It is timed from one order's end to another's, so that a
/// site which works like clockwork gives its exact rate. A longer pause at the end than three usual
/// gaps is counted in.
fn steady_rate(orders: &[OrderTimes], seconds: f64) -> f64 {
    let (warm, ends) = (WARM_UP * seconds, || orders.iter().filter_map(|order| order.finished));
    let before = ends().filter(|&end| end <= warm).reduce(f64::max);
    // With no end in the warm-up, the first one starts the clock, unless it is the only one.
    let after = ends().reduce(f64::min).filter(|&first| ends().any(|end| end > first));
    let first = before.or(after).unwrap_or(0.0);
    let count = ends().filter(|&end| end > first).count() as f64;
    let last = ends().fold(warm, f64::max).max(seconds - 3.0 * (seconds - first) / count.max(30.0));
    share(3600.0 * count, last - first)
}

/// Whether the fleet has a backlog all through the last quarter of the releases, or at their end if it has
/// had no slack. A backlog is more orders waiting for a robot than at the best moment of the first quarter, by
/// more than the whole fleet can take at once.
fn falls_behind(orders: &[&OrderTimes], robots: usize, trip: f64) -> bool {
    let releases = || orders.iter().map(|order| order.release);
    let (first, last) = (releases().fold(f64::MAX, f64::min), releases().fold(0.0, f64::max));
    if last - first <= FLOW_TRIPS * trip {
        return false;
    }
    let takings = orders.iter().filter_map(|order| Some((order.taken?.max(order.release), -1)));
    let mut changes: Vec<(f64, i64)> = releases().map(|at| (at, 1)).chain(takings).collect();
    changes.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let quarter = (last - first) / 4.0;
    let (mut waiting, mut early, mut late) = (0, i64::MAX, i64::MAX);
    let mut at_end = 0;
    for moment in changes.chunk_by(|one, other| one.0 >= other.0) {
        let (at, before) = (moment[0].0, waiting);
        waiting += moment.iter().map(|change| change.1).sum::<i64>();
        if at <= first + quarter {
            early = early.min(waiting);
        } else if (last - quarter..=last).contains(&at) {
            at_end = before.min(waiting);
            late = late.min(at_end);
        }
    }
    let work = |order: &&OrderTimes| {
        Some((order.finished.unwrap_or(last).min(last) - order.taken?).max(0.0))
    };
    let busy = orders.iter().filter_map(work).sum::<f64>() / (robots as f64 * (last - first));
    (if busy > NO_SLACK { at_end } else { late }) > early + robots as i64
}
