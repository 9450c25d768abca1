//! Turns floors into a layout: their lanes, their stations, and the rides between them.

use std::collections::{BTreeMap, BTreeSet};

use gridtick_core::layout::{BlockKind, Edge, Facing, Node, StationKind};
use gridtick_core::{Error, Result};
use rustc_hash::FxHashMap;

use super::{Floor, Lane, Vertex, about};
use crate::layout::builder::{Builder, Purpose};
use crate::layout::lenient::expected;

/// A vertex that is on a lane. Its place among these is that of its node.
struct Waypoint<'a> {
    vertex: &'a Vertex,
    graphs: BTreeSet<&'a str>,
}

pub(super) fn add(builder: &mut Builder, mut floors: Vec<Floor>) -> Result<()> {
    for floor in &mut floors {
        let level = builder.level(&floor.name);
        builder.layout.levels[level].walls = std::mem::take(&mut floor.walls);
    }
    let graphs =
        floors.iter().flat_map(|floor| &floor.lanes).filter_map(|own| own.graph.as_deref());
    builder.choose_lanes(&graphs.collect(), "graph", true)?;
    let mut uses = FxHashMap::<&str, usize>::default();
    for vertex in floors.iter().flat_map(|floor| &floor.vertices) {
        *uses.entry(&vertex.name).or_default() += 1;
    }
    let (mut waypoints, mut by_ends) = (Vec::new(), FxHashMap::default());
    for floor in &floors {
        let mut graphs = BTreeMap::<usize, BTreeSet<&str>>::new();
        for lane in &floor.lanes {
            for end in lane.ends {
                graphs.entry(end).or_default().extend(lane.graph.as_deref());
            }
        }
        let mut nodes = vec![0; floor.vertices.len()];
        for (index, graphs) in graphs {
            let vertex = &floor.vertices[index];
            let is_known = !vertex.name.is_empty() && uses[vertex.name.as_str()] == 1;
            let id = if is_known { vertex.name.clone() } else { format!("{}/{index}", floor.name) };
            nodes[index] = add_node(builder, floor, vertex, id)
                .map_err(|error| about(&error, &floor.name, "vertex", index))?;
            waypoints.push(Waypoint { vertex, graphs });
        }
        for (index, lane) in floor.lanes.iter().enumerate() {
            add_lane(builder, &floor.name, lane, lane.ends.map(|end| nodes[end]), &mut by_ends)
                .map_err(|error| about(&error, &floor.name, "lane", index))?;
        }
    }
    add_lifts(builder, &waypoints)?;
    add_stations(builder, &waypoints)
}

fn add_node(builder: &mut Builder, floor: &Floor, vertex: &Vertex, id: String) -> Result<usize> {
    let keeps_clear = vertex.lift.is_some() || vertex.params.is("is_passthrough_point")?;
    let (level, position) = (builder.level(&floor.name), vertex.position);
    let node = builder.add_node(Node { id, level, position, keeps_clear, ..Node::default() })?;
    if let Some(mutex) = vertex.params.word("mutex") {
        builder.block(BlockKind::Exclusive, mutex, [node], []);
    }
    Ok(node)
}

/// Adds a lane's edges. One that another graph has too is one edge, which both use.
fn add_lane(
    builder: &mut Builder,
    level: &str,
    lane: &Lane,
    [start, end]: [usize; 2],
    by_ends: &mut FxHashMap<(usize, usize), usize>,
) -> Result<()> {
    let facings =
        match lane.params.word("orientation").or(lane.params.word("orientation_constraint")) {
            None => [Facing::Either; 2],
            Some("forward") => [Facing::Forwards, Facing::Backwards],
            Some("backward") => [Facing::Backwards, Facing::Forwards],
            Some(word) => return Err(Error::new(expected("`forward` or `backward`", word))),
        };
    let speed_limit = lane.params.number("speed_limit")?.filter(|&limit| limit > 0.0);
    let mut seconds = lane.doors.iter().fold(0.0, |sum, _| sum + builder.door_seconds());
    // A demonstration may have a lift's ride stand on a lane of one level.
    let lift = lane.params.word("demo_mock_lift_name");
    if lift.is_some() {
        seconds += builder.lift_seconds();
    }
    let ways = [(start, end), (end, start)].into_iter().zip(facings);
    for ((from, to), facing) in ways.take(1 + usize::from(lane.is_two_way)) {
        let is_same = |&&other: &&usize| {
            let other = &builder.layout.edges[other];
            (other.speed_limit, other.facing, other.seconds) == (speed_limit, facing, seconds)
        };
        let edges = if let Some(&same) = by_ends.get(&(from, to)).filter(is_same) {
            let users = &mut builder.layout.edges[same].users;
            users.extend(lane.graph.clone().filter(|graph| !users.contains(graph)));
            same..same + 1
        } else {
            let (id, users) = (name(builder, from, to), lane.graph.iter().cloned().collect());
            let edge =
                Edge { id, from, to, speed_limit, facing, seconds, users, ..Edge::default() };
            builder.add_edge(edge)?
        };
        by_ends.extend(edges.clone().map(|edge| ((from, to), edge)));
        for door in &lane.doors {
            builder.block(BlockKind::Door, &format!("{level}/{door}"), [], edges.clone());
        }
        for (kind, name) in
            [(BlockKind::Exclusive, lane.params.word("mutex")), (BlockKind::Lift, lift)]
        {
            if let Some(name) = name {
                builder.block(kind, name, [], edges.clone());
            }
        }
    }
    Ok(())
}

