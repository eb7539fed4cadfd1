//! The models of a square's fountain and monument, in the units of [`super::models`]. A map does not say what they look like.

use super::models::{Member, Model, beam, column, cuboid};
use crate::blocks::Block as B;

/// A level bar between two points (x, z), so wide, from one height to another.
const fn bar(from: [i16; 2], to: [i16; 2], width: u8, [bottom, top]: [i16; 2], material: B) -> Member {
    let middle = (bottom + top) / 2;
    beam([from[0], middle, from[1]], [to[0], middle, to[1]], [width, (top - bottom) as u8], material)
}

const fn rim(from: [i16; 2], to: [i16; 2]) -> Member {
    bar(from, to, 22, [-20, 56], B::SANDSTONE)
}

/// From the lip of the bowl into the basin.
const fn stream([x, z]: [i16; 2]) -> Member {
    beam([x * 42, 140, z * 42], [x * 62, 42, z * 62], [4, 3], B::SNOW)
}

/// An octagonal basin around a bowl on a stem.
pub(super) const FOUNTAIN: Model = &[
    rim([-55, -120], [55, -120]),
    rim([46, -123], [123, -46]),
    rim([120, -55], [120, 55]),
    rim([123, 46], [46, 123]),
    rim([55, 120], [-55, 120]),
    rim([-46, 123], [-123, 46]),
    rim([-120, 55], [-120, -55]),
    rim([-123, -46], [-46, -123]),
    bar([-115, 0], [115, 0], 98, [30, 42], B::WATER),
    bar([0, -115], [0, 115], 98, [30, 42], B::WATER),
    bar([-81, -81], [81, 81], 98, [30, 42], B::WATER),
    bar([-81, 81], [81, -81], 98, [30, 42], B::WATER),
    column(26, 30, 64, B::SANDSTONE),
    column(14, 64, 128, B::SANDSTONE),
    column(40, 128, 142, B::SANDSTONE),
    bar([-28, -28], [28, 28], 80, [127, 141], B::SANDSTONE),
    column(8, 142, 186, B::COPPER),
    column(13, 186, 198, B::COPPER),
    column(2, 198, 232, B::SNOW),
    stream([1, 0]),
    stream([-1, 0]),
    stream([0, 1]),
    stream([0, -1]),
];

/// A bronze figure on a pedestal.
pub(super) const MONUMENT: Model = &[
    column(95, -30, 16, B::MASONRY),
    column(72, 16, 34, B::MASONRY),
    column(55, 34, 62, B::SANDSTONE),
    column(44, 62, 214, B::SANDSTONE),
    cuboid([-26, 120, -46], [26, 168, 46], B::COPPER),
    column(55, 214, 232, B::SANDSTONE),
    column(34, 232, 242, B::COPPER),
    beam([-13, 242, -8], [-9, 345, 0], [19, 21], B::COPPER),
    beam([15, 242, 8], [9, 345, 0], [19, 21], B::COPPER),
    beam([0, 262, 20], [0, 408, 10], [50, 10], B::COPPER),
    cuboid([-21, 335, -14], [21, 384, 13], B::COPPER),
    cuboid([-27, 384, -15], [27, 414, 14], B::COPPER),
    beam([-31, 408, 0], [-36, 336, -8], [13, 13], B::COPPER),
    beam([29, 404, 0], [48, 446, -46], [12, 12], B::COPPER),
    column(6, 414, 420, B::COPPER),
    column(11, 420, 448, B::COPPER),
];
