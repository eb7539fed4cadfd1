//! `freeze`: a rebuilt district as plain streets, buildings and places.

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::study::export::{Globe, Grid, drawing, geopackage};
use borough_core::{InputError, Town};
use serde_json::json;

use crate::area::district_named;
use crate::export::{WGS84, extension_of};
use crate::out_crs::OutCrs;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// The rebuilt district to freeze
    #[arg(long, value_name = "NAME")]
    district: String,
    /// The scenario to write; or, with .gpkg, all that is then drawn, for a GIS and for a scenario's `drawing`
    #[arg(long, value_name = "F.toml|F.gpkg")]
    out: PathBuf,
    #[command(flatten)]
    out_crs: OutCrs,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let scenario = flags.scenario()?;
    let path = &options.out;
    let index = district_named(&scenario, &options.district)?;
    let extension = extension_of(path, &["toml", "gpkg"])?;
    if extension == "toml" && options.out_crs.is_given() {
        return Err(InputError::new("it applies only to a .gpkg").within("--out-crs").into());
    }
    check_writable(path)?;
    let area = &scenario.district_list()[index].area;
    let mut town = Town::new(scenario.clone());
    let frozen = town.frozen(index).map_err(|error| error.within("--district"))?;
    for warning in &town.warnings(area) {
        warn(warning);
    }
    if extension == "toml" {
        write_whole(path, |file| file.write_all(frozen.to_brief_toml().as_bytes()))?;
    } else {
        let globe = Globe::of(&frozen, None, warn)?;
        let grid = options.out_crs.grid(&frozen, &globe, frozen.origin().is_some(), area.bounds())?;
        let grid = grid.map_or_else(|| Grid::new(WGS84, &globe, area.bounds()), Ok)?;
        for mark in frozen.marks().iter().filter(|mark| !drawing::can_hold(mark)) {
            warn(&format!("{} is left out, as only a scenario's own file can hold it", mark.title()));
        }
        write_whole(path, |file| geopackage::write_drawing(&frozen, &grid, file))?;
    }
    let count = |table: &str| frozen.marks().iter().filter(|mark| mark.subject.table() == table).count();
    Ok(report.print(&json!({
        "wrote": path.to_string_lossy(),
        "streets": count("street"),
        "buildings": count("building"),
        "places": count("place"),
    }))?)
}
