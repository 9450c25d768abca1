//! Reads LIF's edges, whose rules may differ for each type of vehicle.

use std::f64::consts::{PI, TAU};

use gridtick_core::layout::{BlockKind, Edge, Facing, Turning, bearing, distance, wrap};
use gridtick_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::TURNINGS;
use super::file::{self, EdgeRules, Trajectory};
use super::read::is_in_use;
use crate::layout::builder::Builder;
use crate::layout::curve::{Nurbs, curvature, pinned};
use crate::layout::lenient::{Number, expected};
use crate::layout::plane::Point;
use crate::text::quote;

/// In radians. An orientation that is within this of the edge's own is along it.
const ALONG: f64 = 0.035;
/// In metres. A trajectory may end this far from its node.
const SLIP: f64 = 0.1;
/// In metres. An edge between levels that is shorter than this is a lift, and any other a ramp.
const CABIN: f64 = 1.0;

/// Adds an edge for each different set of rules. `nodes` are the file's, and if it `has_types`, an
/// edge is only for those that it lists.
pub(super) fn add(
    builder: &mut Builder,
    edge: &file::Edge,
    nodes: &[&file::Node],
    has_types: bool,
) -> Result<()> {
    let owner = format!("edge {}", quote(&edge.id));
    let (from, to) = (builder.node(&edge.start, &owner)?, builder.node(&edge.end, &owner)?);
    let mut plain = Edge {
        id: edge.id.to_owned(),
        from,
        to,
        seconds: edge.gridtick.seconds.unwrap_or(0.0),
        stated_length: edge.gridtick.stated_length,
        ..Edge::default()
    };
    let [start, end] = builder.ends(&plain);
    let is_lift = builder.layout.nodes[from].level != builder.layout.nodes[to].level
        && distance(start, end) < CABIN;
    plain.is_ride = edge.gridtick.is_ride.unwrap_or(is_lift);
    if is_lift && edge.gridtick.is_ride.is_none() && edge.gridtick.seconds.is_none() {
        plain.seconds = builder.lift_seconds();
    }
    let is_on_nodes = |rules: &&EdgeRules| {
        let name = &*rules.vehicle_type_id;
        let lists = |node: &&file::Node| node.types.iter().any(|own| *own.vehicle_type_id == *name);
        let mut ends = [from, to].into_iter().filter_map(|node| nodes.get(node));
        name.is_empty() || ends.all(|node| node.types.is_empty() || lists(node))
    };
    let mut types: Vec<_> = edge.types.iter().filter(is_on_nodes).collect();
    // The types in use come first, so that theirs is the edge that keeps its id.
    types.sort_by_key(|rules| !is_in_use(builder, &rules.vehicle_type_id));
    let mut variants = Vec::<(Edge, Vec<String>)>::new();
    if types.is_empty() && has_types {
        builder.remark("an edge that no vehicle type may use is left out", &edge.id);
    } else if types.is_empty() {
        variants.push((plain.clone(), Vec::new()));
    }
    for rules in types {
        let name = &*rules.vehicle_type_id;
        let user = (!name.is_empty()).then(|| name.to_owned());
        match with_rules(builder, plain.clone(), rules) {
            Ok(own) => match variants.iter_mut().find(|variant| variant.0 == own) {
                Some(variant) => variant.1.extend(user),
                None => variants.push((own, user.into_iter().collect())),
            },
            Err(error) if is_in_use(builder, name) => return Err(error),
            Err(_) => builder.remark(
                "an edge's rules for a type that no vehicle has cannot be kept, so they are left out",
                &edge.id,
            ),
        }
    }
    for (own, users) in variants {
        builder.add_edge(Edge { users, ..own })?;
    }
    Ok(())
}

fn with_rules(builder: &mut Builder, mut edge: Edge, rules: &EdgeRules) -> Result<Edge> {
    check_loads(builder, &edge.id, rules)?;
    for key in rules.unknown.keys() {
        builder.remark(&format!("the unknown key {} is not read", quote(key)), &edge.id);
    }
    if rules.reentry_allowed.is_some_and(|is_allowed| !is_allowed.0) {
        builder.remark("`reentryAllowed` is left to whoever puts a vehicle back", &edge.id);
    }
    let positive = |limit: Option<Number>| limit.map(|limit| limit.0).filter(|&limit| limit != 0.0);
    edge.speed_limit = positive(rules.max_speed);
    if rules.max_speed.is_some() && edge.speed_limit.is_none() {
        builder.remark("a `maxSpeed` of 0 is read as no limit", &edge.id);
    }
    let curve = rules.trajectory.as_ref().filter(|curve| !curve.control_points.is_empty());
    if let Some(curve) = curve {
        match points(curve, builder.ends(&edge)) {
            Ok(points) => edge.via = points,
            Err(cause) => builder.refuse("trajectory", &edge.id, &cause, "mend the curve")?,
        }
    }
    let sharpest = curvature(&edge.via);
    if let Some(rate) = positive(rules.max_rotation_speed).filter(|_| sharpest > 1e-6) {
        edge.speed_limit = Some(edge.speed_limit.unwrap_or(f64::MAX).min(rate / sharpest));
    }
    edge.facing = match facing(builder, &edge, rules, sharpest > 1e-6) {
        Ok(facing) => facing,
        Err((cause, remedy)) => {
            builder.refuse("vehicleOrientation", &edge.id, cause, remedy)?;
            Facing::Either
        }
    };
    let turning = |word: &str| {
        let found = TURNINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let found = found.map(|found| found.1).or(word.is_empty().then_some(Turning::Both));
        found.ok_or_else(|| Error::new(expected("a rotation of BOTH, CW, CCW or NONE", word)))
    };
    edge.turning = [
        turning(&rules.rotation_at_start_node_allowed)?,
        turning(&rules.rotation_at_end_node_allowed)?,
    ];
    edge.commands = rules.actions.iter().map(file::Action::command).collect();
    Ok(edge)
}

