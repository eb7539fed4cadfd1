//! The figures of every combination of some values, with each of some seeds.

mod axis;
mod rows;
mod trade_offs;

pub use axis::Axis;
use borough_space::document::InputError;
use borough_town::scenario::Scenario;

use crate::search::check_each_is_varied_once;
use crate::series::{StudyArea, reseeded};

/// The most rows of a sweep.
pub const MOST_ROWS: u32 = 1_000_000;

/// Every combination of the values of some axes. Each is measured with the same seeds, one row for each.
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
        check_each_is_varied_once(axes.iter().map(|axis| axis.key.as_str()))?;
        let sweep = Self { base, site, combinations: rows / seeds, axes, seeds };
        for combination in 0..sweep.combinations {
            sweep.scenario(combination).map(drop)?;
        }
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
}
