//! A real town, as it is stored and as a layout. Only an index and a coarse relief are loaded at first. Tiles follow as they
//! are needed.
//!
//! Importing makes every choice and leaves whole units. From there on this module uses only basic arithmetic, so a
//! basemap gives the same blocks everywhere.

mod file;
mod gazetteer;
mod grid;
mod language;
mod location;
mod record;
mod relief;
mod storage;
mod surroundings;
mod tile;
mod version_1;
mod writer;

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use borough_space::Bounds;
use borough_space::document::InputError;
use borough_space::work::{Budget, finish};
use file::{Index, Reader};
pub use gazetteer::Found;
use gazetteer::Name;
use glam::DVec2;
pub use location::{Location, Source};
pub(crate) use relief::Relief;
use storage::OpenFile;
pub use storage::Storage;
pub(crate) use surroundings::OuterLand;
use tile::{Entry, Stored};
pub(crate) use {file::Raster, relief::COARSE_SPACING};
#[cfg(feature = "import")]
pub(crate) use {
    file::{CROWDING_SPACING, SPACING, TILE},
    grid::Grid,
    record::{Approach, Features, House, Traffic, Way},
    relief::{DISTANT_STEPS, HEIGHT_STEPS, SEA_LEVEL},
    writer::Writer,
};

use crate::layout::{Backdrop, Layout};

/// The most tiles of features that stay loaded, which is about 25 km².
const KEPT_TILES: usize = 128;
/// So many bytes of a file are checked when it is opened, which is all of any town but a large city. The rest is checked as it
/// is loaded.
const CHECKED_AT_ONCE: u64 = 8 << 20;

/// A real town: an open `.basemap` file, ready to be asked for by bounds.
pub struct Basemap {
    /// Where on Earth it lies.
    pub location: Location,
    /// The file as it was opened, and its version. `reader` has it in the newest version.
    file: Arc<dyn Storage>,
    version: u32,
    reader: Reader,
    index: Index,
    pub(crate) relief: Relief,
    pub(crate) backdrop: Arc<Backdrop>,
    /// Each tile with its place in the index. The one that was read last is last.
    tiles: Mutex<Vec<(usize, Arc<Vec<Entry>>)>>,
    names: OnceLock<Vec<Name>>,
}

impl Basemap {
    /// The newest version of the format.
    pub const VERSION: u32 = file::VERSION;
    /// The largest file, in bytes.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Metres around its [heart](Basemap::heart) within which a first view is looked for.
    pub const HEART_REACH: f64 = 900.0;

    /// Whether a file that starts with these bytes is meant to be one.
    pub fn is_basemap(start: &[u8]) -> bool {
        start.starts_with(file::MAGIC)
    }

    /// Opens the contents of a `.basemap` file.
    pub fn open(bytes: Vec<u8>) -> Result<Self, InputError> {
        Self::open_from(Arc::new(bytes), "the basemap")?.checked()
    }

    /// Opens a `.basemap` file, and goes on reading from it as tiles are needed.
    pub fn open_file(path: &Path) -> Result<Self, InputError> {
        let open = || {
            let file = std::fs::File::open(path).and_then(OpenFile::new).map_err(InputError::unreadable)?;
            Self::open_from(Arc::new(file), &path.display().to_string())?.checked()
        };
        open().map_err(|error| error.within(path.display()))
    }

    /// Reads nothing but the index. If a tile later turns out to be damaged, whatever needs it panics with an
    /// [`InputError`] that has `name` in it.
    pub fn open_from(file: Arc<dyn Storage>, name: &str) -> Result<Self, InputError> {
        if file.size() > Self::MAX_BYTES as u64 {
            return Err(InputError::new("a basemap holds at most 1 GB"));
        }
        let version = file::version_of(&*file)?;
        let (reader, mut index) = match version {
            1 => {
                let (migrated, hash) = version_1::migrate(&*file)?;
                Reader::open(Arc::new(migrated), name).map(|(reader, index)| (reader, Index { hash, ..index }))?
            }
            _ => Reader::open(file.clone(), name)?,
        };
        let relief = Relief::new(&index, &reader);
        let crowding = relief::tiled(&index, Raster::Crowding, &reader, |percent| percent as u8);
        // The relief has these now, in less memory.
        index.coarse.clear();
        index.distant = None;
        Ok(Self {
            location: Location { mapped: index.mapped, grid: index.grid, ..index.location.clone() },
            backdrop: Arc::new(Backdrop { bounds: relief.bounds(), crowding }),
            tiles: Mutex::default(),
            names: OnceLock::new(),
            file,
            version,
            reader,
            index,
            relief,
        })
    }

    /// Refuses it if any of its first megabytes is damaged.
    pub fn checked(self) -> Result<Self, InputError> {
        let is_due = |block: &file::Block| block.length > 0 && block.start < CHECKED_AT_ONCE;
        for block in self.index.blocks().filter(is_due) {
            self.reader.packed(block).map(drop)?;
        }
        Ok(self)
    }

    /// The altitude of the bare land at (x, z) as it was surveyed, if the town was imported with heights.
    pub fn surveyed_altitude(&self, point: DVec2) -> Option<f64> {
        self.relief.surveyed_altitude(point)
    }

    /// Whether its land was taken as level, for want of heights.
    pub fn is_level(&self) -> bool {
        self.relief.is_level
    }

    /// Whether an earlier release imported it, which read less of the map and guessed worse.
    pub fn is_outdated(&self) -> bool {
        self.version == 1
    }

