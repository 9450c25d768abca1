//! Parking bays, for a site that has too few.

use gridtick_core::layout::StationKind;
use gridtick_search::plane::{Buckets, Point};

use crate::bays;
use crate::network::Network;
use crate::site::Site;
use crate::stands::{Stand, Stands, poses, touch};

/// A generous fleet has a vehicle for this many times the square that one turns in.
const FLOOR_EACH: f64 = 25.0;
/// And no more than this many for each station.
const FOR_A_STATION: usize = 4;
const FEWEST: usize = 4;
const MOST: usize = 500;

/// Where vehicles drive, as places and directions.
struct Traffic {
    poses: Vec<(Point, Point)>,
    buckets: Buckets,
}

impl Traffic {
    fn add(&mut self, site: &Site, points: &[Point]) {
        for pose in poses(site.fleet(), points) {
            self.buckets.add(self.poses.len(), pose.0);
            self.poses.push(pose);
        }
    }

    fn touches(&self, site: &Site, bay: &Stand) -> bool {
        self.buckets
            .near(bay.at)
            .any(|pose| touch(site.fleet(), self.poses[pose], (bay.at, bay.axis)))
    }
}

/// Adds bays beside the lanes, in which a vehicle is in nobody's way, until a generous fleet has one each.
pub(crate) fn add(site: &Site, stands: &mut Stands, network: &mut Network) {
    let fleet = site.fleet();
    let at_work = stands.all.iter().filter(|stand| stand.kind.is_for_work()).count();
    let by_floor = (site.space.area() / (FLOOR_EACH * (2.0 * fleet.radius).powi(2))) as usize;
    let by_work = if at_work > 1 { FOR_A_STATION * at_work } else { MOST };
    let enough = at_work + by_floor.min(by_work).clamp(FEWEST, MOST);
    let mut traffic = Traffic { poses: Vec::new(), buckets: Buckets::new(2.1 * fleet.radius, []) };
    network.lines.iter().for_each(|line| traffic.add(site, &line.span.map(|end| line.at(end))));
    network.links.iter().for_each(|link| traffic.add(site, &link.points));
    let turns = Buckets::new(2.1 * fleet.radius, network.turns.iter().copied());
    for bay in candidates(site, stands, network) {
        if stands.all.len() >= enough {
            break;
        }
        let is_near = |other: Point| other.distance(bay.at) < 2.1 * fleet.radius;
        if stands.near(bay.at).any(|other| is_near(stands.all[other].at))
            || turns.near(bay.at).any(|turn| is_near(network.turns[turn]))
            || traffic.touches(site, &bay)
        {
            continue;
        }
        let links = bays::links(site, stands, &network.lines, &bay, false);
        if links.iter().all(|links| !links.is_empty()) {
            stands.add(bay);
            for link in links.into_iter().flat_map(|links| links.into_iter().take(2)) {
                traffic.add(site, &link.points);
                network.links.push(link);
            }
        }
    }
}

/// The places beside a line on which a vehicle can turn. The best are by a wall and a quiet lane, and near to the work but not in it.
fn candidates(site: &Site, stands: &Stands, network: &Network) -> Vec<Stand> {
    let (Site { space, lattice, .. }, fleet) = (site, site.fleet());
    let busiest = network.lines.iter().map(|line| line.trips).max().unwrap_or(0).max(1);
    let mut found = Vec::new();
    for line in &network.lines {
        let mut stops = line.stops(fleet);
        stops.dedup_by(|a, b| *a - *b < 0.9 * fleet.pitch());
        for (along, side) in
            stops.into_iter().flat_map(|along| [1.0, -1.0, 2.0, -2.0].map(|side| (along, side)))
        {
            let at = line.at(along) + line.way.across() * (side * 1.05 * fleet.gap);
            if space.can_turn(at) {
                let to_work = stands
                    .all
                    .iter()
                    .map(|stand| stand.at.distance(at))
                    .fold(40.0 * fleet.gap, f64::min);
                let cost = (to_work / fleet.gap - 4.0).abs() / 10.0
                    + f64::from(line.trips) / f64::from(busiest)
                    + (f64::from(lattice.clearance[lattice.cell(at)]) / fleet.gap).min(3.0) / 2.0
                    + side.abs() / 2.0;
                found.push((
                    cost,
                    Stand {
                        at,
                        axis: line.way,
                        has_facing: false,
                        can_turn: true,
                        kind: StationKind::Park,
                    },
                ));
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|candidate| candidate.1).collect()
}