fn check_loads(builder: &mut Builder, id: &str, rules: &EdgeRules) -> Result<()> {
    if let Some(loads) = &rules.load_restriction
        && ([loads.loaded, loads.unloaded].iter().flatten().any(|is_allowed| !is_allowed.0)
            || !loads.load_set_names.is_empty())
    {
        let cause = "cannot be kept, since a vehicle's way does not depend on its load";
        builder.refuse("loadRestriction", id, cause, "delete the edge")?;
    }
    for (rule, height) in [("minHeight", rules.min_height), ("maxHeight", rules.max_height)] {
        if height.is_some_and(|height| height.0 > 0.0) {
            let cause = "cannot be kept, since vehicles and loads have no height here";
            builder.refuse(rule, id, cause, "delete the edge")?;
        }
    }
    Ok(())
}

/// The points of a trajectory between its `ends`, those included.
fn points(curve: &Trajectory, ends: [Point; 2]) -> Result<Vec<Point>, String> {
    let control = |at: &file::Position| ([at.x.0, at.y.0], at.weight.map_or(1.0, |own| own.0));
    let degree = curve.degree.map_or(1.0, |degree| degree.0);
    let points = Nurbs {
        degree: if degree.fract() == 0.0 { degree as usize } else { 0 },
        knots: curve.knot_vector.iter().map(|knot| knot.0).collect(),
        controls: curve.control_points.iter().map(control).collect(),
    }
    .points()?;
    let slips = points.first().into_iter().chain(points.last()).zip(ends);
    match slips.map(|(&end, node)| distance(end, node)).fold(0.0, f64::max) {
        slip if slip > SLIP => Err(format!("starts or ends {slip:.2} m from its node")),
        _ => Ok(pinned(points, ends)),
    }
}

/// The way that a vehicle faces, or else the cause and the remedy.
fn facing(
    builder: &Builder,
    edge: &Edge,
    rules: &EdgeRules,
    is_curved: bool,
) -> Result<Facing, (&'static str, &'static str)> {
    let Some(Number(mut angle)) = rules.vehicle_orientation else { return Ok(Facing::Either) };
    let [start, end] = builder.ends(edge);
    let sideways = (
        "has the vehicle drive sideways, and ours only drive forwards and backwards",
        "turn it along the edge",
    );
    if angle.abs() > TAU + 0.01 {
        return Err(("is more than a full turn", "give it in radians"));
    }
    if edge.is_ride || !is_curved && distance(start, end) < 0.001 {
        return Ok(Facing::Either);
    }
    match rules.orientation_type.to_uppercase().as_str() {
        "" | "TANGENTIAL" => {}
        "GLOBAL" if is_curved => return Err(sideways),
        "GLOBAL" => angle -= bearing(start, end),
        _ => return Err(("has an unknown `orientationType`", "give GLOBAL or TANGENTIAL")),
    }
    match wrap(angle).abs() {
        angle if angle < ALONG => Ok(Facing::Forwards),
        angle if angle > PI - ALONG => Ok(Facing::Backwards),
        _ => Err(sideways),
    }
}

/// Makes a block of each lift and each ramp that is in none, since bodies are kept apart only
/// within a level.
pub(super) fn join_levels(builder: &mut Builder) {
    let layout = &builder.layout;
    let in_blocks: FxHashSet<_> = layout.blocks.iter().flat_map(|block| &block.edges).collect();
    let mut joins = FxHashMap::<usize, Vec<usize>>::default();
    let mut waiting = Vec::new();
    for (index, edge) in layout.edges.iter().enumerate() {
        let climbs = layout.nodes[edge.from].level != layout.nodes[edge.to].level;
        if climbs && !in_blocks.contains(&index) {
            for end in [edge.from, edge.to] {
                joins.entry(end).or_default().push(index);
            }
            waiting.push(index);
        }
    }
    for first in waiting {
        let Edge { from, is_ride, .. } = builder.layout.edges[first];
        let (mut open, mut nodes, mut edges) = (vec![from], Vec::new(), Vec::new());
        while let Some(node) = open.pop() {
            for edge in joins.remove(&node).unwrap_or_default() {
                open.extend([builder.layout.edges[edge].from, builder.layout.edges[edge].to]);
                edges.push(edge);
                nodes.push(node);
            }
        }
        let kind = if is_ride { BlockKind::Lift } else { BlockKind::Exclusive };
        let name = builder.layout.edges[first].id.clone();
        builder.block(kind, &name, nodes, edges);
    }
}
