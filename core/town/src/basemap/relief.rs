//! A town's land: as it is built, and as it was surveyed.

use std::sync::OnceLock;

use borough_space::work::Budget;
use borough_space::{Bounds, Lattice, TiledLattice};
use glam::DVec2;

use super::file::{Block, Index, Raster, Reader};
use super::grid::Grid;

/// Steps of height in a metre.
pub(crate) const HEIGHT_STEPS: i32 = 16;
/// Metres between the heights that are always loaded: those of the town from afar, and those of the land around it.
pub(crate) const COARSE_SPACING: f64 = 32.0;
/// Steps in a metre of the land around it.
pub(crate) const DISTANT_STEPS: i32 = 2;
/// The y of a basemap's sea, which is that of the generated one by default.
pub(crate) const SEA_LEVEL: i32 = 60;

/// One raster of a file. Its tiles are loaded as they are read, and then kept.
pub(super) fn tiled<T>(index: &Index, raster: Raster, reader: &Reader, convert: fn(i32) -> T) -> TiledLattice<T>
where
    T: Copy + Into<f64> + 'static,
{
    let tiles = &index.rasters[raster as usize];
    let tiling = raster.tiling(tiles.corners);
    let blocks = tiles.blocks.clone();
    let reader = reader.clone();
    let is_a_tile = move |grid: &Grid| grid.is_sound() && grid.window.size.to_array() == [tiling.side; 2];
    TiledLattice::new(tiling, move |place| match blocks[place] {
        Block { length: 0, .. } => vec![convert(0); (tiling.side * tiling.side) as usize],
        block => reader.load(block, is_a_tile).values(convert),
    })
}

/// Loads the tiles of a raster that `bounds` needs, with a pause after each, and waits for those that are being fetched.
pub(super) async fn load<T: Copy + Into<f64>>(
    lattice: &TiledLattice<T>,
    blocks: &[Block],
    reader: &Reader,
    bounds: Bounds,
    budget: &Budget,
) {
    // Every tile is asked for, so that all are fetched side by side.
    budget.wait_until(|| lattice.lacking(bounds).filter(|&place| !reader.has(blocks[place])).count() == 0).await;
    for place in lattice.lacking(bounds) {
        budget.spend(5 * lattice.tile(place).len()).await;
    }
}

pub(crate) struct Relief {
    pub(super) built: TiledLattice<i16>,
    coarse: Lattice<i16>,
    altitudes: Option<TiledLattice<f32>>,
    lift: Option<TiledLattice<f32>>,
    /// As y, which may lie past the top or the bottom of the world.
    pub(super) distant: Option<Lattice<f32>>,
    /// Whether the town has a coast.
    pub(super) has_sea: bool,
    /// Whether its land was taken as level, for want of heights.
    pub(super) is_level: bool,
    /// For each kind of surroundings, their heights as far as they follow the town's. They are made when first asked for.
    pub(super) surroundings: [OnceLock<Lattice<f32>>; 2],
}

impl Relief {
    pub(super) fn new(index: &Index, reader: &Reader) -> Self {
        let [lowest, highest] = index.height_range;
        let datum = index.location.datum;
        let in_metres = |raster: Raster| tiled(index, raster, reader, |steps| steps as f32 / HEIGHT_STEPS as f32);
        let as_y = |steps: i32| steps as f32 / DISTANT_STEPS as f32 - datum as f32;
        let has_lift = index.rasters[Raster::Lift as usize].blocks.iter().any(|block| block.length > 0);
        Self {
            built: tiled(index, Raster::Heights, reader, |steps| steps as i16),
            coarse: index.coarse.lattice(COARSE_SPACING, |steps| steps as i16),
            altitudes: index.distant.is_some().then(|| in_metres(Raster::Altitudes)),
            lift: has_lift.then(|| in_metres(Raster::Lift)),
            distant: index.distant.as_ref().map(|distant| distant.lattice(COARSE_SPACING, as_y)),
            has_sea: datum == -SEA_LEVEL && lowest < SEA_LEVEL * HEIGHT_STEPS,
            // Water lies lower than its banks even in a level town, so only what is higher tells.
            is_level: index.distant.is_none() && highest <= (SEA_LEVEL + 2) * HEIGHT_STEPS,
            surroundings: Default::default(),
        }
    }

    /// The ground whose heights are the town's own.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.built.tiling.bounds()
    }

    /// The town's own height as it is built, at a point within its bounds; outside them, that of its rim. A corner of the
    /// coarse lattice needs no tile.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        let is_coarse = (point / COARSE_SPACING).as_ivec2().as_dvec2() * COARSE_SPACING == point;
        let steps = if is_coarse { self.coarse.at(point, |&steps| steps.into()) } else { self.built.at(point) };
        steps / f64::from(HEIGHT_STEPS)
    }

    /// How much higher the true land lies than that.
    #[inline]
    pub fn lift(&self, point: DVec2) -> f64 {
        self.lift.as_ref().map_or(0.0, |lift| lift.at(point))
    }

    /// The true height as y, wherever the town or its survey says what that is.
    pub fn true_height(&self, point: DVec2) -> Option<f64> {
        if self.bounds().contains(point) {
            return Some(self.height(point) + self.lift(point));
        }
        let distant = self.distant.as_ref().filter(|distant| distant.bounds().contains(point))?;
        Some(distant.at(point, |&y| y.into()))
    }

    pub fn highest(&self) -> Option<f64> {
        self.distant.as_ref()?.values.iter().copied().reduce(f32::max).map(f64::from)
    }

    pub(super) fn surveyed_altitude(&self, point: DVec2) -> Option<f64> {
        Some(self.altitudes.as_ref().filter(|_| self.bounds().contains(point))?.at(point))
    }
}
