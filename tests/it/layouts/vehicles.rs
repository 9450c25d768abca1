//! Vehicles' files.

use gridtick_core::layout::{Body, Vehicle};
use serde_json::json;

use super::{Site, assert_near, sample};

fn site(vehicle: &str) -> Site {
    Site::new(&sample("route.geojson")).vehicle(vehicle)
}

fn one(site: Site) -> Vehicle {
    let [vehicle] = site.load().vehicles.try_into().unwrap();
    vehicle
}

#[test]
fn each_default_is_named_and_no_given_figure_is() {
    let least = one(site("radius: 0.4\nspeed: 1.5\nacceleration: 0.7"));
    let defaults = least.defaults.join(", ");
    for part in
        ["braking 0.7 m/s²", "turn_rate 45°/s", "margin 0.05 m", "reverses false", "no battery"]
    {
        assert!(defaults.contains(part), "{defaults}");
    }
    assert!(!defaults.starts_with("acceleration"));
    let whole = one(site(
        "{length: 1, width: 0.5, margin: 0, speed: 2, reverse_speed: 1, acceleration: 1, braking: 2, turn_rate: 90,
          turn_acceleration: 180, battery: {hours: 8, charge_hours: 1, idle_hours: 40}}",
    ));
    assert_eq!((whole.defaults.len(), whole.reverse_speed), (0, Some(1.0)));
    assert_near(whole.turn_seconds(std::f64::consts::PI), 2.5, 1e-9);
}

#[test]
fn several_kinds_may_be_in_one_file_or_in_many() {
    let (tug, cart) = ("radius: 0.3, speed: 1, share: 3", "radius: 0.4, speed: 2");
    let list = format!("- {{name: tug, {tug}}}\n- {{name: cart, {cart}}}");
    let mut apart = site(&format!("{{name: tug, {tug}}}")).with("cart", &format!("{{{cart}}}"));
    apart.options["vehicle"] = json!(["vehicle", "cart"]);
    for site in [
        site(&list),
        site(&format!("vehicles:\n{list}")),
        site(&format!("tug: {{{tug}}}\ncart: {{{cart}}}")),
        site(&list.replace("- ", "---\n")),
        apart,
    ] {
        let kinds: Vec<_> =
            site.load().vehicles.into_iter().map(|own| (own.name, own.share)).collect();
        assert_eq!(kinds, [("tug".into(), 3), ("cart".into(), 1)]);
    }
    site(&list.replace("cart", "tug")).assert_refused(&["two kinds", "`tug`"]);
}

#[test]
fn a_faulty_vehicle_is_refused_with_its_remedy() {
    for (file, parts) in [
        ("radius: 0.3\nspeed: 1\nacceleraton: 1", &["vehicle:3:", "nearest is `acceleration`"][..]),
        ("radius: 0.3\nmax_speed: 1", &["nearest is `speed`"]),
        ("radius: 0.3\nspeed: 1\nbattery: {hour: 8}", &["nearest is `hours`"]),
        ("radius: 0.3\nspeed: 1\nbattery: {hours: 8}", &["`charge_hours`"]),
        ("radius: 0.3\nspeed: 1\nspeed: 2", &["twice"]),
        ("radius: 0.3\nspeed: 5 km/h", &["vehicle:2:", "no unit"]),
        ("length: 900\nwidth: 600\nspeed: 1", &["`length`", "900"]),
        ("length: 0.9\nspeed: 1", &["`width`"]),
        ("radius: 0.3\nlength: 1\nspeed: 1", &["not both"]),
        ("radius: 0.3\nspeed: 1\nshare: 0.7", &["70%"]),
        ("", &["expected a vehicle"]),
        (&sample("arc.lif.json"), &["looks like a layout"]),
    ] {
        site(file).assert_refused(parts);
    }
}

#[test]
fn a_fleet_file_gives_a_battery_by_its_systems() {
    let runner = one(site(&sample("fleet.yaml")));
    let figures = (runner.body, runner.margin, runner.reverse_speed, runner.turn_acceleration);
    assert_eq!(figures, (Body::Disc { radius: 0.4 }, 0.15, Some(1.0), Some(1.5)));
    // 1,200 Wh, over 21.9 W and 98.1 W.
    let battery = runner.battery.unwrap();
    assert_near(battery.hours, 10.0, 1e-9);
    assert_near(battery.charge_hours, 2.0, 1e-9);
    assert!(runner.defaults.iter().any(|own| own.contains("1200 Wh")));
}

#[test]
fn a_factsheet_of_either_version_is_read_and_may_be_completed() {
    let old = sample("factsheet.json");
    let renames = [
        ("speedMax", "maximumSpeed"),
        ("accelerationMax", "maximumAcceleration"),
        ("decelerationMax", "maximumDeceleration"),
        ("agvGeometry", "mobileRobotGeometry"),
        ("polygonPoints", "vertices"),
    ];
    let new = renames.iter().fold(old.clone(), |sheet, (from, to)| sheet.replace(from, to));
    let lifter = one(site(&old));
    assert_eq!(lifter.body, Body::Rectangle { length: 1.6, width: 0.7 });
    assert_eq!((lifter.speed, lifter.acceleration, lifter.braking), (1.2, 0.4, 0.8));
    assert_eq!(one(site(&new)), lifter);

    let empty =
        r#"{"serialNumber": "7", "physicalParameters": {"speedMax": 2, "length": 0, "width": 0}}"#;
    site(empty).assert_refused(&["a size", "`from:`"]);
    let completed = one(site("from: sheet\nradius: 0.5").with("sheet", empty));
    assert_eq!((completed.body, completed.speed), (Body::Disc { radius: 0.5 }, 2.0));
}
