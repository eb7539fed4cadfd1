//! Flat, convex polygons in space, and what planes leave of them.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Bounds;

/// The side of a plane that its normal points to.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    pub origin: DVec3,
    pub normal: DVec3,
}

impl HalfSpace {
    pub fn above(y: f64) -> Self {
        Self { origin: DVec3::Y * y, normal: DVec3::Y }
    }

    /// Bounded by an upright plane through (x, z).
    pub fn upright(origin: DVec2, normal: DVec2) -> Self {
        Self { origin: origin.extend(0.0).xzy(), normal: normal.extend(0.0).xzy() }
    }

    /// The four that a rectangle of ground lies in.
    pub fn around(Bounds { min, max }: Bounds) -> [Self; 4] {
        [(min, DVec2::X), (min, DVec2::Y), (max, DVec2::NEG_X), (max, DVec2::NEG_Y)]
            .map(|(at, way)| Self::upright(at, way))
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// How far inside `point` lies; negative outside.
    pub fn depth(self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.normal)
    }
}

/// Its corners in order. It is flat and convex.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(pub Vec<DVec3>);

impl Polygon {
    /// Level, at a y.
    pub fn level(corners: &[DVec2], y: f64) -> Self {
        Self(corners.iter().map(|corner| corner.extend(y).xzy()).collect())
    }

    /// Twice its area, along its normal.
    pub fn turning(&self) -> DVec3 {
        self.0.array_windows().map(|[a, b]| (a - self.0[0]).cross(b - self.0[0])).sum()
    }

    /// Its least and its greatest coordinates.
    pub fn extent(&self) -> [DVec3; 2] {
        self.0.iter().fold([DVec3::MAX, DVec3::MIN], |[min, max], &it| [min.min(it), max.max(it)])
    }

    /// The rectangle of ground under it.
    pub fn bounds(&self) -> Bounds {
        let [min, max] = self.extent();
        Bounds::new(min.xz(), max.xz())
    }

    pub fn middle(&self) -> DVec3 {
        self.0[0] + self.0.iter().map(|corner| corner - self.0[0]).sum::<DVec3>() / self.0.len() as f64
    }

    /// Its part that lies in all of `sides`, unless that is too small to be seen.
    pub fn within(mut self, sides: impl IntoIterator<Item = HalfSpace>) -> Option<Self> {
        /// Twice the least area, in m².
        const LEAST: f64 = 2e-5;
        for side in sides {
            if self.0.iter().all(|&corner| side.depth(corner) >= 0.0) {
                continue;
            }
            let mut kept = Vec::with_capacity(self.0.len() + 1);
            for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
                let before = side.depth(from);
                let after = side.depth(to);
                if before >= 0.0 {
                    kept.push(from);
                }
                if before * after < 0.0 {
                    kept.push(from + (to - from) * (before / (before - after)));
                }
            }
            self.0 = kept;
        }
        (self.turning().length() > LEAST).then_some(self)
    }

    /// The pieces of it that lie outside the convex solid that `sides` bound.
    pub fn without(self, sides: &[HalfSpace]) -> Vec<Self> {
        if self.clone().within(sides.iter().copied()).is_none() {
            return vec![self];
        }
        let piece = |index: usize| self.clone().within(sides[..index].iter().copied().chain([sides[index].flipped()]));
        let crosses = |index: &usize| self.0.iter().any(|&corner| sides[*index].depth(corner) < 0.0);
        (0..sides.len()).filter(crosses).filter_map(piece).collect()
    }

    /// Quadrilaterals that cover it. The last may be a triangle, which has its last corner twice.
    pub fn quads(&self) -> impl Iterator<Item = [DVec3; 4]> {
        let starts = (1..self.0.len().saturating_sub(1)).step_by(2);
        starts.map(|start| [0, start, start + 1, (start + 2).min(self.0.len() - 1)].map(|index| self.0[index]))
    }
}

impl From<[DVec3; 4]> for Polygon {
    /// A corner that comes twice counts once.
    fn from(corners: [DVec3; 4]) -> Self {
        let mut corners = corners.to_vec();
        corners.dedup();
        Self(corners)
    }
}
