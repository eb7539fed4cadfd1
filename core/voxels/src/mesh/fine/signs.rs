//! What a building's front says, and the colours of its shop front.

use std::ops::Range;

use borough_space::{Purpose, Rng};
use borough_town::city::shop_name;
use borough_town::layout::{Building, Layout, Lot};
use glam::DVec2;

use super::lettering::Lettering;
use crate::blocks::Block;

fn rng_of(building: &Building) -> Rng {
    Rng::new(building.id, Purpose::Fittings)
}

/// What the board over a shop is made of.
pub(super) fn board_of(building: &Building) -> Block {
    rng_of(building).with(3).pick(&[
        Block::ASPHALT,
        Block::TIMBER,
        Block::RED_BOARDS,
        Block::BLUE_PANEL,
        Block::ASPHALT,
    ])
}

/// The cloth of its awnings, if it has any.
pub(super) fn awning_of(building: &Building) -> Option<Block> {
    let cloths = [None, Some(Block::RED_CLOTH), None, Some(Block::GREEN_CLOTH), None, Some(Block::BLUE_CLOTH)];
    building.as_massed().and_then(|massed| massed.fascia).map(Block::of).or(rng_of(building).with(2).pick(&cloths))
}

/// What is written on a building, each with the point that it should be nearest to. The first is over its door.
pub(super) fn names_on<'a>(lot: &'a Lot, building: &Building, layout: &'a Layout) -> Vec<(&'a str, DVec2)> {
    let places = layout
        .places
        .iter()
        .filter(|place| building.bounds().contains(place.at) && !place.is_stop() && building.contains(place.at));
    let mut names: Vec<(&str, DVec2)> =
        places.filter_map(|place| Some((place.label.name.as_deref()?, place.at))).collect();
    let is_a_generated_shop =
        building.as_massed().is_some_and(|massed| massed.has_shop_front && massed.fascia.is_some());
    if names.is_empty() {
        let made_up = is_a_generated_shop.then(|| shop_name(rng_of(building).with(4)));
        names.extend(lot.label.name.as_deref().or(made_up).map(|name| (name, DVec2::ZERO)));
    }
    if let Some((_, anchor)) = names.first_mut() {
        *anchor = building.doorstep();
    }
    names
}

/// A name on a wall `length` metres long, as near to `wanted` metres along it as fits, with the stretch that its board takes.
pub(super) fn lettering_for(name: &str, length: f64, wanted: f64) -> Option<(Lettering, Range<f64>)> {
    /// In metres.
    const LONGEST: f64 = 6.0;
    const MARGIN: f64 = 0.25;
    let lettering = Lettering::new(name, 0.58, length.min(LONGEST) - 3.0 * MARGIN)?;
    let half = lettering.width() / 2.0 + MARGIN;
    let middle = wanted.clamp(half, length - half);
    Some((lettering, middle - half..middle + half))
}
