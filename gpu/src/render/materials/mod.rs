//! What each material looks like up close: its pattern, its roughness and its weathering. `materials.wgsl` reads the table.

mod noise;
mod patterns;

use std::sync::LazyLock;

use borough_core::town::layout::Material;
use borough_core::{Block, Face};
use glam::{Vec3, Vec4};
pub(super) use patterns::{METRES as PATTERN_SIDE, Pattern};

use super::Gpu;
use super::textures::{Image, array_length};

/// Two for air, and two for each material: level and upright.
pub(super) const LAYERS: usize = 2 * (Material::ALL.len() + 1);

#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
struct MaterialRow {
    colour: Vec3,
    pattern: f32,
    accent: Vec3,
    roughness: f32,
    weathering: f32,
    gloss: f32,
    glow: f32,
    padding: f32,
}

/// Its pattern; the sRGB of its mortar, stripes or petals; its roughness; and how much it is stained, from 0 to 1.
fn finish_of(material: Material) -> (Pattern, u32, f32, f32) {
    use Material as M;
    use Pattern as P;
    const MORTAR: u32 = 0xb9b0a0;
    const GRIT: u32 = 0x5a554c;
    match material {
        M::Water | M::Glass | M::Lamp => (P::Plain, 0, 0.15, 0.0),
        M::Stone => (P::Rock, 0, 0.9, 0.7),
        M::Dirt | M::Trail => (P::Soil, 0, 1.0, 0.7),
        M::Sand | M::Snow => (P::Render, 0, 0.9, 0.25),
        M::Grass => (P::Grass, 0, 1.0, 0.55),
        M::Gravel => (P::Gravel, 0, 0.95, 0.4),
        M::Log | M::Cactus => (P::Bark, 0, 1.0, 0.4),
        M::Leaves | M::Needles | M::Blossom | M::BirchLeaves | M::Scrub | M::Hedge => (P::Hedge, 0, 0.85, 0.6),
        M::Flowers => (P::Flowers, 0xf0c94e, 1.0, 0.4),
        M::Wheat | M::Crop => (P::Furrows, 0, 1.0, 0.6),
        M::Asphalt | M::Roofing => (P::Asphalt, 0, 0.72, 0.7),
        M::Marking => (P::Render, 0, 0.7, 0.5),
        M::Pavement => (P::Flags, GRIT, 0.8, 0.5),
        M::Kerb => (P::Asphalt, 0, 0.8, 0.4),
        M::Cobbles => (P::Setts, GRIT, 0.6, 0.5),
        M::Masonry => (P::Rubble, 0x8c867a, 0.9, 0.6),
        M::Sandstone => (P::Ashlar, 0x9a8f7c, 0.85, 0.55),
        M::Planks | M::Timber | M::RedBoards => (P::Boards, 0, 0.62, 0.3),
        M::Brick | M::BrownBrick | M::YellowBrick => (P::Bricks, MORTAR, 0.85, 0.5),
        M::WhitePlaster | M::CreamPlaster | M::OchrePlaster | M::RosePlaster | M::SagePlaster | M::BluePlaster => {
            (P::Render, 0, 0.85, 0.32)
        }
        M::Adobe => (P::Render, 0, 1.0, 0.55),
        M::Concrete => (P::Concrete, 0, 0.8, 0.55),
        M::Steel | M::BluePanel => (P::Panels, 0, 0.42, 0.12),
        M::RoofTiles | M::BrownTiles => (P::Tiles, 0, 0.68, 0.75),
        M::Slate => (P::Slates, 0, 0.52, 0.6),
        M::Copper => (P::Seams, 0, 0.48, 0.6),
        M::RedCloth | M::GreenCloth | M::BlueCloth => (P::Stripes, 0xeee6d8, 1.0, 0.1),
    }
}

fn linear(srgb: [u8; 3]) -> Vec3 {
    // The same curve as the shaders', so that a facet's own colour matches.
    Vec3::from(srgb.map(f32::from)).map(|it| it / 255.0).map(|it| it * (0.0125 + it * (0.6822 + it * 0.3053)))
}

/// A row for each layer of a quad or a facet.
pub(super) fn table(gpu: &Gpu) -> wgpu::Buffer {
    let mut rows = vec![MaterialRow::default(); LAYERS];
    for (&material, face) in Material::ALL.iter().flat_map(|it| [(it, Face::Up), (it, Face::North)]) {
        let (pattern, accent, roughness, weathering) = finish_of(material);
        let block = Block::of(material);
        let [_, accent @ ..] = accent.to_be_bytes();
        rows[usize::from(block.layer(face))] = MaterialRow {
            colour: linear(block.mean_colour(face)),
            pattern: f32::from(pattern as u8),
            accent: linear(accent),
            roughness,
            weathering,
            gloss: f32::from(material == Material::Water),
            glow: f32::from(material == Material::Lamp),
            padding: 0.0,
        };
    }
    gpu.buffer_with(wgpu::BufferUsages::UNIFORM, &rows)
}

/// A layer for each [`Pattern`].
pub(super) fn patterns(gpu: &Gpu) -> wgpu::TextureView {
    const COUNT: usize = array_length(Pattern::ALL.len());
    static TEXELS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
        let fields = noise::Fields::new();
        Pattern::ALL.iter().cycle().take(COUNT).flat_map(|pattern| with_mipmaps(pattern.paint(&fields))).collect()
    });
    let image = Image::new(wgpu::TextureFormat::Rgba8Unorm, [noise::SIDE as u32; 2]).layered(COUNT as u32);
    image.mipmapped().create_with(gpu, TEXELS.as_flattened())
}

fn with_mipmaps(mut texels: Vec<Vec4>) -> Vec<[u8; 4]> {
    let mut start = 0;
    let mut side = noise::SIDE as usize;
    while side > 1 {
        for index in 0..side * side / 4 {
            let first = start + index / (side / 2) * 2 * side + index % (side / 2) * 2;
            texels.push((texels[first] + texels[first + 1] + texels[first + side] + texels[first + side + 1]) / 4.0);
        }
        start += side * side;
        side /= 2;
    }
    texels.into_iter().map(|texel| (texel * 255.0 + 0.5).as_u8vec4().to_array()).collect()
}
