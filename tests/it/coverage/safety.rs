//! Defaults that would otherwise send a real robot where it must not go.

#![expect(clippy::float_cmp, reason = "the figures are read from text, and must be those digits")]

use std::fs;

use assert_cmd::Command;
use gridtick::format::{self, MapOptions, Text, Unknown};
use serde_json::Value;

use crate::common::{Scratch, assert_refused, gridtick, json, shared_data, stdout};

/// A scratch folder with the maps of `tests/data/maps/floors`. `room` is empty, and 6 by 4 m with its walls.
struct Folder(Scratch);

impl Folder {
    fn new() -> Self {
        let scratch = Scratch::new();
        for entry in fs::read_dir("tests/data/maps/floors").unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), scratch.path("").join(entry.file_name())).unwrap();
        }
        Self(scratch)
    }

    fn run(&self, words: &str) -> Command {
        let mut command = gridtick();
        command.current_dir(self.0.path("")).args(words.split_whitespace());
        command
    }

    fn plan(&self, flags: &str) -> Command {
        self.run(&format!("plan vacuum --first --threads 1 {flags}"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path(name)).unwrap()
    }

    /// Saves room.yaml as `name`, with one text in place of another.
    fn vary(&self, name: &str, from: &str, to: &str) {
        self.0.file(name, self.read("room.yaml").replace(from, to));
    }

    /// The least and the greatest x, and then y, of the waypoints that `flags` give.
    fn extent(&self, flags: &str) -> [f64; 4] {
        stdout(&mut self.plan(&format!("{flags} --waypoints r.csv")), 0);
        let text = self.read("r.csv");
        let column = |at: usize| {
            text.lines().skip(1).map(move |line| line.split(',').nth(at).unwrap().parse().unwrap())
        };
        let [[left, right], [low, high]] = [0, 1]
            .map(|at| [column(at).fold(f64::MAX, f64::min), column(at).fold(f64::MIN, f64::max)]);
        [left, right, low, high].map(|at| (at * 1e4).round() / 1e4)
    }
}

fn figure(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap()
}

