//! The coverage report of a plan on the real floor.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use gridtick_core::grid::{Action, Origin, Pose, metres_of, ticks_of, yaws_of};
use gridtick_coverage::real::{Job, Planned};

use super::coverage::{Coverage, rounded};
use super::{RealRoutes, RoomList};

impl Coverage {
    /// Its cells are the map's pixels, and a move is the tool's width.
    pub(crate) fn on_real_floor(job: &Job, planned: Option<&Planned>) -> Self {
        let unsolved = Self::unsolved(job.team());
        let Some(planned @ Planned { plan, areas }) = planned else { return unsolved };
        let (routes, tool) = (planned.routes(), job.tool);
        let Some(coverage) = plan.real_coverage() else { return unsolved };
        let pixels = |area: f64| (area / job.frame.cell_size.powi(2)).round() as u64;
        let drives: Vec<_> =
            routes.iter().map(|route| (metres_of(route), ticks_of(route))).collect();
        let metres = drives.iter().fold(0.0, |sum, drive| sum + drive.0);
        let minutes = |route: &Vec<Pose>| {
            // A tick is a tool's width of driving, so the ticks that are not driven are waits and charges.
            let standing = route[route.len() - 1].tick * tool - metres_of(route);
            (coverage.driving_seconds(route) + standing.max(0.0) / coverage.drive().speed) / 60.0
        };
        let legs =
            routes.iter().flat_map(|route| route.windows(2)).map(|leg| leg[0].distance(&leg[1]));
        let legs = legs.filter(|&length| length > 0.0);
        // A robot sweeps a disc where it stands, and in a tick at most a square of the tool's width.
        let least = 0.99 * areas.reachable_m2 / (tool * tool) / routes.len() as f64 - FRAC_PI_4;
        Self {
            solved: true,
            reason: None,
            reachable: pixels(areas.reachable_m2),
            covered: pixels(areas.swept_m2),
            unreachable: pixels(areas.free_m2 - areas.reachable_m2),
            moves: Some((metres / tool).round() as u64),
            rings: Some(0),
            turns: Some(routes.iter().map(|route| quarter_turns(route)).sum::<f64>().round() as u64),
            makespan: drives.iter().map(|drive| drive.1).max(),
            lower_bound: least as u64,
            starts: plan.tracks.iter().map(|track| Origin::Zero.cell(track.start())).collect(),
            metres: Some(rounded(metres)),
            square_metres: Some(rounded(areas.swept_m2)),
            areas: Some(*areas),
            real: Some(RealRoutes {
                ideal_metres: rounded(areas.reachable_m2 / tool),
                charges: routes
                    .iter()
                    .flatten()
                    .filter(|pose| pose.action == Action::Charge)
                    .count(),
                starts_xy: routes.iter().map(|route| route[0].position).collect(),
                drives,
                minutes: rounded(routes.iter().map(minutes).fold(0.0, f64::max)),
                legs: legs.clone().count(),
                short_legs: legs.filter(|&length| length < 0.1).count(),
                fans_m2: 0.0,
                rooms: RoomList::default(),
                has_battery: coverage.drive().battery.is_some(),
                range: job.range,
            }),
            ..unsolved
        }
    }
}

fn quarter_turns(route: &[Pose]) -> f64 {
    let turn = |yaws: &[f64]| ((yaws[1] - yaws[0] + PI).rem_euclid(TAU) - PI).abs();
    yaws_of(route).windows(2).map(turn).sum::<f64>() / FRAC_PI_2
}
