//! Pieces of one column's square, and values that vary across it.

use borough_space::{Segment, lerp};
use glam::DVec2;

/// The corners of a square, row by row from the north-west.
pub(super) const CORNERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];

/// A value at each of [`CORNERS`].
#[derive(Clone, Copy)]
pub(super) struct CornerValues(pub(super) [f64; 4]);

impl CornerValues {
    #[inline]
    pub(super) fn at(self, point: DVec2) -> f64 {
        let [a, b, c, d] = self.0;
        lerp(lerp(a, b, point.x), lerp(c, d, point.x), point.y)
    }

    pub(super) fn least(self) -> f64 {
        self.0.into_iter().fold(f64::INFINITY, f64::min)
    }

    pub(super) fn most(self) -> f64 {
        self.0.into_iter().fold(f64::NEG_INFINITY, f64::max)
    }
}

/// Convex, and without allocation: a chunk cuts thousands.
#[derive(Clone, Copy, Default)]
pub(super) struct Polygon {
    corners: [DVec2; 10],
    count: usize,
}

/// What cutting a polygon gives.
pub(super) struct Cut {
    pub(super) inside: Polygon,
    pub(super) outside: Polygon,
    /// Between the two, if there are two.
    pub(super) edge: Option<Segment>,
}

impl Polygon {
    pub(super) fn square() -> Self {
        let mut square = Self::default();
        for index in [0, 1, 3, 2] {
            square.push(CORNERS[index]);
        }
        square
    }

    pub(super) fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    /// Whether it is too small to be seen.
    pub(super) fn is_empty(&self) -> bool {
        /// Twice the least area, in m².
        const LEAST: f64 = 2e-4;
        self.count < 3 || Segment::ring(self.corners()).map(|side| side.from.perp_dot(side.to)).sum::<f64>() < LEAST
    }

    /// The inside is where `depth` is negative. That should be linear, or nearly so.
    #[inline]
    pub(super) fn cut(&self, depth: impl Fn(DVec2) -> f64) -> Cut {
        let mut inside = Self::default();
        let mut outside = Self::default();
        let mut ends = [None; 2];
        let Some(&last) = self.corners().last() else { return Cut { inside, outside, edge: None } };
        let mut before = (last, depth(last));
        for &corner in self.corners() {
            let own = depth(corner);
            if (own < 0.0) != (before.1 < 0.0) {
                let crossing = before.0.lerp(corner, before.1 / (before.1 - own));
                inside.push(crossing);
                outside.push(crossing);
                ends[usize::from(own < 0.0)] = Some(crossing);
            }
            if own < 0.0 { &mut inside } else { &mut outside }.push(corner);
            before = (corner, own);
        }
        Cut { inside, outside, edge: ends[0].zip(ends[1]).map(|(from, to)| Segment::new(from, to)) }
    }

    /// The corners of quadrilaterals that cover it. The last of them may be a triangle.
    pub(super) fn quads(&self) -> impl Iterator<Item = [DVec2; 4]> {
        let starts = (1..self.count.saturating_sub(1)).step_by(2);
        starts.map(|start| [0, start, start + 1, (start + 2).min(self.count - 1)].map(|index| self.corners[index]))
    }

    /// One more corner than it has room for moves its last, which cuts off a sliver.
    #[inline]
    fn push(&mut self, corner: DVec2) {
        self.count = (self.count + 1).min(self.corners.len());
        self.corners[self.count - 1] = corner;
    }
}
