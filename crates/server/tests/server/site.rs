//! A small site with a bit of everything.

use std::f64::consts::FRAC_PI_2;

use gridtick_core::layout::{
    Battery, Block, BlockKind, Body, Edge, Layout, Level, Node, Station, StationKind, Vehicle,
};

/// ```text
///         C           P
///   D --- n5 --------- n4 --- )      A and B are picks, and D and E are drops.
///   |     |            |       )     C is a charger, and P and Q are for parking.
///   n0 -- n1 -- door - n2 -- n3      Every lane is two-way, and one vehicle wide.
///   Q     A            B      E
/// ```
pub(crate) fn layout() -> Layout {
    let places = [
        ("n0", 0.0, 0.0),
        ("n1", 6.0, 0.0),
        ("n2", 14.0, 0.0),
        ("n3", 20.0, 0.0),
        ("n4", 14.0, 6.0),
        ("n5", 6.0, 6.0),
        ("D", 0.0, 6.0),
        ("A", 6.0, -4.0),
        ("B", 14.0, -4.0),
        ("E", 20.0, -4.0),
        ("Q", 0.0, -4.0),
        ("C", 6.0, 10.0),
        ("P", 14.0, 10.0),
    ];
    let nodes =
        places.map(|(id, x, y)| Node { id: id.into(), position: [x, y], ..Node::default() });
    let pairs = [
        (0, 1),
        (1, 2),
        (2, 3),
        (3, 4),
        (4, 5),
        (5, 6),
        (6, 0),
        (1, 5),
        (2, 4),
        (1, 7),
        (2, 8),
        (3, 9),
        (0, 10),
        (5, 11),
        (4, 12),
    ];
    let arc = |step: u8| f64::from(step) * FRAC_PI_2 / 30.0;
    let arc: Vec<_> =
        (1..30).map(arc).map(|angle| [14.0 + 6.0 * angle.cos(), 6.0 * angle.sin()]).collect();
    let edge = |(from, to): (usize, usize)| Edge {
        id: format!("{}-{}", nodes[from].id, nodes[to].id),
        from,
        to,
        via: match (from, to) {
            (3, 4) => arc.clone(),
            (4, 3) => arc.iter().rev().copied().collect(),
            _ => Vec::new(),
        },
        seconds: if from + to == 3 && from * to == 2 { 2.0 } else { 0.0 },
        ..Edge::default()
    };
    let station = |(node, kind): (usize, StationKind)| Station {
        name: nodes[node].id.clone(),
        nodes: vec![node],
        kind,
        seconds: 3.0,
    };
    let kinds = [
        StationKind::Drop,
        StationKind::Pick,
        StationKind::Pick,
        StationKind::Drop,
        StationKind::Park,
        StationKind::Charger,
        StationKind::Park,
    ];
    Layout {
        name: "yard".into(),
        levels: vec![Level { name: "floor".into(), ..Level::default() }],
        edges: pairs
            .into_iter()
            .flat_map(|(from, to)| [(from, to), (to, from)])
            .map(edge)
            .collect(),
        stations: (6..).zip(kinds).map(station).collect(),
        blocks: vec![Block {
            name: "gate".into(),
            kind: BlockKind::Door,
            nodes: Vec::new(),
            edges: vec![2, 3],
        }],
        nodes: nodes.into(),
    }
}

pub(crate) fn vehicles() -> Vec<Vehicle> {
    let battery = Some(Battery { hours: 2.0, charge_hours: 0.1, idle_hours: None });
    vec![Vehicle { battery, ..Vehicle::new(Body::Rectangle { length: 0.9, width: 0.6 }, 1.5) }]
}
