//! The part of an area that figures are of.

use borough_space::Bounds;
use borough_town::layout::Lot;
use borough_town::scenario::{Area, Scenario};
use glam::DVec2;

/// What a real town's map covers of the area that was asked for. In a generated town, and in a rebuilt district, that is
/// all of it.
#[derive(Clone, Debug)]
pub struct MappedArea {
    asked: Area,
    map: Bounds,
    /// `None` if the two do not meet.
    pub part: Option<Area>,
    /// The map with its margin, beyond which nothing is known.
    known: Bounds,
}

impl MappedArea {
    pub fn of(scenario: &Scenario, asked: &Area) -> Self {
        let location = scenario.basemap().map(|town| &town.location);
        let is_rebuilt = scenario.district_list().iter().any(|district| district.is_rebuilt && district.area == *asked);
        let map = location.filter(|_| !is_rebuilt).map_or(Bounds::EVERYWHERE, |location| location.bounds());
        let known = location.map_or(Bounds::EVERYWHERE, |location| location.mapped_bounds());
        Self { asked: asked.clone(), map, part: asked.within(map), known }
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.map.contains(point) && self.asked.contains(point)
    }

    /// Whether (x, z) is on the map, in the area or not.
    pub fn is_on_the_map(&self, point: DVec2) -> bool {
        self.map.contains(point)
    }

    /// What is drawn counts even where it reaches off the map.
    pub fn counts(&self, lot: &Lot) -> bool {
        self.asked.contains(lot.middle) && (self.map.contains(lot.middle) || lot.change.is_some())
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.part.as_ref().map_or(Bounds::around(self.asked.bounds().centre(), 1.0), Area::bounds)
    }

    pub fn km2(&self) -> f64 {
        self.part.as_ref().map_or(0.0, Area::km2)
    }

    /// Its share of the area that was asked for.
    pub fn share(&self) -> f64 {
        if self.part.as_ref() == Some(&self.asked) { 1.0 } else { self.km2() / self.asked.km2() }
    }

    /// The metres of a line that lie inside.
    pub fn length_of(&self, line: &[DVec2]) -> f64 {
        self.part.as_ref().map_or(0.0, |part| part.length_of(line))
    }

    /// The metres from (x, z) to where the data ends. They are infinite in a generated town.
    pub fn distance_to_the_edge(&self, point: DVec2) -> f64 {
        (point - self.known.min).min(self.known.max - point).min_element().max(0.0)
    }
}
