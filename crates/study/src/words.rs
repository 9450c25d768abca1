//! Numbers as a report gives them.

use gridtick_core::message::counted;

/// A length of time in the unit that suits it, such as `45 s`, `7.5 min` or `8 h`.
pub fn time(seconds: f64) -> String {
    let (number, unit) = time_like(seconds, seconds);
    format!("{number}{unit}")
}

/// The number and the unit of `seconds`, in the unit that suits the time `like`.
pub(crate) fn time_like(seconds: f64, like: f64) -> (f64, &'static str) {
    match like.abs() {
        ..120.0 if seconds.abs() < 10.0 => (trimmed(seconds), " s"),
        ..120.0 => (seconds.round(), " s"),
        ..5400.0 => (trimmed(seconds / 60.0), " min"),
        _ => (trimmed(seconds / 3600.0), " h"),
    }
}

/// To one decimal, which is left out if it is 0.
pub(crate) fn trimmed(number: f64) -> f64 {
    // Adding 0 takes the sign off a zero.
    (number * 10.0).round() / 10.0 + 0.0
}

/// A share, such as `97.5%`.
pub fn percent(share: f64) -> String {
    // Only a whole is called 100%.
    let most = if share < 1.0 { 99.9 } else { f64::MAX };
    format!("{}%", trimmed(100.0 * share).min(most))
}

pub(crate) fn robots(count: usize) -> String {
    counted(count as u64, "robot")
}

/// To the digits that a report keeps.
pub(crate) fn round(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

/// `part` of `whole`, or 0 of nothing.
pub(crate) fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { round(part / whole) } else { 0.0 }
}

/// How numbers are shown. In CSV they are bare: seconds, and shares from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Text,
    Number,
    Share,
    /// A difference of shares.
    Points,
    Seconds,
}

impl Unit {
    /// `value`, to be read beside the value `like`.
    pub(crate) fn spell(self, value: f64, like: f64) -> String {
        match self {
            Self::Share => percent(value),
            Self::Points => trimmed(100.0 * value).to_string(),
            Self::Seconds => {
                let (number, unit) = time_like(value, like);
                format!("{number}{unit}")
            }
            Self::Text | Self::Number => trimmed(value).to_string(),
        }
    }

    /// The ends of an interval, without the unit that its mean has.
    pub(crate) fn range(self, ends: [f64; 2], like: f64) -> String {
        let bare =
            |end| self.spell(end, like).trim_end_matches(|c: char| !c.is_ascii_digit()).to_owned();
        ends.map(bare).join(" to ")
    }
}
