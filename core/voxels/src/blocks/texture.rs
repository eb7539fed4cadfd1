//! Texture pixels, made by code from each material's grain and two colours.

use std::sync::LazyLock;

use borough_space::{Face, Purpose, Rng};
use glam::{DVec3, IVec2, Vec4};

use super::block::{Block, LOOKS, Look, TexturePattern};

/// Pixels along each side of a texture.
pub const TEXTURE_SIDE: u32 = 16;

/// Every layer of the texture array, as sRGB with alpha, row by row from the top. `Quad`s index it.
pub fn texture_layers() -> Vec<Vec<[u8; 4]>> {
    let side = TEXTURE_SIDE as i32;
    let layers = LOOKS.iter().flat_map(|look| [(look, false), (look, true)]);
    let paint =
        |(look, upright): (&Look, bool)| (0..side * side).map(|i| pixel(look, upright, i % side, i / side)).collect();
    layers.map(paint).collect()
}

/// A square picture, followed by each of its mipmaps. Averaging squares comes near to averaging light, so that far
/// walls keep their brightness.
pub fn with_mipmaps(mut pixels: Vec<[u8; 4]>) -> Vec<[u8; 4]> {
    let mut start = 0;
    let mut side = pixels.len().isqrt();
    while side > 1 {
        for index in 0..side * side / 4 {
            let first = start + index / (side / 2) * 2 * side + index % (side / 2) * 2;
            let four = [first, first + 1, first + side, first + side + 1].map(|i| Vec4::from(pixels[i].map(f32::from)));
            let mean = four.iter().map(|pixel| pixel * pixel).sum::<Vec4>() / 4.0;
            let alpha = four.iter().sum::<Vec4>().w / 4.0;
            pixels.push((mean.map(f32::sqrt).with_w(alpha) + 0.5).as_u8vec4().to_array());
        }
        start += side * side;
        side /= 2;
    }
    pixels
}

impl Block {
    /// The colour of one of its faces from afar, as sRGB.
    #[inline]
    pub fn mean_colour(self, face: Face) -> [u8; 3] {
        layer_colour(self.layer(face))
    }
}

/// The smallest mipmap of a layer.
#[inline]
pub(crate) fn layer_colour(layer: u8) -> [u8; 3] {
    static MEANS: LazyLock<Vec<[u8; 4]>> =
        LazyLock::new(|| texture_layers().into_iter().filter_map(|layer| with_mipmaps(layer).pop()).collect());
    let [red, green, blue, _] = MEANS[usize::from(layer)];
    [red, green, blue]
}

fn pixel(look: &Look, upright: bool, x: i32, y: i32) -> [u8; 4] {
    let [red, green, blue] = look.colour;
    let base = u32::from_be_bytes([0, red, green, blue]);
    let rng = Rng::new(base.into(), Purpose::Textures);
    let noise = |a: i32, b: i32| rng.at(IVec2::new(a, b)).unit();
    let speck = noise(x + 100, y);
    let on_border = x == 0 || y == 0 || x == 15 || y == 15;
    // Courses of stones, each shifted by half a stone: joints take the accent, and each stone has its own shade.
    let courses = |width: i32, height: i32| {
        let along = (x + y / height % 2 * width / 2) % 16;
        let joint = y % height == height - 1 || along % width == 0;
        if joint { (0.85, 0.0) } else { (0.1 * speck, noise(along / width, y / height) - 0.5) }
    };
    let (accent, shade) = match look.grain {
        TexturePattern::Plain => (0.7 * speck, 0.0),
        TexturePattern::Rough => (0.6 * noise(x / 2, y / 2) + 0.4 * speck, speck - 0.5),
        TexturePattern::Cover if upright && f64::from(y) > 8.0 + 4.0 * noise(x, 0) => (1.0, speck - 0.7),
        TexturePattern::Cover => (0.15 * noise(x / 4, y / 4), 0.7 * (speck - 0.5)),
        TexturePattern::Water => (0.5 * noise(x / 4, y), 0.0),
        TexturePattern::Glass => (f64::from(on_border) * 0.55, f64::from((x + y) % 16 / 3 == 2)),
        TexturePattern::Panel => (f64::from(on_border), 0.2 * (speck - 0.5)),
        TexturePattern::Bark if upright => (0.0, 2.4 * (noise(x, y / 6) - 0.5)),
        TexturePattern::Bark => (f64::from(!on_border), f64::from((2 * x - 15).abs().max((2 * y - 15).abs()) / 4 % 2)),
        TexturePattern::Foliage => (noise(x / 2, y / 2), 1.5 * (speck - 0.5)),
        TexturePattern::Dotted => (f64::from(noise(x / 2, y / 2) > 0.72), speck - 0.5),
        TexturePattern::Boards => (f64::from(y % 4 == 3), 0.7 * noise(0, y / 4) + 0.4 * noise(x / 4, y) - 0.55),
        TexturePattern::Tiles => (f64::from(x % 8 == 0 || y % 8 == 0), 0.5 * (noise(x / 8, y / 8) - 0.5)),
        TexturePattern::Cobbles | TexturePattern::Shingle => courses(4, 4),
        TexturePattern::Ashlar => courses(16, 8),
        TexturePattern::Bricks => courses(8, 4),
        TexturePattern::Stripes => (f64::from(x / 4 % 2), 0.0),
    };
    let alpha = match look.grain {
        TexturePattern::Water => 190,
        TexturePattern::Glass if on_border => 235,
        TexturePattern::Glass => 120,
        _ => 255,
    };
    let rgb = |colour: u32| DVec3::from_array([16, 8, 0].map(|shift| f64::from(colour >> shift & 0xff)));
    let colour = rgb(base).lerp(rgb(look.accent), accent) * (1.0 + 0.14 * shade);
    [colour.x as u8, colour.y as u8, colour.z as u8, alpha]
}
