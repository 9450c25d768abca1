//! Covering the floor with straight lanes along the building's axes.
//!
//! Each straight run on which a street fits is worth the length of it that no street yet serves. The best
//! is taken again and again: first pairs of one-way lanes, and then single lanes where no pair fits.

use std::collections::BinaryHeap;
use std::ops::Range;

use gridtick_search::plane::{Point, bounds, steps};

use crate::Wanted;
use crate::network::Line;
use crate::site::Site;
use crate::space::SNAP;

/// A street serves the floor in sight of it, up to this many gaps from its lanes. A single lane
/// serves half as far, so that oncoming traffic may find another.
const SERVED: f64 = 3.0;
/// The least worth of a street, in gaps.
const SHORTEST: f64 = 4.5;
/// What a street off the main axes is worth. A room's diagonal must lose to its side.
const SLANTED: f64 = 0.65;

/// Samples in a row, on each of which a street fits.
#[derive(Clone)]
struct Run {
    direction: usize,
    /// Where the first is.
    start: Point,
    samples: Range<usize>,
}

struct Cover<'a> {
    site: &'a Site,
    /// Two for each axis.
    directions: Vec<Point>,
    /// For each cell, a bit for each direction in which a street serves it.
    served: Vec<u8>,
    /// Likewise, where a single lane would be too near to another, and where a pair would.
    taken: [Vec<u8>; 2],
    lines: Vec<Line>,
}

/// The lanes of all streets. Only in an aisle with no room to pass does a vehicle on a station block one.
pub(crate) fn lay(site: &Site, axes: &[Point], stations: &[Wanted]) -> Vec<Line> {
    let directions = axes.iter().flat_map(|&axis| [axis, axis.across()]).collect();
    let none = vec![0; site.lattice.len()];
    let (served, taken) = (none.clone(), [none.clone(), none]);
    let mut cover = Cover { site, directions, served, taken, lines: Vec::new() };
    cover.take_best(true);
    cover.run_through(stations);
    cover.take_best(false);
    cover.lines
}