    /// Whether an earlier release may have made it from the data that `newer` was imported from.
    pub fn is_an_earlier_import_of(&self, newer: &Self) -> bool {
        let ground = |town: &Self| (town.location.origin, town.location.edges, town.is_level());
        self.is_outdated() && !newer.is_outdated() && ground(self) == ground(newer)
    }

    /// A hash of all in it that decides a world, as 16 hexadecimal digits.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.index.hash)
    }

    /// Copies the file that it was opened from.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        const PIECE: usize = 1 << 20;
        let size = self.file.size();
        (0..size)
            .step_by(PIECE)
            .try_for_each(|start| out.write_all(&self.file.read(start..size.min(start + PIECE as u64))?))
    }

    /// Where its best-known buildings stand, or else most of its buildings.
    pub fn heart(&self) -> DVec2 {
        self.index.heart
    }

    /// Whatever of it reaches into `bounds`.
    pub fn layout(&self, bounds: Bounds) -> Layout {
        let mut layout = Layout::default();
        finish(async |budget| self.add_to(&mut layout, bounds, budget).await);
        layout
    }

    /// Whether the features and the land of `bounds` can be loaded without a wait. If not, this starts to fetch them.
    pub fn has(&self, bounds: Bounds) -> bool {
        let rasters = [Raster::Heights, Raster::Crowding].into_iter().flat_map(|raster| {
            let tiles = &self.index.rasters[raster as usize];
            let tiling = raster.tiling(tiles.corners);
            tiling.tiles_for(bounds).columns().filter_map(move |tile| Some(tiles.blocks[tiling.tiles().index(tile)?]))
        });
        let features = self.index.features.iter().filter(|tile| tile.bounds().touches(bounds)).map(|tile| tile.block);
        rasters.chain(features).filter(|&block| !self.reader.has(block)).count() == 0
    }

    /// The word that most of its streets' names have, unless that is English.
    pub(crate) fn word_for_a_street(&self) -> Option<&str> {
        self.index.word_for_a_street.as_deref()
    }

    /// Loads the heights of `bounds`, so that reading them later takes no long step.
    pub(crate) async fn load_heights(&self, bounds: Bounds, budget: &Budget) {
        let blocks = |raster: Raster| &self.index.rasters[raster as usize].blocks;
        if self.relief.bounds().grown(Relief::RIM_REACH).touches(bounds) {
            relief::load(&self.relief.built, blocks(Raster::Heights), &self.reader, bounds, budget).await;
        }
    }

    /// Adds to `layout` whatever reaches into `bounds`, in the order in which it was imported.
    pub(crate) async fn add_to(&self, layout: &mut Layout, bounds: Bounds, budget: &Budget) {
        let all = &self.index.features;
        let places: Vec<usize> = (0..all.len()).filter(|&place| all[place].bounds().touches(bounds)).collect();
        budget.spend(2 * all.len()).await;
        // Every tile is asked for, so that all are fetched side by side.
        budget.wait_until(|| places.iter().filter(|&&place| !self.reader.has(all[place].block)).count() == 0).await;
        let mut found = Vec::new();
        for place in places {
            let tile = self.tile(place, budget).await;
            found.extend(tile.iter().filter(|it| it.bounds.touches(bounds)).map(|it| (it.order, it.feature.clone())));
            budget.spend(5 * tile.len()).await;
        }
        found.sort_unstable_by_key(|(order, _)| *order);
        for (_, feature) in found {
            feature.add_to(layout);
            budget.spend(80).await;
        }
        layout.backdrop = self.backdrop.bounds.touches(bounds).then(|| self.backdrop.clone());
        if let Some(backdrop) = &layout.backdrop {
            let blocks = &self.index.rasters[Raster::Crowding as usize].blocks;
            relief::load(&backdrop.crowding, blocks, &self.reader, bounds, budget).await;
        }
    }

    async fn tile(&self, place: usize, budget: &Budget) -> Arc<Vec<Entry>> {
        if let Some(tile) = self.kept_tile(place) {
            return tile;
        }
        let block = self.index.features[place].block;
        budget.make_room().await;
        let stored = self.reader.load(block, |tile: &Vec<(u32, Stored)>| tile.iter().all(|(_, it)| it.is_sound()));
        budget.spend(15 * block.length as usize).await;
        let tile = Arc::new(stored.into_iter().flat_map(Entry::all_of).collect::<Vec<Entry>>());
        budget.spend(300 * tile.len()).await;
        let mut tiles = self.tiles();
        tiles.retain(|(other, _)| *other != place);
        tiles.push((place, tile.clone()));
        if tiles.len() > KEPT_TILES {
            tiles.remove(0);
        }
        tile
    }

    fn kept_tile(&self, place: usize) -> Option<Arc<Vec<Entry>>> {
        let mut tiles = self.tiles();
        let position = tiles.iter().rposition(|(other, _)| *other == place)?;
        tiles[position..].rotate_left(1);
        tiles.last().map(|(_, tile)| tile.clone())
    }

    fn tiles(&self) -> MutexGuard<'_, Vec<(usize, Arc<Vec<Entry>>)>> {
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// By hash, so that comparing two scenarios costs the same with a town in them.
impl PartialEq for Basemap {
    fn eq(&self, other: &Self) -> bool {
        self.index.hash == other.index.hash
    }
}

impl std::fmt::Debug for Basemap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Basemap").field("hash", &self.hash()).finish_non_exhaustive()
    }
}

pub(crate) fn envelope(bounds: Bounds) -> rstar::AABB<[f64; 2]> {
    rstar::AABB::from_corners(bounds.min.into(), bounds.max.into())
}
