//! `gridtick plan vacuum`.

mod maps;
mod missions;
mod real_floor;
mod safety;
mod waypoints;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use gridtick::format::{Text, read_plan};
use gridtick::{Cell, Track};
use serde_json::{Value, json};

use crate::common::{Scratch, assert_refused, gridtick, json, shared_data, stdout, table};

const FLAT: &str = "examples/flat.yaml";

fn plan(flags: &str) -> Command {
    let mut command = gridtick();
    command.args(["plan", "vacuum", "--iterations", "50", "--threads", "1"]);
    command.args(flags.split_whitespace());
    command
}

fn plan_on(map: &Path, flags: &str) -> Command {
    let mut command = plan(flags);
    command.arg("--map").arg(map);
    command
}

/// A ROS map in which `.` is white and all else is black.
fn ros_map(scratch: &Scratch, name: &str, resolution: f64, origin: &str, rows: &[&str]) -> PathBuf {
    let mut image = format!("P5 {} {} 255\n", rows[0].len(), rows.len()).into_bytes();
    image.extend(rows.concat().bytes().map(|symbol| if symbol == b'.' { 254 } else { 0 }));
    scratch.file(&format!("{name}.pgm"), image);
    let keys = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
    let yaml = format!("image: {name}.pgm\nresolution: {resolution}\norigin: [{origin}]\n{keys}");
    scratch.file(&format!("{name}.yaml"), yaml)
}

fn tracks(path: &Path) -> Vec<Track> {
    read_plan(&Text::open(path).unwrap()).unwrap().tracks
}

fn visited(path: &Path) -> BTreeSet<Cell> {
    tracks(path).iter().flat_map(Track::cells).collect()
}

#[track_caller]
fn assert_has(object: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&object[key], value, "{key} of {object}");
    }
}

#[test]
fn reports_the_route_the_bound_and_what_is_out_of_reach() {
    let input = "3 6\n0 0 1\n0 0 0 0 1 0\n0 0 0 0 1 0\n0 0 0 0 1 1\n";
    assert_has(
        &json(plan("").write_stdin(input), 0),
        &json!({"solved": true, "robots": 1, "reachable": 12, "covered": 12, "moves": 11,
            "turns": 4, "makespan": 11, "lower_bound": 11, "unreachable": 2}),
    );
    assert_eq!(json(plan("--return").write_stdin(input), 0)["moves"], 12);
}

#[test]
fn a_start_that_is_shut_in_gets_a_warning() {
    let output = plan("--json").write_stdin("1 5\n0 0 1\n0 1 0 0 0\n").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("can reach only 1 of the 4 cells"));
}

#[test]
fn a_teams_plan_passes_the_audit_and_repeats() {
    let scratch = Scratch::new();
    let paths = ["one.json", "two.json"].map(|name| scratch.path(name));
    for path in &paths {
        stdout(plan("--map examples/flat.yaml --robots 4 --return --out").arg(path), 0);
    }
    assert_has(&json(gridtick().arg("audit").arg(&paths[0]), 0), &json!({"ok": true, "robots": 4}));
    assert!(tracks(&paths[0]).iter().all(|track| track.end() == track.start()));
    assert_eq!(tracks(&paths[0]), tracks(&paths[1]));
}

#[test]
fn zones_keep_outs_and_clearance_pick_the_floor() {
    let scratch = Scratch::new();
    let map = ros_map(&scratch, "room", 1.0, "0, 0, 0", &["......"; 5]);
    // One black pixel, from x 2.0 to 2.75 and from y 1.75 to 2.5.
    let mask = ros_map(&scratch, "mask", 0.75, "1.25, 1, 0", &[".@", ".."]);
    let picture = scratch.file("mask.pbm", format!("P1 6 5 {}", "000011".repeat(5)));
    let out = scratch.path("plan.json");
    for (flags, file, cells, avoided) in [
        ("--zone 3,5,1,4 --zone 0,0,0,0", None, 7, None),
        ("--zone-xy 3.6,0,9,2.4", None, 4, None),
        ("--zone", Some(&mask), 1, None),
        ("--zone", Some(&picture), 10, None),
        ("--keep-out 0,0,3,2", None, 18, Some(Cell::new(0, 0))),
        ("--keep-out-xy 1,1,3,2.1", None, 26, Some(Cell::new(2, 2))),
        ("--keep-out", Some(&mask), 28, Some(Cell::new(3, 2))),
        ("--start 0,0 --keep-out 0,2,4,2", None, 10, Some(Cell::new(0, 3))),
        ("--clearance 0.2", None, 12, Some(Cell::new(0, 1))),
    ] {
        let mut command = plan(flags);
        let result = json(command.args(file).arg("--map").arg(&map).arg("--out").arg(&out), 0);
        assert_has(&result, &json!({"reachable": cells, "covered": cells}));
        assert!(avoided.is_none_or(|cell| !visited(&out).contains(&cell)), "{flags}");
        stdout(gridtick().arg("audit").arg(&out), 0);
    }
}

