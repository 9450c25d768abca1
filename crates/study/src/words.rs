//! Numbers as a report gives them.

use gridtick_core::message::counted;

/// A length of time in the unit that suits it, such as `45 s`, `7.5 min` or `8 h`.
pub fn time(seconds: f64) -> String {
    match seconds.abs() {
        ..10.0 => format!("{} s", trimmed(seconds)),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{} min", trimmed(seconds / 60.0)),
        _ => format!("{} h", trimmed(seconds / 3600.0)),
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
