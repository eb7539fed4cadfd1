//! Scenarios side by side, over several seeds.

mod case;
mod ground;
mod light;
mod page;
mod spread;

use std::io::{self, Write};

use borough_space::document::printable;
use borough_space::work;
use borough_town::scenario::{Area, Scenario};
pub use ground::surroundings;
pub use light::LightStudies;
pub use page::{Setting, View};
use serde_json::{Map, Value, json};
use spread::Spread;

use crate::daylight::ASSUMED_WINDOWS;
use crate::export::{daylight, sun};
use crate::measure::Figure;
use crate::series::{StudyArea, reseeded, varies_by_seed};

pub struct Comparison {
    names: Vec<String>,
    scenarios: Vec<Scenario>,
    area: Area,
    seeds: u32,
    figures: Vec<&'static Figure>,
    /// By scenario, seed and figure. A scenario that is the same with any seed has one run.
    values: Vec<Vec<Vec<Option<f64>>>>,
}

impl Comparison {
    /// Measures each named scenario with so many seeds. `progress` is told each run's share of the whole.
    pub fn of(
        named: Vec<(String, Scenario)>,
        site: &StudyArea,
        seeds: u32,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Self {
        let (mut names, scenarios): (Vec<String>, Vec<Scenario>) = named.into_iter().unzip();
        // Two of one name are told apart by their places.
        for index in (0..names.len()).rev() {
            if names[..index].contains(&names[index]) {
                names[index] += &format!(" ({})", index + 1);
            }
        }
        let steps = |scenario: &Scenario| 0..if varies_by_seed(scenario) { seeds } else { 1 };
        let runs: Vec<_> =
            scenarios.iter().flat_map(|scenario| steps(scenario).map(move |step| (scenario, step))).collect();
        let measure = |&(scenario, step): &(&Scenario, u32)| {
            let values = site.values(&site.study(reseeded(scenario, step)));
            progress(1.0 / runs.len() as f64);
            values
        };
        let mut measured = work::map(&runs, threads, measure).into_iter();
        let values = scenarios.iter().map(|scenario| measured.by_ref().take(steps(scenario).len()).collect()).collect();
        Self { names, scenarios, area: site.area.clone(), seeds, figures: site.figures(), values }
    }

    /// One page that stands alone.
    pub fn page(&self, light: &LightStudies, setting: &Setting<'_>, threads: usize) -> io::Result<String> {
        let cases = case::cases(self, &setting.surroundings, light, threads);
        Ok(page::of(self, &cases, setting)?.into_string())
    }

    /// Every window of each scenario after the first, with its light beside the first one's.
    pub fn write_windows(&self, light: &LightStudies, file: &mut dyn Write) -> io::Result<()> {
        let named: Vec<_> = self.names[1..].iter().map(String::as_str).zip(&light.daylights).collect();
        daylight::write_windows(&named, self.attribution().as_deref(), file)
    }

    fn spread(&self, scenario: usize, figure: usize) -> Option<Spread> {
        Spread::of(self.values[scenario].iter().filter_map(|run| run[figure]))
    }

    /// From the first scenario, seed by seed, so that what the two owe to the same land cancels out.
    fn change(&self, scenario: usize, figure: usize) -> Option<Spread> {
        let own = &self.values[scenario];
        let first = &self.values[0];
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

    pub fn to_json(&self, light: &LightStudies) -> Value {
        let by_figure = |spread: &dyn Fn(usize) -> Option<Spread>| -> Map<String, Value> {
            self.figures.iter().enumerate().map(|(index, figure)| (figure.key.clone(), json!(spread(index)))).collect()
        };
        let scenario = |(index, name): (usize, &String)| {
            let change = (index > 0).then(|| by_figure(&|figure| self.change(index, figure)));
            let mut result = json!({ "name": lettered(index, name), "figures": by_figure(&|figure| self.spread(index, figure)), "change": change });
            if let Some(loss) = &light.sun_lost_to(index) {
                result["sun_lost"] = sun::loss_to_json(loss);
            }
            result
        };
        let mut result = json!({ "seeds": self.seeds, "scenarios": self.names.iter().enumerate().map(scenario).collect::<Vec<Value>>() });
        for (index, loss) in (1..self.names.len()).filter_map(|index| Some((index, light.daylight_lost_to(index)?))) {
            let mut rows = daylight::loss_to_json(&loss);
            result["scenarios"][index]["daylight_lost"] = rows.clone().into();
            for row in &mut rows {
                row["scenario"] = lettered(index, &self.names[index]).into();
            }
            let earlier = result["daylight_lost"].as_array().cloned().unwrap_or_default();
            result["daylight_lost"] = [earlier, rows].concat().into();
        }
        if let Some(credit) = self.attribution() {
            result["credit"] = credit.into();
        }
        result
    }

    fn attribution(&self) -> Option<String> {
        self.scenarios.iter().filter_map(Scenario::attribution).max_by_key(String::len)
    }

    pub fn write_table(&self, light: &LightStudies, out: &mut dyn Write) -> io::Result<()> {
        let names = self.names.iter().enumerate().map(|(index, name)| printable(&lettered(index, name)));
        let heading = names.chain((1..self.names.len()).map(|index| format!("{} - A", letter(index))));
        writeln!(out, "{:26}{}", "", heading.map(|text| format!("{text:>24}")).collect::<String>())?;
        for (row, figure) in self.figures.iter().enumerate() {
            let means = (0..self.names.len()).map(|index| Spread::show(self.spread(index, row), figure));
            let changes = (1..self.names.len()).map(|index| {
                (self.change(index, row))
                    .map(|it| it.show_change(figure) + if it.is_clear(figure) { " *" } else { "  " })
            });
            let cells = means.chain(changes.map(Option::unwrap_or_default)).map(|text| format!("{text:>24}"));
            writeln!(out, "{:26}{}", figure.key, cells.collect::<String>().trim_end())?;
        }
        writeln!(
            out,
            "Means of {} seeds ± standard deviation. Changes ± 95% interval, of a share in percentage points; * is more than luck.",
            self.seeds
        )?;
        if let Some(line) = &self.what_varies() {
            writeln!(out, "{line}")?;
        }
        for (index, name) in self.names.iter().enumerate() {
            let verdicts = page::verdicts(light.daylight_lost_to(index).as_ref(), light.sun_lost_to(index));
            if !verdicts.is_empty() {
                writeln!(out, "{}, with its first seed:", printable(name))?;
            }
            for verdict in &verdicts {
                writeln!(out, "  {}: {}", verdict.test, verdict.words)?;
            }
        }
        if self.what_varies().is_some() && light.daylight_lost_to(1).is_some() {
            writeln!(out, "{ASSUMED_WINDOWS}")?;
        }
        self.attribution().iter().try_for_each(|credit| writeln!(out, "Map data {credit}"))
    }
}

/// A table of text has little room, so its changes are headed by these letters.
fn lettered(index: usize, name: &str) -> String {
    format!("{}: {name}", letter(index))
}

fn letter(index: usize) -> char {
    (b'A' + index as u8).into()
}
