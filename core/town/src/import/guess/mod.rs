//! What each building probably is, and how high, where its map does not say.
//!
//! A guess rests only on what lies within [`REACH`] of the building. So it is the same whichever part of a file is taken.

mod floors;
mod footprints;
mod types;
mod uses;

pub(super) use footprints::{index_of, shape_of};
pub(super) use types::BuildingType;
pub(super) use uses::HOUSE;

use super::read::Feature;

/// In metres. The farthest neighbour that is asked was itself judged by its quarter, and by its own neighbours.
pub(super) const REACH: f64 = floors::EARSHOT + footprints::QUARTER + uses::NEIGHBOURHOOD;

/// All that is concluded about one building before it is placed.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub(super) kind: BuildingType,
    pub(super) is_use_guessed: bool,
    /// If the map gives it no height.
    pub(super) floors: f64,
    /// In m².
    pub(super) area: f64,
    pub(super) is_attached: bool,
    /// The share of the ground nearby that is built on.
    pub(super) cover: f64,
    /// The share of the roofs nearby that are pitched, if enough of them are mapped.
    pub(super) pitched_share: Option<f64>,
    /// In degrees north or south.
    pub(super) latitude: f64,
    /// Its longitude and its latitude.
    pub(super) degrees: glam::DVec2,
}

/// One for each feature that is a building.
pub(super) fn all(features: &[Feature]) -> Vec<Option<Guess>> {
    /// Mapped roofs from which they tell more than the latitude does.
    const TELLING: f64 = 15.0;
    let footprints = footprints::all(features);
    let types = uses::types(&footprints, features);
    let floors = floors::all(&footprints, &types);
    let mut guesses = vec![None; features.len()];
    for ((own, kind), floors) in footprints.iter().zip(types).zip(floors) {
        let is_exported = own.tags.has("borough:use");
        guesses[own.feature] = Some(Guess {
            kind,
            is_use_guessed: if is_exported { own.tags.has("borough:use_guessed") } else { own.mapped_type.is_none() },
            floors,
            area: own.area,
            is_attached: own.is_attached(),
            cover: own.cover,
            pitched_share: (own.quarter.mapped_roofs >= TELLING)
                .then(|| own.quarter.pitched_roofs / own.quarter.mapped_roofs),
            latitude: own.degrees.y.abs(),
            degrees: own.degrees,
        });
    }
    guesses
}

/// Whether a feature is a building, and neither a plan for one nor the memory of one.
pub(super) fn is_a_building(feature: &Feature) -> bool {
    types::exists(&feature.tags)
}
