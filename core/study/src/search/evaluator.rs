//! Measures one design after another, and does only the work that its figures need.

use borough_space::work::Budget;
use borough_town::daylight::Envelope;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};

use crate::daylight::Daylight;
use crate::measure::{DaylightFigures, Figure, Study};
use crate::small_plan::SmallPlan;
use crate::sun::{SunDay, Sunlight};

pub struct Evaluator {
    area: Area,
    figures: Vec<&'static Figure>,
    day: SunDay,
    /// All around the site, which each design shares and only patches.
    surroundings: Town,
    /// At the windows around the site as it is today, if a figure needs that.
    daylight: Option<Daylight>,
}

impl Evaluator {
    /// `town` has the site, and may have planned some of its surroundings.
    pub(super) async fn new(
        town: Town,
        area: Area,
        figures: Vec<&'static Figure>,
        day: SunDay,
        budget: &Budget,
    ) -> Self {
        let mut evaluator = Self { area, figures, day, surroundings: town, daylight: None };
        if evaluator.needs(Figure::of_daylight()) {
            let mut today = evaluator.town_of(evaluator.surroundings.scenario().without_its_drawing());
            let around = evaluator.area.bounds().grown(Envelope::REACH);
            evaluator.daylight =
                Some(Daylight::budgeted(&mut today, &Area::Polygon(around.corners().into()), 1, budget).await);
        }
        let mut town = evaluator.surroundings.clone();
        evaluator.figures_in(&mut town, budget).await;
        Self { surroundings: town, ..evaluator }
    }

    fn needs(&self, some: &[Figure]) -> bool {
        self.figures.iter().any(|own| some.iter().any(|figure| figure.key == own.key))
    }

    pub fn town_of(&self, scenario: Scenario) -> Town {
        let mut town = Town::new(scenario);
        town.learn_from(&self.surroundings);
        town
    }

    /// In the order of [`Search::figures`](super::Search::figures).
    pub async fn figures_in(&self, town: &mut Town, budget: &Budget) -> Vec<Option<f64>> {
        let longest_walk = self.figures.iter().map(|figure| figure.longest_walk()).fold(0.0, f64::max);
        let mut study = Study::reaching(town, self.area.clone(), longest_walk, budget).await;
        if self.figures.iter().any(|figure| figure.needs_a_timetable()) {
            study = study.with_transit(town, false);
        }
        if self.needs(Figure::of_the_sun()) {
            study.sun = Some(Sunlight::budgeted(town, &self.area, self.day, 1, budget).await.summary());
        }
        if let Some(today) = &self.daylight {
            study.daylight = Some(DaylightFigures::of(&today.changed_to(town, 1, budget).await));
        }
        self.figures.iter().map(|figure| figure.of(&study)).collect()
    }

    pub async fn plan_of(&self, town: &mut Town, budget: &Budget) -> SmallPlan {
        SmallPlan::of(&town.layout_of(SmallPlan::bounds_of(&self.area), |_| true, budget).await, &self.area)
    }
}
