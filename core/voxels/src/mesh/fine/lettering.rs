//! Names on signs, in a bitmap font that has the Latin, Greek and Cyrillic scripts. Each letter is one facet, which
//! carries its own pixels.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{self, MonoFont};
use embedded_graphics::prelude::{OriginDimensions, Point};
use glam::{DVec2, DVec3, UVec2};

use crate::blocks::Block;
use crate::mesh::facet::Facets;

/// Pixels across a letter, and down it.
pub const LETTER: UVec2 = UVec2::new(6, 10);
/// The most letters on a sign.
const LONGEST: usize = 28;
const FONTS: [&MonoFont<'static>; 6] = [
    &mono_font::iso_8859_1::FONT_6X10,
    &mono_font::iso_8859_2::FONT_6X10,
    &mono_font::iso_8859_5::FONT_6X10,
    &mono_font::iso_8859_7::FONT_6X10,
    &mono_font::iso_8859_9::FONT_6X10,
    &mono_font::iso_8859_13::FONT_6X10,
];

/// One line, as each letter's pixels row by row from the lowest bit up.
pub(super) struct Lettering {
    letters: Vec<u64>,
    /// Of one letter, in metres.
    size: DVec2,
}

impl Lettering {
    /// With letters `height` metres high, or less if the line would be longer than `room`. Those that the font lacks
    /// are left out, and it is `None` if most are.
    pub(super) fn new(text: &str, height: f64, room: f64) -> Option<Self> {
        let letters: Vec<u64> = text.chars().take(LONGEST).filter_map(pixels_of_a_letter).collect();
        let shape = LETTER.as_dvec2() / f64::from(LETTER.y);
        let size = shape * height.min(room / (shape.x * letters.len() as f64));
        let is_legible = 2 * letters.iter().filter(|&&it| it != 0).count() > text.chars().take(LONGEST).count();
        is_legible.then_some(Self { letters, size })
    }

    /// In metres.
    pub(super) fn width(&self) -> f64 {
        self.size.x * self.letters.len() as f64
    }

    /// Upright around `middle`, to be read from its `front`, on a board of this material.
    pub(super) fn write(&self, middle: DVec3, front: DVec2, board: Block, facets: &mut Facets) {
        let right = DVec3::new(front.y, 0.0, -front.x) * self.size.x;
        let down = DVec3::NEG_Y * self.size.y;
        let start = middle - (right * self.letters.len() as f64 + down) / 2.0;
        for (&pixels, place) in self.letters.iter().zip(0..).filter(|(pixels, _)| **pixels != 0) {
            let corner = start + right * f64::from(place);
            facets.add_letter([corner, corner + right, corner + right + down, corner + down], pixels, board);
        }
    }
}

/// Row by row from the lowest bit up. `None` if no font has it.
pub fn pixels_of_a_letter(letter: char) -> Option<u64> {
    let letter = if letter == '’' { '\'' } else { letter };
    // A font gives a question mark for what it lacks.
    let has_it =
        |font: &&MonoFont<'_>| letter == '?' || font.glyph_mapping.index(letter) != font.glyph_mapping.index('?');
    let font = FONTS.into_iter().find(has_it)?;
    let index = font.glyph_mapping.index(letter) as u32;
    let across = font.image.size().width / LETTER.x;
    let is_inked = |bit: &u32| {
        let pixel = (UVec2::new(index % across, index / across) * LETTER + UVec2::new(bit % LETTER.x, bit / LETTER.x))
            .as_ivec2();
        font.image.pixel(Point::new(pixel.x, pixel.y)).is_some_and(|colour| colour.is_on())
    };
    Some((0..LETTER.element_product()).filter(is_inked).fold(0, |pixels, bit| pixels | 1 << bit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_written_in_its_own_script_as_far_as_the_font_goes() {
        let letters = |text| Lettering::new(text, 1.0, 100.0).map(|it| it.letters);
        for name in ["Rue de l’Église", "Łąkowa", "Даниловский вал", "Οδός Ερμού", "Straße?"]
        {
            assert_eq!(letters(name).unwrap().len(), name.chars().count(), "{name}");
        }
        assert_eq!([letters("中央通り"), letters("")], [None, None]);
        assert_eq!(letters("Cafe\u{1b}☕"), letters("Cafe"));
        // The stem of a T runs down its third column.
        assert!((1..8).all(|row| pixels_of_a_letter('T').unwrap() >> (row * LETTER.x + 2) & 1 == 1));
        assert!((Lettering::new("A long name", 1.0, 3.0).unwrap().width() - 3.0).abs() < 1e-9);
    }
}
