//! One scenario with its first seed, in all the detail that maps and sentences need.

use std::cell::RefCell;

use borough_space::document::printable;
use borough_town::planning::Town;
use borough_town::scenario::{Area, Scenario};
use glam::DVec2;

use super::Comparison;
use crate::measure::{Balance, Footfall, Study};
use crate::model::Terrain;
use crate::sun::{SunDay, SunLoss, Sunlight};

/// Metres around a district in which its neighbours are shown, and their sun is counted.
const NEIGHBOURS: f64 = 100.0;

pub(super) struct Case<'a> {
    /// It is safe to show.
    pub(super) name: String,
    pub(super) town: RefCell<Town>,
    pub(super) study: Study,
    pub(super) footfall: Footfall,
    /// Of the surroundings, unless they are too large.
    pub(super) sun: Option<&'a Sunlight>,
    /// Both are from the first scenario, which has neither.
    pub(super) loss: Option<&'a SunLoss>,
    pub(super) balance: Option<Balance>,
}

/// The ground that maps show.
pub fn surroundings(area: &Area, is_a_district: bool) -> Area {
    let bounds = area.bounds().grown(NEIGHBOURS);
    let half = DVec2::splat(bounds.size().max_element() / 2.0);
    let corners =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|it| bounds.centre() + half * DVec2::from(it));
    if is_a_district { Area::Polygon(corners.into()) } else { area.clone() }
}

fn can_be_modelled(area: &Area) -> bool {
    area.bounds().size().max_element() <= Terrain::WIDEST + 2.0 * NEIGHBOURS
}

/// One for each scenario; or none, without a `day` or for too large an area.
pub fn suns(scenarios: &[Scenario], area: &Area, day: Option<SunDay>, threads: usize) -> Vec<Sunlight> {
    let Some(day) = day.filter(|_| can_be_modelled(area)) else { return Vec::new() };
    scenarios.iter().map(|scenario| Sunlight::of(&mut Town::new(scenario.clone()), area, day, threads)).collect()
}

pub(super) fn cases<'a>(
    comparison: &Comparison,
    surroundings: &Area,
    suns: &'a [Sunlight],
    losses: &'a [SunLoss],
    threads: usize,
) -> Vec<Case<'a>> {
    let (area, mut cases, mut first_terrain) = (&comparison.area, Vec::<Case<'a>>::new(), None);
    for (index, (scenario, name)) in comparison.scenarios.iter().zip(&comparison.names).enumerate() {
        let mut town = Town::new(scenario.clone());
        let (footfall, study) = (Footfall::of(&mut town, surroundings, threads), Study::of(&mut town, area));
        let terrain = can_be_modelled(area).then(|| Terrain::of(&mut town, area, true, threads));
        let terrains = first_terrain.as_ref().zip(terrain.as_ref()).map(Into::into);
        let balance = cases.first().map(|first| Balance::between([&first.study, &study], terrains));
        first_terrain = first_terrain.or(terrain);
        let (sun, loss) = (suns.get(index), index.checked_sub(1).and_then(|it| losses.get(it)));
        cases.push(Case { name: printable(name), town: town.into(), study, footfall, sun, loss, balance });
    }
    cases
}

impl Case<'_> {
    /// The piece of a named street that most people pass in the area, and how many do. A short one is only a junction.
    pub(super) fn busiest_street(&self) -> Option<(String, f64)> {
        const SHORTEST: f64 = 20.0;
        let (area, lines) = (&self.study.area, self.town.borrow_mut().built_lines(self.study.area.bounds()));
        let inside = lines.iter().filter(|piece| area.length_of(&piece.points) > SHORTEST);
        let counted = inside.filter_map(|piece| Some((piece.label.name.as_deref()?, self.footfall.on(piece))));
        let busiest = counted.filter(|(_, count)| *count >= 1.0).max_by(|a, b| a.1.total_cmp(&b.1));
        busiest.map(|(name, count)| (printable(name), count))
    }
}
