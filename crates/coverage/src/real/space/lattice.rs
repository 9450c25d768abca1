//! A fine grid of the places where the robot fits, and the part of it that the robot can get to.
//!
//! A pixel's side is an even number of steps. So the narrowest point of every gap is a node, and the
//! robot fits between two neighbouring nodes if it fits on both.

use gridtick_core::budget::Clock;
use gridtick_core::grid::{Bits, Cell, Floor};
use gridtick_core::limits;

use super::{HAIR, Obstacles, Point, Space};

/// The fewest steps in the robot's radius, as far as memory allows.
const STEPS_A_RADIUS: f64 = 5.0;
const MOST_STEPS_A_PIXEL: u64 = 16;
/// The longest hop through a slanted gap, in steps along each axis.
const LONGEST_HOP: usize = 6;

pub(crate) struct Lattice {
    /// A cell for each node, which is floor where the robot fits. Those on the border never are.
    nodes: Floor,
    /// The distance between neighbouring nodes.
    pub(crate) step: f64,
}

/// The nodes that a robot can get to.
#[derive(Clone)]
pub(crate) struct Reach {
    pub(crate) nodes: Bits,
    /// Straight lines that join nodes through gaps too tight for steps along the axes.
    pub(super) hops: Vec<[Point; 2]>,
}

impl Lattice {
    /// The image must have at most a quarter of the pixels that a floor may have cells.
    pub(crate) fn new(space: &Space, clock: &Clock) -> Option<Self> {
        let size =
            |steps: u64| [space.walls.rows, space.walls.cols].map(|side| side as u64 * steps + 1);
        let mut steps =
            (2 * (STEPS_A_RADIUS / 2.0 / space.radius).ceil() as u64).min(MOST_STEPS_A_PIXEL);
        while steps > 2 && size(steps).iter().product::<u64>() > limits::FLOOR_CELLS / 4 {
            steps -= 2;
        }
        let [rows, cols] = size(steps).map(|side| side as usize);
        let mut fitting = Bits::zeros(rows * cols);
        fitting.fill(0..rows * cols, true);
        for obstacles in space.obstacles() {
            close_near(obstacles, steps as usize, &mut fitting, clock)?;
        }
        let nodes = Floor::open(rows as u32, cols as u32).ok()?.with_free(fitting);
        Some(Self { nodes, step: (steps as f64).recip() })
    }

    pub(crate) fn cols(&self) -> usize {
        self.nodes.cols() as usize
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.area()
    }

    pub(crate) fn point(&self, node: usize) -> Point {
        Point::new((node % self.cols()) as f64, (node / self.cols()) as f64) * self.step
    }

    /// The node that is nearest to `point`, if that is on the image.
    pub(crate) fn node(&self, point: Point) -> Option<usize> {
        let cell =
            Cell::new((point.y / self.step + 0.5) as i32, (point.x / self.step + 0.5) as i32);
        self.nodes.contains(cell).then(|| self.nodes.index(cell))
    }

    /// The nodes above, to the right, below and to the left of one that is not on the border.
    pub(super) fn neighbours(&self, node: usize) -> [usize; 4] {
        [node - self.cols(), node + 1, node + self.cols(), node - 1]
    }

    /// The first of the `likely` nodes, which are in reading order, in the connected part that has most
    /// of them. If the robot fits on none, it is the first node of the largest part.
    pub(crate) fn default_start(&self, likely: impl Iterator<Item = Point>) -> Option<Point> {
        let cells = likely.filter_map(|point| self.node(point)).map(|node| self.nodes.cell(node));
        let cells: Vec<_> = cells.filter(|&cell| self.nodes.is_floor(cell)).collect();
        // A part's number is the place of its first cell.
        let mut counts = vec![0; cells.len()];
        self.nodes.regions_of(&cells).into_iter().for_each(|part| counts[part as usize] += 1);
        let best =
            (0..cells.len()).rev().max_by_key(|&first| counts[first]).map(|first| cells[first]);
        best.or_else(|| self.nodes.default_start()).map(|cell| self.point(self.nodes.index(cell)))
    }