impl Cover<'_> {
    fn take_best(&mut self, is_pair: bool) {
        let (mut runs, samples) = self.runs(is_pair);
        let step = self.site.lattice.step;
        // A run's worth only falls, so what it was last is a bound.
        let mut queue: BinaryHeap<_> = (0..runs.len()).map(|run| (u64::MAX, run)).collect();
        while let Some((_, id)) = queue.pop() {
            let run = runs[id].clone();
            let has = |marks: &[u8], cell: u32| marks[cell as usize] >> run.direction & 1 == 1;
            let is_taken = |sample: &(u32, f32)| has(&self.taken[usize::from(is_pair)], sample.0);
            let mut first = run.samples.start;
            for part in samples[run.samples.clone()].split(is_taken) {
                let unserved = part.iter().filter(|sample| !has(&self.served, sample.0));
                let worth = unserved.map(|sample| f64::from(sample.1)).sum::<f64>() * step;
                let start = run.start
                    + self.directions[run.direction] * ((first - run.samples.start) as f64 * step);
                let is_best = part.len() == run.samples.len()
                    && queue.peek().is_none_or(|next| next.0 <= worth.to_bits());
                if worth >= SHORTEST * self.site.fleet().gap {
                    if is_best {
                        self.take(&run, is_pair);
                        break;
                    }
                    queue.push((worth.to_bits(), runs.len()));
                    runs.push(Run { start, samples: first..first + part.len(), ..run });
                }
                first += part.len() + 1;
            }
        }
    }

    /// All the runs, and each sample's cell and worth.
    fn runs(&self, is_pair: bool) -> (Vec<Run>, Vec<(u32, f32)>) {
        let Site { space, lattice, .. } = self.site;
        let (fleet, size, step) = (&space.fleet, space.size(), lattice.step);
        let need = if is_pair { fleet.gap / 2.0 + 0.55 * fleet.width } else { 0.51 * fleet.width };
        let sideways = step.min(fleet.width / 6.0).max(space.pixel / 2.0);
        let (mut runs, mut samples) = (Vec::new(), Vec::new());
        for (direction, &way) in self.directions.iter().enumerate() {
            let corners =
                [Point::default(), size, Point::new(size.x, 0.0), Point::new(0.0, size.y)];
            let [low, high] = bounds(corners.map(|corner| corner.on_axes(way)));
            let weight = if direction < 2 { 1.0 } else { SLANTED };
            for offset in 0..((high.y - low.y) / sideways) as usize {
                let origin = Point::new(low.x, low.y + offset as f64 * sideways).off_axes(way);
                let (mut first, mut along) = (samples.len(), 0.0);
                while along < high.x - low.x + step {
                    let point = origin + way * along;
                    let (cell, clearance) = (lattice.cell(point), space.clearance(point));
                    let to_station = lattice.to_station(cell, point);
                    let spare =
                        clearance.min(to_station - fleet.berth() + fleet.width / 2.0) - need;
                    if spare >= 0.0 {
                        // Of two runs as long, the one with room to spare wins, and then the one by stations.
                        let comfort = 0.25 * (spare / (0.5 * fleet.width)).min(1.0);
                        let service = if to_station < 2.5 * fleet.gap { 0.05 } else { 0.0 };
                        samples.push((cell as u32, (weight * (0.75 + comfort + service)) as f32));
                        along += step;
                        continue;
                    }
                    let length = (samples.len() - first) as f64 * step;
                    if length >= SHORTEST * fleet.gap {
                        runs.push(Run {
                            direction,
                            start: point - way * length,
                            samples: first..samples.len(),
                        });
                        first = samples.len();
                    }
                    samples.truncate(first);
                    // No nearer sample can be far enough from the wall.
                    along +=
                        step * ((need - clearance - 2.0 * space.pixel) / step).floor().max(1.0);
                }
                samples.truncate(first);
            }
        }
        (runs, samples)
    }

    fn take(&mut self, run: &Run, is_pair: bool) {
        let (way, gap) = (self.directions[run.direction], self.site.fleet().gap);
        let middle = run.start + way * (run.samples.len() as f64 * self.site.lattice.step / 2.0);
        // Both lanes count from a point level with the image's corner, so that their nodes are abreast.
        let lane = |side: f64| {
            let on = middle + way.across() * (side * gap / 2.0);
            let reach = [-1.0, 1.0]
                .map(|sign| on.dot(way) + sign * self.reach(on, way * sign, run.direction, false));
            Line::new(on - way * on.dot(way), way, reach)
        };
        // Vehicles keep to the right.
        let lanes = if is_pair {
            [lane(1.0), lane(-1.0).reversed()]
        } else {
            [lane(0.0), lane(0.0).reversed()]
        };
        for (lane, other) in [(&lanes[0], &lanes[1]), (&lanes[1], &lanes[0])] {
            if lane.span[1] - lane.span[0] < gap {
                continue;
            }
            self.mark(lane, if is_pair { SERVED } else { SERVED / 2.0 });
            self.lines.push(lane.clone());
            // Where only one lane of a pair goes on, it is two-way.
            let [start, end] = other.reversed().span;
            for span in [[lane.span[0], start], [end, lane.span[1]]] {
                if span[1] - span[0] > 3.0 * gap {
                    let span = [
                        (span[0] - 2.0 * gap).max(lane.span[0]),
                        (span[1] + 2.0 * gap).min(lane.span[1]),
                    ];
                    self.lines.push(Line::new(lane.origin, lane.way, span).reversed());
                }
            }
        }
    }

    /// Whether no vehicle could pass one that stands on `at`, facing `way`.
    fn is_narrow(&self, at: Point, way: Point) -> bool {
        let space = &self.site.space;
        [-1.0, 1.0].into_iter().all(|side| {
            let beside = at + way.across() * (side * space.fleet.berth());
            !(space.can_stand(beside, way) && space.has_room(at, beside, 0.0))
        })
    }

    /// Lays a single lane along each aisle in which a station leaves no room to pass, right through it.
    fn run_through(&mut self, stations: &[Wanted]) {
        let (site, fleet) = (self.site, self.site.fleet());
        let places: Vec<_> = stations.iter().map(|station| site.point(station.position)).collect();
        for (station, &at) in stations.iter().zip(&places) {
            let facing =
                station.facing.filter(|_| !site.space.can_turn(at)).map(|facing| site.way(facing));
            let along = |(direction, &way): (usize, &Point)| {
                let fits = facing.is_none_or(|facing| facing.cross(way).abs() < 1e-9)
                    && site.space.can_stand(at, way);
                let is_free = self.taken[0][site.lattice.cell(at)] >> direction & 1 == 0;
                let span =
                    || [-1.0, 1.0].map(|sign| sign * self.reach(at, way * sign, direction, true));
                (fits && is_free && self.is_narrow(at, way)).then(|| Line::new(at, way, span()))
            };
            let length = |lane: &Line| lane.span[1] - lane.span[0];
            let longest = self
                .directions
                .iter()
                .enumerate()
                .filter_map(along)
                .max_by_key(|lane| length(lane).to_bits());
            let Some(lane) = longest.filter(|lane| length(lane) > SHORTEST * fleet.gap) else {
                continue;
            };
            self.mark(&lane, SERVED / 2.0);
            for mut lane in [lane.reversed(), lane] {
                let on_it =
                    places.iter().filter(|&&place| lane.nearest(place).distance(place) < SNAP);
                lane.joints = on_it.map(|&place| lane.along(place)).collect();
                self.lines.push(lane);
            }
        }
    }

    /// How far a lane can go from a point, until it meets a wall, a station or a lane beside it.
    /// One that `is_aisle` goes through the stations that cannot be passed.
    fn reach(&self, from: Point, way: Point, direction: usize, is_aisle: bool) -> f64 {
        let Site { space, lattice, .. } = self.site;
        let mut reach = 0.0;
        loop {
            let (at, next) = (from + way * reach, from + way * (reach + lattice.step));
            let cell = lattice.cell(next);
            if self.taken[0][cell] >> direction & 1 == 1
                || (lattice.to_station(cell, next) < 0.95 * space.fleet.berth()
                    && !(is_aisle && self.is_narrow(next, way)))
                || !space.fits(at, next)
            {
                return reach;
            }
            reach += lattice.step;
        }
    }

    /// Marks the floor up to `reach` gaps from a lane.
    fn mark(&mut self, lane: &Line, reach: f64) {
        let Site { space, lattice, .. } = self.site;
        let (gap, step) = (space.fleet.gap, 0.7 * lattice.step);
        let within = |degrees: f64| -> u8 {
            let is_near = |way: &Point| way.dot(lane.way).abs() > degrees.to_radians().cos();
            (0..).zip(&self.directions).map(|(bit, way)| u8::from(is_near(way)) << bit).sum()
        };
        let (serves, crowds) = (within(65.0), within(30.0));
        for on in steps(lane.at(lane.span[0]), lane.at(lane.span[1]), step) {
            for side in [lane.way.across(), -lane.way.across()] {
                for aside in
                    (0..=(reach * gap / step + 1.0) as u32).map(|count| f64::from(count) * step)
                {
                    let cell = lattice.cell(on + side * aside);
                    if f64::from(lattice.clearance[cell]) < step {
                        break;
                    }
                    self.served[cell] |= serves;
                    self.taken[0][cell] |= if aside < gap { crowds } else { 0 };
                    self.taken[1][cell] |= if aside < 1.5 * gap + step { crowds } else { 0 };
                }
            }
        }
    }
}
