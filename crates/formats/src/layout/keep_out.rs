//! Takes a keep-out from a layout.

use gridtick_core::layout::{Body, Edge, Layout, Turning, Vehicle, distance};

use super::plane::{Point, between, gap_to_polygon};

/// Deletes each edge on which one of `vehicles` would touch `polygon`, and bars turning on each node
/// where that would. Returns how many edges and nodes that is.
pub fn keep_out_of_lanes(layout: &mut Layout, vehicles: &[Vehicle], polygon: &[Point]) -> usize {
    let touches = |[from, to]: [Point; 2], vehicle: &Vehicle| {
        let (overhang, reach) = match vehicle.outline() {
            Body::Disc { radius } => (0.0, radius),
            Body::Rectangle { length, width } => (length / 2.0, width / 2.0),
        };
        let share = overhang / distance(from, to).max(1e-9);
        let swept = [between(from, to, -share), between(from, to, 1.0 + share)];
        gap_to_polygon(swept, polygon) < reach
    };
    let is_open = |edge: &Edge| {
        let is_user = |vehicle: &&Vehicle| {
            [false, true].iter().any(|&back| layout.top_speed(edge, vehicle, back).is_some())
        };
        let mut users = vehicles.iter().filter(is_user);
        !users.any(|vehicle| layout.segments(edge).any(|segment| touches(segment, vehicle)))
    };
    let open: Vec<_> = layout.edges.iter().map(is_open).collect();
    let mut kept = 0..;
    let places: Vec<_> = open.iter().map(|&is_open| is_open.then(|| kept.next())?).collect();
    for block in &mut layout.blocks {
        block.edges = block.edges.iter().filter_map(|&edge| places[edge]).collect();
    }
    let mut verdicts = open.iter();
    layout.edges.retain(|_| verdicts.next() == Some(&true));

    let radius = vehicles.iter().map(|kind| kind.outline().turning_radius()).fold(0.0, f64::max);
    let mut changed = open.len() - layout.edges.len();
    for node in &mut layout.nodes {
        if gap_to_polygon([node.position; 2], polygon) < radius {
            (node.turning, changed) = (Turning::None, changed + 1);
        }
    }
    changed
}