fn name(builder: &Builder, from: usize, to: usize) -> String {
    format!("{}-{}", builder.layout.nodes[from].id, builder.layout.nodes[to].id)
}

/// Joins each cabin's vertex to those on the other levels that are in a graph with it.
fn add_lifts(builder: &mut Builder, waypoints: &[Waypoint]) -> Result<()> {
    let mut lifts = BTreeMap::<&str, Vec<usize>>::new();
    for (node, waypoint) in waypoints.iter().enumerate() {
        if let Some(lift) = &waypoint.vertex.lift {
            lifts.entry(lift).or_default().push(node);
        }
    }
    for (lift, cabins) in lifts {
        for (&from, &to) in cabins.iter().flat_map(|from| cabins.iter().map(move |to| (from, to))) {
            let (own, other) = (&waypoints[from].graphs, &waypoints[to].graphs);
            let users: Vec<_> = own.intersection(other).map(|&graph| graph.to_owned()).collect();
            let climbs = builder.layout.nodes[from].level != builder.layout.nodes[to].level;
            if climbs && (own.is_empty() || !users.is_empty()) {
                let (id, seconds) = (name(builder, from, to), builder.lift_seconds());
                let ride = Edge { id, from, to, seconds, users, is_ride: true, ..Edge::default() };
                let rides = builder.add_edge(ride)?;
                builder.block(BlockKind::Lift, lift, [], rides);
            }
        }
        builder.block(BlockKind::Lift, lift, cabins, []);
    }
    Ok(())
}

fn add_stations(builder: &mut Builder, waypoints: &[Waypoint]) -> Result<()> {
    let mut by_name = FxHashMap::<&str, usize>::default();
    for (node, Waypoint { vertex, graphs }) in waypoints.iter().enumerate() {
        let (params, Node { id, keeps_clear, .. }) = (&vertex.params, &builder.layout.nodes[node]);
        let purpose = Purpose {
            picks: params.word("pickup_dispenser").is_some(),
            drops: params.word("dropoff_ingestor").is_some(),
            charges: params.is("is_charger")?,
        };
        let kinds = if purpose.picks || purpose.drops || purpose.charges {
            purpose.kinds()
        } else if params.is("is_parking_spot")? {
            vec![StationKind::Park]
        } else if vertex.name.is_empty() || *keeps_clear {
            continue;
        } else {
            vec![StationKind::Any]
        };
        let name = if vertex.name.is_empty() { id.clone() } else { vertex.name.clone() };
        // A name holds within a graph, so two fleets may each have their own vertex for one place.
        let twin = by_name.get(vertex.name.as_str()).map(|&at| &mut builder.layout.stations[at]);
        if let Some(twin) = twin.filter(|twin| kinds == [twin.kind] && twin.kind.is_for_work())
            && !graphs.is_empty()
            && twin.nodes.iter().all(|&other| waypoints[other].graphs.is_disjoint(graphs))
        {
            twin.nodes.push(node);
            continue;
        }
        if !vertex.name.is_empty() {
            by_name.entry(&vertex.name).or_insert(builder.layout.stations.len());
        }
        builder.add_station(&name, &[node], &kinds, 0.0);
    }
    Ok(())
}