    /// The node nearest to `point` on which the robot fits.
    pub(crate) fn nearest(&self, point: Point) -> Option<Point> {
        let all = self.nodes.cells().map(|cell| self.point(self.nodes.index(cell)));
        all.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// The nearest of the nodes about `point` to which the robot can drive straight.
    pub(crate) fn anchor(&self, space: &Space, point: Point) -> Option<usize> {
        let about = (0..25).map(|k| Point::new(f64::from(k % 5 - 2), f64::from(k / 5 - 2)));
        let mut about: Vec<_> =
            about.filter_map(|offset| self.node(point + offset * self.step)).collect();
        about.retain(|&node| self.nodes.is_floor(self.nodes.cell(node)));
        about.sort_by(|&a, &b| {
            self.point(a).distance(point).total_cmp(&self.point(b).distance(point))
        });
        about.into_iter().find(|&node| space.fits(point, self.point(node)))
    }

    /// All that the robot can get to from the node `start`.
    pub(crate) fn reach(&self, space: &Space, start: usize, clock: &Clock) -> Option<Reach> {
        let (mut unreached, cols) = (self.nodes.free_bits(), self.cols());
        let (mut hops, mut runs, mut meter) = (Vec::new(), Vec::new(), clock.meter());
        self.nodes.flood(&mut unreached, start, |run| runs.push(run));
        while let Some(run) = runs.pop() {
            meter.count(run.len())?;
            let (row, left, right) = (run.start / cols, run.start % cols, (run.end - 1) % cols);
            for other in
                row.saturating_sub(LONGEST_HOP)..(row + LONGEST_HOP + 1).min(self.len() / cols)
            {
                let mut at = other * cols + left.saturating_sub(LONGEST_HOP);
                let end = other * cols + (right + LONGEST_HOP + 1).min(cols);
                while let Some(node) = unreached.first(at..end, true) {
                    let (col, to) = (node % cols, self.point(node));
                    let beside =
                        col.saturating_sub(LONGEST_HOP).max(left)..=(col + LONGEST_HOP).min(right);
                    let mut froms = beside.map(|col| self.point(row * cols + col));
                    if let Some(from) = froms.find(|&from| space.fits(from, to)) {
                        hops.push([from, to]);
                        self.nodes.flood(&mut unreached, node, |run| runs.push(run));
                    }
                    at = node + 1;
                }
            }
        }
        let mut nodes = self.nodes.free_bits();
        nodes.retain(&unreached, false);
        Some(Reach { nodes, hops })
    }
}

impl Reach {
    pub(crate) fn holds(&self, lattice: &Lattice, point: Point) -> bool {
        lattice.node(point).is_some_and(|node| self.nodes.get(node))
    }
}

/// Clears the nodes of `fitting` that are too near to `obstacles`. A pixel's side has so many `steps`.
fn close_near(
    obstacles: &Obstacles,
    steps: usize,
    fitting: &mut Bits,
    clock: &Clock,
) -> Option<()> {
    let (scale, radius, cols) = (steps as f64, obstacles.radius - HAIR, obstacles.cols * steps + 1);
    let runs: Vec<_> = (0..obstacles.rows).map(|row| obstacles.free_runs(row)).collect();
    let mut meter = clock.meter();
    for row in 0..=obstacles.rows * steps {
        let (y, first) = (row as f64 / scale, row * cols);
        if obstacles.is_closed && (y < radius || y + radius >= obstacles.rows as f64) {
            fitting.fill(first..first + cols, false);
            continue;
        }
        // Each row of pixels within reach closes all but its free runs.
        for (pixel_row, runs) in
            runs.iter().enumerate().take((y + radius) as usize + 1).skip((y - radius) as usize)
        {
            meter.count(runs.len() + cols / 64)?;
            let gap = (pixel_row as f64 - y).max(y - pixel_row as f64 - 1.0).max(0.0);
            let inset =
                (((radius * radius - gap * gap).max(0.0).sqrt() * scale).ceil() as usize).max(1);
            let inset_at =
                |is_border: bool| if is_border && !obstacles.is_closed { 0 } else { inset };
            let mut closed_from = 0;
            for &(left, right) in runs {
                let (left, before_right) =
                    (left * steps + inset_at(left == 0), inset_at(right == obstacles.cols));
                if left + before_right <= right * steps {
                    fitting.fill(first + closed_from..first + left, false);
                    closed_from = right * steps - before_right + 1;
                }
            }
            fitting.fill(first + closed_from..first + cols, false);
        }
    }
    Some(())
}
