//! One file for each style of building.

mod cottage;
mod courtyard;
mod hall;
mod shop;
mod terrace;
mod tower;
mod villa;

use borough_town::layout::{Building, Dress, Palette, Roof, Style, Styled, Use};

use super::Canvas;
use super::painter::Painter;

/// What a style works from.
struct Spec<'a> {
    floors: i32,
    purpose: Use,
    dress: &'a Dress,
    palette: &'a Palette,
    roof: &'a Roof,
}

pub(super) fn paint(building: &Building, styled: &Styled, purpose: Use, canvas: &mut Canvas) {
    let style = match building.style {
        Style::Cottage => cottage::paint,
        Style::Villa => villa::paint,
        Style::Shop => shop::paint,
        Style::Courtyard => courtyard::paint,
        Style::Tower => tower::paint,
        Style::Hall => hall::paint,
        _ => terrace::paint,
    };
    let dress = &styled.dress;
    let roof = &building.parts[0].roof;
    let spec = Spec { floors: building.floors, purpose, dress, palette: &dress.palette, roof };
    style(spec, &mut Painter::new(building, styled, canvas));
}