#[test]
fn resuming_twice_cleans_the_rest_and_ends_on_the_docks() {
    let scratch = Scratch::new();
    let paths = ["0.json", "1.json", "2.json"].map(|name| scratch.path(name));
    stdout(plan("--map examples/flat.yaml --robots 2 --return --out").arg(&paths[0]), 0);
    let mut left = visited(&paths[0]);
    for pair in paths.windows(2) {
        let result =
            json(plan("--at 20 --return --resume").arg(&pair[0]).arg("--out").arg(&pair[1]), 0);
        for (before, after) in tracks(&pair[0]).iter().zip(tracks(&pair[1])) {
            before.cells().take(21).for_each(|cell| _ = left.remove(&cell));
            assert_eq!((before.cells().nth(20), before.end()), (Some(after.start()), after.end()));
        }
        assert_eq!(result["covered"], left.len());
        assert!(visited(&pair[1]).is_superset(&left) && result["metres"].is_number());
    }
}

#[test]
fn robots_find_their_first_docks_after_being_moved_or_resumed_twice() {
    let scratch = Scratch::new();
    let [first, second, last] = ["first", "second", "last"].map(|name| scratch.path(name));
    json(
        plan_on(Path::new(FLAT), "--start 1,1 --start 4,31 --start 29,14").arg("--out").arg(&first),
        0,
    );
    json(plan("--at 40 --resume").arg(&first).arg("--out").arg(&second), 0);
    for (starts, docks) in [
        ("", &[(1, 1), (4, 31), (29, 14)][..]),
        ("--start 21,38 --start 5,17 --start 12,39", &[(1, 1), (4, 31), (29, 14)]),
        ("--start 28,14 --start 12,39", &[(29, 14), (4, 31)]),
    ] {
        json(
            plan(&format!("{starts} --return --at 30 --resume"))
                .arg(&second)
                .arg("--out")
                .arg(&last),
            0,
        );
        let ends: Vec<_> =
            tracks(&last).iter().map(|track| (track.end().row, track.end().col)).collect();
        assert_eq!(ends, docks, "{starts}");
    }
}

#[test]
fn a_team_whose_way_back_is_barred_finds_another() {
    let scratch = Scratch::new();
    let (before, after) = (Path::new("tests/data/resume25.json"), scratch.path("plan.json"));
    let mut command = gridtick();
    command.args(
        "plan vacuum --at 49 --return --keep-out 4,23,4,23 --first --time-limit 600".split(' '),
    );
    json(command.arg("--resume").arg(before).arg("--out").arg(&after), 0);
    assert!(tracks(&after).iter().map(Track::end).eq(tracks(before).iter().map(Track::start)));
    assert!(!visited(&after).contains(&Cell::new(4, 23)));
}

#[test]
fn a_crowded_team_keeps_to_what_is_forbidden_and_counts_its_rings() {
    let scratch = Scratch::new();
    let (map, out) = (scratch.file("room.txt", "........\n".repeat(8)), scratch.path("plan.json"));
    for forbid in ["", "--forbid ring", "--forbid following", "--forbid ring --forbid following"] {
        let result = json(
            plan_on(&map, &format!("--robots 30 --return {forbid}")).arg("--out").arg(&out),
            0,
        );
        let audit = json(gridtick().arg("audit").arg(&out).args(forbid.split_whitespace()), 0);
        assert_eq!(result["rings"], audit["counts"]["ring"], "{forbid}");
        assert!(forbid.is_empty() || result["rings"] == 0, "{forbid}");
    }
}

