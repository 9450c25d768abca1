//! `gridtick execute`.

use std::sync::atomic::{AtomicBool, Ordering};

use assert_cmd::Command;
use gridtick::execute::{Graph, Options, simulate};
use gridtick::{ErrorKind, format};
use serde_json::{Value, json};

use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

fn plan_file(at_end: &str, robots: &[([i32; 2], &str)]) -> Value {
    let robots: Value =
        robots.iter().map(|(start, moves)| json!({"start": start, "moves": moves})).collect();
    json!({"format": "gridtick-plan", "version": 1, "origin": 1, "rows": 3, "cols": 5,
        "at_end": at_end, "robots": robots})
}

fn execute(plan: &Value, flags: &str) -> Command {
    let mut command = gridtick();
    command.args(["execute", "-"]).args(flags.split_whitespace()).write_stdin(plan.to_string());
    command
}

/// Robot 2 drives right behind robot 1.
fn convoy(at_end: &str) -> Value {
    plan_file(at_end, &[([1, 2], "3E"), ([1, 1], "3E")])
}

#[test]
fn a_follower_waits_for_its_leader_and_would_hit_a_late_one() {
    let on_time = json(&mut execute(&convoy("stay"), "--late 0 --runs 3"), 0);
    for (key, value) in [
        ("runs", 3),
        ("collisions", 0),
        ("deadlocks", 0),
        ("runs_that_collide_unguarded", 0),
        ("planned_makespan", 3),
        ("median_makespan", 4),
        ("median_sum_of_costs", 7),
    ] {
        assert_eq!(on_time[key], value, "{key}");
    }
    assert_eq!(on_time["longest_waits"], json!([{"cell": [1, 1], "ticks": 1.0}]));

    let late = json(&mut execute(&convoy("stay"), "--late 50%"), 0);
    assert_eq!((&late["runs"], &late["collisions"]), (&json!(100), &json!(0)));
    assert!((30..100).contains(&late["runs_that_collide_unguarded"].as_u64().unwrap()), "{late}");
    let words = stdout(&mut execute(&convoy("stay"), "--late 0 --turn-ticks 2"), 0);
    assert!(words.starts_with("No collision or deadlock in 100 runs of 2 robots"), "{words}");
    assert!(words.contains("3 as planned, a median of 4 (1.33 times)"), "{words}");
}

#[test]
fn a_ring_or_a_swap_deadlocks_and_nothing_is_saved_but_a_replay_of_the_place() {
    let ring = plan_file("stay", &[([1, 1], ".E"), ([1, 2], ".S"), ([2, 2], ".W"), ([2, 1], ".N")]);
    let swap = plan_file("leave", &[([1, 1], ".E"), ([1, 2], ".W")]);
    for (plan, kind) in [(ring, "ring"), (swap, "swap")] {
        let scratch = Scratch::new();
        let (graph, page) = (scratch.path("graph.json"), scratch.path("page.html"));
        let words = stdout(execute(&plan, "--out").arg(&graph).arg("--replay").arg(&page), 1);
        for part in ["deadlocks", &format!("tick 2  {kind}"), "(1, 2)", "--forbid ring"] {
            assert!(words.contains(part), "{words}");
        }
        assert!(!graph.exists() && page.exists());
        let report = json(&mut execute(&plan, "--runs 4"), 1);
        assert_eq!((&report["deadlocks"], &report["median_makespan"]), (&json!(4), &Value::Null));
        assert_eq!(report["findings"][0]["kind"], kind);
    }
}

#[test]
fn a_plan_that_fails_its_audit_is_not_run() {
    let crash = plan_file("stay", &[([1, 1], "E"), ([1, 3], "W")]);
    assert!(stdout(&mut execute(&crash, ""), 1).contains("robots 1 and 2 are on (1, 2)"));
    let report = json(&mut execute(&crash, ""), 1);
    assert_eq!((&report["runs"], &report["collisions"]), (&json!(0), &json!(1)));
    assert_eq!(json(&mut execute(&plan_file("stay", &[]), ""), 1)["runs"], 0);
}

#[test]
fn the_saved_graph_has_each_needed_wait_and_the_metres() {
    let saved = |plan: &Value| -> Value {
        serde_json::from_str(&stdout(&mut execute(plan, "--runs 1 --out -"), 0)).unwrap()
    };
    let mut scaled = convoy("stay");
    scaled["frame"] = json!({"cell_size": 0.3, "x": -1.0, "y": 0.0, "yaw": 0.0, "clearance": 0.0});
    let second =
        json!({"move": 2, "cell": [1, 3], "x": -0.25, "y": 0.75, "after": {"robot": 1, "move": 2}});
    assert_eq!(saved(&scaled)["robots"][1]["moves"][2], second);

    scaled["frame"]["yaw"] = json!(1.0);
    scaled["frame"]["yaw_settled"] = json!(false);
    assert_refused(&mut execute(&scaled, "--out -"), &["--ignore-yaw"]);

    // Once robot 1 has left the floor, robot 2 need not wait for it on the rest of its way.
    let mut head_on = plan_file("leave", &[([1, 1], "2E"), ([1, 3], "2W")]);
    head_on["robots"][1]["enter"] = json!(3);
    let moves = json!([
        {"move": 0, "cell": [1, 3], "after": {"robot": 1, "move": 3}},
        {"move": 1, "cell": [1, 2]},
        {"move": 2, "cell": [1, 1]},
        {"move": 3, "cell": null},
    ]);
    assert_eq!(saved(&head_on)["robots"][1], json!({"robot": 2, "moves": moves}));
}

