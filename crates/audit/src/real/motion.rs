//! The faults of robots' motion on the real floor: walls, each other, speed and range.

use gridtick_core::grid::{Action, Cell, Frame, Pose, RealCoverage, position_at};

use super::body::{Body, Xy, between, distance, nearest_share};
use super::{Finding, Kind, TOLERANCE};

/// Every finding but that of floor left dirty, in no order.
pub(super) fn findings(coverage: &RealCoverage, body: &Body, frame: &Frame) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut find = |kind, tick: f64, cell: Cell, robots: &[usize]| {
        findings.push(Finding {
            tick: tick.ceil() as u64,
            kind,
            cell: Some(cell),
            robots: robots.to_vec(),
        });
    };
    for (robot, route) in coverage.routes.iter().enumerate() {
        let still = [route[0]; 2];
        for leg in route.windows(2).chain((route.len() == 1).then_some(&still[..])) {
            let (from, to) = (leg[0], leg[1]);
            if let Some((pixel, share)) =
                body.hit(frame.in_cells(from.position), frame.in_cells(to.position))
            {
                find(Kind::Wall, from.tick + share * (to.tick - from.tick), pixel, &[robot]);
            }
            if from.distance(&to)
                > (to.tick - from.tick) * coverage.tool + TOLERANCE * (1.0 + coverage.tool)
            {
                find(Kind::Jump, to.tick, frame.cell_at(to.position), &[robot]);
            }
        }
        let dock = coverage.dock(robot);
        let stranded = coverage.range.and_then(|range| stranded(route, dock, range));
        if let Some(tick) = stranded.or_else(|| runs_flat(route, dock, coverage)) {
            find(Kind::Stop, tick, frame.cell_at(dock), &[robot]);
        }
        for (other, theirs) in coverage.routes[..robot].iter().enumerate() {
            for tick in meetings(route, theirs, coverage.spacing() - TOLERANCE) {
                find(Kind::Vertex, tick, frame.cell_at(position_at(route, tick)), &[other, robot]);
            }
        }
    }
    findings
}

/// How many times two robots come nearer than two radii and the margin.
pub fn meetings_in(coverage: &RealCoverage) -> u64 {
    let (routes, least) = (&coverage.routes, coverage.spacing() - TOLERANCE);
    let pairs = (0..routes.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs.map(|(one, other)| meetings(&routes[one], &routes[other], least).len() as u64).sum()
}

/// The end of the first trip from a charge that takes longer than the vehicle's battery lasts.
fn runs_flat(route: &[Pose], dock: Xy, coverage: &RealCoverage) -> Option<f64> {
    let seconds = 3600.0 * coverage.vehicle.as_ref()?.battery?.hours;
    let charges =
        |pose: &Pose| pose.action == Action::Charge && distance(pose.position, dock) <= TOLERANCE;
    let mut trips = route.split_inclusive(charges);
    trips.find(|trip| coverage.driving_seconds(trip) > seconds)?.last().map(|pose| pose.tick)
}

/// When the battery first runs out, or else the end if the route does not end on its dock.
fn stranded(route: &[Pose], dock: Xy, range: f64) -> Option<f64> {
    let (mut left, is_docked) = (range, |pose: &Pose| distance(pose.position, dock) <= TOLERANCE);
    for leg in route.windows(2) {
        if leg[0].action == Action::Charge && is_docked(&leg[0]) {
            left = range;
        }
        let length = leg[0].distance(&leg[1]);
        if length > left + TOLERANCE {
            return Some(leg[0].tick + (leg[1].tick - leg[0].tick) * left.max(0.0) / length);
        }
        // Each pose may have been rounded, so each leg is forgiven that much.
        left -= (length - TOLERANCE).max(0.0);
    }
    route.last().filter(|last| !is_docked(last)).map(|last| last.tick)
}

/// A tick of each time that two robots come nearer than `least`.
fn meetings(one: &[Pose], other: &[Pose], least: f64) -> Vec<f64> {
    let mut ticks: Vec<f64> =
        [0.0].into_iter().chain(one.iter().chain(other).map(|pose| pose.tick)).collect();
    ticks.sort_by(f64::total_cmp);
    let offset = |tick: f64| {
        let (a, b) = (position_at(one, tick), position_at(other, tick));
        [a[0] - b[0], a[1] - b[1]]
    };
    // Between two poses of either robot, the one moves in a straight line as the other sees it.
    let offsets: Vec<Xy> = ticks.iter().map(|&tick| offset(tick)).collect();
    let (mut meetings, mut were_near) = (Vec::new(), false);
    for (ticks, ends) in ticks.windows(2).zip(offsets.windows(2)) {
        let share = nearest_share([0.0; 2], ends[0], ends[1]);
        if !were_near && distance([0.0; 2], between(ends[0], ends[1], share)) < least {
            meetings.push(ticks[0] + share * (ticks[1] - ticks[0]));
        }
        were_near = distance([0.0; 2], ends[1]) < least;
    }
    meetings
}
