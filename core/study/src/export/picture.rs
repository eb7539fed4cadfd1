//! Pixels, as a PNG.

use std::convert::Infallible;
use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_7X14;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, RgbColor, Size};
use embedded_graphics::text::{Baseline, Text};
use glam::IVec2;

pub struct Picture {
    size: IVec2,
    /// As sRGB, row by row from the top.
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn new(size: IVec2, colour_at: impl Fn(IVec2) -> [u8; 3]) -> Self {
        Self {
            size,
            pixels: (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))).map(colour_at).collect(),
        }
    }

    /// Colours those pixels from `first` to `last` that are in the picture and `is_wanted`.
    pub fn fill(&mut self, [first, last]: [IVec2; 2], colour: [u8; 3], is_wanted: impl Fn(IVec2) -> bool) {
        let first = first.max(IVec2::ZERO);
        let last = last.min(self.size - 1);
        for at in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
            if is_wanted(at) {
                self.pixels[(at.y * self.size.x + at.x) as usize] = colour;
            }
        }
    }

    /// In black letters of 7 × 14 pixels.
    pub fn write(&mut self, corner: IVec2, text: &str) {
        let style = MonoTextStyle::new(&FONT_7X14, Rgb888::BLACK);
        let Ok(_) = Text::with_baseline(text, Point::new(corner.x, corner.y), style, Baseline::Top).draw(self);
    }

    /// A row of colours and their labels, which lie `step` pixels apart.
    pub fn write_legend<'a>(&mut self, corner: IVec2, step: i32, keys: impl Iterator<Item = ([u8; 3], &'a str)>) {
        for ((colour, label), corner) in keys.zip((0..).map(|place| corner + IVec2::X * step * place)) {
            self.fill([corner, corner + 13], colour, |_| true);
            self.write(corner + IVec2::X * 18, label);
        }
    }

    /// A bar of so many pixels, and some text after it.
    pub fn write_scale(&mut self, corner: IVec2, length: i32, text: &str) {
        self.fill([corner + IVec2::Y * 5, corner + IVec2::new(length - 1, 8)], [0; 3], |_| true);
        self.write(corner + IVec2::X * (length + 6), text);
    }

    pub fn png(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.x as u32, self.size.y as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(file)
    }
}

pub fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

impl OriginDimensions for Picture {
    fn size(&self) -> Size {
        Size::new(self.size.x as u32, self.size.y as u32)
    }
}

impl DrawTarget for Picture {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            self.fill([IVec2::new(at.x, at.y); 2], [colour.r(), colour.g(), colour.b()], |_| true);
        }
        Ok(())
    }
}
