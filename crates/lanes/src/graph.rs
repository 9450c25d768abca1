//! A network as nodes and edges, and the states of a vehicle on it.
//!
//! A vehicle is at the end of an edge, facing as that left it, or it stands on a node on which it can
//! turn. The first states are those of the edges, and the rest those of the nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridtick_core::layout::SMOOTH_BEND;
use gridtick_search::plane::{Buckets, Point};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::network::Network;
use crate::site::Site;
use crate::space::SNAP;
use crate::stands::{Stand, Stands};

/// How many times its time a lane costs where a vehicle on a station blocks it.
pub(crate) const BLOCKED: f64 = 6.0;
/// How many times its time a two-way lane costs, as vehicles meet on it.
const TWO_WAY: f64 = 1.2;

/// What it costs to drive onto a station, in stops, so that only those who work there do.
pub(crate) const THROUGH: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// Which line, and between which of its stops.
    Line(usize, [f64; 2]),
    Link(usize),
}

pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Its direction at its start and at its end.
    pub(crate) ways: [Point; 2],
    pub(crate) seconds: f64,
    pub(crate) source: Source,
    /// The edge that runs the other way on a two-way lane.
    pub(crate) twin: Option<usize>,
}

pub(crate) struct Graph {
    pub(crate) nodes: Vec<Point>,
    pub(crate) can_turn: Vec<bool>,
    pub(crate) edges: Vec<Edge>,
    /// By node, the edges that start on it, and those that end on it.
    pub(crate) at_nodes: [Vec<Vec<usize>>; 2],
    /// By state, the states that follow it and those that lead to it, each with the seconds between.
    pub(crate) arcs: [Vec<Vec<(usize, f64)>>; 2],
    buckets: Buckets,
}

impl Graph {
    pub(crate) fn new(site: &Site, stands: &Stands, network: &Network) -> Self {
        let fleet = site.fleet();
        let (nodes, can_turn, edges, at_nodes, arcs) = Default::default();
        let mut graph = Self {
            nodes,
            can_turn,
            edges,
            at_nodes,
            arcs,
            buckets: Buckets::new(fleet.gap / 8.0 + SNAP, []),
        };
        // These come first, so that they stay exactly where they are.
        for stand in stands.stations() {
            graph.add_node(stand.at);
        }

        let mut joined = FxHashMap::default();
        for (id, line) in network.lines.iter().enumerate() {
            let stops: Vec<_> = line
                .stops(fleet)
                .into_iter()
                .map(|along| (along, graph.add_node(line.at(along))))
                .collect();
            for two in stops.windows(2) {
                let [(start, from), (end, to)] = [two[0], two[1]];
                if from != to
                    && *joined.entry((from, to)).or_insert(graph.edges.len()) == graph.edges.len()
                {
                    let (at, way) = (graph.nodes[to], graph.nodes[from].towards(graph.nodes[to]));
                    let is_blocked =
                        site.lattice.to_station(site.lattice.cell(at), at) < fleet.width;
                    let seconds =
                        (end - start) / fleet.speed * if is_blocked { BLOCKED } else { 1.0 };
                    graph.edges.push(Edge {
                        from,
                        to,
                        ways: [way; 2],
                        seconds,
                        twin: None,
                        source: Source::Line(id, [start, end]),
                    });
                }
            }
        }
        for edge in &mut graph.edges {
            edge.twin = joined.get(&(edge.to, edge.from)).copied();
            edge.seconds *= if edge.twin.is_some() { TWO_WAY } else { 1.0 };
        }
        for (id, link) in network.links.iter().enumerate() {
            let (points, last) = (&link.points, link.points.len() - 1);
            let [from, to] = [points[0], points[last]].map(|end| graph.add_node(end));
            let ways =
                [graph.nodes[from].towards(points[1]), points[last - 1].towards(graph.nodes[to])];
            graph.edges.push(Edge {
                from,
                to,
                ways,
                seconds: link.seconds,
                twin: None,
                source: Source::Link(id),
            });
        }
        let on_stands: FxHashSet<_> =
            stands.all.iter().filter_map(|stand| graph.node_at(stand.at)).collect();
        for edge in graph.edges.iter_mut().filter(|edge| on_stands.contains(&edge.to)) {
            edge.seconds += THROUGH * fleet.stop_and_turn();
        }
        graph.can_turn = graph.nodes.iter().map(|&node| site.space.can_turn(node)).collect();
        graph.add_arcs(site);
        graph
    }

    fn add_node(&mut self, point: Point) -> usize {
        self.node_at(point).unwrap_or_else(|| {
            self.buckets.add(self.nodes.len(), point);
            self.nodes.push(point);
            self.nodes.len() - 1
        })
    }

    pub(crate) fn node_at(&self, point: Point) -> Option<usize> {
        self.buckets.near(point).filter(|&node| self.nodes[node].distance(point) < SNAP).min()
    }

