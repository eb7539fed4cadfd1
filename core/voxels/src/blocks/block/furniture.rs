//! What the fittings of rooms look like, in the units of [`models`](super::models). A piece that backs onto a wall has
//! that wall at z = 50.

use super::models::{Model, column, cuboid, leaf, riding};
use crate::blocks::Block as B;

/// This is its icon. In the world it is as long and as high as its neighbours make it.
pub(super) const PARTITION: Model =
    &[cuboid([-50, 0, -6], [50, 100, 6], B::WHITE), cuboid([-50, 0, -8], [50, 10, 8], B::TIMBER)];

pub(super) const ROOM_DOOR: Model = &[
    cuboid([-52, 0, -31], [-43, 216, -13], B::PLANKS),
    cuboid([43, 0, -31], [52, 216, -13], B::PLANKS),
    cuboid([-43, 208, -31], [43, 216, -13], B::PLANKS),
    cuboid([-50, 216, -28], [50, 250, -16], B::WHITE),
    leaf([-43, 1, -24], [43, 208, -20], B::CREAM),
    leaf([-38, 98, -29], [-26, 102, -15], B::STEEL),
];

/// It takes the place of a floor's slab, so its own floor is half a metre up.
pub(super) const LIFT: Model = &[
    cuboid([-56, 50, -56], [-44, 280, -47], B::STEEL),
    cuboid([44, 50, -56], [56, 280, -47], B::STEEL),
    cuboid([-44, 258, -56], [44, 280, -47], B::STEEL),
    cuboid([-14, 264, -57], [14, 274, -56], B::LAMP),
    riding([-49, 40, -46], [49, 50, 49], B::SLATE),
    cuboid([-52, 50, 45], [-44, 300, 52], B::STEEL),
    cuboid([44, 50, 45], [52, 300, 52], B::STEEL),
    riding([-46, 50, 46], [46, 276, 49], B::CONCRETE),
    riding([-34, 150, 45], [34, 250, 46], B::BLUE),
    riding([-49, 50, -46], [-46, 276, 46], B::CONCRETE),
    riding([46, 50, -46], [49, 276, 46], B::CONCRETE),
    riding([-49, 276, -46], [49, 280, 49], B::CONCRETE),
    riding([-20, 273, -20], [20, 276, 20], B::LAMP),
    riding([-46, 140, 41], [46, 144, 44], B::OCHRE),
    riding([44, 150, -36], [46, 190, -22], B::STEEL),
];

pub(super) const CEILING_LAMP: Model =
    &[column(1, 80, 100, B::STEEL), column(17, 72, 80, B::OCHRE), column(12, 62, 72, B::LAMP)];
pub(super) const FLOOR_LAMP: Model =
    &[column(14, 0, 3, B::STEEL), column(2, 3, 112, B::STEEL), column(17, 112, 142, B::LAMP)];
pub(super) const POT_PLANT: Model = &[
    column(16, 0, 34, B::ADOBE),
    column(2, 34, 70, B::LOG),
    column(27, 66, 106, B::LEAVES),
    column(17, 106, 132, B::BIRCH_LEAVES),
];
pub(super) const PICTURE: Model = &[
    cuboid([-44, 120, 46], [44, 184, 50], B::TIMBER),
    cuboid([-38, 148, 45], [38, 178, 46], B::BLUE),
    cuboid([-38, 126, 45], [38, 148, 46], B::CROP),
    cuboid([12, 158, 44], [24, 170, 45], B::OCHRE),
];

