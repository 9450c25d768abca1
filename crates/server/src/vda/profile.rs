//! What one maker's vehicles need that the standard leaves open, or that they spell otherwise.

use gridtick_core::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The optional fields of an order that a vehicle may do without.
pub(crate) const OPTIONAL_FIELDS: [&str; 5] =
    ["theta", "allowedDeviationTheta", "maxSpeed", "orientation", "orientationType"];

/// How to speak to one maker's vehicles. The default is the standard as it is written.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// The version to write. With none, it is the one that the vehicle writes.
    pub(crate) version: Option<String>,
    /// How far from a node, in metres, a vehicle may report it. This is added to its margin.
    pub(crate) deviation: f64,
    /// Whether a curve is sent as a trajectory, in place of a node for each of its points.
    pub(crate) trajectories: bool,
    pub(crate) omit: Vec<String>,
    pub(crate) instant_actions_key: String,
    pub(crate) deviation_key: String,
    pub(crate) pick: Template,
    /// For an order's picks after its first, if they are another action.
    pub(crate) further_pick: Option<Template>,
    pub(crate) drop: Template,
    pub(crate) charge: Template,
    /// What a pick or a drop takes beyond `$seconds`, which is less by that much.
    pub(crate) extra_seconds: f64,
}

/// An action, whose parameters may hold `$station`, `$order`, `$stop` and `$seconds`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Template {
    pub action: String,
    #[serde(default)]
    pub parameters: Map<String, Value>,
}

impl Template {
    fn new(action: &str, parameters: &Value) -> Self {
        Self {
            action: action.into(),
            parameters: parameters.as_object().cloned().unwrap_or_default(),
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        let at_station = json!({"stationName": "$station"});
        Self {
            version: None,
            deviation: 0.1,
            trajectories: false,
            omit: Vec::new(),
            instant_actions_key: "actions".into(),
            deviation_key: "allowedDeviationXY".into(),
            pick: Template::new("pick", &at_station),
            further_pick: None,
            drop: Template::new("drop", &at_station),
            charge: Template::new("startCharging", &Value::Null),
            extra_seconds: 0.0,
        }
    }
}

impl Profile {
    /// The names that [`named`](Self::named) knows.
    pub const NAMES: [&str; 2] = ["standard", "vda-5050-lib"];

    /// A profile that is built in.
    pub fn named(name: &str) -> Option<Self> {
        let pallet = json!({"stationType": "floor", "loadType": "EPAL", "stationName": "$station", "duration": "$seconds"});
        match name {
            "standard" => Some(Self::default()),
            "vda-5050-lib" => Some(Self {
                version: Some("2.0.0".into()),
                deviation: 0.02,
                // It takes an orientation for its yaw on the map, whatever its type.
                omit: vec!["orientation".into(), "orientationType".into()],
                instant_actions_key: "instantActions".into(),
                deviation_key: "allowedDeviationXy".into(),
                pick: Template::new("pick", &pallet),
                // It holds one pallet, and fails a second pick.
                further_pick: Some(Template::new(
                    "noop",
                    &json!({"stationName": "$station", "duration": "$seconds"}),
                )),
                drop: Template::new("drop", &pallet),
                extra_seconds: 1.0,
                ..Self::default()
            }),
            _ => None,
        }
    }

    /// For our own vehicles, which keep to the lanes exactly.
    pub(crate) fn simulated() -> Self {
        let load = json!({"stationName": "$station", "loadId": "$order/$stop"});
        let [pick, drop] = ["pick", "drop"].map(|action| Template::new(action, &load));
        Self { deviation: 0.01, trajectories: true, pick, drop, ..Self::default() }
    }

    /// Reads a profile in YAML or JSON.
    ///
    /// # Errors
    /// If it has a key that no profile has, or a value out of its range.
    pub fn read(text: &str) -> Result<Self> {
        let profile: Self = serde_saphyr::from_str(text)
            .map_err(|error| Error::new(error.to_string().lines().next().unwrap_or_default()))?;
        let templates = [&profile.pick, &profile.drop, &profile.charge];
        let has_null = templates
            .into_iter()
            .chain(&profile.further_pick)
            .any(|action| action.parameters.values().any(Value::is_null));
        let fault = if !(0.001..=2.0).contains(&profile.deviation) {
            format!("expected `deviation` from 0.001 to 2 m, found {}", profile.deviation)
        } else if !(0.0..=3600.0).contains(&profile.extra_seconds) {
            format!("expected `extra_seconds` from 0 to 3600, found {}", profile.extra_seconds)
        } else if let Some(version) = profile.version.as_ref().filter(|text| !is_spoken(text)) {
            format!("expected a `version` such as 2.0.0, 2.1.0 or 3.0.0, found `{version}`")
        } else if let Some(field) =
            profile.omit.iter().find(|field| !OPTIONAL_FIELDS.contains(&field.as_str()))
        {
            format!(
                "expected `omit` to hold any of {}, found `{field}`",
                OPTIONAL_FIELDS.join(", ")
            )
        } else if has_null {
            "an action's parameter has no value".into()
        } else {
            return Ok(profile);
        };
        Err(Error::new(fault))
    }
}

/// Whether `version` is one of 2.x or 3.x.
pub(crate) fn is_spoken(version: &str) -> bool {
    let is_plain =
        version.len() <= 11 && version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_plain && (version.starts_with("2.") || version.starts_with("3."))
}
