//! What the fuzz targets share: beyond not panicking, what is read must run, audit and save.

pub mod server;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gridtick::audit::{self, Kind};
use gridtick::fleet::{self, Fleet};
use gridtick::format::{self, Map, MapOptions, Text};
use gridtick::{Floor, Plan, execute};
use tempfile::TempDir;

/// Larger inputs are read but not run, to keep each attempt quick.
pub const SMALL: u64 = 20_000;

static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

pub fn text(bytes: &[u8]) -> Option<Text> {
    accepted(Text::read("input", bytes))
}

/// An error must be short enough to read.
pub fn accepted<T>(result: gridtick::Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(error.to_string().len() < 4000, "{error}")).ok()
}

pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

pub fn scratch_file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = SCRATCH.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

pub static YARD: LazyLock<Map> = LazyLock::new(|| {
    format::read_map(
        &project_file("tests/data/solvers/yard.map"),
        &MapOptions::default(),
        &mut format::Files::new(),
    )
    .unwrap()
});

pub fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Text {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    text(&bytes).unwrap()
}

pub fn is_small(floor: &Floor) -> bool {
    u64::from(floor.rows()) * u64::from(floor.cols()) <= SMALL
}

/// Audits a plan with few moves, and sees that it is the same after saving and safe to execute.
pub fn check_plan(plan: &Plan) -> Option<audit::Report> {
    let legs = || plan.tracks.iter().flat_map(gridtick::Track::legs);
    let moves: u64 = legs().filter(|leg| leg.step.is_move()).map(|leg| u64::from(leg.ticks)).sum();
    if moves + plan.tracks.len() as u64 > SMALL {
        return None;
    }
    let report = accepted(audit::audit(plan, &audit::Options::default()))?;
    assert_eq!(report.ok, report.findings.is_empty());
    if report.counts.of(Kind::Jump) == 0 {
        match format::read_plan(&written(|out| format::write_plan(plan, out))) {
            Ok(again) => assert_eq!((&again.floor, &again.tracks), (&plan.floor, &plan.tracks)),
            // Another solver's plan may go further off the floor than a plan file can.
            Err(error) => assert!(!report.ok, "{error}"),
        }
    }
    if let Ok(graph) = execute::Graph::new(plan) {
        let options = execute::Options { runs: 1, ..execute::Options::default() };
        let outcome = execute::simulate(&graph, &options).unwrap();
        assert_eq!((outcome.collisions, outcome.deadlocks), (0, 0));
    }
    Some(report)
}

/// The simulator and the auditor must agree on a small fleet's risks.
pub fn check_fleet(fleet: &Fleet) {
    if is_small(fleet.floor()) {
        let options = fleet::Options { threads: 1, ..fleet::Options::default() };
        let (outcome, plan) = fleet::record(fleet, &options).unwrap();
        if let Some(report) = check_plan(&plan) {
            assert_eq!(report.counts.of(Kind::Vertex), outcome.answer);
            assert_eq!(report.counts.of(Kind::Wall) + report.counts.of(Kind::Stop), 0);
        }
    }
}

/// Runs the vacuum on a small map.
pub fn check_map(path: &Path) {
    if let Some(Map { floor, .. }) =
        accepted(format::read_map(path, &MapOptions::default(), &mut format::Files::new()))
        && is_small(&floor)
        && let Some(start) = floor.default_start()
    {
        let room = gridtick::vacuum::Room::new(floor, start, gridtick::Heading::East).unwrap();
        assert!(gridtick::vacuum::run(&room).answer <= room.reachable());
    }
}
