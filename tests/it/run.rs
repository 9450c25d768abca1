//! `gridtick run` and `gridtick gen`.

use std::fs;

use gridtick::format::{self, MapOptions, Text};
use serde_json::{Value, json};

use crate::common::{Scratch, assert_refused, gridtick, json, shared_data, stdout, table};

#[test]
fn the_inputs_of_known_mistakes_get_the_right_answers() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/mistakes.json")).unwrap();
    assert_eq!(cases.len(), 64);
    for case in cases {
        let mut command = gridtick();
        command
            .args(["run", case["world"].as_str().unwrap()])
            .write_stdin(case["input"].as_str().unwrap());
        command.assert().success().stdout(format!("{}\n", case["right"])).stderr("");
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn the_official_examples_get_their_answers() {
    let data = shared_data();
    for (world, extension, count) in [("snake", "in", 3), ("vacuum", "in", 2), ("fleet", "json", 3)]
    {
        for number in 1..=count {
            let input = data.join(format!("examples/{world}/{number}.{extension}"));
            let expected = fs::read_to_string(input.with_extension("out")).unwrap();
            assert_eq!(stdout(gridtick().args(["run", world]).arg(input), 0), expected);
        }
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn real_ros_maps_give_their_tiles_and_start() {
    let data = shared_data();
    let rows = table(&data.join("ros/expected.tsv"));
    assert_eq!(rows.len(), 10);
    for row in rows {
        let yaml = data.join("ros").join(&row["yaml"]);
        let number = |key: &str| row[key].parse::<f64>().unwrap();
        // The expected figures follow each map's own threshold and yaw.
        let mut options = MapOptions::default();
        (options.unknown, options.apply_yaw) = (format::Unknown::Free, true);
        let map = format::read_map(yaml.as_ref(), &options, &mut format::Files::new()).unwrap();
        let tiles = format::read_map(
            &yaml.with_file_name("tiles.map"),
            &MapOptions::default(),
            &mut format::Files::new(),
        )
        .unwrap();
        assert!(map.floor == tiles.floor, "{}", row["name"]);
        let [x, y] = map.frame.unwrap().position(map.floor.default_start().unwrap());
        assert!((x - number("start_x")).abs() < 1e-5 && (y - number("start_y")).abs() < 1e-5);
        assert_eq!(map.frame.unwrap().cell_at([x, y]), map.floor.default_start().unwrap());
        let report =
            json(gridtick().args(["run", "vacuum", "--unknown", "free", "--map"]).arg(&yaml), 0);
        assert_eq!(
            report["start"],
            json!([number("start_row") as u32, number("start_col") as u32])
        );
        assert_eq!(report["reachable"], number("largest_component") as u32);
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn every_movingai_scenario_runs() {
    let data = shared_data();
    let files = fs::read_dir(data.join("movingai")).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "scen")).collect();
    assert_eq!(scenarios.len(), 13);
    for path in scenarios {
        let report = json(gridtick().args(["run", "fleet", "--scen"]).arg(&path), 0);
        assert_eq!(report["robots"], fs::read_to_string(&path).unwrap().lines().count() - 1);
        if path.ends_with("den520d-random-1.scen") {
            assert_eq!(report["robot_steps"], 167_907);
        }
    }
}

#[test]
fn json_numbers_cells_as_the_input_does() {
    let run = |world, input| json(gridtick().args(["run", world]).write_stdin(input), 0);
    assert_eq!(
        run("snake", "2 3 1 2 2 1 2 2 3 1 D 2 D 3 D"),
        json!({"answer": 4, "cause": "body", "head": [2, 1], "length": 4})
    );
    assert_eq!(
        run("vacuum", "1 4\n0 1 1\n0 0 1 0"),
        json!({"answer": 2, "reachable": 2, "moves": 2, "start": [0, 1], "end": [0, 1]})
    );
    assert_eq!(
        run("fleet", "[[1,1],[1,3]] [[1,2],[2,1,2]]"),
        json!({"answer": 1, "robots": 2, "robot_steps": 6, "makespan": 4})
    );
}

#[test]
fn generated_inputs_repeat_and_their_saved_runs_read_back() {
    let scratch = Scratch::new();
    for world in ["snake", "vacuum", "fleet"] {
        let generate = |seed| stdout(gridtick().args(["gen", world, "--seed", seed]), 0);
        assert_eq!(generate("5"), generate("5"));
        assert_ne!(generate("5"), generate("6"));
        let path = scratch.path("run.json");
        stdout(gridtick().args(["run", world, "--out"]).arg(&path).write_stdin(generate("5")), 0);
        let mut again = Vec::new();
        format::write_plan(&format::read_plan(&Text::open(&path).unwrap()).unwrap(), &mut again)
            .unwrap();
        assert_eq!(again, fs::read(&path).unwrap());
    }
}

#[test]
fn a_failed_run_leaves_the_old_file() {
    let scratch = Scratch::new();
    let path = scratch.file("run.json", "old");
    assert_refused(
        gridtick().args(["run", "snake", "--out"]).arg(&path).write_stdin("4 1"),
        &["ends early"],
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
}
