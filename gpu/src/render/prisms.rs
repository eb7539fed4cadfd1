//! A tile's buildings and trees, in clusters that are culled together and drawn with as few triangles as the view needs.

use std::ops::Range;

use borough_core::{Bounds, Prism, Tile};
use glam::{DVec2, IVec2};

use super::Gpu;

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

/// Clusters along the side of a tile.
const CLUSTERS: i32 = 4;
/// The side of a tile, in the units of a prism's corners.
const SIDE: i32 = 8192;

/// What is drawn of a prism, as the number of its [`TRIANGLES`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    /// Two walls, and the roof up to its ridge.
    Near = 7,
    /// Two walls and all the roof.
    NearAndRoof = 10,
    All = 14,
}

pub(super) struct Cluster {
    /// Where its prisms are in the tile's buffer.
    pub(super) prisms: Range<u32>,
    pub(super) bounds: Bounds,
    /// In metres, as are the next two.
    pub(super) heights: [f32; 2],
    lowest_eaves: f32,
    /// The longest diagonal of a roof that is not flat.
    widest_roof: f32,
    /// Whether opposite walls are parallel, so that no more than two can be seen at once.
    is_regular: bool,
}

impl Cluster {
    fn new(tile: &Tile, prisms: &[Prism], first: usize) -> Self {
        let unit = f64::from(tile.position.side()) / f64::from(SIDE);
        let placed = |corner: IVec2| tile.position.origin().as_dvec2() + corner.as_dvec2() * unit;
        let (min, max) = (prisms.iter().flat_map(corners).map(placed))
            .fold((DVec2::MAX, DVec2::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
        let level = |index: usize| prisms.iter().map(move |it| f32::from(it.heights[index]) * Tile::HEIGHT_UNIT);
        let pitched = prisms.iter().filter(|it| it.heights[2] > it.heights[1]).map(corners);
        Self {
            prisms: first as u32..(first + prisms.len()) as u32,
            bounds: Bounds::new(min, max),
            heights: [level(0).fold(f32::MAX, f32::min), level(2).fold(0.0, f32::max)],
            lowest_eaves: level(1).fold(f32::MAX, f32::min),
            widest_roof: pitched.map(|[a, _, c, _]| (c - a).as_vec2().length() * unit as f32).fold(0.0, f32::max),
            // Each corner has been rounded by up to half a unit.
            is_regular: prisms.iter().map(corners).all(|[a, b, c, d]| (a + c - b - d).abs().max_element() <= 2),
        }
    }

    /// For an eye at a height and a distance, where a pixel is so many metres across.
    pub(super) fn sides_seen(&self, height: f32, distance: f32, pixel: f32) -> Sides {
        let beyond_ridge = self.widest_roof * (height - self.lowest_eaves) / distance;
        if self.is_regular && beyond_ridge < pixel { Sides::Near } else { self.sides_lit() }
    }

    pub(super) fn sides_lit(&self) -> Sides {
        if self.is_regular { Sides::NearAndRoof } else { Sides::All }
    }
}

fn corners(prism: &Prism) -> [IVec2; 4] {
    prism.corners.map(|corner| corner.map(i32::from).into())
}

pub(super) struct Prisms {
    pub(super) buffer: wgpu::Buffer,
    pub(super) clusters: Vec<Cluster>,
}

impl Prisms {
    /// Unless the tile has none.
    pub(super) fn of(gpu: &Gpu, tile: &Tile) -> Option<Self> {
        let rank = |prism: &Prism| {
            let square = (corners(prism)[0] * CLUSTERS / SIDE).clamp(IVec2::ZERO, IVec2::splat(CLUSTERS - 1));
            (square.y * CLUSTERS + square.x) as usize
        };
        let mut groups = [const { Vec::new() }; (CLUSTERS * CLUSTERS) as usize];
        tile.prisms.iter().for_each(|prism| groups[rank(prism)].push(*prism));
        let (mut prisms, mut clusters) = (Vec::with_capacity(tile.prisms.len()), Vec::new());
        for group in groups.iter().filter(|group| !group.is_empty()) {
            clusters.push(Cluster::new(tile, group, prisms.len()));
            prisms.extend_from_slice(group);
        }
        (!prisms.is_empty()).then(|| Self { buffer: gpu.buffer_with(wgpu::BufferUsages::VERTEX, &prisms), clusters })
    }
}
