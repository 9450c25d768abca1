//! Straight ways through places that are too narrow to turn in, such as doors.

use gridtick_search::plane::{Buckets, Point};

use crate::site::Site;

/// The angles, in degrees, by which a way through may differ from square to its narrowest part.
const SKEWS: [f64; 13] =
    [0.0, 2.0, -2.0, 5.0, -5.0, 9.0, -9.0, 14.0, -14.0, 20.0, -20.0, 30.0, -30.0];

/// How far a vehicle on `from` must drive in the direction `way` until it is on the open lattice.
pub(crate) fn way_out(site: &Site, from: Point, way: Point) -> Option<f64> {
    let Site { space, lattice, .. } = site;
    let mut reach = 0.0;
    while space.fits(from + way * reach, from + way * (reach + lattice.step)) {
        reach += lattice.step;
        let at = from + way * reach;
        if space.clearance(at) + 1.5 * space.pixel > space.fleet.radius
            && space.can_turn(at)
            && lattice.entry(space, at, lattice.step).is_some()
        {
            return Some(reach);
        }
    }
    None
}

/// The ends of each passage. A vehicle can turn on both.
pub(crate) fn find(site: &Site, axes: &[Point]) -> Vec<[Point; 2]> {
    let Site { space, lattice, .. } = site;
    let width = space.fleet.width;
    let mut passages = Vec::<[Point; 2]>::new();
    let (mut tried, mut tried_at) = (Buckets::new(width, []), Vec::<Point>::new());
    let mut found = Buckets::new(width, []);
    for (middle, across) in narrows(site) {
        let is_known = |passage: usize| {
            let [from, to] = passages[passage];
            middle.distance_to_segment(from, to) < width / 2.0
                && from.towards(to).dot(across).abs() < 0.5
        };
        if found.near(middle).any(is_known)
            || tried.near(middle).any(|other| tried_at[other].distance(middle) < width / 4.0)
        {
            continue;
        }
        tried.add(tried_at.len(), middle);
        tried_at.push(middle);
        let square = axes
            .iter()
            .flat_map(|&axis| [axis, axis.across()])
            .filter(|way| way.dot(across).abs() < 0.3);
        let skewed = SKEWS.map(|skew| Point::at_angle(skew.to_radians()).off_axes(across.across()));
        let through = |way: Point| {
            let ahead = way_out(site, middle, way)?;
            Some([middle - way * way_out(site, middle, -way)?, middle + way * ahead])
        };
        if let Some([from, to]) = square.chain(skewed).find_map(through) {
            for point in gridtick_search::plane::steps(from, to, lattice.step.max(width / 2.0)) {
                found.add(passages.len(), point);
            }
            passages.push([from, to]);
        }
    }
    passages
}

/// The points midway between two walls that a vehicle passes between and the lattice may not, with the
/// direction from one wall to the other. The narrowest come first, since they leave the least choice.
fn narrows(site: &Site) -> Vec<(Point, Point)> {
    let Site { space, lattice, .. } = site;
    let widths = space.fleet.width..2.0 * (space.fleet.radius + 1.5 * lattice.step);
    let mut narrows = Vec::new();
    for row in 0..space.rows {
        for col in (0..space.cols).filter(|&col| space.is_free(col as i64, row as i64)) {
            let [corner, wall] = space.corner(col, row);
            if (corner - wall).dot(corner - wall) > widths.end * widths.end / 4.0 {
                continue;
            }
            for other in [space.corner(col + 1, row)[1], space.corner(col, row + 1)[1]] {
                let (middle, width) = ((wall + other) * 0.5, wall.distance(other));
                if widths.contains(&width) && middle.distance(corner) < 1.5 * space.pixel {
                    narrows.push((width.to_bits(), middle, wall.towards(other)));
                }
            }
        }
    }
    narrows.sort_by_key(|narrow| narrow.0);
    narrows.into_iter().map(|(_, middle, across)| (middle, across)).collect()
}