    fn add_arcs(&mut self, site: &Site) {
        let fleet = site.fleet();
        let (smooth, stop) = ((0.95 * SMOOTH_BEND).cos(), fleet.stop_and_turn());
        self.at_nodes = [(); 2].map(|()| vec![Vec::new(); self.nodes.len()]);
        for (id, edge) in self.edges.iter().enumerate() {
            self.at_nodes[0][edge.from].push(id);
            self.at_nodes[1][edge.to].push(id);
        }
        let mut arcs = [(); 2].map(|()| vec![Vec::new(); self.states()]);
        let mut add = |from: usize, to: usize, seconds: f64| {
            arcs[0][from].push((to, seconds));
            arcs[1][to].push((from, seconds));
        };
        for (id, edge) in self.edges.iter().enumerate() {
            for &next in &self.at_nodes[0][edge.to] {
                let (straightness, seconds) =
                    (edge.ways[1].dot(self.edges[next].ways[0]), self.edges[next].seconds);
                if straightness > smooth {
                    add(id, next, seconds);
                } else if straightness < -smooth && fleet.reverses {
                    add(id, next, seconds + stop);
                }
            }
            if self.can_turn[edge.to] {
                add(id, self.standing(edge.to), stop / 2.0);
            }
            if self.can_turn[edge.from] {
                add(self.standing(edge.from), id, edge.seconds + stop / 2.0);
            }
        }
        self.arcs = arcs;
    }

    /// Takes away the arcs of each edge that is `barred`.
    pub(crate) fn close(&mut self, barred: &[bool]) {
        for arcs in self.arcs.iter_mut().flatten() {
            arcs.retain(|arc| barred.get(arc.0) != Some(&true));
        }
    }

    pub(crate) fn states(&self) -> usize {
        self.edges.len() + self.nodes.len()
    }

    /// The state of a vehicle that stands on a node on which it can turn.
    pub(crate) fn standing(&self, node: usize) -> usize {
        self.edges.len() + node
    }

    /// That state on a point that is known to be a node.
    pub(crate) fn standing_on(&self, point: Point) -> usize {
        self.standing(self.node_at(point).expect("nodes are only ever added"))
    }

    /// The quickest ways from the node on `point`, and to it.
    pub(crate) fn trees(&self, point: Point) -> [Tree; 2] {
        [false, true].map(|is_backwards| self.tree(self.standing_on(point), is_backwards))
    }

    /// The states in which a vehicle can use a stand.
    pub(crate) fn docks(&self, site: &Site, stand: &Stand) -> Vec<usize> {
        match self.node_at(stand.at) {
            None => Vec::new(),
            Some(node) if stand.can_turn && self.can_turn[node] => vec![self.standing(node)],
            Some(node) => {
                let faces = |edge: &usize| {
                    let way = self.edges[*edge].ways[1];
                    !stand.has_facing
                        || way.is_at(stand.axis)
                        || (site.fleet().reverses && way.is_at(-stand.axis))
                };
                self.at_nodes[1][node].iter().copied().filter(faces).collect()
            }
        }
    }

    /// The quickest ways from a state, or to it if `is_backwards`.
    pub(crate) fn tree(&self, root: usize, is_backwards: bool) -> Tree {
        Tree::grow(self.states(), root, |state, next| {
            next.extend(&self.arcs[usize::from(is_backwards)][state])
        })
    }
}

/// The cheapest ways between one vertex and all others.
pub(crate) struct Tree {
    /// By vertex, the one that is next on the way to the root. The root is its own.
    parents: Vec<u32>,
}

impl Tree {
    /// Dijkstra's search. `arcs` adds each neighbour of a vertex to a list, with the cost to it.
    pub(crate) fn grow(
        vertices: usize,
        root: usize,
        mut arcs: impl FnMut(usize, &mut Vec<(usize, f64)>),
    ) -> Self {
        let (mut costs, mut parents) = (vec![f32::INFINITY; vertices], vec![u32::MAX; vertices]);
        (costs[root], parents[root]) = (0.0, root as u32);
        // Costs are not below 0, so their bits are in the same order.
        let (mut queue, mut next) = (BinaryHeap::from([Reverse(root as u64)]), Vec::new());
        while let Some(Reverse(key)) = queue.pop() {
            let (cost, vertex) = (f32::from_bits((key >> 32) as u32), key as u32);
            if cost > costs[vertex as usize] {
                continue;
            }
            next.clear();
            arcs(vertex as usize, &mut next);
            for &(to, step) in &next {
                let total = cost + step as f32;
                if total < costs[to] {
                    (costs[to], parents[to]) = (total, vertex);
                    queue.push(Reverse(u64::from(total.to_bits()) << 32 | to as u64));
                }
            }
        }
        Self { parents }
    }

    pub(crate) fn reaches(&self, vertex: usize) -> bool {
        self.parents[vertex] != u32::MAX
    }

    /// The vertices from `vertex` to the root. There are none if it is not reached.
    pub(crate) fn path(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let parent = |&vertex: &usize| {
            Some(self.parents[vertex] as usize).filter(|&parent| parent != vertex)
        };
        std::iter::successors(self.reaches(vertex).then_some(vertex), parent)
    }
}
