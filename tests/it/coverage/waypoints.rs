//! Waypoints, and the goals of Nav2's actions.

use std::fs;
use std::path::Path;

use gridtick::{Cell, Track};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::{FLAT, assert_has, ros_map, tracks};
use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

/// Plans for a robot that fits inside a cell.
fn plan_on(map: &Path, flags: &str) -> assert_cmd::Command {
    super::plan_on(map, &format!("--clearance 0 {flags}"))
}

#[test]
fn waypoints_are_the_corners_in_the_maps_frame() {
    let scratch = Scratch::new();
    let map = ros_map(&scratch, "hall", 0.5, "-1, 2, 0", &["...", "@@."]);
    let (csv, yaml) = (scratch.path("route.csv"), scratch.path("route.yaml"));
    let result = json(plan_on(&map, "--start-xy -0.9,2.9").arg("--waypoints").arg(&csv), 0);
    assert_has(&result, &json!({"starts": [[0, 0]], "metres": 1.5, "square_metres": 1.0}));
    assert_eq!(
        fs::read_to_string(&csv).unwrap(),
        "x,y,yaw\n-0.75,2.75,0.0\n0.25,2.75,-1.570796\n0.25,2.25,-1.570796\n"
    );

    let turned = ros_map(&scratch, "turned", 0.5, "0, 0, 1.5707963268", &["...", "@@."]);
    let frame_id = "robot: \"1\"/map";
    stdout(
        plan_on(&turned, "--apply-yaw").args(["--frame-id", frame_id, "--waypoints"]).arg(&yaml),
        0,
    );
    let path: Value = serde_saphyr::from_str(&fs::read_to_string(yaml).unwrap()).unwrap();
    assert_eq!(path["header"], json!({"stamp": {"sec": 0, "nanosec": 0}, "frame_id": frame_id}));
    let pose = json!({"position": {"x": -0.75, "y": 1.25, "z": 0.0},
        "orientation": {"x": 0.0, "y": 0.0, "z": 0.0, "w": 1.0}});
    assert_eq!(path["poses"][2], json!({"header": path["header"], "pose": pose}));
}

#[test]
fn a_teams_waypoints_give_every_tick_of_its_plan() {
    let scratch = Scratch::new();
    let rows = ["@@@@.@@@@", "@@@@.@@@@", ".........", "@@@@.@@@@", "....@@@@@"];
    let (map, out) = (ros_map(&scratch, "cross", 1.0, "0, 0, 0", &rows), scratch.path("plan.json"));
    let mut command = plan_on(&map, "--start 2,3 --start 1,4 --start 0,4 --return");
    stdout(command.arg("--out").arg(&out).arg("--waypoints").arg(scratch.path("team.csv")), 0);
    for (robot, track) in tracks(&out).iter().enumerate() {
        let mut reader =
            csv::Reader::from_path(scratch.path(&format!("team-{robot}.csv"))).unwrap();
        assert_eq!(
            reader.headers().unwrap(),
            vec!["x", "y", "yaw", "tick", "move", "after_robot", "after_move"]
        );
        let mut replayed = Track::new(track.start());
        let points: Vec<(f64, f64, f64, i32)> = reader.deserialize().map(Result::unwrap).collect();
        for pair in points.windows(2) {
            let ((x, y, _, from), (to_x, to_y, _, to)) = (pair[0], pair[1]);
            for tick in 1..=to - from {
                let share = f64::from(tick) / f64::from(to - from);
                let (x, y) = (x + (to_x - x) * share, y + (to_y - y) * share);
                replayed.visit(Cell::new(4 - y as i32, x as i32));
            }
        }
        assert_eq!(&replayed, track);
    }
}

/// A row of a team's CSV.
#[derive(serde::Deserialize)]
struct Row {
    x: f64,
    y: f64,
    #[serde(rename = "move")]
    moved: u64,
    after_robot: Option<usize>,
    after_move: Option<u64>,
}

/// Plans three robots that return through narrow passages, in cells of 1 m.
fn crossing_team(scratch: &Scratch, flags: &str, name: &str) {
    let rows = ["@@@@.@@@@", "@@@@.@@@@", ".........", "@@@@.@@@@", ".....@@@@"];
    let map = ros_map(scratch, "cross", 1.0, "0, 0, 0", &rows);
    let mut command =
        plan_on(&map, &format!("--start 2,4 --start 1,4 --start 0,4 --return {flags}"));
    command.arg("--out").arg(scratch.path("plan.json"));
    stdout(command.arg("--waypoints").arg(scratch.path(name)), 0);
}

fn team_rows(scratch: &Scratch) -> Vec<Vec<Row>> {
    let rows = |robot| {
        let reader = csv::Reader::from_path(scratch.path(&format!("team-{robot}.csv")));
        reader.unwrap().into_deserialize().map(Result::unwrap).collect()
    };
    (0..3).map(rows).collect()
}

