//! `compare`: scenarios side by side, over several seeds.

mod page;
mod spread;
mod views;

use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, check_writable, write_whole};
use borough_core::{Area, Figure, InputError, Scenario, printable};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use spread::Spread;

use super::{Where, figures, reseeded, workers};
use crate::progress::Progress;
use crate::report::Report;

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
    #[command(flatten)]
    place: Where,
}

struct Comparison {
    names: Vec<String>,
    scenarios: Vec<Scenario>,
    area: Area,
    district: Option<String>,
    seeds: u32,
    /// By scenario, seed and figure.
    values: Vec<Vec<Vec<Option<f64>>>>,
}

impl Comparison {
    fn spread(&self, scenario: usize, figure: usize) -> Option<Spread> {
        Spread::of(self.values[scenario].iter().filter_map(|run| run[figure]))
    }

    /// From the first scenario, seed by seed, so that what the two owe to the same land cancels out.
    fn change(&self, scenario: usize, figure: usize) -> Option<Spread> {
        Spread::of(
            self.values[scenario]
                .iter()
                .zip(&self.values[0])
                .filter_map(|(run, first)| Some(run[figure]? - first[figure]?)),
        )
    }

    fn to_json(&self) -> Value {
        let by_figure = |spread: &dyn Fn(usize) -> Option<Spread>| -> Map<String, Value> {
            Figure::all().iter().enumerate().map(|(index, figure)| (figure.key.clone(), json!(spread(index)))).collect()
        };
        let scenario = |(index, name): (usize, &String)| {
            let change = (index > 0).then(|| by_figure(&|figure| self.change(index, figure)));
            json!({ "name": name, "figures": by_figure(&|figure| self.spread(index, figure)), "change": change })
        };
        json!({ "seeds": self.seeds, "scenarios": self.names.iter().enumerate().map(scenario).collect::<Vec<Value>>() })
    }

    fn print(&self, report: &mut Report<'_>) -> std::io::Result<()> {
        let names = self.names.iter().map(|name| printable(name));
        let heading = names.chain((1..self.names.len()).map(|index| format!("{} - A", letter(index))));
        writeln!(report.out, "{:26}{}", "", heading.map(|text| format!("{text:>24}")).collect::<String>())?;
        for (row, figure) in Figure::all().iter().enumerate() {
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
        )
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
    let site = options.place.site(&scenarios, flags)?;
    if let Some(path) = &options.out {
        let is_html =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
        is_html.then_some(()).ok_or_else(|| InputError::new("the name must end in .html").within(path.display()))?;
        check_writable(path)?;
    }
    let progress = Progress::new("comparing", scenarios.len() as f64 * f64::from(options.seeds));
    let run = |scenario: &Scenario, step: u32| {
        let values = figures(&site.study(reseeded(scenario, step)));
        progress.add(1.0);
        values
    };
    let runs = |scenario: &Scenario| (0..options.seeds).into_par_iter().map(|step| run(scenario, step)).collect();
    let values = workers(flags)?.install(|| scenarios.par_iter().map(runs).collect());
    drop(progress);

    let name = |(index, given): (usize, &String)| {
        let stem = Path::new(given).file_stem().map_or(given.into(), |stem| stem.to_string_lossy());
        format!("{}: {}", letter(index), scenarios[index].name().unwrap_or(stem.into()))
    };
    let (names, district) = (options.scenarios.iter().enumerate().map(name).collect(), options.place.district.clone());
    let comparison = Comparison { names, scenarios, area: site.area, district, seeds: options.seeds, values };
    if let Some(path) = &options.out {
        write_whole(path, |file| file.write_all(page::of(&comparison, !options.no_views)?.into_string().as_bytes()))?;
    }
    Ok(if report.is_json { report.print(&comparison.to_json()) } else { comparison.print(report) }?)
}
