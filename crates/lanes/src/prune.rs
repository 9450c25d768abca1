//! Keeping only the lanes that trips use.

use gridtick_core::layout::StationKind;

use crate::connect::Terminal;
use crate::graph::{Graph, Source, Tree};
use crate::network::{Line, Network};
use crate::site::Site;

/// About how many states all the searches may visit.
const EFFORT: usize = 1_500_000;
/// How many times its time an edge costs until a trip has used it, so that trips share lanes.
const UNUSED: f64 = 1.15;
/// How many times its time a used edge costs in the search for second ways.
const CROWDED: f64 = 1.8;
/// From how many terminals second ways are sought.
const SECOND_WAYS: usize = 2;

/// How many trips use each state. They take the quickest ways between terminals, and a few go another
/// way, which lets vehicles spread out, and get round a closed lane.
fn usage(site: &Site, graph: &Graph, terminals: &[Terminal]) -> Vec<u32> {
    let count = (EFFORT / (2 * graph.states() + 1)).max(4);
    // Drops come first, as most trips end there, and the rest are taken evenly from the list.
    let mut roots: Vec<_> = terminals.iter().enumerate().collect();
    roots.sort_by_key(|(index, root)| {
        (root.kind != StationKind::Drop, !root.kind.is_for_work(), index.reverse_bits())
    });
    let mut trips = vec![0u32; graph.states()];
    let toll = site.fleet().gap / site.fleet().speed / 2.0;
    let drive = |trips: &mut [u32], root: usize, price: &dyn Fn(&[u32], usize, f64) -> f64| {
        for (side, arcs) in graph.arcs.iter().enumerate() {
            let tree = Tree::grow(graph.states(), root, |from, next| {
                next.extend(
                    arcs[from]
                        .iter()
                        .map(|&(to, seconds)| (to, price(trips, [to, from][side], seconds))),
                );
            });
            for state in terminals.iter().flat_map(|terminal| tree.path(terminal.state)) {
                trips[state] += 1;
            }
        }
    };
    let is_link = |state: usize| {
        graph.edges.get(state).is_some_and(|edge| matches!(edge.source, Source::Link(_)))
    };
    let unused =
        |state: usize, seconds: f64| UNUSED * seconds + if is_link(state) { toll } else { 0.0 };
    for (_, root) in roots.iter().take(count) {
        drive(&mut trips, root.state, &|trips, state, seconds| {
            if trips[state] > 0 { seconds } else { unused(state, seconds) }
        });
    }
    let first = trips.clone();
    for (_, root) in roots.iter().take(SECOND_WAYS) {
        drive(
            &mut trips,
            root.state,
            &|trips, state, seconds| match (first[state], trips[state]) {
                (0, 0) => unused(state, seconds) + if is_link(state) { 4.0 * toll } else { 0.0 },
                (0, _) => seconds,
                _ => CROWDED * seconds,
            },
        );
    }
    trips
}

/// The parts of `network` that trips between `terminals` use.
pub(crate) fn used(
    site: &Site,
    network: &Network,
    graph: &Graph,
    terminals: &[Terminal],
) -> Network {
    let trips = usage(site, graph, terminals);
    let (mut kept, mut last) = (Network::default(), None);
    for (edge, &trips) in graph.edges.iter().zip(&trips).filter(|used| *used.1 > 0) {
        match edge.source {
            Source::Link(link) => kept.links.push(network.links[link].clone()),
            Source::Line(id, span) => {
                let whole = &network.lines[id];
                if last.replace((id, edge.to)) != Some((id, edge.from)) {
                    kept.lines.push(Line::new(whole.origin, whole.way, span));
                }
                if let Some(line) = kept.lines.last_mut() {
                    (line.span[1], line.trips) = (span[1], line.trips.max(trips));
                    line.joints.push(span[1]);
                }
            }
        }
    }
    let turns = graph.nodes.iter().zip(&trips[graph.edges.len()..]).filter(|used| *used.1 > 0);
    kept.turns = turns.map(|used| *used.0).collect();
    kept
}