/// Drives each robot by its rows alone, at speeds drawn from `seed`, and returns the least distance
/// between two of them.
fn closest_approach(team: &[Vec<Row>], seed: u64, keeps_waits: bool) -> f64 {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut robots: Vec<_> = team.iter().map(|rows| (0, [rows[0].x, rows[0].y])).collect();
    let (mut closest, mut turns) = (f64::INFINITY, Vec::new());
    loop {
        let may_go = |&robot: &usize| {
            team[robot].get(robots[robot].0 + 1).is_some_and(|next| {
                let after = next.after_robot.zip(next.after_move).filter(|_| keeps_waits);
                after.is_none_or(|(other, number)| team[other][robots[other].0].moved >= number)
            })
        };
        let able: Vec<usize> = (0..team.len()).filter(may_go).collect();
        if able.is_empty() {
            assert!(robots.iter().zip(team).all(|(robot, rows)| robot.0 + 1 == rows.len()));
            return closest;
        }
        if turns.last().is_none_or(|robot| !able.contains(robot)) {
            turns =
                vec![able[rng.next_u32() as usize % able.len()]; 1 + rng.next_u32() as usize % 20];
        }
        let robot = turns.pop().unwrap();
        let (reached, at) = &mut robots[robot];
        let Row { x, y, .. } = team[robot][*reached + 1];
        *at = [at[0] + (x - at[0]).clamp(-0.25, 0.25), at[1] + (y - at[1]).clamp(-0.25, 0.25)];
        *reached += usize::from((x - at[0]).hypot(y - at[1]) < 1e-9);
        let [x, y] = *at;
        let others = robots.iter().enumerate().filter(|&(other, _)| other != robot);
        closest = others.map(|(_, (_, at))| (at[0] - x).hypot(at[1] - y)).fold(closest, f64::min);
    }
}

#[test]
fn a_team_that_keeps_its_waits_stays_apart_at_any_speeds() {
    for flags in ["", "--spacing 0.5", "--spacing 2"] {
        let scratch = Scratch::new();
        crossing_team(&scratch, flags, "team.csv");
        let team = team_rows(&scratch);
        assert!((0..100).all(|seed| closest_approach(&team, seed, true) > 0.999), "{flags}");
        assert!((0..100).any(|seed| closest_approach(&team, seed, false) < 0.3), "{flags}");
    }
}

#[test]
fn a_teams_waits_are_those_of_its_graph_file() {
    let scratch = Scratch::new();
    crossing_team(&scratch, "", "team.csv");
    crossing_team(&scratch, "", "team.yaml");
    let mut execute = gridtick();
    execute.args(["execute", "--runs", "1", "--out", "-"]).arg(scratch.path("plan.json"));
    let graph: Value = serde_json::from_str(&stdout(&mut execute, 0)).unwrap();
    let waits = |moves: &Value| -> Vec<Value> {
        let waiting = moves.as_array().unwrap().iter().filter(|one| one.get("after").is_some());
        waiting
            .map(|one| json!([one["move"], one["after"]["robot"], one["after"]["move"]]))
            .collect()
    };
    for (robot, rows) in team_rows(&scratch).iter().enumerate() {
        let expected = waits(&graph["robots"][robot]["moves"]);
        let waiting = rows.iter().filter(|row| row.after_robot.is_some());
        let in_csv = waiting.map(|row| json!([row.moved, row.after_robot, row.after_move]));
        assert_eq!(in_csv.collect::<Vec<_>>(), expected);
        let yaml = fs::read_to_string(scratch.path(&format!("team-{robot}.yaml"))).unwrap();
        assert_eq!(waits(&serde_saphyr::from_str::<Value>(&yaml).unwrap()["poses"]), expected);
        assert!(!expected.is_empty());
    }
}

#[test]
fn a_file_that_is_left_from_a_larger_team_is_refused() {
    let scratch = Scratch::new();
    let team = |robots| {
        let mut command = plan_on(Path::new(FLAT), robots);
        command.arg("--waypoints").arg(scratch.path("r.csv"));
        command
    };
    stdout(&mut team("--robots 3"), 0);
    stdout(&mut team("--robots 3"), 0);
    assert_refused(&mut team("--robots 2"), &["r-2.csv is left from another plan", "delete"]);
}

/// What `flags` save as `name`, for a corridor of ten cells of 0.5 m that is driven from west to east.
fn corridor(flags: &str, name: &str) -> String {
    let scratch = Scratch::new();
    let map = ros_map(&scratch, "corridor", 0.5, "0, 0, 0", &[".........."]);
    stdout(plan_on(&map, flags).arg("--waypoints").arg(scratch.path(name)), 0);
    fs::read_to_string(scratch.path(name)).unwrap()
}

fn yaml(flags: &str) -> Value {
    serde_saphyr::from_str(&corridor(flags, "route.yaml")).unwrap()
}

fn eastings(poses: &Value) -> Vec<f64> {
    let easting = |pose: &Value| pose["pose"]["position"]["x"].as_f64().unwrap();
    poses.as_array().unwrap().iter().map(easting).collect()
}

