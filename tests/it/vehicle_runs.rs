//! A run of vehicles: its plan file, its tables, its audit and its replay.

use std::path::Path;

use gridtick::audit::audit_run;
use gridtick::format::{Text, read_run, write_order_log, write_poses, write_run};
use gridtick::layout::{Activity, Run, Span, distance, wrap};
use gridtick::replay::{Medium, RunOptions, RunReplay, SiteMark};
use gridtick::{ErrorKind, Language};
use gridtick_core::random::Rng;
use serde_json::json;

use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

const SAMPLE: &str = "tests/data/plans/vehicles-v4.json";

fn sample_text() -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE)).unwrap()
}

fn read(text: &str) -> gridtick::Result<Run> {
    read_run(&Text::new("run.json", text))
}

fn sample() -> Run {
    read(&sample_text()).unwrap()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn rows(csv: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn the_stored_sample_opens_whole_and_passes() {
    let run = sample();
    assert_eq!(run.layout.stations[1].name, "선반（1）");
    assert_eq!(run.robots.iter().map(|robot| robot.spans.len()).sum::<usize>(), 150);
    let report = json(gridtick().args(["audit", SAMPLE]), 0);
    let figures = ["ok", "robots", "simulated_s", "orders", "orders_finished", "jammed"];
    assert_eq!(json!(figures.map(|key| &report[key])), json!([true, 3, 150.0, 5, 2, false]));
    assert_eq!(report["unchecked"], json!(["walls", "service_times", "closures"]));
}

/// A span's activity with its numbers left out, and all its numbers but the yaw.
fn parts(span: &Span) -> (Activity, Vec<f64>) {
    let mut numbers = [[span.start, span.end], span.battery, span.from.position].concat();
    let mut activity = span.activity;
    match &mut activity {
        Activity::Drive { metres, speeds, .. } => {
            numbers.extend([std::mem::take(metres), std::mem::take(speeds)].concat());
        }
        Activity::Turn { angle } => numbers.push(std::mem::take(angle)),
        _ => {}
    }
    numbers.push(span.from.level as f64);
    (activity, numbers)
}

#[test]
fn a_file_holds_any_run_as_it_is_with_its_faults() {
    let (mut rng, sample) = (Rng::new(3), sample());
    for _ in 0..60 {
        let mut run = sample.clone();
        for _ in 0..rng.below(8) {
            let spans = &mut run.robots[rng.index(3)].spans;
            let (index, error) = (rng.index(spans.len()), 0.1f64.powi(rng.below(7) as i32));
            let span = &mut spans[index];
            match (rng.below(9), &mut span.activity) {
                (0, _) => span.from.position[1] += error,
                (1, _) => span.from.yaw += error,
                (2, _) => span.battery[0] -= error,
                (3, _) => span.end += error,
                (4, Activity::Drive { metres, .. }) => metres[0] += error,
                (5, Activity::Drive { speeds, .. }) => speeds[0] += error,
                (6, Activity::Drive { is_backwards, .. }) => *is_backwards ^= true,
                (7, activity) => *activity = Activity::Charge { station: 2 },
                (_, activity) => *activity = Activity::Late,
            }
        }
        let again = read(&written(|out| write_run(&run, out))).unwrap();
        for (robot, read) in run.robots.iter().zip(&again.robots) {
            assert_eq!((&robot.name, robot.spans.len()), (&read.name, read.spans.len()));
            for (span, read) in robot.spans.iter().zip(&read.spans) {
                let [(activity, numbers), (read_activity, read_numbers)] = [span, read].map(parts);
                let errors = numbers.iter().zip(read_numbers).map(|(a, b)| a - b);
                let mut errors = errors.chain([wrap(span.from.yaw - read.from.yaw)]);
                assert_eq!(activity, read_activity);
                assert!(errors.all(|error| error.abs() < 1e-8), "{span:?} is read as {read:?}");
            }
        }
        assert_eq!((again.layout, again.closures), (run.layout, run.closures));
    }
}

#[test]
fn a_span_that_follows_from_the_last_takes_one_row() {
    assert_eq!(written(|out| write_run(&sample(), out)).matches("[\"at\"").count(), 3);
}

#[test]
fn a_damaged_file_names_its_fault() {
    let text = sample_text();
    let faults = [
        ("[\"idle\",10,", "[\"rest\",10,", "unknown variant `rest`"),
        ("[\"idle\",10,", "[\"idle\",", "expected \"idle\" and then end, battery"),
        ("[\"idle\",10,", "[\"idle\",-10,", "not in order of time"),
        ("[\"at\",0,1,1,6,0,0,0,0],", "", "robot `2`: its spans must begin with an \"at\""),
        ("[\"at\",0,1,1,", "[\"at\",0,1,7,", "on a level that the layout does not have"),
        ("0.974996749,29]", "0.974996749,99]", "on an edge that the layout does not have"),
        ("\"stops\":[0,4]", "\"stops\":[0,40]", "order `SO-1` needs stops"),
        ("\"from\":0,\"to\":16", "\"from\":0,\"to\":61", "edge `n0-n16` ends on a node"),
        ("\"speed\":1.2", "\"speed\":1200", "expected `speed`"),
        ("\"seconds\": 150.0", "\"seconds\": 1e9", "vehicle-hours is past the limit"),
    ];
    for (from, to, words) in faults {
        let error = read(&text.replacen(from, to, 1)).expect_err(words).to_string();
        assert!(error.starts_with("run.json") && error.contains(words), "{error}");
    }
    assert!(read(&text[..text.len() / 2]).unwrap_err().to_string().contains("ends early"));
}

#[test]
fn no_wrong_number_in_a_file_makes_anything_panic() {
    let (text, mut rng, mut opened) = (sample_text(), Rng::new(5), 0);
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '.';
    let starts: Vec<_> = text.match_indices([',', ':', '[']).map(|(at, _)| at + 1).collect();
    let starts: Vec<_> =
        starts.into_iter().filter(|&at| text[at..].starts_with(is_digit)).collect();
    for case in 0..400 {
        let at = starts[rng.index(starts.len())];
        let wrong = ["0", "-1", "1", "7", "1e-12", "1e9", "-1e9", "1e300"][rng.index(8)];
        let damaged = [&text[..at], wrong, text[at..].trim_start_matches(is_digit)].concat();
        let Ok(run) = read(&damaged) else { continue };
        opened += 1;
        read(&written(|out| write_run(&run, out))).unwrap();
        let replay = RunReplay::new(&run, &RunOptions::default()).unwrap();
        assert!(!replay.page_record().contains('<'));
        if case % 40 == 0 {
            replay.write(Medium::Png, std::io::sink()).unwrap();
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn poses_come_in_order_of_time_and_names_stay_text() {
    let mut run = sample();
    run.robots[1].name = "=cmd|\"a\",b".into();
    let csv = written(|out| write_poses(&run, out));
    assert!(csv.starts_with("time,robot,map,x,y,yaw,battery\n"));
    let rows = rows(&csv);
    assert_eq!((rows.len(), &rows[1][1]), (3 * 1501, "'=cmd|\"a\",b"));
    assert_eq!(rows[2], vec!["0.0", "2", "loft", "6.0", "0.0", "0.0", "1.0"]);
    for (index, row) in rows.iter().enumerate() {
        let [time, x, y, yaw, battery] = [0, 3, 4, 5, 6].map(|at| row[at].parse::<f64>().unwrap());
        assert!((time - (index / 3) as f64 / 10.0).abs() < 1e-9);
        let span = run.robots[index % 3].span_at(time);
        let at = span.placement(&run.layout, time);
        let errors = [distance(at.position, [x, y]), at.yaw - yaw, span.battery_at(time) - battery];
        assert!(errors.iter().all(|error| error.abs() < 1e-6), "{row:?}");
    }
    let log = "order,robot,released,taken,finished\n\
        SO-1,1,0.0,0.0,109.593863\n'=2+2,0,0.0,0.0,79.497674\n\"SO-3, rush\",0,10.0,79.497674,\n\
        SO-4,2,30.0,100.0,\nSO-5,1,140.0,140.0,\n";
    assert_eq!(written(|out| write_order_log(&sample(), out)), log);
}

#[test]
fn a_faulty_run_fails_with_who_when_and_where() {
    let scratch = Scratch::new();
    let wide =
        scratch.file("wide.json", sample_text().replace("\"margin\":0.05", "\"margin\":0.9"));
    let [copy, poses, log] = ["copy.json", "poses.csv", "log.csv"].map(|name| scratch.path(name));
    let mut audit = gridtick();
    audit.arg("audit").arg(&wide).arg("--out").arg(&copy);
    let told = stdout(audit.arg("--poses").arg(&poses).arg("--order-log").arg(&log), 1);
    assert!(told.starts_with("The run fails: 3 overlap findings."), "{told}");
    assert!(told.contains("overlap at 27.85 s, robots 0 and 1, at (-2.29, 6.00) on ground"));
    let report = json(gridtick().arg("audit").arg(&copy), 1);
    assert_eq!(report["counts"]["overlap"], 3);
    assert_eq!(report["findings"][0]["robots"], json!(["0", "1"]));
    let lines = [poses, log].map(|path| std::fs::read_to_string(path).unwrap().lines().count());
    assert_eq!(lines, [1 + 3 * 1501, 6]);
}

#[test]
fn what_needs_a_grid_says_so() {
    let scratch = Scratch::new();
    let out = scratch.path("out.html");
    let out = out.to_str().unwrap();
    let refusals: [(&[&str], &str); 7] = [
        (&["execute", SAMPLE], "this needs a plan on a grid"),
        (&["view", SAMPLE], "--out run.html"),
        (&["view", SAMPLE, "--ticks", "151..", "--out", out], "expected seconds from 0 to 150"),
        (&["audit", SAMPLE, "--map", "examples/warehouse.map"], "--map is for a plan on a grid"),
        (&["audit", SAMPLE, "--forbid", "ring"], "--forbid is for a plan on a grid"),
        (&["audit", SAMPLE, "--format", "lacam", "--out", out], "only gridtick's own plan file"),
        (&["audit", "tests/data/plans/fleet.json", "--poses", out], "are for a run of vehicles"),
    ];
    for (arguments, words) in refusals {
        assert_refused(gridtick().args(arguments), &[words]);
    }
    assert!(!Path::new(out).exists());
}

#[test]
fn a_part_is_headed_by_its_own_totals() {
    let run = sample();
    let summary = |seconds| {
        let options = RunOptions { seconds, ..RunOptions::default() };
        RunReplay::new(&run, &options).unwrap().summary(Language::English)
    };
    let whole = "3 vehicles · 2 orders finished in 0:02:30 · 48.0 an hour · 3 still open";
    assert_eq!(summary(None), whole);
    let part =
        "1 order finished in 0:00:20 · 180.0 an hour · 2 still open · showing 0:01:40 to 0:02:00";
    assert_eq!(summary(Some(100..=120)), format!("3 vehicles · {part}"));
}

#[test]
fn pictures_show_the_vehicles_and_a_site_its_marks() {
    let picture = |run: &Run, options: &RunOptions, medium| {
        let mut bytes = Vec::new();
        RunReplay::new(run, options).unwrap().write(medium, &mut bytes).unwrap();
        bytes
    };
    let count = |png: Vec<u8>, colour: [u8; 3]| {
        let pixels = image::load_from_memory(&png).unwrap().into_rgb8();
        pixels.pixels().filter(|pixel| pixel.0 == colour).count()
    };
    let (run, usual, [loaded, fault]) =
        (sample(), RunOptions::default(), [[0xf0, 0xa0, 0], [0x8b, 0x3f, 0xd1]]);
    let until = |last| RunOptions { seconds: Some(0..=last), ..RunOptions::default() };
    let [early, later] =
        [10, 30].map(|last| count(picture(&run, &until(last), Medium::Png), loaded));
    assert!(later > early + 200, "{early} and {later}");
    let gif = picture(&run, &usual, Medium::Gif);
    assert_eq!(gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter().count(), 200);

    let site = Run { robots: vec![], orders: vec![], seconds: 0.0, ..run };
    assert!(audit_run(&site).unwrap().is_valid());
    let marked = |level| RunOptions {
        marks: vec![SiteMark { level, position: [8.0, 0.0], text: "No room to turn".into() }],
        ..RunOptions::default()
    };
    assert_eq!(count(picture(&site, &usual, Medium::Png), fault), 0);
    assert!(count(picture(&site, &marked(1), Medium::Png), fault) > 50);
    assert_eq!(RunReplay::new(&site, &marked(2)).err().unwrap().kind(), ErrorKind::Invalid);
}
