//! `plan warehouse` with vehicles, and the study that sizes a fleet.

mod single;
mod worked;

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

const SITE: &str = "--layout loop.json --vehicle v.yaml --stations s.csv";

/// The loop of `worked`, with a trip of about 100 s, and 30 orders that come every 40 s.
fn desk() -> Scratch {
    let scratch = Scratch::new();
    scratch.file("loop.json", worked::layout());
    scratch.file("v.yaml", worked::VEHICLE);
    scratch.file("s.csv", "name,node,kind,seconds\nP,1,pick,10\n=<b>D,4,drop,10\n");
    let rows: Vec<_> = (0..30).map(|at| format!("o{at},P,=<b>D,{} s", 40 * at)).collect();
    scratch.file("o.csv", format!("order,from,to,release\n{}\n", rows.join("\n")));
    scratch
}

fn plan(desk: &Scratch, flags: &str) -> Command {
    let mut command = gridtick();
    command.args(["plan", "warehouse"]).args(flags.split(' ')).current_dir(desk.path(""));
    command
}

fn study(desk: &Scratch, flags: &str) -> Command {
    plan(desk, &format!("{SITE} --orders o.csv --runs 2 {flags}"))
}

#[test]
fn worked_sites_come_out_within_three_per_cent() {
    for [simulated, worked] in
        [worked::free_loop(1, 1.0), worked::free_loop(3, 1.0), worked::full_station(1.0, 2)]
    {
        assert!((simulated / worked - 1.0).abs() < 0.03, "{simulated} for {worked}");
    }
    // So few orders leave a standard error of about 6%.
    let [simulated, worked] = worked::random_arrivals(300);
    assert!((simulated / worked - 1.0).abs() < 0.15, "{simulated} for {worked}");
}

#[test]
fn the_intervals_hold_the_true_rate() {
    assert!(worked::covered(12, 4, 0.5) >= 10);
}

#[test]
fn the_smallest_fleet_is_found_whatever_sizes_are_given() {
    let desk = desk();
    // Two and a half robots keep up. Two fall behind, though their orders are on time.
    for flags in ["--threads 1", "--robots 1,5 --no-experiments", "--robots 2,4 --no-experiments"] {
        let report = json(&mut study(&desk, flags), 0);
        assert_eq!(
            (&report["enough_robots"], &report["share_on_time"]),
            (&json!(3), &json!(1.0)),
            "{report}"
        );
        let two =
            report["sizes"].as_array().unwrap().iter().find(|size| size["robots"] == 2).unwrap();
        assert_eq!((&two["meets"], &two["runs_behind"]), (&json!(false), &json!(2)));
    }
    let [one, two] = [1, 2]
        .map(|threads| json(&mut study(&desk, &format!("--growth 1.4 --threads {threads}")), 0));
    assert_eq!((&one["enough_robots"], &one["tasks_finished"]), (&json!(4), &json!(42.0)));
    assert_eq!(one, two);
}

#[test]
fn a_target_that_no_fleet_meets_is_explained() {
    let desk = desk();
    let summary = stdout(&mut study(&desk, "--within 30s --no-experiments"), 1);
    assert!(summary.starts_with("No fleet finishes 95% of orders within 30 s"), "{summary}");
    assert!(
        summary.contains("30 of the 30 orders would be late even with the site to themselves"),
        "{summary}"
    );

    desk.file("s.csv", "name,node,kind,seconds\nP,1,pick,10\n=<b>D,4,drop,80\n");
    let report = json(&mut study(&desk, "--service-spread 0"), 1);
    assert_eq!(report["obstacles"], json!(["Station =<b>D has 40 min of work to do in 29.3 min."]));
    let best = &report["experiments"][0];
    assert!(best["remedy"] == "station" && best["gain"]["mean"].as_f64() > Some(60.0), "{report}");
}

#[test]
fn a_second_way_is_what_helps_two_rooms_with_one_lane_between_them() {
    let desk = desk();
    let nodes = [[0, 0], [0, 6], [6, 3], [36, 3], [42, 0], [42, 6]];
    let edges = [[2, 1], [1, 0], [0, 2], [3, 4], [4, 5], [5, 3], [2, 3], [3, 2]];
    desk.file("loop.json", worked::lif(&nodes, &edges));
    desk.file("s.csv", "name,node,kind,seconds\nP,0,pick,5\nD,5,drop,5\n");
    let report = json(&mut plan(&desk, &format!("{SITE} --robots 6 --runs 2 --duration 20m")), 0);
    let way =
        report["experiments"].as_array().unwrap().iter().find(|it| it["remedy"] == "way").unwrap();
    assert!(
        way["words"].as_str().unwrap().contains("(36, 3)")
            && way["words"].as_str().unwrap().contains("(6, 3)"),
        "{way}"
    );
    assert!(
        way["gain"]["mean"].as_f64().unwrap() > 0.05 * report["tasks_per_hour"].as_f64().unwrap(),
        "{report}"
    );
}

