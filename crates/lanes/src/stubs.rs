//! A station's own way to the open floor, for one that no curve from a street reaches.

use std::f64::consts::PI;

use gridtick_search::plane::Point;

use crate::curves;
use crate::network::{Link, Network};
use crate::passages::way_out;
use crate::site::Site;
use crate::space::SNAP;
use crate::stands::{Stand, Stands};

/// Lays a lane through a station, as far as there is room to turn. It is straight if that will do.
pub(crate) fn add(site: &Site, stands: &mut Stands, network: &mut Network, station: usize) {
    let Stand { at, axis, has_facing, can_turn, .. } = stands.all[station];
    let others = (0..if has_facing && !can_turn { 0 } else { 180 })
        .map(|step| Point::at_angle(f64::from(step) * PI / 180.0));
    let ways: Vec<_> =
        [axis].into_iter().chain(others).filter(|&way| site.space.can_stand(at, way)).collect();
    let needed = if can_turn || site.fleet().reverses { 1 } else { 2 };
    let straight = ways.iter().filter_map(|&way| {
        let ends = [-way, way].map(|way| way_out(site, at, way));
        let (count, span) =
            (ends.iter().flatten().count(), [-ends[0].unwrap_or(0.0), ends[1].unwrap_or(0.0)]);
        // A way through is better than backing out, and the station's own axis is better than a slant.
        let cost = (span[1] - span[0]) * if way.is_at(axis) { 0.5 } else { 1.0 };
        (count >= needed).then_some(((count < 2, cost.to_bits()), way, span))
    });
    let mut settle = |network: &mut Network, way: Point| {
        // With no room to swing, all that meet on the station must share its axis.
        if !can_turn && !way.is_at(axis) {
            let is_on_it = |end: Option<&Point>| end.is_some_and(|end| end.distance(at) < SNAP);
            network
                .links
                .retain(|link| !is_on_it(link.points.first()) && !is_on_it(link.points.last()));
            stands.all[station].axis = way;
        }
    };
    if let Some((_, way, span)) = straight.min_by_key(|stub| stub.0) {
        settle(network, way);
        return network.add_two_way(site, stands, at, way, span);
    }
    for &way in ways.iter().step_by(ways.len() / 24 + 1) {
        let ends: Vec<_> =
            [-way, way].into_iter().filter_map(|way| bent_way_out(site, at, way)).collect();
        if ends.len() >= needed {
            settle(network, way);
            let both_ways =
                ends.into_iter().flat_map(|out| [out.iter().rev().copied().collect(), out]);
            network.links.extend(
                both_ways
                    .filter(|points| site.allows(points))
                    .map(|points| Link::new(site.fleet(), points)),
            );
            return;
        }
    }
}

/// A curve from `at` to the open floor, which sets off in the direction `way`.
fn bent_way_out(site: &Site, at: Point, way: Point) -> Option<Vec<Point>> {
    let fleet = site.fleet();
    let leads =
        (0..6).map(|step| at + way * (fleet.lead() + f64::from(step * step) * fleet.gap / 8.0));
    for start in leads.take_while(|&start| site.space.fits(at, start)) {
        for (side, share) in
            [0.5, 0.25, 1.0, 0.12, 3.0].into_iter().flat_map(|share| [(1.0, share), (-1.0, share)])
        {
            for angle in (1..=9).map(|tens| side * f64::from(10 * tens).to_radians()) {
                let (mut points, onward) = (vec![at], Point::at_angle(angle).off_axes(way));
                curves::add_arc(&mut points, fleet, start, way, angle, share * fleet.easy_radius());
                let end = points[points.len() - 1];
                if !site.space.fits_along(&points) {
                    break;
                }
                points.extend(way_out(site, end, onward).map(|reach| end + onward * reach));
                if points.last() != Some(&end) && site.space.fits_along(&points) {
                    return Some(points);
                }
            }
        }
    }
    None
}
