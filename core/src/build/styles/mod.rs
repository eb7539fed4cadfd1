//! One file for each style of building.

mod cottage;
mod courtyard;
mod hall;
mod shop;
mod terrace;
mod tower;
mod villa;

pub(super) use hall::hall_materials;

use super::Canvas;
use super::painter::Painter;
use super::palette::Palette;
use crate::city::{Building, Style};
use crate::scenario::Use;
use crate::space::Chance;

/// What a style works from. Every chunk of a building draws the same choices from `chance`, in the same order.
struct Commission {
    floors: i32,
    purpose: Use,
    palette: Palette,
    chance: Chance,
}

pub(super) fn paint(building: &Building, purpose: Use, canvas: &mut Canvas) {
    let mut chance = building.chance;
    let palette = Palette::of(building.biome, &mut chance);
    let style = match building.style {
        Style::Cottage => cottage::paint,
        Style::Villa => villa::paint,
        Style::Terrace => terrace::paint,
        Style::Shop => shop::paint,
        Style::Courtyard => courtyard::paint,
        Style::Tower => tower::paint,
        Style::Hall => hall::paint,
    };
    style(Commission { floors: building.floors, purpose, palette, chance }, &mut Painter::new(building, canvas));
}
