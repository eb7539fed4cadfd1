//! From map data and heights to a basemap. Everything that takes parsing, trigonometry or a guess happens here, once.
//!
//! `read` gives features in degrees, and `extent` places them. `town` sorts them into ways, buildings and ground.
//! `terrain` shapes the land for those, and `access` finds every building its door and its stairs.

mod access;
mod degrees;
mod earth;
mod elevation;
mod extent;
mod field;
mod findings;
mod read;
mod shapes;
mod source;
mod tags;
mod terrain;
#[cfg(test)]
mod tests;
mod town;

use std::path::PathBuf;

use borough_space::document::InputError;
pub use degrees::Edges;
pub use earth::{Crs, Globe};
use extent::Extent;
pub use findings::{Findings, Remark};
pub use read::ColumnName;
use terrain::Terrain;
use town::MappedTown;

use crate::basemap::{Location, Record};

/// The most buildings in a basemap.
const MAX_BUILDINGS: usize = 200_000;

/// What to import.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// OpenStreetMap data or GeoJSON.
    pub files: Vec<PathBuf>,
    /// Heights. Without any, the town is level.
    pub elevation: Vec<PathBuf>,
    /// The ground to take, in place of the files' own.
    pub edges: Option<Edges>,
    /// The latitude and longitude of (0, 0), in place of the middle of that ground.
    pub origin: Option<[f64; 2]>,
    /// Which of a GeoJSON file's columns stand for which tags.
    pub columns: Vec<ColumnName>,
    /// The coordinate system of GeoJSON files, and of heights that do not name their own.
    pub crs: Option<Crs>,
}

/// A basemap, and what became of the data.
pub struct Imported {
    /// The contents of its file.
    pub bytes: Vec<u8>,
    /// Where it lies.
    pub location: Location,
    /// How many buildings it has.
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
        let mut credits = Vec::from_iter(data.is_from_osm.then(|| "© OpenStreetMap contributors".to_owned()));
        credits.extend(heights.iter().find_map(|tile| tile.credit).map(str::to_owned));
        let mut town = MappedTown::new(extent.place(data.features), &extent, &mut findings).map_err(in_the_files)?;
        let mut terrain = Terrain::new(&mut town, &heights, &extent, &mut findings)?;
        access::provide(&mut town, &terrain, &mut findings);
        terrain.deepen_the_waters();

        let (buildings, location) = (town.houses.len(), extent.location(terrain.datum, credits));
        let guessed = town.houses.iter().filter(|house| house.massed.is_guessed).count();
        let streets = town.ways.iter().filter(|way| way.kind.is_street()).count();
        let record = Record {
            location: location.clone(),
            heights: terrain::grid_of(&terrain.heights),
            survey: terrain.survey,
            crowding: town.crowding.grid(),
            ways: town.ways,
            houses: town.houses,
            grounds: town.grounds,
            places: town.places,
            props: town.props,
        };
        Ok(Imported { bytes: record.into_bytes()?, location, buildings, guessed, streets, findings })
    }

    /// Refuses a file that is not whole map data.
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
}

fn names_of(files: &[PathBuf]) -> String {
    files.iter().map(|file| file.display().to_string()).collect::<Vec<String>>().join(", ")
}
