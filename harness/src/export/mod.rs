//! `export`: an area as a file for other tools.

mod cad;
mod features;
mod geojson;
pub mod geotiff;
mod glb;
mod globe;
mod graphml;
mod minecraft;
pub mod npy;
mod reach;
mod schematic;

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::{Area, InputError, Network, Study};
pub use globe::Globe;
use serde_json::json;

use crate::drawing::{Drawing, Theme};
use crate::report::Report;
use crate::study::{DEFAULT_RADIUS, Where};

/// The most metres across an area whose blocks are written.
const WIDEST_IN_BLOCKS: f64 = 1024.0;

#[derive(clap::Args)]
pub struct Options {
    /// The file to write; its extension picks the format: .geojson, .graphml, .svg, .glb, .dxf, .schem or .npy
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where on Earth the world's origin lies, in degrees [default: the scenario's own place, or 0,0]
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = globe::parse_origin)]
    origin: Option<[f64; 2]>,
    /// Adds the trees to a .glb or a .dxf
    #[arg(long)]
    trees: bool,
    #[command(flatten)]
    place: Where,
}

/// Which of the `known` extensions a file has, in any letter case.
pub fn extension_of(path: &Path, known: &[&'static str]) -> Result<&'static str, InputError> {
    let own = known.iter().find(|known| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(known)));
    own.copied().ok_or_else(|| {
        let (last, others) = known.split_last().unwrap_or((&"", &[]));
        InputError::new(format!("the name must end in .{} or .{last}", others.join(", ."))).within(path.display())
    })
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let (path, place, threads) = (&options.out, &options.place, flags.threads(0));
    let mut atlas = flags.setup()?.atlas();
    let (globe, credit) = (&Globe::of(atlas.scenario(), options.origin)?, atlas.scenario().credit());
    let format = extension_of(path, &["geojson", "graphml", "svg", "glb", "dxf", "schem", "npy"])?;
    let usual_radius = match format {
        "npy" => 64.0,
        "schem" => 128.0,
        _ => DEFAULT_RADIUS,
    };
    let mut area = place.area(std::slice::from_ref(atlas.scenario()), flags, usual_radius)?;
    let purpose = format!("for .{format}");
    match format {
        "geojson" | "graphml" => globe.check_holds(area.bounds())?,
        "glb" | "dxf" => place.check_can_be_modelled(&area, &purpose)?,
        "schem" | "npy" => {
            // Blocks are counted in a square, which need not hold the corners of a megachunk's disc.
            if let (Area::Disc { radius, .. }, None) = (&mut area, &place.district) {
                *radius = flags.radius(WIDEST_IN_BLOCKS / 2.0, &purpose)?.unwrap_or(usual_radius);
            }
            place.check_width(&area, WIDEST_IN_BLOCKS, &purpose)?;
        }
        _ => {}
    }
    check_writable(path)?;
    if options.trees && !["glb", "dxf"].contains(&format) {
        warn("--trees changes only a .glb or a .dxf");
    }
    if format != "svg" {
        atlas.warnings(&area).iter().for_each(|warning| warn(warning));
    }
    let (atlas, area, credit) = (&mut atlas, &area, credit.as_deref());
    match format {
        "geojson" => write_whole(path, |file| geojson::write(atlas, area, globe, threads, file))?,
        "graphml" => write_whole(path, |file| graphml::write(&Network::of(atlas, area), globe, credit, file))?,
        "svg" => write_whole(path, |file| {
            let study = Study::of(atlas, area);
            study.warnings.iter().for_each(|warning| warn(warning));
            let source = flags.scenario_file().or(flags.world()).and_then(|path| path.file_stem());
            let title = source.map_or_else(|| study.scenario.title(), |name| name.to_string_lossy().into_owned());
            let drawing = Drawing::new(&study, atlas, area.bounds(), None)?;
            writeln!(file, "{}", drawing.svg(&title, Theme::Uses).into_string())
        })?,
        "glb" => write_whole(path, |file| glb::write(atlas, area, flags.centre(), options.trees, threads, file))?,
        "dxf" => write_whole(path, |file| cad::write(atlas, area, options.trees, threads, file))?,
        "schem" => write_whole(path, |file| schematic::write(atlas, area, file))?,
        _ => npy::save_blocks(path, atlas, area)?,
    }
    Ok(report.print(&json!({ "wrote": path.to_string_lossy() }))?)
}
