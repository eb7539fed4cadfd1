//! Upright walls under a roof.

use borough_space::{Region, Segment};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::roofs::{flat, triangles_of};
use super::surface::RoofSurface;

/// One closed piece of a building.
#[derive(Clone, Debug)]
pub struct Solid {
    /// The place of its part in the building.
    pub part: usize,
    /// One polygon, with the inside to the `perp` of its sides.
    pub ground: Region,
    /// The y at which its walls begin, and at which they end.
    pub bottom: f64,
    pub eaves: f64,
    /// Whether it reaches into the ground. A canopy does not, nor does what juts out or spans a passage.
    pub is_grounded: bool,
    /// Whether more of its part stands on it, as over a passage. Its roof then shows nowhere.
    pub carries_more: bool,
    pub roof: RoofSurface,
}

impl Solid {
    /// One polygon between two ys, under a flat roof.
    pub fn prism(ground: Region, [bottom, top]: [f64; 2]) -> Self {
        let ground = ground.oriented();
        Self { part: 0, bottom, eaves: top, is_grounded: true, carries_more: false, roof: flat(&ground, top), ground }
    }

    /// All its faces, anticlockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let roof = self.roof.faces.iter().flat_map(|face| &face.triangles).map(|&it| self.roof.corners(it));
        self.walls_and_underside().into_iter().chain(roof)
    }

    /// Its ground as triangles, with their insides to the `perp` of their sides.
    pub fn ground_triangles(&self) -> Vec<[DVec2; 3]> {
        triangles_of(&self.ground).into_iter().map(|it| self.roof.corners(it).map(|corner| corner.xz())).collect()
    }

    /// Its walls and its underside, anticlockwise from outside. With its roof they close it.
    pub fn walls_and_underside(&self) -> Vec<[DVec3; 3]> {
        let raised = |point: DVec2, y: f64| point.extend(y).xzy();
        let wall = |Segment { from, to }| {
            let [a, b, c, d] =
                [raised(from, self.bottom), raised(from, self.eaves), raised(to, self.eaves), raised(to, self.bottom)];
            [[a, b, c], [a, c, d]]
        };
        let underside = self.ground_triangles().into_iter().map(|it| it.map(|corner| raised(corner, self.bottom)));
        self.ground.sides().flat_map(wall).chain(underside).collect()
    }
}
