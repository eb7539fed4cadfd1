//! Everything about a world that is a formula of its scenario.

use borough_space::{Bounds, Purpose, Rng, indices};
use glam::{DVec2, IVec2};

use super::cells::Edge;
use super::frame::{ARMS, CellPos};
use super::settlements::{Route, WAY_DISTANCE};
use super::{Cells, City, Proposal, Slot, id_from, names};
use crate::land::Land;
use crate::layout::{Causeway, Profile, Street, StreetClass};
use crate::scenario::{Parameters, Scenario};

/// Immutable, and shared by every job of one scenario.
pub struct Generator {
    pub scenario: Scenario,
    pub land: Land,
    pub cells: Cells,
    /// All that is drawn on the town, each with the ground that it may change.
    pub proposals: Vec<(Bounds, Proposal)>,
    seed: u64,
}

impl Generator {
    pub fn new(scenario: Scenario) -> Self {
        let seed = scenario.seed_bits();
        let land = Land::new(&scenario);
        let cells = Cells::new(seed, &scenario.parameters);
        Self { land, cells, proposals: Proposal::all(&scenario), seed, scenario }
    }

    pub fn parameters(&self) -> &Parameters {
        &self.scenario.parameters
    }

    pub fn rng(&self, purpose: Purpose) -> Rng {
        Rng::new(self.seed, purpose)
    }

    /// The city whose skeleton `cell` is planned from.
    pub(crate) fn city_over(&self, cell: CellPos) -> Option<City> {
        self.cells.settlements.centre_near(cell).and_then(|_| self.city_in(self.cells.settlements.slot_of(cell)))
    }

    pub(super) fn city_in(&self, slot: Slot) -> Option<City> {
        self.cells.settlements.city(&self.land, slot)
    }

    /// Every city that may reach into `bounds`.
    pub fn cities_near(&self, bounds: Bounds) -> Vec<City> {
        let mut cities = self.cells.settlements.cities(&self.land, self.cells.block_around(bounds));
        cities.retain(|city| bounds.distance_to(city.centre) <= city.farthest() + self.cells.frame.size);
        cities
    }

    /// The unit vector along which a city's first main road leaves its centre.
    pub fn high_street(&self, city: &City) -> DVec2 {
        (self.cells.arm_ends(city.corner + IVec2::NEG_Y)[2] - city.centre).normalize_or(DVec2::NEG_Y)
    }

    /// What a slot's city is called, or would be.
    pub(super) fn town_name(&self, slot: Slot) -> String {
        names::place(self.rng(Purpose::Names).at(slot))
    }

    pub(super) fn edge_id(&self, edge: Edge) -> u64 {
        id_from(self.rng(Purpose::Ids).at(edge.corners[0]).at(edge.corners[1]))
    }

    /// What lies on each of a cell's edges, unless a main road does.
    pub(crate) fn country_ways(&self, cell: CellPos) -> Vec<Option<Street>> {
        let settlements = &self.cells.settlements;
        let near = Bounds::new(cell.as_dvec2(), (cell + 1).as_dvec2());
        let routes = settlements.routes(&self.land, settlements.slot_of(cell), near);
        let way = |edge: Edge| {
            let sea = self.land.sea_level();
            // A road bridges any water, and a trail crosses the shallows on planks.
            let (class, width, causeway) = if routes.iter().any(|&route| self.route_takes(route, edge)) {
                (
                    StreetClass::Country,
                    self.parameters().country_road_width,
                    Causeway { lowest: sea + FREEBOARD, deepest: f64::NEG_INFINITY },
                )
            } else {
                (
                    StreetClass::Trail,
                    self.parameters().trail_width,
                    Causeway { lowest: sea, deepest: sea - f64::from(DEEPEST_BOARDWALK) },
                )
            };
            let profile = Profile { causeway: Some(causeway), ..Profile::default() };
            (width > 0.0 && !self.land.is_near_a_town(edge.segment.bounds(), WAY_DISTANCE)).then(|| {
                Street::new(self.edge_id(edge), class, vec![edge.segment.from, edge.segment.to], width, profile)
            })
        };
        self.cells.outline(cell).1.into_iter().map(way).collect()
    }

    /// A made-up name. In a real town that does not speak English, it is the local word for a street with a number, as on
    /// a plan.
    pub(super) fn street_name(&self, kind: names::Kind, mut rng: Rng) -> String {
        match self.scenario.basemap().and_then(|town| town.word_for_a_street()) {
            Some(word) => format!("{word} {}{}", char::from(b'A' + rng.whole(0..=25) as u8), rng.whole(1..=99)),
            None => names::street(kind, rng),
        }
    }

    /// The cells near `bounds` that lie beside a road between cities.
    pub(crate) fn cells_on_routes(&self, bounds: Bounds) -> Vec<CellPos> {
        let settlements = &self.cells.settlements;
        let (first, last) = self.cells.block_around(bounds);
        let near = Bounds::new(first.as_dvec2(), (last + 1).as_dvec2());
        let slots = indices(settlements.slot_of(first), settlements.slot_of(last));
        let legs: Vec<Bounds> =
            slots.flat_map(|slot| settlements.routes(&self.land, slot, near)).flat_map(Route::legs).collect();
        // The short edge at a corner belongs to two of the four cells around it.
        let beside =
            legs.iter().flat_map(|leg| indices(leg.min.as_ivec2().max(first) - IVec2::Y, leg.max.as_ivec2().min(last)));
        let mut cells: Vec<CellPos> = beside.collect();
        cells.sort_by_key(IVec2::to_array);
        cells.dedup();
        cells
    }

    fn route_takes(&self, route: Route, edge: Edge) -> bool {
        let [from, to] = edge.corners;
        if from != to {
            return route.takes(from, to - from);
        }
        let ends = self.cells.arm_ends(from);
        let reaches = |end: DVec2| (0..4).any(|arm| ends[arm] == end && route.takes(from, ARMS[arm]));
        reaches(edge.segment.from) && reaches(edge.segment.to)
    }
}

/// Streets stay this far above the water, in metres, which is also the height of a low bridge.
pub(crate) const FREEBOARD: f64 = 2.0;
/// The deepest water, in metres, that a trail crosses on planks.
pub(crate) const DEEPEST_BOARDWALK: f32 = 4.8;
