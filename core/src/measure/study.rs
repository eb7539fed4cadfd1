//! All that is measured of one area.

use glam::DVec2;

use super::land_budget::LandBudget;
use super::walking::Walks;
use super::{Figure, Network, Plot, parking, warnings};
use crate::pace::{Pace, finish};
use crate::plan::Atlas;
use crate::scenario::{Area, Scenario};
use crate::sun::SunSummary;

/// Destinations count up to this many minutes' walk outside the area.
pub(super) const OUTREACH: f64 = 15.0;

/// The streets, the lots and the walks of an area. Each [`Figure`] is read from it.
#[non_exhaustive]
pub struct Study {
    /// What was measured.
    pub scenario: Scenario,
    /// Where.
    pub area: Area,
    /// Its streets for vehicles.
    pub network: Network,
    /// The lots whose middles lie in it.
    pub plots: Vec<Plot>,
    /// What the scenario asks for in the area and did not get.
    pub warnings: Vec<String>,
    /// What the figures of the sun are read from, once that has been measured.
    #[doc(hidden)]
    pub sun: Option<SunSummary>,
    pub(super) land: LandBudget,
    pub(super) parking_spaces: f64,
    walks: Walks,
}

impl Study {
    /// Plans an area and what can be walked to from it, and measures it.
    pub fn of(atlas: &mut Atlas, area: &Area) -> Self {
        finish(async |pace| Self::paced(atlas, area.clone(), pace).await)
    }

    /// One figure by its key. `None` if there is no such figure, or the area does not define it.
    pub fn figure(&self, key: &str) -> Option<f64> {
        Figure::named(key)?.of(self)
    }

    /// Minutes on foot from (x, z) to each of its plots; infinite where no way leads.
    pub fn minutes_from(&self, point: DVec2) -> Vec<f64> {
        self.walks.minutes_from(point, &self.plots)
    }

    pub(super) async fn paced(atlas: &mut Atlas, area: Area, pace: &Pace) -> Self {
        let (generator, scenario) = (atlas.generator().clone(), atlas.scenario().clone());
        let p = generator.parameters();
        let near = atlas.layout_of(Network::reads(atlas, &area), |_| true, pace).await;
        let network = Network::join(&near, &generator.land, &area, pace).await;
        let mut plots = Vec::new();
        for lots in near.lots.chunks(100) {
            plots.extend(lots.iter().filter(|lot| area.contains(lot.middle)).map(|lot| Plot::new(lot, p)));
            pace.spend(100 * lots.len()).await;
        }
        let land = LandBudget::of(&near, &generator.land, &area, pace).await;
        let parking_spaces = parking::spaces(&near, &area, p);
        let reach = if plots.is_empty() { 0.0 } else { OUTREACH * p.walking_pace };
        let is_in_reach = |site: DVec2| area.distance_to(site) < reach + 1.1 * generator.cells.frame.size;
        let around = atlas.layout_of(area.bounds().grown(reach), is_in_reach, pace).await;
        let walks = Walks::through(&around, &generator.land, p.walking_pace, &[], pace).await;
        for destination in 0..Plot::DESTINATIONS.len() {
            let minutes = walks.minutes_from_the_nearest(destination, &plots);
            plots.iter_mut().zip(minutes).for_each(|(plot, minutes)| plot.minutes[destination] = minutes);
            pace.spend(100 * walks.len()).await;
        }
        let mut warnings = warnings::of(atlas, &area, area.bounds(), pace).await;
        warnings.extend(warnings::near_the_edge(&scenario, &area, reach));
        Self { warnings, scenario, area, network, plots, sun: None, land, parking_spaces, walks }
    }
}
