//! A key that a search varies, and the values that it may take.

use borough_space::document::{InputError, normalised};
use borough_town::scenario::Scenario;
use rustc_hash::FxHashSet;

/// A range of fractions has at least this many steps.
const STEPS: f64 = 100.0;

pub(crate) fn check_each_is_varied_once<'a>(mut keys: impl Iterator<Item = &'a str>) -> Result<(), InputError> {
    let mut seen = FxHashSet::default();
    match keys.find(|key| !seen.insert(normalised(key))) {
        Some(key) => Err(InputError::new(format!("`{key}` is varied twice"))),
        None => Ok(()),
    }
}

#[derive(Clone)]
pub struct Variable {
    /// As a scenario takes it, with the district's name if it is that district's.
    pub key: String,
    values: Values,
}

#[derive(Clone)]
enum Values {
    Listed(Vec<String>),
    /// From `low` to `high`, both in units of the last decimal.
    Range {
        low: i64,
        high: i64,
        decimals: i32,
    },
}

impl Variable {
    /// From `KEY=V1,V2…` or `KEY=LO..HI`. A key that a district may have is that of the district with this name.
    pub fn parse(text: &str, base: &Scenario, district: &str) -> Result<Self, InputError> {
        let (key, values) = text.split_once('=').ok_or_else(|| InputError::new("expected KEY=V1,V2… or KEY=LO..HI"))?;
        let key = match key.trim() {
            key if Scenario::is_a_key_of_districts(key) => format!("district.{district}.{}", normalised(key)),
            key => key.to_owned(),
        };
        // The refusal of a value that is wrong whatever the other keys are.
        let refusal = |value: &str| base.clone().refusal_of(&format!("{key}={value}"));
        let values = match values.split_once("..") {
            None => {
                let mut listed: Vec<String> = Vec::new();
                for value in values.split(',').map(str::trim) {
                    refusal(value).map_or(Ok(()), Err)?;
                    if listed.iter().all(|known| known != value) {
                        listed.push(value.to_owned());
                    }
                }
                Values::Listed(listed)
            }
            Some((low, high)) => {
                let number = |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.abs() <= 1e12);
                let ends = number(low).zip(number(high)).filter(|(low, high)| low <= high);
                let (low, high) =
                    ends.ok_or_else(|| InputError::new("expected LO..HI, with two numbers and the lesser first"))?;
                for end in [low, high] {
                    refusal(&end.to_string()).map_or(Ok(()), Err)?;
                }
                let is_whole = key.ends_with("seed")
                    || low == high && low.fract() == 0.0
                    || refusal(&(low + (high - low).min(1.0) / 2.0).to_string()).is_some();
                let is_fine_enough =
                    |decimals: &i32| is_whole || (high - low) * libm::exp10((*decimals).into()) >= STEPS;
                let decimals = (0..6).find(is_fine_enough).unwrap_or(6);
                let unit = libm::exp10(decimals.into());
                let low = (low * unit - 1e-6).ceil() as i64;
                let high = (high * unit + 1e-6).floor() as i64;
                Values::Range { low, high: high.max(low), decimals }
            }
        };
        Ok(Self { key, values })
    }

    /// How many values it has.
    pub(super) fn count(&self) -> u64 {
        match self.values {
            Values::Listed(ref listed) => listed.len() as u64,
            Values::Range { low, high, .. } => high.abs_diff(low) + 1,
        }
    }

    /// Whether values that lie near each other give designs that are alike.
    pub(super) fn is_gradual(&self) -> bool {
        !self.key.ends_with("seed")
            && match &self.values {
                Values::Listed(listed) => listed.iter().all(|value| value.parse::<f64>().is_ok()),
                Values::Range { .. } => true,
            }
    }

    /// `place` is under its count.
    pub(super) fn value(&self, place: u64) -> String {
        match self.values {
            Values::Listed(ref listed) => listed[place as usize].clone(),
            Values::Range { low, decimals, .. } => {
                format!("{:.*}", decimals as usize, (low + place as i64) as f64 / libm::exp10(decimals.into()))
            }
        }
    }
}
