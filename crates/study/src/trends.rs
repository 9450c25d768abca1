//! How a run's figures are spread over its time and over its site.

use std::collections::BTreeMap;

use gridtick_core::layout::StationKind;
use serde::{Deserialize, Serialize};

use crate::estimate::mean;
use crate::service::OrderTimes;
use crate::words::round;

/// In seconds. A stretch is the first of these that cuts the day into at most `STRETCHES`.
const STEPS: [f64; 10] = [10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1200.0, 3600.0, 7200.0, 21600.0];
const STRETCHES: f64 = 30.0;
/// A fleet that is far too small works on long after the day.
const MOST_STRETCHES: usize = 500;

/// A run, cut into equal stretches of time, and the places at which its robots waited.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trends {
    /// The length of a stretch.
    pub step_s: f64,
    /// The orders an hour that came in, in each stretch. It is empty if orders are endless.
    pub released: Vec<f64>,
    /// The orders an hour that were finished.
    pub finished: Vec<f64>,
    /// The orders that were open at the end of each stretch. It is empty if orders are endless.
    pub open: Vec<f64>,
    /// Those of them that no robot had taken.
    pub waiting: Vec<f64>,
    /// The batteries' mean at the end of each stretch.
    pub battery: Vec<f64>,
    /// The lowest of them.
    pub lowest_battery: Vec<f64>,
    /// Where robots waited for each other.
    pub spots: Vec<Spot>,
    /// The seconds that robots waited for one that was on each edge of a layout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edge_waits: Vec<(usize, f64)>,
}

/// A place at which robots waited.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Its level.
    pub level: usize,
    /// Its place in the sketch of that level.
    pub xy: [f64; 2],
    /// How long they waited there in all.
    pub seconds: f64,
}

/// One level of a site, to draw. y runs up the page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    /// What the level is called.
    pub name: String,
    /// Whether places are metres. If not, x is a column and y is minus a row.
    pub is_in_metres: bool,
    /// Its walls as polylines.
    pub walls: Vec<Vec<[f64; 2]>>,
    /// What is solid, as rectangles by two corners.
    pub solids: Vec<[[f64; 2]; 2]>,
    /// Its lanes as polylines.
    pub lanes: Vec<Vec<[f64; 2]>>,
    /// Its stations.
    pub marks: Vec<Mark>,
}

/// A station in a sketch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// What it is called.
    pub name: String,
    /// What it is for.
    pub kind: StationKind,
    /// Where it is.
    pub xy: [f64; 2],
}

impl Trends {
    /// The orders of a run that lasted `seconds`. Every run of a study must have the same `day`, which is
    /// about how long one should last.
    pub fn of(orders: &[OrderTimes], is_listed: bool, day: f64, seconds: f64) -> Self {
        let step_s = STEPS.into_iter().find(|step| day / step <= STRETCHES).unwrap_or(86400.0);
        let count = ((seconds / step_s).round() as usize).clamp(1, MOST_STRETCHES);
        let tally = |time: fn(&OrderTimes) -> Option<f64>| {
            let mut counts = vec![0.0; count];
            for at in orders.iter().filter_map(time).filter(|&at| at <= seconds) {
                counts.get_mut((at / step_s) as usize).into_iter().for_each(|count| *count += 1.0);
            }
            counts
        };
        let rates = |counts: &[f64]| {
            let length = |at: usize| (seconds - at as f64 * step_s).clamp(1e-3, step_s);
            counts.iter().enumerate().map(|(at, n)| round(3600.0 * n / length(at))).collect()
        };
        let finished = tally(|order| order.finished);
        let trends = Self { step_s, finished: rates(&finished), ..Self::default() };
        if !is_listed {
            return trends;
        }
        let released = tally(|order| Some(order.release));
        let left = |gone: &[f64]| {
            let changes = released.iter().zip(gone);
            let sums = changes.scan(0.0, |sum, (came, went)| {
                *sum += came - went;
                Some(f64::max(*sum, 0.0))
            });
            sums.collect()
        };
        let (open, waiting) = (left(&finished), left(&tally(|order| order.taken)));
        Self { released: rates(&released), open, waiting, ..trends }
    }

    /// The mean of several runs. One that has ended has no orders, and says nothing of batteries.
    pub(crate) fn mean(runs: &[&Self]) -> Self {
        let count = runs.len() as f64;
        let series = |of: fn(&Self) -> &Vec<f64>, ended: Option<f64>| {
            let longest = runs.iter().map(|run| of(run).len()).max().unwrap_or(0);
            let at = |at| mean(runs.iter().filter_map(|run| of(run).get(at).copied().or(ended)));
            (0..longest).filter_map(at).map(round).collect()
        };
        let mut spots = BTreeMap::new();
        for spot in runs.iter().flat_map(|run| &run.spots) {
            let key = (spot.level, spot.xy.map(f64::to_bits));
            spots.entry(key).or_insert(Spot { seconds: 0.0, ..*spot }).seconds += spot.seconds;
        }
        let share = |spot: Spot| Spot { seconds: round(spot.seconds / count), ..spot };
        Self {
            step_s: runs.first().map_or(0.0, |run| run.step_s),
            released: series(|run| &run.released, Some(0.0)),
            finished: series(|run| &run.finished, Some(0.0)),
            open: series(|run| &run.open, Some(0.0)),
            waiting: series(|run| &run.waiting, Some(0.0)),
            battery: series(|run| &run.battery, None),
            lowest_battery: series(|run| &run.lowest_battery, None),
            spots: spots.into_values().map(share).collect(),
            edge_waits: Vec::new(),
        }
    }
}
