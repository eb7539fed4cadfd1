//! The one table of fittings: things that are finer than a block, and take a block's place.
//!
//! One that has a front takes four ids, one for each way that it may face. So edits, saves and traces hold its turn
//! without knowing of it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::models::{self, Model};
use super::{Block, Skin};

pub(crate) struct Fitting {
    /// Facing north, east, south and west.
    pub(super) names: [&'static str; 4],
    pub(super) glyph: char,
    /// What it is mostly made of.
    pub(super) material: Block,
    pub(crate) stance: Stance,
    /// The box that stops walkers and rays, in centimetres: across its front, upward, and from front to back.
    size: [u8; 3],
    pub(crate) model: Model,
}

/// How a fitting stands in its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stance {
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
}

impl Stance {
    const fn turns(self) -> u8 {
        if matches!(self, Self::Sign | Self::Facing | Self::Door) { 4 } else { 1 }
    }

    pub(crate) fn is_seen_from_afar(self) -> bool {
        matches!(self, Self::Pole | Self::Crown)
    }
}

macro_rules! fittings {
    ($($constant:ident $name:literal $glyph:literal $material:ident $stance:ident $size:expr;)+) => {
        const FITTINGS: &[Fitting] = &[$(Fitting {
            names: [$name, concat!($name, "_east"), concat!($name, "_south"), concat!($name, "_west")],
            glyph: $glyph,
            material: Block::$material,
            stance: Stance::$stance,
            size: $size,
            model: models::$constant,
        }),+];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "rows are named after their constants")]
        enum Row { $($constant),+ }

        impl Block {
            $(pub(crate) const $constant: Self = Self::with_id(first_id(Row::$constant as usize));)+
        }
    };
}

// World hashes are made of ids, so new fittings go at the end.
fittings! {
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

const fn first_id(row: usize) -> u8 {
    if row == 0 { Block::MATERIAL_IDS } else { first_id(row - 1) + FITTINGS[row - 1].stance.turns() }
}

/// The ids of all blocks.
pub(super) const IDS: u8 = first_id(FITTINGS.len());

/// The row and the turn of each fitting's id.
const BY_ID: [(u8, u8); (IDS - Block::MATERIAL_IDS) as usize] = {
    let (mut all, mut index, mut row) = ([(0, 0); _], 0, 0);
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
    pub(crate) fn facing(self, direction: DVec2) -> Self {
        let Some((_, turn)) = self.fitting().filter(|(fitting, _)| fitting.stance.turns() > 1) else { return self };
        let axis = usize::from(direction.y.abs() > direction.x.abs());
        let wanted = [[3, 1], [0, 2]][axis][usize::from(direction[axis] > 0.0)];
        Self::with_id(self.id() - turn + wanted)
    }

    /// The way that it faces, as (x, z).
    pub(crate) fn front(self) -> DVec2 {
        FRONTS[self.fitting().map_or(0, |(_, turn)| turn.into())]
    }

    /// What an inventory holds of it, which is the same however it faces.
    #[doc(hidden)]
    pub fn item(self) -> Self {
        self.facing(FRONTS[0])
    }
}

impl Fitting {
    /// How far the ground that it stands on is above the floor of its place at `y`, given what is under that.
    pub(crate) fn foot(&self, y: i32, below: Block, skin: Option<Skin>) -> f64 {
        match skin {
            _ if matches!(self.stance, Stance::Crown | Stance::Sign) => 0.0,
            Some(skin) if skin.y() == y - 1 => skin.height_at(DVec2::splat(0.5)) - f64::from(y),
            _ if below.is_slab() => -0.5,
            _ => 0.0,
        }
    }

    /// The least and the greatest corner of its box, from the corner of its place.
    pub(crate) fn extent(&self, turn: u8, foot: f64) -> [DVec3; 2] {
        let size = DVec3::from_array(self.size.map(f64::from)) / 100.0;
        let half = if turn.is_multiple_of(2) { size } else { size.zyx() } / 2.0;
        let top = if self.stance == Stance::Pole { 1.0 } else { foot + size.y };
        [(0.5 - half).with_y(foot), (0.5 + half).with_y(top)]
    }
}
