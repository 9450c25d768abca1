//! All that is given: the floor, the fleet and the rules.

use gridtick_core::grid::{Floor, Frame};
use gridtick_core::layout::Vehicle;
use gridtick_core::{Error, Result, limits};
use gridtick_search::plane::Point;

use crate::aisles::OneWay;
use crate::fleet::Fleet;
use crate::lattice::Lattice;
use crate::space::Space;
use crate::{Aisle, Wanted};

pub(crate) struct Site {
    pub(crate) space: Space,
    pub(crate) lattice: Lattice,
    pub(crate) aisles: Vec<OneWay>,
    frame: Frame,
}

impl Site {
    pub(crate) fn new(
        pixels: &Floor,
        frame: Frame,
        vehicles: &[Vehicle],
        stations: &[Wanted],
        one_way: &[Aisle],
    ) -> Result<Self> {
        limits::check(stations.len() as u64, limits::LAYOUT_NODES / 10, "stations on a map")?;
        let space = Space::new(pixels, frame.cell_size, Fleet::new(vehicles)?)?;
        // Lanes two gaps apart, in both directions, take about this much.
        let metres = space.area() / space.fleet.gap;
        limits::check(
            (metres / space.fleet.gap) as u64,
            10 * limits::LAYOUT_NODES,
            "vehicles' worth of floor",
        )
        .map_err(|error| error.with_help(crate::refusal::CHECK_SIZES))?;
        let mut site = Self { space, lattice: Lattice::default(), aisles: Vec::new(), frame };
        for (number, aisle) in (1..).zip(one_way) {
            let corners = aisle.corners.map(|corner| site.point(corner));
            let is_finite = (corners[0].distance(corners[1]) + aisle.direction).is_finite();
            let found = OneWay::new(&site.space, corners, site.way(0.0), site.way(aisle.direction));
            let refusal =
                || Error::new(format!("one-way aisle {number} is on no floor of the map"));
            site.aisles.push(found.filter(|_| is_finite).ok_or_else(refusal)?);
        }
        OneWay::check_all(&site.aisles)?;
        let points: Vec<_> = stations.iter().map(|station| site.point(station.position)).collect();
        site.lattice = Lattice::new(&site.space, &site.aisles, &points);
        Ok(site)
    }

    pub(crate) fn fleet(&self) -> &Fleet {
        &self.space.fleet
    }

    /// A position in the map's frame as a point of ours.
    pub(crate) fn point(&self, position: [f64; 2]) -> Point {
        let [x, y] = self.frame.in_cells(position);
        Point::new(x, y) * self.space.pixel
    }

    /// The reverse of [`point`](Self::point).
    pub(crate) fn position(&self, point: Point) -> [f64; 2] {
        self.frame.in_metres([point.x, point.y].map(|metres| metres / self.space.pixel))
    }

    /// An angle in the map's frame as a direction of ours.
    pub(crate) fn way(&self, angle: f64) -> Point {
        Point::at_angle(self.frame.yaw - angle)
    }

    /// Whether the one-way aisles let a vehicle drive through these points.
    pub(crate) fn allows(&self, points: &[Point]) -> bool {
        self.aisles.iter().all(|aisle| points.windows(2).all(|leg| aisle.allows(leg[0], leg[1])))
    }

    /// Whether every kind can and may drive this curve.
    pub(crate) fn is_drivable(&self, points: &[Point]) -> bool {
        self.space.fits_along(points) && self.allows(points)
    }
}
