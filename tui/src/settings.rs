//! The scenario on show: what the flags name, with what the user has changed since.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use borough_core::cli::WorldFlags;
use borough_core::{InputError, Parameter, Range, Scenario};
use glam::DVec2;

pub struct Settings {
    flags: WorldFlags,
    /// The last one that was valid.
    pub scenario: Arc<Scenario>,
    /// What the user has changed here, which outlasts a reload of the file.
    changes: BTreeMap<&'static str, String>,
    /// Why the last change or reload was refused.
    pub error: Option<String>,
    /// Where the last change has no effect.
    pub caveat: Option<String>,
    /// An index into [`Parameter::all`].
    pub selected: usize,
}

impl Settings {
    pub fn new(flags: WorldFlags, scenario: Scenario) -> Self {
        Self { flags, scenario: Arc::new(scenario), changes: BTreeMap::new(), error: None, caveat: None, selected: 0 }
    }

    pub fn file(&self) -> Option<&Path> {
        self.flags.scenario_file()
    }

    pub fn parameter(&self) -> &'static Parameter {
        &Parameter::all()[self.selected]
    }

    pub fn select(&mut self, by: isize) {
        self.selected = (self.selected as isize + by).rem_euclid(Parameter::all().len() as isize) as usize;
    }

    pub fn reload(&mut self) {
        let changes: Vec<String> = self.changes.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let outcome = self.flags.scenario().and_then(|scenario| scenario.with_settings(&changes));
        self.adopt(outcome);
    }

    pub fn set_selected(&mut self, value: &str) {
        self.set(self.parameter().key, value.to_owned());
    }

    /// Moves the selected parameter one notch up or down its range.
    pub fn nudge(&mut self, notches: i32) {
        let now = self.scenario.value(self.parameter());
        let number: f64 = now.parse().unwrap_or_default();
        let next = match self.parameter().range() {
            Range::Number(range) => {
                // A round step, of about a fortieth of the range or a tenth of the value, whichever is less.
                let span = range.end() - range.start();
                let step = 10f64.powf((span / 40.0).min(number.abs().max(span / 100.0) / 10.0).log10().round());
                let moved = (number + step * f64::from(notches)).clamp(*range.start(), *range.end());
                ((moved * 1e4).round() / 1e4).to_string()
            }
            Range::Whole(range) => (number as i32 + notches).clamp(*range.start(), *range.end()).to_string(),
            Range::Choice(names) => {
                let index = names.iter().position(|name| *name == now).unwrap_or(0) as i32 + notches;
                names[index.rem_euclid(names.len() as i32) as usize].to_owned()
            }
            _ => (now != "true").to_string(),
        };
        self.set_selected(&next);
    }

    /// A seed that is text counts as 0.
    pub fn step_seed(&mut self, by: i128) {
        self.set("seed", self.scenario.seed().parse::<i128>().unwrap_or(0).saturating_add(by).to_string());
    }

    /// The shell command that opens the game in this world, at this spot.
    pub fn command(&self, centre: DVec2, y: Option<i32>) -> String {
        let from_file = self.file().and_then(|path| {
            Some((path.to_string_lossy(), self.flags.in_its_town().scenario_named(path.to_str()?).ok()?))
        });
        let saved = self.flags.world().and_then(|folder| {
            Some((folder.to_string_lossy(), WorldFlags::default().scenario_named(folder.to_str()?).ok()?))
        });
        // A saved world is of one seed.
        let saved = saved.filter(|(_, saved)| saved.seed() == self.scenario.seed());
        let flag = if saved.is_some() { "--world" } else { "--scenario" };
        let (source, base) = saved.or(from_file).unwrap_or_else(|| {
            (self.scenario.base().into(), self.scenario.with_preset(self.scenario.base()).unwrap_or_default())
        });
        let changed =
            Parameter::all().iter().filter(|parameter| base.value(parameter) != self.scenario.value(parameter));
        let settings: String =
            changed.map(|parameter| format!(" --set {}={}", parameter.key, self.scenario.value(parameter))).collect();
        let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
        let mut town: String = self.flags.town_words().iter().map(|word| format!(" {}", quoted(word))).collect();
        if let Some(generator) = self.flags.generator() {
            town += &format!(" --generator {generator}");
        }
        let at = centre.floor().as_ivec2();
        let height = y.map(|y| format!("{y},")).unwrap_or_default();
        format!(
            "borough {flag} {} --seed {}{town}{settings} --at {},{height}{}",
            quoted(&source),
            quoted(self.scenario.seed()),
            at.x,
            at.y
        )
    }

    fn set(&mut self, key: &'static str, value: String) {
        if self.adopt((*self.scenario).clone().with_settings(&[format!("{key}={value}")])) {
            self.changes.insert(key, value);
            self.caveat = self.scenario.overriding(key).into_iter().chain(self.scenario.idle_keys()).next();
        }
    }

    fn adopt(&mut self, outcome: Result<Scenario, InputError>) -> bool {
        self.error = outcome.as_ref().err().map(InputError::to_string);
        outcome.map(|scenario| self.scenario = Arc::new(scenario)).is_ok()
    }
}
