//! NURBS, and the Bézier curves among them, as points that bend little from one to the next.

use gridtick_core::layout::distance;

use super::plane::{Point, bend, between};

/// A piece of a curve is halved while its halves bend by more than this, which is 1.5°. The pieces
/// then bend by at most about 3° from one to the next.
const HALF_BEND: f64 = std::f64::consts::PI / 120.0;
/// In metres. A piece that is this short holds a true corner, if it still bends.
const FINEST: f64 = 0.004;
const MOST_HALVINGS: u32 = 16;
const HIGHEST_DEGREE: usize = 12;

pub(super) struct Nurbs {
    pub(super) degree: usize,
    pub(super) knots: Vec<f64>,
    /// Each with its weight.
    pub(super) controls: Vec<(Point, f64)>,
}

impl Nurbs {
    pub(super) fn bezier(controls: &[Point]) -> Self {
        let knots = [0.0, 1.0].into_iter().flat_map(|knot| vec![knot; controls.len()]).collect();
        let degree = controls.len().saturating_sub(1);
        Self { degree, knots, controls: controls.iter().map(|&point| (point, 1.0)).collect() }
    }

    /// Its points from end to end, or else what is wrong with it.
    pub(super) fn points(&self) -> Result<Vec<Point>, String> {
        self.check()?;
        let mut points = Vec::new();
        for span in self.degree..self.controls.len() {
            let [first, last] = [self.knots[span], self.knots[span + 1]];
            if first >= last {
                continue;
            }
            if self.degree == 1 {
                points.extend([span - 1, span].map(|at| self.controls[at].0));
                continue;
            }
            // Halving alone would miss an S, whose middle is in line with its ends.
            let pieces = 2 * self.degree;
            let knot = |piece: usize| first + (last - first) * piece as f64 / pieces as f64;
            points.push(self.at(span, first));
            for piece in 0..pieces {
                self.follow(span, [knot(piece), knot(piece + 1)], MOST_HALVINGS, &mut points);
            }
        }
        points.dedup_by(|next, last| distance(*last, *next) < 1e-9);
        Ok(points)
    }

    fn check(&self) -> Result<(), String> {
        let (degree, knots, controls) = (self.degree, self.knots.len(), self.controls.len());
        if !(1..=HIGHEST_DEGREE).contains(&degree) {
            Err(format!("needs a degree from 1 to {HIGHEST_DEGREE}"))
        } else if controls <= degree {
            Err(format!("has {controls} control points, which is too few for degree {degree}"))
        } else if knots != controls + degree + 1 {
            Err(format!("has {knots} knots, where it needs {}", controls + degree + 1))
        } else if !self.knots.is_sorted() || self.knots[degree] >= self.knots[controls] {
            Err("needs knots that rise".into())
        } else if !self.controls.iter().all(|control| (1e-9..1e9).contains(&control.1)) {
            Err("needs weights above 0".into())
        } else if self.controls.iter().flat_map(|control| control.0).any(|part| part.abs() > 1e9) {
            Err("needs control points within 10^9 m of the origin".into())
        } else {
            Ok(())
        }
    }

    /// Adds the points of a piece, after its first.
    fn follow(&self, span: usize, [first, last]: [f64; 2], halvings: u32, points: &mut Vec<Point>) {
        let half = f64::midpoint(first, last);
        let [from, middle, to] = [first, half, last].map(|knot| self.at(span, knot));
        // The second test is for a curve that is passed at a very uneven pace.
        let is_straight = bend(from, middle, to) <= HALF_BEND
            && (bend(from, middle, to) <= HALF_BEND / 8.0
                || distance(between(from, to, 0.5), middle) <= distance(from, to) / 8.0);
        if is_straight || halvings == 0 || distance(from, middle) + distance(middle, to) < FINEST {
            points.push(to);
        } else {
            self.follow(span, [first, half], halvings - 1, points);
            self.follow(span, [half, last], halvings - 1, points);
        }
    }

    /// De Boor's algorithm, on points that are multiplied by their weights.
    fn at(&self, span: usize, knot: f64) -> Point {
        let (degree, mut points) = (self.degree, [[0.0; 3]; HIGHEST_DEGREE + 1]);
        for (point, &([x, y], weight)) in
            points.iter_mut().zip(&self.controls[span - degree..=span])
        {
            *point = [x * weight, y * weight, weight];
        }
        for round in 1..=degree {
            for at in (round..=degree).rev() {
                let [low, high] =
                    [span + at - degree, span + at + 1 - round].map(|k| self.knots[k]);
                let share = (knot - low) / (high - low);
                points[at] = [0, 1, 2]
                    .map(|part| points[at - 1][part] * (1.0 - share) + points[at][part] * share);
            }
        }
        let [x, y, weight] = points[degree];
        [x / weight, y / weight]
    }
}

/// A curve's `points`, eased so that it ends exactly on `ends` and gains no corner.
pub(super) fn pinned(mut points: Vec<Point>, ends: [Point; 2]) -> Vec<Point> {
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return points };
    let slips = [(first, ends[0]), (last, ends[1])].map(|(is, to)| [to[0] - is[0], to[1] - is[1]]);
    let length: f64 = points.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    let (mut before, mut driven) = (first, 0.0);
    for point in &mut points {
        driven += distance(std::mem::replace(&mut before, *point), *point);
        let [x, y] = between(slips[0], slips[1], if length > 0.0 { driven / length } else { 0.0 });
        *point = [point[0] + x, point[1] + y];
    }
    points
}

/// The most that a way through `points` turns in a metre, in radians.
pub(super) fn curvature(points: &[Point]) -> f64 {
    let at = |three: &[Point]| {
        let metres = f64::midpoint(distance(three[0], three[1]), distance(three[1], three[2]));
        bend(three[0], three[1], three[2]) / metres
    };
    points.windows(3).map(at).fold(0.0, f64::max)
}
