//! A LIF file, as it is written.

use std::collections::BTreeMap;

use gridtick_core::layout::{BlockKind, Command, Level, StationKind, Turning};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::layout::lenient::{Flag, List, Name, Number};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct File {
    pub(super) meta_information: Option<Meta>,
    #[serde(default)]
    pub(super) layouts: List<Part>,
    /// Version 2 has its layouts in these.
    pub(super) origins: Option<IgnoredAny>,
    pub(super) gridtick: Option<SiteExtras>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Meta {
    pub(super) project_identification: Name,
}

/// One of the file's layouts.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Part {
    pub(super) layout_id: Name,
    pub(super) layout_level_id: Name,
    pub(super) nodes: List<Node>,
    pub(super) edges: List<Edge>,
    pub(super) stations: List<Station>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    #[serde(rename = "nodeId")]
    pub(super) id: Name,
    #[serde(rename = "mapId", default)]
    pub(super) map: Name,
    #[serde(rename = "nodePosition")]
    pub(super) position: Position,
    #[serde(rename = "vehicleTypeNodeProperties", default)]
    pub(super) types: List<NodeRules>,
    #[serde(default)]
    pub(super) gridtick: NodeExtras,
}

#[derive(Deserialize)]
pub(super) struct Position {
    pub(super) x: Number,
    pub(super) y: Number,
    pub(super) weight: Option<Number>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct NodeRules {
    pub(super) vehicle_type_id: Name,
    pub(super) theta: Option<Number>,
    #[serde(default)]
    pub(super) actions: List<Action>,
}

#[derive(Deserialize)]
pub(super) struct Action {
    #[serde(rename = "actionType")]
    kind: Name,
    #[serde(rename = "requirementType", default)]
    requirement: Name,
    #[serde(rename = "blockingType", default)]
    blocking: Name,
    #[serde(rename = "actionParameters", default)]
    parameters: List<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    key: Name,
    #[serde(default)]
    value: Value,
}

impl Action {
    pub(super) fn command(&self) -> Command {
        let pair = |parameter: &Parameter| (parameter.key.to_owned(), parameter.value.clone());
        Command {
            kind: self.kind.to_owned(),
            is_required: self.requirement.eq_ignore_ascii_case("REQUIRED"),
            blocking: if self.blocking.is_empty() { "HARD" } else { &self.blocking }.to_uppercase(),
            parameters: self.parameters.iter().map(pair).collect(),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Edge {
    #[serde(rename = "edgeId")]
    pub(super) id: Name,
    #[serde(rename = "startNodeId")]
    pub(super) start: Name,
    #[serde(rename = "endNodeId")]
    pub(super) end: Name,
    #[serde(rename = "vehicleTypeEdgeProperties", default)]
    pub(super) types: List<EdgeRules>,
    #[serde(default)]
    pub(super) gridtick: EdgeExtras,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct EdgeRules {
    pub(super) vehicle_type_id: Name,
    pub(super) vehicle_orientation: Option<Number>,
    pub(super) orientation_type: Name,
    /// It is kept either way, since our vehicles turn only on nodes.
    #[serde(rename = "rotationAllowed")]
    _rotation_allowed: Option<Flag>,
    pub(super) rotation_at_start_node_allowed: Name,
    pub(super) rotation_at_end_node_allowed: Name,
    pub(super) max_speed: Option<Number>,
    pub(super) max_rotation_speed: Option<Number>,
    pub(super) min_height: Option<Number>,
    pub(super) max_height: Option<Number>,
    pub(super) load_restriction: Option<LoadRestriction>,
    pub(super) actions: List<Action>,
    pub(super) trajectory: Option<Trajectory>,
    pub(super) reentry_allowed: Option<Flag>,
    #[serde(flatten)]
    #[expect(clippy::zero_sized_map_values, reason = "serde flattens only into a map")]
    pub(super) unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct LoadRestriction {
    pub(super) unloaded: Option<Flag>,
    pub(super) loaded: Option<Flag>,
    pub(super) load_set_names: List<Name>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Trajectory {
    pub(super) degree: Option<Number>,
    pub(super) knot_vector: List<Number>,
    pub(super) control_points: List<Position>,
}

#[derive(Deserialize)]
pub(super) struct Station {
    #[serde(rename = "stationId")]
    pub(super) id: Name,
    #[serde(rename = "interactionNodeIds", default)]
    pub(super) nodes: List<Name>,
    #[serde(default)]
    pub(super) gridtick: StationExtras,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SiteExtras {
    pub(super) blocks: Vec<Block>,
    /// Those that have walls to draw.
    pub(super) levels: Vec<Level>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Block {
    pub(super) name: String,
    pub(super) kind: BlockKind,
    pub(super) nodes: Vec<String>,
    pub(super) edges: Vec<String>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NodeExtras {
    pub(super) turning: Option<Turning>,
    pub(super) keeps_clear: Option<bool>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct EdgeExtras {
    pub(super) seconds: Option<f64>,
    pub(super) is_ride: Option<bool>,
    pub(super) stated_length: Option<f64>,
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StationExtras {
    pub(super) kind: Option<StationKind>,
    pub(super) seconds: Option<f64>,
}
