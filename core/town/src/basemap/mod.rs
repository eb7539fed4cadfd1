//! A real town, as it is stored and as a layout.
//!
//! Importing makes every choice and leaves whole units. From there on this module uses only basic arithmetic, so a
//! basemap gives the same blocks everywhere.

mod file;
mod gazetteer;
mod language;
mod location;
mod record;
mod relief;
mod supplement;
mod surroundings;

use std::sync::{Arc, OnceLock};

use borough_space::Bounds;
use borough_space::document::InputError;
use borough_space::work::Budget;
pub use gazetteer::Found;
use glam::DVec2;
pub use location::{Location, Source};
pub(crate) use relief::Relief;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
pub(crate) use surroundings::Beyond;
#[cfg(feature = "import")]
pub(crate) use {
    record::{Approach, CROWDING_SPACING, House, Record, Traffic, Way},
    relief::{DISTANT_SPACING, DISTANT_STEPS, Grid, HEIGHT_STEPS, SEA_LEVEL, SPACING, Survey},
};

use crate::layout::Layout;

/// A real town: the contents of a `.basemap` file, ready to be asked for by bounds.
pub struct Basemap {
    /// Where on Earth it lies.
    pub location: Location,
    hash: u64,
    version: u32,

    bytes: Vec<u8>,
    pub(crate) relief: Relief,
    whole: Layout,
    word_for_a_street: OnceLock<Option<String>>,

    index: RTree<GeomWithData<Rectangle<[f64; 2]>, Entry>>,
}

/// A place in one of a layout's lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Street(usize),
    Line(usize),
    Indoors(usize),
    Fence(usize),
    Lot(usize),
    Ground(usize),
    Place(usize),
    Prop(usize),
}

impl Basemap {
    /// The newest version of the format.
    pub const VERSION: u32 = file::VERSION;
    /// The largest file, in bytes.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Whether a file that starts with these bytes is meant to be one.
    pub fn is_basemap(start: &[u8]) -> bool {
        start.starts_with(file::MAGIC)
    }

    /// Opens the contents of a `.basemap` file.
    pub fn open(bytes: Vec<u8>) -> Result<Self, InputError> {
        let (record, hash, version) = file::read(&bytes)?;
        let (location, relief, whole) = record.unpack();
        let point = |at: DVec2| Bounds::around(at, 0.0);
        let entries = (whole.streets.iter().zip(0..).map(|(street, i)| (street.bounds(), Entry::Street(i))))
            .chain(whole.lines.iter().zip(0..).map(|(line, i)| (line.bounds(), Entry::Line(i))))
            .chain(whole.indoors.iter().zip(0..).map(|(way, i)| (way.bounds(), Entry::Indoors(i))))
            .chain(whole.fences.iter().zip(0..).map(|(fence, i)| (Bounds::of(&fence.points), Entry::Fence(i))))
            .chain(whole.lots.iter().zip(0..).map(|(lot, i)| (lot.reach(), Entry::Lot(i))))
            .chain(whole.grounds.iter().zip(0..).map(|(ground, i)| (ground.shape.bounds(), Entry::Ground(i))))
            .chain(whole.places.iter().zip(0..).map(|(place, i)| (point(place.at), Entry::Place(i))))
            .chain(whole.props.iter().zip(0..).map(|(prop, i)| (point(prop.column.as_dvec2()), Entry::Prop(i))));
        let entries = entries.map(|(bounds, entry)| GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), entry));
        let index = RTree::bulk_load(entries.collect());
        Ok(Self { location, hash, version, bytes, relief, whole, word_for_a_street: OnceLock::new(), index })
    }

    /// The altitude of the bare land at (x, z) as it was surveyed, if the town was imported with heights.
    pub fn surveyed_altitude(&self, point: DVec2) -> Option<f64> {
        self.relief.surveyed_altitude(point)
    }

    /// Whether its land was taken as level, for want of heights.
    pub fn is_level(&self) -> bool {
        self.relief.is_level()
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
        format!("{:016x}", self.hash)
    }

    /// The file that it was opened from.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All that it holds.
    pub fn whole(&self) -> &Layout {
        &self.whole
    }

    /// The word that most of its streets' names have, unless that is English.
    pub(crate) fn word_for_a_street(&self) -> Option<&str> {
        self.word_for_a_street.get_or_init(|| language::word_for_a_street(&self.whole)).as_deref()
    }

    /// Adds to `layout` whatever reaches into `bounds`, in the order in which it is stored.
    pub(crate) async fn add_to(&self, layout: &mut Layout, bounds: Bounds, budget: &Budget) {
        let whole = &self.whole;
        let mut entries = Vec::new();
        for found in self.index.locate_in_envelope_intersecting(envelope(bounds)) {
            entries.push(found.data);
            budget.spend(40).await;
        }
        entries.sort_unstable();
        for entry in entries {
            match entry {
                Entry::Street(index) => layout.streets.push(whole.streets[index].clone()),
                Entry::Line(index) => layout.lines.push(whole.lines[index].clone()),
                Entry::Indoors(index) => layout.indoors.push(whole.indoors[index].clone()),
                Entry::Fence(index) => layout.fences.push(whole.fences[index].clone()),
                Entry::Lot(index) => layout.lots.push(whole.lots[index].clone()),
                Entry::Ground(index) => layout.grounds.push(whole.grounds[index].clone()),
                Entry::Place(index) => layout.places.push(whole.places[index].clone()),
                Entry::Prop(index) => layout.props.push(whole.props[index]),
            }
            budget.spend(40).await;
        }
        layout.backdrop = whole.backdrop.as_ref().filter(|backdrop| backdrop.bounds.touches(bounds)).map(Arc::clone);
    }
}

pub(crate) fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}

/// By hash, so that comparing two scenarios costs the same with a town in them.
impl PartialEq for Basemap {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl std::fmt::Debug for Basemap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Basemap").field("hash", &self.hash()).finish_non_exhaustive()
    }
}
