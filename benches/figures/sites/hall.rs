//! A warehouse that is large enough for hundreds of vehicles.

use std::sync::Arc;

use anyhow::Result;
use gridtick::{Floor, Frame};
use gridtick_core::layout::{Body, StationKind, Vehicle};
use gridtick_lanes::{Wanted, lay};
use gridtick_roadmap::Roadmap;

const PIXEL: f64 = 0.1;
/// In metres, an aisle with its rack, and a block of racks with its cross aisle.
const PITCH: [f64; 2] = [7.0, 26.0];
const RACK: [f64; 2] = [2.0, 20.0];
const COUNT: [u32; 2] = [24, 4];
/// The open floor before the first block, and after the last.
const APRON: f64 = 12.0;

/// Blocks of racks with three picks on each face, between two rows of drops.
pub(super) fn roadmap() -> Result<Arc<Roadmap>> {
    let size = [
        f64::from(COUNT[0] + 1) * PITCH[0] - RACK[0],
        f64::from(COUNT[1] - 1) * PITCH[1] + RACK[1] + 2.0 * APRON,
    ];
    let [cols, rows] = size.map(|metres| (metres / PIXEL) as u32);
    let frame = Frame::new(&Floor::open(rows, cols)?, PIXEL, [0.0; 2], 0.0)?;
    let pixels = Floor::from_fn(rows, cols, |cell| {
        let [x, y] = frame.position(cell);
        x % PITCH[0] < PITCH[0] - RACK[0]
            || !(APRON..size[1] - APRON).contains(&y)
            || (y - APRON) % PITCH[1] > RACK[1]
    })?;
    let mut stations = Vec::new();
    let mut add = |kind, position, seconds| {
        stations.push(Wanted {
            name: format!("S{}", stations.len()),
            position,
            kind,
            seconds,
            facing: None,
        });
    };
    for east in (1..=COUNT[0]).map(|rack| f64::from(rack) * PITCH[0]) {
        for south in (0..COUNT[1]).map(|block| APRON + f64::from(block) * PITCH[1]) {
            for y in [0.25, 0.5, 0.75].map(|share| south + share * RACK[1]) {
                add(StationKind::Pick, [east - RACK[0] - 0.7, y], 15.0);
                add(StationKind::Pick, [east + 0.7, y], 15.0);
            }
        }
        add(StationKind::Drop, [east - 1.0, 1.0], 10.0);
        add(StationKind::Drop, [east - 1.0, size[1] - 1.0], 10.0);
    }
    let vehicles = vec![Vehicle::new(Body::Rectangle { length: 0.9, width: 0.6 }, 1.5)];
    Ok(Arc::new(Roadmap::new(lay(&pixels, &frame, &vehicles, &stations, &[])?, vehicles)?))
}
