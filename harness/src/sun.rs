//! `sun`: hours of direct sun on the ground and on facades.

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::study::export::{Globe, geotiff, sun};
use borough_core::study::sun::{SunDay, Sunlight};
use borough_core::{Atlas, InputError, Moment};

use crate::area::AreaFlags;
use crate::export::{extension_of, npy};
use crate::out_crs::OutCrs;
use crate::report::Report;

/// The day that is studied.
#[derive(clap::Args)]
pub struct Day {
    /// The day of the year, for the sun [default: 03-21]
    #[arg(long, value_name = "MM-DD", value_parser = Moment::parse_day)]
    date: Option<u32>,
    /// Minutes between two positions of the sun [default: 6]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..=240))]
    step_min: Option<u32>,
    /// Lets trees cast shade
    #[arg(long)]
    trees: bool,
}

impl Day {
    pub fn get(&self) -> SunDay {
        let usual = SunDay::default();
        SunDay { day: self.date.unwrap_or(usual.day), step: self.step_min.unwrap_or(usual.step), has_trees: self.trees }
    }

    /// For a command that studies the sun only if it `is_asked` to.
    pub fn check_acts(&self, is_asked: bool) -> Result<(), InputError> {
        let is_idle = !is_asked && (self.date.is_some() || self.step_min.is_some() || self.trees);
        if is_idle { Err(InputError::new("--date, --step-min and --trees act only with --sun")) } else { Ok(()) }
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    day: Day,
    /// Also writes the ground's hours as .npy, .tif or .png; or those of every floor of every facade as .csv
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    out_crs: OutCrs,
    #[command(flatten)]
    place: AreaFlags,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let mut atlas = Atlas::new(flags.scenario()?);
    let day = options.day.get();
    let area = options.place.mapped_area(std::slice::from_ref(atlas.scenario()), flags)?;
    options.place.check_can_be_modelled(&area, "for the sun")?;
    let globe = Globe::of(atlas.scenario(), None, warn)?;
    let credit = atlas.scenario().attribution();
    let out = options
        .out
        .as_deref()
        .map(|path| extension_of(path, &["npy", "tif", "tiff", "png", "csv"]).map(|it| (path, it)));
    let out = out.transpose()?;
    if let Some((path, _)) = &out {
        check_writable(path)?;
    }
    let grid = match out {
        Some((_, "tif" | "tiff")) => {
            let grid =
                options.out_crs.grid(atlas.scenario(), &globe, atlas.scenario().origin().is_some(), area.bounds())?;
            grid.map(|grid| grid.in_lengths("this GeoTIFF")).transpose()?
        }
        _ if options.out_crs.is_given() => {
            return Err(InputError::new("it applies only to --out F.tif").within("--out-crs").into());
        }
        _ => None,
    };
    atlas.plan_area(&area, flags.threads(0));
    for warning in &atlas.warnings(&area) {
        warn(warning);
    }

    let sunlight = Sunlight::of(&mut atlas, &area, day, flags.threads(0));
    let hours = &sunlight.hours;
    let credit = credit.as_deref();
    match out {
        Some((path, "npy")) => npy::save_hours(path, hours, day, credit)?,
        Some((path, "png")) => write_whole(path, |file| {
            file.write_all(&sun::map(&sunlight, day, atlas.scenario().credit().as_deref()).png()?)
        })?,
        Some((path, "csv")) => write_whole(path, |file| sun::write_facades(&sunlight, credit, file))?,
        Some((path, _)) => {
            write_whole(path, |file| geotiff::write(hours, &globe, grid.as_ref(), &sun::caption(day), credit, file))?
        }
        None => {}
    }

    let mut result = sun::to_json(&sunlight, day, atlas.scenario().sun_latitude());
    if let Some(credit) = credit {
        result["credit"] = credit.into();
    }
    if let Some((path, _)) = &out {
        result["wrote"] = path.to_string_lossy().into();
    }
    Ok(report.print(&result)?)
}
