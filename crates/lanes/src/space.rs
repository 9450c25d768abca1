//! Where the vehicles fit among a map's pixels.

use gridtick_core::grid::{Bits, Floor};
use gridtick_core::layout::Body;
use gridtick_core::{Result, limits};
use gridtick_search::plane::{Capsule, Point, bounds};

use crate::clearance::nearest_walls;
use crate::fleet::Fleet;

/// In metres. Points that are nearer than this become one node, so each test leaves this much to spare.
pub(crate) const SNAP: f64 = 0.0011;

/// A map's pixels, and the fleet among them.
pub(crate) struct Space {
    pub(crate) fleet: Fleet,
    /// A pixel's side.
    pub(crate) pixel: f64,
    pub(crate) cols: usize,
    pub(crate) rows: usize,
    free: Bits,
    nearest: Vec<[i16; 2]>,
}

impl Space {
    pub(crate) fn new(pixels: &Floor, pixel: f64, fleet: Fleet) -> Result<Self> {
        limits::check_floor(pixels.rows().into(), pixels.cols().into())?;
        limits::check_memory(8.0 * pixels.area() as f64, "lay lanes", "crop the map")?;
        let (cols, rows, free) =
            (pixels.cols() as usize, pixels.rows() as usize, pixels.free_bits());
        Ok(Self { fleet, pixel, cols, rows, nearest: nearest_walls(&free, cols, rows), free })
    }

    /// The image's bottom-right corner.
    pub(crate) fn size(&self) -> Point {
        Point::new(self.cols as f64, self.rows as f64) * self.pixel
    }

    /// The square metres of floor.
    pub(crate) fn area(&self) -> f64 {
        self.free.count() as f64 * self.pixel * self.pixel
    }

    #[inline]
    pub(crate) fn is_free(&self, col: i64, row: i64) -> bool {
        let (col, row) = (col as usize, row as usize);
        col < self.cols && row < self.rows && self.free.get(row * self.cols + col)
    }

    pub(crate) fn is_floor(&self, point: Point) -> bool {
        self.is_free((point.x / self.pixel).floor() as i64, (point.y / self.pixel).floor() as i64)
    }

    /// A pixel's corner, and the nearest point of a wall to it.
    #[inline]
    pub(crate) fn corner(&self, col: usize, row: usize) -> [Point; 2] {
        let [across, down] = self.nearest[row * (self.cols + 1) + col];
        let corner = Point::new(col as f64, row as f64);
        [corner * self.pixel, (corner + Point::new(across.into(), down.into())) * self.pixel]
    }

    /// The distance from `point` to a wall, or up to a pixel and a half less. It is exact on a corner.
    #[inline]
    pub(crate) fn clearance(&self, point: Point) -> f64 {
        let (x, y) = (point.x / self.pixel, point.y / self.pixel);
        let (col, row) = (((x + 0.5) as usize).min(self.cols), ((y + 0.5) as usize).min(self.rows));
        let [across, down] = self.nearest[row * (self.cols + 1) + col].map(f64::from);
        let (right, below) = (x - col as f64, y - row as f64);
        ((across * across + down * down).sqrt() - (right * right + below * below).sqrt())
            * self.pixel
    }

    /// Whether a disc can slide between two points.
    pub(crate) fn has_room(&self, from: Point, to: Point, radius: f64) -> bool {
        if self.clearance((from + to) * 0.5) > radius + SNAP + from.distance(to) / 2.0 {
            return true;
        }
        let scale = self.pixel.recip();
        let shape = Capsule::new(from * scale, to * scale, (radius + SNAP) * scale);
        self.is_clear(shape.heights(), |row| shape.span(row, row + 1.0))
    }

    pub(crate) fn can_turn(&self, point: Point) -> bool {
        self.has_room(point, point, self.fleet.radius)
    }

    /// Whether every kind can stand on `point`, facing `way`.
    pub(crate) fn can_stand(&self, point: Point, way: Point) -> bool {
        self.fits_turned(point, point, way, 0.0)
    }

    /// Whether every kind can drive straight between two points.
    pub(crate) fn fits(&self, from: Point, to: Point) -> bool {
        from.is_at(to) || self.fits_turned(from, to, from.towards(to), 0.0)
    }

    /// Whether every kind can drive a curve, and swing from each of its lines to the next.
    pub(crate) fn fits_along(&self, points: &[Point]) -> bool {
        let ways: Vec<_> = points.windows(2).map(|leg| leg[0].towards(leg[1])).collect();
        // The swing at a point is covered by the two lines that meet there, half by each.
        (0..ways.len()).all(|leg| {
            let ends = [leg.saturating_sub(1), (leg + 1).min(ways.len() - 1)];
            let [before, after] = ends.map(|other| ways[leg].turn_to(ways[other]) / 2.0);
            let [from, to] = [points[leg], points[leg + 1]];
            self.fits_turned(from, to, ways[leg], 0.0)
                && self.fits_turned(from, from, ways[leg], before)
                && self.fits_turned(to, to, ways[leg], after)
        })
    }

    /// Whether every kind fits between two points while it faces within `swing` of `way`.
    fn fits_turned(&self, from: Point, to: Point, way: Point, swing: f64) -> bool {
        self.clearance((from + to) * 0.5) > self.fleet.radius + SNAP + from.distance(to) / 2.0
            || self.fleet.outlines.iter().all(|&outline| match outline {
                Body::Disc { radius } => self.has_room(from, to, radius),
                Body::Rectangle { length, width } => {
                    let ahead = way * (f64::midpoint(length, width * swing) + SNAP);
                    let aside = way.across() * (f64::midpoint(width, length * swing) + SNAP);
                    let [back, front] = [from - ahead, to + ahead];
                    self.holds([back - aside, front - aside, front + aside, back + aside])
                }
            })
    }

    /// Whether a convex shape with these corners is all on floor.
    fn holds(&self, corners: [Point; 4]) -> bool {
        let corners = corners.map(|corner| corner * self.pixel.recip());
        let [low, high] = bounds(corners);
        self.is_clear((low.y, high.y), |row| {
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            for side in 0..4 {
                let (a, b) = (corners[side], corners[(side + 1) % 4]);
                if a.y.max(b.y) >= row && a.y.min(b.y) <= row + 1.0 {
                    for end in [a, b] {
                        let rise = end.y.clamp(row, row + 1.0) - end.y;
                        let x = end.x
                            + if rise == 0.0 { 0.0 } else { rise * (b.x - a.x) / (b.y - a.y) };
                        (left, right) = (left.min(x), right.max(x));
                    }
                }
            }
            (left, right)
        })
    }

    /// Whether a shape is all on floor, given its `heights` and its `span` in each row, in pixels.
    fn is_clear(&self, (top, bottom): (f64, f64), span: impl Fn(f64) -> (f64, f64)) -> bool {
        top >= 0.0
            && bottom < self.rows as f64
            && (top as usize..=bottom as usize).all(|row| {
                let ((left, right), first) = (span(row as f64), row * self.cols);
                left >= 0.0
                    && right < self.cols as f64
                    && self
                        .free
                        .first(first + left as usize..first + right as usize + 1, false)
                        .is_none()
            })
    }
}
