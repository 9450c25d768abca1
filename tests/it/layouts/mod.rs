//! Layouts, vehicles and their sheets, and `check`.

mod check;
mod readers;
mod sheets;
mod vehicles;
mod writing;

use gridtick::format::Files;
use gridtick::load::{LoadedSite, SiteSource};
use gridtick_core::layout::{Edge, Layout, StationKind};
use serde_json::{Value, json};

const CARRIER: &str = "{name: carrier, length: 0.9, width: 0.6, speed: 1.5}";
const SAMPLES: [&str; 5] = [
    "arc.lif.json",
    "two-floors.building.yaml",
    "two-floors.nav.yaml",
    "plant.xml",
    "route.geojson",
];

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("tests/data/layouts/{name}")).unwrap()
}

/// A site whose files are in memory, each under the name of its option.
struct Site {
    options: Value,
    files: Files,
}

impl Site {
    fn new(layout: &str) -> Self {
        let site = Self { options: json!({"vehicle": ["vehicle"]}), files: Files::new() };
        site.with("layout", layout).vehicle(CARRIER)
    }

    fn with(mut self, option: &str, content: &str) -> Self {
        self.files = self.files.with_file(option, content);
        self.option(option, json!(option))
    }

    fn vehicle(self, content: &str) -> Self {
        Self { files: self.files.with_file("vehicle", content), ..self }
    }

    fn option(mut self, option: &str, value: Value) -> Self {
        self.options[option] = value;
        self
    }

    fn read(&mut self) -> gridtick::Result<LoadedSite> {
        let source: SiteSource = serde_json::from_value(self.options.clone()).unwrap();
        match self.options["orders"].as_str() {
            Some(orders) => source.load_for_work(Some(orders.as_ref()), &mut self.files),
            None => source.load(&mut self.files),
        }
    }

    #[track_caller]
    fn load(mut self) -> LoadedSite {
        self.read().unwrap_or_else(|error| panic!("{error}"))
    }

    fn warnings(mut self) -> String {
        self.read().unwrap();
        gridtick::Message::lines(self.files.take_warnings()).to_string()
    }

    #[track_caller]
    fn assert_refused(mut self, parts: &[&str]) {
        let error = self.read().map(drop).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "expected {parts:?} in: {error}");
    }
}

/// A LIF file of one vehicle type, from nodes such as `A 0 0`, and edges such as `A B` with any
/// rules after them as JSON's keys and values. Each node with a capital letter is a station.
fn lif(nodes: &[&str], edges: &[&str]) -> String {
    let node = |words: &&str| {
        let words: Vec<_> = words.split(' ').collect();
        json!({"nodeId": words[0], "nodePosition": {"x": words[1], "y": words[2]}})
    };
    let edge = |words: &&str| {
        let words: Vec<_> = words.splitn(3, ' ').collect();
        let mut rules: Value = format!("{{{}}}", words.get(2).unwrap_or(&"")).parse().unwrap();
        rules.as_object_mut().unwrap().entry("vehicleTypeId").or_insert("carrier".into());
        let id = format!("{}-{}", words[0], words[1]);
        json!({"edgeId": id, "startNodeId": words[0], "endNodeId": words[1], "vehicleTypeEdgeProperties": [rules]})
    };
    let names = nodes.iter().map(|words| words.split(' ').next().unwrap());
    let stations = names.filter(|name| name.starts_with(char::is_uppercase));
    let layout = json!({
        "nodes": nodes.iter().map(node).collect::<Vec<_>>(),
        "edges": edges.iter().map(edge).collect::<Vec<_>>(),
        "stations": stations.map(|id| json!({"stationId": id, "interactionNodeIds": [id]})).collect::<Vec<_>>(),
    });
    format!("{:#}", json!({"layouts": [layout]}))
}

fn edge<'a>(layout: &'a Layout, id: &str) -> &'a Edge {
    layout.edges.iter().find(|edge| edge.id == id).unwrap_or_else(|| panic!("no edge {id}"))
}

fn stations(layout: &Layout) -> Vec<(&str, StationKind)> {
    layout.stations.iter().map(|station| (station.name.as_str(), station.kind)).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "expected {expected}, found {found}");
}
