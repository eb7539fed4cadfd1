//! `export`: an area as a file for other tools.

mod features;
mod geojson;
mod globe;
mod graphml;
mod npy;

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::{Area, InputError, Network, Study};
use globe::Globe;
use serde_json::json;

use crate::drawing::{Drawing, Theme};
use crate::report::Report;
use crate::study::DEFAULT_RADIUS;

#[derive(clap::Args)]
pub struct Options {
    /// The file to write; its extension picks the format: .geojson, .graphml, .svg or .npy
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where on Earth the world's origin lies, in degrees [default: the scenario's own place, or 0,0]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = globe::parse_origin)]
    origin: Option<[f64; 2]>,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let path = &options.out;
    let (mut atlas, centre, radius) = (flags.setup()?.atlas(), flags.centre(), flags.area_radius(DEFAULT_RADIUS));
    let (globe, credit) = (&Globe::of(atlas.scenario(), options.origin)?, atlas.scenario().credit());
    let area = Area::Disc { centre, radius };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    check_writable(path)?;
    if ["geojson", "graphml", "npy"].contains(&&*extension) {
        atlas.warnings(&area).iter().for_each(|warning| warn(warning));
    }
    match &*extension {
        "geojson" => {
            globe.check_holds(area.bounds())?;
            write_whole(path, |file| geojson::write(&mut atlas, centre, radius, globe, file))?;
        }
        "graphml" => {
            globe.check_holds(area.bounds())?;
            write_whole(path, |file| graphml::write(&Network::of(&mut atlas, &area), globe, credit.as_deref(), file))?;
        }
        "svg" => write_whole(path, |file| {
            let study = Study::of(&mut atlas, &area);
            study.warnings.iter().for_each(|warning| warn(warning));
            let source = flags.scenario_file().or(flags.world()).and_then(|path| path.file_stem());
            let title = source.map_or_else(|| study.scenario.title(), |name| name.to_string_lossy().into_owned());
            writeln!(file, "{}", Drawing::new(&study, &mut atlas)?.svg(&title, Theme::Uses).into_string())
        })?,
        "npy" => {
            let radius = flags.radius(512.0, "for .npy")?.unwrap_or(64.0).round() as i32;
            let (corner, legend) = (centre.floor().as_ivec2() - radius, path.with_added_extension("json"));
            check_writable(&legend)?;
            write_whole(path, |file| npy::write_blocks(&mut atlas, corner, 2 * radius, file))?;
            write_whole(&legend, |file| npy::write_legend(corner, credit.as_deref(), file))?;
        }
        _ => {
            return Err(InputError::new("the name must end in .geojson, .graphml, .svg or .npy")
                .within(path.display())
                .into());
        }
    }
    Ok(report.print(&json!({ "wrote": path.to_string_lossy() }))?)
}
