//! What a study rests on, in words.

use std::path::Path;

use gridtick_core::layout::{Body, StationKind, Vehicle};
use gridtick_core::message::counted;
use gridtick_study::{Assumption, Question, Target, percent, time};

use super::PlanWarehouse;

/// A report gets passed around, and should not tell where its maker keeps their files.
pub(super) fn file_name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The target, the orders and the runs. A list has so many `lines`, and its last release at `last`.
pub(super) fn demand(
    request: &PlanWarehouse,
    question: &Question,
    (lines, last): (u64, f64),
    seconds: Option<f64>,
) -> [Assumption; 3] {
    let (sizing, Target { share, .. }) = (&request.sizing, question.target);
    let mark =
        if sizing.share.is_none() && sizing.within.is_none() { " (the default)" } else { "" };
    let (target, orders) = match (&question.listed, &request.source.orders) {
        (Some(listed), Some(path)) => {
            let grown =
                request.source.growth.map_or(String::new(), |factor| format!(", times {factor}"));
            let cut = match listed.after_end {
                0 => String::new(),
                count => format!(
                    " The runs end before {count} of them come in, and those count as missed."
                ),
            };
            let when = if last > 0.0 {
                format!("over {}", time(last))
            } else {
                "all at the start".to_owned()
            };
            let (count, lines) = (counted(listed.orders, "order"), counted(lines, "line"));
            let orders =
                format!("{count} of {lines}, {when}, from {}{grown}.{cut}", file_name(path));
            (question.target.words(listed.orders, listed.with_due), orders)
        }
        _ if request.source.problem.is_some() => (
            format!("{} of the most tasks an hour", percent(share)),
            "The problem's own tasks.".to_owned(),
        ),
        _ => (
            format!("{} of the most orders an hour", percent(share)),
            "Endless, each from a random pick station to a random drop station.".to_owned(),
        ),
    };
    let length = seconds
        .map_or("until the orders are finished".to_owned(), |it| format!("for {}", time(it)));
    let runs = format!(
        "{} for each size, {length}, with seed {}. Every size gets the same random numbers.",
        question.runs, question.seed
    );
    [("Target", format!("{target}{mark}.")), ("Orders", orders), ("Runs", runs)]
        .map(|(about, words)| Assumption::new(about, words))
}

/// From each station's kind and time.
pub(super) fn stations(
    all: &(impl Iterator<Item = (StationKind, f64)> + Clone),
    has_batteries: bool,
) -> Assumption {
    let kinds = [
        (StationKind::Pick, "for picks"),
        (StationKind::Drop, "for drops"),
        (StationKind::Any, "for picks and drops"),
    ];
    let times = |kind: StationKind| all.clone().filter(move |it| it.0 == kind).map(|it| it.1);
    let mut parts = Vec::new();
    for (kind, what) in kinds {
        let Some((least, most)) = times(kind).reduce(f64::min).zip(times(kind).reduce(f64::max))
        else {
            continue;
        };
        let (count, mean) =
            (times(kind).count(), times(kind).sum::<f64>() / times(kind).count() as f64);
        let takes = if most > least {
            format!("{} to {} ({} on average)", time(least), time(most), time(mean))
        } else {
            time(least)
        };
        parts.push(format!("{count} {what}, taking {takes}"));
    }
    parts.extend(
        has_batteries.then(|| counted(times(StationKind::Charger).count() as u64, "charger")),
    );
    Assumption::new(
        "Stations",
        if parts.is_empty() { "None.".to_owned() } else { parts.join("; ") + "." },
    )
}

pub(super) fn vehicles(kinds: &[Vehicle]) -> Assumption {
    let figure = |value: f64| (value * 1000.0).round() / 1000.0;
    let words = |vehicle: &Vehicle| {
        let name = if kinds.len() > 1 {
            format!("{}, with a share of {}: ", vehicle.name, vehicle.share)
        } else {
            String::new()
        };
        let body = match vehicle.body {
            Body::Disc { radius } => format!("{} m across", figure(2.0 * radius)),
            Body::Rectangle { length, width } => {
                format!("{} by {} m", figure(length), figure(width))
            }
        };
        let [margin, speed, gain, loss, turn] = [
            vehicle.margin,
            vehicle.speed,
            vehicle.acceleration,
            vehicle.braking,
            vehicle.turn_rate.to_degrees(),
        ]
        .map(figure);
        let reverses =
            if vehicle.reverse_speed.is_some() { "reverses" } else { "does not reverse" };
        let battery = vehicle.battery.map_or("It never has to charge.".to_owned(), |battery| {
            let [lasts, fills] =
                [battery.hours, battery.charge_hours].map(|hours| time(3600.0 * hours));
            format!("Its battery starts full, lasts {lasts} of work, and fills in {fills}.")
        });
        format!(
            "{name}{body}, with a margin of {margin} m. It drives at {speed} m/s, speeds up at {gain} m/s², brakes at {loss} m/s², turns at {turn}°/s, and {reverses}. {battery}"
        )
    };
    Assumption::new("Vehicle", kinds.iter().map(words).collect::<Vec<_>>().join(" "))
}
