//! The one colour of each triangle, from its material, its corners and its texture.

use glam::{Vec2, Vec3};
use image::RgbImage;

/// A texture, small enough that one of its pixels stands for a patch of wall.
pub(super) struct Texture {
    pixels: RgbImage,
    mean: Vec3,
}

impl Texture {
    /// From a PNG or a JPEG.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        /// In pixels.
        const SIDE: u32 = 256;
        let whole = image::load_from_memory(bytes).ok()?.into_rgb8();
        let pixels = image::imageops::thumbnail(&whole, whole.width().min(SIDE), whole.height().min(SIDE));
        let sum: Vec3 = pixels.pixels().map(|pixel| linear(pixel.0)).sum();
        (!pixels.is_empty()).then(|| Self { mean: sum / (pixels.width() * pixels.height()) as f32, pixels })
    }

    /// Its mean colour within a triangle, as linear light.
    pub(super) fn within(&self, [a, b, c]: [Vec2; 3]) -> Vec3 {
        /// The shares of the way along two sides at which it is looked at.
        const PLACES: [[f32; 2]; 6] =
            [[0.33, 0.33], [0.13, 0.17], [0.71, 0.12], [0.16, 0.68], [0.44, 0.09], [0.47, 0.43]];
        if (a.max(b).max(c) - a.min(b).min(c)).min_element() > 0.99 {
            return self.mean;
        }
        let size = Vec2::new(self.pixels.width() as f32, self.pixels.height() as f32);
        let colour_at = |[along, across]: [f32; 2]| {
            let place = (a + (b - a) * along + (c - a) * across).rem_euclid(Vec2::ONE) * size;
            let pixel = place.as_uvec2().min(size.as_uvec2() - 1);
            linear(self.pixels.get_pixel(pixel.x, pixel.y).0)
        };
        PLACES.map(colour_at).into_iter().sum::<Vec3>() / PLACES.len() as f32
    }
}

fn linear(colour: [u8; 3]) -> Vec3 {
    colour.map(|channel| libm::powf(f32::from(channel) / 255.0, 2.2)).into()
}

pub(super) fn srgb(linear: Vec3) -> [u8; 3] {
    linear.to_array().map(|channel| (libm::powf(channel, 1.0 / 2.2) * 255.0).round() as u8)
}
