//! What each format's rules become.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};

use gridtick_core::layout::StationKind::{Any, Charger, Drop, Park, Pick};
use gridtick_core::layout::{BlockKind, Edge, Facing, Layout, Turning, bearing, distance, wrap};
use gridtick_core::random::Rng;
use serde_json::json;

use super::{SAMPLES, Site, assert_near, edge, lif, sample, stations};
use crate::common::{shared_data, table};

fn sharpest(layout: &Layout, edge: &Edge) -> f64 {
    let ways: Vec<_> = layout.segments(edge).map(|[from, to]| bearing(from, to)).collect();
    ways.windows(2).map(|two| wrap(two[1] - two[0]).abs().to_degrees()).fold(0.0, f64::max)
}

fn blocks(layout: &Layout) -> Vec<(&str, BlockKind, usize, usize)> {
    let all = layout.blocks.iter();
    all.map(|own| (own.name.as_str(), own.kind, own.nodes.len(), own.edges.len())).collect()
}

#[test]
fn lif_has_its_curves_its_rules_and_its_stations_purposes() {
    let layout = Site::new(&sample("arc.lif.json")).load().layout;
    let (arc, back) = (edge(&layout, "arc"), edge(&layout, "back"));
    layout.points(arc).for_each(|point| assert_near(distance(point, [0.0; 2]), 4.0, 1e-9));
    assert_near(layout.length(arc), TAU, 0.002);
    assert!(sharpest(&layout, arc) <= 3.0);
    assert_near(arc.speed_limit.unwrap(), 0.2 * 4.0, 0.001);
    assert_eq!((back.facing, back.turning[1]), (Facing::Forwards, Turning::CounterClockwise));
    assert_eq!(stations(&layout), [("Shelf", Pick), ("B", Charger)]);
    assert_near(layout.stations[0].seconds, 12.0, 0.0);
}

/// A point of a NURBS, by the recursion that defines it.
fn plain_point(degree: usize, knots: &[f64], controls: &[[f64; 3]], at: f64) -> [f64; 2] {
    fn basis(knots: &[f64], index: usize, degree: usize, at: f64) -> f64 {
        if degree == 0 {
            return f64::from((knots[index]..knots[index + 1]).contains(&at));
        }
        let rise = |index: usize| match knots[index + degree] - knots[index] {
            0.0 => 0.0,
            width => (at - knots[index]) / width,
        };
        rise(index) * basis(knots, index, degree - 1, at)
            + (1.0 - rise(index + 1)) * basis(knots, index + 1, degree - 1, at)
    }
    let weighted =
        || (0..).zip(controls).map(|(i, own)| (own, own[2] * basis(knots, i, degree, at)));
    let total: f64 = weighted().map(|own| own.1).sum();
    [0, 1].map(|axis| weighted().map(|(own, weight)| own[axis] * weight).sum::<f64>() / total)
}

#[test]
fn any_nurbs_is_followed_closely_and_bends_little_at_each_point() {
    let mut random = Rng::new(5);
    for _ in 0..40 {
        let (degree, spans) = (2 + random.index(3), 1 + random.index(3));
        let mut number = || random.index(1000) as f64 / 250.0;
        let controls: Vec<_> = (0..degree + spans)
            .map(|at| [3.0 * at as f64, number(), 1.0 + number() / 2.0])
            .collect();
        let knot = |at: usize| at.saturating_sub(degree).min(spans) as f64 / spans as f64;
        let knots: Vec<_> = (0..=controls.len() + degree).map(knot).collect();
        let points: Vec<_> =
            controls.iter().map(|[x, y, w]| json!({"x": x, "y": y, "weight": w})).collect();
        let curve = json!({"degree": degree, "knotVector": knots, "controlPoints": points});
        let [a, b] = [("a", controls[0]), ("b", controls[controls.len() - 1])]
            .map(|(id, [x, y, _])| format!("{id} {x} {y}"));
        let layout =
            Site::new(&lif(&[&a, &b], &[&format!("a b \"trajectory\": {curve}")])).load().layout;
        let [edge] = &layout.edges[..] else { panic!("{curve} has a corner") };
        assert!(sharpest(&layout, edge) < 3.5, "{curve}");
        for step in 0..50 {
            let point = plain_point(degree, &knots, &controls, f64::from(step) / 50.0);
            let off = |[from, to]: [[f64; 2]; 2]| {
                let [point, from, to] =
                    [point, from, to].map(|[x, y]| gridtick_search::plane::Point::new(x, y));
                point.distance_to_segment(from, to)
            };
            assert!(layout.segments(edge).map(off).fold(f64::MAX, f64::min) < 0.02, "{curve}");
        }
    }
}

