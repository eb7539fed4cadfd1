//! A tile's buildings and trees, in clusters that are culled together.

use std::ops::Range;

use borough_core::{Bounds, Tile};
use glam::{DVec2, IVec2};

use super::Gpu;

/// Clusters along the side of a tile.
const CLUSTERS: i32 = 4;
/// The side of a tile, in the units of a shape's corners.
const SIDE: i32 = 8192;

/// A prism or a face of the far view.
pub(super) trait Shape: bytemuck::NoUninit {
    /// What else the choice of how to draw a cluster needs to know of it.
    type Summary;

    fn corners(&self) -> [IVec2; 4];
    /// Its lowest and its highest point, in a tile's units of height.
    fn heights(&self) -> [u16; 2];
    /// Its place in its cluster's order.
    fn rank(&self) -> usize {
        0
    }
    fn summary(shapes: &[Self]) -> Self::Summary;
}

pub(super) struct Cluster<T: Shape> {
    /// Where its shapes are in the tile's buffer.
    pub(super) shapes: Range<u32>,
    pub(super) bounds: Bounds,
    /// In metres.
    pub(super) heights: [f32; 2],
    pub(super) summary: T::Summary,
}

pub(super) struct Clusters<T: Shape> {
    pub(super) buffer: wgpu::Buffer,
    pub(super) all: Vec<Cluster<T>>,
}

impl<T: Shape> Clusters<T> {
    /// Unless there are no shapes.
    pub(super) fn of(gpu: &Gpu, tile: &Tile, shapes: &[T]) -> Option<Self> {
        let square = |shape: &T| (shape.corners()[0] * CLUSTERS / SIDE).clamp(IVec2::ZERO, IVec2::splat(CLUSTERS - 1));
        let mut sorted = shapes.to_vec();
        sorted.sort_by_cached_key(|shape| (square(shape).y, square(shape).x, shape.rank()));
        let unit = f64::from(tile.position.side()) / f64::from(SIDE);
        let mut all = Vec::new();
        let mut first = 0;
        for group in sorted.chunk_by(|a, b| square(a) == square(b)) {
            let corners =
                group.iter().flat_map(T::corners).map(|it| tile.position.origin().as_dvec2() + it.as_dvec2() * unit);
            let (min, max) =
                corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
            let heights = group
                .iter()
                .map(T::heights)
                .fold([u16::MAX, 0], |[low, high], [bottom, top]| [low.min(bottom), high.max(top)]);
            all.push(Cluster {
                shapes: first..first + group.len() as u32,
                bounds: Bounds::new(min, max),
                heights: heights.map(|units| f32::from(units) * Tile::HEIGHT_UNIT),
                summary: T::summary(group),
            });
            first += group.len() as u32;
        }
        (!sorted.is_empty()).then(|| Self { buffer: gpu.buffer_with(wgpu::BufferUsages::VERTEX, &sorted), all })
    }
}
