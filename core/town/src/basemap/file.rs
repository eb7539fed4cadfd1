//! The `.basemap` file: a head, an index, and the blocks that the index points to. The index and each block are Postcard,
//! deflated. Any change to these types, or to those in them, is a new version of the format.

use std::ops::Range;
use std::sync::Arc;

use borough_space::document::InputError;
use borough_space::{Bounds, Tiling, Window, stored};
use glam::{DVec2, IVec2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::grid::Grid;
use super::{Location, Storage};

pub(super) const MAGIC: &[u8] = b"Borough basemap\n";
/// The newest version of the format.
pub(super) const VERSION: u32 = 2;
/// The bytes of the magic line and the version; and those together with the index's length and checksum.
pub(super) const VERSION_END: u64 = MAGIC.len() as u64 + 4;
const HEAD: u64 = VERSION_END + 8;
/// The most bytes of one block, once it is unpacked.
pub(super) const LARGEST_BLOCK: usize = 1 << 30;

/// Metres along the side of a tile.
pub(crate) const TILE: f64 = 512.0;
/// Metres between a town's heights. It is the land's own lattice, so that blocks follow them exactly.
pub(crate) const SPACING: f64 = 4.0;
/// Metres between the samples of how crowded the ground is.
pub(crate) const CROWDING_SPACING: f64 = 16.0;

/// Where a block lies, counted from the end of the index. One of no length was never written.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Block {
    pub(super) start: u64,
    pub(super) length: u32,
    #[serde(with = "postcard::fixint::le")]
    pub(super) checksum: u32,
}

impl Block {
    pub(super) fn of(start: usize, packed: &[u8]) -> Self {
        Self { start: start as u64, length: packed.len() as u32, checksum: xxh3_64(packed) as u32 }
    }
}

/// A number at each corner of a lattice over the town.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Raster {
    /// The land as it is built: y, in steps of height.
    Heights,
    /// The altitudes of the bare land as it was surveyed, in the same steps.
    Altitudes,
    /// How much higher the true land lies than the built one, which has to be walkable and fit into the world.
    Lift,
    /// The percentage of the ground nearby that is built on.
    Crowding,
}

impl Raster {
    pub(super) const ALL: [Self; 4] = [Self::Heights, Self::Altitudes, Self::Lift, Self::Crowding];

    pub(super) fn tiling(self, corners: Window) -> Tiling {
        let spacing = if self == Self::Crowding { CROWDING_SPACING } else { SPACING };
        Tiling { corners, spacing, side: (TILE / spacing) as i32 }
    }
}

/// The tiles of one raster, row by row. A tile that has no block is 0 all over.
#[derive(Serialize, Deserialize)]
pub(super) struct RasterTiles {
    pub(super) corners: Window,
    pub(super) blocks: Vec<Block>,
}

/// A block of streets, buildings and the like.
#[derive(Serialize, Deserialize)]
pub(super) struct FeatureTile {
    /// The whole metres that hold all of it. A thing belongs to the tile with its middle, and may reach out of that.
    pub(super) corners: [IVec2; 2],
    pub(super) block: Block,
}

impl FeatureTile {
    pub(super) fn bounds(&self) -> Bounds {
        Bounds { min: self.corners[0].as_dvec2(), max: self.corners[1].as_dvec2() }
    }
}

/// All that is loaded when a basemap is opened.
#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    /// Of all that decides a world.
    pub(super) hash: u64,
    pub(super) location: Location,
    /// The fields that a location does not store by itself.
    pub(super) mapped: Option<[IVec2; 2]>,
    pub(super) grid: Option<u16>,
    /// Where its best-known buildings stand, or else most of its buildings.
    #[serde(with = "stored::point")]
    pub(super) heart: DVec2,
    pub(super) word_for_a_street: Option<String>,
    /// The least and the greatest of the built heights.
    pub(super) height_range: [i32; 2],
    /// The built heights at the corners of the coarse lattice.
    pub(super) coarse: Grid,
    /// The altitudes of the town and of all around it that the files held, on that lattice. A level town has none.
    pub(super) distant: Option<Grid>,
    /// In the order of [`Raster::ALL`].
    pub(super) rasters: [RasterTiles; 4],
    pub(super) features: Vec<FeatureTile>,
    pub(super) names: Vec<Block>,
}

