//! Words on a picture that has no panels.

use egui::{Color32, FontId, RawInput};
use image::RgbImage;

use super::style;

/// Pixels around the text.
const PADDING: u32 = 4;

/// A real town's, in the bottom right corner.
pub fn credit(picture: &mut RgbImage, text: &str) {
    let size = (picture.height() as f32 / 56.0).max(11.0).round();
    let (width, height) = picture.dimensions();
    write(picture, text, size, |[own_width, own_height]| {
        [width.saturating_sub(own_width), height.saturating_sub(own_height)]
    });
}

/// In white on a darkened strip. `place` is given the strip's size and gives its top left corner. Gives that size too.
pub fn write(picture: &mut RgbImage, text: &str, size: f32, place: impl Fn([u32; 2]) -> [u32; 2]) -> [u32; 2] {
    let context = style::context();
    // Fonts are loaded by the first pass.
    context.run_ui(RawInput::default(), |_| {}).textures_delta.clear();
    let (line, atlas) = context.fonts_mut(|fonts| {
        (fonts.layout_no_wrap(text.into(), FontId::proportional(size), Color32::WHITE), fonts.image())
    });
    let [width, height] = [line.size().x as u32 + 2 * PADDING, line.size().y as u32 + PADDING];
    let [left, top] = place([width, height]);
    let is_under = |x: u32, y: u32| (left..left + width).contains(&x) && (top..top + height).contains(&y);
    for (.., pixel) in picture.enumerate_pixels_mut().filter(|&(x, y, _)| is_under(x, y)) {
        pixel.0 = pixel.0.map(|channel| channel / 3);
    }
    for glyph in line.rows.iter().flat_map(|row| &row.glyphs) {
        let corner = glyph.pos + glyph.uv_rect.offset;
        let [first, last] = [glyph.uv_rect.min, glyph.uv_rect.max];
        for (u, v) in (first[0]..last[0]).flat_map(|u| (first[1]..last[1]).map(move |v| (u, v))) {
            let x = left + PADDING + corner.x.round() as u32 + u32::from(u - first[0]);
            let y = top + PADDING / 2 + corner.y.round() as u32 + u32::from(v - first[1]);
            if let Some(pixel) = picture.get_pixel_mut_checked(x, y) {
                pixel.0 = pixel.0.map(|channel| channel.saturating_add(atlas[(u.into(), v.into())].a()));
            }
        }
    }
    [width, height]
}
