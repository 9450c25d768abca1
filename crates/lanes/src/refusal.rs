//! Saying why lanes cannot be laid, and what would do.

use gridtick_core::Error;
use gridtick_search::plane::Point;

use crate::Wanted;
use crate::site::Site;
use crate::space::SNAP;
use crate::stands::{Stand, Stands};

pub(crate) const CHECK_SIZES: &str =
    "check the vehicle's size and the map's resolution, which are both in metres";
/// How many stations an error explains.
const MOST_EXPLAINED: usize = 8;

pub(crate) fn no_room() -> Error {
    Error::new("the map has no room for a lane on which the vehicle can come, turn and go")
        .with_help(CHECK_SIZES)
}

/// Refuses the `missed` stations. `is_reached` says whether a cell of the lattice can be reached and left.
pub(crate) fn of_stations(
    site: &Site,
    stands: &Stands,
    stations: &[Wanted],
    missed: &[usize],
    is_reached: impl Fn(usize) -> bool,
) -> Error {
    let Site { space, lattice, .. } = site;
    // What is printed must itself do.
    let rounded = |cell: usize| {
        site.position(lattice.point(cell)).map(|metres| (metres * 100.0).round() / 100.0 + 0.0)
    };
    let places: Vec<_> = (0..lattice.len()).filter(|&cell| is_reached(cell)).map(rounded).collect();
    let mut taken: Vec<_> = stands.all.iter().map(|stand| stand.at).collect();
    let (mut causes, mut remedies) = (Vec::new(), Vec::new());
    for &station in missed.iter().take(MOST_EXPLAINED) {
        let (Wanted { name, position, .. }, stand) = (&stations[station], &stands.all[station]);
        let [x, y] = position.map(|metres| (metres * 1000.0).round() / 1000.0);
        causes.push(format!("station `{name}` at {x}, {y} {}", reason(site, stand)));
        let mut near: Vec<_> =
            places.iter().map(|&place| (site.point(place).distance(stand.at), place)).collect();
        near.sort_by_key(|place| place.0.to_bits());
        let will_do =
            |at: Point| space.can_turn(at) && taken.iter().all(|other| other.distance(at) > SNAP);
        if let Some((distance, [x, y])) =
            near.into_iter().find(|place| will_do(site.point(place.1)))
        {
            taken.push(site.point([x, y]));
            remedies.push(format!("for `{name}` is {x}, {y}, which is {distance:.2} m away"));
        }
    }
    if missed.len() > MOST_EXPLAINED {
        causes.push(format!("and {} more cannot be used", missed.len() - MOST_EXPLAINED));
    }
    let help = if remedies.is_empty() {
        CHECK_SIZES.to_owned()
    } else {
        format!("the nearest place that would do {}", remedies.join("; "))
    };
    Error::new(causes.join("; ")).with_help(help)
}

fn reason(site: &Site, stand: &Stand) -> &'static str {
    let (space, at) = (&site.space, stand.at);
    let fits = |degrees: u32| space.can_stand(at, Point::at_angle(f64::from(degrees).to_radians()));
    if !(0.0..space.size().x).contains(&at.x) || !(0.0..space.size().y).contains(&at.y) {
        "is off the map"
    } else if !space.is_floor(at) {
        "is on a wall, a keep-out or space that was never seen"
    } else if !space.can_stand(at, stand.axis) && !(0..180).any(fits) {
        "is too near to a wall for the vehicle and its margin"
    } else if stand.has_facing && !space.can_stand(at, stand.axis) {
        "is too near to a wall for the vehicle to face as it must"
    } else if !stand.can_turn && !space.fleet.reverses {
        "leaves the vehicle no room to turn, and no way to drive through, and it does not reverse"
    } else if site.aisles.is_empty() {
        "has no way to the rest of the site that is wide enough for the vehicle"
    } else {
        "has no way there and back that is wide enough, and keeps to the one-way aisles"
    }
}