pub(super) const BED: Model = &[
    cuboid([-70, 0, 42], [70, 95, 50], B::TIMBER),
    cuboid([-68, 0, -148], [68, 28, 42], B::PLANKS),
    cuboid([-65, 28, -10], [65, 48, 42], B::WHITE),
    cuboid([-70, 22, -146], [70, 52, -10], B::BLUE_PANEL),
    cuboid([-58, 48, 6], [-6, 60, 38], B::CREAM),
    cuboid([6, 48, 6], [58, 60, 38], B::CREAM),
];
pub(super) const SOFA: Model = &[
    cuboid([-85, 0, 26], [85, 86, 50], B::RED_BOARDS),
    cuboid([-85, 0, -36], [85, 44, 26], B::RED_BOARDS),
    cuboid([-102, 0, -36], [-85, 62, 50], B::RED_BOARDS),
    cuboid([85, 0, -36], [102, 62, 50], B::RED_BOARDS),
    cuboid([-80, 44, 10], [-42, 76, 26], B::OCHRE),
    cuboid([42, 44, 10], [80, 76, 26], B::CREAM),
    cuboid([-95, 0, -165], [95, 2, -48], B::BLUE_CLOTH),
];
pub(super) const WARDROBE: Model = &[
    cuboid([-50, 0, -6], [50, 200, 50], B::TIMBER),
    cuboid([-47, 8, -9], [-1, 195, -6], B::PLANKS),
    cuboid([1, 8, -9], [47, 195, -6], B::PLANKS),
    cuboid([-7, 95, -11], [7, 110, -9], B::STEEL),
];
pub(super) const BOOKCASE: Model = &[
    cuboid([-48, 0, 26], [48, 190, 50], B::TIMBER),
    cuboid([-43, 10, 20], [40, 42, 26], B::BLUE_CLOTH),
    cuboid([-36, 54, 20], [43, 84, 26], B::RED_CLOTH),
    cuboid([-43, 98, 20], [20, 128, 26], B::GREEN_CLOTH),
    cuboid([-20, 142, 20], [43, 172, 26], B::BLUE_CLOTH),
];
/// With two chairs.
pub(super) const TABLE: Model = &[
    column(48, 71, 76, B::PLANKS),
    column(6, 3, 71, B::TIMBER),
    column(24, 0, 3, B::TIMBER),
    column(7, 76, 90, B::BLUE_PANEL),
    cuboid([-88, 40, -20], [-48, 46, 20], B::TIMBER),
    cuboid([-92, 0, -20], [-88, 92, 20], B::TIMBER),
    cuboid([-52, 0, -20], [-48, 40, 20], B::TIMBER),
    cuboid([48, 40, -20], [88, 46, 20], B::TIMBER),
    cuboid([88, 0, -20], [92, 92, 20], B::TIMBER),
    cuboid([48, 0, -20], [52, 40, 20], B::TIMBER),
];

pub(super) const SINK: Model = &[
    cuboid([-50, 0, -8], [50, 86, 50], B::SAGE),
    cuboid([-50, 86, -12], [50, 91, 50], B::PLANKS),
    cuboid([-28, 91, 0], [28, 92, 36], B::STEEL),
    cuboid([-2, 91, 39], [2, 118, 43], B::CONCRETE),
    cuboid([-2, 114, 22], [2, 118, 39], B::CONCRETE),
    cuboid([-36, 72, -11], [36, 75, -8], B::STEEL),
];
pub(super) const STOVE: Model = &[
    cuboid([-50, 0, -8], [50, 86, 50], B::SAGE),
    cuboid([-50, 86, -12], [50, 91, 50], B::PLANKS),
    cuboid([-30, 91, -6], [30, 93, 42], B::ASPHALT),
    cuboid([-30, 18, -10], [30, 72, -8], B::ASPHALT),
    cuboid([2, 93, 12], [24, 107, 34], B::RED_BOARDS),
];
pub(super) const FRIDGE: Model = &[
    cuboid([-36, 0, -10], [36, 180, 50], B::MARKING),
    cuboid([-36, 66, -11], [36, 68, -10], B::STEEL),
    cuboid([-30, 80, -14], [-26, 125, -10], B::STEEL),
];
pub(super) const BATH: Model = &[
    cuboid([-85, 0, -25], [85, 56, 50], B::MARKING),
    cuboid([-76, 56, -16], [76, 57, 41], B::BLUE),
    cuboid([78, 56, 10], [82, 80, 14], B::STEEL),
    cuboid([60, 76, 10], [78, 80, 14], B::STEEL),
];
pub(super) const TOILET: Model = &[
    cuboid([-22, 0, 30], [22, 82, 50], B::MARKING),
    cuboid([-13, 0, -6], [13, 28, 30], B::MARKING),
    cuboid([-19, 28, -16], [19, 42, 30], B::MARKING),
    cuboid([-18, 42, -15], [18, 44, 28], B::PLANKS),
];

