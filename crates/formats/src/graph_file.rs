//! A plan's dependency graph as JSON, a move to a line. docs/execute.md describes it.

use std::io::{self, Write};

use gridtick_core::grid::{Frame, Plan, World};
use gridtick_core::{Error, Result, message};
use gridtick_traffic::execute::{Graph, Visit};
use gridtick_traffic::routes::RouteGraph;
use serde_json::json;

use crate::ros::DEFAULT_TILE;

/// In metres. Whole pixels make a cell of the default size at most this much wider or narrower.
const ROUNDING: f64 = 0.04;

/// Refuses a plan whose graph would give positions in metres that a robot cannot safely be sent.
///
/// # Errors
/// If its map's yaw is not settled, or its cells have the default size and nobody has said that
/// the robots fit. A size that was chosen is taken for that of a robot.
pub fn check_graph_file(plan: &Plan) -> Result<()> {
    let frame = plan.frame.map(Frame::settled).transpose()?;
    let is_sized = |frame: Frame| {
        let is_chosen = (frame.cell_size - DEFAULT_TILE).abs() > ROUNDING;
        frame.footprint.is_some()
            || is_chosen
            || matches!(plan.world, World::Warehouse(_) | World::RealFloor(_))
    };
    if frame.is_none_or(is_sized) {
        return Ok(());
    }
    Err(Error::new("a graph in metres needs the robots' size, or they may hit the walls").with_help(
        message!("plan on the "[map]" with the "[robot_radius]", or with a "[clearance]" to keep beyond each cell"),
    ))
}

/// Writes each robot's moves, and whose move each must wait for. Cells and robots are numbered as the
/// plan numbers them. To leave out what the rest imply, call [`Graph::drop_redundant_waits`] first.
///
/// # Errors
/// If `out` fails.
pub fn write_graph(graph: &Graph, mut out: impl Write) -> io::Result<()> {
    let (origin, at_end) = (graph.origin(), json!(graph.at_end()));
    write!(out, r#"{{"format": "gridtick-graph", "version": 1, "origin": {}, "#, origin as u8)?;
    write!(out, r#""at_end": {at_end}"#)?;
    if let Some(frame) = graph.frame() {
        write!(out, r#", "cell_size": {}"#, json!(to_micrometres(frame.cell_size)))?;
    }
    if let Some(seconds) = graph.seconds_per_tick() {
        write!(out, r#", "seconds_per_tick": {}"#, json!(seconds))?;
    }
    write!(out, ",\n \"robots\": [")?;
    for robot in 0..graph.robots() {
        let comma = if robot == 0 { "" } else { "," };
        write!(out, "{comma}\n  {{\"robot\": {}, \"moves\": [", origin.robot(robot))?;
        for visit in graph.visits(robot) {
            write!(out, "{}\n   ", if visit.number == 0 { "" } else { "," })?;
            write_move(graph, visit, &mut out)?;
        }
        write!(out, "]}}")?;
    }
    writeln!(out, "]}}")
}

/// As [`write_graph`], for routes on the real floor. A move there has the corners of its `path`, and no cell.
///
/// # Errors
/// If `out` fails.
pub fn write_route_graph(graph: &RouteGraph, mut out: impl Write) -> io::Result<()> {
    let Some(coverage) = graph.plan().real_coverage() else { return Ok(()) };
    write!(out, r#"{{"format": "gridtick-graph", "version": 1, "origin": 0, "at_end": "stay","#)?;
    write!(out, "\n \"world\": \"real-floor\", \"robots\": [")?;
    for (robot, (route, moves)) in coverage.routes.iter().zip(graph.moves()).enumerate() {
        let (comma, [x, y]) = (if robot == 0 { "" } else { "," }, route[0].position);
        write!(
            out,
            "{comma}\n  {{\"robot\": {robot}, \"moves\": [\n   {}",
            json!({"move": 0, "x": x, "y": y})
        )?;
        for (number, one) in (1..).zip(moves) {
            let path: Vec<_> =
                one.poses.iter().map(|pose| pose.position.map(to_micrometres)).collect();
            let [x, y] = path[path.len() - 1];
            let mut keys = json!({"move": number, "x": x, "y": y, "path": path});
            if let Some(Visit { robot, number }) = one.after {
                keys["after"] = json!({"robot": robot, "move": number});
            }
            if one.charges() {
                keys["charge_seconds"] = json!(coverage.charge_seconds());
            }
            write!(out, ",\n   {keys}")?;
        }
        write!(out, "]}}")?;
    }
    writeln!(out, "]}}")
}

fn write_move(graph: &Graph, visit: Visit, out: &mut impl Write) -> io::Result<()> {
    write!(out, r#"{{"move": {}, "cell": "#, visit.number)?;
    match graph.cell(visit) {
        Some(cell) => write!(out, "{:?}", graph.origin().cell(cell))?,
        None => write!(out, "null")?,
    }
    if let Some(position) = graph.position(visit) {
        let [x, y] = position.map(|metres| json!(to_micrometres(metres)));
        write!(out, r#", "x": {x}, "y": {y}"#)?;
    }
    if let Some(Visit { robot, number }) = graph.waits_for(visit) {
        let robot = graph.origin().robot(robot);
        write!(out, r#", "after": {{"robot": {robot}, "move": {number}}}"#)?;
    }
    for (key, ticks) in [("not_before", graph.not_before(visit)), ("dwell", graph.dwell(visit))] {
        if ticks > 0 {
            write!(out, r#", "{key}": {ticks}"#)?;
        }
    }
    write!(out, "}}")
}

/// Rounds a length in metres. Adding zero takes the sign off a negative zero.
fn to_micrometres(metres: f64) -> f64 {
    (metres * 1e6).round() / 1e6 + 0.0
}
