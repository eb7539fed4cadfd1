//! Why a rebuilt district's lots are as they are, and what it has no room for.

use glam::DVec2;

use crate::city::amenities::Amenity;
use crate::city::parcels::Tract;
use crate::layout::{Lot, Use};

/// `rules` says what decided the size of an ordinary building.
pub(super) fn why(lot: &Lot, tract: &Tract<'_>, rules: &str) -> String {
    let share = 100.0 * tract.parameters.park_share;
    match (lot.purpose, lot.open_space()) {
        (Use::School | Use::Clinic, _) => "the nearest ground to its pin that has room".into(),
        (_, Some("quay" | "promenade")) => "the water's edge is public".into(),
        (Use::Park, _) => format!("part of its {share:.0}% of parks (city.park_share)"),
        (Use::Garden, _) => "farther from a street than a lot is deep (lots.depth_m)".into(),
        (_, Some(_)) => "a corner or an island that is paved".into(),
        (Use::Mixed | Use::Shop, _) if tract.high_streets.contains(&lot.street) => {
            format!("a shop on the high street (buildings.shop_share); {rules}")
        }
        (Use::Mixed | Use::Shop, _) => format!("a shop that its homes call for (buildings.shop_ratio); {rules}"),
        (Use::Office, _) => format!("offices by chance (buildings.office_share); {rules}"),
        _ => rules.into(),
    }
}

/// The end of a sentence for each pinned place that is none of the lots.
pub(super) fn unplaced<'a>(tract: &Tract<'_>, lots: impl Iterator<Item = &'a Lot> + Clone) -> Vec<String> {
    /// A pinned place whose lot is more metres away than this is not where it was meant to be.
    const ASTRAY: f64 = 100.0;
    let is_missing =
        |pin: &&Amenity| !lots.clone().any(|lot| lot.purpose == pin.purpose && lot.shape.depth(pin.at) > -ASTRAY);
    let complaint = |&Amenity { purpose, at: DVec2 { x, y: z }, .. }: &Amenity| {
        format!("has no room within {ASTRAY} m for the {} that is pinned at {x:.0},{z:.0}", purpose.name())
    };
    tract.amenities.iter().filter(is_missing).map(complaint).collect()
}
