//! A table of points, as a spreadsheet saves it.

use std::path::Path;

use borough_core::cli::read_text;
use borough_core::town::import::{Globe, Sheet, cells_of};
use borough_core::{InputError, Scenario, WORLD_REACH};
use csv::{ByteRecord, StringRecord};
use glam::DVec2;

/// The names that each column may have: the id, and then each pair of coordinates.
const IDS: &[&str] = &["id", "name"];
const ON_EARTH: [&[&str]; 2] = [&["lon", "lng", "long", "longitude"], &["lat", "latitude"]];
const IN_THE_WORLD: [&[&str]; 2] = [&["x"], &["z"]];
/// Far more than the most points need.
const MOST_BYTES: u64 = 64 << 20;

pub struct Point<const N: usize> {
    pub id: String,
    pub at: DVec2,
    /// One for each [`Column`] that was asked for.
    pub numbers: [f64; N],
}

/// A further column of numbers that each point must have: its name, and the most that a number may be either way.
pub type Column = (&'static str, f64);

struct Header {
    id: Option<usize>,
    coordinates: [usize; 2],
    is_on_earth: bool,
    names: StringRecord,
}

impl Header {
    fn of(row: &StringRecord) -> Option<Self> {
        let column =
            |names: &[&str]| names.iter().find_map(|name| row.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
        let pair = |[first, second]: [&[&str]; 2]| Some([column(first)?, column(second)?]);
        Some(Self {
            id: column(IDS),
            names: row.clone(),
            coordinates: pair(ON_EARTH).or(pair(IN_THE_WORLD))?,
            is_on_earth: pair(ON_EARTH).is_some(),
        })
    }
}

/// It may have up to `most` points.
pub fn read<const N: usize>(
    path: &Path,
    scenario: &Scenario,
    further: [Column; N],
    most: usize,
) -> Result<Vec<Point<N>>, InputError> {
    if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
        return Err(InputError::new("a table of points may hold at most 64 MB").within(path.display()));
    }
    let text = read_text(path)?;
    parse(&text, scenario, further, most).map_err(|error| error.within(path.display()))
}

fn parse<const N: usize>(
    text: &str,
    scenario: &Scenario,
    further: [Column; N],
    most: usize,
) -> Result<Vec<Point<N>>, InputError> {
    let (header, mut sheet) = Sheet::open(text.as_bytes(), Header::of)?
        .ok_or_else(|| InputError::new("no row has the columns `lat` and `lon`, or `x` and `z`"))?;
    let no_place =
        || InputError::new("this world has no place on Earth; give --basemap, or use the columns `x` and `z`");
    let globe = header.is_on_earth.then(|| Globe::around(scenario.origin().ok_or_else(no_place)?)).transpose()?;
    let mut places = [0; N];
    for (place, (name, _)) in places.iter_mut().zip(further) {
        let found = header.names.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        *place = found.ok_or_else(|| InputError::new(format!("it has no column `{name}`")))?;
    }
    let mut points = Vec::new();
    let mut bytes = ByteRecord::new();
    while let line @ Some(_) = sheet.next_row(&mut bytes)? {
        let row = cells_of(bytes.clone());
        if points.len() == most {
            return Err(InputError::new(format!("there may be at most {},000 points", most / 1000)).on_line(line));
        }
        let id = header
            .id
            .and_then(|column| row.get(column))
            .filter(|id| !id.is_empty())
            .map_or((points.len() + 1).to_string(), str::to_owned);
        let refused = |cause: String| InputError::new(cause).on_line(line);
        let at = position(&row, &header, globe.as_ref()).map_err(refused)?;
        let mut numbers = [0.0; N];
        for ((number, place), column) in numbers.iter_mut().zip(places).zip(further) {
            *number = number_in(&row, place, column).map_err(refused)?;
        }
        points.push(Point { id, at, numbers });
    }
    if points.is_empty() { Err(InputError::new("it has no point under its header")) } else { Ok(points) }
}

fn position(row: &StringRecord, header: &Header, globe: Option<&Globe>) -> Result<DVec2, String> {
    let (names, limits) =
        if header.is_on_earth { (["lon", "lat"], [180.0, 90.0]) } else { (["x", "z"], [WORLD_REACH.into(); 2]) };
    let number = |axis: usize| number_in(row, header.coordinates[axis], (names[axis], limits[axis]));
    let point = DVec2::new(number(0)?, number(1)?);
    globe
        .map_or(Some(point), |globe| globe.point(point))
        .ok_or_else(|| "this point lies on the far side of the Earth".into())
}

fn number_in(row: &StringRecord, place: usize, (name, most): Column) -> Result<f64, String> {
    let cell = row.get(place).unwrap_or_default();
    let number = cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.abs() <= most);
    number.ok_or_else(|| format!("`{name}` is `{cell:.40}`, and must be a number from -{most} to {most}"))
}
