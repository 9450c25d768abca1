//! openTCS's plant model, from version 0.0.2 to 7. Its lengths are millimetres.

mod drawing;
mod element;
mod envelopes;

use gridtick_core::layout::{BlockKind, Edge, Node, StationKind, wrap};
use gridtick_core::{Error, Result};
use roxmltree::Document;
use rustc_hash::FxHashMap;

use self::drawing::Drawing;
use self::element::Element;
use super::builder::{Builder, Purpose};
use crate::text::quote;

/// The nodes and the edges that a point, a path or a location stands for.
#[derive(Clone, Default)]
struct Members {
    nodes: Vec<usize>,
    edges: Vec<usize>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let text = builder.text;
    let document = element::parse(text)?;
    let model = root(&document, builder)?;
    builder.layout.name = model.get("name").unwrap_or_default().to_owned();
    builder.level("map");
    let drawing = Drawing::new(model)?;
    let mut parts = Vec::new();
    for point in model.children("point") {
        let node = add_point(builder, point).map_err(|error| point.place(error))?;
        parts.push((point, Members { nodes: vec![node], edges: Vec::new() }));
    }
    for path in model.children("path") {
        parts.push((path, add_path(builder, path, &drawing).map_err(|error| path.place(error))?));
    }
    envelopes::add(builder, &parts)?;
    let types: FxHashMap<_, _> =
        model.children("locationType").filter_map(|own| Some((own.get("name")?, own))).collect();
    for location in model.children("location") {
        let nodes = add_location(builder, location, &types).map_err(|e| location.place(e))?;
        parts.push((location, Members { nodes, edges: Vec::new() }));
    }
    for (point, members) in &parts {
        if point.is("point") && point.get("type") == Some("PARK_POSITION") {
            builder.add_station(point.name()?, &members.nodes, &[StationKind::Park], 0.0);
        }
    }
    let by_name: FxHashMap<_, _> =
        parts.iter().filter_map(|(part, members)| Some((part.get("name")?, members))).collect();
    model.children("block").try_for_each(|block| add_block(builder, block, &by_name))
}

fn root<'a>(document: &'a Document<'a>, builder: &Builder<'a>) -> Result<Element<'a>> {
    let model = Element::new(document.root_element(), builder.text);
    if model.is("model") { Ok(model) } else { Err(model.place(Error::new("expected a `<model>`"))) }
}

fn add_point(builder: &mut Builder, point: Element) -> Result<usize> {
    let id = point.name()?;
    let degrees = point.number("vehicleOrientationAngle")?;
    for room in point.children("maxVehicleBoundingBox") {
        let sides = [room.metres("length")?, room.metres("width")?];
        let is_too_large = builder.vehicles.iter().any(|vehicle| {
            vehicle.body.sides().iter().zip(sides).any(|(own, most)| *own > most + 1e-9)
        });
        // The editor gives every point this box, and openTCS does not heed boxes unless it is told to.
        let is_usual =
            ["length", "width", "height"].iter().all(|key| room.get(key) == Some("1000"));
        if is_too_large && is_usual {
            let what = "a vehicle is larger than a point's `maxVehicleBoundingBox`, which is taken for unset since it is the editor's 1 m cube";
            builder.remark(what, id);
        } else if is_too_large {
            let cause = format!("is {} by {} m, and a vehicle is larger", sides[0], sides[1]);
            builder.refuse("maxVehicleBoundingBox", id, &cause, "lock the paths to it")?;
        }
    }
    builder.add_node(Node {
        id: id.to_owned(),
        position: point.position()?,
        keeps_clear: point.get("type") == Some("REPORT_POSITION"),
        facing: degrees.map(|degrees| wrap(degrees.to_radians())),
        ..Node::default()
    })
}

