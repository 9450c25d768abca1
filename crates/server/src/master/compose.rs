//! Turning released steps into the nodes and edges of an order.
//!
//! A drive may end between two nodes of the layout, so that point becomes a node. A turn is an edge of
//! no length, to a node with another `theta`. So is the way to a pick, unless its node has yet to be
//! sent: nothing is ever stitched at a node with actions, since vehicles disagree on what that means.

use gridtick_core::layout::{Command, Layout, Placement, Vehicle, distance, wrap};
use gridtick_roadmap::Step;
use serde_json::Value;

use super::route::off_segment;
use super::tuning;
use crate::setup::SAG;
use crate::vda::profile::{Profile, Template};
use crate::vda::write::{Action, Edge, Node, Order};

/// In metres. A drive that ends nearer than this to its edge's end, ends there.
const HAIR: f64 = 1e-6;
/// What the controller decides, and a layout's own commands only give parameters for.
const OWN_ACTIONS: [&str; 4] = ["pick", "drop", "startCharging", "stopCharging"];

/// The points of a curve that a drive needs between its ends, each with how far along the edge it is.
pub(super) fn curve(layout: &Layout, step: Step) -> Vec<(f64, Placement)> {
    let Step::Drive { edge, metres: [from, to], is_backwards, .. } = step else {
        return Vec::new();
    };
    let edge = &layout.edges[edge];
    if edge.via.is_empty() {
        return Vec::new();
    }
    let ends = layout.segments(edge).scan(0.0, |metres, [a, b]| {
        *metres += distance(a, b);
        Some(*metres)
    });
    let all = [from]
        .into_iter()
        .chain(ends.filter(|&metres| from + HAIR < metres && metres < to - HAIR))
        .chain([to]);
    let points: Vec<_> =
        all.map(|metres| (metres, layout.along(edge, metres, is_backwards))).collect();
    let (mut kept, mut start) = (Vec::new(), 0);
    for end in 2..points.len() {
        let chord = [start, end].map(|point| points[point].1.position);
        if points[start + 1..end]
            .iter()
            .any(|(_, at)| off_segment(chord[0], chord[1], at.position) > SAG)
        {
            start = end - 1;
            kept.push(points[start]);
        }
    }
    kept
}

/// A message that is being written.
pub(super) struct Draft<'a> {
    pub layout: &'a Layout,
    pub kind: &'a Vehicle,
    pub profile: &'a Profile,
    pub order: Order,
    /// The last number that was used for an action.
    pub serial: u64,
}

/// What a template's parameters may name.
pub(super) struct Errand<'a> {
    pub station: usize,
    pub order: &'a str,
    pub stop: usize,
    /// The kind of the layout's command whose parameters it takes.
    pub command: &'a str,
}

