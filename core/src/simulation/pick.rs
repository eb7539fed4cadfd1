//! Finds the first solid block along a ray, by walking the grid.

use glam::{DVec3, IVec3};

use super::Terrain;
use crate::space::{BlockPos, Face};
use crate::voxels::Block;

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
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
        let block = terrain.block(position);
        let top = f64::from(cell.y) + f64::from(block.solid_halves()) / 2.0;
        let is_above = start.y + direction.y * entry.map_or(0.0, |(distance, _)| distance) > top;
        let hit = match block.solid_halves() {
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
