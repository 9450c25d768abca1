//! Writing a network as a layout.

use gridtick_core::layout::{Edge, Layout, Node, Station, StationKind, Turning, wrap};
use rustc_hash::FxHashSet;

use crate::Wanted;
use crate::graph::{Graph, Source};
use crate::network::Network;
use crate::site::Site;
use crate::stands::Stands;

/// The layout of `network`, but for its level. It has no node on which nothing happens.
pub(crate) fn layout(
    site: &Site,
    network: &Network,
    stands: &Stands,
    stations: &[Wanted],
) -> Layout {
    let graph = Graph::new(site, stands, network);
    let on_stands: Vec<_> = stands.all.iter().filter_map(|stand| graph.node_at(stand.at)).collect();
    let mut is_kept: Vec<_> = (0..graph.nodes.len()).map(|node| !is_passed(&graph, node)).collect();
    for node in network
        .turns
        .iter()
        .filter_map(|&turn| graph.node_at(turn))
        .chain(on_stands.iter().copied())
    {
        is_kept[node] = true;
    }
    let (mut layout, mut numbers) = (Layout::default(), vec![0; graph.nodes.len()]);
    for node in (0..graph.nodes.len()).filter(|&node| is_kept[node]) {
        numbers[node] = layout.nodes.len();
        let (id, position) = (format!("n{}", numbers[node] + 1), site.position(graph.nodes[node]));
        let turning = if graph.can_turn[node] { Turning::Both } else { Turning::None };
        layout.nodes.push(Node { id, position, turning, ..Node::default() });
    }
    for first in graph.edges.iter().filter(|edge| is_kept[edge.from]) {
        let mut last = first;
        while !is_kept[last.to] {
            let mut onward = graph.at_nodes[0][last.to].iter().map(|&edge| &graph.edges[edge]);
            last = onward
                .find(|next| next.to != last.from)
                .expect("a node that is passed has a way on");
        }
        let via = match first.source {
            Source::Line(..) => &[],
            Source::Link(link) => {
                &network.links[link].points[1..network.links[link].points.len() - 1]
            }
        };
        let (id, via) = (
            format!("e{}", layout.edges.len() + 1),
            via.iter().map(|&point| site.position(point)).collect(),
        );
        layout.edges.push(Edge {
            id,
            from: numbers[first.from],
            to: numbers[last.to],
            via,
            ..Edge::default()
        });
    }
    for (wanted, &node) in stations.iter().zip(&on_stands).rev() {
        let node = &mut layout.nodes[numbers[node]];
        (node.position, node.facing) = (wanted.position, wanted.facing.map(wrap));
    }
    let taken: FxHashSet<_> = stations.iter().map(|station| &station.name).collect();
    let bays = (1..).map(|number| format!("park-{number}")).filter(|name| !taken.contains(name));
    let given =
        stations.iter().map(|station| (station.name.clone(), station.kind, station.seconds));
    let all = given.chain(bays.map(|name| (name, StationKind::Park, 0.0))).zip(on_stands);
    layout.stations = all
        .map(|((name, kind, seconds), node)| Station {
            name,
            nodes: vec![numbers[node]],
            kind,
            seconds,
        })
        .collect();
    layout
}

/// Whether a node is only passed on one straight lane, which is one-way or two-way.
fn is_passed(graph: &Graph, node: usize) -> bool {
    let [leaving, entering] = graph
        .at_nodes
        .each_ref()
        .map(|edges| edges[node].iter().map(|&edge| &graph.edges[edge]).collect::<Vec<_>>());
    let is_straight =
        leaving.iter().chain(&entering).all(|edge| matches!(edge.source, Source::Line(..)));
    let goes_on = |from: usize, to: usize| entering[from].ways[1].is_at(leaving[to].ways[0]);
    is_straight
        && match (&entering[..], &leaving[..]) {
            ([_], [_]) => goes_on(0, 0),
            ([a, b], [c, d]) if (a.from, b.from) == (c.to, d.to) => goes_on(0, 1),
            ([a, b], [c, d]) if (a.from, b.from) == (d.to, c.to) => goes_on(0, 0),
            _ => false,
        }
}
