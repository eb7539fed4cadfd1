//! A piece of a roof as a survey gives it.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Triangles that hang together, such as the slopes of one wing or the top of a dormer. Its lengths are whole centimetres,
/// and y counts from the eaves of its part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoofSheet {
    pub(crate) points: Vec<IVec3>,
    /// Seen from above, each has its inside to the `perp` of its sides.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The y down to which upright faces reach from its rim. It lies under all its points.
    pub(crate) foot: i32,
}

impl RoofSheet {
    /// In metres.
    pub(crate) fn point(&self, number: u32) -> DVec3 {
        self.points[number as usize].as_dvec3() / 100.0
    }

    /// Its height over (x, z) in metres, if it lies there.
    pub(crate) fn height_at(&self, point: DVec2) -> Option<f64> {
        self.triangles.iter().find_map(|triangle| {
            let [a, b, c] = triangle.map(|number| self.point(number));
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from.xz() - point).perp_dot(to.xz() - point));
            let weights = DVec3::from(weights);
            let is_inside = weights.min_element() >= 0.0 && weights.element_sum() > 0.0;
            is_inside.then(|| weights.dot(DVec3::new(a.y, b.y, c.y)) / weights.element_sum())
        })
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.triangles.iter().flatten().all(|&number| (number as usize) < self.points.len())
    }
}
