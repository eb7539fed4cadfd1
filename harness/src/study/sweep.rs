//! `sweep`: one row of figures for each combination of values and each seed.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use borough_core::cli::{Failure, WorldFlags, check_writable, warn_once, write_whole};
use borough_core::space::work;
use borough_core::study::search::Aim;
use borough_core::study::sweep::{Axis, MOST_ROWS, Sweep};
use borough_core::{Area, InputError, Scenario};
use serde_json::json;

use super::table::Table;
use super::{command, study_area, this_command};
use crate::area::AreaFlags;
use crate::export::extension_of;
use crate::progress::Progress;
use crate::report::Report;
use crate::sun::Day;

/// The most combinations on a page.
const MOST_OPTIONS: usize = 500;

#[derive(clap::Args)]
pub struct Options {
    /// A key and its values; repeatable, and every combination is run
    #[arg(long, value_name = "KEY=V1,V2…", required = true, value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Seeds for each combination, counted up from the scenario's
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_ROWS)))]
    seeds: u32,
    /// Only the Ith of N runs of rows; I is from 1 to N, and 0 stands for N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = Shard::parse)]
    shard: Shard,
    /// The CSV file to write; or, with .html, a page that plots the combinations
    #[arg(long, value_name = "F.csv|F.html")]
    out: PathBuf,
    /// The two figures that a page opens on. More is taken for better, unless `:min` follows [default: dwellings, and open_2h_share or park_m2_per_resident]
    #[arg(long, value_name = "KEY,KEY")]
    plot: Option<String>,
    /// Adds the figures of the sun
    #[arg(long)]
    sun: bool,
    #[command(flatten)]
    day: Day,
    /// Keeps the rows that the file has from an earlier run of this sweep, and makes the rest
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    place: AreaFlags,
}

#[derive(Clone, Copy)]
struct Shard {
    /// From 0.
    index: u64,
    count: u64,
}

impl Shard {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| i.trim().parse::<u32>().ok().zip(n.trim().parse::<u32>().ok()));
        let (number, count) = numbers.filter(|&(i, n)| n > 0 && i <= n).ok_or("expected I/N, with I from 1 to N")?;
        Ok(Self { index: (u64::from(number) + u64::from(count) - 1) % u64::from(count), count: count.into() })
    }

    fn rows(self, total: usize) -> Range<usize> {
        let start = |index: u64| (total as u64 * index / self.count) as usize;
        start(self.index)..start(self.index + 1)
    }
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let base = flags.scenario()?;
    options.day.check_acts(options.sun)?;
    let site = study_area(&options.place, std::slice::from_ref(&base), flags, options.sun.then(|| options.day.get()))?;
    let sweep =
        Sweep::new(base, site, options.vary.clone(), options.seeds as usize).map_err(|error| error.within("--vary"))?;
    check_writable(&options.out)?;
    for warning in options.vary.iter().flat_map(|axis| sweep.base.overriding(&axis.key)) {
        warn_once(&warning);
    }
    if sweep.base.basemap().is_some()
        && let Some(warning) = &sweep.scenario(sweep.combinations - 1)?.idle_keys()
    {
        warn_once(warning);
    }
    let write = if extension_of(&options.out, &["html", "htm"]).is_ok() { write_page } else { write_table };
    write(&sweep, options, flags)?;
    Ok(report
        .print(&json!({ "wrote": options.out.to_string_lossy(), "rows": options.shard.rows(sweep.rows()).len() }))?)
}

fn write_table(sweep: &Sweep, options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    if options.plot.is_some() {
        let cause = "it acts only on a page; give --out a name that ends in .html";
        return Err(InputError::new(cause).within("--plot").into());
    }
    let rows = options.shard.rows(sweep.rows());
    // The last row is measured again, which tells another scenario or area with the same values.
    let row = |index: usize| rows.clone().nth(index);
    let belongs = |index, cells: &[String]| {
        row(index).is_some_and(|it| sweep.start_of_row(it).is_ok_and(|start| cells.starts_with(&start)))
    };
    let is_right = |index, cells: &[String]| row(index).is_some_and(|it| sweep.row(it).is_ok_and(|own| own == cells));
    let table = if options.resume {
        Table::resume(&options.out, &sweep.heading(), belongs, is_right)?
    } else {
        Table::create(&options.out, &sweep.heading())?
    };
    let kept = table.len();
    let table = Mutex::new(table);
    let progress = Progress::new("sweeping", (rows.len() - kept) as f64);
    let make = |(index, row): (usize, usize)| {
        let cells = sweep.row(row)?;
        progress.add(1.0);
        table.lock().unwrap_or_else(PoisonError::into_inner).put(index, cells)
    };
    work::try_map(rows.enumerate().skip(kept), flags.threads(0), make).map(drop)
}

fn write_page(sweep: &Sweep, options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    if options.resume || options.shard.count > 1 {
        let cause = "--resume and --shard act only on a CSV file";
        return Err(InputError::new(cause).within(options.out.display()).into());
    } else if sweep.combinations > MOST_OPTIONS {
        let cause = format!("a page holds at most {MOST_OPTIONS} combinations; write more to a .csv");
        return Err(InputError::new(cause).within("--vary").into());
    }
    let area = &sweep.site.area;
    let figures = sweep.site.figures();
    let usual = if options.sun { "dwellings,open_2h_share" } else { "dwellings,park_m2_per_resident" };
    let keys =
        options.plot.as_deref().unwrap_or(usual).split_once(',').ok_or_else(|| InputError::new("expected KEY,KEY"));
    let aim = |text: &str| match Aim::parse(text)? {
        aim if figures.iter().any(|figure| figure.key == aim.figure.key) => Ok(aim),
        Aim { figure, .. } => {
            let needs = if figure.group == "Sun" { "--sun" } else { "`search`" };
            Err(InputError::new(format!("`{}` needs {needs}", figure.key)))
        }
    };
    let aims = keys.and_then(|(x, y)| Ok([aim(x)?, aim(y)?])).map_err(|error| error.within("--plot"))?;

    let progress = Progress::new("sweeping", sweep.rows() as f64);
    let choices = sweep.choices(
        flags.threads(0),
        || progress.add(1.0),
        |scenario, settings| opening(flags, scenario, settings, area),
    )?;
    drop(progress);
    let page = sweep.page(&choices, aims, &options.place.describe(area), &this_command());
    write_whole(&options.out, |file| file.write_all(page.as_bytes()))
}

fn opening(flags: &WorldFlags, scenario: &Scenario, settings: &[String], area: &Area) -> String {
    let mut words = flags.scenario_words();
    let middle = area.bounds().centre();
    words.extend(settings.iter().map(|setting| format!("--set={setting}")));
    words.extend([format!("--seed={}", scenario.seed()), format!("--at={:.0},{:.0}", middle.x, middle.y)]);
    // With its value as a word of its own, a flag needs no quotes.
    let apart =
        words.iter().filter_map(|word| word.split_once('=')).flat_map(|(flag, value)| [flag.into(), value.into()]);
    command("borough", apart)
}