/// With its screen and its chair.
pub(super) const DESK: Model = &[
    cuboid([-68, 70, -20], [68, 74, 50], B::PLANKS),
    cuboid([-66, 0, -16], [-62, 70, 46], B::STEEL),
    cuboid([28, 0, -16], [66, 70, 46], B::WHITE),
    cuboid([-30, 84, 26], [26, 118, 29], B::ASPHALT),
    cuboid([-6, 74, 29], [2, 100, 32], B::STEEL),
    cuboid([-34, 42, -68], [12, 49, -24], B::BLUE_PANEL),
    cuboid([-32, 52, -72], [10, 96, -67], B::BLUE_PANEL),
    cuboid([-15, 0, -50], [-7, 42, -42], B::STEEL),
];
pub(super) const SCHOOL_DESK: Model = &[
    cuboid([-45, 64, -48], [45, 68, -2], B::PLANKS),
    cuboid([-43, 0, -44], [-40, 64, -6], B::STEEL),
    cuboid([40, 0, -44], [43, 64, -6], B::STEEL),
    cuboid([-18, 36, 6], [18, 40, 42], B::OCHRE),
    cuboid([-18, 0, 42], [18, 76, 45], B::OCHRE),
    cuboid([-18, 0, 6], [18, 36, 9], B::OCHRE),
];
pub(super) const BLACKBOARD: Model = &[
    cuboid([-125, 85, 44], [125, 205, 50], B::PLANKS),
    cuboid([-119, 91, 43], [119, 199, 44], B::STEEL),
    cuboid([-95, 172, 42], [10, 175, 43], B::WHITE),
    cuboid([-95, 152, 42], [55, 155, 43], B::WHITE),
    cuboid([-95, 132, 42], [-20, 135, 43], B::WHITE),
];

pub(super) const COUNTER: Model = &[
    cuboid([-50, 0, -28], [50, 94, 28], B::TIMBER),
    cuboid([-50, 94, -34], [50, 100, 32], B::WHITE),
    cuboid([-42, 14, -30], [42, 82, -28], B::SAGE),
    cuboid([-14, 100, -6], [16, 118, 20], B::STEEL),
];
/// With wares on both sides.
pub(super) const SHELVES: Model = &[
    cuboid([-50, 0, -3], [50, 150, 3], B::WHITE),
    cuboid([-50, 0, -32], [50, 16, 32], B::WHITE),
    cuboid([-50, 60, -30], [50, 63, 30], B::WHITE),
    cuboid([-50, 106, -28], [50, 109, 28], B::WHITE),
    cuboid([-45, 16, -27], [45, 46, 27], B::GREEN_CLOTH),
    cuboid([-45, 63, -25], [-2, 90, 25], B::OCHRE),
    cuboid([3, 63, -25], [45, 84, 25], B::BLUE_CLOTH),
    cuboid([-42, 109, -22], [42, 132, 22], B::RED_CLOTH),
];
pub(super) const CRATES: Model =
    &[column(48, 0, 12, B::TIMBER), column(44, 12, 86, B::PLANKS), cuboid([-38, 86, -30], [22, 138, 34], B::ADOBE)];

pub(super) const PEW: Model = &[
    cuboid([-50, 40, -24], [50, 46, 20], B::PLANKS),
    cuboid([-50, 30, 20], [50, 92, 25], B::TIMBER),
    cuboid([-4, 0, -20], [4, 40, 24], B::TIMBER),
];
pub(super) const ALTAR: Model = &[
    cuboid([-90, 0, -38], [90, 92, 38], B::SANDSTONE),
    cuboid([-100, 92, -44], [100, 100, 44], B::WHITE),
    cuboid([-26, 30, -46], [26, 101, -38], B::RED_BOARDS),
    cuboid([-74, 100, -3], [-68, 140, 3], B::OCHRE),
    cuboid([68, 100, -3], [74, 140, 3], B::OCHRE),
    cuboid([-74, 140, -3], [-68, 150, 3], B::LAMP),
    cuboid([68, 140, -3], [74, 150, 3], B::LAMP),
];
