//! The one table of blocks.

pub(super) mod fitting;
mod furniture;
pub(super) mod models;

use std::fmt;

use fitting::IDS;
use glam::DVec3;

use super::Stance;
use crate::document::{InputError, choose};
use crate::space::Face;

/// A material in a shape, or a fitting, in one byte.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, bytemuck::NoUninit)]
#[repr(transparent)]
pub struct Block(u8);

/// A block as the physics sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing to collide with.
    Empty,
    /// Swum through.
    Liquid,
    /// The lower half of a cube.
    Slab,
    /// A whole metre.
    Cube,
    /// Something smaller that stops a walker, such as a post or a bench.
    Fitting,
}

pub(in crate::voxels) struct Material {
    names: [&'static str; 2],
    glyph: char,
    pub(in crate::voxels) grain: Grain,
    pub(in crate::voxels) colour: u32,
    /// The second colour of the grain: mortar, blossom, or the soil under a cover.
    pub(in crate::voxels) accent: u32,
}

/// The first materials have one id each. Every later one has two: its cube, then its slab.
const UNSLABBED: u8 = 4;

macro_rules! materials {
    ($($constant:ident $name:literal $glyph:literal $grain:ident $colour:literal $accent:literal)+) => {
        pub(in crate::voxels) static MATERIALS: &[Material] = &[$(Material {
            names: [$name, concat!($name, "_slab")],
            glyph: $glyph,
            grain: Grain::$grain,
            colour: $colour,
            accent: $accent,
        }),+];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "rows are named after their constants")]
        enum Row { $($constant),+ }

        impl Block {
            $(pub(crate) const $constant: Self = Self::of_row(Row::$constant as u8);)+
        }
    };
}

// World hashes are made of ids, so new materials go at the end. Fittings have the ids after these.
materials! {
    AIR          "air"          ' ' Plain   0x000000 0x000000
    WATER        "water"        '~' Water   0x2f6f9f 0x4c8fbb
    GLASS        "glass"        'o' Glass   0x7fa9c4 0xe8e6df
    LAMP         "lamp"         '*' Panel   0xfff0b8 0x3a3d42
    STONE        "stone"        '#' Rough   0x8b8c8e 0x77787c
    DIRT         "dirt"         ':' Rough   0x82603f 0x6d4f33
    GRASS        "grass"        '"' Cover   0x6c9c48 0x6f7a3e
    SAND         "sand"         '.' Plain   0xdcc690 0xcdb57e
    SNOW         "snow"         '_' Cover   0xeef2f6 0xb4bcc4
    GRAVEL       "gravel"       ',' Rough   0xaaa293 0x8b8477
    LOG          "log"          '|' Bark    0x6b4e32 0xb08d5a
    LEAVES       "leaves"       '&' Foliage 0x4b8238 0x36642b
    NEEDLES      "needles"      '^' Foliage 0x2f5c42 0x214733
    BLOSSOM      "blossom"      '&' Foliage 0xe8b3c3 0xcf8aa5
    BIRCH_LEAVES "birch_leaves" '&' Foliage 0x86ab45 0x679038
    CACTUS       "cactus"       '!' Bark    0x5a8f4a 0x7fae62
    SCRUB        "scrub"        ';' Foliage 0x95915a 0x77703f
    HEDGE        "hedge"        '%' Foliage 0x3f7236 0x2f5a2b
    FLOWERS      "flowers"      '*' Dotted  0x4f8a3c 0xf0c94e
    WHEAT        "wheat"        '"' Boards  0xd2b45c 0xb89843
    CROP         "crop"         '"' Boards  0x7fa548 0x5f7a35
    TRAIL        "trail"        '.' Rough   0xb09468 0x9c8158
    ASPHALT      "asphalt"      '=' Plain   0x4d5056 0x45484d
    MARKING      "marking"      '-' Plain   0xdddcd4 0xcfcec6
    PAVEMENT     "pavement"     '+' Tiles   0xb9b5ab 0xa39f96
    KERB         "kerb"         '+' Panel   0x9d9c98 0x8b8a86
    COBBLES      "cobbles"      '=' Cobbles 0x8e867c 0x6c665f
    MASONRY      "masonry"      '#' Ashlar  0x9b968b 0x7b776f
    PLANKS       "planks"       '-' Boards  0xb58d58 0x8f6d42
    TIMBER       "timber"       '#' Boards  0x62452e 0x47311f
    RED_BOARDS   "red_boards"   '#' Boards  0x9b3b2e 0x762b22
    BRICK        "brick"        '#' Bricks  0xa5553f 0xb99b87
    BROWN_BRICK  "brown_brick"  '#' Bricks  0x80594a 0x9a8678
    YELLOW_BRICK "yellow_brick" '#' Bricks  0xc4a56f 0xcfc0a0
    WHITE        "white_plaster" '#' Plain  0xe9e5da 0xdcd7ca
    CREAM        "cream_plaster" '#' Plain  0xe6d3a8 0xd9c598
    OCHRE        "ochre_plaster" '#' Plain  0xd9a659 0xcc994e
    ROSE         "rose_plaster" '#' Plain   0xd59c8a 0xc88f7d
    SAGE         "sage_plaster" '#' Plain   0xa9b99a 0x9cad8d
    BLUE         "blue_plaster" '#' Plain   0x92aec2 0x85a1b6
    SANDSTONE    "sandstone"    '#' Ashlar  0xd8c29a 0xbfa87f
    ADOBE        "adobe"        '#' Plain   0xc58f62 0xb88357
    CONCRETE     "concrete"     '#' Panel   0xbfc0bd 0xa9aaa8
    STEEL        "steel"        '#' Panel   0x414b57 0x333b45
    BLUE_PANEL   "blue_panel"   '#' Panel   0x4d7a9b 0x3a5d78
    ROOF_TILES   "roof_tiles"   '/' Shingle 0xb45c3c 0x8e4630
    BROWN_TILES  "brown_tiles"  '/' Shingle 0x8a5540 0x6b4132
    SLATE        "slate"        '/' Shingle 0x58616e 0x444c57
    COPPER       "copper"       '/' Boards  0x64a594 0x4d8878
    ROOFING      "roofing"      '=' Plain   0x85837f 0x7a7874
    RED_CLOTH    "red_cloth"    '/' Stripes 0xb8393a 0xeee6d8
    GREEN_CLOTH  "green_cloth"  '/' Stripes 0x2f7358 0xeee6d8
    BLUE_CLOTH   "blue_cloth"   '/' Stripes 0x31578f 0xeee6d8
}

