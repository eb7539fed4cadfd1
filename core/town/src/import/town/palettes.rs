//! What walls and roofs are probably made of where the map is silent, by the part of the world and by age.
//! These are impressions of each region, and no survey.

use std::ops::Range;

use borough_space::Rng;
use glam::DVec2;

use crate::layout::{Material as M, RoofShape, Style};

/// A material in a colour, which is sRGB.
#[derive(Clone, Copy)]
pub(super) struct Swatch(pub(super) M, u32);

impl Swatch {
    pub(super) fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = self.1.to_be_bytes();
        [red, green, blue]
    }
}

/// What is listed twice is twice as common.
pub(super) struct Palette {
    /// Town houses from before about 1940, later blocks, houses in gardens, churches and halls, and towers.
    old: &'static [Swatch],
    modern: &'static [Swatch],
    houses: &'static [Swatch],
    civic: &'static [Swatch],
    towers: &'static [Swatch],
    pitched_roofs: &'static [Swatch],
    flat_roofs: &'static [Swatch],
    /// Whether even a house in a garden has a flat roof.
    pub(super) is_dry: bool,
}

const WHITE: Swatch = Swatch(M::WhitePlaster, 0xece8de);
const IVORY: Swatch = Swatch(M::WhitePlaster, 0xe9dfc6);
const CREAM: Swatch = Swatch(M::CreamPlaster, 0xe6d3a8);
const PALE_YELLOW: Swatch = Swatch(M::CreamPlaster, 0xecd592);
const PALE_GREY: Swatch = Swatch(M::WhitePlaster, 0xcdcac2);
const OCHRE: Swatch = Swatch(M::OchrePlaster, 0xdcae66);
const APRICOT: Swatch = Swatch(M::RosePlaster, 0xe6b88e);
const ROSE: Swatch = Swatch(M::RosePlaster, 0xdcae9c);
const TERRACOTTA: Swatch = Swatch(M::Adobe, 0xc67c58);
const SAGE: Swatch = Swatch(M::SagePlaster, 0xbcc6a6);
const PALE_BLUE: Swatch = Swatch(M::BluePlaster, 0xb2c4ce);
const TURQUOISE: Swatch = Swatch(M::BluePlaster, 0x7db8b4);
const PEBBLEDASH: Swatch = Swatch(M::CreamPlaster, 0xb5a992);
const RED_EARTH: Swatch = Swatch(M::Adobe, 0xc98466);
const PINK_EARTH: Swatch = Swatch(M::Adobe, 0xd69c7e);
const PALE_EARTH: Swatch = Swatch(M::Adobe, 0xd4b48a);
const RED_BRICK: Swatch = Swatch(M::Brick, 0xa45c46);
const DARK_BRICK: Swatch = Swatch(M::BrownBrick, 0x7e5546);
const BUFF_BRICK: Swatch = Swatch(M::YellowBrick, 0xbfa478);
const LIMESTONE: Swatch = Swatch(M::Sandstone, 0xe0d7c2);
const SANDSTONE: Swatch = Swatch(M::Sandstone, 0xcfbfa0);
const GREY_STONE: Swatch = Swatch(M::Masonry, 0x9a9284);
const BROWNSTONE: Swatch = Swatch(M::Masonry, 0x8a6a58);
const CONCRETE: Swatch = Swatch(M::Concrete, 0xc2c0b8);
const DARK_METAL: Swatch = Swatch(M::Steel, 0x4a525c);
const BLUE_METAL: Swatch = Swatch(M::BluePanel, 0x68869c);
const RED_BOARDS: Swatch = Swatch(M::RedBoards, 0x963e30);
const WHITE_BOARDS: Swatch = Swatch(M::Planks, 0xe6e3d8);
const YELLOW_BOARDS: Swatch = Swatch(M::Planks, 0xdec07a);
const GREY_BOARDS: Swatch = Swatch(M::Planks, 0x9caab0);
const BARE_BOARDS: Swatch = Swatch(M::Planks, 0x9a7c58);
const DARK_BOARDS: Swatch = Swatch(M::Timber, 0x62482f);

