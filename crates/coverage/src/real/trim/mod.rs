//! Trims a path against the dirt that it really sweeps.
//!
//! Links sweep too, so lanes can stop sooner and parts of laps are not needed. A change is kept if the
//! driving that it saves is worth more than the dirt that it leaves, or the other way about.

mod smooth;
mod travel;

use gridtick_core::budget::Clock;

use super::polyline::{Polyline, Stop, Work};
use super::space::{Point, Space, length_of, turning_of};
use super::{Dirt, Prices, tuning};
pub(super) use travel::mark_travel;

/// A lane's end is tried this many tools farther on and farther back, in one pass after another.
const SLIDES: [f64; 4] = [0.3, 0.2, 0.12, 0.06];
/// A lane gets a stop this many tools from each end, so that sliding the end sweeps little again.
const TIP: f64 = 1.5;
/// A short cut skips at most this many stops, and this many tools of path.
const MOST_SKIPPED: usize = 24;
const LONGEST_SKIP: f64 = 6.0;
/// A short cut across a lap alone must save this many tools.
const LEAST_EDGE_CUT: f64 = 0.4;
/// After a short cut that would lose this many tools, no longer one is tried.
const HOPELESS: f64 = 1.0;
/// A link of more tools than this only travels, if it sweeps nothing that is needed.
const SHORTEST_TRAVEL: f64 = 2.0;

struct Trimmer<'a> {
    space: &'a Space,
    dirt: &'a mut Dirt,
    prices: Prices,
    /// The path up to the stop in hand, and the rest of it backwards.
    done: Vec<Stop>,
    rest: Vec<Stop>,
}

/// Trims `path`, whose ends stay, as far as the time allows. `dirt` is the floor before it is driven, and
/// comes back as the floor after.
pub(super) fn trim(
    space: &Space,
    path: &Polyline,
    dirt: &mut Dirt,
    prices: Prices,
    clock: &Clock,
) -> Polyline {
    let done = with_tips(path, TIP * prices.tool);
    dirt.sweep(&done.iter().map(|stop| stop.point).collect::<Vec<_>>());
    let mut trimmer = Trimmer { space, dirt, prices, done, rest: Vec::new() };
    for (pass, slide) in SLIDES.into_iter().enumerate() {
        trimmer.rest = trimmer.done.drain(1..).rev().collect();
        let mut meter = clock.meter();
        while !trimmer.rest.is_empty() && meter.count(400).is_some() {
            while pass % 2 == 0 && trimmer.cut_short() {}
            while trimmer.slide(slide * prices.tool) {}
            while trimmer.merge() || (pass > 0 && trimmer.nudge(slide * prices.tool)) {}
            trimmer.done.extend(trimmer.rest.pop());
        }
        trimmer.done.extend(trimmer.rest.drain(..).rev());
    }
    trimmer.mark_travel();
    let mut trimmed = Polyline::new(path.0[0].point);
    trimmer.done.iter().for_each(|stop| trimmed.drive(stop.point, stop.work));
    trimmed
}

fn with_tips(path: &Polyline, tip: f64) -> Vec<Stop> {
    let mut stops = vec![path.0[0]];
    for leg in path.0.windows(2) {
        let (from, to) = (leg[0].point, leg[1].point);
        if leg[1].work == Work::Lane && from.distance(to) > 3.0 * tip {
            let inward = from.towards(to) * tip;
            stops
                .extend([from + inward, to - inward].map(|point| Stop { point, work: Work::Lane }));
        }
        stops.push(leg[1]);
    }
    stops
}

