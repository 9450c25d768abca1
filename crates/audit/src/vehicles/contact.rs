//! When two moving bodies first overlap, by conservative advancement (Mirtich 1996).
//!
//! Two convex bodies are apart if some direction has a gap between them. Along a fixed direction the
//! gap is at least a quadratic in time, so time can safely move on to that quadratic's root. Bodies
//! that slide past each other then take one step, however close they are.

use gridtick_core::layout::Body;

use super::pieces::Piece;

/// In metres. Bodies that reach no further than this into each other only touch.
const TOUCH: f64 = 1e-6;
/// Each step may go this deep, so that it makes progress. Any deeper overlap is always found.
const SURE: f64 = 2.0 * TOUCH;

type Vector = [f64; 2];

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn across([x, y]: Vector) -> Vector {
    [-y, x]
}

/// A body at one moment.
struct Shape {
    body: Body,
    centre: Vector,
    axis: Vector,
}

impl Shape {
    fn of(body: Body, piece: &Piece, seconds: f64) -> Self {
        let axis = if piece.spin.abs() > 0.0 {
            let (sin, cos) = (piece.from.yaw + piece.spin * seconds).sin_cos();
            [cos, sin]
        } else {
            piece.axis
        };
        Self { body, centre: piece.position(seconds), axis }
    }
}

/// How far a body reaches from its centre along a unit vector.
pub(super) fn reach(body: Body, axis: Vector, direction: Vector) -> f64 {
    match body {
        Body::Disc { radius } => radius,
        Body::Rectangle { length, width } => f64::midpoint(
            length * dot(axis, direction).abs(),
            width * dot(across(axis), direction).abs(),
        ),
    }
}

/// The widest gap, which is below 0 if they overlap, and its direction from `a` to `b`.
fn widest_gap(a: &Shape, b: &Shape) -> (f64, Vector) {
    let between = [b.centre[0] - a.centre[0], b.centre[1] - a.centre[1]];
    let gap = |line: Vector| {
        let apart = dot(between, line);
        let gap = apart.abs() - reach(a.body, a.axis, line) - reach(b.body, b.axis, line);
        (gap, line.map(|part| part * apart.signum()))
    };
    let wider = |a: (f64, Vector), b: (f64, Vector)| if b.0 > a.0 { b } else { a };
    let of_sides = |shape: &Shape| wider(gap(shape.axis), gap(across(shape.axis)));
    let of_corner = |oblong: &Shape, disc: &Shape| {
        let [length, width] = oblong.body.sides();
        let offset = [0, 1].map(|axis| disc.centre[axis] - oblong.centre[axis]);
        let side = across(oblong.axis);
        let ahead = (length / 2.0).copysign(dot(offset, oblong.axis));
        let aside = (width / 2.0).copysign(dot(offset, side));
        gap(unit([0, 1].map(|axis| offset[axis] - ahead * oblong.axis[axis] - aside * side[axis])))
    };
    match (a.body, b.body) {
        (Body::Disc { .. }, Body::Disc { .. }) => gap(unit(between)),
        (Body::Disc { .. }, Body::Rectangle { .. }) => wider(of_sides(b), of_corner(b, a)),
        (Body::Rectangle { .. }, Body::Disc { .. }) => wider(of_sides(a), of_corner(a, b)),
        (Body::Rectangle { .. }, Body::Rectangle { .. }) => wider(of_sides(a), of_sides(b)),
    }
}

/// Any direction, if it has none.
fn unit(vector: Vector) -> Vector {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 { vector.map(|part| part / length) } else { [1.0, 0.0] }
}

/// The first time from `from` to `until` at which they overlap.
pub(super) fn first_overlap(pair: [(Body, &Piece); 2], from: f64, until: f64) -> Option<f64> {
    let [(_, a), (_, b)] = pair;
    // No point of a turning body moves faster than its corner.
    let swings = pair.map(|(body, piece)| match body {
        Body::Disc { .. } => 0.0,
        Body::Rectangle { .. } => piece.spin.abs() * body.turning_radius(),
    });
    // Time counts from `from`, since a step may be too short to add to a late time.
    let mut passed = 0.0;
    loop {
        let age = |piece: &Piece| from - piece.start + passed;
        let [first, second] = pair.map(|(body, piece)| Shape::of(body, piece, age(piece)));
        let (gap, line) = widest_gap(&first, &second);
        if gap < -TOUCH {
            return Some(from + passed);
        }
        let speed = |p: &Piece| dot(p.axis, line) * (p.speed + p.acceleration * age(p));
        let gain = |p: &Piece| dot(p.axis, line) * p.acceleration;
        let closing = speed(a) - speed(b) + swings[0] + swings[1];
        let step = seconds_to_close(gap + SURE, closing, gain(a) - gain(b))?;
        passed = (passed + step).max(passed.next_up());
        if passed > until - from {
            return None;
        }
    }
}

/// The first time at which a gap is closed, from this speed and at this acceleration.
fn seconds_to_close(gap: f64, speed: f64, gain: f64) -> Option<f64> {
    let root = (speed * speed + 2.0 * gain * gap).sqrt();
    let seconds = if speed >= 0.0 { 2.0 * gap / (speed + root) } else { (root - speed) / gain };
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}
