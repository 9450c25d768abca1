//! Adding the lanes without which a station could not be reached, or only by a long way round.

use gridtick_core::Result;
use gridtick_core::layout::StationKind;
use gridtick_search::plane::Point;

use crate::graph::{Graph, Tree};
use crate::network::{Line, Network};
use crate::offroad::{self, Offroad};
use crate::site::Site;
use crate::stands::{Stand, Stands};
use crate::{Wanted, passages, refusal, stubs};

/// About how many cells the searches for short cuts may visit in all.
const EFFORT: usize = 500_000;
/// The most of those searches.
const MOST_SHORT_CUTS: usize = 10;
/// A line of this many gaps gets an anchor.
const ANCHORED: f64 = 7.0;

/// A state that trips start and end on.
pub(crate) struct Terminal {
    pub(crate) state: usize,
    pub(crate) kind: StationKind,
}

pub(crate) struct Connected {
    pub(crate) graph: Graph,
    /// A node that every station can be reached from, and leads to.
    pub(crate) hub: Point,
    /// Where trips go: the stations, and any anchors.
    pub(crate) places: Vec<Stand>,
}

/// The states on `places` that lead to `hub`, and that it leads to.
pub(crate) fn terminals(site: &Site, graph: &Graph, hub: Point, places: &[Stand]) -> Vec<Terminal> {
    let trees = graph.trees(hub);
    let on = |stand: &Stand| {
        let (docks, kind) = (graph.docks(site, stand), stand.kind);
        docks
            .into_iter()
            .filter(|&dock| both_reach(&trees, dock))
            .map(move |state| Terminal { state, kind })
    };
    places.iter().flat_map(on).collect()
}

struct Builder<'a> {
    site: &'a Site,
    stands: &'a mut Stands,
    network: &'a mut Network,
    graph: Graph,
    passages: Vec<[Point; 2]>,
    prices: Vec<f32>,
    /// Places all over the floor, which stand in for stations where there are too few to say where trips go.
    anchors: Vec<Stand>,
}

/// Completes `network`, or refuses the stations that cannot be reached.
pub(crate) fn connect(
    site: &Site,
    axes: &[Point],
    stands: &mut Stands,
    network: &mut Network,
    stations: &[Wanted],
) -> Result<Connected> {
    let (graph, passages) = (Graph::new(site, stands, network), passages::find(site, axes));
    let prices = offroad::prices(site);
    let mut builder =
        Builder { site, stands, network, graph, passages, prices, anchors: Vec::new() };
    let stubbed: Vec<_> =
        (0..stations.len()).filter(|&station| builder.is_cut_off(station)).collect();
    builder.add_stubs(&stubbed);
    builder.anchors = builder.anchors();
    let hub = builder.hub().ok_or_else(refusal::no_room)?;
    if builder.stands.all.iter().filter(|stand| stand.kind.is_for_work()).count() > 1 {
        builder.anchors.clear();
    }
    builder.join(hub);
    let mut missed = builder.missed(hub);
    missed.retain(|station| !stubbed.contains(station));
    if !missed.is_empty() {
        builder.add_stubs(&missed);
        builder.join(hub);
    }
    let missed = builder.missed(hub);
    if !missed.is_empty() {
        let offroad = builder.offroad();
        let trees = [false, true]
            .map(|is_backwards| offroad.tree(builder.graph.standing_on(hub), is_backwards));
        let is_reached = |cell: usize| trees.iter().all(|tree| tree.reaches(offroad.cell(cell)));
        return Err(refusal::of_stations(site, builder.stands, stations, &missed, is_reached));
    }
    builder.add_short_cuts(hub);
    let Builder { graph, anchors, .. } = builder;
    // Trips pass an anchor in their lane, and need not stop on it.
    let mut places = stands.all.clone();
    places.extend(anchors.into_iter().map(|anchor| Stand { can_turn: false, ..anchor }));
    Ok(Connected { graph, hub, places })
}

fn both_reach(trees: &[Tree; 2], vertex: usize) -> bool {
    trees.iter().all(|tree| tree.reaches(vertex))
}