const RED_TILES: Swatch = Swatch(M::RoofTiles, 0xb05c40);
const PALE_TILES: Swatch = Swatch(M::RoofTiles, 0xc47e56);
const BROWN_TILES: Swatch = Swatch(M::BrownTiles, 0x865642);
const SLATE: Swatch = Swatch(M::Slate, 0x5c626c);
const SHINGLES: Swatch = Swatch(M::Slate, 0x787068);
const ZINC: Swatch = Swatch(M::Copper, 0x868e98);
const BLACK_TIN: Swatch = Swatch(M::Copper, 0x484c52);
const RED_TIN: Swatch = Swatch(M::Copper, 0x8e4a3c);
const VERDIGRIS: Swatch = Swatch(M::Copper, 0x6ca492);
const FELT: Swatch = Swatch(M::Roofing, 0x7c7a76);
const GRAVEL: Swatch = Swatch(M::Gravel, 0xaaa293);
const SCREED: Swatch = Swatch(M::Roofing, 0xb6b2a8);

const WORKS: &[Swatch] = &[CONCRETE, CONCRETE, BLUE_METAL, RED_BRICK, PALE_GREY];
const SHEDS: &[Swatch] = &[BARE_BOARDS, DARK_BOARDS, CONCRETE, WHITE];

const CENTRAL_EUROPE: Palette = Palette {
    old: &[IVORY, IVORY, CREAM, CREAM, WHITE, PALE_YELLOW, PALE_YELLOW, APRICOT, ROSE, SAGE, PALE_GREY, PALE_BLUE],
    modern: &[WHITE, WHITE, IVORY, CREAM, PALE_GREY, CONCRETE, PALE_YELLOW],
    houses: &[WHITE, WHITE, WHITE, IVORY, CREAM, PALE_YELLOW],
    civic: &[SANDSTONE, LIMESTONE, IVORY, PALE_YELLOW],
    towers: &[CONCRETE, LIMESTONE, DARK_BRICK, DARK_METAL, BLUE_METAL, WHITE, BUFF_BRICK],
    pitched_roofs: &[RED_TILES, RED_TILES, RED_TILES, PALE_TILES, BROWN_TILES, BROWN_TILES],
    flat_roofs: &[FELT, FELT, GRAVEL, SCREED],
    is_dry: false,
};
const BRITAIN: Palette = Palette {
    old: &[RED_BRICK, RED_BRICK, DARK_BRICK, GREY_STONE, GREY_STONE, BUFF_BRICK, WHITE, IVORY, PEBBLEDASH],
    modern: &[RED_BRICK, RED_BRICK, DARK_BRICK, BUFF_BRICK, CONCRETE, WHITE],
    houses: &[RED_BRICK, RED_BRICK, RED_BRICK, DARK_BRICK, PEBBLEDASH, PEBBLEDASH, WHITE],
    civic: &[GREY_STONE, GREY_STONE, SANDSTONE, RED_BRICK],
    pitched_roofs: &[SLATE, SLATE, SLATE, SLATE, SHINGLES, BROWN_TILES],
    ..CENTRAL_EUROPE
};
const NORTH_SEA: Palette = Palette {
    old: &[RED_BRICK, RED_BRICK, DARK_BRICK, DARK_BRICK, BUFF_BRICK, WHITE],
    houses: &[RED_BRICK, RED_BRICK, DARK_BRICK, BUFF_BRICK],
    civic: &[RED_BRICK, DARK_BRICK, SANDSTONE],
    pitched_roofs: &[RED_TILES, RED_TILES, BROWN_TILES, SLATE],
    ..BRITAIN
};
const NORDIC: Palette = Palette {
    old: &[PALE_YELLOW, PALE_YELLOW, OCHRE, IVORY, ROSE, PALE_GREY, SAGE, RED_BRICK, APRICOT],
    modern: &[WHITE, PALE_GREY, CONCRETE, RED_BRICK, DARK_BRICK, IVORY],
    houses: &[RED_BOARDS, RED_BOARDS, WHITE_BOARDS, WHITE_BOARDS, YELLOW_BOARDS, GREY_BOARDS, RED_BRICK],
    civic: &[WHITE, PALE_YELLOW, RED_BRICK, GREY_STONE],
    pitched_roofs: &[BLACK_TIN, BLACK_TIN, BLACK_TIN, ZINC, RED_TIN, VERDIGRIS],
    ..CENTRAL_EUROPE
};
const FRANCE: Palette = Palette {
    old: &[LIMESTONE, LIMESTONE, LIMESTONE, IVORY, IVORY, SANDSTONE, PALE_GREY, CREAM],
    houses: &[IVORY, IVORY, CREAM, WHITE, LIMESTONE],
    civic: &[LIMESTONE, LIMESTONE, SANDSTONE],
    pitched_roofs: &[SLATE, SLATE, ZINC, BROWN_TILES, BROWN_TILES],
    ..CENTRAL_EUROPE
};
const MEDITERRANEAN: Palette = Palette {
    old: &[OCHRE, APRICOT, APRICOT, CREAM, CREAM, PALE_YELLOW, ROSE, TERRACOTTA, IVORY],
    modern: &[WHITE, IVORY, IVORY, CREAM, APRICOT],
    houses: &[WHITE, IVORY, CREAM, APRICOT, OCHRE],
    civic: &[LIMESTONE, LIMESTONE, IVORY, CREAM],
    towers: &[WHITE, WHITE, IVORY, IVORY, CREAM, APRICOT, CONCRETE],
    pitched_roofs: &[PALE_TILES, PALE_TILES, PALE_TILES, RED_TILES],
    flat_roofs: &[SCREED, GRAVEL, Swatch(M::Roofing, 0xb88a6c)],
    is_dry: false,
};
const EASTERN_EUROPE: Palette = Palette {
    old: &[PALE_YELLOW, PALE_YELLOW, IVORY, ROSE, SAGE, PALE_BLUE, RED_BRICK],
    modern: &[CONCRETE, CONCRETE, PALE_GREY, WHITE, BUFF_BRICK],
    civic: &[WHITE, WHITE, PALE_YELLOW, RED_BRICK],
    pitched_roofs: &[ZINC, ZINC, VERDIGRIS, RED_TIN],
    ..CENTRAL_EUROPE
};
const DESERT: Palette = Palette {
    old: &[PALE_EARTH, PALE_EARTH, LIMESTONE, IVORY, WHITE],
    modern: &[PALE_EARTH, IVORY, WHITE, CREAM],
    houses: &[PALE_EARTH, PALE_EARTH, IVORY, WHITE],
    civic: &[SANDSTONE, LIMESTONE, WHITE],
    flat_roofs: &[Swatch(M::Roofing, 0xc8b496), SCREED],
    is_dry: true,
    ..MEDITERRANEAN
};
const SOUTHERN_MOROCCO: Palette = Palette {
    old: &[RED_EARTH, RED_EARTH, PINK_EARTH],
    modern: &[RED_EARTH, PINK_EARTH, PINK_EARTH],
    houses: &[RED_EARTH, PINK_EARTH],
    civic: &[PINK_EARTH, PALE_EARTH],
    flat_roofs: &[Swatch(M::Roofing, 0xc89c80), Swatch(M::Roofing, 0xd2bca4)],
    ..DESERT
};
const NORTH_AMERICA: Palette = Palette {
    old: &[RED_BRICK, RED_BRICK, DARK_BRICK, BUFF_BRICK, BROWNSTONE, LIMESTONE],
    modern: &[RED_BRICK, BUFF_BRICK, CONCRETE, IVORY, DARK_BRICK],
    houses: &[WHITE_BOARDS, WHITE_BOARDS, WHITE_BOARDS, GREY_BOARDS, GREY_BOARDS, YELLOW_BOARDS, RED_BRICK],
    civic: &[LIMESTONE, RED_BRICK, GREY_STONE],
    pitched_roofs: &[SHINGLES, SHINGLES, SLATE],
    ..CENTRAL_EUROPE
};
const TROPICS: Palette = Palette {
    old: &[WHITE, IVORY, CREAM, OCHRE, ROSE, TERRACOTTA, TURQUOISE, PALE_YELLOW],
    modern: &[WHITE, IVORY, CONCRETE, CREAM, PALE_BLUE],
    houses: &[WHITE, IVORY, OCHRE, ROSE, TURQUOISE, SAGE, RED_BRICK],
    pitched_roofs: &[PALE_TILES, RED_TILES, RED_TIN, ZINC],
    ..MEDITERRANEAN
};

