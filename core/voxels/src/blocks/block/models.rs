//! What each fitting looks like. Lengths are in centimetres from the middle of its foot: x east, y up and z south,
//! while it faces north.

use glam::{DVec2, DVec3};

use crate::blocks::Block as B;

pub(crate) type Model = &'static [Member];

/// One piece of a model.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    form: MemberShape,
    from: [i16; 3],
    to: [i16; 3],
    pub material: B,
    pub(crate) motion: Motion,
}

/// How a member moves for whoever is near.
#[derive(Clone, Copy)]
pub(crate) enum Motion {
    Still,
    /// About the [`Member::hinge`].
    Swings,
    /// Up and down, with whoever is in it.
    Rides,
}

#[derive(Clone, Copy)]
enum MemberShape {
    /// Between two opposite corners.
    Cuboid,
    /// From one point to another, so wide and so thick.
    Beam([u8; 2]),
    /// A flat triangle from its foot to its tip.
    Blade,
}

pub(super) const fn cuboid(from: [i16; 3], to: [i16; 3], material: B) -> Member {
    Member { form: MemberShape::Cuboid, from, to, material, motion: Motion::Still }
}

/// Square, in the middle of the foot.
pub(super) const fn column(half: i16, from: i16, to: i16, material: B) -> Member {
    cuboid([-half, from, -half], [half, to, half], material)
}

pub(super) const fn beam(from: [i16; 3], to: [i16; 3], section: [u8; 2], material: B) -> Member {
    Member { form: MemberShape::Beam(section), from, to, material, motion: Motion::Still }
}

const fn blade([x, z]: [i16; 2], to: [i16; 3], material: B) -> Member {
    Member { form: MemberShape::Blade, from: [x, -8, z], to, material, motion: Motion::Still }
}

/// A flower that stands on its point at the tip of a stalk.
const fn bloom([x, y, z]: [i16; 3], size: i16, material: B) -> Member {
    Member { form: MemberShape::Blade, from: [x, y + size, z], to: [x, y - 4, z], material, motion: Motion::Still }
}

pub(super) const fn leaf(from: [i16; 3], to: [i16; 3], material: B) -> Member {
    Member { motion: Motion::Swings, ..cuboid(from, to, material) }
}

pub(super) const fn riding(from: [i16; 3], to: [i16; 3], material: B) -> Member {
    Member { motion: Motion::Rides, ..cuboid(from, to, material) }
}

impl Member {
    pub(crate) const fn cuboid(from: [i16; 3], to: [i16; 3], material: B) -> Self {
        cuboid(from, to, material)
    }

    /// The upright line that a door swings about, as (x, z) in metres, when it faces `front`.
    pub(crate) fn hinge(front: DVec2) -> DVec2 {
        front.perp() * 0.42 + front * 0.2
    }

    /// Each side's corners in order around it, in metres, when its fitting faces `front`.
    pub fn sides(self, front: DVec2, mut visit: impl FnMut([DVec3; 4])) {
        /// Half the width of a blade at its foot, in metres.
        const BLADE: f64 = 0.045;
        let [from, to] = [self.from, self.to].map(|point| DVec3::from_array(point.map(f64::from)) / 100.0);
        let turned = |point: DVec3| {
            let level = front.perp() * point.x - front * point.z;
            DVec3::new(level.x, point.y, level.y)
        };
        let (corner, [wide, long, thick]) = match self.form {
            MemberShape::Cuboid => (from, DVec3::AXES.map(|axis| axis * (to - from))),
            MemberShape::Beam(section) => {
                let wide = (to - from).cross(DVec3::Y).normalize_or(DVec3::X);
                let thick = wide.cross((to - from).normalize());
                let [wide, thick] = [wide * f64::from(section[0]) / 100.0, thick * f64::from(section[1]) / 100.0];
                (from - (wide + thick) / 2.0, [wide, to - from, thick])
            }
            MemberShape::Blade => {
                let aside = from.cross(DVec3::Y).normalize_or(DVec3::X) * BLADE;
                return visit([from - aside, from + aside, to, to].map(turned));
            }
        };
        for (a, b, across) in [(wide, long, thick), (long, thick, wide), (thick, wide, long)] {
            for start in [corner, corner + across] {
                let side = [start, start + a, start + a + b, start + b];
                if side.iter().any(|corner| corner.y > 0.0) {
                    visit(side.map(turned));
                }
            }
        }
    }
}

