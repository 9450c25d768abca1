//! Ways that may leave the lanes for the open floor, and the new lanes that they call for.

use gridtick_search::plane::{Buckets, Point, steps};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{BLOCKED, Graph, THROUGH, Tree};
use crate::site::Site;
use crate::space::SNAP;

/// How many times its time a new lane costs. It is laid where the way round is longer than that.
const NEW: f64 = 2.2;
/// What it costs to leave the lanes or to join them, in stops, so that a small gain lays no lane.
const RAMP: f64 = 2.0;

/// A graph's states, then the ends of the passages, and then the cells of the lattice.
pub(crate) struct Offroad<'a> {
    site: &'a Site,
    graph: &'a Graph,
    passages: &'a [[Point; 2]],
    /// By cell, the seconds that a metre of new lane costs there.
    prices: &'a [f32],
    /// The arcs onto the lattice, off it and through passages: by their starts, and by their ends.
    ramps: [FxHashMap<usize, Vec<(usize, f64)>>; 2],
}

/// What a metre of new lane costs on each cell. It is dearer by a wall, and by a station.
pub(crate) fn prices(site: &Site) -> Vec<f32> {
    let (lattice, fleet) = (&site.lattice, site.fleet());
    let price = |cell: usize| {
        let squeeze = (1.0 - (f64::from(lattice.clearance[cell]) - fleet.radius) / fleet.width)
            .clamp(0.0, 1.0);
        let is_blocked = lattice.to_station(cell, lattice.point(cell)) < fleet.berth();
        // Brushing past a station must cost more than the lane that runs through it.
        let toll = BLOCKED / fleet.speed + 2.0 * THROUGH * fleet.stop_and_turn() / fleet.berth();
        ((NEW + squeeze) / fleet.speed + if is_blocked { toll } else { 0.0 }) as f32
    };
    (0..lattice.len()).map(|cell| if lattice.is_open[cell] { price(cell) } else { 0.0 }).collect()
}

impl<'a> Offroad<'a> {
    pub(crate) fn new(
        site: &'a Site,
        graph: &'a Graph,
        passages: &'a [[Point; 2]],
        prices: &'a [f32],
    ) -> Self {
        let Site { space, lattice, .. } = site;
        let mut offroad = Self { site, graph, passages, prices, ramps: Default::default() };
        let (fleet, ends) = (&space.fleet, graph.states()..offroad.cell(0));
        let standing = (0..graph.nodes.len())
            .filter(|&node| graph.can_turn[node])
            .map(|node| graph.standing(node));
        for vertex in standing.chain(ends.clone()) {
            if let Some(cell) = lattice.entry(space, offroad.point(vertex), 2.0 * lattice.step) {
                let is_station = lattice.to_station(cell, offroad.point(vertex)) < SNAP;
                let stops = if is_station {
                    RAMP + THROUGH
                } else if vertex < ends.start {
                    RAMP
                } else {
                    0.0
                };
                offroad.add_ramp([vertex, offroad.cell(cell)], stops * fleet.stop_and_turn());
            }
        }
        for end in ends.step_by(2) {
            offroad.add_ramp([end, end + 1], fleet.stop_and_turn());
        }
        offroad
    }

    fn add_ramp(&mut self, [a, b]: [usize; 2], toll: f64) {
        for (from, to) in [(a, b), (b, a)] {
            let ends = [self.point(from), self.point(to)];
            if self.site.allows(&ends) {
                let seconds =
                    toll + (NEW + 1.0) * ends[0].distance(ends[1]) / self.site.fleet().speed;
                self.ramps[0].entry(from).or_default().push((to, seconds));
                self.ramps[1].entry(to).or_default().push((from, seconds));
            }
        }
    }

    /// The vertex of a cell.
    pub(crate) fn cell(&self, cell: usize) -> usize {
        self.graph.states() + 2 * self.passages.len() + cell
    }

    /// Where a vertex is, unless it is an edge's.
    fn point(&self, vertex: usize) -> Point {
        match (vertex.checked_sub(self.cell(0)), vertex.checked_sub(self.graph.states())) {
            (Some(cell), _) => self.site.lattice.point(cell),
            (None, Some(end)) => self.passages[end / 2][end % 2],
            (None, None) => self.graph.nodes[vertex - self.graph.edges.len()],
        }
    }

    /// The cheapest ways from a state, or to it if `is_backwards`.
    pub(crate) fn tree(&self, root: usize, is_backwards: bool) -> Tree {
        let (side, first) = (usize::from(is_backwards), self.cell(0));
        Tree::grow(self.cell(self.site.lattice.len()), root, |vertex, next| {
            if let Some(cell) = vertex.checked_sub(first) {
                self.site.lattice.neighbours(cell, is_backwards, |to, metres| {
                    next.push((first + to, metres * f64::from(self.prices[to])));
                });
            } else if let Some(arcs) = self.graph.arcs[side].get(vertex) {
                next.extend(arcs);
            }
            if let Some(ramps) = self.ramps[side].get(&vertex) {
                next.extend(ramps);
            }
        })
    }

    /// The corners of new lanes for the parts of the ways to `targets` that are on no lane yet. A part
    /// that comes near to another is left for the next search, which may find that one enough.
    pub(crate) fn new_lanes(
        &self,
        tree: &Tree,
        is_backwards: bool,
        targets: &[usize],
    ) -> Vec<Vec<Point>> {
        let (gap, states) = (self.site.fleet().gap, self.graph.states());
        let (mut lanes, mut seen, mut laid) =
            (Vec::new(), FxHashSet::default(), Buckets::new(gap, []));
        for &target in targets {
            let path: Vec<_> = tree.path(target).collect();
            let on_lanes: Vec<_> = (0..path.len()).filter(|&at| path[at] < states).collect();
            for ends in on_lanes.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
                let part = &path[ends[0]..=ends[1]];
                let mut points: Vec<_> = part.iter().map(|&vertex| self.point(vertex)).collect();
                if seen.insert(part[0])
                    && points.iter().all(|&point| laid.near(point).next().is_none())
                {
                    for &point in &points {
                        laid.add(0, point);
                    }
                    if !is_backwards {
                        points.reverse();
                    }
                    lanes.push(self.straightened(&points));
                }
            }
        }
        lanes
    }

    /// `points` without the corners that can be cut, while keeping about as far from walls and stations.
    fn straightened(&self, points: &[Point]) -> Vec<Point> {
        let Site { space, lattice, .. } = self.site;
        let fleet = &space.fleet;
        let to_station = |point: Point| lattice.to_station(lattice.cell(point), point);
        let can_cut = |part: &[Point]| {
            let (from, to) = (part[0], part[part.len() - 1]);
            let least = |of: &dyn Fn(Point) -> f64, most: f64| {
                part.iter().map(|&point| of(point)).fold(most, f64::min)
            };
            let room = least(&|point| space.clearance(point) - lattice.step / 2.0, fleet.gap * 0.8);
            let berth = least(&to_station, fleet.berth()) - lattice.step / 2.0;
            space.has_room(from, to, room.max(0.0))
                && space.fits(from, to)
                && self.site.allows(&[from, to])
                && steps(from, to, lattice.step).all(|point| to_station(point) >= berth)
        };
        let (mut corners, mut from) = (vec![points[0]], 0);
        while from + 1 < points.len() {
            from = (from + 2..points.len())
                .rfind(|&to| can_cut(&points[from..=to]))
                .unwrap_or(from + 1);
            corners.push(points[from]);
        }
        corners
    }
}
