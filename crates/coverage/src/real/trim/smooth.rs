//! Changes that take turns and short legs out of a path.

use super::Trimmer;
use crate::real::polyline::Work;
use crate::real::space::{Point, crossing};

/// Two corners may become one if they are at most this many tools apart.
const FARTHEST_MERGE: f64 = 1.5;
/// That one is tried this many tools to each side of the middle between them.
const ASIDE: [f64; 3] = [0.02, 0.06, 0.14];

impl Trimmer<'_> {
    /// Makes one corner of the next two, if that pays.
    pub(super) fn merge(&mut self) -> bool {
        let [Some(a), Some(b), Some(c), Some(d)] = [0, 1, 2, 3].map(|steps| self.ahead(steps))
        else {
            return false;
        };
        let (tool, middle) = (self.prices.tool, (b.point + c.point) * 0.5);
        if b.point.distance(c.point) > FARTHEST_MERGE * tool {
            return false;
        }
        let across = b.point.towards(c.point).across() * tool;
        let aside =
            ASIDE.into_iter().flat_map(|tools| [middle + across * tools, middle - across * tools]);
        let tip = crossing(b.point, a.point.towards(b.point), c.point, c.point.towards(d.point));
        let tip = tip.filter(|tip| tip.distance(middle) < FARTHEST_MERGE * tool);
        // A lane keeps its line.
        let keeps_lanes = |corner: &Point| {
            [(a, b, b.work), (c, d, d.work)].iter().all(|(from, to, work)| {
                *work != Work::Lane
                    || from.point.towards(to.point).cross(*corner - to.point).abs() < 1e-9
            })
        };
        self.replace(3, tip.into_iter().chain([b.point, c.point]).chain(aside).filter(keeps_lanes))
    }

    /// Moves the next corner by `step`, if that pays and it is on no lane.
    pub(super) fn nudge(&mut self, step: f64) -> bool {
        let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|steps| self.ahead(steps)) else {
            return false;
        };
        let [back, on] = [a, c].map(|end| b.point.towards(end.point) * step);
        let across = a.point.towards(c.point).across() * (step / 4.0);
        let corners = [back, on, -back, -on, across, -across].map(|way| b.point + way);
        b.work != Work::Lane && c.work != Work::Lane && self.replace(2, corners.into_iter())
    }

    /// Drives by the best of `corners` in place of the next `legs`, if that pays.
    fn replace(&mut self, legs: usize, corners: impl Iterator<Item = Point>) -> bool {
        let old = self.stretch(legs);
        let (from, to, effort) = (old[0], old[legs], self.effort(&old, legs));
        let least = 0.02 * self.prices.tool;
        // Only a change that saves some driving is worth weighing against the dirt.
        let mut savings: Vec<_> = corners
            .filter(|corner| !corner.is_at(from) && !corner.is_at(to))
            .map(|corner| (effort - self.effort(&[from, corner, to], legs), corner))
            .filter(|&(saving, corner)| {
                saving > least && self.space.fits_along(&[from, corner, to])
            })
            .collect();
        if savings.is_empty() {
            return false;
        }
        let lost = self.dirt.unsweep(&old);
        for (saving, corner) in &mut savings {
            *saving -= (lost - self.dirt.sweep(&[from, *corner, to])) * self.prices.dirt;
            self.dirt.unsweep(&[from, *corner, to]);
        }
        let best =
            savings.into_iter().filter(|best| best.0 > least).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, corner)) = best else {
            self.dirt.sweep(&old);
            return false;
        };
        self.dirt.sweep(&[from, corner, to]);
        let mut stop = self.rest[self.rest.len() - 1];
        stop.point = corner;
        self.rest.truncate(self.rest.len() + 1 - legs);
        self.rest.push(stop);
        true
    }
}