pub(super) const POST: Model = &[column(6, 0, 100, B::STEEL)];
pub(super) const LANTERN: Model = &[
    column(12, 0, 10, B::STEEL),
    column(17, 10, 58, B::LAMP),
    column(24, 58, 66, B::STEEL),
    column(10, 66, 78, B::STEEL),
];
pub(super) const TRUNK: Model = &[column(19, 0, 100, B::LOG)];
pub(super) const BIRCH_TRUNK: Model = &[column(13, 0, 100, B::GRAVEL)];

pub(super) const TRAFFIC_LIGHT: Model = &[
    cuboid([-16, 0, -12], [16, 92, 12], B::STEEL),
    cuboid([-10, 64, -15], [10, 84, -12], B::RED_BOARDS),
    cuboid([-10, 36, -15], [10, 56, -12], B::OCHRE),
    cuboid([-10, 8, -15], [10, 28, -12], B::COPPER),
];
pub(super) const BUS_STOP: Model = &[
    cuboid([-7, 0, -28], [7, 86, 28], B::BLUE_PANEL),
    cuboid([-8, 40, -21], [8, 72, 21], B::WHITE),
    cuboid([-9, 54, -16], [9, 66, 16], B::BLUE_PANEL),
    cuboid([-8, 33, -16], [8, 40, -8], B::WHITE),
    cuboid([-8, 33, 8], [8, 40, 16], B::WHITE),
    cuboid([-8, 10, -21], [8, 20, 21], B::OCHRE),
];

pub(super) const BENCH: Model = &[
    cuboid([-80, 41, -26], [80, 46, -6], B::PLANKS),
    cuboid([-80, 41, -3], [80, 46, 17], B::PLANKS),
    cuboid([-80, 54, 19], [80, 67, 23], B::PLANKS),
    cuboid([-80, 71, 21], [80, 84, 25], B::PLANKS),
    cuboid([-68, -15, -22], [-62, 41, -16], B::STEEL),
    cuboid([62, -15, -22], [68, 41, -16], B::STEEL),
    cuboid([-68, -15, 23], [-62, 82, 29], B::STEEL),
    cuboid([62, -15, 23], [68, 82, 29], B::STEEL),
    cuboid([-68, 35, -16], [-62, 41, 23], B::STEEL),
    cuboid([62, 35, -16], [68, 41, 23], B::STEEL),
];
pub(super) const BIN: Model =
    &[column(19, -10, 70, B::COPPER), column(15, 70, 82, B::ASPHALT), column(22, 82, 88, B::STEEL)];
pub(super) const BOLLARD: Model =
    &[column(6, -15, 72, B::STEEL), column(7, 72, 80, B::WHITE), column(6, 80, 90, B::STEEL)];

pub(super) const FENCE: Model = &[
    column(5, -15, 104, B::WHITE),
    beam([0, 28, 0], [0, 28, -50], [3, 7], B::WHITE),
    beam([0, 72, 0], [0, 72, -50], [3, 7], B::WHITE),
    cuboid([-2, 5, -24], [2, 92, -16], B::WHITE),
    cuboid([-2, 5, -44], [2, 92, -36], B::WHITE),
];
pub(super) const RAILING: Model = &[
    column(3, -15, 110, B::STEEL),
    beam([0, 14, 0], [0, 14, -50], [3, 3], B::STEEL),
    beam([0, 104, 0], [0, 104, -50], [6, 5], B::STEEL),
    cuboid([-1, 14, -21], [1, 104, -19], B::STEEL),
    cuboid([-1, 14, -41], [1, 104, -39], B::STEEL),
];

pub(super) const TALL_GRASS: Model = &[
    blade([-22, -8], [-32, 30, -14], B::CROP),
    blade([-12, 20], [-16, 42, 30], B::GRASS),
    blade([4, -24], [8, 36, -36], B::CROP),
    blade([20, 10], [33, 38, 14], B::BIRCH_LEAVES),
    blade([6, 5], [10, 46, 6], B::GRASS),
    blade([-6, -4], [-12, 40, -9], B::BIRCH_LEAVES),
    blade([14, -12], [22, 27, -20], B::GRASS),
];

