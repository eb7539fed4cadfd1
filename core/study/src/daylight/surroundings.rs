//! What stands around some windows in a town, and where two towns differ in that.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Field, Region, Window};
use borough_town::daylight::{Buildings, Envelope, Ground, Obstructions};
use borough_town::layout::{Layout, Lot, Street};
use borough_town::planning::Town;
use borough_town::scenario::Scenario;
use rustc_hash::FxHashMap;

use crate::model::Terrain;

/// What stands within this many metres of the windows hides their sky. So do a real town's hills, as far as they were surveyed.
const MARGIN: f64 = 500.0;
/// Within this many metres the ground is read as it is graded, and balconies count. Beyond, both are too small to matter.
const DETAIL: f64 = 64.0;
/// A new building or street may change the ground this many metres around it.
const EARTHWORKS: f64 = 20.0;

pub struct Surroundings {
    pub obstructions: Obstructions,
    /// The rectangle around the windows.
    own: Bounds,
    scenario: Scenario,
    streets: Vec<Arc<Street>>,
}

impl Surroundings {
    /// For windows within `own`.
    pub async fn of(town: &mut Town, own: Bounds, threads: usize, budget: &Budget) -> Self {
        let layout = layout_around(town, own, threads, budget).await;
        let graded = graded_ground(town, own.grown(DETAIL), threads, budget).await;
        Self::assembled(town, own, layout, graded, None, threads, budget).await
    }

    /// The same in another town, and the rectangles outside which the two are alike.
    pub(super) async fn changed_to(&self, town: &mut Town, threads: usize, budget: &Budget) -> (Self, Vec<Bounds>) {
        let old = &self.scenario;
        let new = town.scenario();
        let has_the_same_land = old.seed() == new.seed()
            && old.parameters() == new.parameters()
            && old.basemap().map(|map| map.hash()) == new.basemap().map(|map| map.hash());
        if !has_the_same_land {
            return (Self::of(town, self.own, threads, budget).await, vec![self.own.grown(MARGIN)]);
        }
        let layout = layout_around(town, self.own, threads, budget).await;
        let changed = self.differences(&layout);
        budget.spend(300 * layout.lots.len()).await;
        let mut graded = self.obstructions.ground.graded().cloned();
        if let Some(graded) = &mut graded {
            for place in changed.iter().filter(|place| place.touches(graded.bounds())).collect::<Vec<&Bounds>>() {
                let window = Window::over(*place).within(graded.window);
                graded.copy_from(&Terrain::within(town, window, false, threads, budget).await.heights);
            }
        }
        (Self::assembled(town, self.own, layout, graded, Some(&self.obstructions), threads, budget).await, changed)
    }

    async fn assembled(
        town: &Town,
        own: Bounds,
        layout: Layout,
        graded: Option<Field<f32>>,
        earlier: Option<&Obstructions>,
        threads: usize,
        budget: &Budget,
    ) -> Self {
        let bounds = own.grown(MARGIN);
        let scenario = town.scenario().clone();
        let ground = Ground::new(bounds, town.land(), graded, budget).await;
        let buildings = Buildings::among(layout.lots.iter().filter(|lot| lot.bounds().touches(bounds)));
        let balconies = scenario.has_smooth_walls().then(|| own.grown(DETAIL));
        let obstructions = Obstructions::new(buildings, ground, town.land(), balconies, earlier, threads, budget).await;
        Self { obstructions, own, scenario, streets: layout.streets }
    }

    /// Around the buildings and the streets that only it or only a layout has.
    fn differences(&self, layout: &Layout) -> Vec<Bounds> {
        let mut old_lots: FxHashMap<u64, &Arc<Lot>> =
            self.obstructions.buildings.lots.iter().map(|it| (it.id, it)).collect();
        let mut places = Vec::new();
        let stands = |lot: &&Arc<Lot>| lot.building.as_ref().is_some_and(|it| it.stands());
        for lot in layout.lots.iter().filter(stands).filter(|lot| lot.bounds().touches(self.own.grown(MARGIN))) {
            if old_lots.get(&lot.id).is_some_and(|old| old.has_the_shell_of(lot)) {
                old_lots.remove(&lot.id);
            } else {
                places.push(lot.reach());
            }
        }
        places.extend(old_lots.values().map(|lot| lot.reach()));
        let key = |street: &Street| (street.id, street.offset.to_bits(), street.length().to_bits());
        let mut old_streets: FxHashMap<_, &Arc<Street>> = self.streets.iter().map(|it| (key(it), it)).collect();
        places.extend(layout.streets.iter().filter(|it| old_streets.remove(&key(it)).is_none()).map(|it| it.bounds()));
        places.extend(old_streets.values().map(|street| street.bounds()));
        joined(places.into_iter().map(|place| place.grown(EARTHWORKS)))
    }

    /// The tallest massing on a site that harms no window around it. The buildings that lie wholly on the site make way.
    pub async fn envelope(town: &mut Town, site: &Region, threads: usize, budget: &Budget) -> Envelope {
        /// Points of vertical sky component that are kept in hand, for the rounding of a model's corners.
        const ROUNDING: f64 = 0.05;
        let own = site.bounds().grown(Envelope::REACH);
        let today = Self::of(town, own, threads, budget).await;
        let mut lots = today.obstructions.buildings.lots.clone();
        lots.retain(|lot| lot.building.as_ref().is_some_and(|it| !it.shape.lies_within(site)));
        let layout = Layout { lots, ..Layout::default() };
        let graded = today.obstructions.ground.graded().cloned();
        let cleared = Self::assembled(town, own, layout, graded, Some(&today.obstructions), threads, budget).await;
        Envelope::new(site, [&today.obstructions, &cleared.obstructions], town.land(), ROUNDING, budget).await
    }
}

async fn layout_around(town: &mut Town, own: Bounds, threads: usize, budget: &Budget) -> Layout {
    town.plan_ahead(own.grown(MARGIN), |_| true, threads, budget).await;
    town.layout_of(own.grown(MARGIN), |_| true, budget).await
}

/// No land that is invented may hide a real town's sky.
async fn graded_ground(town: &mut Town, bounds: Bounds, threads: usize, budget: &Budget) -> Option<Field<f32>> {
    let real = town.scenario().real_ground().filter(|real| real.touches(bounds));
    let window = real.map_or(Window::over(bounds), |real| Window::over(bounds).within(Window::over(real)));
    if window.is_empty() { None } else { Some(Terrain::within(town, window, false, threads, budget).await.heights) }
}

/// With those that touch each other made one.
fn joined(places: impl Iterator<Item = Bounds>) -> Vec<Bounds> {
    let mut apart: Vec<Bounds> = Vec::new();
    for mut place in places {
        while let Some(other) = apart.iter().position(|other| other.touches(place)) {
            place = place.union(apart.swap_remove(other));
        }
        apart.push(place);
    }
    apart
}
