//! The shape that a disc covers as it moves in a straight line.

use super::Point;

/// All that is within a radius of a segment.
pub struct Capsule {
    /// The end with the smaller y.
    top: Point,
    /// From `top` to the other end.
    way: Point,
    radius: f64,
    /// How far below the centre the disc's leftmost track is drawn.
    lean: f64,
    /// One over `way.y`.
    per_y: f64,
}

impl Capsule {
    /// What a disc of `radius` covers between two points.
    pub fn new(from: Point, to: Point, radius: f64) -> Self {
        let (top, way) = if from.y <= to.y { (from, to - from) } else { (to, from - to) };
        let lean = radius * way.x / way.length().max(f64::MIN_POSITIVE);
        Self { top, way, radius, lean, per_y: way.y.max(1e-12).recip() }
    }

    /// Its least and greatest y.
    pub fn heights(&self) -> (f64, f64) {
        (self.top.y - self.radius, self.top.y + self.way.y + self.radius)
    }

    /// Its least and greatest x between the heights `upper` and `lower`, where it must have some part.
    #[inline]
    pub fn span(&self, upper: f64, lower: f64) -> (f64, f64) {
        // Each side is farthest out at the height that it slopes towards.
        let (left_at, right_at) = if self.way.x > 0.0 { (upper, lower) } else { (lower, upper) };
        let disc = |height: f64| {
            let centre = self.top + self.way * ((height - self.top.y) * self.per_y).clamp(0.0, 1.0);
            let gap = (upper - centre.y).max(centre.y - lower).max(0.0);
            (centre.x, (self.radius * self.radius - gap * gap).max(0.0).sqrt())
        };
        let (left, right) = (disc(left_at - self.lean), disc(right_at + self.lean));
        (left.0 - left.1, right.0 + right.1)
    }
}
