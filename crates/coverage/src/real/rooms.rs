//! A map's rooms, numbered alike for a robot of any size.

use std::collections::VecDeque;

use gridtick_core::budget::Clock;
use gridtick_core::grid::{Cell, Floor, Frame, RealCoverage};
use rustc_hash::FxHashMap;

use super::space::{Lattice, Point, Space, outlines};
use super::strokes::{self, UNLABELLED};

/// In metres: the radius of the robot that explores the map, and so half the narrowest door.
const PROBE: f64 = 0.125;
/// In metres. Rooms are parted on a grid of a quarter of this.
const GRAIN: f64 = 0.4;
/// In metres: how far a room spreads from where that robot's centre can be.
const SPREAD: f64 = 0.3;
/// In square metres. Where that centre has less space, there is a nook and no room.
const SMALLEST: f64 = 0.5;

/// The rooms of a floor. They count from 1, in the reading order of their first pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Rooms {
    pixels: Floor,
    frame: Frame,
    /// Each pixel's room, or 0.
    numbers: Vec<u16>,
    count: usize,
}

impl Rooms {
    /// The rooms of the floor that holds most of `places`, or else of the largest. `None` if the time is up.
    pub fn find(pixels: &Floor, frame: Frame, places: &[[f64; 2]], clock: &Clock) -> Option<Self> {
        let metre = frame.cell_size.recip();
        let probe = RealCoverage { margin: 0.0, ..RealCoverage::new(PROBE, PROBE, Vec::new()) };
        let space = Space::new(pixels, &probe, frame.cell_size);
        let lattice = Lattice::new(&space, clock)?;
        let mut rooms =
            Self { pixels: pixels.clone(), frame, numbers: vec![0; pixels.area()], count: 0 };
        let places =
            places.iter().map(|&place| frame.in_cells(place)).map(|[x, y]| Point::new(x, y));
        let Some(start) = lattice.default_start(places).and_then(|start| lattice.node(start))
        else {
            return Some(rooms);
        };
        let reach = lattice.reach(&space, start, clock)?;
        let mut walls = outlines(&space, &lattice, &reach, clock)?;
        for wall in &mut walls {
            wall.push(wall[0]);
        }
        let labels = strokes::rooms(
            (&lattice, &reach),
            &walls,
            [GRAIN * metre, space.radius, metre],
            clock,
        )?;

        let label = |cell: Cell| {
            let centre = Point::new(f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5);
            Some((cell, labels.at(centre)))
                .filter(|&(_, label)| label != UNLABELLED && reach.holds(&lattice, centre))
        };
        let (mut areas, mut meter) = (FxHashMap::<u32, f64>::default(), clock.meter());
        for (_, label) in pixels.cells().filter_map(label) {
            meter.count(4)?;
            *areas.entry(label).or_default() += frame.cell_size.powi(2);
        }
        let (mut numbers, mut pending) = (FxHashMap::default(), VecDeque::new());
        for (cell, label) in
            pixels.cells().filter_map(label).filter(|(_, label)| areas[label] >= SMALLEST)
        {
            meter.count(4)?;
            let next = (numbers.len() + 1).min(u16::MAX.into()) as u16;
            rooms.numbers[pixels.index(cell)] = *numbers.entry(label).or_insert(next);
            pending.push_back((cell, (SPREAD * metre).ceil() as u32));
        }
        while let Some((cell, steps)) = pending.pop_front() {
            meter.count(4)?;
            for (down, right) in [(-1, 0), (0, -1), (0, 1), (1, 0)] {
                let next = Cell::new(cell.row + down, cell.col + right);
                if steps > 0 && pixels.is_floor(next) && rooms.numbers[pixels.index(next)] == 0 {
                    rooms.numbers[pixels.index(next)] = rooms.numbers[pixels.index(cell)];
                    pending.push_back((next, steps - 1));
                }
            }
        }
        Some(Self { count: numbers.len().min(u16::MAX.into()), ..rooms })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The map's free pixels.
    pub fn pixels(&self) -> &Floor {
        &self.pixels
    }

    /// The room that a pixel is in.
    pub fn of(&self, cell: Cell) -> Option<usize> {
        let number = self.pixels.is_floor(cell).then(|| self.numbers[self.pixels.index(cell)]);
        number.filter(|&number| number > 0).map(usize::from)
    }

    /// The room that holds a point of the map's frame.
    pub fn at(&self, point: [f64; 2]) -> Option<usize> {
        self.of(self.frame.cell_at(point))
    }

    /// The pixels of the rooms with these `numbers`.
    pub fn floor_of(&self, numbers: &[usize]) -> Floor {
        self.pixels.with_free(
            self.numbers.iter().map(|&number| numbers.contains(&number.into())).collect(),
        )
    }

    /// Each room's pixel that is nearest to its centre of area.
    pub fn middles(&self) -> Vec<Cell> {
        let inside = || self.pixels.cells().filter_map(|cell| Some((self.of(cell)? - 1, cell)));
        let point = |cell: Cell| Point::new(cell.col.into(), cell.row.into());
        let mut sums = vec![(Point::default(), 0.0_f64); self.count];
        for (room, cell) in inside() {
            sums[room] = (sums[room].0 + point(cell), sums[room].1 + 1.0);
        }
        let mut best = vec![(f64::MAX, Cell::default()); self.count];
        for (room, cell) in inside() {
            let away = point(cell).distance(sums[room].0 * sums[room].1.recip());
            if away < best[room].0 {
                best[room] = (away, cell);
            }
        }
        best.into_iter().map(|(_, cell)| cell).collect()
    }
}
