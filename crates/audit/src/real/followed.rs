//! What robots sweep and touch when they follow their goals as a real controller would.

use gridtick_core::budget::Clock;
use gridtick_core::grid::{Action, Plan, Pose, RealCoverage};
use gridtick_core::random::Rng;
use gridtick_core::{Error, Result, message};
use serde::Serialize;

use super::Survey;
use super::body::{Body, Xy};
use super::follower::{Follower, Pursuit};

/// In metres. A robot that is more lost than this follows nothing.
const MOST_NOISE: f64 = 0.5;

/// What came of following a plan.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Followed {
    /// The root mean square of the error in a robot's position, in metres.
    pub noise: f64,
    /// The share of the plan's reachable floor that was swept, from 0 to 1.
    pub swept_share: f64,
    /// How often a robot's body ran into a pixel that is not free, or into a keep-out.
    pub touches: u64,
    /// The goals whose end a robot never got to.
    pub unfinished: u64,
    /// The longest that a robot drove, with no waits or charges.
    pub minutes: f64,
}

impl Followed {
    /// Whether every goal was finished, with nothing touched.
    pub fn is_safe(&self) -> bool {
        self.touches == 0 && self.unfinished == 0
    }
}

/// Drives each robot of `plan` along its `goals` in turn, each of which is a path in metres, with the
/// plan's [`Pursuit`]. Each robot is alone on the floor.
///
/// # Errors
/// If the plan is not on the real floor, or the noise is out of range.
pub fn follow(plan: &Plan, goals: &[Vec<Vec<Xy>>], noise: f64, seed: u64) -> Result<Followed> {
    if !(0.0..=MOST_NOISE).contains(&noise) {
        let cause = format!("expected from 0 to {MOST_NOISE} metres, found {noise}");
        return Err(Error::new(cause).about(message!([noise])));
    }
    let (coverage, frame) = plan.real_coverage().zip(plan.frame).ok_or_else(|| {
        Error::new("only a plan on the real floor can be followed")
            .with_help(message!("give its ROS "[map]", and the width of the "[tool]))
    })?;
    let survey = Survey::new(&plan.floor, frame, coverage, &Clock::default())
        .ok_or_else(|| Error::new("the floor is too large to survey"))?;
    let bare = RealCoverage { margin: 0.0, keep_out: None, ..coverage.clone() };
    let (body, vehicle) = (Body::new(&plan.floor, &bare, frame.cell_size), coverage.drive());
    let (settings, mut seeds) = (Pursuit::of(&vehicle), Rng::new(seed));
    let (mut trails, mut touches, mut unfinished, mut seconds) = (Vec::new(), 0, 0, 0.0_f64);
    for (route, goals) in coverage.routes.iter().zip(goals) {
        let rng = Rng::new(seeds.bits());
        let mut follower = Follower::new(route[0].position, (&settings, &vehicle), noise, rng);
        unfinished += goals.iter().filter(|goal| !follower.follow(goal)).count() as u64;
        seconds = seconds.max(follower.seconds);
        let mut was_touching = false;
        for leg in follower.trail.windows(2) {
            let is_touching = body.hit(frame.in_cells(leg[0]), frame.in_cells(leg[1])).is_some();
            touches += u64::from(is_touching && !was_touching);
            was_touching = is_touching;
        }
        trails.push(follower.trail.iter().map(|&at| Pose::new(at, 0.0, Action::Clean)).collect());
    }
    // What it sweeps by straying into its margin does not make up for what it misses.
    let missed = survey.sweep(&trails).missed.count() as f64;
    let swept_share = 1.0 - missed / (survey.reachable.count() as f64).max(1.0);
    Ok(Followed {
        noise,
        swept_share: (swept_share * 1e4).floor() / 1e4,
        touches,
        unfinished,
        minutes: (seconds / 0.6).round() / 100.0,
    })
}
