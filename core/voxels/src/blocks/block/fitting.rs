//! The one table of fittings: things that are finer than a block, and take a block's place.
//!
//! One that has a front takes four ids, one for each way that it may face. So edits, saves and traces hold its turn
//! without knowing of it.

use borough_town::ground::Facing;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::models::Model;
use crate::blocks::{Block, Shape};

/// Half the thickness of a partition, in metres.
pub(crate) const PARTITION_HALF: f64 = 0.06;

pub struct Fitting {
    /// Facing north, east, south and west.
    pub(super) names: [&'static str; 4],
    pub(super) glyph: char,
    /// What it is mostly made of.
    pub(super) material: Block,
    pub(crate) mounting: Mounting,
    /// The box that stops walkers and rays, in centimetres: across its front, upward, and from front to back.
    size: [u8; 3],
    pub(crate) model: Model,
}

/// How a fitting stands in its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mounting {
    /// It fills its metre, reaches down to the ground and is seen from afar. Several make one pole.
    Pole,
    /// It sits on top of a pole, and is seen from afar.
    Crown,
    /// It sits on top of a pole, and has a front.
    Sign,
    /// It stands on the ground.
    Upright,
    /// It stands on the ground, and has a front.
    Facing,
    /// Its model is a post and then one arm to the north. It has such an arm toward each neighbour of its kind.
    Joined,
    /// It stands on the ground, and is walked through.
    Soft,
    /// It has a front, and swings open for whoever comes near.
    Door,
    /// A thin wall through the middle of its place, with [`Block::arms`]. Several make one up to the ceiling.
    Partition,
    /// It has a front, and its back is against whatever wall is behind it.
    Backed,
    /// The same, and is walked through.
    Mounted,
    /// It hangs from the top of its place, and is walked through.
    Hanging,
    /// It has a front, and carries whoever is in it to the next of its kind above or below.
    Lift,
}

impl Mounting {
    const fn turns(self) -> u8 {
        if matches!(self, Self::Sign | Self::Facing | Self::Door | Self::Backed | Self::Mounted | Self::Lift) {
            4
        } else {
            1
        }
    }

    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Soft | Self::Door | Self::Mounted | Self::Hanging | Self::Lift => Shape::Empty,
            _ => Shape::Fitting,
        }
    }

    pub(crate) fn is_seen_from_afar(self) -> bool {
        matches!(self, Self::Pole | Self::Crown)
    }
}

macro_rules! fittings {
    ($($file:ident { $($constant:ident $name:literal $glyph:literal $material:ident $stance:ident $size:expr;)+ })+) => {
        const FITTINGS: &[Fitting] = &[$($(Fitting {
            names: [$name, concat!($name, "_east"), concat!($name, "_south"), concat!($name, "_west")],
            glyph: $glyph,
            material: Block::$material,
            mounting: Mounting::$stance,
            size: $size,
            model: super::$file::$constant,
        },)+)+];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "rows are named after their constants")]
        enum FittingRow { $($($constant,)+)+ }

        impl Block {
            $($(pub const $constant: Self = Self::with_id(first_id(FittingRow::$constant as usize));)+)+
        }
    };
}

