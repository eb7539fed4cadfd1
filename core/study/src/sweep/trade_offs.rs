//! The combinations of a sweep as options to choose among.

use std::io;

use borough_space::{Bounds, Region, work};
use borough_town::layout::Use;
use borough_town::scenario::Scenario;
use glam::IVec2;

use super::choice::{Aim, Choice};
use super::{Sweep, page};
use crate::export::picture::{Picture, data_url};
use crate::measure::Study;

/// Pixels along the side of a small plan.
const PLAN: i32 = 280;

impl Sweep {
    /// Measures every row, and calls `progress` after each. `opening` gives the command that opens a scenario with its settings.
    pub fn choices(
        &self,
        threads: usize,
        progress: impl Fn() + Sync,
        opening: impl Fn(&Scenario, &[String]) -> String,
    ) -> io::Result<Vec<Choice>> {
        let runs = work::try_map(0..self.rows(), threads, |row| -> io::Result<_> {
            let study = self.site.study(self.scenario_of_row(row).map_err(io::Error::other)?);
            let plan = if row % self.seeds == 0 { small_plan(&study).png()? } else { Vec::new() };
            progress();
            Ok((self.site.values(&study), plan))
        })?;
        let mut choices = Vec::new();
        for (combination, runs) in runs.chunks(self.seeds).enumerate() {
            let mean = |figure: usize| {
                let values: Vec<f64> = runs.iter().filter_map(|(values, _)| values[figure]).collect();
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
            };
            let ((figures, plan), settings) = (&runs[0], self.settings(combination));
            let command = opening(&self.scenario(combination).map_err(io::Error::other)?, &settings);
            choices.push(Choice {
                settings,
                means: (0..figures.len()).map(mean).collect(),
                plan: data_url(plan),
                command,
            });
        }
        Ok(choices)
    }

    /// `ground` is the area in words, and `command` makes the page again.
    pub fn page(&self, choices: &[Choice], aims: [Aim; 2], ground: &str, command: &str) -> String {
        page::of(self, choices, aims, ground, command).into_string()
    }
}

/// Parks, and buildings that are the darker the taller they are.
fn small_plan(study: &Study) -> Picture {
    let around = study.area.bounds();
    let bounds = Bounds::around(around.centre(), 0.52 * around.size().max_element().max(1.0));
    let grain = bounds.size().x / f64::from(PLAN);
    let point = |pixel: IVec2| bounds.min + (pixel.as_dvec2() + 0.5) * grain;
    let mut plan =
        Picture::new(
            IVec2::splat(PLAN),
            |pixel| if study.area.contains(point(pixel)) { [255; 3] } else { [238, 238, 234] },
        );
    let mut fill = |shape: &Region, colour: [u8; 3]| {
        let corners = [shape.bounds().min, shape.bounds().max].map(|corner| ((corner - bounds.min) / grain).as_ivec2());
        plan.fill(corners, colour, |pixel| shape.contains(point(pixel)));
    };
    let lots = || study.plots.iter().map(|plot| plot.lot());
    lots().for_each(|lot| fill(&lot.shape, if lot.purpose == Use::Park { [150, 200, 140] } else { [240, 235, 220] }));
    for building in lots().flat_map(|lot| &lot.building) {
        let grey = (200.0 * libm::pow(0.86, building.floors.into())) as u8;
        fill(&building.shape, [grey, grey + 4, grey + 16]);
    }
    plan
}
