//! The shade of surveyed hills that lie beyond the height map.

use borough_space::Bounds;
use borough_town::land::Land;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres between the points of a ray at which the land is looked at.
const STEP: f64 = 24.0;
/// No ground lies this many metres below the sea.
const DEEPEST: f64 = 100.0;

pub(super) struct Horizon<'a> {
    land: &'a Land,
    highest: f64,
    /// The ground of the height map, which casts its own shade.
    near: Bounds,
}

impl<'a> Horizon<'a> {
    /// `None` if nothing beyond the height map was surveyed.
    pub(super) fn around(near: Bounds, land: &'a Land) -> Option<Self> {
        Some(Self { land, highest: land.highest_surveyed().filter(|_| land.is_real_near(near))?, near })
    }

    /// The height over `point` up to which they hide the sun. The point may lie past the height map, seen from the sun.
    pub(super) fn shade_at(&self, point: DVec2, sun: DVec3) -> f64 {
        let level = sun.xz().length().max(1e-9);
        let way = sun.xz() / level;
        let slope = sun.y / level;
        let distances = (0..).map(|step| f64::from(step) * STEP);
        let is_near = |distance: &f64| self.near.contains(point + way * distance);
        let farthest = 2.0 * self.near.size().length();
        let last_near =
            distances.take_while(|&it| it < farthest).skip_while(|it| !is_near(it)).take_while(is_near).last();
        // With no hill, the shade lies under all ground even where the light enters the height map.
        let mut distance = last_near.unwrap_or(farthest) + STEP;
        let mut shade = self.land.sea_level() - DEEPEST - distance * slope;
        while last_near.is_some() && self.highest - distance * slope > shade {
            let Some(height) = self.land.surveyed_height(point + way * distance) else { break };
            shade = shade.max(height - distance * slope);
            distance += STEP;
        }
        shade
    }
}
