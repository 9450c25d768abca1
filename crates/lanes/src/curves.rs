//! The shapes of the links between straight lanes.

use std::f64::consts::PI;

use gridtick_search::plane::{Point, crossing};

use crate::fleet::Fleet;
use crate::network::Line;

/// The most that a curve bends at a point. It is 8°, which leaves room for rounding below 10°.
const MOST_BEND: f64 = PI / 22.5;
/// The radii that a corner may have, as shares of the one that is taken at full speed.
pub(crate) const RADII: [f64; 5] = [1.0, 0.75, 0.55, 0.4, 0.25];
/// The sharpest corner that is rounded.
const SHARPEST: f64 = 0.78 * PI;
/// The angles, in degrees, at which a vehicle may leave its lane for a place beside it.
const SLANTS: [f64; 8] = [4.0, 10.0, 20.0, 30.0, 42.0, 55.0, 70.0, 90.0];

/// Adds the arc that begins on `start`, facing `way`, and turns by `angle` towards [`Point::across`].
pub(crate) fn add_arc(
    points: &mut Vec<Point>,
    fleet: &Fleet,
    start: Point,
    way: Point,
    angle: f64,
    radius: f64,
) {
    // A wide curve gets finer bends, with which a body swings out less.
    let most = (fleet.gap / 4.0 / radius).clamp(MOST_BEND / 4.0, MOST_BEND);
    let count = (angle.abs() / most).ceil().max(1.0);
    let (bend, mut at) = (angle / count, start);
    let chord = 2.0 * radius * (bend.abs() / 2.0).sin();
    if points.len() < 2 || points[points.len() - 1].distance(start) > 0.1 * chord {
        points.push(start);
    }
    for index in 0..count as u32 {
        at = at + Point::at_angle((f64::from(index) + 0.5) * bend).off_axes(way) * chord;
        points.push(at);
    }
}

/// Rounds the corner between two directions, from `reach` before it to as far after.
fn add_corner(
    points: &mut Vec<Point>,
    fleet: &Fleet,
    corner: Point,
    [from, to]: [Point; 2],
    reach: f64,
) {
    let angle = to.on_axes(from).angle();
    if angle.abs() > 1e-6 {
        add_arc(
            points,
            fleet,
            corner - from * reach,
            from,
            angle,
            reach / (angle.abs() / 2.0).tan(),
        );
    }
}

/// The curves from one line into another that crosses it, or would, for each of `radii`.
pub(crate) fn corners(
    fleet: &Fleet,
    from: &Line,
    to: &Line,
    radii: &[f64],
) -> impl Iterator<Item = Vec<Point>> {
    let angle = from.way.turn_to(to.way);
    let corner = crossing(from.origin, from.way, to.origin, to.way)
        .filter(|_| (0.02..SHARPEST).contains(&angle));
    radii.iter().filter_map(move |share| {
        let (corner, reach) =
            (corner?, share * fleet.easy_radius() * (angle / 2.0).tan().clamp(0.2, 1.5));
        let mut points = vec![from.stop_before(fleet, from.along(corner) - reach)?];
        let end = to.stop_after(fleet, to.along(corner) + reach)?;
        add_corner(&mut points, fleet, corner, [from.way, to.way], reach);
        points.push(end);
        Some(points)
    })
}

/// The half circle from `along` a line into the line that runs back beside it.
pub(crate) fn u_turn(fleet: &Fleet, from: &Line, along: f64, to: &Line) -> Option<Vec<Point>> {
    let (start, off) = (from.at(along), from.aside(to.origin));
    let mut points = vec![from.stop_before(fleet, along)?];
    add_arc(&mut points, fleet, start, from.way, PI.copysign(off), off.abs() / 2.0);
    points.push(to.stop_after(fleet, to.along(start))?);
    Some(points)
}

/// How a curve from a line arrives on a place beside it.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) at: Point,
    /// The way that it faces. With none, it comes straight from where it left the line.
    pub(crate) way: Option<Point>,
    /// How far it has driven straight.
    pub(crate) tail: f64,
}

/// The curves that slant away from `line` to a place beside it, with the quickest first.
pub(crate) fn approaches(
    fleet: &Fleet,
    line: &Line,
    arrival: Arrival,
) -> impl Iterator<Item = Vec<Point>> {
    let Arrival { at, way, tail } = arrival;
    let off = line.aside(at - way.unwrap_or_default() * tail);
    let mut choices = Vec::new();
    for slant in SLANTS.map(f64::to_radians) {
        let (diagonal, tangent) = (off.abs() / slant.sin(), (slant / 2.0).tan());
        let (widest, easy) = (diagonal / 2.0, fleet.easy_radius() * tangent);
        let reaches = [
            Some(widest).filter(|&widest| widest > 1.3 * easy),
            Some(widest.min(easy)),
            Some(widest.min(easy) / 2.0),
        ];
        for reach in reaches.into_iter().flatten() {
            let (radius, ahead) = (reach / tangent, 2.0 * reach + off.abs() / slant.tan());
            let speed = fleet.speed.min(fleet.turn_rate * radius);
            // A long curve holds more of the lane, and serves fewer of those who join it.
            let seconds =
                2.0 * slant * radius / speed + (diagonal - 2.0 * reach - 0.6 * ahead) / fleet.speed;
            if radius > 0.15 * fleet.gap && reach > 0.005 && ahead < 8.0 * fleet.gap {
                choices.push((seconds + fleet.slowing(speed) / 2.0, slant, reach));
            }
        }
    }
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    choices.into_iter().filter_map(move |(_, slant, reach)| {
        let slanted = Point::at_angle(slant.copysign(off)).off_axes(line.way);
        let way = way.unwrap_or(slanted);
        let is_straight = slanted.turn_to(way) < 1e-6;
        let second = at - way * (tail + if is_straight { 0.0 } else { reach });
        let diagonal = line.aside(second) * off.signum() / slant.sin();
        let (first, reach) = (
            second - slanted * diagonal,
            reach.min(diagonal / if is_straight { 1.0 } else { 2.0 }),
        );
        if reach < 0.005 || slanted.turn_to(way) > SHARPEST {
            return None;
        }
        let mut points = vec![line.stop_before(fleet, line.along(first) - reach)?];
        add_corner(&mut points, fleet, first, [line.way, slanted], reach);
        add_corner(&mut points, fleet, second, [slanted, way], reach);
        points.push(at);
        Some(points)
    })
}

/// The time that a curve takes, with what is lost in slowing for it.
pub(crate) fn seconds(fleet: &Fleet, points: &[Point]) -> f64 {
    let (mut seconds, mut slowest) = (points[0].distance(points[1]) / fleet.speed, fleet.speed);
    for three in points.windows(3) {
        let (before, after) = (three[1] - three[0], three[2] - three[1]);
        let turning = before.turn_to(after) / fleet.turn_rate;
        seconds += turning.max(after.length() / fleet.speed);
        slowest = slowest.min(after.length().max(before.length()) / turning);
    }
    seconds + fleet.slowing(slowest)
}
