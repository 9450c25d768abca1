//! `gridtick check`.

use assert_cmd::Command;
use serde_json::Value;

use super::{CARRIER, lif, sample};
use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

fn check(scratch: &Scratch, layout: &str, vehicle: &str) -> Command {
    let mut command = gridtick();
    command.args(["check", "--layout"]).arg(scratch.file("site.lif.json", layout));
    command.arg("--vehicle").arg(scratch.file("vehicle.yaml", vehicle));
    command
}

fn texts<'a>(report: &'a Value, kind: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|own| own["kind"] == kind).map(|own| own["text"].as_str().unwrap()).collect()
}

const RING: [&str; 4] = ["A B", "B C", "C D", "D A"];
const CORNERS: [&str; 4] = ["A 0 0", "B 10 0", "C 10 10", "D 0 10"];

#[test]
fn it_says_why_a_station_is_out_of_reach() {
    let scratch = Scratch::new();
    let other = r#""vehicleTypeId": "other""#;
    for (edges, why) in [
        (&[][..], "by no lane"),
        (&["B X"], "no way back"),
        (&["X B"], "no way in"),
        (&[&format!("B X {other}"), &format!("X B {other}")], "another vehicle type"),
        (&["B X", r#"X B "vehicleOrientation": 3.1416"#], "does not reverse"),
        (&[r#"B X "rotationAtEndNodeAllowed": "NONE""#, "X B"], "cannot turn"),
    ] {
        let layout = lif(&[&CORNERS[..], &["X 15 0"]].concat(), &[&RING, edges].concat());
        let report = json(&mut check(&scratch, &layout, CARRIER), 1);
        assert_eq!(report["out_of_reach"], serde_json::json!(["X"]));
        assert!(texts(&report, "out_of_reach")[0].contains(why), "{report}");
        assert_eq!(
            texts(&report, "no_turning").iter().any(|own| own.contains("`X`")),
            why == "cannot turn"
        );
        if ["does not reverse", "cannot turn"].contains(&why) {
            json(&mut check(&scratch, &layout, &CARRIER.replace('}', ", reverses: true}")), 0);
        }
    }
    let line = lif(&["A 0 0", "b 5 0"], &["A b"]);
    assert!(stdout(&mut check(&scratch, &line, CARRIER), 1).contains("no round trip"));
}

#[test]
fn it_finds_single_file_and_what_stands_in_the_way() {
    let scratch = Scratch::new();
    // A corridor with a bay by its middle, which is too shallow to pass in until it is moved.
    let corridor = |depth: f64| {
        let nodes = ["A 0 0", "m 4 0", "j 10 0", "B 20 0", &format!("P 10 {depth}")];
        let layout = lif(&nodes, &["A m", "m A", "m j", "j m", "j B", "B j", "j P", "P j"]);
        let mut command = check(&scratch, &layout, CARRIER);
        json(command.arg("--stations").arg(scratch.file("s.csv", "name,kind\nP,park")), 0)
    };
    let (shallow, deep) = (corridor(0.6), corridor(2.0));
    let blocked = "`P` is in the way of 100% of trips, and cuts off 1 station.";
    assert_eq!(texts(&shallow, "parking_blocks_lane"), [blocked]);
    assert_eq!(texts(&deep, "parking_blocks_lane").len(), 0);
    assert_eq!(shallow["most_robots"], 1);
    assert!(deep["most_robots"].as_u64() >= Some(2));
    let stretches = texts(&deep, "single_file");
    assert_eq!(stretches.len(), 2);
    assert!(stretches.contains(&"10.0 m from `A` (0.0, 0.0) to `j` (10.0, 0.0) is single file."));

    let ring = json(&mut check(&scratch, &lif(&CORNERS, &RING), CARRIER), 0);
    assert_eq!(
        (texts(&ring, "single_file").len(), texts(&ring, "station_blocks_lane").len()),
        (0, 4)
    );
    assert!(texts(&ring, "station_blocks_lane")[0].contains("50% of trips, and cuts off 2"));
}

#[test]
fn it_says_whether_the_chargers_are_enough() {
    let scratch = Scratch::new();
    let with = |battery: &str, sheet: &str| {
        let vehicle = CARRIER.replace('}', &format!(", battery: {{{battery}}}}}"));
        let mut command = check(&scratch, &lif(&CORNERS, &RING), &vehicle);
        json(command.arg("--stations").arg(scratch.file("s.csv", sheet)), 0)
    };
    let none = with("hours: 8, charge_hours: 1", "name,kind\nA,pick");
    assert!(texts(&none, "charging")[0].contains("No charger"));
    let few = with("hours: 2, charge_hours: 1", "name,kind\nA,charger");
    assert!(
        few["robots_charged"] == 3 && texts(&few, "charging")[0].contains("at most 3"),
        "{few}"
    );
    let enough = with("hours: 99, charge_hours: 1", "name,kind\nA,charger");
    assert!(enough["robots_charged"] == 100 && texts(&enough, "charging").is_empty());
}

#[test]
fn it_saves_lif_and_a_drawing_and_says_what_others_would_miss() {
    let scratch = Scratch::new();
    let (out, page) = (scratch.path("out.lif.json"), scratch.path("site.html"));
    let site = || check(&scratch, &sample("plant.xml"), CARRIER);
    let saved = site().arg("--out").arg(&out).arg("--replay").arg(&page).assert().code(0);
    assert!(String::from_utf8_lossy(&saved.get_output().stderr).contains("no place for 3 blocks"));
    assert!(std::fs::read_to_string(page).unwrap().starts_with("<!doctype html>"));
    let first = json(&mut site(), 0);
    assert_refused(site().arg("--out").arg(scratch.path("site.lif.json")), &["site.lif.json"]);
    assert_refused(site().arg("--out").arg(scratch.path("out.xml")), &["writes LIF"]);
    let again = json(&mut check(&scratch, &std::fs::read_to_string(out).unwrap(), CARRIER), 0);
    for key in ["nodes", "edges", "stations", "most_robots", "findings"] {
        assert_eq!(again[key], first[key]);
    }
}

#[test]
fn the_example_site_holds_a_fleet_as_a_layout_and_as_a_map() {
    let map = "--map examples/site/map.yaml --stations examples/site/stations.csv";
    let site = |flags: &str| {
        let mut command = gridtick();
        command.args(["check", "--vehicle", "examples/site/vehicle.yaml"]).args(flags.split(' '));
        command
    };
    for flags in ["--layout examples/site/layout.lif.json", map] {
        let report = json(&mut site(flags), 0);
        assert!(report["most_robots"].as_u64() >= Some(14) && report["chargers"] == 3, "{report}");
    }
    assert_refused(&mut site(&format!("{map} --tile 1")), &["--tile counts in cells"]);
    assert_refused(&mut site("--map examples/warehouse.map"), &["has a scale"]);
    assert_refused(&mut site("--layout examples/site/map.yaml"), &["give it with --map"]);
    assert_refused(&mut site("--map examples/site/layout.lif.json"), &["give it with --layout"]);
}

#[test]
fn a_site_with_no_stations_is_tried_between_its_ends() {
    let line = lif(&["a 0 0", "b 10 0", "c 20 0"], &["a b", "b a", "b c", "c b"]);
    let report = json(&mut check(&Scratch::new(), &line, CARRIER), 0);
    assert_eq!(texts(&report, "no_work").len(), 1);
    assert!(report["stations"] == 0 && report["most_robots"] == 1, "{report}");
}
