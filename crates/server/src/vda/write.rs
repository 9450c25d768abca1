//! Orders and instant actions, and their JSON for one vehicle.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::profile::Profile;
use super::read::Factsheet;
use super::{Address, Packet, timestamp};

/// An order, or an update of one. All of it is released: we send no horizon, since vehicles disagree
/// on where to stitch with one, and a leftover one blocks the next order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub id: String,
    pub update: u32,
    pub first: Node,
    pub rest: Vec<(Edge, Node)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub id: String,
    pub sequence: u32,
    pub position: [f64; 2],
    /// The way to face, and how far from that it may.
    pub theta: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub id: String,
    pub speed: Option<f64>,
    /// Whether `speed` is below the vehicle's own, and so may not be left out.
    pub is_limited: bool,
    /// For a vehicle that could drive it either way round.
    pub is_backwards: Option<bool>,
    /// A curve's points between its nodes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Action {
    pub id: String,
    pub kind: String,
    pub blocking: String,
    pub parameters: Map<String, Value>,
}

/// All that decides how a message to one vehicle is written.
pub(crate) struct Dialect<'a> {
    pub address: &'a Address,
    pub version: &'a str,
    pub map: &'a str,
    pub profile: &'a Profile,
    pub factsheet: &'a Factsheet,
}

impl Dialect<'_> {
    pub(crate) fn order(&self, order: &Order, header: u32, now: f64) -> Packet {
        let nodes = || [&order.first].into_iter().chain(order.rest.iter().map(|(_, node)| node));
        let mut message = self.header(header, now);
        message["orderId"] = order.id.as_str().into();
        message["orderUpdateId"] = order.update.into();
        message["nodes"] = nodes().map(|node| self.node(node)).collect();
        message["edges"] =
            nodes().zip(&order.rest).map(|(from, (edge, to))| self.edge(from, edge, to)).collect();
        self.packet("order", &message)
    }

    pub(crate) fn instant_action(&self, kind: &str, id: &str, header: u32, now: f64) -> Packet {
        let mut message = self.header(header, now);
        message[&self.profile.instant_actions_key] =
            json!([{"actionType": kind, "actionId": id, "blockingType": "NONE"}]);
        self.packet("instantActions", &message)
    }

    fn packet(&self, subject: &str, message: &Value) -> Packet {
        Packet {
            topic: self.address.topic(subject),
            payload: serde_json::to_vec(message).unwrap_or_default(),
        }
    }

    fn header(&self, header: u32, now: f64) -> Value {
        json!({
            "headerId": header,
            "timestamp": timestamp(now),
            "version": self.version,
            "manufacturer": self.address.maker,
            "serialNumber": self.address.serial,
        })
    }

    fn is_third(&self) -> bool {
        self.version.starts_with('3')
    }

    /// A vehicle must reject an optional field that it does not know. A factsheet that lists none says nothing.
    fn takes(&self, field: &str, spelled: &str) -> bool {
        let listed = &self.factsheet.fields;
        !self.profile.omit.iter().any(|omitted| omitted == field)
            && (listed.is_empty() || listed.iter().any(|name| name == spelled))
    }

    fn offer(&self, object: &mut Value, field: &str, value: impl Into<Value>) -> bool {
        let is_taken = self.takes(field, field);
        if is_taken {
            object[field] = value.into();
        }
        is_taken
    }

    fn node(&self, node: &Node) -> Value {
        // An update repeats a node exactly, though the store may have changed its last digit.
        let ([x, y], reach) =
            (node.position.map(|part| (part * 1e6).round() / 1e6), self.profile.deviation);
        let mut position = json!({"x": x, "y": y, "mapId": self.map});
        position[&self.profile.deviation_key] = if self.is_third() {
            json!({"a": reach, "b": reach, "theta": 0.0})
        } else {
            reach.into()
        };
        if let Some([theta, slack]) = node.theta
            && self.offer(
                &mut position,
                "theta",
                ((theta * 1e6).round() / 1e6).clamp(-HALF_TURN, HALF_TURN),
            )
        {
            self.offer(&mut position, "allowedDeviationTheta", slack);
        }
        let mut object = json!({"nodeId": node.id, "sequenceId": node.sequence, "released": true});
        object["nodePosition"] = position;
        object["actions"] = actions(&node.actions);
        object
    }

    fn edge(&self, from: &Node, edge: &Edge, to: &Node) -> Value {
        let mut object =
            json!({"edgeId": edge.id, "sequenceId": from.sequence + 1, "released": true});
        object["actions"] = actions(&edge.actions);
        let speed_key = if self.is_third() { "maximumSpeed" } else { "maxSpeed" };
        if !self.is_third() {
            object["startNodeId"] = from.id.as_str().into();
            object["endNodeId"] = to.id.as_str().into();
        }
        if let Some(speed) =
            edge.speed.filter(|_| edge.is_limited || self.takes("maxSpeed", speed_key))
        {
            object[speed_key] = speed.into();
        }
        if let Some(is_backwards) = edge.is_backwards
            && self.offer(&mut object, "orientation", if is_backwards { PI } else { 0.0 })
        {
            self.offer(&mut object, "orientationType", "TANGENTIAL");
        }
        if !edge.via.is_empty() {
            // A spline of degree 1 is its polyline.
            let points = [&from.position].into_iter().chain(&edge.via).chain([&to.position]);
            let last = edge.via.len() + 1;
            let knots =
                [0].into_iter().chain(0..=last).chain([last]).map(|knot| knot as f64 / last as f64);
            object["trajectory"] = json!({
                "degree": 1,
                "knotVector": knots.collect::<Value>(),
                "controlPoints": points.map(|[x, y]| json!({"x": x, "y": y})).collect::<Value>(),
            });
        }
        object
    }
}

/// The largest `theta` of six decimals that the schemas allow.
#[expect(clippy::approx_constant, reason = "π rounds up, past the range")]
const HALF_TURN: f64 = 3.141_592;

fn actions(actions: &[Action]) -> Value {
    let write = |action: &Action| {
        let parameters: Value = action
            .parameters
            .iter()
            .map(|(key, value)| json!({"key": key, "value": value}))
            .collect();
        json!({"actionType": action.kind, "actionId": action.id, "blockingType": action.blocking, "actionParameters": parameters})
    };
    actions.iter().map(write).collect()
}