// By the file that has their models. World hashes are made of ids, so new fittings go at the end.
fittings! {
    models {
        POST          "post"          '|' STEEL      Pole    [16, 100, 16];
        LANTERN       "lantern"       '*' LAMP       Crown   [44, 80, 44];
        TRUNK         "trunk"         '|' LOG        Pole    [40, 100, 40];
        BIRCH_TRUNK   "birch_trunk"   '|' WHITE      Pole    [28, 100, 28];
        TRAFFIC_LIGHT "traffic_light" '!' STEEL      Sign    [34, 95, 34];
        BUS_STOP      "bus_stop"      '!' BLUE_PANEL Sign    [30, 90, 60];
        BENCH         "bench"         'h' PLANKS     Facing  [100, 85, 60];
        BIN           "bin"           'u' COPPER     Upright [44, 90, 44];
        BOLLARD       "bollard"       'i' STEEL      Upright [16, 90, 16];
        FENCE         "fence"         'H' WHITE      Joined  [50, 100, 50];
        RAILING       "railing"       'H' STEEL      Joined  [50, 110, 50];
        TALL_GRASS    "tall_grass"    ',' CROP       Soft    [70, 40, 70];
        POPPIES       "poppies"       '*' RED_BOARDS Soft    [70, 50, 70];
        DAISIES       "daisies"       '*' WHITE      Soft    [70, 35, 70];
        LAVENDER      "lavender"      '*' BLUE       Soft    [70, 55, 70];
        SWING         "swing"         'A' TIMBER     Facing  [100, 100, 60];
        SLIDE         "slide"         'A' OCHRE      Facing  [70, 100, 100];
        SEESAW        "seesaw"        'A' RED_BOARDS Facing  [50, 70, 100];
        STREET_SIGN   "street_sign"   '!' BLUE_PANEL Sign    [100, 30, 16];
        DOOR          "door"          'D' TIMBER     Door    [100, 250, 20];
        RED_DOOR      "red_door"      'D' RED_BOARDS Door    [100, 250, 20];
        GREEN_DOOR    "green_door"    'D' COPPER     Door    [100, 250, 20];
        BLUE_DOOR     "blue_door"     'D' BLUE_PANEL Door    [100, 250, 20];
    }
    furniture {
        PARTITION     "partition"     '|' WHITE      Partition [12, 100, 12];
        ROOM_DOOR     "room_door"     'D' CREAM      Door      [100, 250, 20];
        LIFT          "lift"          'L' STEEL      Lift      [100, 50, 100];
        CEILING_LAMP  "ceiling_lamp"  '*' LAMP       Hanging   [34, 100, 34];
        FLOOR_LAMP    "floor_lamp"    '*' LAMP       Upright   [34, 142, 34];
        POT_PLANT     "pot_plant"     '&' LEAVES     Upright   [50, 130, 50];
        PICTURE       "picture"       '-' TIMBER     Mounted   [90, 185, 56];
        BED           "bed"           'b' BLUE_PANEL Backed    [100, 55, 100];
        SOFA          "sofa"          'h' RED_BOARDS Backed    [100, 85, 90];
        WARDROBE      "wardrobe"      'n' PLANKS     Backed    [100, 200, 60];
        BOOKCASE      "bookcase"      'n' TIMBER     Backed    [96, 190, 56];
        TABLE         "table"         'T' PLANKS     Upright   [96, 76, 96];
        SINK          "sink"          'k' SAGE       Backed    [100, 92, 62];
        STOVE         "stove"         'k' SAGE       Backed    [100, 92, 62];
        FRIDGE        "fridge"        'k' MARKING    Backed    [72, 180, 62];
        BATH          "bath"          'u' MARKING    Backed    [100, 57, 75];
        TOILET        "toilet"        'u' MARKING    Backed    [44, 82, 66];
        DESK          "desk"          'T' PLANKS     Backed    [100, 74, 70];
        SCHOOL_DESK   "school_desk"   'T' PLANKS     Facing    [90, 70, 96];
        BLACKBOARD    "blackboard"    '-' STEEL      Mounted   [100, 205, 56];
        COUNTER       "counter"       'T' TIMBER     Facing    [100, 100, 64];
        SHELVES       "shelves"       'n' WHITE      Facing    [100, 150, 64];
        CRATES        "crates"        'x' PLANKS     Upright   [96, 138, 96];
        PEW           "pew"           'h' TIMBER     Facing    [100, 92, 50];
        ALTAR         "altar"         'T' SANDSTONE  Facing    [100, 100, 88];
    }
    monuments {
        FOUNTAIN      "fountain"      'O' SANDSTONE  Upright   [100, 150, 100];
        MONUMENT      "monument"      'I' SANDSTONE  Upright   [100, 250, 100];
    }
}

const fn first_id(row: usize) -> u8 {
    if row == 0 { Block::MATERIAL_IDS } else { first_id(row - 1) + FITTINGS[row - 1].mounting.turns() }
}

/// The ids of all blocks.
pub(super) const IDS: u8 = first_id(FITTINGS.len());

/// The row and the turn of each fitting's id.
const BY_ID: [(u8, u8); (IDS - Block::MATERIAL_IDS) as usize] = {
    let mut all = [(0, 0); _];
    let mut index = 0;
    let mut row = 0;
    while index < all.len() {
        let id = Block::MATERIAL_IDS + index as u8;
        row += (id == first_id(row + 1)) as usize;
        all[index] = (row as u8, id - first_id(row));
        index += 1;
    }
    all
};

