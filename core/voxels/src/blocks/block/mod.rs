//! The one table of blocks.

pub(super) mod fitting;
mod furniture;
pub(super) mod models;
mod monuments;

use std::fmt;
use std::sync::LazyLock;

use borough_space::Face;
use borough_space::document::{InputError, choose};
use borough_town::ground::Fixture;
use borough_town::layout::Material;
use fitting::IDS;
use glam::DVec3;

use super::Mounting;

/// A material in a shape, or a fitting, in one byte.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, bytemuck::NoUninit)]
#[repr(transparent)]
pub struct Block(u8);

/// A block as the physics sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// How the blocks of one material look.
pub(in crate::blocks) struct Look {
    glyph: char,
    pub(in crate::blocks) grain: TexturePattern,
    pub(in crate::blocks) colour: [u8; 3],
    /// The second colour of the grain: mortar, blossom, or the soil under a cover.
    pub(in crate::blocks) accent: u32,
}

/// The first materials have one id each. Every later one has two: its cube, then its slab.
const UNSLABBED: u8 = 4;

macro_rules! looks {
    ($($constant:ident $material:ident $glyph:literal $grain:ident $accent:literal)+) => {
        pub(in crate::blocks) static LOOKS: &[Look] = &[
            Look { glyph: ' ', grain: TexturePattern::Plain, colour: [0; 3], accent: 0 },
            $(Look { glyph: $glyph, grain: TexturePattern::$grain, colour: Material::$material.colour(), accent: $accent }),+
        ];

        impl Block {
            pub const AIR: Self = Self(0);
            $(pub const $constant: Self = Self::of(Material::$material);)+
        }
    };
}

// After air, a row for each of `Material::ALL`, in its order. Fittings have the ids after these.
looks! {
    WATER        Water        '~' Water   0x4c8fbb
    GLASS        Glass        'o' Glass   0xe8e6df
    LAMP         Lamp         '*' Panel   0x3a3d42
    STONE        Stone        '#' Rough   0x77787c
    DIRT         Dirt         ':' Rough   0x6d4f33
    GRASS        Grass        '"' Cover   0x6f7a3e
    SAND         Sand         '.' Plain   0xcdb57e
    SNOW         Snow         '_' Cover   0xb4bcc4
    GRAVEL       Gravel       ',' Rough   0x8b8477
    LOG          Log          '|' Bark    0xb08d5a
    LEAVES       Leaves       '&' Foliage 0x36642b
    NEEDLES      Needles      '^' Foliage 0x214733
    BLOSSOM      Blossom      '&' Foliage 0xcf8aa5
    BIRCH_LEAVES BirchLeaves  '&' Foliage 0x679038
    CACTUS       Cactus       '!' Bark    0x7fae62
    SCRUB        Scrub        ';' Foliage 0x77703f
    HEDGE        Hedge        '%' Foliage 0x2f5a2b
    FLOWERS      Flowers      '*' Dotted  0xf0c94e
    WHEAT        Wheat        '"' Boards  0xb89843
    CROP         Crop         '"' Boards  0x5f7a35
    TRAIL        Trail        '.' Rough   0x9c8158
    ASPHALT      Asphalt      '=' Plain   0x45484d
    MARKING      Marking      '-' Plain   0xcfcec6
    PAVEMENT     Pavement     '+' Tiles   0xa39f96
    KERB         Kerb         '+' Panel   0x8b8a86
    COBBLES      Cobbles      '=' Cobbles 0x6c665f
    MASONRY      Masonry      '#' Ashlar  0x7b776f
    PLANKS       Planks       '-' Boards  0x8f6d42
    TIMBER       Timber       '#' Boards  0x47311f
    RED_BOARDS   RedBoards    '#' Boards  0x762b22
    BRICK        Brick        '#' Bricks  0xb99b87
    BROWN_BRICK  BrownBrick   '#' Bricks  0x9a8678
    YELLOW_BRICK YellowBrick  '#' Bricks  0xcfc0a0
    WHITE        WhitePlaster '#' Plain   0xdcd7ca
    CREAM        CreamPlaster '#' Plain   0xd9c598
    OCHRE        OchrePlaster '#' Plain   0xcc994e
    ROSE         RosePlaster  '#' Plain   0xc88f7d
    SAGE         SagePlaster  '#' Plain   0x9cad8d
    BLUE         BluePlaster  '#' Plain   0x85a1b6
    SANDSTONE    Sandstone    '#' Ashlar  0xbfa87f
    ADOBE        Adobe        '#' Plain   0xb88357
    CONCRETE     Concrete     '#' Panel   0xa9aaa8
    STEEL        Steel        '#' Panel   0x333b45
    BLUE_PANEL   BluePanel    '#' Panel   0x3a5d78
    ROOF_TILES   RoofTiles    '/' Shingle 0x8e4630
    BROWN_TILES  BrownTiles   '/' Shingle 0x6b4132
    SLATE        Slate        '/' Shingle 0x444c57
    COPPER       Copper       '/' Boards  0x4d8878
    ROOFING      Roofing      '=' Plain   0x7a7874
    RED_CLOTH    RedCloth     '/' Stripes 0xeee6d8
    GREEN_CLOTH  GreenCloth   '/' Stripes 0xeee6d8
    BLUE_CLOTH   BlueCloth    '/' Stripes 0xeee6d8
}