/// By longitudes and latitudes. The first that holds a place counts.
const REGIONS: [(Range<f64>, Range<f64>, &Palette); 15] = [
    (-11.0..1.8, 51.0..61.0, &BRITAIN),
    (-7.0..1.0, 49.9..51.0, &BRITAIN),
    (1.8..7.2, 50.3..54.0, &NORTH_SEA),
    (7.2..15.0, 52.8..57.8, &NORTH_SEA),
    (-25.0..29.5, 55.3..72.0, &NORDIC),
    (-5.5..7.0, 44.8..50.3, &FRANCE),
    (23.5..180.0, 44.0..72.0, &EASTERN_EUROPE),
    (-10.0..36.0, 37.0..44.8, &MEDITERRANEAN),
    (-10.0..0.0, 36.0..37.0, &MEDITERRANEAN),
    (7.0..14.0, 44.8..46.0, &MEDITERRANEAN),
    (-12.0..-3.0, 28.0..32.8, &SOUTHERN_MOROCCO),
    (-18.0..70.0, 14.0..37.0, &DESERT),
    (-170.0..-50.0, 29.0..72.0, &NORTH_AMERICA),
    (110.0..180.0, -48.0..-25.0, &NORTH_AMERICA),
    (-180.0..180.0, -40.0..33.0, &TROPICS),
];