#[test]
fn space_that_was_never_seen_is_not_floor() {
    let folder = Folder::new();
    folder.0.file("seen.pgm", "P2 6 1 255 205 205 205 0 254 254");
    let keys = "image: seen.pgm\nresolution: 0.3\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";
    folder.0.file("seen.yaml", keys);
    folder.0.file("scale.yaml", format!("{keys}mode: scale"));
    let covered = |flags| json(&mut folder.plan(flags), 0)["covered"].clone();
    assert_eq!(covered("--map seen.yaml"), 2);
    assert_eq!(covered("--map seen.yaml --unknown free --start 0,0"), 3);
    assert_eq!(covered("--map scale.yaml --start 0,0"), 3);
    folder.0.file("seen.pgm", "P2 2 1 255 205 0");
    assert_refused(&mut folder.plan("--map seen.yaml"), &["never seen", "--unknown free"]);
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn the_public_maps_lose_their_unseen_space() {
    for (map, tiles) in [("kaiaai_living_room/living_room", 149), ("nav2_depot/depot", 4432)] {
        let count = |unknown| {
            let options = MapOptions { unknown, ..MapOptions::default() };
            format::read_map(
                &shared_data().join(format!("ros/{map}.yaml")),
                &options,
                &mut format::Files::new(),
            )
            .unwrap()
            .floor
            .count()
        };
        assert!(count(Unknown::Wall) == tiles && count(Unknown::Free) > tiles, "{map}");
    }
}

#[test]
fn a_default_start_outside_the_building_is_refused() {
    for flags in ["", "--tool 0.1"] {
        let mut command = super::plan(&format!("--map tests/data/maps/outside.yaml {flags}"));
        assert_refused(&mut command, &["outside the building", "--start-xy"]);
    }
}

#[test]
fn metres_on_a_map_with_a_yaw_wait_until_it_is_settled() {
    let folder = Folder::new();
    folder.vary("turned.yaml", "0.0]", "3.141592653589793]");
    stdout(&mut folder.plan("--map turned.yaml --clearance 0 --out open.json"), 0);
    folder.0.file("by-hand.csv", "x,y\n1,1\n");
    for words in [
        "plan vacuum --map turned.yaml --clearance 0 --waypoints r.csv",
        "plan vacuum --map turned.yaml --start-xy 1,1",
        "plan vacuum --map turned.yaml --keep-out-xy 1,1,2,2",
        "plan vacuum --map turned.yaml --zone room.yaml",
        "plan vacuum --map room.yaml --keep-out turned.yaml",
        "plan vacuum --map turned.yaml --tool 0.3",
        "plan vacuum --resume open.json --at 3 --waypoints r.csv",
        "audit by-hand.csv --map turned.yaml --tool 0.3",
    ] {
        assert_refused(&mut folder.run(words), &["yaw of 3.14", "--ignore-yaw", "--apply-yaw"]);
    }
    let [left, right, low, high] = folder.extent("--map room.yaml --clearance 0");
    assert_eq!(
        folder.extent("--map turned.yaml --clearance 0 --ignore-yaw"),
        [left, right, low, high]
    );
    assert_eq!(
        folder.extent("--map turned.yaml --clearance 0 --apply-yaw"),
        [-right, -left, -high, -low]
    );

    // A saved plan knows how its yaw was settled.
    for yaw in ["--ignore-yaw", "--apply-yaw"] {
        stdout(&mut folder.plan(&format!("--map turned.yaml --tool 0.5 {yaw} --out real.json")), 0);
        stdout(&mut folder.run("audit real.json --map turned.yaml"), 0);
    }
}

#[test]
fn a_goal_lies_as_nav2_lays_the_map() {
    let folder = Folder::new();
    folder.vary("turned.yaml", "0.0]", "1.1]");
    for size in ["--robot-radius 0.17", "--tool 0.5"] {
        let positions = |map: &str| {
            stdout(
                &mut folder.plan(&format!(
                    "--map {map} {size} --waypoints g.yaml --goal follow-waypoints"
                )),
                0,
            );
            let goal: Value = serde_saphyr::from_str(&folder.read("g.yaml")).unwrap();
            let poses = goal["poses"].as_array().unwrap().iter();
            poses
                .flat_map(|pose| ["x", "y"].map(|axis| figure(&pose["pose"]["position"], axis)))
                .collect::<Vec<_>>()
        };
        let straight = positions("room.yaml");
        for map in ["turned.yaml", "turned.yaml --apply-yaw"] {
            let turned = positions(map);
            assert_eq!(turned.len(), straight.len());
            assert!(
                turned.iter().zip(&straight).all(|(a, b)| (a - b).abs() < 1e-5),
                "{map} {size}"
            );
        }
    }
}

#[test]
fn waypoints_in_metres_need_the_robots_size_and_then_keep_it_off_the_walls() {
    let folder = Folder::new();
    let flat = std::path::absolute(super::FLAT).unwrap();
    let on_flat = |mut command: Command| {
        command.arg("--map").arg(&flat);
        command
    };
    let remedies = ["--robot-radius", "--tool", "--clearance"];
    assert_refused(&mut on_flat(folder.plan("--waypoints r.csv --out p.json")), &remedies);
    assert!(!folder.0.path("p.json").exists());
    for (size, hits) in [("--clearance 0", true), ("--robot-radius 0.17", false)] {
        stdout(&mut on_flat(folder.plan(&format!("{size} --waypoints r.csv"))), 0);
        let audit = json(&mut on_flat(folder.run("audit r.csv --tool 0.3 --robot-radius 0.17")), 1);
        assert_eq!(audit["counts"]["wall"] != 0, hits, "{size}");
    }

    stdout(&mut folder.plan("--map room.yaml --out unsized.json"), 0);
    assert_refused(&mut folder.plan("--resume unsized.json --at 3 --waypoints r.csv"), &remedies);
    assert_refused(&mut folder.plan("--resume unsized.json --at 3 --robot-radius 0.2"), &["--map"]);
    assert_refused(
        &mut folder.plan("--map room.yaml --robot-radius 0.17 --robots 2"),
        &["--tile of 0.39"],
    );
    assert_refused(&mut folder.plan("--map room.pgm --waypoints r.yaml"), &["no scale"]);
    assert_refused(&mut folder.plan("--map room.pgm --tile 0.3"), &["--tile", "no scale"]);
}

#[test]
fn the_body_keeps_its_margin_from_walls_and_keep_outs() {
    let folder = Folder::new();
    let extent = |flags: &str| {
        folder.extent(&format!("--map room.yaml --start-xy 1,1 --keep-out-xy 3,0,6,4 {flags}"))
    };
    let [wall, right, ..] = extent("--tool 0.28 --robot-radius 0.17 --margin 0");
    assert_eq!(right, 2.83);
    let [left, right, ..] = extent("--tool 0.28 --robot-radius 0.17");
    assert!((left - wall - 0.05).abs() < 1e-9 && right == 2.78, "{left} {right}");
    // A wide tool stays out too, and on tiles the last that leaves room is taken.
    assert_eq!(extent("--tool 0.9 --robot-radius 0.17")[1], 2.55);
    assert_eq!(
        ["--robot-radius 0.1", "--robot-radius 0.11", "--clearance 0.1"]
            .map(|size| extent(size)[1]),
        [2.85, 2.55, 2.55]
    );

    // A keep-out that is added later leaves room for the plan's own robot.
    stdout(&mut folder.plan("--map room.yaml --start-xy 1,1 --robot-radius 0.17 --out p.json"), 0);
    assert_eq!(folder.extent("--resume p.json --at 0 --keep-out-xy 3,0,6,4")[1], 2.55);
}

#[test]
fn a_saved_plan_keeps_the_margin_that_it_was_made_with() {
    let folder = Folder::new();
    let released = "tests/data/plans/v2-no-margin.json";
    stdout(gridtick().args(["audit", released, "--out"]).arg(folder.0.path("again.json")), 0);
    assert_eq!(folder.read("again.json"), fs::read_to_string(released).unwrap());
    assert_ne!(json(&mut folder.run("audit again.json --margin 0.05"), 1)["counts"]["wall"], 0);

    let plan =
        format::read_plan(&Text::open("tests/data/plans/v3-real-floor.json").unwrap()).unwrap();
    let real = plan.real_coverage().unwrap();
    assert!(real.margin.to_string() == "0.05" && real.keep_out.is_some());
    stdout(gridtick().args(["audit", "tests/data/plans/v3-real-floor.json"]), 0);
}

#[test]
fn nothing_is_swept_through_a_wall() {
    let folder = Folder::new();
    let planned =
        json(&mut folder.plan("--map thin.yaml --tool 0.9 --robot-radius 0.2 --out p.json"), 0);
    for report in [planned, json(&mut folder.run("audit p.json"), 0)] {
        assert!((8.76..=8.85).contains(&figure(&report, "swept_m2")), "{report}");
        assert!(figure(&report, "reachable_m2") <= 8.85, "{report}");
    }
}

#[test]
fn a_keep_out_that_would_not_keep_a_robot_out_is_refused() {
    let folder = Folder::new();
    for tool in ["", "--tool 0.3"] {
        for (flag, cause) in [
            ("--keep-out-xy 2,1,4,1,2,3,4,3", "sides cross"),
            ("--keep-out 2,2,2,8,8,2,8,8", "sides cross"),
            ("--keep-out-xy 20,1,24,3", "off the map"),
            ("--keep-out 40,40,50,50", "off the map"),
            ("--keep-out-xy 2,2,2,2", "corners that differ"),
        ] {
            assert_refused(
                &mut folder.plan(&format!("--map room.yaml {tool} {flag}")),
                &[flag, cause],
            );
        }
    }
}

#[test]
fn a_line_is_a_virtual_wall() {
    let folder = Folder::new();
    for size in ["--clearance 0", "--tool 0.3"] {
        let extent = |wall| {
            folder.extent(&format!("--map room.yaml --start-xy 1,1 {size} --keep-out-xy {wall}"))
        };
        assert!((2.5..2.85).contains(&extent("3,0,3,4")[1]), "{size}");
        assert!((1.6..1.85).contains(&extent("0,2,6,2")[3]), "{size}");
        assert!(extent("0,3,1.5,1.5,3,0")[1] < 3.0, "{size}");
    }
}

#[test]
fn a_renamed_image_is_named() {
    assert_refused(
        &mut Folder::new().plan("--map renamed.yaml"),
        &["no map.pgm", "image: renamed.pgm"],
    );
}

#[test]
fn docks_that_the_planner_chooses_work() {
    let folder = Folder::new();
    for team in [
        "33.yaml --tool 0.2 --robot-radius 0.17 --robots 2",
        "34.yaml --tool 0.28 --robot-radius 0.14 --robots 4",
    ] {
        for flags in ["", "--margin 0", "--margin 0 --return"] {
            stdout(&mut folder.plan(&format!("--map team-{team} {flags} --out p.json")), 0);
            stdout(&mut folder.run("audit p.json"), 0);
        }
    }
}

#[test]
fn a_team_on_a_ros_map_has_no_rings() {
    let scratch = Scratch::new();
    let map = super::ros_map(&scratch, "full", 0.3, "0, 0, 0", &["........"; 8]);
    let starts: Vec<_> =
        (0..45).map(|robot| format!("--start {},{}", robot / 8, robot % 8)).collect();
    let rings = |flags: &str| {
        let flags = format!("{} --return {flags}", starts.join(" "));
        json(&mut super::plan_on(&map, &flags), 0)["rings"].clone()
    };
    assert_eq!(rings(""), 0);
    assert_ne!(rings("--allow ring"), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_a_refusal() {
    let folder = Folder::new();
    folder.0.file("hall.pgm", [b"P5 2000 2000 255\n".as_slice(), &vec![254; 4_000_000]].concat());
    folder.vary("hall.yaml", "room.pgm", "hall.pgm");
    // No job foresees what these moves take.
    let header = r#""format": "gridtick-plan", "version": 1, "origin": 0, "rows": 1, "cols": 50000000, "at_end": "stay""#;
    folder.0.file(
        "long.json",
        format!(r#"{{{header}, "robots": [{{"start": [0, 0], "moves": "45000000E"}}]}}"#),
    );
    for (words, cause) in [
        ("plan vacuum --map hall.yaml --tool 0.3", "memory to plan this real floor"),
        ("plan vacuum --map hall.pgm", "memory to cover this floor"),
        ("execute long.json", "memory"),
    ] {
        let mut command = Command::new("sh");
        command.current_dir(folder.0.path("")).env_remove("RUST_BACKTRACE");
        command.args(["-c", r#"ulimit -v 250000; exec "$0" "$@""#, env!("CARGO_BIN_EXE_gridtick")]);
        assert_refused(command.args(words.split(' ')), &[cause, "allow it more memory"]);
    }
}

impl Folder {
    /// Saves `room` as the map `name`, with this grey from x 2.5 to 3.5 m and from y 0 to 2 m.
    fn paint(&self, name: &str, grey: u8) {
        let mut image = fs::read(self.0.path("room.pgm")).unwrap();
        let first = image.len() - 120 * 80;
        (40..80).for_each(|row| image[first + 120 * row..][50..70].fill(grey));
        self.0.file(&format!("{name}.pgm"), image);
        self.vary(&format!("{name}.yaml"), "room.pgm", &format!("{name}.pgm"));
    }

    /// Plans one robot from left to right, along the row of cells at y 2.25 m.
    fn cross(&self, flags: &str) {
        self.0.file("one.scen", "version 1\n0\troom.yaml\t20\t13\t3\t5\t16\t5\t0\n");
        let plan =
            format!("plan fleet --map room.yaml --scen one.scen --first --out p.json {flags}");
        stdout(&mut self.run(&plan), 0);
    }
}

#[test]
fn a_plan_keeps_its_robots_size_on_a_map_that_has_changed() {
    let folder = Folder::new();
    folder.paint("new", 0);
    folder.cross("--robot-radius 0.1");
    json(&mut folder.run("audit p.json --map new.yaml"), 0);
    folder.cross("--robot-radius 0.25");
    let audit = json(&mut folder.run("audit p.json --map new.yaml"), 1);
    assert!(audit["counts"]["wall"].as_u64() > Some(0), "{audit}");
    folder.vary("shifted.yaml", "[0.0, 0.0,", "[1.0, 1.0,");
    assert_refused(&mut folder.run("audit p.json --map shifted.yaml"), &["do not lie where"]);

    stdout(&mut folder.plan("--map room.yaml --robot-radius 0.25 --out v.json"), 0);
    let reach = |flags: &str| {
        let flags = format!("--resume v.json --at 0 --map new.yaml {flags}");
        json(&mut folder.plan(&flags), 0)["reachable"].clone()
    };
    assert_eq!(reach(""), reach("--robot-radius 0.25"));
}

#[test]
fn a_plan_that_is_saved_again_on_its_map_keeps_its_keep_outs() {
    let folder = Folder::new();
    folder.cross("--keep-out-xy 2.5,1.5,3.5,2.5");
    stdout(&mut folder.run("audit p.json --map room.yaml --out again.json"), 0);
    assert_eq!(folder.read("again.json"), folder.read("p.json"));
}

#[test]
fn a_graph_in_metres_needs_the_robots_size() {
    let (folder, execute) = (Folder::new(), "execute p.json --runs 1 --out graph.json");
    folder.cross("");
    assert_refused(&mut folder.run(execute), &["robots' size", "--robot-radius"]);
    folder.cross("--robot-radius 0.1");
    stdout(&mut folder.run(execute), 0);
}

#[test]
fn a_mask_marks_what_was_painted_and_is_refused_if_nothing_was() {
    let folder = Folder::new();
    folder.paint("black", 0);
    folder.paint("grey", 100);
    let reach = |mask: &str| {
        json(&mut folder.plan(&format!("--map room.yaml --keep-out {mask}")), 0)["reachable"]
            .clone()
    };
    assert_eq!(reach("grey.yaml"), reach("black.yaml"));
    folder.0.file("blank.pgm", [&b"P5 120 80 255 "[..], &[254; 120 * 80]].concat());
    folder.vary("blank.yaml", "room.pgm", "blank.pgm");
    assert_refused(&mut folder.plan("--map room.yaml --keep-out blank.yaml"), &["marks nothing"]);
}

#[test]
fn a_map_is_not_guessed_at_where_the_floor_depends_on_the_guess() {
    let folder = Folder::new();
    folder.paint("dim", 215);
    folder.0.file("typo.yaml", folder.read("dim.yaml").replace("free_thresh", "free_threshold"));
    assert_refused(&mut folder.plan("--map typo.yaml"), &["free_thresh", "grey 215"]);
    folder.vary("upstairs.yaml", "room.pgm", "../floor2/room.pgm");
    assert_refused(&mut folder.plan("--map upstairs.yaml"), &["may be room.yaml's"]);
    folder.0.file("s.csv", "name,x,y\na,1,1\nb,5,3\n");
    let site =
        "plan warehouse --map room.yaml --stations s.csv --robots 1 --duration 9 --tile 0.52";
    assert_refused(&mut folder.run(site), &["needs 0.52 m", "cell of 0.50 m"]);
}
