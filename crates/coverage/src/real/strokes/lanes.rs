//! Parallel lanes over what the laps leave of a field.

use std::ops::Range;

use gridtick_core::budget::Clock;
use gridtick_core::random::Rng;

use super::fields::{Field, Fields};
use crate::real::space::{Point, Space, bounds};
use crate::real::{Dirt, Prices};

/// The offsets that are tried between one lane and the next.
const OFFSETS: usize = 24;
/// A lane is weighed in columns, this many to the tool's width.
const COLUMNS_A_TOOL: f64 = 4.0;
/// What it costs to get to a lane, in tools, besides half a turn.
const LANE_START: f64 = 0.6;
/// A lane stops this many tools short of its dirt, which the tool's front and the turn then sweep.
const SHORT_BY: f64 = 0.3;

/// A field's dirt on axes that run along its lanes.
struct Table {
    axis: Point,
    /// On those axes.
    corner: Point,
    /// The length of a column, and the width of a row.
    cell: Point,
    cols: usize,
    /// For each row and column, the dirty samples in that column's earlier rows. The sums wrap: only
    /// their differences over one strip are used, and a strip's column holds about a hundred samples.
    sums: Vec<u8>,
    sample_area: f64,
}

/// The ends of the lanes of every field, which are `pitch` apart. They are swept in `dirt`. With
/// `luck`, offsets that are nearly as good as the best may be taken.
pub(crate) fn lanes(
    space: &Space,
    fields: &Fields,
    dirt: &mut Dirt,
    (prices, pitch): (Prices, f64),
    mut luck: Option<&mut Rng>,
    clock: &Clock,
) -> Option<Vec<[Point; 2]>> {
    let mut lanes = Vec::new();
    for (label, field) in fields.all.iter().enumerate() {
        let mut best: Option<(f64, usize, usize)> = None;
        let new =
            |&axis| Table::new(fields, (label as u32, field), dirt, axis, (prices.tool, pitch));
        let tables: Vec<_> = field.directions.iter().map(new).collect();
        for (index, table) in tables.iter().enumerate() {
            for offset in 0..OFFSETS {
                clock.check()?;
                let worth: f64 = table.rows(offset).map(|row| table.stretches(row, prices).0).sum();
                let worth = worth + luck.as_mut().map_or(0.0, |rng| rng.unit() * prices.tool);
                if best.is_none_or(|best| worth > best.0) {
                    best = Some((worth, index, offset));
                }
            }
        }
        let Some((_, index, offset)) = best else { continue };
        let table = &tables[index];
        for row in table.rows(offset) {
            for stretch in table.stretches(row, prices).1 {
                for lane in table.drivable(space, row, stretch) {
                    let inward = lane[0].towards(lane[1]);
                    let short = (SHORT_BY * prices.tool).min(0.45 * lane[0].distance(lane[1]));
                    dirt.sweep(&lane);
                    lanes.push([lane[0] + inward * short, lane[1] - inward * short]);
                }
            }
        }
    }
    Some(lanes)
}

impl Table {
    fn new(
        fields: &Fields,
        (label, field): (u32, &Field),
        dirt: &Dirt,
        axis: Point,
        (tool, pitch): (f64, f64),
    ) -> Self {
        let cell = Point::new(tool / COLUMNS_A_TOOL, pitch / OFFSETS as f64);
        let around = Point::new(1.0, 1.0) * fields.labels.side;
        let [low, high] = bounds(field.centres.iter().map(|centre| centre.on_axes(axis)));
        let margin = around + Point::new(0.0, pitch);
        let (corner, size) = (low - margin, high - low + margin * 2.0);
        let (cols, rows) = ((size.x / cell.x) as usize + 1, (size.y / cell.y) as usize + 1);
        let mut sums = vec![0u8; (rows + 1) * cols];
        let ([low, high], per) =
            (bounds(field.centres.iter().copied()), [cell.x.recip(), cell.y.recip()]);
        dirt.each_dirty([low - around, high + around], |sample| {
            if fields.labels.at(sample) == label {
                let Point { x, y } = sample.on_axes(axis) - corner;
                sums[((y * per[1]) as usize + 1) * cols + (x * per[0]) as usize] += 1;
            }
        });
        (cols..sums.len())
            .for_each(|index| sums[index] = sums[index].wrapping_add(sums[index - cols]));
        Self { axis, corner, cell, cols, sums, sample_area: dirt.sample_area() }
    }

    /// The first row of each lane's strip.
    fn rows(&self, offset: usize) -> impl Iterator<Item = usize> + use<> {
        (offset..(self.sums.len() / self.cols).saturating_sub(OFFSETS)).step_by(OFFSETS)
    }

    /// The columns of a strip that are worth driving, and what that gains over leaving them dirty.
    fn stretches(&self, row: usize, prices: Prices) -> (f64, Vec<Range<usize>>) {
        let [before, after] =
            [row, row + OFFSETS].map(|row| &self.sums[row * self.cols..][..self.cols]);
        let start_price =
            LANE_START * prices.tool + std::f64::consts::PI * prices.turn + 2.0 * prices.stop;
        // The best worth so far if the robot is not driving, and if it has been since the column `first`.
        let (mut idle, mut driving, mut first) = (0.0, f64::MIN, 0);
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for col in 0..self.cols {
            if idle - start_price > driving {
                (driving, first) = (idle - start_price, col);
            }
            driving +=
                f64::from(after[col].wrapping_sub(before[col])) * self.sample_area * prices.dirt
                    - self.cell.x;
            if driving > idle {
                idle = driving;
                stretches.pop_if(|last| last.start == first);
                stretches.push(first..col + 1);
            }
        }
        (idle, stretches)
    }

    /// The parts of a stretch on which the robot fits.
    fn drivable(&self, space: &Space, row: usize, cols: Range<usize>) -> Vec<[Point; 2]> {
        let y = (row as f64 + OFFSETS as f64 / 2.0) * self.cell.y;
        let point = |col: usize| {
            (self.corner + Point::new(col as f64 * self.cell.x, y)).off_axes(self.axis)
        };
        let mut parts: Vec<[Point; 2]> = Vec::new();
        for col in cols.filter(|&col| space.fits(point(col), point(col + 1))) {
            match parts.last_mut() {
                Some(last) if last[1] == point(col) => last[1] = point(col + 1),
                _ => parts.push([point(col), point(col + 1)]),
            }
        }
        parts
    }
}
