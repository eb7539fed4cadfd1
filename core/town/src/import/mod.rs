//! From map data and heights to a basemap. Everything that takes parsing, trigonometry or a guess happens here, once.
//!
//! `read` gives features in degrees, `guess` says what each building probably is, and `extent` places them. `town` sorts
//! them into ways, buildings and ground.
//! `terrain` shapes the land for those, and `access` finds every building its door and its stairs.

mod access;
mod degrees;
mod earth;
mod elevation;
mod extent;
mod field;
mod findings;
mod guess;
mod read;
mod shapes;
mod source;
mod tags;
mod terrain;
#[cfg(test)]
mod tests;
mod town;

use std::path::PathBuf;

use borough_space::Bounds;
use borough_space::document::InputError;
pub use degrees::Edges;
pub use earth::{Crs, Globe};
use extent::Extent;
pub use findings::{Findings, Remark};
use guess::Guess;
pub use read::ColumnName;
use read::Feature;
use rustc_hash::FxHashSet;
use terrain::Terrain;
use town::MappedTown;

use crate::basemap::{Location, Record, Source};

/// The most buildings in a basemap.
const MAX_BUILDINGS: usize = 200_000;
/// Metres of map that are taken around the ground that is asked for, where the files have them: a quarter of an hour's walk.
const MARGIN: f64 = 1200.0;
/// A building's parts may lie so many metres outside the ground that it reaches into.
const OVERHANG: f64 = 300.0;

/// What to import.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// OpenStreetMap data or GeoJSON.
    pub files: Vec<PathBuf>,
    /// Heights. Without any, the town is level.
    pub elevation: Vec<PathBuf>,
    /// The ground to take, in place of the files' own.
    pub edges: Option<Edges>,
    /// The ground for which the files are complete, if they do not say so themselves.
    pub covered: Option<Edges>,
    /// The latitude and longitude of (0, 0), in place of the middle of that ground.
    pub origin: Option<[f64; 2]>,
    /// Which of a GeoJSON file's columns stand for which tags.
    pub columns: Vec<ColumnName>,
    /// The coordinate system of GeoJSON files, of ASCII grids, and of GeoTIFFs that do not name their own.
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
        let in_the_files = |error: InputError| error.within(self.names());
        let extent = Extent::of(self, &data).map_err(in_the_files)?;
        let heights = elevation::read(self, &extent, &mut findings, progress)?;

        progress("making the town");
        let mut credits = Vec::from_iter(data.is_from_osm.then_some(Source::OPEN_STREET_MAP.credit));
        credits.extend(heights.iter().any(|tile| tile.is_terrarium).then_some(Source::TERRAIN_TILES.credit));
        let mut town = MappedTown::new(guessed_and_placed(data.features, &extent), &extent, &mut findings)
            .map_err(in_the_files)?;
        let mut terrain = Terrain::new(&mut town, &heights, &extent, &mut findings)?;
        access::provide(&mut town, &terrain, &mut findings);
        terrain.deepen_the_waters();
        let location = extent.location(terrain.datum, credits.into_iter().map(str::to_owned).collect());
        let houses = || town.houses.iter().filter(|house| shapes::reaches_into(&house.shape, extent.area));
        let (buildings, guessed) = (houses().count(), houses().filter(|house| house.massed.is_guessed).count());
        let streets =
            town.ways.iter().filter(|way| way.kind.is_street() && Bounds::of(&way.points).touches(extent.area)).count();
        let record = Record {
            location: location.clone(),
            heights: terrain::grid_of(&terrain.heights),
            survey: terrain.survey,
            crowding: town.crowding.grid(),
            ways: town.ways,
            indoors: town.indoors,
            fences: town.fences,
            houses: town.houses,
            grounds: town.grounds,
            places: town.places,
            props: town.props,
        };
        Ok(Imported { bytes: record.into_bytes()?, location, buildings, guessed, streets, findings })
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

/// The features that the town is made of, each once and in the world's centimetres, and a guess for each building.
fn guessed_and_placed(mut features: Vec<Feature>, extent: &Extent) -> Vec<(Feature, Option<Guess>)> {
    let mut seen = FxHashSet::default();
    features.retain(|feature| extent.is_near(feature, guess::REACH) && seen.insert(feature.fingerprint()));
    let guesses = guess::all(&features);
    let mut both: Vec<_> = features.into_iter().zip(guesses).filter(|(it, _)| extent.is_near(it, OVERHANG)).collect();
    both.iter_mut().for_each(|(feature, _)| extent.place(feature));
    both
}

fn names_of(files: &[PathBuf]) -> String {
    files.iter().map(|file| file.display().to_string()).collect::<Vec<String>>().join(", ")
}
