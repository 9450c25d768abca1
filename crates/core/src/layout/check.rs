//! What every layout must satisfy, whichever file it comes from.

use rustc_hash::FxHashSet;

use super::{Edge, Layout, SMOOTH_BEND, bearing, distance, wrap};
use crate::{Error, Result, limits};

/// In metres. Past this, a number no longer holds a micrometre.
const FARTHEST: f64 = 1e9;

impl Layout {
    /// In metres. Two nodes that are nearer than this are on one spot.
    pub const SHORTEST_EDGE: f64 = 0.001;

    /// Refuses a layout whose parts do not fit each other.
    ///
    /// # Errors
    /// If it has no node or is past a limit, a name is used twice, a part names one that is not
    /// there, a number is out of its range, or a curve has a corner.
    pub fn check(&self) -> Result<()> {
        limits::check(self.nodes.len() as u64, limits::LAYOUT_NODES, "nodes")?;
        limits::check(self.edges.len() as u64, limits::LAYOUT_EDGES, "edges")?;
        if self.nodes.is_empty() {
            return Err(Error::new("the layout has no nodes"));
        }
        check_names("nodes", self.nodes.iter().map(|node| &node.id))?;
        check_names("edges", self.edges.iter().map(|edge| &edge.id))?;
        check_names("stations", self.stations.iter().map(|station| &station.name))?;
        let refuse = |what: &str, name: &str, fault: &str| {
            Err(Error::new(format!("{what} `{name}` {fault}")))
        };
        for node in &self.nodes {
            if node.level >= self.levels.len() {
                return refuse("node", &node.id, "is on a level that the layout does not have");
            }
            if !is_in_range(node.position) || !node.facing.is_none_or(f64::is_finite) {
                return refuse(
                    "node",
                    &node.id,
                    "needs finite numbers, within 10^9 m of the origin",
                );
            }
        }
        for edge in &self.edges {
            if let Some(fault) = self.fault_of(edge) {
                return refuse("edge", &edge.id, fault);
            }
        }
        let has_nodes = |nodes: &[usize]| nodes.iter().all(|&node| node < self.nodes.len());
        for station in &self.stations {
            if station.nodes.is_empty() || !has_nodes(&station.nodes) {
                return refuse("station", &station.name, "is on no node of the layout");
            }
            if !(0.0..=limits::STATION_SECONDS).contains(&station.seconds) {
                return refuse("station", &station.name, "needs a time from 0 to 100,000 s");
            }
        }
        for block in &self.blocks {
            if !has_nodes(&block.nodes) || block.edges.iter().any(|&edge| edge >= self.edges.len())
            {
                return refuse("block", &block.name, "has a member that the layout does not have");
            }
        }
        let metres: f64 = self.edges.iter().map(|edge| self.length(edge)).sum();
        limits::check(metres as u64, limits::LAYOUT_METRES, "metres of edges")
    }

    fn fault_of(&self, edge: &Edge) -> Option<&'static str> {
        let is_positive = |value: Option<f64>| value.is_none_or(|n| n.is_finite() && n > 0.0);
        let bearings = || self.segments(edge).map(|[from, to]| bearing(from, to));
        let is_corner = |(before, after): (f64, f64)| wrap(after - before).abs() > SMOOTH_BEND;
        if edge.from.max(edge.to) >= self.nodes.len() {
            Some("ends on a node that the layout does not have")
        } else if !edge.via.iter().copied().all(is_in_range) {
            Some("needs finite numbers, within 10^9 m of the origin")
        } else if !is_positive(edge.speed_limit) || !is_positive(edge.stated_length) {
            Some("needs a speed limit and a length above 0")
        } else if !(0.0..=limits::STATION_SECONDS).contains(&edge.seconds) {
            Some("needs a time from 0 to 100,000 s")
        } else if edge.is_ride {
            None
        } else if self.length(edge) < Self::SHORTEST_EDGE
            || self.segments(edge).any(|[from, to]| distance(from, to) < 1e-6)
        {
            Some("has two points on one spot, and so no direction")
        } else {
            let has_corner = bearings().zip(bearings().skip(1)).any(is_corner);
            has_corner.then_some("bends by more than 10° between its nodes")
        }
    }
}

fn is_in_range(point: [f64; 2]) -> bool {
    point.iter().all(|part| part.abs() <= FARTHEST)
}

fn check_names<'a>(what: &str, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = FxHashSet::default();
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(Error::new(format!("two {what} are named `{name}`"))),
        None => Ok(()),
    }
}
