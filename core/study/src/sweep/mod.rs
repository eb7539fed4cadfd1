//! The figures of every combination of some values, with each of some seeds.

mod trade_offs;

use borough_space::document::InputError;
use borough_town::scenario::Scenario;

use crate::export::spreadsheet::as_text;
use crate::series::{StudyArea, reseeded};

/// The most rows of a sweep.
pub const MOST_ROWS: u32 = 1_000_000;

/// A key of the scenario, and the values to try.
#[derive(Clone)]
pub struct Axis {
    pub key: String,
    values: Vec<String>,
}

impl Axis {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=V1,V2…")?;
        Ok(Self { key: key.trim().into(), values: values.split(',').map(|value| value.trim().into()).collect() })
    }

    fn is_the_seed(&self) -> bool {
        self.key.eq_ignore_ascii_case("seed")
    }
}

pub struct Sweep {
    pub base: Scenario,
    pub site: StudyArea,
    pub combinations: usize,
    axes: Vec<Axis>,
    seeds: usize,
}

impl Sweep {
    /// It checks every combination, so that all of a cluster's jobs fail at once or none does.
    pub fn new(base: Scenario, site: StudyArea, axes: Vec<Axis>, seeds: usize) -> Result<Self, InputError> {
        let rows = axes.iter().try_fold(seeds, |rows, axis| rows.checked_mul(axis.values.len()));
        let rows = rows.filter(|&rows| rows <= MOST_ROWS as usize);
        let rows = rows.ok_or_else(|| InputError::new("a sweep may have at most 1,000,000 rows"))?;
        let same = |a: &Axis, b: &Axis| a.key.replace('-', "_").eq_ignore_ascii_case(&b.key.replace('-', "_"));
        if let Some(axis) = axes.iter().find(|a| axes.iter().filter(|b| same(a, b)).count() > 1) {
            return Err(InputError::new(format!("`{}` is varied twice", axis.key)));
        }
        let sweep = Self { base, site, combinations: rows / seeds, axes, seeds };
        (0..sweep.combinations).try_for_each(|combination| sweep.scenario(combination).map(drop))?;
        Ok(sweep)
    }

    pub fn rows(&self) -> usize {
        self.combinations * self.seeds
    }

    /// The last axis changes fastest.
    fn values(&self, mut combination: usize) -> Vec<(&Axis, &str)> {
        let mut values = Vec::new();
        for axis in self.axes.iter().rev() {
            values.insert(0, (axis, axis.values[combination % axis.values.len()].as_str()));
            combination /= axis.values.len();
        }
        values
    }

    fn settings(&self, combination: usize) -> Vec<String> {
        self.values(combination).iter().map(|(axis, value)| format!("{}={value}", axis.key)).collect()
    }

    pub fn scenario(&self, combination: usize) -> Result<Scenario, InputError> {
        self.base.clone().with_settings(&self.settings(combination))
    }

    fn scenario_of_row(&self, row: usize) -> Result<Scenario, InputError> {
        Ok(reseeded(&self.scenario(row / self.seeds)?, (row % self.seeds) as u32))
    }

    /// The names of a row's cells.
    pub fn heading(&self) -> Vec<String> {
        let keys = self.axes.iter().filter(|axis| !axis.is_the_seed()).map(|axis| axis.key.as_str());
        let names = self.site.figures().into_iter().map(|figure| figure.key.as_str());
        ["row"]
            .into_iter()
            .chain(keys)
            .chain(["seed"])
            .chain(names)
            .chain(self.base.credit().map(|_| "credit"))
            .map(as_text)
            .collect()
    }

    /// The cells that need no measuring: the row's number, its values and its seed.
    pub fn start_of_row(&self, row: usize) -> Result<Vec<String>, InputError> {
        let scenario = self.scenario_of_row(row)?;
        let values = self.values(row / self.seeds).into_iter().filter(|(axis, _)| !axis.is_the_seed());
        let cells = values.map(|(_, value)| value).chain([scenario.seed()]).map(as_text);
        Ok([(row + 1).to_string()].into_iter().chain(cells).collect())
    }

    pub fn row(&self, row: usize) -> Result<Vec<String>, InputError> {
        let values = self.site.values(&self.site.study(self.scenario_of_row(row)?));
        let figures = values.into_iter().map(|value| value.map(|it| it.to_string()).unwrap_or_default());
        Ok(self.start_of_row(row)?.into_iter().chain(figures).chain(self.base.attribution()).collect())
    }
}
