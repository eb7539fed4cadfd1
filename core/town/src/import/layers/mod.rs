//! The files of a GIS or a CAD program, as layers of rows. A town and a drawing are both read from these.

mod cad;
mod flatgeobuf;
mod geojson;
mod geopackage;
mod outlines;
mod shapefile;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use borough_space::document::InputError;
pub(crate) use geojson::{crs_in, items, row_of};
use glam::DVec3;
use serde_json::{Map, Value};

use super::source::{self, extension_of};
use super::{Crs, Disk};

/// In the coordinates of its layer, as east, north and height. A point without a height has 0.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Point(DVec3),
    Line(Vec<DVec3>),
    /// An outline, and then its holes.
    Polygon(Vec<Vec<DVec3>>),
}

impl Shape {
    pub(crate) fn points(&self) -> impl Iterator<Item = DVec3> {
        let (lone, lines) = match self {
            Self::Point(point) => (Some(*point), &[][..]),
            Self::Line(points) => (None, std::slice::from_ref(points)),
            Self::Polygon(rings) => (None, &rings[..]),
        };
        lone.into_iter().chain(lines.iter().flatten().copied())
    }

    pub(crate) fn points_mut(&mut self) -> impl Iterator<Item = &mut DVec3> {
        let (lone, lines) = match self {
            Self::Point(point) => (Some(point), &mut [][..]),
            Self::Line(points) => (None, std::slice::from_mut(points)),
            Self::Polygon(rings) => (None, &mut rings[..]),
        };
        lone.into_iter().chain(lines.iter_mut().flatten())
    }
}

/// One feature.
pub(crate) struct Row {
    /// By column. A column that is empty in this row may be missing.
    pub(crate) values: Map<String, Value>,
    /// Or else why it has none.
    pub(crate) shapes: Result<Vec<Shape>, &'static str>,
}

type Visit<'a> = &'a mut dyn FnMut(Row) -> Result<(), InputError>;
type Rows = Box<dyn FnOnce(Visit<'_>) -> Result<(), InputError>>;

pub(crate) struct Layer {
    pub(crate) name: String,
    /// What a message calls it: its file, and its name if that file may have several.
    pub(crate) title: String,
    /// Or else why it has none that can be used.
    pub(crate) crs: Result<Crs, InputError>,
    pub(crate) columns: Vec<String>,
    rows: Rows,
}

impl Layer {
    /// Reads its rows, one at a time.
    pub(crate) fn read(self, visit: Visit<'_>) -> Result<(), InputError> {
        (self.rows)(visit).map_err(|error| error.within(&self.title))
    }
}

/// What a file is, by its name and by how it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Shapefile,
    GeoPackage,
    FlatGeobuf,
    Dxf,
    Gltf,
    /// OpenStreetMap's own forms, GeoJSON and CityJSON, or nothing that is known.
    Other,
}

/// The formats that are known and not read: their extensions, their names, and what converts them.
const REFUSED: [(&str, &str, &str); 6] = [
    ("parquet geoparquet", "GeoParquet", "`ogr2ogr NEW.gpkg FILE`"),
    ("ifc ifczip", "IFC", "IfcOpenShell's `IfcConvert FILE NEW.glb`"),
    ("dwg", "DWG", "LibreDWG's `dwg2dxf FILE`, or save it as DXF"),
    ("citygml", "CityGML", "`citygml-tools to-cityjson FILE`"),
    ("gml", "GML", "`ogr2ogr NEW.gpkg FILE`"),
    ("kml kmz", "KML", "`ogr2ogr NEW.gpkg FILE`"),
];

impl Format {
    /// Refuses a format that is known and not read.
    pub(crate) fn of(disk: &Disk, path: &Path) -> Result<Self, InputError> {
        let mut source = source::open(disk, path)?;
        let start = source.contents.fill_buf().map_err(source::unreadable)?;
        let head = String::from_utf8_lossy(&start[..start.len().min(2000)]).into_owned();
        let extension = match start {
            [0, 0, 0x27, 0x0a, ..] => "shp".into(),
            _ if head.starts_with("SQLite format 3") => "gpkg".into(),
            _ if head.starts_with("fgb") => "fgb".into(),
            _ if head.starts_with("glTF") => "glb".into(),
            _ if head.starts_with("PAR1") => "parquet".into(),
            _ if head.starts_with("ISO-10303-21") => "ifc".into(),
            _ if head.starts_with("AC10") => "dwg".into(),
            _ if head.contains("CityModel") && head.contains("citygml") => "citygml".into(),
            _ => extension_of(source.name.as_ref()),
        };
        if let Some((_, name, tool)) = REFUSED.iter().find(|(ends, ..)| ends.split(' ').any(|it| it == extension)) {
            return Err(InputError::new(format!(
                "this is {name}, which Borough does not read; convert it with {tool}"
            )));
        }
        Ok(match &*extension {
            "shp" | "shx" | "dbf" | "prj" | "cpg" => Self::Shapefile,
            "gpkg" => Self::GeoPackage,
            "fgb" => Self::FlatGeobuf,
            "dxf" => Self::Dxf,
            "glb" | "gltf" => Self::Gltf,
            _ => Self::Other,
        })
    }
}

/// The layers of a file, unless it is of no format that has any. GeoJSON is none of those, since it may be too large to hold.
pub(crate) fn open(disk: &Disk, path: &Path) -> Result<Option<Vec<Layer>>, InputError> {
    if let Some((paths, disk)) = source::zipped_shapefiles(disk, path)? {
        let open = |path: &PathBuf| shapefile::open(&disk, path).map_err(|error| error.within(path.display()));
        return paths.iter().map(open).collect::<Result<_, _>>().map(Some);
    }
    Ok(Some(match Format::of(disk, path)? {
        Format::Shapefile => vec![shapefile::open(disk, path)?],
        Format::GeoPackage => geopackage::open(disk, path)?,
        Format::FlatGeobuf => vec![flatgeobuf::open(disk, path)?],
        Format::Dxf => vec![cad::open(disk, path)?],
        Format::Gltf | Format::Other => return Ok(None),
    }))
}

/// The same, and any other file is taken for GeoJSON of at most so many bytes.
pub(crate) fn open_small(disk: &Disk, path: &Path, most: u64) -> Result<Vec<Layer>, InputError> {
    open(disk, path)?.map_or_else(|| Ok(vec![geojson::open(disk, path, most)?]), Ok)
}

/// A file's name up to its first dot.
pub(crate) fn stem_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').find(|piece| !piece.is_empty()).unwrap_or_default().to_owned()
}

/// The error of a layer whose coordinate system is missing for some reason.
fn no_crs(reason: &str) -> InputError {
    InputError::new(format!("{reason}; name the coordinate system with --crs EPSG:N"))
}

/// A GIS may keep every number as a fraction, and `4.0` floors are 4.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
