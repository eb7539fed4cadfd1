//! `sweep`: one row of figures for each combination of values and each seed.

mod choice;
mod page;
mod table;
mod trade_offs;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use borough_core::cli::{Failure, WorldFlags, check_writable, warn_once};
use borough_core::{InputError, Scenario, printable};
use rayon::prelude::*;
use serde_json::json;
use table::Table;

use super::{MOST_RUNS, StudyArea, reseeded};
use crate::area::Where;
use crate::progress::Progress;
use crate::report::Report;
use crate::sun::Day;
use crate::workers::workers;

#[derive(clap::Args)]
pub struct Options {
    /// A key and its values; repeatable, and every combination is run
    #[arg(long, value_name = "KEY=V1,V2…", required = true, value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Seeds for each combination, counted up from the scenario's
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_RUNS)))]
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
    place: Where,
}

#[derive(Clone)]
struct Axis {
    key: String,
    values: Vec<String>,
}

impl Axis {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=V1,V2…")?;
        Ok(Self { key: key.trim().into(), values: values.split(',').map(|value| value.trim().into()).collect() })
    }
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

impl Options {
    /// The last axis changes fastest.
    fn values(&self, mut combination: usize) -> Vec<&str> {
        let pick = |axis: &'_ Axis| {
            let index = combination % axis.values.len();
            combination /= axis.values.len();
            index
        };
        let indices: Vec<usize> = self.vary.iter().rev().map(pick).collect();
        self.vary.iter().zip(indices.into_iter().rev()).map(|(axis, index)| axis.values[index].as_str()).collect()
    }

    fn settings(&self, combination: usize) -> Vec<String> {
        self.vary.iter().zip(self.values(combination)).map(|(axis, value)| format!("{}={value}", axis.key)).collect()
    }

    fn scenario(&self, base: &Scenario, combination: usize) -> Result<Scenario, InputError> {
        base.clone().with_settings(&self.settings(combination)).map_err(|error| error.within("--vary"))
    }
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let (base, seeds) = (flags.scenario()?, options.seeds as usize);
    options.day.check_acts(options.sun)?;
    let site =
        StudyArea::new(&options.place, std::slice::from_ref(&base), flags, options.sun.then(|| options.day.get()))?;
    let total = options.vary.iter().try_fold(seeds, |rows, axis| rows.checked_mul(axis.values.len()));
    let total = total.filter(|&rows| rows <= MOST_RUNS as usize);
    let total = total.ok_or_else(|| InputError::new("a sweep may have at most 1,000,000 rows").within("--vary"))?;
    let same = |a: &Axis, b: &Axis| a.key.replace('-', "_").eq_ignore_ascii_case(&b.key.replace('-', "_"));
    if let Some(axis) = options.vary.iter().find(|a| options.vary.iter().filter(|b| same(a, b)).count() > 1) {
        return Err(InputError::new(format!("`{}` is varied twice", axis.key)).within("--vary").into());
    }
    // Every shard checks every combination, so that all of a cluster's jobs fail at once or none does.
    (0..total / seeds).try_for_each(|combination| options.scenario(&base, combination).map(drop))?;
    check_writable(&options.out)?;
    options.vary.iter().flat_map(|axis| base.overriding(&axis.key)).for_each(|warning| warn_once(&warning));
    if base.basemap().is_some() {
        options.scenario(&base, total / seeds - 1)?.idle_keys().iter().for_each(|warning| warn_once(warning));
    }
    if crate::export::extension_of(&options.out, &["html", "htm"]).is_ok() {
        trade_offs::write(options, flags, &base, &site, total / seeds)?;
        return Ok(report.print(&json!({ "wrote": options.out.to_string_lossy(), "rows": total }))?);
    } else if options.plot.is_some() {
        return Err(InputError::new("it acts only on a page; give --out a name that ends in .html")
            .within("--plot")
            .into());
    }

    let (rows, pool) = (options.shard.rows(total), workers(flags)?);
    let varies_the_seed = |axis: &Axis| axis.key.eq_ignore_ascii_case("seed");
    let start_of = |row: usize| -> Result<(Scenario, Vec<String>), InputError> {
        let scenario = reseeded(&options.scenario(&base, row / seeds)?, (row % seeds) as u32);
        let values = options.vary.iter().zip(options.values(row / seeds)).filter(|(axis, _)| !varies_the_seed(axis));
        let cells = values.map(|(_, value)| value).chain([scenario.seed()]).map(as_text);
        let cells = [(row + 1).to_string()].into_iter().chain(cells).collect();
        Ok((scenario, cells))
    };
    let whole = |row: usize| -> Result<Vec<String>, InputError> {
        let (scenario, cells) = start_of(row)?;
        let values = site
            .values(&site.study(scenario))
            .into_iter()
            .map(|value| value.map(|it| it.to_string()).unwrap_or_default());
        Ok(cells.into_iter().chain(values).collect())
    };
    let keys = options.vary.iter().filter(|axis| !varies_the_seed(axis)).map(|axis| axis.key.as_str());
    let names = site.figures().into_iter().map(|figure| figure.key.as_str());
    let heading: Vec<String> = ["row"].into_iter().chain(keys).chain(["seed"]).chain(names).map(as_text).collect();
    // The last row is measured again, which tells another scenario or area with the same values.
    let wanted = |index: usize, is_last: bool| match rows.clone().nth(index) {
        Some(row) if is_last => whole(row).ok(),
        row => Some(start_of(row?).ok()?.1),
    };
    let table = match options.resume {
        true => Table::resume(&options.out, &heading, wanted)?,
        false => Table::create(&options.out, &heading)?,
    };
    let (kept, table) = (table.len(), Mutex::new(table));
    let progress = Progress::new("sweeping", (rows.len() - kept) as f64);
    let make = |(index, row): (usize, usize)| {
        let cells = whole(row)?;
        progress.add(1.0);
        table.lock().unwrap_or_else(PoisonError::into_inner).put(index, cells)
    };
    pool.install(|| rows.clone().enumerate().skip(kept).par_bridge().try_for_each(make))?;
    drop(progress);
    Ok(report.print(&json!({ "wrote": options.out.to_string_lossy(), "rows": rows.len() }))?)
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@']) && !cell.parse::<f64>().is_ok_and(f64::is_finite);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
}
