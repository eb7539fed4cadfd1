//! From map data and heights to a basemap. Everything that takes parsing, trigonometry or a guess happens here, once.
//!
//! `read` gives features in degrees, and `extent` says where they lie. A city is then made one `patch` at a time, and a smaller
//! town in one piece. In each, `guess` says what each building probably is, and `town` sorts the features into ways, buildings
//! and ground. `terrain` shapes the land for those, and `access` finds every building its door and its stairs.
//!
//! `layers` and `model` also read the files that a planner draws with.

mod access;
mod chain;
mod degrees;
mod disk;
mod earth;
mod elevation;
mod extent;
mod field;
mod findings;
mod gtfs;
mod guess;
pub(crate) mod layers;
mod merging;
mod model;
mod patch;
mod read;
mod shapes;
mod sheet;
mod source;
mod tags;
mod terrain;
#[cfg(test)]
mod tests;
mod town;

use std::path::PathBuf;

use borough_space::document::InputError;
pub use degrees::Edges;
pub use disk::Disk;
pub use earth::{Crs, Globe};
use extent::{Extent, Scope};
pub use findings::{Findings, Remark, TakenColumn};
pub use gtfs::read_feeds;
pub use model::ImportedModel;
use patch::{Tally, Whole};
pub use read::ColumnName;
pub use sheet::{Sheet, cells_of};
use terrain::Overview;

use crate::basemap::{Location, Source};

/// The most buildings in a basemap.
const MAX_BUILDINGS: usize = 2_000_000;
/// No building is longer than this many metres, so whatever is has a stray node.
const LONGEST_BUILDING: f64 = 2000.0;
/// Metres of map that are taken around the ground that is asked for, where the files have them: a quarter of an hour's walk.
const MARGIN: f64 = 1200.0;

/// What to import.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// Where the files are.
    pub disk: Disk,
    /// OpenStreetMap data, a GIS's layers, or a city model.
    pub files: Vec<PathBuf>,
    /// The layers to take of a file that has several, in place of those that seem to tell of a town.
    pub layers: Vec<String>,
    /// Heights. Without any, the town is level.
    pub elevation: Vec<PathBuf>,
    /// The ground to take, in place of the files' own.
    pub edges: Option<Edges>,
    /// The ground for which the files are complete, if they do not say so themselves.
    pub covered: Option<Edges>,
    /// The latitude and longitude of (0, 0), in place of the middle of that ground.
    pub origin: Option<[f64; 2]>,
    /// Which of a layer's columns stand for which tags.
    pub columns: Vec<ColumnName>,
    /// The coordinate system of GeoJSON files and ASCII grids, and of all other files that name none.
    pub crs: Option<Crs>,
}

/// A basemap, and what became of the data.
pub struct Imported {
    /// The contents of its file.
    pub bytes: Vec<u8>,
    /// Where it lies.
    pub location: Location,
    /// How many buildings reach into the ground that was asked for.
    pub buildings: usize,
    /// How many of them have a guessed height.
    pub guessed: usize,
    /// How many streets and paths it has, each from one junction to the next.
    pub streets: usize,
    /// What was skipped, guessed and repaired.
    pub findings: Findings,
}

impl Import {
    /// Reads everything and makes the basemap. `progress` hears each step as it begins.
    pub fn run(&self, progress: &dyn Fn(&str)) -> Result<Imported, InputError> {
        let mut findings = Findings::default();
        let data = read::all(self, &mut findings, progress)?;
        let extent = Extent::of(self, &data).map_err(|error| error.within(self.names()))?;
        let heights = elevation::read(self, &extent, &mut findings, progress)?;
        let waters = town::waters(&data.features, &extent, &mut findings);
        let overview = Overview::of(&extent, &heights, &data.grounds, &waters, &mut findings)?;

        let whole = Whole {
            features: &data.features,
            turn_bans: &data.turn_bans,
            waters: &waters,
            overview: overview.as_ref(),
        };
        let mut writer = patch::writer_for(&extent);
        let mut tally = Tally::default();
        let patches = extent.patches();
        let mut datum = 0;
        let mut distant = overview.as_ref().map(|overview| overview.distant(&heights, &extent));
        for (patch, number) in patches.iter().zip(1..) {
            let terrain = if patch.scope == Scope::Patch {
                progress(&format!("making the city, part {number} of {}", patches.len()));
                let mut found = Findings::default();
                let heights = elevation::under(self, patch)?;
                let terrain = patch::make(&whole, patch, &heights, &mut writer, &mut tally, &mut found)?;
                findings.add(found);
                terrain
            } else {
                progress("making the town");
                patch::make(&whole, patch, &heights, &mut writer, &mut tally, &mut findings)?
            };
            datum = terrain.datum;
            distant = distant.or_else(|| terrain.distant(&heights, &extent));
        }
        if !tally.has_anything {
            return Err(
                InputError::new("there is no building, street or ground inside the bounds").within(self.names())
            );
        }

        let sources = [
            (data.is_from_osm, Source::OPEN_STREET_MAP),
            (heights.iter().any(|it| it.is_terrarium), Source::TERRAIN_TILES),
        ];
        let credits = sources.iter().filter(|(is_used, _)| *is_used).map(|(_, source)| source.credit.to_owned());
        let location = extent.location(datum, credits.collect(), data.grid);
        let Tally { buildings, guessed, streets, .. } = tally;
        Ok(Imported {
            bytes: writer.finish(location.clone(), distant),
            location,
            buildings,
            guessed,
            streets,
            findings,
        })
    }

    /// Refuses a file that is not whole OpenStreetMap data, or that has none.
    pub fn check_map(path: &std::path::Path) -> Result<(), InputError> {
        read::check(path)
    }

    /// Refuses a file that is not a whole Terrarium tile.
    pub fn check_tile(path: &std::path::Path) -> Result<(), InputError> {
        elevation::check_tile(path)
    }

    fn names(&self) -> String {
        names_of(&self.files)
    }

    /// The ground that has to be read, unless that is all of it.
    fn wanted(&self) -> Option<Edges> {
        self.edges.map(|edges| edges.grown(MARGIN + guess::REACH))
    }
}

fn names_of(files: &[PathBuf]) -> String {
    files.iter().map(|file| file.display().to_string()).collect::<Vec<String>>().join(", ")
}