impl Draft<'_> {
    pub(super) fn last(&self) -> &Node {
        self.order.rest.last().map_or(&self.order.first, |(_, node)| node)
    }

    pub(super) fn add_motion(&mut self, step: Step, ends_at: Placement) {
        match step {
            Step::Drive { .. } => self.drive(step, ends_at),
            Step::Turn { angle } => {
                let parts = (angle.abs() / tuning::LONGEST_TURN).ceil().max(1.0);
                for left in (0..parts as u32).rev() {
                    self.stay(wrap(ends_at.yaw - angle * f64::from(left) / parts));
                }
            }
            _ => {}
        }
    }

    /// Ends the order with an action, and returns that action's id.
    pub(super) fn add_action(
        &mut self,
        template: &Template,
        errand: &Errand,
        at: Placement,
    ) -> String {
        let station = &self.layout.stations[errand.station];
        let nodes = station.nodes.iter().map(|&node| &self.layout.nodes[node]);
        let commands = nodes
            .filter(|node| node.level == at.level && distance(node.position, at.position) < 0.01)
            .flat_map(|node| &node.commands);
        let seconds = (station.seconds - self.profile.extra_seconds).max(0.0);
        let fill = |value: &Value| match value.as_str() {
            Some("$seconds") => seconds.into(),
            Some(text) => {
                let stop = errand.stop.to_string();
                fill_in(
                    text,
                    &[("station", &station.name), ("order", errand.order), ("stop", &stop)],
                )
                .into()
            }
            None => value.clone(),
        };
        let mut action = self.action(&template.action, "HARD");
        action
            .parameters
            .extend(commands.filter(|command| command.kind == errand.command).flat_map(parameters));
        // A layout is for any maker, so the profile has the last word.
        action
            .parameters
            .extend(template.parameters.iter().map(|(key, value)| (key.clone(), fill(value))));
        if self.order.rest.is_empty() {
            self.stay(at.yaw);
        }
        let id = action.id.clone();
        if let Some((_, node)) = self.order.rest.last_mut() {
            node.theta = Some([at.yaw, tuning::YAW_SLACK[0]]);
            node.actions.push(action);
        }
        id
    }

    fn drive(&mut self, step: Step, ends_at: Placement) {
        let Step::Drive { edge, metres: [mut from, to], speed, is_backwards } = step else {
            return;
        };
        let layout = self.layout;
        let (lane, length) = (&layout.edges[edge], layout.length(&layout.edges[edge]));
        let (mut points, mut via) = (curve(layout, step), Vec::new());
        if self.profile.trajectories {
            via = points.drain(..).map(|(_, at)| at.position).collect();
        }
        let own_speed = self.kind.reverse_speed.filter(|_| is_backwards).unwrap_or(self.kind.speed);
        for (to, at) in points.into_iter().chain([(to, ends_at)]) {
            let (is_first, node) =
                (from < HAIR, (to > length - HAIR).then(|| &layout.nodes[lane.to]));
            // An action that stops the vehicle is done once. Any other runs for as long as its edge.
            let commands =
                lane.commands.iter().filter(|command| is_first || command.blocking == "NONE");
            let edge = Edge {
                id: if is_first && node.is_some() {
                    lane.id.clone()
                } else {
                    format!("{}@{from:.3}-{to:.3}", lane.id)
                },
                speed: Some(speed),
                is_limited: speed < own_speed - HAIR,
                is_backwards: self.kind.reverse_speed.map(|_| is_backwards),
                via: std::mem::take(&mut via),
                actions: self.required(commands),
            };
            let actions = self.required(node.iter().flat_map(|node| &node.commands));
            let has_actions = !actions.is_empty();
            let id = node.map_or_else(|| format!("{}@{to:.3}", lane.id), |node| node.id.clone());
            let (sequence, theta) =
                (self.last().sequence + 2, Some([at.yaw, tuning::YAW_SLACK[1]]));
            self.order
                .rest
                .push((edge, Node { id, sequence, position: at.position, theta, actions }));
            if has_actions {
                self.stay(at.yaw);
            }
            from = to;
        }
    }

    /// Adds the last node again, by an edge of no length.
    fn stay(&mut self, yaw: f64) {
        let Node { id, sequence, position, .. } = self.last();
        let edge = Edge { id: format!("stay@{}", sequence + 1), ..Edge::default() };
        let theta = Some([yaw, tuning::YAW_SLACK[0]]);
        let node = Node {
            id: id.clone(),
            sequence: sequence + 2,
            position: *position,
            theta,
            actions: Vec::new(),
        };
        self.order.rest.push((edge, node));
    }

    fn required<'c>(&mut self, commands: impl Iterator<Item = &'c Command>) -> Vec<Action> {
        let commands = commands
            .filter(|command| command.is_required && !OWN_ACTIONS.contains(&command.kind.as_str()));
        let write = |command: &Command| {
            let blocking =
                ["NONE", "SOFT"].into_iter().find(|&blocking| blocking == command.blocking);
            Action {
                parameters: parameters(command).collect(),
                ..self.action(&command.kind, blocking.unwrap_or("HARD"))
            }
        };
        commands.map(write).collect()
    }

    fn action(&mut self, kind: &str, blocking: &str) -> Action {
        self.serial += 1;
        Action {
            id: self.serial.to_string(),
            kind: kind.into(),
            blocking: blocking.into(),
            parameters: serde_json::Map::new(),
        }
    }
}

fn parameters(command: &Command) -> impl Iterator<Item = (String, Value)> {
    command.parameters.iter().filter(|(_, value)| !value.is_null()).cloned()
}

/// `text` with each `$name` replaced. A value is not searched again, so an order's name stays as it is.
fn fill_in(text: &str, values: &[(&str, &str)]) -> String {
    let mut parts = text.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |filled, part| {
        match values.iter().find_map(|(name, value)| Some((value, part.strip_prefix(name)?))) {
            Some((value, rest)) => filled + value + rest,
            None => filled + "$" + part,
        }
    })
}
