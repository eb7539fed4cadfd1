//! The planner's commands: one scenario, a few side by side, or many combinations.

pub mod compare;
mod document;
pub mod measure;
pub mod sweep;
pub mod viewpoints;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use borough_core::cli::{WorldFlags, warn};
use borough_core::study::sun::{SunDay, Sunlight};
use borough_core::{Area, Atlas, Figure, InputError, Scenario, Study};

use crate::area::{DEFAULT_RADIUS, Where};

/// The most seeds of a comparison, and rows of a sweep.
const MOST_RUNS: u32 = 1_000_000;

/// Whether another seed gives another town. A real one is the same but for what is drawn on it.
fn varies_by_seed(scenario: &Scenario) -> bool {
    scenario.basemap().is_none() || scenario.is_drawn_on()
}

/// The scenario with the seed that comes `step` after its own: the next integer, or its text and a number.
fn reseeded(scenario: &Scenario, step: u32) -> Scenario {
    let seed = match scenario.seed().parse::<i128>() {
        _ if step == 0 => return scenario.clone(),
        Ok(number) => number.wrapping_add(step.into()).to_string(),
        Err(_) => format!("{}-{}", scenario.seed(), step + 1),
    };
    scenario.clone().with_seed(&seed)
}

/// Studies one area in any number of scenarios, on any thread, and passes each warning on once.
struct StudyArea {
    area: Area,
    sun: Option<SunDay>,
    told: Mutex<BTreeSet<String>>,
}

impl StudyArea {
    /// With `sun`, its studies have the figures of that day's sun too.
    fn new(place: &Where, scenarios: &[Scenario], flags: &WorldFlags, sun: Option<SunDay>) -> Result<Self, InputError> {
        let area = place.area(scenarios, flags, DEFAULT_RADIUS)?;
        sun.iter().try_for_each(|_| place.check_can_be_modelled(&area, "for the sun"))?;
        Ok(Self { area, sun, told: Mutex::default() })
    }

    fn study(&self, scenario: Scenario) -> Study {
        let mut atlas = Atlas::new(scenario);
        let mut study = Study::of(&mut atlas, &self.area);
        study.sun = self.sun.map(|day| Sunlight::of(&mut atlas, &self.area, day, 1).summary());
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in study.warnings.iter().filter(|&warning| told.insert(warning.clone())) {
            match study.scenario.basemap() {
                Some(_) => warn(warning),
                None => warn(&format!("with seed {}, {warning}", study.scenario.seed())),
            }
        }
        study
    }

    /// Those that its studies have.
    fn figures(&self) -> Vec<&'static Figure> {
        Figure::all().iter().chain(self.sun.iter().flat_map(|_| Figure::of_the_sun())).collect()
    }

    /// In the order of [`StudyArea::figures`].
    fn values(&self, study: &Study) -> Vec<Option<f64>> {
        self.figures().iter().map(|figure| figure.of(study)).collect()
    }
}
