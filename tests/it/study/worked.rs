//! Sites whose figures can be worked out by hand or by queueing theory. The benchmark runs them too.

use std::fmt::Write;

use gridtick::format::Files;
use gridtick::request::{PlanWarehouse, Request, Shifts, Watch};
use gridtick_core::random::Rng;
use serde_json::{Value, json};

/// It takes 3 s more over a stretch than at full speed, and 2 s for a quarter turn.
pub(crate) const VEHICLE: &str =
    "{length: 0.9, width: 0.6, speed: 1.5, acceleration: 0.5, turn_rate: 45, reverses: false}";
/// Once round the loop: 80 m in six stretches from rest to rest, and four turns.
const DRIVE: f64 = 80.0 / 1.5 + 6.0 * 3.0 + 4.0 * 2.0;

/// A one-way loop of 30 by 10 m as LIF. Its nodes `1` and `4` are in the middle of its long sides.
pub(crate) fn layout() -> String {
    let corners = [[0, 0], [15, 0], [30, 0], [30, 10], [15, 10], [0, 10]];
    lif(&corners, &[0, 1, 2, 3, 4, 5].map(|from| [from, (from + 1) % 6]))
}

/// A layout whose nodes are named by their numbers, and whose edges are `e0`, `e1` and so on.
pub(crate) fn lif(nodes: &[[i32; 2]], edges: &[[usize; 2]]) -> String {
    let users = json!([{"vehicleTypeId": "any"}]);
    let node = |(at, [x, y]): (usize, &[i32; 2])| json!({"nodeId": at.to_string(), "nodePosition": {"x": x, "y": y}, "vehicleTypeNodeProperties": users});
    let edge = |(at, ends): (usize, &[usize; 2])| {
        let (id, [from, to]) = (format!("e{at}"), ends.map(|node| node.to_string()));
        json!({"edgeId": id, "startNodeId": from, "endNodeId": to, "vehicleTypeEdgeProperties": users})
    };
    let nodes: Vec<_> = nodes.iter().enumerate().map(node).collect();
    let edges: Vec<_> = edges.iter().enumerate().map(edge).collect();
    let level = json!({"layoutId": "loop", "nodes": nodes, "edges": edges, "stations": []});
    json!({"metaInformation": {"lifVersion": "1.0.0"}, "layouts": [level]}).to_string()
}

/// The loop, with a pick and a drop that take these `seconds`.
fn on_loop([pick, drop]: [f64; 2], orders: Option<String>, mut options: Value) -> Shifts {
    let stations = format!("name,node,kind,seconds\nP,1,pick,{pick}\nD,4,drop,{drop}\n");
    let mut files = Files::new();
    let sheets = [("layout", layout()), ("vehicle", VEHICLE.into()), ("stations", stations)];
    for (name, text) in sheets.into_iter().chain(orders.map(|orders| ("orders", orders))) {
        (files, options[name]) = (files.with_file(name, text), name.into());
    }
    let request: PlanWarehouse = serde_json::from_value(options).unwrap();
    request.run(&mut files, &Watch::default()).unwrap()
}

/// The orders an hour of `robots` that are too few to meet: as simulated, and by hand.
pub(crate) fn free_loop(robots: u32, hours: f64) -> [f64; 2] {
    let run = on_loop([10.0; 2], None, json!({"robots": robots, "duration": 3600.0 * hours}));
    [run.study.tasks_per_hour.unwrap(), f64::from(robots) * 3600.0 / (DRIVE + 20.0)]
}

/// The most orders an hour with a drop of two minutes: as a study finds it, and by hand. Between two vehicles,
/// the first drives its length of 1 m clear in 2 s, and the second then takes 2.8 s for that metre.
pub(crate) fn full_station(hours: f64, runs: u32) -> [f64; 2] {
    let options = json!({"duration": 3600.0 * hours, "runs": runs, "no_experiments": true});
    [on_loop([10.0, 120.0], None, options).study.most_per_hour.unwrap(), 3600.0 / 124.8]
}

/// The mean lead time of so many `orders`, which come at random to one vehicle that is busy half the time: as
/// simulated, and by the Pollaczek-Khinchine formula for an M/G/1 queue.
pub(crate) fn random_arrivals(orders: u32) -> [f64; 2] {
    let (drop, spread, load) = (120.0, 0.5, 0.5);
    let (service, mut rng) = (DRIVE + drop, Rng::new(0));
    // One gap from each slice of the exponential distribution keeps the load exact.
    let mut gaps: Vec<_> =
        (0..orders).map(|at| (f64::from(at) + 0.5) / f64::from(orders)).collect();
    rng.shuffle(&mut gaps);
    let (mut sheet, mut now) = ("from,to,release (s)\n".to_owned(), 0.0);
    for gap in gaps {
        writeln!(sheet, "P,D,{now:.2}").unwrap();
        now -= gap.ln() * service / load;
    }
    let run = on_loop([0.0, drop], Some(sheet), json!({"robots": 1, "service_spread": spread}));
    let squared = service * service + (spread * drop) * (spread * drop);
    let wait = load / service * squared / (2.0 * (1.0 - load));
    [run.study.sizes[0].mean_lead_s.unwrap().mean, service + wait]
}

/// Of so many studies of one vehicle whose stations' times vary, those whose interval holds the true rate.
pub(crate) fn covered(studies: u64, runs: u32, hours: f64) -> usize {
    let truth = 3600.0 / (DRIVE + 60.0);
    let covers = |&seed: &u64| {
        let options = json!({"robots": 1, "duration": 3600.0 * hours, "runs": runs, "seed": seed,
            "service_spread": 0.5, "late": 0, "breakdown_rate": 0, "no_experiments": true});
        let study = on_loop([30.0; 2], None, options).study;
        let [low, high] = study.size(1).unwrap().tasks_per_hour.interval.unwrap();
        (low..=high).contains(&truth)
    };
    (0..studies).filter(covers).count()
}
