//! A tile's trees and players' builds, drawn with as few triangles as the view needs.

use borough_core::{Prism, Tile};
use glam::IVec2;

use super::clusters::{Cluster, Shape};

/// The walls and the roof of a prism, among the corners that `far.wgsl` numbers. It turns the second corner to the viewer, so the
/// triangles that come last are those that seldom show.
pub(super) const TRIANGLES: [[u16; 3]; 14] = [
    [0, 1, 5],
    [0, 5, 4],
    [1, 2, 6],
    [1, 6, 5],
    [4, 5, 9],
    [4, 9, 8],
    [5, 6, 9],
    [6, 7, 8],
    [6, 8, 9],
    [7, 4, 8],
    [2, 3, 7],
    [2, 7, 6],
    [3, 0, 4],
    [3, 4, 7],
];

/// What is drawn of a prism, as the number of its [`TRIANGLES`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    /// Two walls, and the roof up to its ridge.
    Near = 7,
    /// Two walls and all the roof.
    NearAndRoof = 10,
    All = 14,
}

pub(super) struct Roofs {
    /// In metres: the lowest eaves, and the longest diagonal of a roof that is not flat.
    lowest_eaves: f32,
    widest: f32,
    /// Whether opposite walls are parallel, so that no more than two can be seen at once.
    is_regular: bool,
}

impl Shape for Prism {
    type Summary = Roofs;

    fn corners(&self) -> [IVec2; 4] {
        self.corners.map(|corner| corner.map(i32::from).into())
    }

    fn heights(&self) -> [u16; 2] {
        [self.heights[0], self.heights[2]]
    }

    fn summary(prisms: &[Self], unit: f64) -> Roofs {
        let pitched = prisms.iter().filter(|it| it.heights[2] > it.heights[1]).map(Shape::corners);
        Roofs {
            lowest_eaves: prisms.iter().map(|it| f32::from(it.heights[1]) * Tile::HEIGHT_UNIT).fold(f32::MAX, f32::min),
            widest: pitched.map(|[a, _, c, _]| (c - a).as_vec2().length() * unit as f32).fold(0.0, f32::max),
            // Each corner has been rounded by up to half a unit.
            is_regular: prisms.iter().map(Shape::corners).all(|[a, b, c, d]| (a + c - b - d).abs().max_element() <= 2),
        }
    }
}

impl Cluster<Prism> {
    /// For an eye at a height and a distance, where a pixel is so many metres across.
    pub(super) fn sides_seen(&self, height: f32, distance: f32, pixel: f32) -> Sides {
        let beyond_ridge = self.summary.widest * (height - self.summary.lowest_eaves) / distance;
        if self.summary.is_regular && beyond_ridge < pixel { Sides::Near } else { self.sides_lit() }
    }

    pub(super) fn sides_lit(&self) -> Sides {
        if self.summary.is_regular { Sides::NearAndRoof } else { Sides::All }
    }
}
