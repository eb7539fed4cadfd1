//! The sun and the daylight of each scenario, and what each takes from the first.

use borough_space::work::finish;
use borough_town::daylight::Envelope;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};

use super::ground::{can_be_modelled, square_around};
use crate::daylight::{Daylight, DaylightLoss};
use crate::sun::{SunDay, SunLoss, Sunlight};

/// A list is empty if its study was not run. None is for too large an area.
#[derive(Default)]
pub struct LightStudies {
    /// One for each scenario.
    pub(super) suns: Vec<Sunlight>,
    /// One for each after the first.
    sun_losses: Vec<SunLoss>,
    pub(super) daylights: Vec<Daylight>,
}

impl LightStudies {
    pub fn add_sun(&mut self, scenarios: &[Scenario], area: &Area, day: SunDay, threads: usize) {
        let sun = |scenario: &Scenario| Sunlight::of(&mut Town::new(scenario.clone()), area, day, threads);
        self.suns = scenarios.iter().filter(|_| can_be_modelled(area)).map(sun).collect();
        self.sun_losses = self.suns.iter().skip(1).map(|after| self.suns[0].lost_to(after)).collect();
    }

    /// Of a district, the windows around it count too.
    pub fn add_daylight(&mut self, scenarios: &[Scenario], area: &Area, is_a_district: bool, threads: usize) {
        if can_be_modelled(area) {
            let area = if is_a_district { square_around(area, Envelope::REACH) } else { area.clone() };
            let today = Daylight::of(&mut Town::new(scenarios[0].clone()), &area, threads);
            let change = |scenario: &Scenario| {
                finish(async |budget| today.changed_to(&mut Town::new(scenario.clone()), threads, budget).await)
            };
            self.daylights = scenarios[1..].iter().map(change).collect();
        }
    }

    /// With only the studies that are wanted.
    pub fn keeping(mut self, sun: bool, daylight: bool) -> Self {
        self.sun_losses.retain(|_| sun);
        self.daylights.retain(|_| daylight);
        self
    }

    /// `index` is a scenario's place among all.
    pub(super) fn sun_lost_to(&self, index: usize) -> Option<&SunLoss> {
        self.sun_losses.get(index.checked_sub(1)?)
    }

    pub(super) fn daylight_lost_to(&self, index: usize) -> Option<DaylightLoss<'_>> {
        self.daylights.get(index.checked_sub(1)?).map(DaylightLoss::of)
    }
}
