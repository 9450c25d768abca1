//! Stations, orders and keep-outs, on a layout.

use gridtick::format::Files;
use gridtick::load::SiteSource;
use gridtick_core::layout::StationKind::{Any, Charger, Drop, Pick};
use gridtick_core::layout::{Order, Turning};
use serde_json::json;

use super::{Site, assert_near, edge, sample, stations};

fn route(stations: &str) -> Site {
    Site::new(&sample("route.geojson")).with("stations", stations)
}

#[test]
fn a_station_is_on_a_node_or_splits_its_lane_both_ways() {
    let sheet =
        "name,node,x,y,kind,seconds\nA,2,,,charger,\nB,,4,0.3,pick,7.5\nC,,9.9,0,,\nD,,10,4,drop,";
    let layout = route(sheet).load().layout;
    assert_eq!(stations(&layout), [("A", Charger), ("B", Pick), ("C", Any), ("D", Drop)]);
    let nodes: Vec<_> = layout.stations.iter().map(|own| &layout.nodes[own.nodes[0]]).collect();
    let places: Vec<_> = nodes.iter().map(|node| (node.id.as_str(), node.position)).collect();
    assert_eq!(
        places,
        [("2", [10.0, 6.0]), ("B", [4.0, 0.0]), ("1", [10.0, 0.0]), ("D", [10.0, 4.0])]
    );
    assert_eq!(nodes[1].turning, Turning::None);
    let rules = |id| (layout.length(edge(&layout, id)), edge(&layout, id).speed_limit);
    assert_eq!([rules("10"), rules("10#2")], [(4.0, Some(0.75)), (6.0, Some(0.75))]);
    assert_eq!([rules("12"), rules("12#2")], [(6.0, Some(0.3)), (4.0, Some(0.3))]);
    // The door is waited for once, and holds all of its lane.
    assert_eq!(["13", "13#2"].map(|id| edge(&layout, id).seconds).to_vec(), [5.0, 0.0]);
    assert_eq!((layout.blocks[0].edges.len(), layout.blocks[0].nodes.len()), (2, 1));
}

#[test]
fn a_station_splits_a_curve_and_leaves_it_smooth() {
    for degrees in (10..80).step_by(3) {
        let (y, x) = f64::from(degrees).to_radians().sin_cos();
        let sheet = format!("name,x,y\nS,{:.4},{:.4}", 4.1 * x, 4.1 * y);
        let layout = Site::new(&sample("arc.lif.json")).with("stations", &sheet).load().layout;
        let metres = |id| layout.length(edge(&layout, id));
        assert_near(metres("arc"), 4.0 * f64::from(degrees).to_radians(), 0.01);
        assert_near(metres("arc") + metres("arc#2"), std::f64::consts::TAU, 0.002);
    }
}

#[test]
fn a_sheet_changes_only_what_it_gives_of_a_files_station() {
    let site = |sheet| Site::new(&sample("two-floors.building.yaml")).with("stations", sheet);
    let layout =
        site("name,kind,seconds,facing\nWARD,,20,north\nbay,pick,,\ndock,none,,").load().layout;
    assert_eq!(stations(&layout), [("007", Pick), ("bay", Pick), ("ward", Drop)]);
    let ward = &layout.stations[2];
    let facing = layout.nodes[ward.nodes[0]].facing;
    assert_eq!((ward.seconds, facing), (20.0, Some(std::f64::consts::FRAC_PI_2)));
    site("name,x,y\nS,7,0").assert_refused(&["more than one level", "`level`"]);
    let layout = site("name,x,y,level\nS,7,0,L2").load().layout;
    assert_eq!(layout.nodes[layout.stations[4].nodes[0]].level, 1);
}

#[test]
fn a_station_that_cannot_be_placed_is_refused() {
    route("name,x,y\nS,4,-2").assert_refused(&["stations:2:", "2.00 m from", "x 4.00, y 0.00"]);
    route("name,node\nS,9").assert_refused(&["no node `9`"]);
    route("name,kind\nS,pick").assert_refused(&["`S` is no station or node"]);
    route("name,node,ticks\nS,1,3").assert_refused(&["in ticks"]);
    route("name,node,yaw\nS,1,1.57").assert_refused(&["degrees or radians"]);
    let mut site = Site::new(&sample("route.geojson"));
    let source: SiteSource = serde_json::from_value(site.options).unwrap();
    let error = source.load_for_work(None, &mut site.files).unwrap_err().to_string();
    assert!(error.contains("no station for picks") && error.contains("`stations`"), "{error}");
}

#[test]
fn orders_are_in_seconds_and_may_name_nodes() {
    let sheet = "order,from,to,release,due,priority\n\
                 b,A,0,08:00:10.5,08:10:00,high\na,a,B,08:00:00,,low\nb,2,0,08:00:10.5,08:10:00,high";
    let site = route("name,node\nA,1\nB,2").with("orders", sheet).load();
    let order = |id: &str, stops: &[usize], release, due, priority| Order {
        id: id.into(),
        stops: stops.into(),
        release,
        due,
        priority: Some(priority),
    };
    let expected =
        [order("a", &[0, 1], 0.0, None, 4), order("b", &[0, 1, 2], 10.5, Some(600.0), 2)];
    assert_eq!((site.orders.unwrap(), site.order_lines), (expected.into(), 3));
    assert_eq!(stations(&site.layout), [("A", Any), ("B", Any), ("0", Any)]);
    route("name,node\nA,1").with("orders", "from,to\nA,Z").assert_refused(&["orders:2:", "`Z`"]);
}

#[test]
fn the_examples_export_reads_with_no_rule_for_a_column() {
    let options = json!({"layout": "examples/site/layout.lif.json", "vehicle": ["examples/site/vehicle.yaml"]});
    let source: SiteSource = serde_json::from_value(options).unwrap();
    let site = source.load_for_work(Some("examples/site/orders.csv".as_ref()), &mut Files::new());
    let site = site.unwrap();
    assert_eq!((site.orders.unwrap().len(), site.order_lines), (228, 329));
}

#[test]
fn a_keep_out_deletes_the_lanes_on_which_a_body_would_touch_it() {
    let left = |y: f64| {
        let site = Site::new(&sample("route.geojson"));
        let site = site.option("keep_out_xy", json!([{"metres": [[4.0, y], [5.0, -3.0]]}]));
        let layout = site.load().layout;
        assert_eq!(layout.edges[layout.blocks[0].edges[0]].id, "13");
        layout.edges.len()
    };
    assert_eq!([left(-0.36), left(-0.34)], [4, 2]);
    let site = Site::new(&sample("route.geojson")).with("one_way", "");
    site.assert_refused(&["`one_way` cannot be used with `layout`"]);
}

#[test]
fn an_id_keeps_its_very_characters_and_a_sheet_still_finds_it() {
    let file = super::lif(&["a（1） 0 0", "b 5 0"], &["a（1） b"]);
    let layout = Site::new(&file).with("stations", "name,node\nS,a（1）").load().layout;
    assert_eq!(layout.nodes[layout.stations[0].nodes[0]].id, "a（1）");
}
