//! The style and the roof that a building probably has.

use borough_space::Rng;

use super::palettes::Palette;
use crate::import::guess::{Guess, HOUSE};
use crate::layout::{RoofShape, Style};

/// The share of built ground from which a place is a town's centre.
const CROWDED: f64 = 0.29;
/// The latitude, north or south, below which most roofs are flat.
const WARM: f64 = 36.0;

pub(super) fn style(guess: &Guess, floors: f64, has_shop_front: bool) -> Style {
    let is_crowded = guess.cover >= CROWDED;
    match guess.kind.style() {
        Some(Style::Cottage) if guess.is_attached && is_crowded => Style::Terrace,
        Some(Style::Hall) | None if floors >= 10.0 => Style::Tower,
        Some(style) => style,
        None if floors < 1.5 && guess.area > 500.0 => Style::Works,
        None if has_shop_front => Style::Shop,
        None if guess.is_attached && (is_crowded || guess.area < HOUSE) => Style::Terrace,
        None if guess.area < HOUSE && floors <= 3.0 => Style::Cottage,
        None if is_crowded => Style::Terrace,
        None => Style::Block,
    }
}

pub(super) fn roof(guess: &Guess, style: Style, floors: f64, rng: &mut Rng) -> RoofShape {
    let is_dry = Palette::at(guess.degrees).is_dry;
    let pitched = guess.pitched_share.unwrap_or(match guess.latitude {
        _ if is_dry => 0.03,
        ..25.0 => 0.08,
        ..WARM => 0.35,
        ..45.0 => 0.6,
        _ => 0.9,
    });
    let odds = match style {
        Style::Church => return RoofShape::Gabled,
        Style::Station => return if guess.area > 600.0 { RoofShape::Round } else { RoofShape::Hipped },
        Style::Tower | Style::Canopy | Style::Villa | Style::Underground => 0.0,
        _ if floors > 7.5 => 0.0,
        Style::Works if guess.area > 900.0 => 0.0,
        Style::Cottage if guess.latitude > 25.0 && !is_dry => pitched.max(0.9),
        Style::Shed | Style::Works => 0.55 * pitched,
        Style::Block => pitched * if guess.area > 900.0 { 0.2 } else { 0.55 },
        _ if guess.area > 2500.0 => 0.5 * pitched,
        _ => pitched,
    };
    match style {
        _ if !rng.happens(odds) => RoofShape::Flat,
        Style::Hall | Style::Block => RoofShape::Hipped,
        Style::Cottage if rng.happens(0.35) => RoofShape::Hipped,
        Style::Terrace | Style::Shop | Style::Courtyard if floors >= 5.0 && rng.happens(0.15) => RoofShape::Mansard,
        _ => RoofShape::Gabled,
    }
}
