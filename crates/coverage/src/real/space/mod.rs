//! Where the robot's centre may be. All lengths here are in pixels.

mod lattice;
mod obstacles;
mod outline;
mod roadmap;
mod ways;

pub(super) use gridtick_search::plane::{
    Buckets, Capsule, Point, bounds, crossing, gap_between, length_of, steps, turning_of,
};
pub(super) use lattice::{Lattice, Reach};
pub(super) use obstacles::Obstacles;
pub(super) use outline::outlines;
pub(super) use roadmap::{Access, Roadmap};
pub(super) use ways::{Discs, Tree, Wayfinder};

use gridtick_core::grid::{Floor, RealCoverage};

/// The robot may use up its margin, so that it passes a gap of just that width. This allows for rounding.
const HAIR: f64 = 1e-6;

/// The pixels of a map, and the size of a robot among them.
pub(super) struct Space {
    pub(super) walls: Obstacles,
    /// The keep-outs, which are held only for a tool that would get to them before the margin does.
    keep_outs: Option<Obstacles>,
    /// The robot's radius, with its margin.
    pub(super) radius: f64,
    spacing: f64,
}

impl Space {
    /// The space for the robots of `coverage`, on pixels of `pixel` metres a side.
    pub(super) fn new(pixels: &Floor, coverage: &RealCoverage, pixel: f64) -> Self {
        let (radius, reach) = (coverage.berth() / pixel, coverage.tool / 2.0 / pixel);
        Self {
            walls: Obstacles::walls(pixels, radius),
            keep_outs: coverage.barred_to_tool().map(|area| Obstacles::keep_outs(area, reach)),
            radius,
            spacing: coverage.spacing() / pixel,
        }
    }

    /// How far apart two robots' centres must stay.
    pub(super) fn spacing(&self) -> f64 {
        self.spacing - HAIR
    }

    fn obstacles(&self) -> impl Iterator<Item = &Obstacles> {
        [&self.walls].into_iter().chain(&self.keep_outs)
    }

    /// Whether the robot may drive the straight line between two points.
    pub(super) fn fits(&self, from: Point, to: Point) -> bool {
        self.walls.allow(from, to)
            && self.keep_outs.as_ref().is_none_or(|areas| areas.allow(from, to))
    }

    /// Whether the robot on `point` has so much to `spare` all round.
    pub(super) fn has_room(&self, point: Point, spare: f64) -> bool {
        self.obstacles()
            .all(|obstacles| obstacles.miss(&Capsule::new(point, point, obstacles.radius + spare)))
    }

    pub(super) fn fits_along(&self, path: &[Point]) -> bool {
        path.windows(2).all(|leg| self.fits(leg[0], leg[1]))
    }
}

/// `path` without the corners that can be cut. `is_open` says whether a straight line may be driven.
fn pulled_taut(path: &[Point], is_open: impl Fn(Point, Point) -> bool) -> Vec<Point> {
    let mut taut: Vec<Point> = Vec::new();
    for &point in path {
        while taut.len() >= 2 && is_open(taut[taut.len() - 2], point) {
            taut.pop();
        }
        if taut.last().is_none_or(|last| !last.is_at(point)) {
            taut.push(point);
        }
    }
    taut
}
