//! Rectangles that are square to the axes.

use glam::DVec2;

/// A rectangle of ground, in metres, as (x, z).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The north-west corner.
    pub min: DVec2,
    /// The south-east corner.
    pub max: DVec2,
}

impl Bounds {
    /// The rectangle between two corners.
    pub fn new(a: DVec2, b: DVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The square around a disc.
    pub fn around(centre: DVec2, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    /// The smallest rectangle that holds every point. Without points it touches nothing.
    pub fn of(points: &[DVec2]) -> Self {
        let empty = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.iter().fold(empty, |all, &point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    /// This rectangle with `margin` added on every side.
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The middle.
    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the two share any point.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        // One branch, which is nearly always not taken, in place of four that cannot be predicted.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(self, point: DVec2) -> bool {
        self.touches(Self { min: point, max: point })
    }

    /// All ground.
    pub const EVERYWHERE: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its width and its depth.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }

    pub fn corners(self) -> [DVec2; 4] {
        [self.min, DVec2::new(self.max.x, self.min.y), self.max, DVec2::new(self.min.x, self.max.y)]
    }
}
