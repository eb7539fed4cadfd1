//! Studying one area many times: in several scenarios, with several seeds.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario, Subject};

use crate::measure::{Figure, Study};
use crate::sun::{SunDay, Sunlight};

/// Whether another seed gives another town. A real one is the same but for what is drawn on it.
pub fn varies_by_seed(scenario: &Scenario) -> bool {
    scenario.basemap().is_none()
        || scenario.built_marks().next().is_some()
        || scenario.district_list().iter().any(|district| district.is_rebuilt)
}

/// Whether it has a feed or a drawn route.
pub fn names_transit(scenario: &Scenario) -> bool {
    scenario.transit().is_some() || scenario.marks().iter().any(|mark| matches!(mark.subject, Subject::Route { .. }))
}

/// The scenario with the seed that comes `step` after its own: the next integer, or its text and a number.
pub fn reseeded(scenario: &Scenario, step: u32) -> Scenario {
    let seed = match scenario.seed().parse::<i128>() {
        _ if step == 0 => return scenario.clone(),
        Ok(number) => number.wrapping_add(step.into()).to_string(),
        Err(_) => format!("{}-{}", scenario.seed(), step + 1),
    };
    scenario.clone().with_seed(&seed)
}

/// Studies one area in any number of scenarios, on any thread, and passes each warning on once.
pub struct StudyArea {
    pub area: Area,
    pub sun: Option<SunDay>,
    /// Whether a scenario without a timetable gets the figures of public transport too, beside one that has.
    pub compares_transit: bool,
    warn: fn(&str),
    told: Mutex<BTreeSet<String>>,
}

impl StudyArea {
    /// With `sun`, its studies have the figures of that day's sun too.
    pub fn new(area: Area, sun: Option<SunDay>, warn: fn(&str)) -> Self {
        Self { area, sun, compares_transit: false, warn, told: Mutex::default() }
    }

    pub fn study(&self, scenario: Scenario) -> Study {
        self.study_in(&mut Town::new(scenario))
    }

    pub fn study_in(&self, town: &mut Town) -> Study {
        let mut study = Study::of(town, &self.area).with_transit(town, self.compares_transit);
        study.sun = self.sun.map(|day| Sunlight::of(town, &self.area, day, 1).summary());
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in study.warnings.iter().filter(|&warning| told.insert(warning.clone())) {
            match study.scenario.basemap() {
                Some(_) => (self.warn)(warning),
                None => (self.warn)(&format!("with seed {}, {warning}", study.scenario.seed())),
            }
        }
        study
    }

    /// Those that its studies have.
    pub fn figures(&self) -> Vec<&'static Figure> {
        Figure::all().iter().chain(self.sun.iter().flat_map(|_| Figure::of_the_sun())).collect()
    }

    /// In the order of [`StudyArea::figures`].
    pub fn values(&self, study: &Study) -> Vec<Option<f64>> {
        self.figures().iter().map(|figure| figure.of(study)).collect()
    }
}
