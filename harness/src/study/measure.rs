//! `measure`: the street figures of a disc or a district.

use borough_core::cli::{Failure, WorldFlags};
use borough_core::{Area, Atlas, Network};
use serde_json::json;

use crate::report::Report;

/// The radius within which the presets are compared with real cities, in metres.
pub const DEFAULT_RADIUS: f64 = 600.0;

#[derive(clap::Args)]
pub struct Options {
    /// Measures the scenario's district of this name instead of a disc
    #[arg(long, value_name = "NAME")]
    district: Option<String>,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let scenario = flags.scenario()?;
    let area = match &options.district {
        Some(name) => scenario.district(name).map_err(|error| error.within("--district"))?.clone(),
        None => Area::Disc { centre: flags.centre(), radius: flags.area_radius(DEFAULT_RADIUS) },
    };
    let mut figures = json!(Network::of(&mut Atlas::new(scenario), &area).figures(area.km2()));
    figures["area_km2"] = area.km2().into();
    Ok(report.print(&figures)?)
}
