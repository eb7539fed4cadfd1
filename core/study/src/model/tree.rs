//! A tree as an egg-shaped crown on a trunk.

use borough_town::ground::{Plant, Species};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A tree of the mean size of its species.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    /// The middle of its trunk, on the ground.
    pub foot: DVec3,
    /// Metres from there to the middle of its crown.
    pub lift: f64,
    /// Half the width and half the height of its crown.
    pub radii: DVec2,
}

impl Tree {
    pub(super) fn of(plant: &Plant, ground: f32) -> Option<Self> {
        let (bare, height, radius) = match plant.species {
            Species::Oak => (4.0, 5.0, 3.3),
            Species::Birch => (4.5, 5.0, 2.3),
            Species::Cherry => (3.0, 4.0, 2.9),
            Species::Spruce => (3.5, 8.0, 2.4),
            Species::Palm => (6.0, 2.5, 3.0),
            Species::Cactus | Species::Tuft(_) | Species::OnAPost(_) | Species::Lamp => return None,
        };
        let foot = (plant.column.as_dvec2() + 0.5).extend(ground.into()).xzy();
        Some(Self { foot, lift: bare + height / 2.0, radii: DVec2::new(radius, height / 2.0) })
    }

    /// The heights between which its crown lies over (x, z), if it does.
    pub(crate) fn crown_over(&self, point: DVec2) -> Option<[f64; 2]> {
        let left = 1.0 - point.distance_squared(self.foot.xz()) / (self.radii.x * self.radii.x);
        (left > 0.0).then(|| [-1.0, 1.0].map(|way| self.foot.y + self.lift + way * self.radii.y * left.sqrt()))
    }
}
