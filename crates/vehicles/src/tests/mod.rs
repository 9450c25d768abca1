//! Sites for the tests, and a run that is audited.

mod complete;
mod events;
mod runs;

use std::sync::Arc;

use gridtick_core::Search;
use gridtick_core::layout::{
    Body, Edge, Layout, Level, Node, Order, Run, Station, StationKind, Vehicle,
};
use gridtick_core::random::Rng;
use gridtick_roadmap::Roadmap;

use crate::{Demand, Scenario, simulate};

fn oblong() -> Vehicle {
    Vehicle::new(Body::Rectangle { length: 0.9, width: 0.6 }, 1.5)
}

fn join(layout: &mut Layout, from: usize, to: usize) {
    layout.edges.push(Edge { id: layout.edges.len().to_string(), from, to, ..Edge::default() });
}

/// A site with a node on each mark but `#`, and two-way lanes between neighbours. A capital is a station
/// with a time of 5 s, `p` is for parking and `c` is a charger. An arrow may be left only its own way.
fn site(rows: &[&str], spacing: f64) -> Layout {
    let mut layout = Layout { levels: vec![Level::default()], ..Layout::default() };
    let marks = (0..).zip(rows).flat_map(|(row, text)| {
        (0..).zip(text.chars()).map(move |(col, mark)| ([col, -row], mark))
    });
    let marks: Vec<([i32; 2], char)> = marks.filter(|&(_, mark)| mark != '#').collect();
    for (node, &([x, y], mark)) in marks.iter().enumerate() {
        let position = [x, y].map(|part| f64::from(part) * spacing);
        layout.nodes.push(Node { id: node.to_string(), position, ..Node::default() });
        let station = match mark {
            'A'..='Z' => Some((mark.to_string(), StationKind::Any)),
            'p' => Some((format!("p{node}"), StationKind::Park)),
            'c' => Some((format!("c{node}"), StationKind::Charger)),
            _ => None,
        };
        layout.stations.extend(station.map(|(name, kind)| Station {
            name,
            nodes: vec![node],
            kind,
            seconds: 5.0,
        }));
        for (other, &([to_x, to_y], _)) in marks.iter().enumerate() {
            let ways = [([1, 0], '>'), ([-1, 0], '<'), ([0, 1], '^'), ([0, -1], 'v')];
            if ways.iter().any(|&(way, arrow)| {
                way == [to_x - x, to_y - y] && (mark == arrow || !"<>^v".contains(mark))
            }) {
                join(&mut layout, node, other);
            }
        }
    }
    layout
}

/// A random tree on a grid, with nodes off their places, and a few more lanes that may be one-way.
fn narrow_site(rng: &mut Rng, nodes: usize) -> Layout {
    let mut layout = Layout { levels: vec![Level::default()], ..Layout::default() };
    let (spacing, mut cells) = (1.3 + 2.5 * rng.unit(), vec![[0i32, 0]]);
    while cells.len() < nodes {
        let from = if rng.chance(0.6) { cells.len() - 1 } else { rng.index(cells.len()) };
        let way = [[1, 0], [-1, 0], [0, 1], [0, -1]][rng.index(4)];
        let cell = [0, 1].map(|axis| cells[from][axis] + way[axis]);
        match cells.iter().position(|&known| known == cell) {
            None => {
                cells.push(cell);
                join(&mut layout, from, cells.len() - 1);
                join(&mut layout, cells.len() - 1, from);
            }
            Some(to)
                if rng.chance(0.04)
                    && !layout.edges.iter().any(|edge| (edge.from, edge.to) == (from, to)) =>
            {
                join(&mut layout, from, to);
            }
            Some(_) => {}
        }
    }
    let jitter = if rng.chance(0.5) { 0.0 } else { 0.25 };
    for (id, cell) in cells.iter().enumerate() {
        let position = cell.map(|part| (f64::from(part) + jitter * rng.unit()) * spacing);
        layout.nodes.push(Node { id: id.to_string(), position, ..Node::default() });
    }
    for node in rng.distinct(2 + nodes as u64 / 6, nodes as u64) {
        let (name, seconds) = (format!("S{node}"), rng.index(3) as f64 * 4.0);
        layout.stations.push(Station {
            name,
            nodes: vec![node as usize],
            kind: StationKind::Any,
            seconds,
        });
    }
    layout
}

fn random_vehicles(rng: &mut Rng) -> Vec<Vehicle> {
    let count = 1 + usize::from(rng.chance(0.25));
    let vehicle = |_| {
        let round = Vehicle::new(Body::Disc { radius: 0.25 + 0.3 * rng.unit() }, 0.7);
        Vehicle {
            reverse_speed: rng.chance(0.3).then_some(0.5),
            ..if rng.chance(0.5) { round } else { oblong() }
        }
    };
    (0..count).map(vehicle).collect()
}

fn roadmap(layout: Layout, vehicle: Vehicle) -> Arc<Roadmap> {
    Arc::new(Roadmap::new(layout, vec![vehicle]).unwrap())
}

/// Orders that are all known at the start, each as the letters of its stations.
fn orders(roadmap: &Roadmap, trips: &[&str]) -> Demand {
    let order = |(id, trip): (usize, &&str)| {
        let stops =
            trip.chars().map(|name| roadmap.layout().station_named(&name.to_string()).unwrap());
        Order { id: id.to_string(), stops: stops.collect(), ..Order::default() }
    };
    Demand::Orders(trips.iter().enumerate().map(order).collect())
}

#[track_caller]
fn audited(roadmap: &Arc<Roadmap>, scenario: &Scenario, search: &Search) -> Run {
    let run = simulate(roadmap, scenario, search).unwrap();
    let report = gridtick_audit::audit_run(&run).unwrap();
    assert!(report.is_valid(), "seed {}: {}", search.seed, report.findings[0].describe(&run));
    run
}

fn finished(run: &Run) -> usize {
    run.orders.iter().filter(|order| order.finished().is_some()).count()
}
