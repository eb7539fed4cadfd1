//! Turns points of a lattice into parks, in an order that no street changes, until they have their share of the land.

use std::collections::BTreeMap;

use borough_space::{Rng, indices};
use glam::DVec2;

use super::Divider;
use super::sites::{FreeSite, SiteRequest};
use crate::layout::{Lot, Use};

/// Metres between the points.
const PITCH: f64 = 20.0;
/// Within this many metres of the centre, land becomes a park only if there is no other.
const CENTRE: f64 = 150.0;
/// In m².
const SMALLEST: f64 = 500.0;
const LARGEST: f64 = 40_000.0;
/// The most points that are tried in one part of a cell. A large tract has one for so many m² of park.
const TRIES: usize = 24;
const ONE_MORE_TRY: f64 = 2500.0;

impl Divider<'_> {
    /// A district gets its share inside its own boundary, and so does the rest of the cell.
    pub(super) async fn place_parks(&mut self) {
        let tract = self.tract;
        let cell = self.tract.cell.as_ref();
        let district_at =
            |at: DVec2| cell?.districts.iter().rposition(|it| it.sets("city.park_share") && it.area.contains(at));
        let [first, last] =
            [tract.shape.bounds().min, tract.shape.bounds().max].map(|it| (it / PITCH).floor().as_ivec2());
        let mut parts = BTreeMap::<Option<usize>, Vec<(Rng, DVec2)>>::new();
        for (index, at) in indices(first, last).map(|index| (index, (index.as_dvec2() + 0.5) * PITCH)) {
            if tract.shape.contains(at) && tract.outskirts(at) < 1.0 {
                parts.entry(district_at(at)).or_default().push((tract.park_chance().at(index), at));
            }
            tract.budget.spend(80).await;
        }
        for (district, mut spots) in parts {
            let wanted = tract.parameters.park_share * spots.len() as f64 * PITCH * PITCH - tract.parkland;
            let is_central = |at: &DVec2| cell.is_some_and(|cell| at.distance(cell.city.centre) < CENTRE);
            spots.sort_by_cached_key(|(rng, at)| (is_central(at), rng.bits()));
            for (rng, near) in spots.into_iter().take(TRIES.max((wanted / ONE_MORE_TRY) as usize)) {
                let parks =
                    self.lots.iter().filter(|lot| lot.purpose == Use::Park && district_at(lot.middle) == district);
                let missing = wanted - parks.map(Lot::area).sum::<f64>();
                if missing < SMALLEST {
                    break;
                }
                self.place_park(near, missing, rng).await;
            }
        }
    }

    /// Some take all that is missing, and some a part of it.
    async fn place_park(&mut self, near: DVec2, missing: f64, mut rng: Rng) {
        let area = (missing * rng.pick(&[0.2, 0.45, 1.0, 1.0])).clamp(SMALLEST, LARGEST);
        let limits = 0.9 * SMALLEST.max(area / 5.0)..(1.8 * area).min(1.15 * missing);
        let wish = SiteRequest { near, area, limits, breadth: 1.3 };
        for frontage in self.frontages_for(&wish).await.into_iter().take(3) {
            if let Some(FreeSite { plot, .. }) = self.offer(&wish, frontage).await {
                self.lay_out_park(&plot, None);
                return self.take_site(&plot.shape).await;
            }
        }
    }
}