#[test]
fn a_corner_in_a_trajectory_becomes_a_node() {
    let curve = r#"a b "trajectory": {"knotVector": [0, 0, 0.5, 1, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 3, "y": 0}, {"x": 3, "y": 4}]}"#;
    let layout = Site::new(&lif(&["a 0 0", "b 3 4"], &[curve])).load().layout;
    let lengths: Vec<_> = layout.edges.iter().map(|edge| layout.length(edge)).collect();
    assert_eq!((lengths, layout.nodes.len()), (vec![3.0, 4.0], 3));
}

#[test]
fn a_rule_that_cannot_be_kept_is_refused_by_name_unless_it_is_waived() {
    for (rule, value) in [
        ("loadRestriction", r#"{"loaded": false, "unloaded": true}"#),
        ("loadRestriction", r#"{"loaded": true, "unloaded": true, "loadSetNames": ["EUR"]}"#),
        ("vehicleOrientation", "1.5708"),
        ("vehicleOrientation", "180"),
        ("maxHeight", "2.1"),
        (
            "trajectory",
            r#"{"knotVector": [0, 0, 1, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 9, "y": 9}]}"#,
        ),
        (
            "trajectory",
            r#"{"knotVector": [0, 1], "controlPoints": [{"x": 0, "y": 0}, {"x": 5, "y": 0}]}"#,
        ),
    ] {
        let file = lif(&["A 0 0", "B 5 0"], &["B A", &format!("A B \"{rule}\": {value}")]);
        let line = 1 + file.lines().position(|line| line.contains("\"A-B\"")).unwrap();
        Site::new(&file).assert_refused(&[
            &format!("layout:{line}:"),
            rule,
            "`A-B`",
            "ignore_rule",
        ]);
        let warnings = Site::new(&file).option("ignore_rule", json!([rule])).warnings();
        assert!(warnings.contains(&format!("`{rule}` is ignored: `A-B`")), "{warnings}");
    }
    let free = r#"A B "loadRestriction": {"loaded": true, "unloaded": true}, "orientationType": "GLOBAL", "vehicleOrientation": -1.5708"#;
    let file = lif(&["A 0 0", "B 0 5"], &[free]);
    assert_eq!(Site::new(&file).load().layout.edges[0].facing, Facing::Backwards);
    Site::new(&file).option("ignore_rule", json!(["loads"])).assert_refused(&["loadRestriction"]);
}

#[test]
fn a_vehicle_must_be_of_one_of_several_types() {
    let sideways = r#"B A "vehicleTypeId": "crab", "vehicleOrientation": 1.57"#;
    let file = lif(&["A 0 0", "B 5 0"], &["A B", sideways]);
    let with = |more: &str| Site::new(&file).vehicle(&format!("{{radius: 0.3, speed: 1, {more}}}"));
    with("name: tug").assert_refused(&["`carrier`, `crab`", "`tug`", "`lanes`"]);
    with("lanes: fork").assert_refused(&["keeps to `fork`"]);
    with("lanes: crab").assert_refused(&["vehicleOrientation"]);
    assert_eq!(with("name: carrier").load().vehicles[0].lanes.as_deref(), Some("carrier"));
    assert!(with("lanes: carrier").warnings().contains("left out: `B-A`"));
}

#[test]
fn an_edge_between_levels_is_a_lift_or_a_ramp_for_one_vehicle() {
    let file = lif(&["A 0 0", "B 0 0", "C 9 0", "D 20 0"], &["A B", "B A", "B C", "C D", "D C"]);
    let mut file: serde_json::Value = file.parse().unwrap();
    for (node, map) in ["low", "high", "high", "low"].into_iter().enumerate() {
        file["layouts"][0]["nodes"][node]["mapId"] = map.into();
    }
    let layout = Site::new(&file.to_string()).option("lift_seconds", json!(12)).load().layout;
    assert_eq!(
        blocks(&layout),
        [("A-B", BlockKind::Lift, 2, 2), ("C-D", BlockKind::Exclusive, 2, 2)]
    );
    let ride = |id| (edge(&layout, id).is_ride, edge(&layout, id).seconds);
    assert_eq!([ride("B-A"), ride("D-C")], [(true, 12.0), (false, 0.0)]);
}

/// Each edge of a graph's, by where it runs and by its rules.
fn lanes(layout: &Layout, graph: &str) -> BTreeSet<String> {
    let describe = |edge: &Edge| {
        let ends = [edge.from, edge.to].map(|node| {
            let node = &layout.nodes[node];
            (node.level, node.position.map(|part| (part * 100.0).round() as i64))
        });
        format!("{ends:?} {:?}", (edge.speed_limit, edge.facing, edge.seconds, edge.is_ride))
    };
    let is_in_graph =
        |edge: &&Edge| edge.users.is_empty() || edge.users.iter().any(|own| own == graph);
    layout.edges.iter().filter(is_in_graph).map(describe).collect()
}

#[test]
fn a_building_has_its_doors_lifts_and_graphs_and_agrees_with_its_nav_graph() {
    let site = Site::new(&sample("two-floors.building.yaml")).load();
    let layout = &site.layout;
    assert_eq!(stations(layout), [("dock", Charger), ("007", Pick), ("bay", Park), ("ward", Drop)]);
    let (door, lift) = (("L1/gate", BlockKind::Door, 0, 2), ("car", BlockKind::Lift, 2, 2));
    assert_eq!(blocks(layout), [door, ("nook", BlockKind::Exclusive, 0, 2), lift]);
    assert_eq!(edge(layout, "007-L1/2").users, ["0", "1"]);
    assert_eq!(edge(layout, "L1/2-L2/0").users, ["0"]);
    assert_eq!(layout.levels[0].walls, [[[0.0, 0.0], [7.5, 1.0]]]);
    let defaults = gridtick::Message::lines(site.defaults.clone()).to_string();
    assert!(
        ["door takes 5 s", "lift takes 30 s", "all the graphs"]
            .iter()
            .all(|own| defaults.contains(own))
    );
    let graph = Site::new(&sample("two-floors.nav.yaml")).load().layout;
    assert_eq!(lanes(layout, "0"), lanes(&graph, "0"));
    assert_eq!(graph.edges.len(), 8);
}

#[test]
fn a_building_may_be_in_metres_or_in_degrees() {
    let building = |system: &str, parameters: &str, [x, y]: [f64; 2]| {
        Site::new(&format!(
            "coordinate_system: {system}\nparameters: {{{parameters}}}\nlevels:\n  L:\n    \
             vertices: [[{x}, {y}, 0, a], [{x}, {}, 0, b]]\n    lanes: [[0, 1, {{}}]]\n",
            y + 0.001
        ))
    };
    let place = |site: Site, node: usize| site.load().layout.nodes[node].position;
    let in_metres = building("cartesian_meters", "offset_x: [3, 1]", [3.0, 4.0]);
    assert!(distance(place(in_metres, 0), [2.0, 4.0]) < 1e-9);
    // At 45° on a central meridian, the arc from the equator is 4,984,944.378 m, of which UTM takes 0.9996.
    let in_utm = building("wgs84", "generate_crs: [1, 'EPSG:32632']", [9.0, 45.0]);
    assert!(distance(place(in_utm, 0), [500_000.0, 4_982_950.4]) < 0.01);
    assert!(distance(place(building("wgs84", "", [9.0, 45.0]), 1), [0.0, 111.132]) < 0.01);
    building("web_mercator", "", [1.0, 1.0]).assert_refused(&["web_mercator", "nav graph"]);
    building("reference_image", "", [1.0, 1.0]).assert_refused(&["no scale", "measurement"]);
}

#[test]
fn a_plant_model_has_its_reverse_paths_curves_blocks_and_envelopes() {
    let file = sample("plant.xml");
    let layout = Site::new(&file).option("door_seconds", json!(8)).load().layout;
    let ids: Vec<_> = layout.edges.iter().map(|edge| edge.id.as_str()).collect();
    assert_eq!(ids, ["AB", "AB (reverse)", "BC", "CA"]);
    let back = edge(&layout, "AB (reverse)");
    assert_eq!((back.speed_limit, back.stated_length, back.seconds), (Some(0.4), Some(6.0), 8.0));
    // It is drawn as a quarter of a circle of 5 m.
    assert_near(layout.length(edge(&layout, "BC")), 5.0 * FRAC_PI_2, 0.02);
    assert_eq!(layout.nodes[1].facing, Some(FRAC_PI_2));
    assert_eq!(
        stations(&layout),
        [("In", Drop), ("Out", Any), ("Out charger", Charger), ("A", Park)]
    );
    let envelopes = ("envelopes of B and C", BlockKind::Exclusive, 2, 0);
    assert_eq!(
        blocks(&layout),
        [("Gate", BlockKind::Door, 0, 2), envelopes, ("Yard", BlockKind::Exclusive, 1, 1)]
    );
    let warnings = Site::new(&file).warnings();
    assert!(warnings.contains("locked") && warnings.contains("SAME_DIRECTION_ONLY"), "{warnings}");
    let large = Site::new(&file).vehicle("{radius: 0.5, speed: 1}");
    large.assert_refused(&["layout:7:", "maxVehicleBoundingBox", "1.2 by 0.9 m"]);

    let moved =
        file.replace("<maxVehicle", "<pointLayout xPosition=\"0\" yPosition=\"0\"/><maxVehicle");
    assert!(edge(&Site::new(&moved).load().layout, "BC").via.is_empty());
    assert!(Site::new(&moved).warnings().contains("straight line: `BC`"));
}

#[test]
fn a_route_graph_has_its_limits_and_no_edge_twice() {
    let layout = Site::new(&sample("route.geojson")).load().layout;
    let rules: Vec<_> = layout.edges.iter().map(|edge| (edge.speed_limit, edge.seconds)).collect();
    assert_eq!(rules, [(Some(0.75), 0.0), (Some(0.3), 0.0), (None, 5.0), (None, 0.0)]);
}

#[test]
fn a_damaged_file_is_read_or_refused_in_its_own_name() {
    let mut random = Rng::new(1);
    for file in SAMPLES.map(sample) {
        for _ in 0..150 {
            let (mut damaged, at) = (file.clone(), random.index(file.len() - 8));
            let put = ["", "0", "-1", "1e308", "99999", "null", "\"", "[]"][random.index(8)];
            damaged.replace_range(at..at + random.index(4), put);
            if let Err(error) = Site::new(&damaged).read() {
                assert_eq!(error.file(), Some("layout"), "{error}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(public_data), ignore = "set GRIDTICK_DATA")]
fn the_public_sites_have_their_measures() {
    let folder = shared_data().join("layouts");
    let read = |name: &str| Site::new(&std::fs::read_to_string(folder.join(name)).unwrap());
    for row in table(&folder.join("expected.tsv")) {
        let (name, layout) = (&row["file"], read(&row["file"]).load().layout);
        // The table has chords between the file's own nodes, and no rides.
        let level = |node: usize| layout.nodes[node].level;
        let edges = layout.edges.iter().filter(|edge| level(edge.from) == level(edge.to));
        let arcs: BTreeSet<_> = edges.map(|edge| [edge.from, edge.to]).collect();
        let nodes: BTreeSet<_> = arcs.iter().flatten().collect();
        // It also counts an edge of this site that ends where it starts.
        let loops = usize::from(name.contains("aws"));
        let counts = [nodes.len(), arcs.len() + loops].map(|count| count.to_string());
        assert_eq!(counts, [&row["nodes"], &row["arcs"]].map(String::clone), "{name}");
        let chords = arcs.iter().map(|arc| arc.map(|node| layout.nodes[node].position));
        let chords: Vec<_> = chords.map(|[from, to]| distance(from, to)).collect();
        let ends = [f64::min, f64::max].map(|end| chords.iter().copied().reduce(end).unwrap());
        for (found, key) in ends.into_iter().zip(["shortest_m", "longest_m"]) {
            let expected: f64 = row[key].parse().unwrap();
            assert!((found - expected).abs() < 0.006 + expected / 100.0, "{name} {key}: {found}");
        }
    }
    let [building, graph] = ["building", "nav"]
        .map(|form| read(&format!("rmf/inorbit_warehouse.{form}.yaml")).load().layout);
    assert_eq!(lanes(&building, "0"), lanes(&graph, "0"));
    assert_eq!(
        building.stations.iter().map(|own| &own.name).collect::<BTreeSet<_>>(),
        graph.stations.iter().map(|own| &own.name).collect()
    );

    let refused = [
        (4, "vehicleOrientation"),
        (11, "loadRestriction"),
        (12, "loadRestriction"),
        (13, "loadRestriction"),
        (17, "trajectory"),
    ];
    let waived = json!(["vehicleOrientation", "loadRestriction", "trajectory"]);
    for number in 1..=19 {
        let site = || {
            read(&format!("lif/spec/example_{number:02}.lif.json"))
                .vehicle("{radius: 0.3, speed: 1, lanes: Vehicle_Type_1}")
        };
        match refused.iter().find(|own| own.0 == number) {
            Some((_, rule)) => site().assert_refused(&[rule]),
            None => drop(site().load()),
        }
        site().option("ignore_rule", waived.clone()).load();
    }
}
