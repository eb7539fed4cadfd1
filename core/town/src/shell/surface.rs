//! A roof as plane faces.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::triangles::paired;

/// What closes a solid from above.
#[derive(Clone, Debug, Default)]
pub struct RoofSurface {
    /// The first are the tops of the solid's corners, in their order.
    pub points: Vec<DVec3>,
    pub faces: Vec<RoofFace>,
}

/// One plane of a roof.
#[derive(Clone, Debug)]
pub struct RoofFace {
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// A unit vector, pointing out.
    pub normal: DVec3,
    /// The place in the outline of the side that it rises from, if it starts at the eaves.
    pub side: Option<usize>,
}

impl RoofFace {
    /// Whether it is upright, and so made of the same as the walls.
    pub fn is_gable(&self) -> bool {
        self.normal.y.abs() < 0.02
    }

    /// Whether it closes a surveyed roof from below.
    pub fn is_an_underside(&self) -> bool {
        self.normal.y < -0.999
    }
}

impl RoofSurface {
    /// Adds a face whose triangles have their insides to the `perp` of their sides, as seen from above.
    pub(super) fn add(&mut self, mut triangles: Vec<[u32; 3]>, side: Option<usize>) {
        for triangle in &mut triangles {
            triangle.swap(1, 2);
        }
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = self.corners(*triangle);
            (b - a).cross(c - a)
        };
        let normal = triangles.iter().map(area).sum::<DVec3>().normalize_or(DVec3::Y);
        self.faces.push(RoofFace { triangles, normal, side });
    }

    pub fn corners<const N: usize>(&self, numbers: [u32; N]) -> [DVec3; N] {
        numbers.map(|number| self.points[number as usize])
    }

    /// A face as convex quadrilaterals. A triangle among them has its last corner twice.
    pub fn quads(&self, face: &RoofFace) -> Vec<[DVec3; 4]> {
        let is_convex = |quad: [u32; 4]| {
            let [a, b, c, d] = self.corners(quad);
            (a - d).cross(b - a).dot(face.normal) > -1e-3 && (c - b).cross(d - c).dot(face.normal) > -1e-3
        };
        paired(&face.triangles, is_convex).into_iter().map(|quad| self.corners(quad)).collect()
    }

    /// The y of a face over (x, z), if it lies there.
    pub fn height_on(&self, face: &RoofFace, point: DVec2) -> Option<f64> {
        let holds = |corners: &[DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.xz() - point);
            a.perp_dot(b) <= 0.0 && b.perp_dot(c) <= 0.0 && c.perp_dot(a) <= 0.0
        };
        let [corner, ..] =
            face.triangles.iter().map(|&it| self.corners(it)).find(holds).filter(|_| !face.is_gable())?;
        Some(corner.y - face.normal.xz().dot(point - corner.xz()) / face.normal.y)
    }

    /// The y of its highest point.
    pub fn top(&self) -> f64 {
        self.points.iter().map(|point| point.y).fold(f64::MIN, f64::max)
    }
}
