//! A coarse grid of points over the map, on corners of its pixels.

use gridtick_search::plane::Point;

use crate::aisles::OneWay;
use crate::space::{SNAP, Space};

/// About how many cells the floor is given, unless they would be wider than half a vehicle.
const CELLS: f64 = 40_000.0;
/// The steps to a cell's neighbours.
const STEPS: [(isize, isize); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

#[derive(Default)]
pub(crate) struct Lattice {
    /// The distance between neighbours.
    pub(crate) step: f64,
    cols: usize,
    rows: usize,
    /// Whether a vehicle can turn on each cell, and anywhere on its way to a neighbour that is open too.
    pub(crate) is_open: Vec<bool>,
    /// The distance from each cell to a wall.
    pub(crate) clearance: Vec<f32>,
    /// For each cell, a bit for each of `STEPS` that a one-way aisle bars.
    barred: Vec<u8>,
    /// For each cell, the nearest station, if one is near enough to matter.
    nearest: Vec<u32>,
    stations: Vec<Point>,
}

impl Lattice {
    pub(crate) fn new(space: &Space, aisles: &[OneWay], stations: &[Point]) -> Self {
        let fleet = &space.fleet;
        let wanted = (space.area() / CELLS).sqrt().clamp(fleet.width / 12.0, fleet.width / 2.0);
        let pixels = ((wanted / space.pixel + 0.3) as usize).max(1);
        let (cols, rows) = (space.cols / pixels + 1, space.rows / pixels + 1);
        let step = pixels as f64 * space.pixel;
        let to_wall = |cell: usize| {
            let [corner, wall] = space.corner(cell % cols * pixels, cell / cols * pixels);
            corner.distance(wall) as f32
        };
        let clearance: Vec<_> = (0..cols * rows).map(to_wall).collect();
        let need = (fleet.radius + 2.0 * SNAP).hypot(step * 0.71);
        let is_open = clearance.iter().map(|&clearance| f64::from(clearance) > need).collect();
        let (barred, nearest) = (vec![0; cols * rows], vec![u32::MAX; cols * rows]);
        let stations = stations.to_vec();
        let mut lattice = Self { step, cols, rows, is_open, clearance, barred, nearest, stations };
        for station in 0..lattice.stations.len() {
            let at = lattice.stations[station];
            for cell in lattice.around(at, 2.5 * fleet.gap) {
                let point = lattice.point(cell);
                if point.distance(at) < lattice.to_station(cell, point) {
                    lattice.nearest[cell] = station as u32;
                }
            }
        }
        for cell in (0..lattice.len()).filter(|_| !aisles.is_empty()) {
            for (bit, (across, down)) in
                STEPS.into_iter().enumerate().filter(|_| lattice.is_open[cell])
            {
                let from = lattice.point(cell);
                let to = from + Point::new(across as f64, down as f64) * step;
                lattice.barred[cell] |=
                    u8::from(!aisles.iter().all(|aisle| aisle.allows(from, to))) << bit;
            }
        }
        lattice
    }

    pub(crate) fn len(&self) -> usize {
        self.cols * self.rows
    }

    #[inline]
    pub(crate) fn point(&self, cell: usize) -> Point {
        Point::new((cell % self.cols) as f64, (cell / self.cols) as f64) * self.step
    }

    /// The cell that is nearest to `point`.
    #[inline]
    pub(crate) fn cell(&self, point: Point) -> usize {
        let (col, row) =
            ((point.x / self.step + 0.5) as usize, (point.y / self.step + 0.5) as usize);
        row.min(self.rows - 1) * self.cols + col.min(self.cols - 1)
    }

    /// The cells of the square that reaches `reach` each way from `point`.
    pub(crate) fn around(&self, point: Point, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let (cols, reach) = (self.cols, Point::new(reach, reach));
        let (first, last) = (self.cell(point - reach), self.cell(point + reach));
        (first / cols..=last / cols)
            .flat_map(move |row| row * cols + first % cols..=row * cols + last % cols)
    }

    /// The distance from `point`, which is at `cell`, to the nearest station. It is huge if none is near.
    #[inline]
    pub(crate) fn to_station(&self, cell: usize, point: Point) -> f64 {
        self.stations.get(self.nearest[cell] as usize).map_or(f64::MAX, |at| at.distance(point))
    }

    /// Gives `visit` each open neighbour that may be driven to from an open cell, or from which it
    /// may be driven to, and the distance.
    #[inline]
    pub(crate) fn neighbours(
        &self,
        cell: usize,
        is_backwards: bool,
        mut visit: impl FnMut(usize, f64),
    ) {
        for (bit, &(across, down)) in STEPS.iter().enumerate() {
            // An open cell is never on the rim, as the outside is wall.
            let next = cell.wrapping_add_signed(down * self.cols as isize + across);
            if self.is_open.get(next) == Some(&true) {
                let bars = if is_backwards {
                    self.barred[next] >> (bit ^ 4)
                } else {
                    self.barred[cell] >> bit
                };
                if bars & 1 == 0 {
                    visit(
                        next,
                        self.step * if bit % 2 == 0 { 1.0 } else { std::f64::consts::SQRT_2 },
                    );
                }
            }
        }
    }

    /// The nearest open cell to `point` that a vehicle can drive straight to, within `reach`.
    pub(crate) fn entry(&self, space: &Space, point: Point, reach: f64) -> Option<usize> {
        let is_entry = |&cell: &usize| self.is_open[cell] && space.fits(point, self.point(cell));
        Some(self.cell(point)).filter(is_entry).or_else(|| {
            let mut cells: Vec<_> =
                self.around(point, reach).filter(|&cell| self.is_open[cell]).collect();
            cells.sort_by_key(|&cell| self.point(cell).distance(point).to_bits());
            cells.into_iter().find(is_entry)
        })
    }
}