impl Block {
    /// Air: no block at all.
    pub const EMPTY: Self = Self::AIR;

    /// The number of texture layers.
    pub(crate) const LAYERS: usize = 2 * MATERIALS.len();

    /// The number of ids that cubes and slabs have.
    pub(crate) const MATERIAL_IDS: u8 = Self::of_row(MATERIALS.len() as u8).0;

    pub(in crate::voxels) const fn with_id(id: u8) -> Self {
        Self(id)
    }

    const fn of_row(row: u8) -> Self {
        Self(if row < UNSLABBED { row } else { 2 * row - UNSLABBED })
    }

    /// Its material's place in the table. It is no fitting.
    #[inline]
    pub(crate) const fn row(self) -> usize {
        (if self.0 < UNSLABBED { self.0 } else { self.0 / 2 + UNSLABBED / 2 }) as usize
    }

    /// Itself, or what a fitting is mostly made of.
    #[inline]
    const fn material(self) -> Self {
        if let Some((fitting, _)) = self.fitting() { fitting.material } else { self }
    }

    /// Every block, in the order of their ids.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..IDS).map(Self)
    }

    /// The block of this name, such as `stone`, `stone_slab`, `bench` or `bench_east`.
    pub fn named(name: &str) -> Result<Self, InputError> {
        choose("block", name, Self::all().map(|block| (block.name(), block)))
    }

    /// Its place in [`Block::all`]. Store names, not ids.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// The name that files use.
    pub fn name(self) -> &'static str {
        match self.fitting() {
            Some((fitting, turn)) => fitting.names[usize::from(turn)],
            None => MATERIALS[self.row()].names[usize::from(self.is_slab())],
        }
    }

    /// What the physics sees.
    pub fn shape(self) -> Shape {
        match self {
            Self::AIR => Shape::Empty,
            Self::WATER => Shape::Liquid,
            _ if self.is_slab() => Shape::Slab,
            _ => self.fitting().map_or(Shape::Cube, |(fitting, _)| fitting.stance.shape()),
        }
    }

    /// How much of its metre is solid, from the bottom, in half blocks: 0, 1 or 2. A fitting fills none.
    pub fn solid_halves(self) -> i32 {
        match self.shape() {
            Shape::Empty | Shape::Liquid | Shape::Fitting => 0,
            Shape::Slab => 1,
            Shape::Cube => 2,
        }
    }

    /// Its colour on a map, as sRGB.
    pub fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = MATERIALS[self.material().row()].colour.to_be_bytes();
        [red, green, blue]
    }

    /// The layer of [`texture_layers`](super::texture_layers) that a face shows.
    #[inline]
    pub const fn layer(self, face: Face) -> u8 {
        self.material().row() as u8 * 2 + (face.axis() != 1) as u8
    }

    /// Its ASCII character on a map.
    pub fn glyph(self) -> char {
        self.fitting().map_or_else(|| MATERIALS[self.row()].glyph, |(fitting, _)| fitting.glyph)
    }

    /// Whether it is a small model, and no cube or slab.
    #[doc(hidden)]
    #[inline]
    pub const fn is_fitting(self) -> bool {
        self.0 >= Self::MATERIAL_IDS
    }

    /// Whether another may be placed in its stead.
    pub(crate) fn gives_way(self) -> bool {
        self.fitting().map_or(self.solid_halves() == 0, |(fitting, _)| fitting.stance == Stance::Soft)
    }

    /// The sides of a fitting's model, in metres from the middle of its foot, each with its material.
    #[doc(hidden)]
    pub fn sides(self) -> Vec<([DVec3; 4], Self)> {
        let mut sides = Vec::new();
        for member in self.fitting().into_iter().flat_map(|(fitting, _)| fitting.model) {
            member.sides(self.front(), |side| sides.push((side, member.material)));
        }
        sides
    }

    #[inline]
    pub(crate) const fn is_slab(self) -> bool {
        self.0 >= UNSLABBED && self.0 % 2 == 1 && !self.is_fitting()
    }

    /// Whether it hides what is behind the part that it fills.
    #[inline]
    pub(crate) const fn is_opaque(self) -> bool {
        self.0 > Self::GLASS.0 && !self.is_fitting()
    }

    /// The slab of the same material, where it has one.
    pub(crate) const fn slab(self) -> Self {
        if self.0 < UNSLABBED || self.is_fitting() { self } else { Self(self.0 | 1) }
    }

    /// The whole block of a slab's material.
    pub(crate) fn cube(self) -> Self {
        if self.is_slab() { Self(self.0 & !1) } else { self }
    }
}

