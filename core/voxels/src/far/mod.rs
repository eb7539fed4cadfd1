//! The far view: land, streets and skylines at ever coarser scales, made from the land and from `Sketch`es of
//! neighbourhoods, with no megachunk plan and no chunk.
//!
//! Every tile has the same number of heights and pixels, and each level's tiles are twice as wide as the last's. So
//! each doubling of the distance adds one ring of tiles, and only the buildings grow with the area.

mod builds;
mod faces;
mod ground;
mod prism;
mod scenery;
mod sketch;
#[cfg(test)]
mod tests;

mod woods;

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, MEGACHUNK_SIDE};
use borough_town::city::{Generator, Project, assemble};
pub(crate) use builds::Build;
pub use faces::FarFace;
use faces::Outlining;
use glam::{DVec2, IVec2};
use ground::TileGround;
pub use prism::Prism;
use scenery::Scenery;
pub(crate) use sketch::Sketch;

use crate::blocks::with_mipmaps;

/// A square of ground in the far view's quadtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TilePos {
    level: u8,
    index: [i32; 2],
}

impl TilePos {
    /// The level of the widest tiles, which have 16 km.
    pub(crate) const TOP: u8 = 7;

    pub fn containing(point: DVec2, level: u8) -> Self {
        Self { level, index: (point / f64::from(MEGACHUNK_SIDE << level)).floor().as_ivec2().to_array() }
    }

    /// Its width in metres: 128, or that times a power of two.
    pub fn side(self) -> i32 {
        MEGACHUNK_SIDE << self.level
    }

    /// The north-west column, as (x, z).
    pub fn origin(self) -> IVec2 {
        IVec2::from(self.index) * self.side()
    }

    /// The ground covered, in metres.
    pub fn bounds(self) -> Bounds {
        Bounds::new(self.origin().as_dvec2(), (self.origin() + self.side()).as_dvec2())
    }

    /// A point as (x, z) from its corner, in 8,192ths of its side.
    fn place(self, point: DVec2) -> [i16; 2] {
        ((point - self.origin().as_dvec2()) * 8192.0 / f64::from(self.side())).round().as_i16vec2().to_array()
    }

    pub(crate) fn children(self) -> Option<[Self; 4]> {
        let level = self.level.checked_sub(1)?;
        let [x, z] = self.index;
        Some([0, 1, 2, 3].map(|i| Self { level, index: [2 * x + i % 2, 2 * z + i / 2] }))
    }

    /// Itself, and each wider tile that holds it.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        (self.level..=Self::TOP).map(move |level| Self { level, index: self.index.map(|i| i >> (level - self.level)) })
    }
}

/// One square of the far view.
#[derive(Clone, PartialEq)]
pub struct Tile {
    /// Where it lies.
    pub position: TilePos,
    /// The surface of land or water at the corners of its cells and of one more ring of cells, row by row, in
    /// [`Tile::HEIGHT_UNIT`]s.
    pub heights: Vec<u16>,
    /// The ground from above as sRGB, and then each of its mipmaps. Alpha is 0 on water, 255 on a lit street, else 128.
    pub pixels: Vec<[u8; 4]>,
    /// The faces of the buildings whose middles lie on it.
    pub faces: Vec<FarFace>,
    /// The same of trees and players' builds.
    pub prisms: Vec<Prism>,
}

impl Tile {
    /// Cells along each side.
    pub const CELLS: u32 = 32;
    /// Pixels along each side.
    pub const PIXELS: u32 = 128;
    /// The unit of heights, in metres.
    pub const HEIGHT_UNIT: f32 = 1.0 / 128.0;

    /// Without sketches it is the bare land, which can be shown while they are being made.
    pub async fn new(
        generator: &Generator,
        position: TilePos,
        sketches: &[Arc<Sketch>],
        projects: &[Arc<Project>],
        builds: &[Build],
        budget: &Budget,
    ) -> Self {
        let mut ground = TileGround::wild(generator, position, budget).await;
        let near = position.bounds().grown(20.0);
        let mut town = Scenery::default();
        // About what a pixel covers where a tile of this level is seen, in metres.
        let pixel = f64::from(position.side()) / 1400.0;
        let shows = |middle: DVec2, top: f64| {
            TilePos::containing(middle, position.level) == position && top >= 3.0 * pixel.floor()
        };
        if !sketches.is_empty() {
            let mut layout = assemble(generator, &[], projects, near, near, budget).await;
            layout.trim_grounds(budget).await;

            town = Scenery::of(layout, Outlining::new(generator, 2.0 * pixel), budget).await;
        }
        let sketches = sketches.iter().filter(|sketch| sketch.bounds().touches(near));
        for sketch in sketches.clone() {
            ground.cultivate(generator, sketch, budget).await;
        }
        let sceneries: Vec<&Scenery> = sketches.map(|sketch| &sketch.scenery).chain([&town]).collect();
        ground.settle(&sceneries, budget).await;
        let mut prisms = woods::grow(generator, &mut ground, &sceneries, budget).await;
        let mut faces = Vec::new();
        for buildings in sceneries.iter().flat_map(|scenery| scenery.buildings.chunks(64)) {
            let own = buildings.iter().filter(|it| shows(it.middle, it.top));
            faces.extend(own.flat_map(|it| it.faces_on(position, (8.0 * pixel * pixel) as f32)));
            budget.spend(200 * buildings.len()).await;
        }
        faces.shrink_to_fit();
        for build in builds {
            prisms.extend(builds::prisms(position, build, budget).await);
        }
        prisms.shrink_to_fit();
        let (heights, pixels) = ground.finish(budget).await;
        budget.spend(pixels.len() * 2).await;
        Self { position, heights, pixels: with_mipmaps(pixels), faces, prisms }
    }

    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.heights[..])
            + size_of_val(&self.pixels[..])
            + size_of_val(&self.faces[..])
            + size_of_val(&self.prisms[..])
    }
}

impl std::fmt::Debug for Tile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tile").field("position", &self.position).finish_non_exhaustive()
    }
}

fn height_units(metres: f32) -> u16 {
    (metres / Tile::HEIGHT_UNIT) as u16
}
