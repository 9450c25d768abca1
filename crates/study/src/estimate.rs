//! Means with their intervals, and percentiles.

use distrs::StudentsT;
use serde::{Deserialize, Serialize};

use crate::words::{Unit, round};

/// The mean of a figure over independent runs, with Student's 95% interval for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The ends of the interval. One run gives none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.into_iter().collect();
        let (count, mean) = (values.len() as f64, mean(values.iter().copied())?);
        let interval = (values.len() > 1).then(|| {
            let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
            let error = (squares / (count - 1.0) / count).sqrt();
            let margin = StudentsT::ppf(0.975, count - 1.0) * error;
            [mean - margin, mean + margin].map(round)
        });
        Some(Self { mean: round(mean), interval })
    }

    /// For a share of so many `events` in all. Runs that all gave 100% show no spread, but a rate of
    /// up to three in that many events could have gone unseen.
    pub(crate) fn as_share(self, events: u64) -> Self {
        let unseen = 3.0 / events.max(1) as f64;
        let widen = |[low, high]: [f64; 2]| {
            [low.min(self.mean - unseen).max(0.0), high.max(self.mean + unseen).min(1.0)].map(round)
        };
        Self { interval: self.interval.map(widen), ..self }
    }

    /// For a figure that cannot be below 0.
    pub(crate) fn as_amount(self) -> Self {
        Self { interval: self.interval.map(|[low, high]| [low.max(0.0), high]), ..self }
    }

    /// Whether the whole interval is above 0.
    pub(crate) fn is_clearly_positive(self) -> bool {
        self.interval.is_some_and(|[low, _]| low > 0.0)
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let interval = self.interval.map(|ends| ends.map(|end| end * factor));
        Self { mean: self.mean * factor, interval }
    }

    /// Such as `97% (95 to 99)`.
    pub(crate) fn words(self, unit: Unit) -> String {
        let ends = self.interval.map(|ends| format!(" ({})", unit.range(ends, self.mean)));
        unit.spell(self.mean, self.mean) + &ends.unwrap_or_default()
    }
}

/// How a time is spread over the orders of one run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Percentiles {
    /// The mean.
    pub mean: f64,
    /// Half take no longer.
    pub p50: f64,
    /// 95 in 100 take no longer.
    pub p95: f64,
    /// 99 in 100 take no longer.
    pub p99: f64,
    /// The most.
    pub longest: f64,
}

impl Percentiles {
    /// By nearest rank. `None` if there are no values.
    pub(crate) fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        let mean = round(mean(values.iter().copied())?);
        values.sort_unstable_by(f64::total_cmp);
        let [p50, p95, p99, longest] =
            [50, 95, 99, 100].map(|rank| round(values[(rank * values.len()).div_ceil(100) - 1]));
        Some(Self { mean, p50, p95, p99, longest })
    }
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), n| (sum + n, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
