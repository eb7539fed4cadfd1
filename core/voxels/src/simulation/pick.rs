//! Finds the first solid block along a ray, by walking the grid.

use std::ops::Range;

use borough_space::{BlockPos, Face};
use glam::{DVec3, IVec3, Vec3Swizzles};

use super::Terrain;
use super::body::extent_of;
use crate::blocks::{Block, Surface};

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Where the block is.
    pub position: BlockPos,
    /// What it is.
    pub block: Block,
    /// The side that the ray came in by.
    pub face: Face,
    /// Metres along the ray.
    pub distance: f64,
}

/// The ray passes through water, over slabs, and out of any block that it starts in.
pub(crate) fn pick(terrain: &impl Terrain, origin: DVec3, direction: DVec3, reach: f64) -> Option<Target> {
    let direction = direction.try_normalize()?;
    // Relative to the first block, the arithmetic is as exact at the world's edge as at its origin.
    let (first, start) = (origin.floor().as_ivec3(), origin - origin.floor());
    let ahead = direction.cmpgt(DVec3::ZERO);
    let mut cell = IVec3::ZERO;
    let mut entry: Option<(f64, Face)> = None;
    while entry.is_none_or(|(distance, _)| distance <= reach) {
        let walls = (cell.as_dvec3() + DVec3::from(ahead) - start) / direction;
        let walls = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, walls);
        let (axis, position) = (walls.min_position(), BlockPos::from(first + cell));
        let (block, surface) = terrain.block_and_surface(position);
        let within = entry.map_or(0.0, |(distance, _)| distance)..walls[axis];
        let ray = Ray { start: start - cell.as_dvec3(), direction, within };
        let finer = ray
            .fitting(position, terrain)
            .into_iter()
            .chain(surface.and_then(|surface| ray.ground(position, surface, entry)));
        if let Some(target) = finer.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
            return (target.distance <= reach).then_some(target);
        }
        let top = f64::from(cell.y) + f64::from(block.solid_halves()) / 2.0;
        let is_above = start.y + direction.y * entry.map_or(0.0, |(distance, _)| distance) > top;
        let hit = match block.solid_halves() {
            _ if surface.is_some_and(|surface| position.y <= surface.y()) => None,
            0 => None,
            1 if is_above => {
                Some(((top - start.y) / direction.y, Face::Up)).filter(|hit| direction.y < 0.0 && hit.0 <= walls[axis])
            }
            _ => entry,
        };
        if let Some((distance, face)) = hit {
            return (distance <= reach).then_some(Target { position, block, face, distance });
        }
        cell[axis] += if ahead.test(axis) { 1 } else { -1 };
        entry = Some((walls[axis], Face::on(axis, !ahead.test(axis))));
    }
    None
}

/// A ray on its way through one block's place.
struct Ray {
    /// From the corner of that place.
    start: DVec3,
    direction: DVec3,
    /// The metres along it that lie there.
    within: Range<f64>,
}

impl Ray {
    /// Where it meets smooth ground. That stands for the highest block of its column.
    fn ground(&self, at: BlockPos, surface: Surface, entry: Option<(f64, Face)>) -> Option<Target> {
        /// A ray that enters deeper than this under the surface, in metres, has met the column's side.
        const SIDE: f64 = 0.2;
        let [first, last] = [self.within.start, self.within.end].map(|distance| {
            let point = self.start + self.direction * distance;
            f64::from(at.y) + point.y - surface.height_at(point.xz())
        });
        let (distance, face) = match first {
            ..0.0 => entry.map(|(distance, face)| (distance, if first < -SIDE { face } else { Face::Up }))?,
            _ if last < 0.0 => {
                (self.within.start + (self.within.end - self.within.start) * first / (first - last), Face::Up)
            }
            _ => return None,
        };
        Some(Target { position: BlockPos { y: surface.y(), ..at }, block: surface.block, face, distance })
    }

    /// Where it meets a fitting: the one in that place, one from above that stands on lower ground, or a tall one from below.
    fn fitting(&self, at: BlockPos, terrain: &impl Terrain) -> Option<Target> {
        let hit = |up: i32| {
            let position = BlockPos { y: at.y + up, ..at };
            let block = terrain.block(position);
            let [a, b] = extent_of(position, block, terrain)?
                .map(|it| (it + DVec3::Y * f64::from(up) - self.start) / self.direction);
            let (axis, distance) = (a.min(b).max_position(), a.min(b).max_element());
            let face = Face::on(axis, self.direction[axis] < 0.0);
            let is_met = distance >= 0.0 && distance <= a.max(b).min_element().min(self.within.end);
            is_met.then_some(Target { position, block, face, distance })
        };
        [0, 1, -1].into_iter().filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
