//! The rules at one place in town, from the city's keys and those of its districts.

use borough_space::{Rng, lerp, smoothstep};
use glam::DVec2;

use super::City;
use super::context::CellContext;
use crate::scenario::{District, Parameters, Scope};

/// The remoteness up to which buildings have their full height.
pub(super) const CENTRAL: f64 = 0.08;

#[derive(Clone)]
pub(super) struct Zone {
    pub(super) parameters: Parameters,
    /// 0 at the centre and 1 at the city's edge. A district that sets its own heights counts as a centre.
    pub(super) remoteness: f64,
    pub(super) has_own_heights: bool,
    /// How far its buildings lean from their usual heights: to the greatest at 1, and to the least at -1. From there
    /// to -2 they cover less of their lots.
    pub(super) density_bias: f64,
}

impl Zone {
    pub(super) fn at(context: &CellContext<'_>, city: Option<&City>, point: DVec2) -> Self {
        Self::among(context.districts.iter().copied(), context.parameters.clone(), city, point)
    }

    pub(super) fn among<'a>(
        districts: impl Iterator<Item = &'a District>,
        mut parameters: Parameters,
        city: Option<&City>,
        point: DVec2,
    ) -> Self {
        let mut has_own_heights = false;
        for district in districts.filter(|district| district.area.contains(point)) {
            district.apply(Scope::Lot, &mut parameters);
            has_own_heights |= district.sets("buildings.max_floors");
        }
        // Each district fits the city's values, but two that overlap may not fit each other.
        parameters.min_floors = parameters.min_floors.min(parameters.max_floors);
        let remoteness = city.map_or(1.0, |city| city.remoteness(point));
        Self {
            parameters,
            remoteness: if has_own_heights { remoteness.min(CENTRAL) } else { remoteness },
            has_own_heights,
            density_bias: 0.0,
        }
    }

    /// The share of the range of heights that buildings reach here.
    pub(super) fn nearness(&self) -> f64 {
        1.0 - smoothstep(0.0, 1.0, self.remoteness.sqrt() * 1.25 - 0.25)
    }

    pub(super) fn coverage(&self) -> f64 {
        let p = &self.parameters;
        /// The share of the greatest coverage that is left at the least bias.
        const SPARSEST: f64 = 0.45;
        let most = lerp(p.centre_coverage, p.edge_coverage, (self.remoteness * self.remoteness).min(1.0));
        most * lerp(1.0, SPARSEST, (-1.0 - self.density_bias).max(0.0))
    }

    /// Whether a building here stands in a row. The core's edge is frayed.
    pub(super) fn is_core(&self, rng: &mut Rng) -> bool {
        self.remoteness + rng.between(-0.03, 0.03) < self.parameters.core_share
    }

    pub(super) fn has_offices(&self, rng: &mut Rng) -> bool {
        let p = &self.parameters;
        rng.happens(p.office_share * (1.0 - self.remoteness / p.core_share.max(0.01)))
    }
}