/// Five stalks, as high as `height` at most.
const fn flowers(height: i16, size: i16, petals: [B; 2]) -> [Member; 10] {
    let feet = [[-26, -12], [-14, 25], [6, -27], [27, 13], [5, 4]];
    let mut members = [blade([0, 0], [0, 0, 0], B::GRASS); 10];
    let mut index = 0;
    while index < feet.len() {
        let [x, z] = feet[index];
        let tip = [x * 5 / 4, height - size - (index as i16 * 7) % 16, z * 5 / 4];
        members[2 * index] = blade([x, z], tip, B::GRASS);
        members[2 * index + 1] = bloom(tip, size, petals[index % 2]);
        index += 1;
    }
    members
}

pub(super) const POPPIES: Model = &flowers(52, 7, [B::RED_BOARDS, B::ROSE]);
pub(super) const DAISIES: Model = &flowers(38, 5, [B::WHITE, B::OCHRE]);
pub(super) const LAVENDER: Model = &flowers(58, 13, [B::BLUE, B::BLOSSOM]);

pub(super) const SWING: Model = &[
    beam([-85, -15, -75], [-85, 230, 0], [9, 9], B::TIMBER),
    beam([-85, -15, 75], [-85, 230, 0], [9, 9], B::TIMBER),
    beam([85, -15, -75], [85, 230, 0], [9, 9], B::TIMBER),
    beam([85, -15, 75], [85, 230, 0], [9, 9], B::TIMBER),
    cuboid([-95, 224, -6], [95, 236, 6], B::RED_BOARDS),
    cuboid([-23, 50, -1], [-21, 224, 1], B::STEEL),
    cuboid([21, 50, -1], [23, 224, 1], B::STEEL),
    cuboid([-26, 46, -10], [26, 50, 10], B::OCHRE),
];
pub(super) const SLIDE: Model = &[
    cuboid([-35, 120, 20], [35, 126, 80], B::PLANKS),
    cuboid([-38, -15, 20], [-31, 190, 27], B::BLUE_PANEL),
    cuboid([31, -15, 20], [38, 190, 27], B::BLUE_PANEL),
    cuboid([-38, -15, 73], [-31, 190, 80], B::BLUE_PANEL),
    cuboid([31, -15, 73], [38, 190, 80], B::BLUE_PANEL),
    cuboid([-45, 190, 13], [45, 198, 87], B::RED_BOARDS),
    cuboid([-31, 38, 74], [31, 43, 79], B::PLANKS),
    cuboid([-31, 79, 74], [31, 84, 79], B::PLANKS),
    beam([0, 122, 22], [0, 8, -150], [52, 4], B::OCHRE),
    beam([-28, 129, 22], [-28, 15, -150], [4, 14], B::OCHRE),
    beam([28, 129, 22], [28, 15, -150], [4, 14], B::OCHRE),
];
pub(super) const SEESAW: Model = &[
    cuboid([-18, -15, -8], [18, 42, 8], B::BLUE_PANEL),
    beam([0, 12, -130], [0, 78, 130], [24, 6], B::RED_BOARDS),
    cuboid([-14, 22, -92], [14, 46, -88], B::OCHRE),
    cuboid([-14, 68, 88], [14, 92, 92], B::OCHRE),
];

/// Its plate grows with its street's name.
pub(super) const STREET_SIGN: Model = &[cuboid([-30, 2, -5], [30, 22, 5], B::BLUE_PANEL)];

const fn door(paint: B) -> [Member; 9] {
    [
        cuboid([-50, 0, -32], [-43, 250, -16], B::WHITE),
        cuboid([43, 0, -32], [50, 250, -16], B::WHITE),
        cuboid([-43, 208, -32], [43, 216, -16], B::WHITE),
        cuboid([-43, 243, -32], [43, 250, -16], B::WHITE),
        cuboid([-43, 216, -25], [43, 243, -23], B::BLUE),
        leaf([-43, 1, -25], [43, 208, -20], paint),
        leaf([-28, 116, -26], [28, 190, -19], B::BLUE),
        leaf([-43, 1, -27], [43, 20, -18], B::STEEL),
        leaf([-38, 98, -31], [-26, 103, -14], B::OCHRE),
    ]
}

pub(super) const DOOR: Model = &door(B::TIMBER);
pub(super) const RED_DOOR: Model = &door(B::RED_BOARDS);
pub(super) const GREEN_DOOR: Model = &door(B::COPPER);
pub(super) const BLUE_DOOR: Model = &door(B::BLUE_PANEL);
