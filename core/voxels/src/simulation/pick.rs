//! Finds the first solid block along a ray, by walking the grid. A ray that meets a shell picks a block behind that.

use std::ops::Range;

use borough_space::{BlockPos, Face, indices};
use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use super::Terrain;
use super::body::{Body, extent_of};
use crate::blocks::{Block, CELL, Surface, fixed, to_its_blocks};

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
    let first = origin.floor().as_ivec3();
    let start = origin - origin.floor();
    let ahead = direction.cmpgt(DVec3::ZERO);
    let mut cell = IVec3::ZERO;
    let mut entry: Option<(f64, Face)> = None;
    while entry.is_none_or(|(distance, _)| distance <= reach) {
        let walls = (cell.as_dvec3() + DVec3::from(ahead) - start) / direction;
        let walls = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, walls);
        let axis = walls.min_position();
        let position = BlockPos::from(first + cell);
        let (block, surface) = terrain.block_and_surface(position);
        let within = entry.map_or(0.0, |(distance, _)| distance)..walls[axis];
        let ray = Ray { start: start - cell.as_dvec3(), direction, within };
        let shells = Body::of_block(position, 2).hulls_near(terrain).filter_map(|hull| hull.ray(origin, direction));
        let shell = shells.filter(|(distance, _)| *distance <= walls[axis]).min_by(|a, b| a.0.total_cmp(&b.0));
        let finer = ray
            .fitting(position, terrain)
            .into_iter()
            .chain(surface.and_then(|surface| ray.ground(position, surface, entry)));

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
        let whole = hit.map(|(distance, face)| Target { position, block, face, distance });
        let target = finer.min_by(|a, b| a.distance.total_cmp(&b.distance)).or(whole);
        if let Some((distance, normal)) = shell.filter(|(distance, _)| target.is_none_or(|it| *distance < it.distance))
        {
            return (distance <= reach)
                .then(|| behind_a_shell(terrain, origin + direction * distance, normal, distance))?;
        } else if let Some(target) = target {
            return (target.distance <= reach).then_some(target);
        }
        cell[axis] += if ahead.test(axis) { 1 } else { -1 };
        entry = Some((walls[axis], Face::on(axis, !ahead.test(axis))));
    }
    None
}

pub(crate) fn has_a_shell_between(from: DVec3, to: DVec3, terrain: &impl Terrain) -> bool {
    let way = Body { min: fixed(from.min(to)), max: fixed(from.max(to)) };
    let direction = (to - from).normalize_or(DVec3::Y);
    way.hulls_near(terrain)
        .filter_map(|hull| hull.ray(from, direction))
        .any(|(distance, _)| distance < from.distance(to))
}

/// The block that a shell stands for at `point`: the highest of a roof's, or else the nearest.
fn behind_a_shell(terrain: &impl Terrain, point: DVec3, normal: DVec3, distance: f64) -> Option<Target> {
    /// The blocks that are searched each way.
    const REACH: i32 = 2;
    let is_a_roof = normal.y > 0.3;
    let level = normal.xz().normalize_or_zero();
    let inside = point + if is_a_roof { DVec3::ZERO } else { to_its_blocks(level).extend(-0.3 * normal.y).xzy() };
    let middle = inside.floor().as_ivec3();
    let is_behind = |at: BlockPos| terrain.hides(at) && terrain.block(at) != Block::AIR;
    let columns = indices(middle.xz() - REACH, middle.xz() + REACH);
    let blocks = columns.flat_map(|column| (-REACH..=REACH).map(move |up| column.extend(middle.y + up).xzy()));
    // Breaking a block of the same panel is what makes a hole where the player is looking.
    let is_in_another_panel =
        |at: IVec3| at.xz().div_euclid(IVec2::splat(CELL)) != middle.xz().div_euclid(IVec2::splat(CELL));
    let away = |&at: &IVec3| (at.as_dvec3() + 0.5).distance(inside) + 0.4 * f64::from(is_in_another_panel(at));
    let mut position =
        BlockPos::from(blocks.filter(|&at| is_behind(at.into())).min_by(|a, b| away(a).total_cmp(&away(b)))?);
    let column = IVec2::new(position.x, position.z);
    if let Some(span) = terrain
        .cladding(position.chunk())
        .map(|it| it.span(column))
        .filter(|it| is_a_roof && position.y >= it.eaves.into())
    {
        let above = (position.y..span.ys().end).map(|y| BlockPos { y, ..position });
        position = above.take_while(|&at| is_behind(at)).last().unwrap_or(position);
    }
    let axis = if is_a_roof { 1 } else { normal.abs().max_position() };
    Some(Target { position, block: terrain.block(position), face: Face::on(axis, normal[axis] > 0.0), distance })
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
            let axis = a.min(b).max_position();
            let distance = a.min(b).max_element();
            let face = Face::on(axis, self.direction[axis] < 0.0);
            let is_met = distance >= 0.0 && distance <= a.max(b).min_element().min(self.within.end);
            is_met.then_some(Target { position, block, face, distance })
        };
        [0, 1, -1].into_iter().filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