/// The ways that a front faces, by its turn, as (x, z).
const FRONTS: [DVec2; 4] = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];

impl Block {
    /// Its row of the table, and the quarter turns by which it faces right of north.
    #[inline]
    pub(crate) const fn fitting(self) -> Option<(&'static Fitting, u8)> {
        if !self.is_fitting() {
            return None;
        }
        let (row, turn) = BY_ID[(self.id() - Self::MATERIAL_IDS) as usize];
        Some((&FITTINGS[row as usize], turn))
    }

    /// The same with its front as near to `direction` as may be, if it has one.
    pub fn facing(self, direction: DVec2) -> Self {
        let Some((_, turn)) = self.fitting().filter(|(fitting, _)| fitting.mounting.turns() > 1) else { return self };
        Self::with_id(self.id() - turn + Facing::toward(direction) as u8)
    }

    /// The way that it faces, as (x, z).
    pub fn front(self) -> DVec2 {
        FRONTS[self.fitting().map_or(0, |(_, turn)| turn.into())]
    }

    /// What an inventory holds of it, which is the same however it faces.
    pub fn item(self) -> Self {
        self.facing(FRONTS[0])
    }

    /// Whether it is one of the fittings that rooms are made and furnished with.
    pub(crate) fn belongs_indoors(self) -> bool {
        (Self::PARTITION..=Self::ALTAR.facing(FRONTS[3])).contains(&self)
    }

    /// How far a partition reaches from its middle, to the north-west and to the south-east. It joins its own kind and
    /// doors, and ends against a solid wall. `beside` gives the block that is a step away.
    pub(crate) fn arms(beside: impl Fn(IVec2) -> Self) -> [DVec2; 2] {
        let others = FRONTS.map(|step| beside(step.as_ivec2()));
        let joins = others
            .map(|it| it.fitting().is_some_and(|(it, _)| matches!(it.mounting, Mounting::Partition | Mounting::Door)));
        let is_an_end = joins.iter().filter(|&&joins| joins).count() < 2;
        let [north, east, south, west] = [0, 1, 2, 3].map(|side| {
            if joins[side] || is_an_end && others[side].shape() == Shape::Cube { 0.5 } else { PARTITION_HALF }
        });
        [-DVec2::new(west, north), DVec2::new(east, south)]
    }

    /// Whether a partition reaches the side of its place that lies a `step` away.
    pub(crate) fn reaches(step: IVec2, beside: impl Fn(IVec2) -> Self) -> bool {
        Self::arms(beside).iter().any(|end| end.dot(step.as_dvec2()) > PARTITION_HALF)
    }

    /// How far it is pushed back out of its place, to stand against a partition.
    pub fn setback(self, beside: impl Fn(IVec2) -> Self) -> DVec2 {
        let is_backed =
            self.fitting().is_some_and(|(it, _)| matches!(it.mounting, Mounting::Backed | Mounting::Mounted));
        let is_pushed = is_backed && beside(-self.front().as_ivec2()) == Self::PARTITION;
        if is_pushed { self.front() * (PARTITION_HALF - 0.5) } else { DVec2::ZERO }
    }

    /// The least and the greatest corner of a fitting's box, from the corner of its place. `foot` is [`Fitting::foot`].
    pub fn extent(self, foot: f64, beside: impl Fn(IVec2) -> Self) -> Option<[DVec3; 2]> {
        let (fitting, turn) = self.fitting()?;
        let size = DVec3::from_array(fitting.size.map(f64::from)) / 100.0;
        let half = if turn.is_multiple_of(2) { size.xz() } else { size.zx() } / 2.0;
        let [min, max] = match fitting.mounting {
            Mounting::Partition => Self::arms(beside),
            Mounting::Backed | Mounting::Mounted => {
                let middle = self.front() * (size.z - 1.0) / 2.0 + self.setback(beside);
                [middle - half, middle + half].map(|corner| corner.clamp(DVec2::splat(-0.5), DVec2::splat(0.5)))
            }
            _ => [-half, half],
        };
        let top = if matches!(fitting.mounting, Mounting::Pole | Mounting::Partition) { 1.0 } else { foot + size.y };
        Some([DVec3::new(min.x + 0.5, foot, min.y + 0.5), DVec3::new(max.x + 0.5, top, max.y + 0.5)])
    }
}

impl Fitting {}