impl From<Material> for Block {
    #[inline]
    fn from(material: Material) -> Self {
        Self::of(material)
    }
}

impl From<Fixture> for Block {
    fn from(fixture: Fixture) -> Self {
        match fixture {
            Fixture::Solid(material) => material.into(),
            Fixture::Fence => Self::FENCE,
            Fixture::Railing => Self::RAILING,
            Fixture::Bollard => Self::BOLLARD,
            Fixture::Bin => Self::BIN,
            Fixture::Fountain => Self::FOUNTAIN,
            Fixture::Monument => Self::MONUMENT,
            Fixture::TallGrass => Self::TALL_GRASS,
            Fixture::Daisies => Self::DAISIES,
            Fixture::Poppies => Self::POPPIES,
            Fixture::Lavender => Self::LAVENDER,
            Fixture::Bench(facing) => Self::BENCH.facing(facing.direction()),
            Fixture::BusStop(facing) => Self::BUS_STOP.facing(facing.direction()),
            Fixture::StreetSign(facing) => Self::STREET_SIGN.facing(facing.direction()),
            Fixture::TrafficLight(facing) => Self::TRAFFIC_LIGHT.facing(facing.direction()),
            Fixture::Swing(facing) => Self::SWING.facing(facing.direction()),
            Fixture::Slide(facing) => Self::SLIDE.facing(facing.direction()),
            Fixture::Seesaw(facing) => Self::SEESAW.facing(facing.direction()),
        }
    }
}

impl Block {
    /// Air: no block at all.
    pub const EMPTY: Self = Self::AIR;

    /// The number of texture layers.
    pub(crate) const LAYERS: usize = 2 * LOOKS.len();

    /// The number of ids that cubes and slabs have.
    pub(crate) const MATERIAL_IDS: u8 = 2 * LOOKS.len() as u8 - UNSLABBED;

    pub(in crate::blocks) const fn with_id(id: u8) -> Self {
        Self(id)
    }

    /// The cube of a material.
    #[inline]
    pub const fn of(material: Material) -> Self {
        Self(material as u8)
    }

    /// Its material's place in the table. It is no fitting.
    #[inline]
    pub const fn row(self) -> usize {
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
        static SLABS: LazyLock<Vec<String>> =
            LazyLock::new(|| Material::ALL.iter().map(|material| format!("{}_slab", material.name())).collect());
        match self.fitting() {
            Some((fitting, turn)) => fitting.names[usize::from(turn)],
            None if self == Self::AIR => "air",
            None if self.is_slab() => &SLABS[self.row() - 1],
            None => Material::ALL[self.row() - 1].name(),
        }
    }

    /// What the physics sees.
    pub fn shape(self) -> Shape {
        match self {
            Self::AIR => Shape::Empty,
            Self::WATER => Shape::Liquid,
            _ if self.is_slab() => Shape::Slab,
            _ => self.fitting().map_or(Shape::Cube, |(fitting, _)| fitting.mounting.shape()),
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
        LOOKS[self.material().row()].colour
    }

    /// The layer of [`texture_layers`](super::texture_layers) that a face shows.
    #[inline]
    pub const fn layer(self, face: Face) -> u8 {
        self.material().row() as u8 * 2 + (face.axis() != 1) as u8
    }

    /// Its ASCII character on a map.
    pub fn glyph(self) -> char {
        self.fitting().map_or_else(|| LOOKS[self.row()].glyph, |(fitting, _)| fitting.glyph)
    }

    /// Whether it is a small model, and no cube or slab.
    #[inline]
    pub const fn is_fitting(self) -> bool {
        self.0 >= Self::MATERIAL_IDS
    }

    /// Whether another may be placed in its stead.
    pub(crate) fn gives_way(self) -> bool {
        self.fitting().map_or(self.solid_halves() == 0, |(fitting, _)| fitting.mounting == Mounting::Soft)
    }

    /// The sides of a fitting's model, in metres from the middle of its foot, each with its material.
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
    pub const fn slab(self) -> Self {
        if self.0 < UNSLABBED || self.is_fitting() { self } else { Self(self.0 | 1) }
    }

    /// The whole block of a slab's material.
    pub fn cube(self) -> Self {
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

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The pattern of a material.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::blocks) enum TexturePattern {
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

    #[test]
    fn every_material_has_a_cube_of_its_name_and_colour() {
        assert_eq!(LOOKS.len(), Material::ALL.len() + 1);
        for &material in Material::ALL {
            let cube = Block::of(material);
            assert_eq!((cube.name(), cube.colour()), (material.name(), material.colour()));
        }
    }
}
