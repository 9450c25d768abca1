//! LIF as gridtick writes it.

use gridtick::load::LoadedSite;
use gridtick_core::layout::{Edge, Layout};
use gridtick_formats::write_lif;
use serde_json::{Value, json};

use super::{SAMPLES, Site, sample};

fn written(site: &LoadedSite) -> String {
    let mut file = Vec::new();
    write_lif(&site.layout, &site.vehicles, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

/// All that decides how the site's vehicles drive, in an order that does not depend on the file's.
fn essence(site: &LoadedSite) -> Vec<String> {
    let layout @ Layout { nodes, edges, .. } = &site.layout;
    // A file's round numbers must not fall where the last bit decides.
    let round = |point: [f64; 2]| point.map(|part| (part * 1e6 + 0.123).floor());
    let ids = |own: &[usize]| {
        let mut ids: Vec<_> = own.iter().map(|&node| &nodes[node].id).collect();
        ids.sort();
        ids
    };
    let mut lines = vec![layout.name.clone()];
    lines.extend(nodes.iter().map(|own| {
        let rules = (own.turning, own.keeps_clear, own.facing.map(|facing| facing as f32));
        format!("{} {} {:?} {rules:?}", own.id, layout.levels[own.level].name, round(own.position))
    }));
    lines.extend(edges.iter().map(|own: &Edge| {
        let speeds = [false, true]
            .map(|back| layout.top_speed(own, &site.vehicles[0], back).map(|top| top as f32));
        let points: Vec<_> = layout.points(own).map(round).collect();
        format!("{} {points:?} {:?}", own.id, (speeds, own.turning, own.seconds, own.is_ride))
    }));
    lines.extend(
        layout
            .stations
            .iter()
            .map(|own| format!("{:?}", (&own.name, ids(&own.nodes), own.kind, own.seconds))),
    );
    lines.extend(layout.blocks.iter().map(|own| {
        let mut members: Vec<_> = own.edges.iter().map(|&edge| &edges[edge].id).collect();
        members.sort();
        format!("{:?}", (&own.name, own.kind, ids(&own.nodes), members))
    }));
    lines.extend(layout.levels.iter().map(|level| format!("{level:?}")));
    lines.sort();
    lines
}

#[test]
fn every_site_reads_back_as_itself() {
    let plain = "{length: 0.9, width: 0.6, speed: 1.5, reverses: true";
    let mut cases: Vec<_> = SAMPLES.iter().map(|name| (name, format!("{plain}}}"))).collect();
    cases.push((&SAMPLES[1], format!("{plain}, lanes: 1}}")));
    for (name, vehicle) in cases {
        let site = Site::new(&sample(name)).vehicle(&vehicle).load();
        let again = || Site::new(&written(&site)).vehicle(&vehicle);
        assert_eq!(essence(&again().load()), essence(&site), "{name}");
        assert_eq!(again().warnings(), "", "{name}");
    }
}

#[test]
fn a_saved_door_takes_the_time_that_is_given_later() {
    let file = written(&Site::new(&sample("route.geojson")).load());
    let layout = Site::new(&file).option("door_seconds", json!(9)).load().layout;
    assert_eq!(
        layout.edges.iter().map(|edge| edge.seconds).collect::<Vec<_>>(),
        [0.0, 0.0, 9.0, 0.0]
    );
}

/// The keywords of JSON Schema that LIF's uses.
fn assert_fits(value: &Value, schema: &Value, root: &Value) {
    if let Some(path) = schema["$ref"].as_str() {
        return assert_fits(value, root.pointer(&path[1..]).unwrap(), root);
    }
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    assert_eq!(schema["type"], kind, "{value}");
    assert!(schema["enum"].as_array().is_none_or(|all| all.contains(value)), "{value}");
    assert!(schema["minimum"].as_f64().is_none_or(|least| value.as_f64() >= Some(least)));
    assert!(schema["maximum"].as_f64().is_none_or(|most| value.as_f64() <= Some(most)));
    for key in schema["required"].as_array().into_iter().flatten() {
        assert!(value.get(key.as_str().unwrap()).is_some(), "no {key} in {value}");
    }
    value
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|item| assert_fits(item, &schema["items"], root));
    for (key, item) in value.as_object().into_iter().flatten().filter(|own| own.0 != "gridtick") {
        assert_fits(item, &schema["properties"][key], root);
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn the_public_sites_pass_the_schema_and_read_back() {
    let folder = crate::common::shared_data().join("layouts");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let schema: Value = read("lif/LIF.schema.json").parse().unwrap();
    let public = crate::common::table(&folder.join("expected.tsv"));
    for file in public.iter().map(|row| read(&row["file"])).chain(SAMPLES.map(sample)) {
        let site = Site::new(&file).load();
        let file = written(&site);
        assert_fits(&file.parse().unwrap(), &schema, &schema);
        let (found, expected) = (essence(&Site::new(&file).load()), essence(&site));
        assert_eq!(found.iter().zip(&expected).find(|(one, other)| one != other), None);
        assert_eq!(found.len(), expected.len());
    }
}
