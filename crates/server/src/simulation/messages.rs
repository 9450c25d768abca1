//! The messages as a vehicle reads and writes them. They share no code with the master control's.
#![expect(clippy::struct_field_names, reason = "the names are the protocol's")]

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Order {
    pub order_id: String,
    pub order_update_id: u32,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Node {
    pub node_id: String,
    pub sequence_id: u32,
    pub released: bool,
    #[serde(rename = "nodePosition")]
    pub at: NodePosition,
    pub actions: Vec<Action>,
}

#[derive(Deserialize)]
pub(super) struct NodePosition {
    pub x: f64,
    pub y: f64,
    pub theta: Option<f64>,
    /// A radius, or in 3.0 an ellipse.
    #[serde(rename = "allowedDeviationXY")]
    pub deviation: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Edge {
    pub edge_id: String,
    pub sequence_id: u32,
    #[serde(alias = "maximumSpeed")]
    pub max_speed: Option<f64>,
    pub orientation: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Action {
    #[serde(rename = "actionType")]
    pub kind: String,
    #[serde(rename = "actionId")]
    pub id: String,
    #[serde(default, rename = "actionParameters")]
    pub parameters: Vec<Parameter>,
}

#[derive(Deserialize)]
pub(super) struct Parameter {
    pub key: String,
    pub value: Value,
}

#[derive(Deserialize)]
pub(super) struct InstantActions {
    pub actions: Vec<Action>,
}

impl Action {
    pub(super) fn text(&self, key: &str) -> &str {
        self.parameters
            .iter()
            .find(|parameter| parameter.key == key)
            .and_then(|found| found.value.as_str())
            .unwrap_or_default()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct State<'a> {
    pub header_id: u32,
    pub timestamp: String,
    pub version: &'static str,
    pub manufacturer: &'a str,
    pub serial_number: &'a str,
    pub order_id: &'a str,
    pub order_update_id: u32,
    pub last_node_id: &'a str,
    pub last_node_sequence_id: u32,
    pub node_states: Vec<NodeState<'a>>,
    pub edge_states: Vec<EdgeState<'a>>,
    pub action_states: &'a [ActionState],
    pub driving: bool,
    pub paused: bool,
    pub operating_mode: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loads: Option<Vec<Load>>,
    pub errors: &'a [Value],
    #[serde(flatten)]
    pub rest: Versioned<'a>,
}

/// What 3.0 renamed or added.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Versioned<'a> {
    Second {
        agv_position: Position<'a>,
        battery_state: Battery,
        safety_state: Safety,
    },
    Third {
        mobile_robot_position: Position<'a>,
        power_supply: Battery,
        safety_state: Safety,
        instant_action_states: [u8; 0],
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Position<'a> {
    pub x: f64,
    pub y: f64,
    pub theta: f64,
    pub map_id: &'a str,
    #[serde(flatten)]
    pub known: Known,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Known {
    PositionInitialized(bool),
    Localized(bool),
}

#[derive(Serialize)]
pub(super) struct Battery {
    #[serde(flatten)]
    pub percent: Percent,
    pub charging: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Percent {
    BatteryCharge(f64),
    StateOfCharge(f64),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Safety {
    #[serde(flatten)]
    pub stop: Stop,
    pub field_violation: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Stop {
    EStop(&'static str),
    ActiveEmergencyStop(&'static str),
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Load {
    pub load_type: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NodeState<'a> {
    pub node_id: &'a str,
    pub sequence_id: u32,
    pub released: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EdgeState<'a> {
    pub edge_id: &'a str,
    pub sequence_id: u32,
    pub released: bool,
}

#[derive(Serialize)]
pub(super) struct ActionState {
    #[serde(rename = "actionId")]
    pub id: String,
    #[serde(rename = "actionType")]
    pub kind: String,
    #[serde(rename = "actionStatus")]
    pub status: &'static str,
}