#[test]
fn a_plan_for_less_than_the_map_passes_an_audit_on_the_whole_map_and_is_resumed_on_no_more() {
    let scratch = Scratch::new();
    let [path, rest] = ["plan.json", "rest.json"].map(|name| scratch.path(name));
    for flags in ["--keep-out 10,10,14,14", "--clearance 0.1"] {
        json(plan_on(Path::new(FLAT), flags).arg("--out").arg(&path), 0);
        assert_eq!(json(gridtick().arg("audit").arg(&path).arg("--map").arg(FLAT), 0)["ok"], true);
        let mut resumed = plan_on(Path::new(FLAT), "--at 10");
        json(resumed.arg("--resume").arg(&path).arg("--out").arg(&rest), 0);
        let [before, after] =
            [&path, &rest].map(|path| read_plan(&Text::open(path).unwrap()).unwrap());
        assert_eq!((after.floor, after.frame), (before.floor, before.frame), "{flags}");
    }
}

#[test]
fn a_zone_holds_the_centres_on_its_edge_and_must_be_within_reach() {
    assert_eq!(
        json(&mut plan_on(Path::new(FLAT), "--zone-xy -1.55,7.65,-1.25,7.35"), 0)["covered"],
        4
    );
    assert_refused(
        &mut plan_on(Path::new(FLAT), "--keep-out 0,10,40,10 --zone 1,1,3,3"),
        &["cut every start off"],
    );
}

#[test]
fn bad_requests_are_refused() {
    let scratch = Scratch::new();
    let map = ros_map(&scratch, "room", 1.0, "0, 0, 0", &["..@", "..."]);
    for (flags, cause) in [
        ("--start 0,2", "(0, 2) is on a wall"),
        ("--start 1,1 --start 1,1", "robots 0 and 1 both start on (1, 1)"),
        ("--start-xy 2.5,1.9", "the nearest floor is 1.08 m away, at 1.500,1.500"),
        ("--start-xy -3,0", "off the map"),
        ("--robots 6", "room for 5 robots"),
        ("--robots 1 --start 0,0 --start 0,1", "too small for 2 starts"),
        ("--start 0,0 --keep-out 0,0,0,1", "in a keep-out"),
        ("--zone 7,7,9,9", "holds no floor"),
        ("--zone 0.5,0,1,1", "for metres, add -xy"),
        ("--zone no-such-mask.yaml", "cannot read it"),
        ("--zone examples/warehouse.map", "the map 2 by 3"),
        ("--clearance 5", "leaves no floor"),
        ("--waypoints route.csv --goal follow-path", "a --goal is YAML"),
        ("--waypoints route.csv --spacing 0.001", "a hundredth of a cell"),
        ("--turn-cost -1", "0 or more"),
        ("--turn-cost 1e9", "from 0 to 100"),
        ("--waypoints route.txt", ".csv or .yaml"),
        ("--clearance 0 --waypoints no/such/route.csv", "cannot write"),
    ] {
        assert_refused(&mut plan_on(&map, flags), &[cause]);
    }
    for flags in ["--clearance 0.1", "--start-xy 1,1", "--zone-xy 0,0,1,1"] {
        assert_refused(&mut plan_on("examples/warehouse.map".as_ref(), flags), &["no scale"]);
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn beats_both_peers_on_the_public_maps() {
    let data = shared_data();
    for row in table(Path::new("benches/figures/peers/coverage.tsv")) {
        let figure = |name: &str| row[name].parse::<f64>().unwrap();
        let result = json(&mut plan_on(&data.join(&row["map"]), "--turn-cost 0"), 0);
        assert_eq!(result["covered"].to_string(), row["cells"]);
        let ratio = result["moves"].as_f64().unwrap() / (figure("cells") - 1.0);
        assert!(ratio < figure("spiral_ratio").min(figure("estc_ratio")), "{row:?}: {ratio}");
    }
}

#[test]
fn more_robots_help_in_a_maze_and_a_corridor() {
    let makespan = |map: &str, flags: &str| {
        let mut command = gridtick();
        command.args([
            "plan",
            "vacuum",
            "--first",
            "--map",
            &format!("tests/data/crowds/{map}.map"),
        ]);
        json(command.args(flags.split_whitespace()), 0)["makespan"].as_u64().unwrap()
    };
    assert_eq!(makespan("corridor", "--robots 10"), 999);
    // A tour of the maze has 10,400 moves.
    assert!(makespan("maze101", "--robots 100") <= 125);
}
