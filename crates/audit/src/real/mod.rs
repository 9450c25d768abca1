//! Checks routes on the real floor, and measures what they sweep.

mod body;
mod followed;
mod follower;
mod motion;
mod reach;
mod samples;
mod sight;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use body::Body;
use gridtick_core::budget::Clock;
use gridtick_core::grid::{Bits, Cell, Floor, Frame, Pose, RealCoverage, ticks_of};
use gridtick_core::{Error, Result};

use super::{Areas, Finding, Kind, Options, Report, Tally};
pub use followed::{Followed, follow};
pub use follower::Pursuit;
pub use motion::meetings_in;
pub use samples::Samples;
pub use sight::Sight;

/// In metres. A robot may use up its margin exactly, and its poses are rounded.
const TOLERANCE: f64 = 5e-6;
const SAMPLES_A_TOOL: f64 = 24.0;
/// A larger map gets fewer samples in a pixel.
const MOST_SAMPLES: f64 = 1e8;

/// As [`watch`](super::watch), for routes that have passed [`RealCoverage::check`].
pub(super) fn audit(
    pixels: &Floor,
    frame: Frame,
    coverage: &RealCoverage,
    options: &Options,
    observer: &mut dyn FnMut(&Finding) -> ControlFlow<()>,
) -> Result<Report> {
    let survey = Survey::new(pixels, frame, coverage, &Clock::default())
        .ok_or_else(|| Error::new("the floor is too large to survey"))?;
    let (findings, areas) = survey.check(coverage);
    Ok(Report {
        ok: findings.is_empty(),
        robots: coverage.routes.len(),
        sum_of_costs: coverage.routes.iter().map(|route| ticks_of(route)).sum(),
        makespan: coverage.makespan(),
        counts: Tally::new(options, findings, observer).finish(),
        findings: Vec::new(),
        hot_spots: Vec::new(),
        unchecked: Vec::new(),
        areas: Some(areas),
    })
}

/// What robots of some size can reach on a map, against which any routes of theirs can be checked.
pub struct Survey {
    body: Body,
    sight: Option<Sight>,
    frame: Frame,
    /// The grid of pixels, all floor.
    grid: Floor,
    samples: Samples,
    /// Half the tool's width, in pixels.
    reach: f64,
    /// The samples that should be swept if they can be, and those that can.
    wanted: Bits,
    reachable: Bits,
}

/// What some routes sweep.
pub struct Swept {
    pub areas: Areas,
    /// The samples that could be swept and are not.
    missed: Bits,
}

impl Survey {
    /// Takes from `coverage` its sizes, its zone and where its routes start. `None` if the time is up.
    pub fn new(
        pixels: &Floor,
        frame: Frame,
        coverage: &RealCoverage,
        clock: &Clock,
    ) -> Option<Self> {
        let (pixel, grid) = (frame.cell_size, Floor::open(pixels.rows(), pixels.cols()).ok()?);
        let (body, sight) =
            (Body::new(pixels, coverage, pixel), Sight::of(pixels, coverage, pixel));
        let a_pixel = (SAMPLES_A_TOOL * pixel / coverage.tool - 1e-6)
            .ceil()
            .min((MOST_SAMPLES / pixels.area() as f64).sqrt());
        let (samples, reach) =
            (Samples::new(pixels, (a_pixel as usize).max(1)), coverage.tool / 2.0 / pixel);
        let wanted = samples
            .of(&coverage.zone.as_ref().map_or_else(|| pixels.clone(), |zone| zone.within(pixels)));
        let starts: Vec<_> =
            coverage.routes.iter().map(|route| frame.in_cells(route[0].position)).collect();
        let mut out_of_reach = wanted.clone();
        reach::explore(&body, &starts, reach, clock, |from, to| {
            samples.sweep([from, to], reach, sight.as_ref(), &mut out_of_reach);
        })?;
        let mut reachable = wanted.clone();
        reachable.retain(&out_of_reach, false);
        Some(Self { body, sight, frame, grid, samples, reach, wanted, reachable })
    }

    /// What a tool sweeps along these routes.
    pub fn sweep(&self, routes: &[Vec<Pose>]) -> Swept {
        let mut unswept = self.wanted.clone();
        for route in routes {
            let ends = route.iter().map(|pose| self.frame.in_cells(pose.position));
            for (from, to) in ends.clone().zip(ends.clone().take(1).chain(ends)) {
                self.samples.sweep([from, to], self.reach, self.sight.as_ref(), &mut unswept);
            }
        }
        // A route may go a hair farther into a corner than the search for the robot's reach did.
        let swept = self.wanted.count() - unswept.count();
        unswept.retain(&self.reachable, true);
        let area = |samples: u64| {
            (samples as f64 * (self.frame.cell_size / self.samples.a_pixel as f64).powi(2) * 1e4)
                .round()
                / 1e4
        };
        let areas = Areas {
            free_m2: area(self.wanted.count()),
            reachable_m2: area(swept + unswept.count()),
            swept_m2: area(swept),
        };
        Swept { areas, missed: unswept }
    }

    /// The pixels that are mostly within reach.
    pub fn reachable_pixels(&self) -> Floor {
        self.grid.with_free(self.samples.pixels(&self.reachable))
    }

    /// The pixels that are mostly missed.
    pub fn missed_pixels(&self, swept: &Swept) -> Floor {
        self.grid.with_free(self.samples.pixels(&swept.missed))
    }

    /// All that is wrong with the routes of `coverage`, in tick order, and what they sweep.
    pub fn check(&self, coverage: &RealCoverage) -> (Vec<Finding>, Areas) {
        let (mut findings, swept) =
            (motion::findings(coverage, &self.body, &self.frame), self.sweep(&coverage.routes));
        let of_all =
            |kind, cell| Finding { tick: coverage.makespan(), kind, cell, robots: Vec::new() };
        if coverage.routes.is_empty() {
            findings.push(of_all(Kind::Missing, None));
        } else if !swept.areas.is_swept() {
            let (a_pixel, cols) =
                (self.samples.a_pixel, self.body.walls.cols * self.samples.a_pixel);
            let widest = swept
                .missed
                .runs(0..cols * self.body.walls.rows * a_pixel)
                .max_by_key(ExactSizeIterator::len);
            let middle = widest.map(|run| run.start.midpoint(run.end));
            findings.push(of_all(
                Kind::Uncovered,
                middle.map(|sample| {
                    Cell::new((sample / cols / a_pixel) as i32, (sample % cols / a_pixel) as i32)
                }),
            ));
        }
        findings.sort_unstable();
        (findings, swept.areas)
    }
}
