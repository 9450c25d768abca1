//! What is written to vehicles, and how a server is set up for them.

use gridtick_core::layout::{Block, BlockKind, Command, distance};
use gridtick_server::{Broker, Profile, Request, Setup};
use serde_json::{Value, json};

use crate::desk::{Desk, setup};
use crate::site;

fn edges(desk: &mut Desk) -> Vec<Value> {
    desk.first()
        .orders
        .iter()
        .flat_map(|order| order["edges"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn each_update_starts_with_the_last_node_and_that_has_no_actions() {
    let mut layout = site::layout();
    layout.nodes[0].commands.push(Command {
        kind: "beep".into(),
        is_required: true,
        blocking: "NONE".into(),
        parameters: Vec::new(),
    });
    let mut desk = Desk::on(setup(layout, Profile::default()), None);
    desk.add("7", &["A", "B", "E"]);
    desk.finish("7");
    let puppet = desk.first();
    assert_eq!(["pick", "drop", "beep"].map(|kind| puppet.count(kind)), [2, 1, 1]);
    for pair in puppet.orders.windows(2).filter(|pair| pair[0]["orderId"] == pair[1]["orderId"]) {
        assert_eq!(pair[0]["nodes"].as_array().unwrap().last(), Some(&pair[1]["nodes"][0]));
        assert_eq!(pair[1]["nodes"][0]["actions"], json!([]));
    }
}

#[test]
fn a_curve_is_close_points_or_a_trajectory_and_a_door_is_passed_slowly() {
    for has_trajectories in [false, true] {
        let mut desk = Desk::on(
            setup(
                site::layout(),
                Profile::read(&format!("trajectories: {has_trajectories}")).unwrap(),
            ),
            None,
        );
        for lane in ["n2-n3", "n4-n5"] {
            desk.ask(&Request::Lane(lane.into(), true)).unwrap();
        }
        desk.add("7", &["A", "E"]);
        desk.finish("7");
        let (edges, point) =
            (edges(&mut desk), |at: &Value| ["x", "y"].map(|key| at[key].as_f64().unwrap()));
        let is_on = |edge: &Value, lane: &str| edge["edgeId"].as_str().unwrap().starts_with(lane);
        assert!(
            edges.iter().any(|edge| is_on(edge, "n1-n2"))
                && edges.iter().all(|edge| !is_on(edge, "n1-n2") || edge["maxSpeed"] == 0.5)
        );
        let mut chords = 0;
        for order in &desk.first().orders {
            let nodes = order["nodes"].as_array().unwrap().windows(2);
            for (edge, ends) in order["edges"]
                .as_array()
                .unwrap()
                .iter()
                .zip(nodes)
                .filter(|(edge, _)| is_on(edge, "n4-n3"))
            {
                let ends = ends.iter().map(|node| point(&node["nodePosition"])).collect();
                let points: Vec<_> = edge["trajectory"]["controlPoints"]
                    .as_array()
                    .map_or(ends, |points| points.iter().map(point).collect());
                for chord in points.windows(2) {
                    assert!(
                        distance(
                            [0, 1].map(|axis| f64::midpoint(chord[0][axis], chord[1][axis])),
                            [14.0, 0.0]
                        ) > 5.99
                    );
                    chords += 1;
                }
            }
        }
        assert!(chords > 15);
        assert_eq!(edges.iter().any(|edge| edge["trajectory"].is_object()), has_trajectories);
    }
}

#[test]
fn a_profile_spells_and_a_factsheet_limits() {
    let mut layout = site::layout();
    let parameters = vec![("loadType".into(), "tote".into()), ("height".into(), 0.4.into())];
    layout.nodes[7].commands.push(Command {
        kind: "pick".into(),
        parameters,
        ..Command::default()
    });
    let mut desk = Desk::on(setup(layout, Profile::named("vda-5050-lib").unwrap()), None);
    desk.publish("acme/1", "connection", r#"{"connectionState": "ONLINE"}"#);
    let features = json!({"optionalParameters": [{"parameter": "order.nodes.nodePosition.theta"}]});
    let sheet = json!({"protocolLimits": {"maxArrayLens": {"order.nodes": 3}}, "protocolFeatures": features});
    desk.publish("acme/1", "factsheet", &sheet.to_string());
    desk.add("$station", &["A", "D"]);
    desk.finish("$station");
    let text = Value::from(desk.first().orders.clone()).to_string();
    assert!(
        ["\"2.0.0\"", "allowedDeviationXy", "EPAL", "height", "theta", r#""duration","value":2.0"#]
            .iter()
            .all(|part| text.contains(part))
    );
    for part in ["tote", "allowedDeviationXY", "allowedDeviationTheta", r#""maxSpeed":1.5"#] {
        assert!(!text.contains(part), "{part} in {text}");
    }
    assert!(desk.first().orders.iter().all(|order| order["nodes"].as_array().unwrap().len() <= 3));
}

#[test]
fn a_vehicle_that_is_larger_than_its_file_says_is_not_commanded() {
    let mut desk = Desk::new();
    desk.publish("acme/1", "connection", r#"{"connectionState": "ONLINE"}"#);
    desk.publish("acme/1", "factsheet", r#"{"physicalParameters": {"length": 1.4, "width": 0.6}}"#);
    desk.add("7", &["A", "D"]);
    desk.wait(5);
    assert_eq!((desk.alarms(), desk.first().orders.len()), (vec!["cannot_join".into()], 0));
}

#[test]
fn the_deviation_is_added_to_the_margin() {
    let setup = setup(site::layout(), Profile::read("deviation: 0.2").unwrap());
    assert!(setup.roadmap().vehicles()[0].margin >= site::vehicles()[0].margin + 0.2);
}

#[test]
fn an_order_through_a_lift_is_refused_by_its_name() {
    let mut layout = site::layout();
    layout.blocks.push(Block {
        name: "hoist".into(),
        kind: BlockKind::Lift,
        nodes: vec![3],
        edges: Vec::new(),
    });
    let mut desk = Desk::on(setup(layout, Profile::default()), None);
    let refusal =
        desk.ask(&Request::Add(br#"{"order": "7", "stops": ["A", "E"]}"#.into())).unwrap_err();
    assert!(
        refusal.status == 422 && refusal.text.contains("`E`") && refusal.text.contains("hoist"),
        "{refusal:?}"
    );
}

#[test]
fn faulty_settings_are_refused() {
    for (text, cause) in [
        ("deviaton: 1", "deviaton"),
        ("deviation: 100", "0.001 to 2"),
        ("version: '1.1'", "1.1"),
        ("omit: [x]", "omit"),
    ] {
        assert!(Profile::read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    for fleet in ["acme", "acme/*=truck", "a/b/c"] {
        assert!(
            Setup::new(site::layout(), site::vehicles(), &[fleet.into()], Vec::new()).is_err(),
            "{fleet}"
        );
    }
    for url in [
        "mqtt://me:secret@localhost",
        "me:secret@localhost",
        "mqtts://me:se/cr@et@localhost",
        "http://secret",
        "mqtt://localhost:secret",
        "mqtt://localhost/secret",
    ] {
        assert!(!Broker::at(url).unwrap_err().to_string().contains("secret"), "{url}");
    }
    let takes_password = |url| {
        Broker::at(url)
            .unwrap()
            .with_password("secret".into())
            .inspect(|broker| assert!(!format!("{broker:?}").contains("secret")))
            .is_ok()
    };
    let urls = [
        "mqtt://me@127.0.0.1:1",
        "mqtt://me@[::1]",
        "mqtts://me@broker.example",
        "mqtt://me@broker.example",
        "mqtts://broker.example",
    ];
    assert_eq!(urls.map(takes_password), [true, true, true, false, false]);
}
