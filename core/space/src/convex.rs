//! Convex polygons. Cutting one with a straight line is quick and cannot fail, so planning uses them wherever it can.

use glam::DVec2;

use super::{Bounds, Segment};

/// Corners nearer than this, in metres, are one corner. Far above the rounding error at the world's edge.
const TOLERANCE: f64 = 1e-3;

/// The side of a line that its normal points to.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane {
    pub origin: DVec2,
    pub normal: DVec2,
}

impl HalfPlane {
    pub fn new(origin: DVec2, normal: DVec2) -> Self {
        Self { origin, normal }
    }

    /// How far inside `point` lies; negative outside.
    #[inline]
    pub fn depth(self, point: DVec2) -> f64 {
        (point - self.origin).dot(self.normal)
    }

    /// The side of a segment that its `perp` points to, from its middle.
    pub fn behind(side: Segment) -> Self {
        Self::new(side.at(0.5), side.direction().perp())
    }

    /// Whether both ends of `side` lie on its edge.
    pub fn holds(self, side: Segment) -> bool {
        const NEAR: f64 = 0.1;
        self.depth(side.from).abs().max(self.depth(side.to).abs()) < NEAR
    }

    pub fn advanced(self, distance: f64) -> Self {
        Self { origin: self.origin + self.normal * distance, ..self }
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// Corners in the order that puts the inside to the `perp` of each side. It may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Convex(Vec<DVec2>);

impl Convex {
    /// From corners in either order.
    pub fn new(corners: Vec<DVec2>) -> Self {
        let mut polygon = Self(corners);
        if polygon.area() < 0.0 {
            polygon.0.reverse();
        }
        polygon
    }

    /// The rectangle whose front side has its middle at `front`, reaching `depth` along the unit vector `inward`.
    pub fn rectangle(front: DVec2, inward: DVec2, width: f64, depth: f64) -> Self {
        let half = inward.perp() * (width / 2.0);
        let back = front + inward * depth;
        Self::new(vec![front + half, front - half, back - half, back + half])
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    pub fn sides(&self) -> impl Iterator<Item = Segment> + Clone {
        Segment::ring(&self.0)
    }

    /// The half-planes whose common part this polygon is, one for each side.
    pub fn planes(&self) -> impl Iterator<Item = HalfPlane> + Clone {
        self.sides().map(|side| HalfPlane::new(side.from, side.direction().perp()))
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(&self.0)
    }

    pub fn area(&self) -> f64 {
        self.sides().map(|side| (side.from - self.0[0]).perp_dot(side.to - self.0[0])).sum::<f64>() / 2.0
    }

    /// The mean of the corners.
    pub fn middle(&self) -> DVec2 {
        self.0[0] + self.0.iter().map(|&corner| corner - self.0[0]).sum::<DVec2>() / self.0.len() as f64
    }

    pub fn contains(&self, point: DVec2) -> bool {
        !self.0.is_empty() && self.sides().all(|side| (side.to - side.from).perp_dot(point - side.from) >= 0.0)
    }

    /// The distance from `point` to the nearest side; negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let distance = self.sides().map(|side| side.distance_to(point)).fold(f64::INFINITY, f64::min);
        if self.contains(point) { distance } else { -distance }
    }

    /// The least and the greatest depth of any corner in `plane`.
    pub fn span(&self, plane: HalfPlane) -> (f64, f64) {
        let depths = self.0.iter().map(|&corner| plane.depth(corner));
        depths.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), depth| (low.min(depth), high.max(depth)))
    }

    /// Where the line through `origin` along the unit vector `direction` enters and leaves, as distances along it.
    pub fn chord(&self, origin: DVec2, direction: DVec2) -> Option<(f64, f64)> {
        let mut enter = f64::NEG_INFINITY;
        let mut leave = f64::INFINITY;
        for plane in self.planes() {
            let depth = plane.depth(origin);
            let rate = plane.normal.dot(direction);
            if rate.abs() < 1e-6 {
                if depth < -TOLERANCE {
                    return None;
                }
            } else if rate > 0.0 {
                enter = enter.max(-depth / rate);
            } else {
                leave = leave.min(-depth / rate);
            }
        }
        (enter < leave && !self.0.is_empty()).then_some((enter, leave))
    }

    /// The part inside `plane`.
    pub fn cut(&self, plane: HalfPlane) -> Self {
        let mut kept = cut_ring(&self.0, plane);
        kept.dedup_by(|a, b| a.distance(*b) < TOLERANCE);
        if kept.len() > 1 && kept[0].distance(kept[kept.len() - 1]) < TOLERANCE {
            kept.pop();
        }
        if kept.len() < 3 { Self::default() } else { Self(kept) }
    }

    /// The part at least `margin` from every side.
    pub fn inset(&self, margin: f64) -> Self {
        self.planes().fold(self.clone(), |rest, plane| rest.cut(plane.advanced(margin)))
    }

    /// With every side moved out by a small `margin`.
    pub fn grown(&self, margin: f64) -> Self {
        let around =
            if self.is_empty() { Self::default() } else { Self(self.bounds().grown(margin).corners().to_vec()) };
        self.planes().fold(around, |rest, plane| rest.cut(plane.advanced(-margin)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the two share ground that is more than a hair wide.
    pub fn overlaps(&self, other: &Self) -> bool {
        let separates = |a: &Self, b: &Self| a.planes().any(|plane| b.span(plane).1 < TOLERANCE);
        !separates(self, other) && !separates(other, self)
    }

    /// The distance between the polygon and a segment; zero if they meet.
    pub fn gap_to(&self, segment: Segment) -> f64 {
        if self.contains(segment.from) {
            return 0.0;
        }
        self.sides().map(|side| side.gap_to(segment)).fold(f64::INFINITY, f64::min)
    }
}

/// The part of a ring that lies inside `plane`. Where that is several pieces, lines along the plane's edge join them.
pub fn cut_ring(ring: &[DVec2], plane: HalfPlane) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(ring.len() + 2);
    let mut to = ring.first().map_or(0.0, |&first| plane.depth(first));
    for side in Segment::ring(ring) {
        let from = std::mem::replace(&mut to, plane.depth(side.to));
        if from >= 0.0 {
            kept.push(side.from);
        }
        if (from >= 0.0) != (to >= 0.0) {
            kept.push(side.at(from / (from - to)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_is_as_exact_at_the_edge_of_the_world_as_at_the_origin() {
        for front in [DVec2::ZERO, DVec2::splat(-1e9)] {
            let square = Convex::rectangle(front, DVec2::Y, 10.0, 10.0);
            let diagonal = HalfPlane::new(front + DVec2::new(0.0, 5.0), DVec2::ONE.normalize());
            let half = square.cut(diagonal);
            let other = square.cut(diagonal.flipped());
            assert!((half.area() - 50.0).abs() < 1e-4);
            assert_eq!(half.corners().len(), 3);
            assert!(!half.overlaps(&other) && half.overlaps(&square));
            assert!((square.inset(2.0).area() - 36.0).abs() < 1e-4);
            assert_eq!(square.inset(6.0).area(), 0.0);
        }
    }
}
