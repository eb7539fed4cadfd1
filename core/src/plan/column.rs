//! The columns of a plan.

use wide::u8x16;

use crate::land::Biome;
use crate::voxels::{Block, LAYER};

/// What the ground of a column is used for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cover {
    /// Nothing.
    #[default]
    Wild,
    /// Sea, lake, river or pond.
    Water,
    /// Crops.
    Field,
    /// A trail.
    Trail,
    /// A street or road, between its kerbs.
    Carriageway,
    /// A street's pavement.
    Pavement,
    /// A footpath, or the path to a door.
    Path,
    /// The unbuilt part of a lot.
    Garden,
    /// A forecourt or square.
    Paved,
    /// A park.
    Park,
    /// A building.
    Building,
    /// A real town's open ground, of which the map says nothing more than that it is green.
    Yard,
    /// A real wood.
    Wood,
    /// A railway.
    Rail,
}

impl Cover {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wild => "wild",
            Self::Water => "water",
            Self::Field => "field",
            Self::Trail => "trail",
            Self::Carriageway => "carriageway",
            Self::Pavement => "pavement",
            Self::Path => "path",
            Self::Garden => "garden",
            Self::Paved => "paved",
            Self::Park => "park",
            Self::Building => "building",
            Self::Yard => "yard",
            Self::Wood => "wood",
            Self::Rail => "rail",
        }
    }

    /// Whether it is made for getting somewhere, so that nothing may stand or hang in the way.
    pub fn is_route(self) -> bool {
        matches!(self, Self::Trail | Self::Carriageway | Self::Pavement | Self::Path)
    }
}

/// The ground at one (x, z), before trees and buildings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// What it is used for.
    pub cover: Cover,
    /// Its climate.
    pub biome: Biome,
    /// The material on top: of the bridge, if there is one.
    pub surface: Block,
    pub(crate) subsoil: Block,
    /// A hedge, crop or parapet that stands one metre high on the surface, or a fitting.
    pub(crate) topper: Block,
    /// The top of the solid ground, in half blocks.
    pub(crate) ground: u16,
    /// The top of a bridge, in half blocks, or 0.
    pub(crate) deck: u16,
    /// The top of the water, in blocks, or 0.
    pub(crate) water: u16,
}

impl Column {
    /// The height at which one stands: on the bridge, on the ground, or on the bed of the water.
    pub fn height(self) -> f64 {
        f64::from(self.top()) / 2.0
    }

    /// Whether it is carried on a bridge.
    pub fn is_bridge(self) -> bool {
        self.deck > 0
    }

    /// [`Column::height`] in half blocks.
    pub(crate) fn top(self) -> i32 {
        self.ground.max(self.deck).into()
    }
}

/// The columns of one chunk, by z and x. One array for each field lets vector instructions read them all.
pub(crate) struct Columns {
    pub(crate) covers: [Cover; LAYER],
    biomes: [Biome; LAYER],
    pub(crate) surfaces: [Block; LAYER],
    pub(crate) subsoils: [Block; LAYER],
    pub(crate) toppers: [Block; LAYER],
    pub(crate) grounds: [u16; LAYER],
    pub(crate) decks: [u16; LAYER],
    pub(crate) waters: [u16; LAYER],
    /// Whether any of them is tended or bridged.
    pub(super) is_worked: bool,
}

impl Columns {
    pub(super) const BLANK: Self = Self {
        covers: [Cover::Wild; LAYER],
        biomes: [Biome::Plains; LAYER],
        surfaces: [Block::AIR; LAYER],
        subsoils: [Block::AIR; LAYER],
        toppers: [Block::AIR; LAYER],
        grounds: [0; LAYER],
        decks: [0; LAYER],
        waters: [0; LAYER],
        is_worked: false,
    };

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Column {
        Column {
            cover: self.covers[index],
            biome: self.biomes[index],
            surface: self.surfaces[index],
            subsoil: self.subsoils[index],
            topper: self.toppers[index],
            ground: self.grounds[index],
            deck: self.decks[index],
            water: self.waters[index],
        }
    }

    #[inline]
    pub(super) fn set(
        &mut self,
        index: usize,
        Column { cover, biome, surface, subsoil, topper, ground, deck, water }: Column,
    ) {
        (self.covers[index], self.biomes[index]) = (cover, biome);
        (self.surfaces[index], self.subsoils[index], self.toppers[index]) = (surface, subsoil, topper);
        (self.grounds[index], self.decks[index], self.waters[index]) = (ground, deck, water);
    }

    /// For each z, a bit for each column whose cover passes `test`.
    #[inline]
    pub(crate) fn covered(&self, test: impl Fn(Cover) -> bool) -> [u16; 16] {
        let rows = self.covers.as_chunks::<16>().0;
        std::array::from_fn(|z| u8x16::from(rows[z].map(|cover| u8::from(test(cover)) << 7)).to_bitmask() as u16)
    }
}
