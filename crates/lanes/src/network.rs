//! Straight lanes, and the curves that link them.

use gridtick_search::plane::{Point, crossing};

use crate::curves::{self, Arrival};
use crate::fleet::Fleet;
use crate::site::Site;
use crate::space::SNAP;
use crate::stands::Stands;

/// Lines that are within 30° of each other run side by side.
pub(crate) const PARALLEL: f64 = 0.866;

/// A straight lane in one direction. A two-way lane is two of these.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) origin: Point,
    pub(crate) way: Point,
    /// How far from `origin` it starts and ends.
    pub(crate) span: [f64; 2],
    /// Where it has nodes, besides its ends and each whole pitch from `origin`.
    pub(crate) joints: Vec<f64>,
    /// How many trips use it, once that is known.
    pub(crate) trips: u32,
}

impl Line {
    pub(crate) fn new(origin: Point, way: Point, span: [f64; 2]) -> Self {
        Self { origin, way, span, joints: Vec::new(), trips: 0 }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.origin, -self.way, [-self.span[1], -self.span[0]])
    }

    pub(crate) fn at(&self, along: f64) -> Point {
        self.origin + self.way * along
    }

    pub(crate) fn along(&self, point: Point) -> f64 {
        (point - self.origin).dot(self.way)
    }

    /// How far to its right a point is.
    pub(crate) fn aside(&self, point: Point) -> f64 {
        self.way.cross(point - self.origin)
    }

    pub(crate) fn nearest(&self, point: Point) -> Point {
        self.at(self.along(point).clamp(self.span[0], self.span[1]))
    }

    /// How far away it counts as, for a station at `distance`. A short line leads to less than a long one.
    pub(crate) fn remoteness(&self, fleet: &Fleet, distance: f64) -> f64 {
        distance + 20.0 * fleet.gap.powi(2) / (self.span[1] - self.span[0])
    }

    fn holds(&self, along: f64) -> bool {
        (self.span[0]..=self.span[1]).contains(&along)
    }

    /// The node on which a link starts, if it is to bend away at `along`.
    pub(crate) fn stop_before(&self, fleet: &Fleet, along: f64) -> Option<Point> {
        let latest = along - fleet.lead();
        self.holds(latest)
            .then(|| self.at(((latest / fleet.pitch()).floor() * fleet.pitch()).max(self.span[0])))
    }

    /// The node on which a link ends, if it has joined this line by `along`.
    pub(crate) fn stop_after(&self, fleet: &Fleet, along: f64) -> Option<Point> {
        self.reversed().stop_before(fleet, -along)
    }

    /// How far along it each of its nodes is, in order.
    pub(crate) fn stops(&self, fleet: &Fleet) -> Vec<f64> {
        let [first, last] = self.span.map(|end| end / fleet.pitch());
        let regular =
            (first.ceil() as i64..=last.floor() as i64).map(|count| count as f64 * fleet.pitch());
        let mut stops: Vec<_> =
            regular.chain(self.span).chain(self.joints.iter().copied()).collect();
        stops.sort_by(f64::total_cmp);
        stops
    }
}

/// A curve, which starts and ends on nodes.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) points: Vec<Point>,
    /// What it costs, which is about its time.
    pub(crate) seconds: f64,
}

impl Link {
    pub(crate) fn new(fleet: &Fleet, points: Vec<Point>) -> Self {
        Self { seconds: curves::seconds(fleet, &points), points }
    }

    /// The first of `curves` that can be driven while every stand but `own` is in use. If there is
    /// none and it `may_wait`, the first that can be driven at all.
    pub(crate) fn first(
        site: &Site,
        stands: &Stands,
        own: Option<Point>,
        may_wait: bool,
        curves: impl Iterator<Item = Vec<Point>>,
    ) -> Option<Self> {
        let mut blocked = None;
        for points in curves {
            if stands.are_clear_of(site.fleet(), &points, own) {
                if site.is_drivable(&points) {
                    return Some(Self::new(site.fleet(), points));
                }
            } else if may_wait && blocked.is_none() && site.is_drivable(&points) {
                blocked = Some(Self::new(site.fleet(), points));
            }
        }
        blocked.map(|link| Self { seconds: link.seconds + site.fleet().stop_and_turn(), ..link })
    }

    /// A link from `line` to a place beside it, or from that place to the line if it `leaves`.
    pub(crate) fn beside(
        site: &Site,
        stands: &Stands,
        line: &Line,
        arrival: Arrival,
        leaves: bool,
        may_wait: bool,
    ) -> Option<Self> {
        let (back, own) = (line.reversed(), Some(arrival.at));
        let arrival =
            Arrival { way: arrival.way.map(|way| if leaves { -way } else { way }), ..arrival };
        let curves = curves::approaches(site.fleet(), if leaves { &back } else { line }, arrival);
        let in_order = |mut points: Vec<Point>| {
            if leaves {
                points.reverse();
            }
            points
        };
        Self::first(site, stands, own, may_wait, curves.map(in_order))
    }
}

