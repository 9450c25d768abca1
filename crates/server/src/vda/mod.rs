//! VDA 5050 on the wire, in versions 2.0, 2.1 and 3.0. [`read`] is lenient and [`write`] is strict.

pub(crate) mod profile;
pub(crate) mod read;
pub(crate) mod write;

use serde::{Deserialize, Serialize};

/// Where a vehicle is on the broker.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Address {
    /// The topic's levels before the maker, such as `uagv/v2`.
    pub prefix: String,
    pub maker: String,
    pub serial: String,
}

impl Address {
    /// What the API and `--fleet` call it.
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.maker, self.serial)
    }

    pub(crate) fn topic(&self, last: &str) -> String {
        format!("{}/{}/{}/{last}", self.prefix, self.maker, self.serial)
    }
}

/// One message of MQTT.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packet {
    /// Its topic.
    pub topic: String,
    /// Its JSON.
    pub payload: Vec<u8>,
}

/// Unix seconds as the standard and the API write a time.
pub(crate) fn timestamp(seconds: f64) -> String {
    let time = chrono::DateTime::from_timestamp_millis((seconds * 1e3).round() as i64);
    time.unwrap_or_default().to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}

/// The Unix seconds of a time in RFC 3339.
pub(crate) fn seconds_of(timestamp: &str) -> Option<f64> {
    Some(chrono::DateTime::parse_from_rfc3339(timestamp).ok()?.timestamp_millis() as f64 / 1e3)
}
