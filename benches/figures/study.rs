//! A fleet study against figures that can be worked out, and the time that one takes for a real day.

#[path = "../../tests/it/study/worked.rs"]
mod worked;

use std::fs;

use anyhow::Result;

use crate::measure::{gridtick, heading, once};
use crate::shared_data;

const VEHICLE: &str = "{length: 0.9, width: 0.6, speed: 1.5, acceleration: 0.5, turn_rate: 45, \
    reverses: false, margin: 0.05, battery: {hours: 8, charge_hours: 1}}";

pub(crate) fn main(only: &str) -> Result<()> {
    heading("A study against worked figures", &["Site", "Simulated", "Worked out", "Apart"]);
    let rows: [(&str, &dyn Fn() -> [f64; 2]); 4] = [
        ("A loop with 1 vehicle, orders an hour", &|| worked::free_loop(1, 8.0)),
        ("A loop with 3 vehicles, orders an hour", &|| worked::free_loop(3, 8.0)),
        ("A single station at its most, orders an hour", &|| worked::full_station(8.0, 10)),
        ("A single station as M/G/1, mean lead time in s", &|| worked::random_arrivals(20_000)),
    ];
    for (name, figures) in rows.iter().filter(|row| row.0.contains(only)) {
        let [simulated, worked] = figures();
        let apart = 100.0 * (simulated / worked - 1.0);
        println!("| {name} | {simulated:.2} | {worked:.2} | {apart:+.1}% |");
    }
    if "intervals".contains(only) {
        let covered = worked::covered(200, 10, 2.0);
        println!("\nThe 95% intervals of {covered} of 200 studies hold the true rate.");
    }
    if "day".contains(only) { day() } else { Ok(()) }
}

fn day() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let vehicle = folder.path().join("vehicle.yaml");
    fs::write(&vehicle, VEHICLE)?;
    let mut command = gridtick();
    command.args("plan warehouse --json --threads 2 --runs 10".split(' '));
    command.args(["--stations", "tests/data/sheets/day-stations.csv"]);
    command.args(["--orders", "tests/data/sheets/day-orders.csv", "--vehicle"]).arg(vehicle);
    command.arg("--map").arg(shared_data()?.join("ros/nav2_warehouse/warehouse.yaml"));
    let study = once(command.arg("--report").arg(folder.path().join("report.html")))?;
    heading("A day of 1,239 orders on nav2_warehouse", &["Robots", "On time", "Seconds", "MB"]);
    let (robots, share) = (study.figure("enough_robots")?, 100.0 * study.figure("share_on_time")?);
    println!("| {robots} | {share:.1}% | {:.0} | {:.0} |", study.seconds, study.megabytes);
    Ok(())
}
