//! Writes a basemap, a part of the town at a time.

use std::collections::{BTreeMap, BTreeSet};

use borough_space::{Bounds, Window, stored};
use glam::{DVec2, IVec2};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::file::{self, Block, FeatureTile, Index, Raster, RasterTiles, SPACING, TILE};
use super::gazetteer::Name;
use super::grid::Grid;
use super::record::Features;
use super::relief::COARSE_SPACING;
use super::tile::{Entry, Feature, Stored};
use super::{Location, language};

pub(crate) struct Writer {
    blocks: Vec<u8>,
    hasher: Xxh3,
    /// How many features it has.
    count: u32,
    rasters: [RasterTiles; 4],
    features: Vec<FeatureTile>,
    names: Vec<Block>,
    coarse: (Window, Vec<i32>),
    height_range: [i32; 2],
    street_names: BTreeSet<Box<str>>,
    /// Where each landmark stands, and its fame.
    landmarks: Vec<(DVec2, f64)>,
    /// The most buildings on one tile, and where the last of them stands.
    densest: (usize, DVec2),
}

impl Writer {
    /// For a town with heights at the corners of one window, and crowding at those of the other.
    pub(crate) fn new(heights: Window, crowding: Window) -> Self {
        let empty = |raster: Raster| {
            let corners = if raster == Raster::Crowding { crowding } else { heights };
            RasterTiles { corners, blocks: vec![Block::default(); raster.tiling(corners).tiles().len()] }
        };
        let Bounds { min, max } = Raster::Heights.tiling(heights).bounds();
        let coarse = Window::over(Bounds::new(min / COARSE_SPACING, max / COARSE_SPACING + 1.0));
        Self {
            blocks: Vec::new(),
            hasher: Xxh3::new(),
            count: 0,
            rasters: Raster::ALL.map(empty),
            features: Vec::new(),
            names: Vec::new(),
            coarse: (coarse, vec![0; coarse.len()]),
            height_range: [i32::MAX, i32::MIN],
            street_names: BTreeSet::new(),
            landmarks: Vec::new(),
            densest: (0, DVec2::ZERO),
        }
    }

    /// Adds the tiles whose middles lie in `part`. `value` is asked only for corners that the town has.
    pub(crate) fn add_raster(&mut self, raster: Raster, part: Bounds, value: impl Fn(IVec2) -> i32) {
        let tiling = raster.tiling(self.rasters[raster as usize].corners);
        let is_in_the_part = |tile: IVec2| part.contains((tile.as_dvec2() + 0.5) * TILE);
        for (place, tile) in tiling.tiles().columns().enumerate().filter(|&(_, tile)| is_in_the_part(tile)) {
            let corners = tiling.corners_of(tile);
            let values: Vec<i32> = corners.columns().map(|corner| value(tiling.nearest(corner))).collect();
            if raster == Raster::Heights {
                self.height_range =
                    values.iter().fold(self.height_range, |[least, most], &it| [least.min(it), most.max(it)]);
            }
            if values.iter().any(|&value| value != 0) {
                self.rasters[raster as usize].blocks[place] = self.add_block(&Grid::new(corners, values.into_iter()));
            }
        }
        if raster == Raster::Heights {
            let (window, heights) = &mut self.coarse;
            for (corner, height) in window.columns().zip(heights) {
                let fine = tiling.nearest(corner * (COARSE_SPACING / SPACING) as i32);
                if is_in_the_part(fine.div_euclid(IVec2::splat(tiling.side))) {
                    *height = value(fine);
                }
            }
        }
    }

