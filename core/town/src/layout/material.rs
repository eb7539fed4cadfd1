//! The one table of materials: what walls, roofs and the ground are made of.

use serde::{Deserialize, Serialize};

macro_rules! materials {
    ($($variant:ident $number:literal $name:literal $colour:literal)+) => {
        /// What something is made of. Basemaps store its number, so that never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(into = "u8", try_from = "u8")]
        #[repr(u8)]
        pub enum Material {
            $($variant = $number),+
        }

        impl Material {
            /// In the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that files use.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            /// Its colour on a map, as sRGB.
            pub const fn colour(self) -> [u8; 3] {
                let [_, red, green, blue] = u32::to_be_bytes(match self { $(Self::$variant => $colour),+ });
                [red, green, blue]
            }
        }
    };
}

materials! {
    Water          1 "water"         0x2f6f9f
    Glass          2 "glass"         0x7fa9c4
    Lamp           3 "lamp"          0xfff0b8
    Stone          4 "stone"         0x8b8c8e
    Dirt           6 "dirt"          0x82603f
    Grass          8 "grass"         0x6c9c48
    Sand          10 "sand"          0xdcc690
    Snow          12 "snow"          0xeef2f6
    Gravel        14 "gravel"        0xaaa293
    Log           16 "log"           0x6b4e32
    Leaves        18 "leaves"        0x4b8238
    Needles       20 "needles"       0x2f5c42
    Blossom       22 "blossom"       0xe8b3c3
    BirchLeaves   24 "birch_leaves"  0x86ab45
    Cactus        26 "cactus"        0x5a8f4a
    Scrub         28 "scrub"         0x95915a
    Hedge         30 "hedge"         0x3f7236
    Flowers       32 "flowers"       0x4f8a3c
    Wheat         34 "wheat"         0xd2b45c
    Crop          36 "crop"          0x7fa548
    Trail         38 "trail"         0xb09468
    Asphalt       40 "asphalt"       0x4d5056
    Marking       42 "marking"       0xdddcd4
    Pavement      44 "pavement"      0xb9b5ab
    Kerb          46 "kerb"          0x9d9c98
    Cobbles       48 "cobbles"       0x8e867c
    Masonry       50 "masonry"       0x9b968b
    Planks        52 "planks"        0xb58d58
    Timber        54 "timber"        0x62452e
    RedBoards     56 "red_boards"    0x9b3b2e
    Brick         58 "brick"         0xa5553f
    BrownBrick    60 "brown_brick"   0x80594a
    YellowBrick   62 "yellow_brick"  0xc4a56f
    WhitePlaster  64 "white_plaster" 0xe9e5da
    CreamPlaster  66 "cream_plaster" 0xe6d3a8
    OchrePlaster  68 "ochre_plaster" 0xd9a659
    RosePlaster   70 "rose_plaster"  0xd59c8a
    SagePlaster   72 "sage_plaster"  0xa9b99a
    BluePlaster   74 "blue_plaster"  0x92aec2
    Sandstone     76 "sandstone"     0xd8c29a
    Adobe         78 "adobe"         0xc58f62
    Concrete      80 "concrete"      0xbfc0bd
    Steel         82 "steel"         0x414b57
    BluePanel     84 "blue_panel"    0x4d7a9b
    RoofTiles     86 "roof_tiles"    0xb45c3c
    BrownTiles    88 "brown_tiles"   0x8a5540
    Slate         90 "slate"         0x58616e
    Copper        92 "copper"        0x64a594
    Roofing       94 "roofing"       0x85837f
    RedCloth      96 "red_cloth"     0xb8393a
    GreenCloth    98 "green_cloth"   0x2f7358
    BlueCloth    100 "blue_cloth"    0x31578f
}

impl From<Material> for u8 {
    fn from(material: Material) -> Self {
        material as Self
    }
}

impl TryFrom<u8> for Material {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let place = Self::ALL.binary_search_by_key(&number, |&material| material as u8);
        place.map(|place| Self::ALL[place]).map_err(|_| "unknown material")
    }
}
