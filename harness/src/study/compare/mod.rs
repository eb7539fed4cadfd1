//! `compare`: scenarios side by side, over several seeds.

mod case;
mod page;
mod spread;
mod views;

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, write_whole};
use borough_core::study::sun::SunLoss;
use borough_core::{Area, Figure, InputError, Scenario, printable};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use spread::Spread;

use super::{StudyArea, reseeded, varies_by_seed};
use crate::area::Where;
use crate::export::extension_of;
use crate::progress::Progress;
use crate::report::Report;
use crate::sun::{Day, loss_to_json};
use crate::workers::workers;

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
    #[command(flatten)]
    day: Day,
    #[command(flatten)]
    place: Where,
}

struct Comparison {
    names: Vec<String>,
    scenarios: Vec<Scenario>,
    area: Area,
    seeds: u32,
    figures: Vec<&'static Figure>,
    /// By scenario, seed and figure. A scenario that is the same with any seed has one run.
    values: Vec<Vec<Vec<Option<f64>>>>,
}

impl Comparison {
    fn spread(&self, scenario: usize, figure: usize) -> Option<Spread> {
        Spread::of(self.values[scenario].iter().filter_map(|run| run[figure]))
    }

    /// From the first scenario, seed by seed, so that what the two owe to the same land cancels out.
    fn change(&self, scenario: usize, figure: usize) -> Option<Spread> {
        let (own, first) = (&self.values[scenario], &self.values[0]);
        let pairs = own.iter().cycle().zip(first.iter().cycle()).take(own.len().max(first.len()));
        let spread = Spread::of(pairs.filter_map(|(run, first)| Some(run[figure]? - first[figure]?)));
        spread.map(
            |it| if [0, scenario].iter().any(|&it| varies_by_seed(&self.scenarios[it])) { it } else { it.certain() },
        )
    }

    /// The figure of this key, and its place among [`Comparison::figures`].
    fn row(&self, key: &str) -> Option<(usize, &'static Figure)> {
        self.figures.iter().copied().enumerate().find(|(_, figure)| figure.key == key)
    }

    /// What the seeds change, if a real town is among the scenarios.
    fn what_varies(&self) -> Option<&'static str> {
        let is_real = self.scenarios.iter().any(|scenario| scenario.basemap().is_some());
        is_real.then_some("A real town is the same with every seed: only what is rebuilt or drawn in it varies.")
    }

    fn to_json(&self, losses: &[SunLoss]) -> Value {
        let by_figure = |spread: &dyn Fn(usize) -> Option<Spread>| -> Map<String, Value> {
            self.figures.iter().enumerate().map(|(index, figure)| (figure.key.clone(), json!(spread(index)))).collect()
        };
        let scenario = |(index, name): (usize, &String)| {
            let change = (index > 0).then(|| by_figure(&|figure| self.change(index, figure)));
            let mut result =
                json!({ "name": name, "figures": by_figure(&|figure| self.spread(index, figure)), "change": change });
            index
                .checked_sub(1)
                .and_then(|it| losses.get(it))
                .iter()
                .for_each(|loss| result["sun_lost"] = loss_to_json(loss));
            result
        };
        json!({ "seeds": self.seeds, "scenarios": self.names.iter().enumerate().map(scenario).collect::<Vec<Value>>() })
    }

    fn print(&self, losses: &[SunLoss], report: &mut Report<'_>) -> std::io::Result<()> {
        let names = self.names.iter().map(|name| printable(name));
        let heading = names.chain((1..self.names.len()).map(|index| format!("{} - A", letter(index))));
        writeln!(report.out, "{:26}{}", "", heading.map(|text| format!("{text:>24}")).collect::<String>())?;
        for (row, figure) in self.figures.iter().enumerate() {
            let means = (0..self.names.len()).map(|index| Spread::show(self.spread(index, row), figure));
            let changes = (1..self.names.len()).map(|index| {
                (self.change(index, row))
                    .map(|it| it.show_change(figure) + if it.is_clear(figure) { " *" } else { "  " })
            });
            let cells = means.chain(changes.map(Option::unwrap_or_default)).map(|text| format!("{text:>24}"));
            writeln!(report.out, "{:26}{}", figure.key, cells.collect::<String>().trim_end())?;
        }
        writeln!(
            report.out,
            "Means of {} seeds ± standard deviation. Changes ± 95% interval; * is more than luck.",
            self.seeds
        )?;
        self.what_varies().iter().try_for_each(|line| writeln!(report.out, "{line}"))?;
        for (loss, name) in losses.iter().zip(&self.names[1..]) {
            writeln!(report.out, "{}, with its first seed. {}", printable(name), page::lost_sun_in_words(loss))?;
        }
        Ok(())
    }
}

fn letter(index: usize) -> char {
    (b'A' + index as u8).into()
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    if flags.names_a_world() {
        return Err(InputError::new("name the scenarios after `compare`, without --scenario or --world").into());
    }
    let scenarios: Vec<Scenario> =
        options.scenarios.iter().map(|name| flags.scenario_named(name)).collect::<Result<_, _>>()?;
    options.day.check_acts(options.sun || options.out.is_some())?;
    let (day, threads) = (options.day.get(), flags.threads(0));
    let site = StudyArea::new(&options.place, &scenarios, flags, options.sun.then_some(day))?;
    if let Some(path) = &options.out {
        extension_of(path, &["htm", "html"])?;
        check_writable(path)?;
    }
    let seeds_of = |scenario: &Scenario| if varies_by_seed(scenario) { options.seeds } else { 1 };
    let progress = Progress::new("comparing", scenarios.iter().map(seeds_of).map(f64::from).sum());
    let run = |scenario: &Scenario, step: u32| {
        let values = site.values(&site.study(reseeded(scenario, step)));
        progress.add(1.0);
        values
    };
    let runs = |scenario: &Scenario| (0..seeds_of(scenario)).into_par_iter().map(|step| run(scenario, step)).collect();
    let values = workers(flags)?.install(|| scenarios.par_iter().map(runs).collect());
    drop(progress);

    let name = |(index, given): (usize, &String)| {
        let stem = Path::new(given).file_stem().map_or(given.into(), |stem| stem.to_string_lossy());
        format!("{}: {}", letter(index), scenarios[index].name().unwrap_or(stem.into()))
    };
    let (names, figures) = (options.scenarios.iter().enumerate().map(name).collect(), site.figures());
    let comparison = Comparison { names, scenarios, area: site.area, seeds: options.seeds, figures, values };
    let surroundings = case::surroundings(&comparison.area, options.place.district.is_some());
    let suns = case::suns(
        &comparison.scenarios,
        &surroundings,
        (options.sun || options.out.is_some()).then_some(day),
        threads,
    );
    let losses: Vec<SunLoss> = suns.iter().skip(1).map(|after| suns[0].lost_to(after)).collect();
    if let Some(path) = &options.out {
        let cases = case::cases(&comparison, &surroundings, &suns, &losses, threads);
        let setting = page::Setting {
            ground: options.place.describe(&comparison.area),
            surroundings,
            day,
            has_views: !options.no_views,
        };
        write_whole(path, |file| file.write_all(page::of(&comparison, &cases, &setting)?.into_string().as_bytes()))?;
    }
    let losses = if options.sun { &losses[..] } else { &[] };
    Ok(if report.is_json { report.print(&comparison.to_json(losses)) } else { comparison.print(losses, report) }?)
}