impl Shape {
    /// `empty`, `liquid`, `slab`, `cube` or `fitting`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Liquid => "liquid",
            Self::Slab => "slab",
            Self::Cube => "cube",
            Self::Fitting => "fitting",
        }
    }
}

/// For `#[serde(with)]` on a cube or a slab, by its id, which no release changes.
pub(crate) mod stored_block {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Block;

    pub(crate) fn serialize<S: Serializer>(block: &Block, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(block.id())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Block, D::Error> {
        let block = Block(u8::deserialize(deserializer)?);
        if block.is_fitting() { Err(D::Error::custom("unknown block")) } else { Ok(block) }
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The pattern of a material.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::voxels) enum Grain {
    Plain,
    Rough,
    /// A top that hangs over the sides of another colour.
    Cover,
    Water,
    Glass,
    Panel,
    Bark,
    Foliage,
    Dotted,
    Boards,
    Tiles,
    Cobbles,
    Ashlar,
    Bricks,
    Shingle,
    Stripes,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_is_found_by_its_name() {
        for block in Block::all() {
            assert_eq!(Block::named(block.name()), Ok(block));
            assert_eq!(block.shape() == Shape::Slab, block.name().ends_with("_slab"));
        }
        assert_eq!(Block::named("Stone Slab"), Ok(Block::STONE.slab()));
    }
}
