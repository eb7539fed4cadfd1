//! The shade of surveyed hills that lie beyond the height map.

use borough_space::Bounds;
use borough_town::land::Land;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Metres between the points of a ray at which the land is looked at.
const STEP: f64 = 24.0;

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
        let (way, slope) = (sun.xz() / level, sun.y / level);
        let (mut shade, mut has_crossed) = (self.land.sea_level() - 100.0, false);
        for distance in (0..).map(|step| f64::from(step) * STEP) {
            let at = point + way * distance;
            let is_near = self.near.contains(at);
            has_crossed |= is_near;
            let is_lost = !has_crossed && distance > 2.0 * self.near.size().length();
            if self.highest - distance * slope <= shade || is_lost {
                break;
            } else if has_crossed && !is_near {
                let Some(height) = self.land.surveyed_height(at) else { break };
                shade = shade.max(height - distance * slope);
            }
        }
        shade
    }
}
