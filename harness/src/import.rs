//! `import`: map data and heights into a `.basemap`.

use std::path::PathBuf;

use borough_core::InputError;
use borough_core::cli::{Failure, WorldFlags, check_writable, parse_number, tell, write_whole};
use borough_core::town::import::{ColumnName, Edges};
use serde_json::json;

use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// OpenStreetMap data (.osm, .osm.pbf, Overpass JSON), GeoJSON, a Shapefile, a GeoPackage, FlatGeobuf or CityJSON, compressed or not. --around needs none
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The basemap to write
    #[arg(long, value_name = "F.basemap")]
    out: PathBuf,
    /// The ground to take, in degrees; up to 1,200 m around it are kept too, for walks and shade [default: the files' own bounds]
    #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true, value_parser = parse_edges)]
    bounds: Option<Edges>,
    /// Reads a column as a tag, such as height=HEIGHT_WALL; repeatable [default: the columns that have the usual names]
    #[arg(long = "column", value_name = "TAG=COLUMN", value_parser = ColumnName::parse)]
    columns: Vec<ColumnName>,
    /// The layer to take of a GeoPackage, or of a zip with several Shapefiles; repeatable [default: those of buildings and streets]
    #[arg(long = "source-layer", value_name = "NAME")]
    layers: Vec<String>,
}

fn parse_edges(text: &str) -> Result<Edges, String> {
    let numbers = text.split(',').map(|number| parse_number(number, -180.0..=180.0));
    let edges = numbers.collect::<Result<Vec<f64>, _>>()?.try_into().map_err(|_| "expected WEST,SOUTH,EAST,NORTH")?;
    Edges::new(edges).and_then(Edges::check_size).map_err(|error| error.to_string())
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let out = &options.out;
    if !out.extension().is_some_and(|it| it.eq_ignore_ascii_case("basemap")) {
        return Err(InputError::new("the name must end in .basemap").within(out.display()).into());
    }
    check_writable(out)?;
    let mut import = flags.import()?;
    import.files.extend_from_slice(&options.files);
    import.edges = options.bounds.or(import.edges);
    import.columns.clone_from(&options.columns);
    import.layers.clone_from(&options.layers);
    if import.files.is_empty() {
        return Err(InputError::new("name a file of map data, or a place with --around LAT,LON").into());
    }
    let imported = tell(&import)?;
    write_whole(out, |file| file.write_all(&imported.bytes))?;
    // A reader gets degrees as they can be typed into a flag, and not rounded as other figures are.
    let degrees = |numbers: &[f64]| {
        if report.is_json {
            json!(numbers)
        } else {
            json!(numbers.iter().map(f64::to_string).collect::<Vec<String>>().join(","))
        }
    };
    let result = json!({
            "wrote": out.to_string_lossy(),
            "origin": degrees(&imported.location.origin()),
            "bounds": degrees(&imported.location.edges()),
            "datum_m": imported.location.datum,
            "buildings": imported.buildings,
            "guessed_height_share": (imported.buildings > 0).then(|| imported.guessed as f64 / imported.buildings as f64),
            "streets": imported.streets,
            "crs": imported.location.grid.map(|code| format!("EPSG:{code}")),
            "columns": imported.findings.columns,
            "credit": imported.location.attribution(),
            "skipped": imported.findings.skipped,
            "unread": imported.findings.unread,
    });
    Ok(report.print(&result)?)
}