impl Palette {
    /// For a longitude and a latitude.
    pub(super) fn at(degrees: DVec2) -> &'static Self {
        let region = REGIONS.iter().find(|(east, north, _)| east.contains(&degrees.x) && north.contains(&degrees.y));
        region.map_or(&CENTRAL_EUROPE, |(.., palette)| palette)
    }

    /// `year` is when it was built, if the map says. Otherwise its style tells its age.
    pub(super) fn wall(&self, style: Style, year: Option<u16>, rng: &mut Rng) -> Swatch {
        /// The first year of plain modern building.
        const MODERN: u16 = 1940;
        rng.pick(match (style, year) {
            (Style::Church | Style::Station, _) | (Style::Hall, None | Some(..MODERN)) => self.civic,
            (Style::Works | Style::Shed | Style::Canopy | Style::Tower, _) if self.is_dry => self.modern,
            (Style::Works, _) => WORKS,
            (Style::Shed | Style::Canopy, _) => SHEDS,
            (Style::Cottage | Style::Villa, _) => self.houses,
            (_, Some(..MODERN)) => self.old,
            (Style::Tower, _) => self.towers,
            (Style::Block, _) | (_, Some(_)) => self.modern,
            _ => self.old,
        })
    }

    pub(super) fn roof(&self, style: Style, shape: RoofShape, mut rng: Rng) -> Swatch {
        rng.pick(match (shape, style) {
            (RoofShape::Flat, _) => self.flat_roofs,
            (RoofShape::Dome | RoofShape::Onion, _) | (RoofShape::Pyramidal, Style::Church) => &[VERDIGRIS],
            (RoofShape::Round, _) | (_, Style::Works | Style::Station | Style::Tower) => &[ZINC],
            (RoofShape::Mansard, _) => &[SLATE, ZINC],
            _ => self.pitched_roofs,
        })
    }
}