impl Builder<'_> {
    fn offroad(&self) -> Offroad<'_> {
        Offroad::new(self.site, &self.graph, &self.passages, &self.prices)
    }

    fn places(&self) -> impl Iterator<Item = &Stand> {
        self.stands.all.iter().chain(&self.anchors)
    }

    fn docks(&self) -> Vec<usize> {
        self.places().flat_map(|stand| self.graph.docks(self.site, stand)).collect()
    }

    /// Whether a station lacks a way in or out, and the lattice cannot give it one.
    fn is_cut_off(&self, station: usize) -> bool {
        let (Site { space, lattice, .. }, stand) = (self.site, &self.stands.all[station]);
        let is_linked =
            |node: usize| self.graph.at_nodes.iter().all(|edges| !edges[node].is_empty());
        !(self.graph.node_at(stand.at).is_some_and(is_linked)
            || stand.can_turn && lattice.entry(space, stand.at, 2.0 * lattice.step).is_some())
    }

    fn add_stubs(&mut self, stations: &[usize]) {
        for &station in stations {
            stubs::add(self.site, self.stands, self.network, station);
        }
        if !stations.is_empty() {
            self.graph = Graph::new(self.site, self.stands, self.network);
        }
    }

    /// A node every few gaps on each long line.
    fn anchors(&self) -> Vec<Stand> {
        let fleet = self.site.fleet();
        let length = |line: &Line| line.span[1] - line.span[0];
        let longest = self.network.lines.iter().map(length).fold(0.0, f64::max);
        let mut anchors = Vec::new();
        for line in self
            .network
            .lines
            .iter()
            .filter(|line| length(line) >= (longest / 2.0).min(ANCHORED * fleet.gap))
        {
            let can_turn =
                |&at: &Point| self.graph.node_at(at).is_some_and(|node| self.graph.can_turn[node]);
            let open: Vec<_> = line
                .stops(fleet)
                .into_iter()
                .map(|along| line.at(along))
                .filter(can_turn)
                .collect();
            let count = (length(line) / (2.0 * ANCHORED * fleet.gap)).ceil() as usize;
            let spread =
                (0..count).filter_map(|index| open.get((2 * index + 1) * open.len() / (2 * count)));
            anchors.extend(spread.map(|&at| Stand {
                at,
                axis: line.way,
                has_facing: true,
                can_turn: true,
                kind: StationKind::Any,
            }));
        }
        anchors
    }

    /// A node in the part of the floor that has the most stations, and then the most anchors.
    fn hub(&self) -> Option<Point> {
        let offroad = self.offroad();
        let worth =
            |place: usize| if place < self.stands.all.len() { self.anchors.len() + 1 } else { 1 };
        let mut left: Vec<_> =
            self.places().enumerate().map(|(place, stand)| (worth(place), stand)).collect();
        let (mut best, mut most) = (None, 0);
        while left.iter().map(|place| place.0).sum::<usize>() > most {
            let Some(hub) = left.iter().find(|place| place.1.can_turn).map(|place| place.1.at)
            else {
                break;
            };
            let trees = [false, true]
                .map(|is_backwards| offroad.tree(self.graph.standing_on(hub), is_backwards));
            let is_reached = |stand: &Stand| {
                stand.at.is_at(hub)
                    || self
                        .graph
                        .docks(self.site, stand)
                        .into_iter()
                        .any(|dock| both_reach(&trees, dock))
            };
            let worth = left.extract_if(.., |place| is_reached(place.1)).map(|place| place.0).sum();
            if worth > most {
                (best, most) = (Some(hub), worth);
            }
        }
        best
    }

    /// Lays lanes on the cheapest ways between `root` and `targets`. Returns whether any was new.
    fn pave(&mut self, root: Point, is_backwards: bool, targets: &[usize]) -> bool {
        let offroad = self.offroad();
        let lanes = offroad.new_lanes(
            &offroad.tree(self.graph.standing_on(root), is_backwards),
            is_backwards,
            targets,
        );
        for leg in lanes.iter().flat_map(|corners| corners.windows(2)) {
            self.network.add_two_way(
                self.site,
                self.stands,
                leg[0],
                leg[0].towards(leg[1]),
                [0.0, leg[0].distance(leg[1])],
            );
        }
        let edges = self.graph.edges.len();
        if !lanes.is_empty() {
            self.graph = Graph::new(self.site, self.stands, self.network);
        }
        self.graph.edges.len() > edges
    }

    /// Gives all that can have them a way from `hub`, and a way back.
    fn join(&mut self, hub: Point) {
        for is_backwards in [false, true] {
            loop {
                let tree = self.graph.tree(self.graph.standing_on(hub), is_backwards);
                let targets: Vec<_> =
                    self.docks().into_iter().filter(|&dock| !tree.reaches(dock)).collect();
                if targets.is_empty() || !self.pave(hub, is_backwards, &targets) {
                    break;
                }
            }
        }
    }

    /// The stations that lack a way from `hub`, or a way back.
    fn missed(&self, hub: Point) -> Vec<usize> {
        let trees = self.graph.trees(hub);
        let is_reached = |stand: &Stand| {
            self.graph.docks(self.site, stand).into_iter().any(|dock| both_reach(&trees, dock))
        };
        (0..self.stands.all.len())
            .filter(|&station| !is_reached(&self.stands.all[station]))
            .collect()
    }

    /// Searches from places that are far apart, and lays a lane wherever one saves a long way round.
    fn add_short_cuts(&mut self, hub: Point) {
        let trees = self.graph.trees(hub);
        let roots = self
            .places()
            .filter(|stand| stand.can_turn && both_reach(&trees, self.graph.standing_on(stand.at)));
        let mut roots: Vec<_> = roots.map(|stand| (f64::MAX, stand.at)).collect();
        let open = self.site.lattice.is_open.iter().filter(|&&is_open| is_open).count();
        for round in 0..(EFFORT / (open + 1)).clamp(2, MOST_SHORT_CUTS).min(2 * roots.len()) {
            let root = roots.iter().max_by_key(|root| root.0.to_bits()).map_or(hub, |root| root.1);
            for (distance, at) in &mut roots {
                *distance = distance.min(at.distance(root));
            }
            self.pave(root, round % 2 == 1, &self.docks());
        }
    }
}