    pub(crate) fn add_features(&mut self, features: Features) {
        let mut tiles = BTreeMap::<(u32, [i32; 2]), Vec<(u32, Stored)>>::new();
        for stored in Stored::all_of(features) {
            tiles.entry(tile_of(stored.bounds())).or_default().push((self.count, stored));
            self.count += 1;
        }
        let mut names = Vec::new();
        for stored in tiles.into_values() {
            let block = self.add_block(&stored);
            let entries: Vec<Entry> = stored.into_iter().flat_map(Entry::all_of).collect();
            let bounds = entries.iter().map(|entry| entry.bounds).fold(Bounds::of(&[]), Bounds::union);
            let corners = [bounds.min.floor().as_ivec2(), bounds.max.ceil().as_ivec2()];
            self.features.push(FeatureTile { corners, block });
            names.extend(entries.iter().flat_map(|entry| Name::all_of(&entry.feature)));
            self.take_note_of(&entries);
        }
        if !names.is_empty() {
            let block = self.add_block(&names);
            self.names.push(block);
        }
    }

    /// The contents of the file. `distant` has the altitudes around a town that is not level.
    pub(crate) fn finish(mut self, location: Location, distant: Option<Grid>) -> Vec<u8> {
        self.hasher.update(&serialised(&(&location, location.mapped, &distant)));
        let index = Index {
            hash: self.hasher.digest(),
            mapped: location.mapped,
            grid: location.grid,
            location,
            heart: stored::metres(stored::centimetres(self.heart())),
            word_for_a_street: language::word_for_a_street(&self.street_names),
            height_range: self.height_range,
            coarse: Grid::new(self.coarse.0, self.coarse.1.into_iter()),
            distant,
            rasters: self.rasters,
            features: self.features,
            names: self.names,
        };
        let index = packed(&serialised(&index));
        self.blocks.splice(..0, [file::head(&index), index].concat());
        self.blocks
    }

    fn add_block(&mut self, contents: &impl Serialize) -> Block {
        let contents = serialised(contents);
        self.hasher.update(&contents);
        let packed = packed(&contents);
        let block = Block::of(self.blocks.len(), &packed);
        self.blocks.extend(packed);
        block
    }

    /// Keeps what the index needs to know of one tile.
    fn take_note_of(&mut self, entries: &[Entry]) {
        let mut buildings = (0, DVec2::ZERO);
        for entry in entries {
            match &entry.feature {
                Feature::Street(street) => self.street_names.extend(street.label.name.clone()),
                Feature::Lot(lot) => {
                    let Some(building) = &lot.building else { continue };
                    if building.is_a_landmark() {
                        self.landmarks.push((lot.middle, building.fame()));
                    }
                    buildings = (buildings.0 + 1, lot.middle);
                }
                _ => {}
            }
        }
        if buildings.0 > self.densest.0 {
            self.densest = buildings;
        }
    }

    /// The landmark with most fame around it. Of equals, the nearest to the origin.
    fn heart(&mut self) -> DVec2 {
        /// Metres within which landmarks add up, and how many of the best known are weighed.
        const AROUND: f64 = 700.0;
        const WEIGHED: usize = 3000;
        self.landmarks.sort_by_key(|(at, fame)| (-*fame as i32, at.length() as u32));
        self.landmarks.truncate(WEIGHED);
        let merit = |own: &DVec2| {
            let fame: f64 =
                self.landmarks.iter().filter(|(at, _)| at.distance(*own) < AROUND).map(|it| it.1 * it.1).sum();
            (fame as u64, -own.length() as i64)
        };
        self.landmarks.iter().map(|(at, _)| *at).max_by_key(merit).unwrap_or(self.densest.1)
    }
}

/// The side of a feature's tile, and that tile's row and column. A large feature has a wider tile, so that it makes no
/// small one reach far.
fn tile_of(bounds: Bounds) -> (u32, [i32; 2]) {
    let mut side = TILE;
    while side < bounds.size().max_element() {
        side *= 4.0;
    }
    let tile = (bounds.centre() / side).floor().as_ivec2();
    (side as u32, [tile.y, tile.x])
}

fn serialised(contents: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(contents).expect("every list has a length")
}

fn packed(contents: &[u8]) -> Vec<u8> {
    /// Higher levels take several times as long, and save little.
    const LEVEL: u8 = 1;
    miniz_oxide::deflate::compress_to_vec(contents, LEVEL)
}