#[test]
fn yaml_has_a_pose_in_every_cell_and_csv_the_corners_unless_a_spacing_is_given() {
    let every =
        |step: f64, count: i32| (0..count).map(|n| 0.25 + step * f64::from(n)).collect::<Vec<_>>();
    assert_eq!(eastings(&yaml("")["poses"]), every(0.5, 10));
    assert_eq!(eastings(&yaml("--spacing 0.3")["poses"]), every(0.25, 19));
    assert_eq!(eastings(&yaml("--spacing 100")["poses"]), [0.25, 4.75]);
    assert_eq!(corridor("", "route.csv"), "x,y,yaw\n0.25,0.25,0.0\n4.75,0.25,0.0\n");
    assert_eq!(
        corridor("--spacing 2.2", "route.csv"),
        "x,y,yaw\n0.25,0.25,0.0\n2.25,0.25,0.0\n4.25,0.25,0.0\n4.75,0.25,0.0\n"
    );
}

/// `path` and `poses` are the fields that each goal has in every release from Humble on.
#[test]
fn a_goal_has_just_the_field_that_its_action_needs() {
    assert_eq!(yaml("--goal follow-path --spacing 0.5"), json!({"path": yaml("")}));
    assert_eq!(eastings(&yaml("--goal follow-path")["path"]["poses"]).len(), 91);
    assert_eq!(yaml("--goal follow-waypoints"), json!({"poses": yaml("--spacing 100")["poses"]}));
}

#[test]
fn a_path_that_nav2_would_end_early_is_cut_into_goals() {
    let goals: Vec<Vec<f64>> = corridor("--return --goal follow-path --spacing 0.5", "goal.yaml")
        .split("---\n")
        .map(|goal| eastings(&serde_saphyr::from_str::<Value>(goal).unwrap()["path"]["poses"]))
        .collect();
    let out: Vec<f64> = (0..10).map(|cell| 0.25 + 0.5 * f64::from(cell)).collect();
    assert_eq!(goals, [out.clone(), out.into_iter().rev().collect()]);
    assert_eq!(eastings(&yaml("--goal follow-path --spacing 100")["path"]["poses"]).len(), 6);
}

/// The first plan for an empty room of 2 m by 1.5 m.
fn plan_in_room(scratch: &Scratch, flags: &str) -> assert_cmd::Command {
    let floor = format!("@{}@", ".".repeat(40));
    let wall = "@".repeat(42);
    let rows = [vec![wall.as_str()], vec![floor.as_str(); 30], vec![wall.as_str()]].concat();
    let mut command = gridtick();
    command.args(["plan", "vacuum", "--first"]).args(flags.split_whitespace());
    command.arg("--map").arg(ros_map(scratch, "room", 0.05, "0, 0, 0", &rows));
    command
}

#[test]
fn no_goal_of_a_real_route_comes_near_its_end_and_leaves_again() {
    let scratch = Scratch::new();
    let mut command = plan_in_room(&scratch, "--tool 0.28 --return --goal follow-path");
    stdout(command.arg("--waypoints").arg(scratch.path("goal.yaml")), 0);
    let (text, mut ends) = (fs::read_to_string(scratch.path("goal.yaml")).unwrap(), Vec::new());
    for goal in text.split("---\n") {
        let goal: Value = serde_saphyr::from_str(goal).unwrap();
        let point =
            |pose: &Value| ["x", "y"].map(|key| pose["pose"]["position"][key].as_f64().unwrap());
        let path: Vec<[f64; 2]> =
            goal["path"]["poses"].as_array().unwrap().iter().map(point).collect();
        let end = path[path.len() - 1];
        let away = path.iter().map(|at| (at[0] - end[0]).hypot(at[1] - end[1]));
        assert!(away.skip_while(|&metres| metres > 0.25).all(|metres| metres < 0.3));
        ends.push([path[0], end].map(|at| at.map(f64::to_bits)));
    }
    assert!(ends.len() > 1 && ends.windows(2).all(|pair| pair[0][1] == pair[1][0]));
}

#[test]
fn waypoints_that_could_not_be_driven_safely_are_refused() {
    let scratch = Scratch::new();
    for (flags, parts) in [
        ("--clearance 0 --robots 2 --goal follow-path", ["cannot wait", "leave out --goal"]),
        ("--clearance 0 --robots 2 --goal follow-waypoints", ["cannot wait", "leave out --goal"]),
        ("--tool 0.3 --keep-out-xy 0,0,0.3,0.3 --goal follow-waypoints", ["keep-out", ".json"]),
        ("--clearance 0 --keep-out 0,0,0,0 --goal follow-waypoints", ["keep-out", ".json"]),
        ("--tool 0.3 --range 8", ["cannot stop to charge", ".csv"]),
    ] {
        let mut command = plan_in_room(&scratch, flags);
        let refused = command.arg("--waypoints").arg(scratch.path("r.yaml")).assert().code(2);
        let said = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(parts.iter().all(|part| said.contains(part)), "{said}");
        assert!(!scratch.path("r.yaml").exists() && !scratch.path("r-0.yaml").exists());
    }
}
