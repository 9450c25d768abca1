//! One robot's battery drains and fills at its rates, and never runs flat.

use gridtick_core::layout::{Activity, Battery, Run, Span, StationKind};

use super::{Findings, RunFault, is_on_node};

/// How far rounding may move a battery's level in one span. An 8-hour battery gives it in 3 ms.
const ROUNDING: f64 = 1e-7;

pub(super) fn check(run: &Run, robot: usize, findings: &mut Findings) {
    let (journey, layout) = (&run.robots[robot], &run.layout);
    let battery = run.vehicles[journey.kind].battery;
    let mut was_flat = false;
    for span in &journey.spans {
        let mut add = |kind, time: f64, detail: String| {
            findings.add(kind, &[robot], (time, span.placement(layout, time)), detail);
        };
        let [first, last] = span.battery;
        let change = battery.map_or(0.0, |battery| change(&battery, span));
        let expected = (first + change).clamp(0.0, 1.0);
        let says =
            |verb| format!("its battery goes from {first:.6} to {last:.6}, {verb} {expected:.6}");
        if let Activity::Charge { station } = span.activity {
            let station = &layout.stations[station];
            let name = &station.name;
            if station.kind != StationKind::Charger {
                add(RunFault::Charge, span.start, format!("`{name}` is no charger"));
            } else if !station.nodes.iter().any(|&node| is_on_node(layout, node, span.from)) {
                add(RunFault::Charge, span.start, format!("it charges away from `{name}`"));
            } else if last > expected + ROUNDING {
                add(RunFault::Charge, span.start, says("and can reach"));
            } else if last < first - ROUNDING {
                add(RunFault::Drain, span.start, says("and should reach"));
            }
        } else if last > first + ROUNDING {
            add(RunFault::Charge, span.start, says("with no charger, and should reach"));
        } else if (last - expected).abs() > ROUNDING {
            add(RunFault::Drain, span.start, says("and should reach"));
        }
        if battery.is_some() && first.min(last) <= 0.0 && !was_flat {
            let seconds = span.end - span.start;
            let share = if first > 0.0 { first / (first - last).max(-change) } else { 0.0 };
            add(RunFault::Flat, span.start + seconds * share, "its battery is flat".into());
        }
        was_flat = last <= 0.0;
    }
}

/// What the span adds to the battery's level, if that neither fills nor empties.
fn change(battery: &Battery, span: &Span) -> f64 {
    let hours = (span.end - span.start) / 3600.0;
    match span.activity {
        Activity::Drive { .. } | Activity::Turn { .. } | Activity::Serve { .. } => {
            -hours / battery.hours
        }
        Activity::Charge { .. } => hours / battery.charge_hours,
        Activity::Broken => 0.0,
        Activity::Transit { .. } | Activity::Wait { .. } | Activity::Late | Activity::Idle => {
            battery.idle_hours.map_or(0.0, |idle| -hours / idle)
        }
    }
}
