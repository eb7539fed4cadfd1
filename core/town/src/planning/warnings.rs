//! What a scenario asks for in an area and does not get.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::{Budget, finish};
use glam::DVec2;

use super::{Town, closures};
use crate::city::{Neighbourhood, Vacancy};
use crate::layout::Layout;
use crate::scenario::{Area, Pin};

/// A pinned place whose lot is more metres away than this is not where the planner meant it to be.
const ASTRAY: f64 = 100.0;

impl Town {
    /// Why `area` is left empty, and which drawings, pinned places and districts in it come to nothing. But for its
    /// drawings, a large area is judged by its middle.
    pub fn warnings(&mut self, area: &Area) -> Vec<String> {
        /// The most metres from the middle that are planned for this alone.
        const REACH: f64 = 600.0;
        let own = area.bounds();
        let middle = Bounds::around(area.bounds().centre(), REACH);
        finish(async |budget| {
            of(self, area, Bounds::new(own.min.max(middle.min), own.max.min(middle.max)), budget).await
        })
    }
}

/// For the part of `area` that lies in `bounds`.
pub async fn of(town: &mut Town, area: &Area, bounds: Bounds, budget: &Budget) -> Vec<String> {
    let projects = town.projects_in(area.bounds(), budget).await;
    let mut warnings = Vec::new();
    if town.scenario().basemap().is_none() || town.scenario().is_drawn_on() {
        warnings = town.scenario().unmet_needs();
    }
    let complaints = projects.iter().flat_map(|project| &project.warnings);
    warnings.extend(complaints.filter(|(about, _)| about.touches(area.bounds())).map(|(_, warning)| warning.clone()));
    warnings.extend(idle_closures(town, area.bounds(), budget).await);
    if town.scenario().basemap().is_some() {
        return warnings;
    }
    let layout = town.layout_of(bounds.grown(ASTRAY), |_| true, budget).await;
    let cells: Vec<Arc<Neighbourhood>> = town.neighbourhoods(bounds).collect();
    let scenario = town.scenario();
    let is_inside = |point: DVec2| area.contains(point) && bounds.contains(point);
    let places = scenario.pins().filter(|place| is_inside(place.at));
    warnings.extend(places.filter_map(|place| missed(place, &layout)));
    warnings.extend(vacancy(&cells, is_inside).map(|cause| format!("most lots here are left empty, because {cause}")));
    for district in scenario.zones().filter(|it| it.has_settings() && is_inside(it.area.bounds().centre())) {
        let is_its_own = |point: DVec2| district.area.contains(point);
        let cities = town.cities(district.area.bounds());
        let is_in_town = |point: DVec2| cities.iter().any(|city| city.remoteness(point) < 1.0);
        let is_built = layout.buildings().any(|(lot, _)| is_its_own(lot.middle) && is_in_town(lot.middle));
        let cause = match vacancy(&cells, is_its_own) {
            Some(cause) => cause,
            None if is_built => continue,
            None if !is_in_town(district.area.bounds().centre()) => {
                "it lies outside every city (city.radius_m); `rebuild = true` builds there"
            }
            None => "no street reaches it (streets.max_slope, terrain.sea_level_m)",
        };
        warnings.push(format!("district `{}` is left empty or nearly so, because {cause}", district.name));
    }
    layout.free(budget).await;
    warnings
}

/// The cause, if one has turned down over five times as many lots as are built on.
fn vacancy(cells: &[Arc<Neighbourhood>], is_inside: impl Fn(DVec2) -> bool) -> Option<&'static str> {
    let lots = cells.iter().flat_map(|cell| &cell.lots);
    let built = lots.filter(|lot| lot.building.is_some() && is_inside(lot.middle)).count();
    let vacant = || cells.iter().flat_map(|cell| &cell.vacant).filter(|vacant| is_inside(vacant.middle()));
    let reasons = [Vacancy::Flooded, Vacancy::TooSteep, Vacancy::TooSmall, Vacancy::TooHigh];
    let counts = reasons.map(|reason| (vacant().filter(|it| it.reason == reason).count(), reason));
    // Any town turns down many a corner on its way to the lots that it builds on.
    let (count, reason) = counts.into_iter().max_by_key(|(count, _)| *count)?;
    (count > 10 + 5 * built).then(|| reason.explanation())
}

/// A warning, unless `layout` has a lot for `place` near where it is pinned.
fn missed(place: Pin, layout: &Layout) -> Option<String> {
    let mut lots = layout.lots.iter().filter(|lot| lot.purpose == place.purpose);
    let name = place.purpose.name();
    let DVec2 { x, y: z } = place.at;
    (!lots.any(|lot| lot.shape.depth(place.at) > -ASTRAY))
        .then(|| format!("the {name} that is pinned at {x},{z} found no free lot on a street within {ASTRAY} m"))
}

/// One for each closure in `bounds` that finds no street to close.
async fn idle_closures(town: &Town, bounds: Bounds, budget: &Budget) -> Vec<String> {
    let scenario = town.scenario();
    let mut warnings = Vec::new();
    for (mark, left) in closures::of(scenario).filter(|(mark, _)| bounds.contains(mark.points[0])) {
        let open = town.clone().open_layout_of(Bounds::around(mark.points[0], 30.0), |_| true, budget).await;
        if closures::street_at(&open, mark.points[0], left).is_none() {
            warnings.push(format!(
                "{} closes nothing, because no street there is open to those whom it names",
                mark.title()
            ));
        }
    }
    warnings
}
