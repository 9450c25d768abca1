//! The parts of the floor that are one-way.

use gridtick_core::layout::SMOOTH_BEND;
use gridtick_core::{Error, Result};
use gridtick_search::plane::{Point, steps};

use crate::space::Space;

/// A rectangle in which nothing drives against `way`.
pub(crate) struct OneWay {
    centre: Point,
    /// The direction of one side.
    axis: Point,
    /// Half its sides, along `axis` and across it.
    half: Point,
    way: Point,
}

/// An aisle that is given as a line reaches walls up to this many gaps away. With none, it is on open floor.
const WIDEST: f64 = 6.0;

impl OneWay {
    /// The rectangle between two corners, which has a side along `axis`. It is `None` if it has no floor.
    pub(crate) fn new(
        space: &Space,
        [from, to]: [Point; 2],
        axis: Point,
        way: Point,
    ) -> Option<Self> {
        let (gap, diagonal) = (space.fleet.gap, to - from);
        let is_line = diagonal.cross(way).abs() < space.pixel;
        let axis = if is_line { way } else { axis };
        let half = (diagonal * 0.5).on_axes(axis);
        let half = Point::new(half.x.abs(), half.y.abs());
        let mut aisle = Self { centre: (from + to) * 0.5, axis, half, way };
        if is_line {
            let [start, end] = [-half.x, half.x].map(|along| aisle.centre + way * along);
            let step = (space.fleet.width / 2.0).max(half.x / 500.0);
            let on_floor: Vec<_> =
                steps(start, end, step).filter(|&at| space.is_floor(at)).collect();
            let [left, right] = [-way.across(), way.across()].map(|side| {
                let to_wall = |&at: &Point| {
                    let mut ray = steps(at, at + side * (WIDEST * gap), space.pixel);
                    ray.find(|&point| !space.is_floor(point))
                        .map_or(f64::MAX, |wall| wall.distance(at))
                };
                let mut widths: Vec<_> = on_floor.iter().map(to_wall).collect();
                widths.sort_by(f64::total_cmp);
                widths
                    .get(widths.len() / 2)
                    .map(|&width| if width < f64::MAX { width } else { gap })
            });
            let (left, right) = (left?, right?);
            aisle.centre = aisle.centre + way.across() * ((right - left) / 2.0);
            aisle.half.y = f64::midpoint(left, right);
            return Some(aisle);
        }
        let has_floor = (0..space.rows).any(|row| {
            let y = (row as f64 + 0.5) * space.pixel;
            aisle.span(Point::new(0.0, y), Point::new(1.0, 0.0)).is_some_and(|[first, last]| {
                let cols = (first.max(0.0) / space.pixel) as i64
                    ..=(last.min(space.size().x) / space.pixel) as i64;
                cols.into_iter().any(|col| space.is_free(col, row as i64))
            })
        });
        has_floor.then_some(aisle)
    }

    /// How far from `origin` the line in the direction `way` enters it, and leaves it.
    fn span(&self, origin: Point, way: Point) -> Option<[f64; 2]> {
        let (from, way) = ((origin - self.centre).on_axes(self.axis), way.on_axes(self.axis));
        let [mut first, mut last] = [f64::MIN, f64::MAX];
        for (from, way, half) in [(from.x, way.x, self.half.x), (from.y, way.y, self.half.y)] {
            if way.abs() > 1e-12 {
                let [a, b] = [(-half - from) / way, (half - from) / way];
                [first, last] = [first.max(a.min(b)), last.min(a.max(b))];
            } else if from.abs() > half {
                return None;
            }
        }
        (first <= last).then_some([first, last])
    }

    /// The part of a line on which it runs against this aisle. A lane that is nearly square to it only crosses it.
    pub(crate) fn bars(&self, origin: Point, way: Point) -> Option<[f64; 2]> {
        (way.dot(self.way) < -SMOOTH_BEND.sin()).then(|| self.span(origin, way))?
    }

    /// Whether one may drive straight between two points.
    pub(crate) fn allows(&self, from: Point, to: Point) -> bool {
        self.bars(from, from.towards(to))
            .is_none_or(|[first, last]| last < 0.0 || first > from.distance(to))
    }

    /// Refuses two aisles that run opposite ways where the middle of one is.
    pub(crate) fn check_all(aisles: &[Self]) -> Result<()> {
        for (later, aisle) in aisles.iter().enumerate() {
            let opposes = |other: &Self| {
                let covers = |a: &Self, b: &Self| {
                    a.span(b.centre, b.way).is_some_and(|[first, last]| first < 0.0 && last > 0.0)
                };
                aisle.way.dot(other.way) < -0.9 && (covers(aisle, other) || covers(other, aisle))
            };
            if let Some(earlier) = aisles[..later].iter().position(opposes) {
                let cause = format!(
                    "one-way aisles {} and {} run opposite ways over the same floor",
                    earlier + 1,
                    later + 1
                );
                return Err(Error::new(cause));
            }
        }
        Ok(())
    }
}
