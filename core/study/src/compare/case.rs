//! One scenario with its first seed, in all the detail that maps and sentences need.

use std::cell::RefCell;

use borough_space::document::printable;
use borough_town::planning::Town;
use borough_town::scenario::{Area, District};

use super::ground::can_be_modelled;
use super::{Comparison, LightStudies};
use crate::daylight::DaylightLoss;
use crate::measure::{Balance, Footfall, JobsChange, Study};
use crate::model::Terrain;
use crate::series::names_transit;
use crate::sun::{SunLoss, Sunlight};
use crate::traffic::Traffic;

pub(super) struct Case<'a> {
    /// It is safe to show.
    pub(super) name: String,
    pub(super) town: RefCell<Town>,
    pub(super) study: Study,
    pub(super) footfall: Footfall,
    pub(super) traffic: Traffic,
    /// Of the surroundings, unless they are too large.
    pub(super) sun: Option<&'a Sunlight>,
    /// These are from the first scenario, which has none of them.
    pub(super) loss: Option<&'a SunLoss>,
    pub(super) daylight: Option<DaylightLoss<'a>>,
    pub(super) balance: Option<Balance>,
    pub(super) jobs_change: Option<JobsChange>,
}

pub(super) fn cases<'a>(
    comparison: &Comparison,
    surroundings: &Area,
    light: &'a LightStudies,
    threads: usize,
) -> Vec<Case<'a>> {
    let area = &comparison.area;
    let mut cases = Vec::<Case<'a>>::new();
    let mut first_terrain = None;
    for (index, (scenario, name)) in comparison.scenarios.iter().zip(&comparison.names).enumerate() {
        let mut town = Town::new(scenario.clone());
        let footfall = Footfall::of(&mut town, surroundings, threads);
        let study = Study::of(&mut town, area);
        let study = study.with_transit(&mut town, comparison.scenarios.iter().any(names_transit));
        let traffic = Traffic::of(&mut town, surroundings, threads);
        let jobs_change = cases.first().and_then(|first| JobsChange::between(&first.study, &study));
        let terrain = can_be_modelled(area).then(|| Terrain::of(&mut town, area, true, threads));
        let terrains = first_terrain.as_ref().zip(terrain.as_ref()).map(Into::into);
        let balance = cases.first().map(|first| Balance::between([&first.study, &study], terrains));
        first_terrain = first_terrain.or(terrain);
        let sun = light.suns.get(index);
        let loss = light.sun_lost_to(index);
        cases.push(Case {
            name: printable(name),
            town: town.into(),
            study,
            footfall,
            traffic,
            sun,
            loss,
            daylight: light.daylight_lost_to(index),
            balance,
            jobs_change,
        });
    }
    cases
}

impl Case<'_> {
    /// Those that reach into its area.
    pub(super) fn rebuilt_districts(&self) -> impl Iterator<Item = &District> {
        let districts = self.study.scenario.district_list().iter();
        districts.filter(|it| it.is_rebuilt && it.area.bounds().touches(self.study.area.bounds()))
    }

    /// Beside the first scenario: the named street of the area that gains most cars in a day, and the one that loses most.
    pub(super) fn shifted_traffic(&self, first: &Self) -> [Option<(String, f64)>; 2] {
        /// In metres, and in cars a day.
        const SHORTEST: f64 = 20.0;
        const NOTICED: f64 = 30.0;
        let area = &self.study.area;
        let lines = self.town.borrow_mut().built_lines(self.study.area.bounds());
        let inside = lines.iter().filter(|piece| !piece.is_drawn && area.length_of(&piece.points) > SHORTEST);
        let more = |piece| self.traffic.cars.on(piece) - first.traffic.cars.on(piece);
        let changes: Vec<(&str, f64)> = inside.filter_map(|it| Some((it.label.name.as_deref()?, more(it)))).collect();
        [1.0, -1.0].map(|sign| {
            let most = changes.iter().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
            most.filter(|(_, cars)| sign * cars >= NOTICED).map(|(name, cars)| (printable(name), sign * cars))
        })
    }

    /// The piece of a named street that most people pass in the area, and how many do. A short one is only a junction.
    pub(super) fn busiest_street(&self) -> Option<(String, f64)> {
        const SHORTEST: f64 = 20.0;
        let area = &self.study.area;
        let lines = self.town.borrow_mut().built_lines(self.study.area.bounds());
        let inside = lines.iter().filter(|piece| area.length_of(&piece.points) > SHORTEST);
        let counted = inside.filter_map(|piece| Some((piece.label.name.as_deref()?, self.footfall.on(piece))));
        let busiest = counted.filter(|(_, count)| *count >= 1.0).max_by(|a, b| a.1.total_cmp(&b.1));
        busiest.map(|(name, count)| (printable(name), count))
    }
}