#[derive(Default)]
pub(crate) struct Network {
    pub(crate) lines: Vec<Line>,
    pub(crate) links: Vec<Link>,
    /// The nodes on which trips turn on the spot, once that is known.
    pub(crate) turns: Vec<Point>,
}

impl Network {
    /// Adds the parts of a line that no one-way aisle bars, and links them to the lines that they meet.
    pub(crate) fn add(&mut self, site: &Site, stands: &Stands, line: &Line) {
        let mut barred: Vec<_> =
            site.aisles.iter().filter_map(|aisle| aisle.bars(line.origin, line.way)).collect();
        barred.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut start, last) = (line.span[0], line.span[1]);
        for [from, to] in barred.into_iter().chain([[f64::MAX; 2]]) {
            let end = last.min(from - 2.0 * SNAP);
            if end - start > SNAP {
                let mut part = Line::new(line.origin, line.way, [start, end]);
                part.joints
                    .extend(line.joints.iter().filter(|joint| (start..=end).contains(joint)));
                self.join(site, stands, part);
            }
            start = start.max(to + 2.0 * SNAP);
        }
    }

    /// Adds a two-way lane between two points.
    pub(crate) fn add_two_way(
        &mut self,
        site: &Site,
        stands: &Stands,
        origin: Point,
        way: Point,
        span: [f64; 2],
    ) {
        let line = Line::new(origin, way, span);
        self.add(site, stands, &line.reversed());
        self.add(site, stands, &line);
    }

    fn join(&mut self, site: &Site, stands: &Stands, mut line: Line) {
        for other in &mut self.lines {
            let mut is_rounded = true;
            for (from, to) in [(&line, &*other), (&*other, &line)] {
                let corner = Link::first(
                    site,
                    stands,
                    None,
                    true,
                    curves::corners(site.fleet(), from, to, &curves::RADII),
                );
                // A tight curve as well, for where the next corner comes too soon for a wide one.
                let tight = curves::corners(site.fleet(), from, to, &curves::RADII[2..]);
                let tight = Link::first(site, stands, None, false, tight);
                self.links.extend(tight.filter(|tight| {
                    corner.as_ref().is_none_or(|wide| wide.points != tight.points)
                }));
                is_rounded &= corner.is_some();
                self.links.extend(corner);
                if from.way.dot(to.way) > PARALLEL {
                    self.links.extend(change(site, stands, from, to, true));
                    self.links.extend(change(site, stands, to, from, false));
                }
            }
            if !is_rounded
                && let Some(corner) = crossing(line.origin, line.way, other.origin, other.way)
            {
                let (here, there) = (line.along(corner), other.along(corner));
                if line.holds(here) && other.holds(there) && site.space.can_turn(corner) {
                    line.joints.push(here);
                    other.joints.push(there);
                }
            }
        }
        self.lines.push(line);
    }

    /// Links the two lanes of each pair every few gaps, and as near to each end as there is room.
    pub(crate) fn add_u_turns(&mut self, site: &Site, stands: &Stands) {
        let fleet = site.fleet();
        for from in &self.lines {
            let is_partner = |to: &&Line| {
                from.way.is_at(-to.way) && (from.aside(to.origin) + fleet.gap).abs() < SNAP
            };
            for to in self.lines.iter().filter(is_partner) {
                let mut last = f64::MAX;
                for along in
                    from.stops(fleet).into_iter().rev().map(|stop| stop - 1.01 * fleet.lead())
                {
                    if last - along > 3.0 * fleet.gap {
                        let curve = curves::u_turn(fleet, from, along, to);
                        if let Some(link) =
                            Link::first(site, stands, None, false, curve.into_iter())
                        {
                            self.links.push(link);
                            last = along;
                        }
                    }
                }
            }
        }
    }
}

/// A change of lane from near the end of `line` to `other` if it `leaves`, and otherwise from `other` to near its start.
fn change(site: &Site, stands: &Stands, line: &Line, other: &Line, leaves: bool) -> Option<Link> {
    let fleet = site.fleet();
    let end = line.at(line.span[usize::from(leaves)]);
    if other.nearest(end).distance(end) > 3.0 * fleet.gap {
        return None;
    }
    let mut stops = line.stops(fleet);
    if leaves {
        stops.reverse();
    }
    stops.into_iter().step_by(2).take(6).map(|along| line.at(along)).find_map(|at| {
        let arrival = Arrival { at, way: Some(line.way), tail: fleet.lead() };
        let is_in_sight = site.space.has_room(at, other.nearest(at), 0.0);
        is_in_sight.then(|| Link::beside(site, stands, other, arrival, leaves, false))?
    })
}