impl Trimmer<'_> {
    /// The stop in hand is 0, and those ahead count up from it.
    fn ahead(&self, steps: usize) -> Option<Stop> {
        if steps == 0 {
            self.done.last().copied()
        } else {
            self.rest.len().checked_sub(steps).map(|index| self.rest[index])
        }
    }

    /// The stop in hand and the `legs` after it.
    fn stretch(&self, legs: usize) -> Vec<Point> {
        (0..=legs).filter_map(|steps| self.ahead(steps)).map(|stop| stop.point).collect()
    }

    /// The length and the turns of `way`, if it took the place of the next `legs`.
    fn effort(&self, way: &[Point], legs: usize) -> f64 {
        let before =
            self.done.iter().rev().nth(1).map_or(Point::default(), |stop| way[0] - stop.point);
        let after =
            self.ahead(legs + 1).map_or(Point::default(), |stop| stop.point - way[way.len() - 1]);
        let legs = || way.windows(2).map(|leg| leg[1] - leg[0]);
        let headings = || [before].into_iter().chain(legs()).chain([after]);
        let stops = headings().zip(headings().skip(1)).filter(|&(from, to)| {
            from.dot(to) < tuning::GENTLE_COSINE * from.length() * to.length()
        });
        let short = legs().filter(|leg| leg.length() < self.prices.short_leg);
        length_of(way)
            + self.prices.turn * turning_of(before, way, after)
            + self.prices.stop * stops.count() as f64
            + tuning::SHORT_LEG_PRICE * self.prices.tool * short.count() as f64
    }

    /// Goes straight from the stop in hand to a later one, if that pays.
    fn cut_short(&mut self) -> bool {
        let (tool, from) = (self.prices.tool, self.done[self.done.len() - 1].point);
        let (mut length, mut last, mut is_all_edge) = (0.0, from, true);
        // The legs that have been taken out of the dirt so far, and the area that is dirty for it.
        let (mut lifted, mut lost, mut best) = (0, 0.0, (1e-6, 0));
        for legs in 1..=MOST_SKIPPED.min(self.rest.len()) {
            let Stop { point: to, work } = self.rest[self.rest.len() - legs];
            (length, last, is_all_edge) =
                (length + last.distance(to), to, is_all_edge && work == Work::Edge);
            // A lap's notches were weighed when it was laid, more finely than the samples can.
            let least = if is_all_edge { LEAST_EDGE_CUT * tool } else { 1e-3 * tool };
            if legs > 2 && length > LONGEST_SKIP * tool {
                break;
            }
            if legs < 2
                || length - from.distance(to) < least
                || from.is_at(to)
                || !self.space.fits(from, to)
            {
                continue;
            }
            let old = self.stretch(legs);
            lost += self.dirt.unsweep(&old[lifted..]);
            lifted = legs;
            let left = lost - self.dirt.would_sweep(from, to);
            let gain =
                self.effort(&old, legs) - self.effort(&[from, to], legs) - left * self.prices.dirt;
            if gain > best.0 {
                best = (gain, legs);
            } else if gain < -HOPELESS * tool {
                break;
            }
        }
        let (old, legs) = (self.stretch(lifted), best.1);
        self.dirt.sweep(&old[legs..]);
        if legs > 0 {
            self.dirt.sweep(&[from, old[legs]]);
            self.rest.truncate(self.rest.len() - legs);
            self.rest.push(Stop { point: old[legs], work: Work::Link });
        }
        legs > 0
    }

    /// Moves the next stop by `step` along the lane or the edge that it ends or begins, if that pays.
    fn slide(&mut self, step: f64) -> bool {
        let (Some(from), Some(stop), Some(to)) = (self.ahead(0), self.ahead(1), self.ahead(2))
        else {
            return false;
        };
        // It may not go past the other end of its leg.
        let far_end = match (stop.work, to.work) {
            (Work::Lane | Work::Edge, Work::Link) => from.point,
            (Work::Link, Work::Lane | Work::Edge) => to.point,
            _ => return false,
        };
        let (old, back) = ([from.point, stop.point, to.point], stop.point.towards(far_end));
        let room = stop.point.distance(far_end) - 0.02 * self.prices.tool;
        let now = self.effort(&old, 2) - self.dirt.unsweep(&old) * self.prices.dirt;
        for step in
            [step.min(room), -step].into_iter().filter(|step| step.abs() > 1e-2 * self.prices.tool)
        {
            let new = [from.point, stop.point + back * step, to.point];
            if new.windows(2).any(|leg| leg[0].is_at(leg[1])) || !self.space.fits_along(&new) {
                continue;
            }
            if self.effort(&new, 2) - self.dirt.sweep(&new) * self.prices.dirt < now - 1e-6 {
                let next = self.rest.len() - 1;
                self.rest[next].point = new[1];
                return true;
            }
            self.dirt.unsweep(&new);
        }
        self.dirt.sweep(&old);
        false
    }

    /// Finds the long links on which the tool may as well be lifted.
    fn mark_travel(&mut self) {
        let (tool, mut from) = (self.prices.tool, self.done[0].point);
        for run in self.done[1..].chunk_by_mut(|a, b| a.work == b.work) {
            let way: Vec<_> = [from].into_iter().chain(run.iter().map(|stop| stop.point)).collect();
            from = way[way.len() - 1];
            if run[0].work == Work::Link && length_of(&way) > SHORTEST_TRAVEL * tool {
                if self.dirt.unsweep(&way) < tool * tool / 50.0 {
                    for stop in run {
                        stop.work = Work::Travel;
                    }
                } else {
                    self.dirt.sweep(&way);
                }
            }
        }
    }
}
