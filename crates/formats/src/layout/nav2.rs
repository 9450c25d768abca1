//! The `GeoJSON` of Nav2's route server. Its coordinates are metres, whatever its `crs` says, and an
//! edge is the straight line between its nodes, whatever is drawn for it.

use gridtick_core::layout::{BlockKind, Command, Edge, Node};
use gridtick_core::{Error, Result};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::builder::{Builder, place_at_id};
use super::lenient::{Entries, List, Name, Number};
use crate::json;
use crate::text::quote;
use crate::tokens::whole;

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    name: Name,
    features: List<Feature>,
}

#[derive(Deserialize)]
struct Feature {
    properties: Properties,
    geometry: Option<Geometry>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Geometry {
    #[serde(rename = "type")]
    kind: Name,
    coordinates: Value,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Properties {
    id: Name,
    startid: Name,
    endid: Name,
    frame: Name,
    cost: Option<Number>,
    metadata: Option<Metadata>,
    operations: Entries<Operation>,
}

#[derive(Deserialize)]
struct Metadata {
    speed_limit: Option<Number>,
    abs_speed_limit: Option<Number>,
    penalty: Option<Number>,
}

#[derive(Deserialize)]
struct Operation {
    #[serde(rename = "type", default)]
    kind: Name,
    metadata: Option<Map<String, Value>>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let text = builder.text;
    let file: File = json::read(text)?;
    builder.layout.name = file.name.0;
    let is_point = |own: &&Feature| own.geometry.as_ref().is_some_and(|own| *own.kind == *"Point");
    let (points, lines): (Vec<_>, Vec<_>) = file.features.iter().partition(is_point);
    let frames = points.iter().map(|point| &*point.properties.frame);
    let frame = frames.into_iter().find(|frame| !frame.is_empty()).unwrap_or("map");
    builder.level(frame);
    let place = |feature: &Feature, error| place_at_id(text, "id", &feature.properties.id, error);
    for point in points {
        add_node(builder, point, frame).map_err(|error| place(point, error))?;
    }
    let mut by_ends = FxHashMap::default();
    for line in lines {
        add_edge(builder, &line.properties, &mut by_ends).map_err(|error| place(line, error))?;
    }
    Ok(())
}

fn add_node(builder: &mut Builder, point: &Feature, frame: &str) -> Result<()> {
    let (own, id) = (&point.properties, whole(&point.properties.id));
    let place = point.geometry.as_ref().and_then(|geometry| {
        let parts = List::<Number>::deserialize(&geometry.coordinates).ok()?;
        Some([parts.first()?.0, parts.get(1)?.0])
    });
    let position = place.filter(|_| !id.is_empty());
    let position = position.ok_or_else(|| Error::new("a point needs an `id`, an x and a y"))?;
    if !own.frame.is_empty() && *own.frame != *frame {
        let cause = format!("is not {}, as the other nodes' is", quote(frame));
        builder.refuse("frame", id, &cause, "give every node in one frame")?;
    }
    let commands = own.operations.0.iter().map(|(_, own)| command(builder, own, id)).collect();
    builder.add_node(Node { id: id.to_owned(), position, commands, ..Node::default() })?;
    Ok(())
}

fn command(builder: &mut Builder, operation: &Operation, owner: &str) -> Command {
    builder.remark("an operation other than an edge's door or lift takes no time", owner);
    Command {
        kind: operation.kind.to_owned(),
        is_required: false,
        blocking: "NONE".to_owned(),
        parameters: operation.metadata.clone().into_iter().flatten().collect(),
    }
}

fn add_edge(
    builder: &mut Builder,
    own: &Properties,
    by_ends: &mut FxHashMap<(usize, usize), usize>,
) -> Result<()> {
    let owner = format!("edge {}", quote(&own.id));
    if own.startid.is_empty() || own.endid.is_empty() {
        return Err(Error::new(format!("{owner} needs a `startid` and an `endid`")));
    }
    let [from, to] = [&own.startid, &own.endid].map(|id| builder.node(whole(id), &owner));
    let (id, from, to) = (whole(&own.id), from?, to?);
    let id = if id.is_empty() { format!("{}-{}", &*own.startid, &*own.endid) } else { id.into() };
    let mut edge = Edge { speed_limit: speed_limit(builder, own), id, from, to, ..Edge::default() };
    let penalty = own.metadata.as_ref().and_then(|metadata| metadata.penalty);
    if own.cost.or(penalty).is_some_and(|cost| cost.0 != 0.0) {
        builder.remark("ways are chosen by time, so `cost` and `penalty` are not read", &edge.id);
    }
    let mut blocks = Vec::new();
    for (_, operation) in &own.operations.0 {
        let kind = operation.kind.to_lowercase();
        let has = |word| kind.split(|c: char| !c.is_alphabetic()).any(|part| part == word);
        if has("lift") || has("elevator") {
            blocks.push(BlockKind::Lift);
            edge.seconds += builder.lift_seconds();
        } else if kind.contains("door") && !kind.contains("clos") {
            blocks.push(BlockKind::Door);
            edge.seconds += builder.door_seconds();
        } else {
            edge.commands.push(command(builder, operation, &edge.id));
        }
    }
    let added = match by_ends.get(&(from, to)) {
        // The second drawing of an edge is the same lane, so what either says of it holds.
        Some(&index) => {
            let first = &mut builder.layout.edges[index];
            first.speed_limit =
                first.speed_limit.into_iter().chain(edge.speed_limit).reduce(f64::min);
            first.seconds = first.seconds.max(edge.seconds);
            index..index + 1
        }
        None => builder.add_edge(edge)?,
    };
    by_ends.extend(added.clone().map(|index| ((from, to), index)));
    for kind in blocks {
        let [one, other] = [from.min(to), from.max(to)].map(|end| &builder.layout.nodes[end].id);
        builder.block(kind, &format!("{one}-{other}"), [], added.clone());
    }
    Ok(())
}

/// A percentage is of the slowest kind's top speed, so that no kind is past its own limit.
fn speed_limit(builder: &mut Builder, own: &Properties) -> Option<f64> {
    let metadata = own.metadata.as_ref()?;
    let given = |limit: Option<Number>| limit.map(|limit| limit.0).filter(|&limit| limit != 0.0);
    let slowest = builder.vehicles.iter().map(|vehicle| vehicle.speed).reduce(f64::min);
    let share = given(metadata.speed_limit).map(|percent| {
        if percent > 1.0 {
            return percent / 100.0;
        }
        builder.remark("a `speed_limit` of up to 1 is read as a share, so 0.5 is 50%", &own.id);
        percent
    });
    let by_share = share.filter(|&share| share < 1.0).zip(slowest).map(|(share, top)| share * top);
    by_share.into_iter().chain(given(metadata.abs_speed_limit)).reduce(f64::min)
}
