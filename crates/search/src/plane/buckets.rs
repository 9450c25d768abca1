//! Finding what lies near a point.

use rustc_hash::FxHashMap;

use super::Point;

/// Numbered things, filed by the square of the plane that they are in.
pub struct Buckets {
    side: f64,
    squares: FxHashMap<(i32, i32), Vec<u32>>,
}

impl Buckets {
    /// Files `points`, numbered from 0, in squares of `side`.
    pub fn new(side: f64, points: impl IntoIterator<Item = Point>) -> Self {
        let mut buckets = Self { side, squares: FxHashMap::default() };
        points.into_iter().enumerate().for_each(|(number, point)| buckets.add(number, point));
        buckets
    }

    /// Files one more.
    pub fn add(&mut self, number: usize, point: Point) {
        self.squares.entry(self.square(point)).or_default().push(number as u32);
    }

    /// All that is within a square's side of `point`, and some that is up to three times as far.
    pub fn near(&self, point: Point) -> impl Iterator<Item = usize> + '_ {
        let (x, y) = self.square(point);
        let squares = (0..9).filter_map(move |k| self.squares.get(&(x + k % 3 - 1, y + k / 3 - 1)));
        squares.flatten().map(|&number| number as usize)
    }

    fn square(&self, point: Point) -> (i32, i32) {
        ((point.x / self.side).floor() as i32, (point.y / self.side).floor() as i32)
    }
}