#[test]
fn a_study_adds_the_chargers_that_a_site_lacks_and_says_so() {
    let desk = desk();
    let layout = fs::read_to_string("examples/site/layout.lif.json").unwrap();
    desk.file("hall.json", layout.replace("startCharging", "wait").replace("CHARGER", "PARKING"));
    desk.file(
        "v.yaml",
        "{length: 0.9, width: 0.6, speed: 1.5, battery: {hours: 0.25, charge_hours: 0.05}}",
    );
    let rows: Vec<_> = (0..12).map(|at| format!("A1,PACK1,{} s", 150 * at)).collect();
    desk.file("o.csv", format!("from,to,release\n{}\n", rows.join("\n")));
    let report =
        json(&mut plan(&desk, "--layout hall.json --vehicle v.yaml --orders o.csv --runs 2"), 0);
    assert!(
        report["caveats"][0].as_str().unwrap().contains("the study has added 1 charger"),
        "{report}"
    );
    assert!(report["sizes"][0]["battery"]["charges"].as_u64() > Some(0), "{report}");
}

#[test]
fn the_report_stands_alone_and_keeps_a_users_text_as_text() {
    let desk = desk();
    stdout(&mut study(&desk, "--report r.html --save-study a.json --order-log log.csv"), 0);
    let page = fs::read_to_string(desk.path("r.html")).unwrap();
    let (own, replay) = page.split_once("<iframe").unwrap();
    assert!(own.contains("<h1>It takes 3 robots to finish 95% of orders within 10 min"));
    assert!(
        own.contains("=&lt;b&gt;D")
            && !own.contains("<b>D")
            && !own.contains("<script")
            && !own.contains("src=")
    );
    assert!(replay.contains("srcdoc=\"&lt;!doctype html&gt;"));
    assert_eq!(fs::read_to_string(desk.path("log.csv")).unwrap().lines().count(), 31);

    let saved = json(&mut plan(&desk, "--study a.json --report again.html"), 0);
    assert_eq!(saved["enough_robots"], 3);
    assert!(
        fs::read_to_string(desk.path("again.html"))
            .unwrap()
            .starts_with(own.split("</section><section id=\"replay\"").next().unwrap())
    );
    let summary = stdout(&mut study(&desk, "--growth 1.4 --beside a.json --no-experiments"), 0);
    let row = summary.lines().find(|line| line.starts_with("Robots that are enough")).unwrap();
    assert_eq!(row.split_whitespace().skip(4).collect::<Vec<_>>(), ["4", "3"]);
}

#[test]
fn a_saved_study_of_version_1_still_opens_whole() {
    const SAMPLE: &str = "tests/data/studies/version-1.json";
    let (desk, text) = (Scratch::new(), fs::read_to_string(SAMPLE).unwrap());
    let mut command = gridtick();
    command
        .args(["plan", "warehouse", "--study", SAMPLE, "--save-study"])
        .arg(desk.path("again.json"));
    stdout(command.arg("--report").arg(desk.path("r.html")), 0);
    let again: Value = fs::read_to_string(desk.path("again.json")).unwrap().parse().unwrap();
    assert_eq!(again, text.parse::<Value>().unwrap());
    assert!(fs::read_to_string(desk.path("r.html")).unwrap().contains("Where robots wait"));
    for (text, cause) in [
        (&text.replacen(r#""version":1"#, r#""version":2"#, 1)[..], "upgrade gridtick"),
        (&text[..text.len() / 2], "is damaged"),
        ("{}", "not a saved study"),
    ] {
        desk.file("bad.json", text);
        assert_refused(&mut plan(&desk, "--study bad.json"), &["bad.json", cause]);
    }
}

#[test]
fn a_grids_answer_is_a_bound_and_the_same_for_any_sizes() {
    let desk = desk();
    desk.file("a.map", "............\n".repeat(4));
    desk.file("s.csv", "name,row,col,kind,seconds\nP,1,0,pick,0\n=<b>D,1,11,drop,0\n");
    let grid = |sizes: &str| {
        plan(
            &desk,
            &format!(
                "--map a.map --stations s.csv --orders o.csv --seconds-per-tick 4 --iterations 2{sizes}"
            ),
        )
    };
    let answers = ["", " --robots 1,8", " --robots 2,4"]
        .map(|sizes| json(&mut grid(sizes), 0)["enough_robots"].clone());
    assert_eq!(answers, [3, 3, 3]);
    let summary = stdout(&mut grid(""), 0);
    assert!(
        summary.starts_with("It takes at least 3 robots") && summary.contains("an upper bound"),
        "{summary}"
    );
    let [whole, cut] =
        [" --robots 3", " --robots 3 --duration 10m"].map(|flags| json(&mut grid(flags), 0));
    assert_eq!(
        (&whole["tasks_finished"], &cut["ticks"], &cut["simulated_s"]),
        (&json!(30), &json!(150), &json!(600.0))
    );
}
