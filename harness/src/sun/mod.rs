//! `sun`: hours of direct sun on the ground and on facades.

mod files;

use std::path::PathBuf;

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::study::sun::{Exposure, SunDay, SunLoss, Sunlight};
use borough_core::{Atlas, InputError, Moment};
use serde_json::{Value, json};

use crate::area::{DEFAULT_RADIUS, Where};
use crate::export::{Globe, extension_of, geotiff, npy};
use crate::plan::point;
use crate::report::{Report, labelled, rounded};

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
    place: Where,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let (mut atlas, day) = (Atlas::new(flags.scenario()?), options.day.get());
    let area = options.place.area(std::slice::from_ref(atlas.scenario()), flags, DEFAULT_RADIUS)?;
    options.place.check_can_be_modelled(&area, "for the sun")?;
    let (globe, credit) = (Globe::of(atlas.scenario(), None)?, atlas.scenario().credit());
    let out = options
        .out
        .as_deref()
        .map(|path| extension_of(path, &["npy", "tif", "tiff", "png", "csv"]).map(|it| (path, it)));
    let out = out.transpose()?;
    out.iter().try_for_each(|(path, _)| check_writable(path))?;
    atlas.plan_area(&area, flags.threads(0));
    atlas.warnings(&area).iter().for_each(|warning| warn(warning));

    let sunlight = Sunlight::of(&mut atlas, &area, day, flags.threads(0));
    let (hours, credit) = (&sunlight.hours, credit.as_deref());
    match out {
        Some((path, "npy")) => npy::save_hours(path, hours, day, credit)?,
        Some((path, "png")) => write_whole(path, |file| file.write_all(&files::map(hours, day, credit).png()?))?,
        Some((path, "csv")) => write_whole(path, |file| files::write_facades(&sunlight, file))?,
        Some((path, _)) => write_whole(path, |file| geotiff::write(hours, &globe, &files::caption(day), credit, file))?,
        None => {}
    }

    let (summary, mut result) =
        (sunlight.summary(), json!({ "date": day.date(), "step_min": day.step, "trees": day.has_trees }));
    result["latitude_deg"] = atlas.scenario().sun_latitude().into();
    result["mean_hours"] = json!(summary.open_land.mean_hours());
    result["open_2h_share"] = json!(summary.open_land.sunny_share());
    result["facade_90min_share"] = json!(summary.facade_share);
    result["homes_90min_share"] = json!(summary.homes_share);
    let guessed = sunlight.buildings.iter().flat_map(|it| &it.lot.building).filter(|it| it.is_guessed()).count();
    if guessed > 0 {
        result["guessed_height_share"] = json!(guessed as f64 / sunlight.buildings.len() as f64);
    }
    let spaces = sunlight.spaces.iter().map(|it| {
        let (area, [hours, share]) = (it.exposure.area as u64, exposed(it.exposure));
        json!({ "kind": it.kind, "name": it.name, "at": point(it.middle), "area_m2": area, "mean_hours": hours, "open_2h_share": share })
    });
    result["open_spaces"] = spaces.collect();
    credit.iter().for_each(|&credit| result["credit"] = credit.into());
    out.iter().for_each(|(path, _)| result["wrote"] = path.to_string_lossy().into());
    Ok(report.print(&result)?)
}

fn exposed(exposure: Exposure) -> [f64; 2] {
    [exposure.mean_hours(), exposure.sunny_share()].map(|it| rounded(it, 3))
}

/// Each pair is of before and after.
pub fn loss_to_json(loss: &SunLoss) -> Value {
    let buildings = loss.buildings.iter().filter_map(|it| {
        let (building, (wall, left)) = (it.lot.building.as_ref()?, it.worst);
        let fields = json!({
            "id": format!("building-{}", building.id),
            "at": point(building.bounds().centre()),
            "facade_mean_hours": it.mean_hours.map(|hours| rounded(hours, 2)),
            "worst_facade_hours": ([wall.hours, left].map(|hours| rounded(hours, 2))),
            "homes_falling_short": it.homes_lost.round() as u64,
        });
        Some(labelled(fields, &it.lot.label))
    });
    let spaces = loss.spaces.iter().map(|it| {
        let [before, after] = it.exposures.map(exposed);
        json!({ "kind": it.kind, "name": it.name, "at": point(it.middle), "mean_hours": [before[0], after[0]], "open_2h_share": [before[1], after[1]] })
    });
    json!({ "buildings": buildings.collect::<Value>(), "open_spaces": spaces.collect::<Value>() })
}
