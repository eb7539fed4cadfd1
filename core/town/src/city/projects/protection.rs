//! Keeps a rebuilt district within the envelope that harms no neighbour's window.

use std::sync::Arc;

use super::ProjectBuilder;
use super::demolition::as_a_green;
use super::districts::ClearedDistrict;
use crate::city::buildings::drawn;
use crate::daylight::{Buildings, Envelope, Ground, Obstructions};
use crate::layout::{Building, Lot};
use crate::shell::Heights;

/// Points of vertical sky component that are kept in hand. The ground is not graded yet, and the far town is not read.
const DOUBT: f64 = 1.0;

impl ProjectBuilder<'_> {
    /// `None` unless the district protects daylight.
    pub(super) async fn envelope_of(&self, site: &ClearedDistrict<'_>) -> Option<Envelope> {
        if !site.district.protects_daylight {
            return None;
        }
        let bounds = site.ground.bounds().grown(Envelope::REACH + 50.0);
        let land = &self.generator.land;
        let balconies = self.generator.scenario.has_smooth_walls().then_some(bounds);
        let among = async |lots: &[Arc<Lot>], earlier: Option<&Obstructions>| {
            let buildings = Buildings::among(lots.iter().filter(|lot| lot.bounds().touches(bounds)));
            let ground = Ground::new(bounds, land, None, self.budget).await;
            Obstructions::new(buildings, ground, land, balconies, earlier, 1, self.budget).await
        };
        let today = among(&self.today, None).await;
        let cleared = among(&self.layout.lots, Some(&today)).await;
        Some(Envelope::new(&site.ground, [&today, &cleared], land, DOUBT, self.budget).await)
    }

    /// With as many of its floors as fit. If none does, it is a green.
    pub(super) fn kept_under(&self, envelope: &Envelope, lot: Lot) -> Option<Lot> {
        let Some(building) = &lot.building else { return Some(lot) };
        let room = envelope.top_over(&building.shape) - Heights::as_surveyed(building, &self.generator.land).level;
        let fits = |building: &Building| building.parts.iter().all(|part| part.top() <= room);
        if fits(building) {
            return Some(lot);
        }
        match (1..building.floors).rev().filter_map(|floors| drawn::with_floors(building, floors)).find(fits) {
            Some(lower) => Some(Lot { building: Some(lower), ..lot }),
            None => as_a_green(&lot),
        }
    }
}
