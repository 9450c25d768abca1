//! The robots' starts, checked and grouped by the floor that they can reach.

use gridtick_core::budget::Clock;
use gridtick_core::{Error, Message, Result, message};

use super::Job;
use super::space::{Lattice, Point, Reach, Space};

/// A start that was copied from the waypoints is off by no more than this many metres.
const PRINTED_HAIR: f64 = 2e-6;

/// A robot that has strayed into its margin carries on from a place at most this many metres away.
const STRAYED: f64 = 0.12;

/// The robots that share one connected floor.
#[derive(Clone)]
pub(super) struct Crew {
    pub(super) reach: Reach,
    /// Each robot's number, and its dock.
    pub(super) docks: Vec<(usize, Point)>,
    /// Where each of them charges and ends, if that is not where it starts.
    pub(super) homes: Vec<Point>,
}

/// The first crew has the first robot. `None` if the time is up.
pub(super) fn crews(
    job: &Job,
    space: &Space,
    lattice: &Lattice,
    returns: bool,
    clock: &Clock,
) -> Result<Option<Vec<Crew>>> {
    let mut docks: Vec<_> = job
        .starts
        .iter()
        .map(|&start| dock_at(start, job, space, lattice))
        .collect::<Result<_>>()?;
    if docks.is_empty() {
        let likely = job
            .likely_starts
            .iter()
            .map(|&start| job.frame.in_cells(start))
            .map(|[x, y]| Point::new(x, y));
        let dock = lattice.default_start(likely).ok_or_else(|| fits_nowhere(job))?;
        docks.extend(lattice.node(dock).map(|node| (dock, node)));
    }
    let mut crews: Vec<Crew> = Vec::new();
    for (robot, &(dock, node)) in docks.iter().enumerate() {
        let is_near = |other: &(Point, usize)| other.0.distance(dock) < space.spacing();
        if let Some(other) = docks[..robot].iter().position(is_near) {
            let apart = docks[other].0.distance(dock) * job.frame.cell_size;
            return Err(Error::new(format!(
                "robots {other} and {robot} start {apart:.3} m apart, which is too near"
            ))
            .with_help(format!(
                "start them at least {} m apart",
                (job.promise().spacing() * 1e6).round() / 1e6
            )));
        }
        if let Some(crew) = crews.iter_mut().find(|crew| crew.reach.nodes.get(node)) {
            crew.docks.push((robot, dock));
        } else if let Some(reach) = lattice.reach(space, node, clock) {
            crews.push(Crew { reach, docks: vec![(robot, dock)], homes: Vec::new() });
        } else {
            return Ok(None);
        }
    }
    for crew in crews.iter_mut().filter(|_| returns && !job.docks.is_empty()) {
        for &(robot, _) in &crew.docks {
            let (home, node) = dock_at(job.docks[robot], job, space, lattice)?;
            if !crew.reach.nodes.get(node) {
                return Err(Error::new(format!("robot {robot} is cut off from its dock")));
            }
            crew.homes.push(home);
        }
    }
    Ok(Some(crews))
}

/// A start in pixels, and a node beside it. One on which the robot does not fit is refused, never moved.
fn dock_at(
    [x, y]: [f64; 2],
    job: &Job,
    space: &Space,
    lattice: &Lattice,
) -> Result<(Point, usize)> {
    let ([right, down], pixel) = (job.frame.in_cells([x, y]), job.frame.cell_size);
    let given = Point::new(right, down);
    let nudges = (0..8).map(|way| {
        Point::at_angle(f64::from(way) * std::f64::consts::FRAC_PI_4) * (PRINTED_HAIR / pixel)
    });
    let on_node = lattice
        .node(given)
        .map(|node| lattice.point(node))
        .filter(|node| node.distance(given) * pixel < PRINTED_HAIR);
    let mut tries = on_node.into_iter().chain([given]).chain(nudges.map(|nudge| given + nudge));
    if let Some(dock) = tries.find_map(|dock| Some((dock, lattice.anchor(space, dock)?))) {
        return Ok(dock);
    }
    let nearest = lattice.nearest(given).ok_or_else(|| fits_nowhere(job))?;
    let ([east, north], away) =
        (job.frame.in_metres([nearest.x, nearest.y]), nearest.distance(given) * pixel);
    if let Some(node) = lattice.node(nearest).filter(|_| job.has_rough_starts && away <= STRAYED) {
        return Ok((nearest, node));
    }
    Err(Error::new(robot(job).then(format!(" does not fit at the start {x},{y}"))).with_help(
        format!("the nearest place where it does is {away:.2} m away, at {east:.6},{north:.6}"),
    ))
}

fn fits_nowhere(job: &Job) -> Error {
    Error::new(robot(job).then(" fits nowhere on this map"))
}

fn robot(job: &Job) -> Message {
    let Job { robot_radius, margin, .. } = job;
    message!("a robot with a "[robot_radius]" of {robot_radius} m and a "[margin]" of {margin} m")
}
