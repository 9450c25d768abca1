//! A length of time, as an option gives it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const EXPECTED: &str = "expected a time such as 8h, 30m or 90s";

/// A length of time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum Time {
    /// A number with no unit: ticks on a grid, and seconds with a vehicle.
    Bare(f64),
    /// One that had a unit, in seconds.
    Seconds(f64),
}

impl Time {
    /// Its seconds, if a bare number counts steps of `tick` seconds.
    pub fn seconds(self, tick: f64) -> f64 {
        match self {
            Self::Bare(ticks) => ticks * tick,
            Self::Seconds(seconds) => seconds,
        }
    }

    /// The ticks of `tick` seconds that it takes to cover it.
    pub fn ticks(self, tick: f64) -> u64 {
        (self.seconds(tick) / tick - 1e-6).ceil() as u64
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(number) = text.trim().parse::<f64>() {
            return (number.is_finite() && number >= 0.0)
                .then_some(Self::Bare(number))
                .ok_or(EXPECTED);
        }
        // A capital M would be a month.
        let length = humantime::parse_duration(&text.to_lowercase()).map_err(|_| EXPECTED)?;
        Ok(Self::Seconds(length.as_secs_f64()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bare(number) => write!(out, "{number}"),
            Self::Seconds(seconds) => write!(out, "{seconds}s"),
        }
    }
}

impl TryFrom<Value> for Time {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<Time> for Value {
    fn from(time: Time) -> Self {
        match time {
            Time::Bare(number) => json!(number),
            Time::Seconds(_) => json!(time.to_string()),
        }
    }
}
