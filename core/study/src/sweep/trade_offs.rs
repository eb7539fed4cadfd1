//! The combinations of a sweep as options to choose among.

use std::io;

use borough_space::work;
use borough_town::planning::Town;
use borough_town::scenario::Scenario;

use super::Sweep;
use crate::page::counted;
use crate::page::options::{Card, Choice, OptionsPage};
use crate::search::Aim;
use crate::small_plan::SmallPlan;

impl Sweep {
    /// Measures every row, and calls `progress` after each. `opening` gives the command that opens a scenario with its settings.
    pub fn choices(
        &self,
        threads: usize,
        progress: impl Fn() + Sync,
        opening: impl Fn(&Scenario, &[String]) -> String,
    ) -> io::Result<Vec<Choice>> {
        let area = &self.site.area;
        let runs = work::try_map(0..self.rows(), threads, |row| -> io::Result<_> {
            let mut town = Town::new(self.scenario_of_row(row).map_err(io::Error::other)?);
            let values = self.site.values(&self.site.study_in(&mut town));
            let plan = (row % self.seeds == 0).then(|| SmallPlan::of(&town.layout(SmallPlan::bounds_of(area)), area));
            progress();
            Ok((values, plan))
        })?;
        let mut choices = Vec::new();
        for (combination, runs) in runs.chunks(self.seeds).enumerate() {
            let mean = |figure: usize| {
                let values: Vec<f64> = runs.iter().filter_map(|(values, _)| values[figure]).collect();
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
            };
            let (figures, plan) = &runs[0];
            let settings = self.settings(combination);
            let command = opening(&self.scenario(combination).map_err(io::Error::other)?, &settings);
            let card = plan.as_ref().map(|plan| Card::new(plan, command)).transpose()?;
            choices.push(Choice {
                number: combination + 1,
                settings,
                values: (0..figures.len()).map(mean).collect(),
                card,
            });
        }
        Ok(choices)
    }

    /// `ground` is the area in words, and `command` makes the page again.
    pub fn page(&self, choices: &[Choice], aims: [Aim; 2], ground: &str, command: &str) -> String {
        let question =
            format!("Which of these {} {ground} are worth a closer look?", counted(choices.len() as f64, "option"));
        let method =
            format!("Figures are means over {}, and plans show the first.", counted(self.seeds as f64, "seed"));
        OptionsPage { base: &self.base, figures: &self.site.figures(), choices, aims, question, method, command }.html()
    }
}
