//! A chunk's ground and water, with one array for each quantity, so that vector instructions decide a whole layer.

use multiversion::multiversion;

use crate::blocks::{Block, LAYER, Layer};
use crate::plan::Columns;

/// Blocks of subsoil between the surface and the stone.
const SUBSOIL: u8 = 3;

/// Arrays run by z and x, and their heights count from `lowest`.
pub(super) struct Strata {
    /// The first layer that is not all stone, and the last that may hold any ground, water or deck.
    pub(super) lowest: i32,
    pub(super) highest: i32,
    /// Whether any column has a deck or a topper.
    pub(super) has_more: bool,
    surfaces: [Block; LAYER],
    subsoils: [Block; LAYER],
    surface_y: [u8; LAYER],
    water_y: [u8; LAYER],
}

impl Strata {
    /// `tunnel` is the y of the lowest floor under or over the ground, if there is any.
    #[inline]
    pub(super) fn of(columns: &Columns, tunnel: Option<i32>) -> Self {
        let mut surfaces = columns.surfaces;
        let subsoils = columns.subsoils;
        let [grounds, waters]: [&[i16; LAYER]; 2] = [&columns.grounds, &columns.waters].map(bytemuck::cast_ref);
        let highest_deck = columns.decks.iter().copied().fold(0, u16::max);
        if highest_deck > 0 {
            // A bridge has taken its column's surface.
            for i in (0..LAYER).filter(|&i| columns.decks[i] > 0) {
                surfaces[i] = subsoils[i];
            }
        }
        for i in 0..LAYER {
            surfaces[i] = if (grounds[i] & 1 == 1) & (waters[i] == 0) { surfaces[i].slab() } else { surfaces[i] };
        }
        let [most_ground, most_water] = [grounds, waters].map(|all| i32::from(all.iter().copied().fold(0, i16::max)));
        let least_ground = i32::from(grounds.iter().copied().fold(i16::MAX, i16::min));
        let lowest = (((least_ground - 1) / 2).min(tunnel.unwrap_or(i32::MAX)) - i32::from(SUBSOIL)).max(0);
        // A cliff of over 255 m within one chunk is cut off there, so that a layer is compared in bytes.
        let above_lowest = |y: i16| (y - lowest as i16).clamp(0, u8::MAX.into()) as u8;
        Self {
            lowest,
            highest: (most_ground.max(highest_deck.into()) / 2).max(most_water),
            has_more: highest_deck > 0 || !Layer::Mixed(&columns.toppers).is_all(Block::AIR),
            surfaces,
            subsoils,
            surface_y: std::array::from_fn(|i| above_lowest((grounds[i] - 1) >> 1)),
            water_y: std::array::from_fn(|i| above_lowest(waters[i])),
        }
    }

    /// `y` counts from the lowest layer.
    pub(super) fn lay(&self, y: u8, layer: &mut [Block; LAYER]) {
        lay(self, y, layer);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn lay(strata: &Strata, y: u8, layer: &mut [Block; LAYER]) {
    for (i, block) in layer.iter_mut().enumerate() {
        let surface = strata.surfaces[i];
        let subsoil = strata.subsoils[i];
        let surface_y = strata.surface_y[i];
        let above = if y < strata.water_y[i] { Block::WATER } else { Block::AIR };
        let below = if y < surface_y.saturating_sub(SUBSOIL) { Block::STONE } else { subsoil };
        let other = if y < surface_y { below } else { above };
        *block = if y == surface_y { surface } else { other };
    }
}
