//! The plan file. The samples in tests/data/plans are of versions 1 and 2, and must be read for ever.

use gridtick::format::{read_plan, write_plan};
use gridtick::{AtEnd, Cell, Death, Heading, Origin, Plan, Side, Step, World, audit};

use super::{assert_fault, project_file, text};

fn sample_text(name: &str) -> String {
    project_file(&format!("tests/data/plans/{name}.json"))
}

fn sample(name: &str) -> Plan {
    read_plan(&text(&sample_text(name))).unwrap()
}

fn edited(name: &str, from: &str, to: &str) -> gridtick::Result<Plan> {
    assert!(sample_text(name).contains(from), "{name} has no {from}");
    read_plan(&text(&sample_text(name).replacen(from, to, 1)))
}

#[test]
fn each_worlds_sample_passes_and_is_written_back_as_it_was() {
    for name in ["fleet", "snake", "vacuum", "coverage", "resumed", "turning", "v2-warehouse"] {
        let (plan, mut written) = (sample(name), Vec::new());
        write_plan(&plan, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), sample_text(name));
        assert!(audit::audit(&plan, &audit::Options::default()).unwrap().ok, "{name}");
    }
}

#[test]
fn the_samples_mean_what_they_say() {
    let plan = sample("hand-written");
    assert_eq!((plan.origin, plan.at_end, plan.makespan()), (Origin::One, AtEnd::Leave, 6));
    let cells: Vec<_> = plan.tracks[0].cells().map(|cell| plan.origin.cell(cell)).collect();
    assert_eq!(cells, [[3, 2], [4, 2], [5, 2], [6, 2], [6, 2], [6, 3], [6, 4]]);
    assert_eq!(plan.stops, [[Cell::new(2, 1), Cell::new(5, 3)]]);

    let fleet = sample("fleet");
    assert_eq!((fleet.floor.count(), fleet.tracks[1].enter(), fleet.sum_of_costs()), (14, 2, 20));
    assert!(matches!(sample("vacuum").world, World::Vacuum { facing: Heading::South, .. }));
    let World::Snake(snake) = sample("snake").world else { panic!("not a snake") };
    assert_eq!((snake.cause, snake.fatal), (Death::Wall, Cell::new(3, 2)));
    assert_eq!((snake.apples[0].cell, snake.apples[0].eaten), (Cell::new(0, 1), Some(1)));
    let World::Coverage(resumed) = sample("resumed").world else { panic!("not coverage") };
    assert_eq!(resumed.docks, [Cell::new(0, 0)]);
    assert_fault(edited("resumed", "[[0, 0]]", "[[0, 0], [0, 2]]"), 2, "each robot: 1, not 2");
    let plan = sample("coverage");
    assert_eq!(
        plan.frame.unwrap().position(Cell::new(1, 0)).map(|metres| (metres * 100.0) as i32),
        [-75, 225]
    );
    let World::Coverage(coverage) = plan.world else { panic!("not coverage") };
    assert_eq!(coverage.target.unwrap().count(), 4);
}

#[test]
fn version_2_holds_facings_and_turns_that_cost_nothing_after_the_last_move() {
    let plan = sample("turning");
    let track = &plan.tracks[0];
    let legs: Vec<_> = track.legs().map(|leg| (leg.tick, leg.step, leg.facing.unwrap())).collect();
    let expected = [
        (0, Step::Go(Heading::East), Heading::East),
        (1, Step::Turn(Side::Right), Heading::East),
        (2, Step::Go(Heading::South), Heading::South),
        (3, Step::Turn(Side::Left), Heading::South),
    ];
    assert_eq!(legs, expected);
    assert_eq!(track.legs().last().unwrap().facing_after(2), Some(Heading::North));
    assert_eq!((track.cost(), track.last_tick(), track.cells().count()), (3, 5, 4));
    assert_eq!((plan.sum_of_costs(), plan.makespan(), plan.last_tick()), (7, 4, 5));

    assert_eq!(edited("turning", "\"facing\": \"east\", ", "").unwrap(), plan);
    assert_eq!(edited("turning", "north", "N").unwrap(), plan);
    assert_fault(edited("turning", "north", "up"), 4, "`north`");
    assert_fault(edited("turning", "\"version\": 2", "\"version\": 1"), 3, "found `R`");
}

#[test]
fn a_hand_written_file_may_say_the_same_in_other_ways() {
    let foreign = r#""note": "a “plan”", "world": 7, "frame": "map", "facing": 90, "apples": {}, "target": [1], "actionModel": [[]], "origin""#;
    for (from, to) in [
        ("\"origin\"", foreign),
        ("\"origin\"", r#""world": "ants", "floor": null, "origin""#),
        ("\"enter\": 0", r#""enter": null, "name": {"start": 1}"#),
        ("\"enter\": 0, ", ""),
        ("\"enter\": 0", r#""facing": 90"#),
        ("\"version\": 1", "\"version\": 2"),
        ("[3, 2], \"enter\": 0", r#"[3.0, "2"], "enter": 0e0"#),
        ("3S.2E", "sSS 1. E,0N,E 12."),
        ("3S.2E", r"3\u0053.2E"),
    ] {
        assert_eq!(edited("hand-written", from, to).unwrap(), sample("hand-written"), "{to}");
    }
}

#[test]
fn a_faulty_plan_file_names_its_line() {
    for (from, to, line, part) in [
        ("\"version\": 1", "\"version\": 5, \"rows\": {}", 1, "version 5"),
        ("gridtick-plan", "other-plan", 1, "expected the format"),
        ("\"origin\": 0", "\"origin\": 2", 1, "0 or 1"),
        ("\"rows\": 2", "\"rows\": 0", 1, "no cells"),
        ("\"rows\": 2", "\"rows\": 3", 2, "has 2 rows; expected 3"),
        ("leave", "vanish", 1, "`leave` or `stay`"),
        (".@@@", ".#@@", 4, "each `.` or `@`"),
        ("[1, 0], \"enter", "[1.5, 0], \"enter", 7, "expected a whole number"),
        ("\"enter\": 2", "\"enter\": -2", 7, "a whole number from 0"),
        (
            "N3.E",
            "N3.U",
            7,
            "robot 1: in its moves, expected N, E, S, W, `.` or a count, found `U`",
        ),
        ("N3.E", "N3.E2", 7, "a move after the count 2"),
        ("N3.E", "1 2E", 7, "found ` `"),
        ("N3.E", "2000000001N9N", 7, "further off the floor"),
        ("\"moves\": \"N3.E\", ", "", 7, "missing field `moves`"),
        ("]]}]}", "]]}", 7, "ends early"),
        ("\"floor\"", "\"world\": \"snake\", \"floor\"", 2, "one robot, found 2"),
    ] {
        assert_fault(edited("fleet", from, to), line, part);
    }
    assert_fault(edited("coverage", "0.5", "0"), 2, "cell size above 0");
}
