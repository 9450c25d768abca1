//! Lanes held to plain sampling of the body on pixels, and to the roadmap that vehicles drive on.

mod cases;
mod random;

use gridtick_core::Result;
use gridtick_core::grid::{Cell, Floor, Frame};
use gridtick_core::layout::{
    Body, Layout, Placement, SMOOTH_BEND, StationKind, Turning, Vehicle, bearing, distance, wrap,
};
use gridtick_roadmap::{Roadmap, Step};

use crate::{Aisle, Wanted, lay};

/// A map, and a fleet to lay lanes for.
struct Case {
    pixels: Floor,
    frame: Frame,
    vehicles: Vec<Vehicle>,
    stations: Vec<Wanted>,
    one_way: Vec<Aisle>,
}

fn cart() -> Vehicle {
    Vehicle::new(Body::Rectangle { length: 0.9, width: 0.6 }, 1.5)
}

fn station(name: &str, position: [f64; 2]) -> Wanted {
    Wanted { name: name.into(), position, kind: StationKind::Any, seconds: 5.0, facing: None }
}

impl Case {
    /// A floor of `size` metres in pixels of 5 cm, with its corner at 0, 0.
    fn new(size: [f64; 2], is_floor: impl Fn([f64; 2]) -> bool) -> Self {
        let [cols, rows] = size.map(|metres| (metres / 0.05).round() as u32);
        let frame = Frame::new(&Floor::open(rows, cols).unwrap(), 0.05, [0.0; 2], 0.0).unwrap();
        let pixels = Floor::from_fn(rows, cols, |cell| is_floor(frame.position(cell))).unwrap();
        Self { pixels, frame, vehicles: vec![cart()], stations: Vec::new(), one_way: Vec::new() }
    }

    fn with(mut self, positions: &[[f64; 2]]) -> Self {
        self.stations =
            (0..).zip(positions).map(|(number, &at)| station(&format!("S{number}"), at)).collect();
        self
    }

    /// The layout, once all that it promises has been checked.
    fn lay(&self) -> Result<Layout> {
        let layout = lay(&self.pixels, &self.frame, &self.vehicles, &self.stations, &self.one_way)?;
        let roadmap = Roadmap::new(layout.clone(), self.vehicles.clone()).unwrap();
        for (wanted, station) in self.stations.iter().zip(&layout.stations) {
            assert_eq!(
                (&station.name, layout.nodes[station.nodes[0]].position),
                (&wanted.name, wanted.position)
            );
        }
        for (kind, vehicle) in self.vehicles.iter().enumerate() {
            for (id, station) in layout.stations.iter().enumerate() {
                assert!(roadmap.reaches(kind, id), "{} is not reached", station.name);
            }
            self.check_body(&layout, vehicle.outline());
        }
        self.check_bays(&roadmap);
        Ok(layout)
    }

    /// Whether no sample of `body` at this place is off the floor.
    fn holds(&self, body: Body, position: [f64; 2], yaw: f64) -> bool {
        let ([length, width], (sin, cos)) = (body.sides(), (yaw - self.frame.yaw).sin_cos());
        let ([x, y], pixel) = (self.frame.in_cells(position), self.frame.cell_size);
        let spread = |side: f64| {
            let count = (side / pixel * 1.5).ceil();
            (0..=count as u32).map(move |index| (f64::from(index) / count - 0.5) * side)
        };
        spread(length).flat_map(|ahead| spread(width).map(move |left| (ahead, left))).all(
            |(ahead, left)| {
                // A disc's samples are drawn in to its rim.
                let scale = if let Body::Disc { radius } = body {
                    (radius / ahead.hypot(left)).min(1.0)
                } else {
                    1.0
                } / pixel;
                let (right, up) =
                    ((ahead * cos - left * sin) * scale, (ahead * sin + left * cos) * scale);
                self.pixels.is_floor(Cell::new((y - up).floor() as i32, (x + right).floor() as i32))
            },
        )
    }

    /// Samples the body along each edge, through each bend, and round each node that allows a turn.
    fn check_body(&self, layout: &Layout, body: Body) {
        let swing = |at: [f64; 2], from: f64, angle: f64| {
            let count = (angle.abs() / 0.06).ceil().max(1.0);
            for yaw in (0..=count as u32).map(|index| from + angle * f64::from(index) / count) {
                assert!(self.holds(body, at, yaw), "it cannot swing at {at:?}");
            }
        };
        for edge in &layout.edges {
            let legs: Vec<_> = layout.segments(edge).collect();
            for metres in
                (0..(layout.length(edge) / 0.2) as u32).map(|index| f64::from(index) * 0.2)
            {
                let Placement { position, yaw, .. } = layout.along(edge, metres, false);
                assert!(self.holds(body, position, yaw), "it does not fit at {position:?}");
            }
            let onward = layout
                .edges
                .iter()
                .filter(|next| next.from == edge.to)
                .filter_map(|next| layout.segments(next).next());
            let last = legs[legs.len() - 1];
            for (before, after) in
                legs.windows(2).map(|two| (two[0], two[1])).chain(onward.map(|next| (last, next)))
            {
                let yaw = bearing(before[0], before[1]);
                let bend = wrap(bearing(after[0], after[1]) - yaw);
                swing(before[1], yaw, if bend.abs() <= SMOOTH_BEND { bend } else { 0.0 });
            }
        }
        let circle = Body::Disc { radius: body.turning_radius() };
        for node in layout.nodes.iter().filter(|node| node.turning != Turning::None) {
            assert!(
                self.holds(circle, node.position, 0.0),
                "it cannot turn at {:?}",
                node.position
            );
        }
    }

    /// A vehicle in an added bay is in the way of no straight lane.
    fn check_bays(&self, roadmap: &Roadmap) {
        let layout = roadmap.layout();
        for bay in self.stations.len()..layout.stations.len() {
            let dock = roadmap.docks(0, bay).next().unwrap();
            let touched = roadmap.conflicts(roadmap.pose(dock).shape);
            for step in roadmap.moves().iter().filter(|step| touched.contains(&step.shape)) {
                if let Step::Drive { edge, .. } = step.step {
                    assert!(
                        !layout.edges[edge].via.is_empty(),
                        "the bay at {:?} blocks {:?}",
                        roadmap.pose(dock).at,
                        layout.points(&layout.edges[edge]).collect::<Vec<_>>()
                    );
                }
            }
        }
    }
}

/// Where the edges cross the line at `x`, with whether each runs east there.
fn crossings(layout: &Layout, x: f64) -> Vec<(f64, bool)> {
    let legs = layout.edges.iter().flat_map(|edge| layout.segments(edge));
    let across =
        legs.filter(|[from, to]| (from[0] < x) != (to[0] < x) && distance(*from, *to) > 0.0);
    across
        .map(|[from, to]| {
            (from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0]), from[0] < to[0])
        })
        .collect()
}