impl Index {
    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        let rasters = self.rasters.iter().flat_map(|raster| raster.blocks.iter().copied());
        rasters.chain(self.features.iter().map(|tile| tile.block)).chain(self.names.iter().copied())
    }

    /// Whether it can be used without a list being read past its end.
    fn is_sound(&self) -> bool {
        /// The most metres from the origin to any corner.
        const FARTHEST: f64 = 1e6;
        let is_sound = |(raster, tiles): (Raster, &RasterTiles)| {
            let Window { first, size } = tiles.corners;
            first.as_dvec2().abs().max(size.as_dvec2()).max_element() * SPACING < FARTHEST
                && size.min_element() >= 2
                && raster.tiling(tiles.corners).tiles().len() == tiles.blocks.len()
        };
        Raster::ALL.into_iter().zip(&self.rasters).all(is_sound)
            && self.distant.iter().chain([&self.coarse]).all(Grid::is_sound)
    }
}

pub(super) fn damaged(cause: &str) -> InputError {
    InputError::new(format!("this basemap is damaged ({cause}); import the town again"))
}

pub(super) fn version_of(storage: &dyn Storage) -> Result<u32, InputError> {
    let start = storage.read(0..VERSION_END.min(storage.size())).map_err(InputError::unreadable)?;
    let rest = start
        .strip_prefix(MAGIC)
        .ok_or_else(|| InputError::new("this is not a basemap; `borough-harness import` makes one from map data"))?;
    match u32::from_le_bytes(rest.try_into().map_err(|_| damaged("it is cut off"))?) {
        version @ 1..=VERSION => Ok(version),
        version => Err(InputError::new(format!(
            "this basemap has format version {version}, and this release reads up to {VERSION}; update Borough"
        ))),
    }
}

/// The head of a file with this packed index.
pub(super) fn head(index: &[u8]) -> Vec<u8> {
    let Block { length, checksum, .. } = Block::of(0, index);
    [MAGIC, &VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()].concat()
}

/// Reads the blocks of one file.
#[derive(Clone)]
pub(super) struct Reader {
    storage: Arc<dyn Storage>,
    /// Where the first block begins.
    start: u64,
    /// What a message calls the file.
    name: Arc<str>,
}

impl Reader {
    pub(super) fn open(storage: Arc<dyn Storage>, name: &str) -> Result<(Self, Index), InputError> {
        if storage.size() < HEAD {
            return Err(damaged("it is cut off"));
        }
        let numbers = storage.read(VERSION_END..HEAD).map_err(InputError::unreadable)?;
        let [length, checksum] = [0, 1].map(|place| u32::from_le_bytes(numbers.as_chunks().0[place]));
        let mut reader = Self { storage, start: HEAD, name: name.into() };
        let index: Index = reader.unpack(Block { start: 0, length, checksum })?;
        reader.start += u64::from(length);
        match index.blocks().map(|block| reader.range_of(block).end).fold(reader.start, u64::max) {
            end if end > reader.storage.size() => Err(damaged("it is cut off")),
            _ if !index.is_sound() => Err(damaged("its parts do not fit")),
            _ => Ok((reader, index)),
        }
    }

    /// Whether a block can be loaded without a wait. If it cannot, this starts to fetch it.
    pub(super) fn has(&self, block: Block) -> bool {
        block.length == 0 || self.storage.has(self.range_of(block))
    }

    /// Its bytes, if they are those that were written.
    pub(super) fn packed(&self, block: Block) -> Result<Vec<u8>, InputError> {
        let range = Some(self.range_of(block)).filter(|range| range.end <= self.storage.size());
        let packed = self.storage.read(range.ok_or_else(|| damaged("it is cut off"))?);
        let packed = packed.map_err(InputError::unreadable)?;
        if xxh3_64(&packed) as u32 == block.checksum { Ok(packed) } else { Err(damaged("its checksum is wrong")) }
    }

    /// The contents of a block, which are needed now.
    ///
    /// # Panics
    /// With an [`InputError`] as its payload, if the block is damaged or out of reach. Any height and any layout may be the
    /// first to need a block, and none of them can go on without it.
    pub(super) fn load<T: DeserializeOwned>(&self, block: Block, is_sound: impl Fn(&T) -> bool) -> T {
        let checked =
            |contents: T| is_sound(&contents).then_some(contents).ok_or_else(|| damaged("its parts do not fit"));
        self.unpack(block).and_then(checked).unwrap_or_else(|error| std::panic::panic_any(error.within(&self.name)))
    }

    fn unpack<T: DeserializeOwned>(&self, block: Block) -> Result<T, InputError> {
        let contents = miniz_oxide::inflate::decompress_to_vec_with_limit(&self.packed(block)?, LARGEST_BLOCK)
            .map_err(|_| damaged("it cannot be unpacked"))?;
        postcard::from_bytes(&contents).map_err(|error| damaged(&error.to_string()))
    }

    fn range_of(&self, block: Block) -> Range<u64> {
        let start = self.start.saturating_add(block.start);
        start..start.saturating_add(block.length.into())
    }
}