/// Plans a shift on a floor of 3 by 8 cells, whose stations take 5 and 3 ticks.
fn shift(scratch: &Scratch, orders: &str, robots: &str) -> Value {
    let map = "type octile\nheight 3\nwidth 8\nmap\n........\n........\n........\n";
    let stations = "name,row,col,seconds\nA,0,2,5\nB,0,7,3\nC,2,0,0\n";
    let mut command = gridtick();
    command.args([
        "plan",
        "warehouse",
        "--forbid",
        "ring",
        "--iterations",
        "20",
        "--robots",
        robots,
    ]);
    command.arg("--map").arg(scratch.file("site.map", map));
    command.arg("--stations").arg(scratch.file("stations.csv", stations));
    command.arg("--orders").arg(scratch.file("orders.csv", orders));
    stdout(command.args(["--duration", "900", "--out"]).arg(scratch.path("shift.json")), 0);
    serde_json::from_slice(&std::fs::read(scratch.path("shift.json")).unwrap()).unwrap()
}

/// The value of `key` on each of the first robot's moves that has one, in the graph file of `plan`.
fn in_graph(plan: &Value, key: &str) -> Vec<u64> {
    let graph: Value =
        serde_json::from_str(&stdout(&mut execute(plan, "--runs 1 --out -"), 0)).unwrap();
    assert_eq!(graph["seconds_per_tick"], 1.0);
    let moves = graph["robots"][0]["moves"].as_array().unwrap();
    moves.iter().filter_map(|one| one[key].as_u64()).collect()
}

#[test]
fn a_warehouses_station_times_are_in_the_run_and_the_graph() {
    let plan = shift(&Scratch::new(), "order,from,to,release\n1,A,B,0\n2,B,C,1\n", "1");
    // The second order begins where the first ends. With no move, that errand takes a tick more.
    assert_eq!(in_graph(&plan, "dwell"), [5, 3 + 4]);
    let moves = in_graph(&plan, "move").pop().unwrap();
    let report = json(&mut execute(&plan, "--late 0 --turn-ticks 0"), 0);
    assert_eq!(report["median_makespan"], moves + 12);
}

#[test]
fn a_warehouses_releases_are_in_the_run_and_the_graph() {
    let (scratch, orders) =
        (Scratch::new(), "order,from,to,release\n1,A,B,0\n2,C,A,200\n3,C,B,400\n");
    let plan = shift(&scratch, orders, "1");
    assert_eq!(in_graph(&plan, "not_before"), [200, 400]);
    for plan in [plan, shift(&scratch, orders, "3")] {
        let report = json(&mut execute(&plan, "--late 0.2"), 0);
        assert!((409..450).contains(&report["median_makespan"].as_u64().unwrap()), "{report}");
    }
}

#[test]
fn an_interrupt_keeps_the_runs_that_are_finished() {
    let text = convoy("stay").to_string();
    let plan = format::read_plan(&format::Text::new("convoy", text)).unwrap();
    let (mut graph, stop) = (Graph::new(&plan).unwrap(), AtomicBool::new(false));
    let stop_soon = |now: gridtick::Standing| stop.store(now.spent >= 0.07, Ordering::Relaxed);
    let search = gridtick::Search::default().with_threads(1);
    let options = Options::default().with_late(0.5).with_search(search);
    let stopping = options.with_search(search.with_interrupt(&stop).with_progress(&stop_soon));
    let stopped = simulate(&graph, &stopping).unwrap();
    assert!(stopped.interrupted);
    assert_eq!(stopped.costs, simulate(&graph, &Options { runs: 7, ..options }).unwrap().costs);
    assert_eq!(simulate(&graph, &stopping).unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(graph.drop_redundant_waits(&stopping).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn every_worlds_plan_and_another_solvers_can_be_run_and_replayed() {
    let scratch = Scratch::new();
    for name in [
        "plans/snake.json",
        "plans/vacuum.json",
        "plans/coverage.json",
        "plans/fleet.json",
        "plans/turning.json",
        "solvers/lorr-turns.json",
        "solvers/lacam.txt",
    ] {
        let mut command = gridtick();
        command.args(["execute", &format!("tests/data/{name}"), "--runs", "5", "--replay"]);
        let report = json(command.arg(scratch.path("run.html")), 0);
        assert_eq!(report["turn_ticks"], u8::from(name.contains("turn")), "{name}");
    }
}

#[test]
fn options_and_plans_past_their_limits_are_refused() {
    for (flags, part) in [
        ("--late 1", "--late: expected a chance from 0 to 0.999"),
        ("--late nan", "expected a chance"),
        ("--late often", "expected a chance"),
        ("--runs 0", "from 1"),
        ("--runs 1000001", "past the limit"),
        ("--turn-ticks 10001", "--turn-ticks: "),
    ] {
        assert_refused(&mut execute(&convoy("stay"), flags), &[part]);
    }
    let long = plan_file("stay", &[([1, 1], "50000000E")]);
    assert_refused(&mut execute(&long, ""), &["past the limit of 50000000"]);
}
