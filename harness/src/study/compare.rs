//! `compare`: scenarios side by side, over several seeds.

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, warn, write_whole};
use borough_core::study::compare::{self, Comparison, LightStudies, Setting};
use borough_core::{InputError, Scenario, Study};

use super::{study_area, this_command, views};
use crate::area::AreaFlags;
use crate::export::extension_of;
use crate::progress::Progress;
use crate::report::Report;
use crate::sun::Day;

#[derive(clap::Args)]
pub struct Options {
    /// Scenario files, presets or saved worlds. The others are compared with the first
    #[arg(value_name = "SCENARIO", required = true, num_args = 2..=26)]
    scenarios: Vec<String>,
    /// Seeds for each scenario, counted up from its own
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    seeds: u32,
    /// Also writes a page that stands alone, with maps and views
    #[arg(long, value_name = "F.html")]
    out: Option<PathBuf>,
    /// Leaves the views out of the page, which saves drawing them
    #[arg(long)]
    no_views: bool,
    /// Adds the figures of the sun, and what each scenario takes from the first one's buildings and open spaces
    #[arg(long)]
    sun: bool,
    /// Adds the daylight that each scenario takes from the windows of the first one's buildings
    #[arg(long)]
    daylight: bool,
    /// Also writes the daylight at every window, beside the first scenario's
    #[arg(long, value_name = "F.csv")]
    windows: Option<PathBuf>,
    #[command(flatten)]
    day: Day,
    #[command(flatten)]
    place: AreaFlags,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    if flags.names_a_world() {
        return Err(InputError::new("name the scenarios after `compare`, without --scenario or --world").into());
    }
    let scenarios: Vec<Scenario> =
        options.scenarios.iter().map(|name| flags.scenario_named(name)).collect::<Result<_, _>>()?;
    options.day.check_acts(options.sun || options.out.is_some())?;
    let day = options.day.get();
    let threads = flags.threads(0);
    let site = study_area(&options.place, &scenarios, flags, options.sun.then_some(day))?;
    if let Some(path) = &options.out {
        extension_of(path, &["htm", "html"])?;
        check_writable(path)?;
    }
    if let Some(path) = &options.windows {
        extension_of(path, &["csv"])?;
        check_writable(path)?;
    }
    let wants_daylight = options.daylight || options.windows.is_some();
    if wants_daylight {
        options.place.check_can_be_modelled(&site.area, "for daylight")?;
    }
    let named = options.scenarios.iter().zip(&scenarios).map(|(given, scenario)| {
        let stem = Path::new(given).file_stem().map_or(given.into(), |stem| stem.to_string_lossy());
        (scenario.name().unwrap_or(stem.into()), scenario.clone())
    });
    let progress = Progress::new("comparing", 1.0);
    let comparison = Comparison::of(named.collect(), &site, options.seeds, threads, |share| progress.add(share));
    drop(progress);

    let surroundings = compare::surroundings(&site.area, options.place.district.is_some());
    let mut light = LightStudies::default();
    if options.sun || options.out.is_some() {
        light.add_sun(&scenarios, &surroundings, day, threads);
    }
    if wants_daylight || options.out.is_some() {
        light.add_daylight(&scenarios, &site.area, options.place.district.is_some(), threads);
    }
    if let Some(path) = &options.windows {
        write_whole(path, |file| comparison.write_windows(&light, file))?;
    }
    if let Some(path) = &options.out {
        let views = &|studies: &[&Study]| {
            if options.no_views {
                Err("they were left out with --no-views".into())
            } else {
                views::draw(studies).inspect_err(|cause| warn(&format!("the page has no views: {cause}")))
            }
        };
        let setting =
            Setting { ground: options.place.describe(&site.area), surroundings, day, views, command: this_command() };
        write_whole(path, |file| file.write_all(comparison.page(&light, &setting, threads)?.as_bytes()))?;
    }
    let light = light.keeping(options.sun, wants_daylight);
    Ok(if report.is_json {
        report.print(&comparison.to_json(&light))
    } else {
        comparison.write_table(&light, report.out)
    }?)
}
