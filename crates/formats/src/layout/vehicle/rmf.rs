//! The `rmf_fleet` of Open-RMF's fleet file.

use gridtick_core::Result;
use gridtick_core::layout::Battery;

use super::figures::Figures;
use super::tree::Tree;

const GRAVITY: f64 = 9.81;

pub(super) fn read(fleet: &Tree) -> Result<Figures> {
    let (radius, speed) = (fleet.number("profile.footprint")?, fleet.number("limits.linear.0")?);
    // No footprint may enter another robot's vicinity, and two margins make up that gap.
    let margin = fleet.number("profile.vicinity")?.zip(radius);
    let margin = margin.map(|(vicinity, radius)| ((vicinity - radius) / 2.0 * 1e6).round() / 1e6);
    let margin = margin.filter(|&margin| margin > 0.0);
    let (battery, battery_note) = battery(fleet, speed.unwrap_or(0.0))?.unzip();
    Ok(Figures {
        name: fleet.word("name")?,
        radius,
        margin,
        speed,
        reverses: fleet.flag("reversible")?,
        acceleration: fleet.number("limits.linear.1")?,
        turn_rate: fleet.number("limits.angular.0")?,
        turn_acceleration: fleet.number("limits.angular.1")?,
        battery,
        body_note: margin.map(|own| format!("margin {own} m (half of vicinity less footprint)")),
        battery_note,
        is_foreign: true,
        ..Figures::default()
    })
}

/// The battery of a robot that drives at `speed` all the time, and how that was worked out.
fn battery(fleet: &Tree, speed: f64) -> Result<Option<(Battery, String)>> {
    let [volts, capacity, current] = ["voltage", "capacity", "charging_current"]
        .map(|key| fleet.number(&format!("battery_system.{key}")));
    let (Some(volts), Some(capacity), Some(current)) = (volts?, capacity?, current?) else {
        return Ok(None);
    };
    let [mass, friction, ambient] = [
        "mechanical_system.mass",
        "mechanical_system.friction_coefficient",
        "ambient_system.power",
    ]
    .map(|path| fleet.number(path).map(Option::unwrap_or_default));
    let (energy, ambient, rolling) =
        (volts * capacity, ambient?, friction? * mass? * GRAVITY * speed);
    if fleet.flag("account_for_battery_drain")? == Some(false) || ambient + rolling <= 0.0 {
        return Ok(None);
    }
    let (hours, charge_hours) = (energy / (ambient + rolling), capacity / current);
    let note = format!(
        "battery {hours:.1} hours ({energy:.0} Wh over {ambient:.0} W ambient and {rolling:.0} W of friction at top speed) and {charge_hours:.1} charge_hours ({capacity} Ah at {current} A)"
    );
    let idle_hours = (ambient > 0.0).then(|| energy / ambient);
    Ok(Some((Battery { hours, charge_hours, idle_hours }, note)))
}