fn add_path(builder: &mut Builder, path: Element, drawing: &Drawing) -> Result<Members> {
    let name = path.name()?;
    let [source, destination] = ["sourcePoint", "destinationPoint"]
        .map(|key| builder.node(path.needed(key)?, &format!("path {}", quote(name))));
    let (from, to) = (source?, destination?);
    let speeds = [path.number("maxVelocity")?, path.number("maxReverseVelocity")?]
        .map(|speed| speed.filter(|&speed| speed != 0.0).map(|speed| speed / 1000.0));
    if path.is_locked()? || speeds == [None; 2] {
        builder.remark("a path that is locked or has no speed is left out", name);
        return Ok(Members::default());
    }
    let (mut seconds, mut doors) = (0.0, Vec::new());
    for operation in path.children("peripheralOperation") {
        if operation.flag("completionRequired")? {
            seconds += builder.door_seconds();
            doors.push(operation.needed("locationName")?);
        }
    }
    let stated_length = path.number("length")?.filter(|&far| far > 0.0).map(|far| far / 1000.0);
    let mut edge =
        Edge { id: name.to_owned(), from, to, seconds, stated_length, ..Edge::default() };
    edge.via = drawing.points(builder, path, builder.ends(&edge))?;
    let (first_node, mut edges) = (builder.layout.nodes.len(), Vec::new());
    if speeds[0].is_some() {
        edges.extend(builder.add_edge(Edge { speed_limit: speeds[0], ..edge.clone() })?);
    }
    if speeds[1].is_some() {
        edge.via.reverse();
        let id = format!("{name} (reverse)");
        edges.extend(builder.add_edge(Edge {
            id,
            from: to,
            to: from,
            speed_limit: speeds[1],
            ..edge
        })?);
    }
    let members = Members { nodes: (first_node..builder.layout.nodes.len()).collect(), edges };
    for door in doors {
        builder.block(BlockKind::Door, door, members.nodes.clone(), members.edges.clone());
    }
    Ok(members)
}

/// Adds a location's stations, and returns its nodes.
fn add_location(
    builder: &mut Builder,
    location: Element,
    types: &FxHashMap<&str, Element>,
) -> Result<Vec<usize>> {
    let name = location.name()?;
    let of_type = location.get("type").and_then(|name| types.get(name));
    let (mut nodes, mut purpose) = (Vec::new(), Purpose::default());
    for link in location.children("link") {
        nodes.push(builder.node(link.needed("point")?, &format!("location {}", quote(name)))?);
        // A link that lists operations allows only those.
        let is_limited = link.children("allowedOperation").next().is_some();
        let owner = if is_limited { Some(&link) } else { of_type };
        for operation in owner.into_iter().flat_map(|own| own.children("allowedOperation")) {
            let word = operation.name()?.to_lowercase();
            let has = |parts: &[&str]| parts.iter().any(|part| word.contains(part));
            if has(&["unload", "drop", "discharg"]) {
                purpose.drops = true;
            } else if has(&["charg"]) {
                purpose.charges = true;
            } else if has(&["load", "pick"]) {
                purpose.picks = true;
            } else if word != "nop" {
                (purpose.picks, purpose.drops) = (true, true);
            }
        }
    }
    let has = |tag| of_type.is_some_and(|own| own.children(tag).next().is_some());
    if has("allowedPeripheralOperation") && !has("allowedOperation") {
        // It is a door or the like, and no place to go to.
    } else if nodes.is_empty() || location.is_locked()? {
        builder.remark("a location that is locked or linked to no point is left out", name);
    } else {
        builder.add_station(name, &nodes, &purpose.kinds(), 0.0);
    }
    Ok(nodes)
}

fn add_block(
    builder: &mut Builder,
    block: Element,
    by_name: &FxHashMap<&str, &Members>,
) -> Result<()> {
    let name = block.name()?;
    if block.get("type") == Some("SAME_DIRECTION_ONLY") {
        builder.remark("a `SAME_DIRECTION_ONLY` block holds only one vehicle at a time", name);
    }
    for member in block.children("member") {
        let id = member.name()?;
        let Members { nodes, edges } = by_name.get(id).ok_or_else(|| {
            let cause = format!("block {} names {}, which is not there", quote(name), quote(id));
            member.place(Error::new(cause))
        })?;
        builder.block(BlockKind::Exclusive, name, nodes.clone(), edges.clone());
    }
    Ok(())
}
