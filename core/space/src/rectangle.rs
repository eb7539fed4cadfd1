//! A rectangle at any angle, with its own coordinates.

use std::ops::Range;

use glam::DVec2;

use super::{Convex, HalfPlane};

/// Its own x runs across it from its middle, and its own y runs in from its front.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    /// Through the middle of its front side, facing in.
    pub front: HalfPlane,
    pub width: f64,
    pub depth: f64,
}

impl Rectangle {
    /// A large one inside `ground` that is square to `front` and near to it, and no larger than `most`.
    pub fn within(ground: &Convex, front: HalfPlane, most: DVec2) -> Option<Self> {
        /// A metre further from the front weighs as much as this share of the area.
        const NEARNESS: f64 = 0.03;
        let (near, far) = ground.span(front);
        let across = front.normal.perp();
        let chord = |depth: f64| ground.chord(front.advanced(depth).origin, across);
        let starts = [0.001, 0.04, 0.12, 0.25, 0.4].map(|share| near + share * (far - near));
        let options = starts.into_iter().flat_map(|start| [1.0, 0.85, 0.65].map(|share| (start, share)));
        let fitted = |(start, share): (f64, f64)| {
            let depth = most.y.min(far - start - 0.01) * share;
            let first = chord(start)?;
            let last = chord(start + depth)?;
            let left = first.0.max(last.0);
            let right = first.1.min(last.1);
            let front = HalfPlane::new(front.advanced(start).origin + across * left.midpoint(right), front.normal);
            let fit = Self { front, width: most.x.min(right - left), depth };
            (fit.width > 0.0 && depth > 0.0).then_some((fit, fit.area() / (1.0 + NEARNESS * (start - near))))
        };
        options.filter_map(fitted).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(fit, _)| fit)
    }

    pub fn area(self) -> f64 {
        self.width * self.depth
    }

    /// The point at its own `x` and `y`.
    pub fn at(self, x: f64, y: f64) -> DVec2 {
        self.front.advanced(y).origin + self.front.normal.perp() * x
    }

    pub fn middle(self) -> DVec2 {
        self.at(0.0, self.depth / 2.0)
    }

    /// How far across and how far in from its middle `point` lies.
    #[inline]
    pub fn offset_of(self, point: DVec2) -> DVec2 {
        DVec2::new(self.front.normal.perp_dot(point - self.front.origin), self.front.depth(point) - self.depth / 2.0)
    }

    /// Another, between two values of its own x, in either order, and over a range of its own y.
    pub fn part(self, [from, to]: [f64; 2], ys: Range<f64>) -> Self {
        let front = HalfPlane::new(self.at(from.midpoint(to), ys.start), self.front.normal);
        Self { front, width: (to - from).abs(), depth: ys.end - ys.start }
    }

    /// Its part that is `width` wide about its middle, over a range of its own y.
    pub fn centred(self, width: f64, ys: Range<f64>) -> Self {
        self.part([-width / 2.0, width / 2.0], ys)
    }

    pub fn inset(self, margin: f64) -> Self {
        self.centred(self.width - 2.0 * margin, margin..self.depth - margin)
    }

    pub fn outline(self) -> Convex {
        Convex::rectangle(self.front.origin, self.front.normal, self.width, self.depth)
    }
}
