//! Boxes in fixed point. Collision is done in whole numbers, so contact is exact and the same anywhere in the world.

use borough_space::{BlockPos, Face};
use glam::{DVec3, I64Vec3, IVec2, Vec3Swizzles};

use super::Terrain;
use crate::blocks::{Block, Shape, Surface};

/// Fixed-point units in a metre. At 10⁹ m an `f64` still holds every multiple of one.
pub(super) const METRE: i64 = 1 << 20;

pub(super) fn fixed(metres: DVec3) -> I64Vec3 {
    (metres * METRE as f64).round().as_i64vec3()
}

pub(super) fn metres(fixed: I64Vec3) -> DVec3 {
    fixed.as_dvec3() / METRE as f64
}

/// A box that is square to the axes. Boxes that only touch do not overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Body {
    pub(super) min: I64Vec3,
    pub(super) max: I64Vec3,
}

impl Body {
    pub(super) fn standing(feet: DVec3, width: f64, height: f64) -> Self {
        let (feet, half) = (fixed(feet), fixed(DVec3::new(width / 2.0, 0.0, width / 2.0)));
        Self { min: feet - half, max: feet + half + fixed(DVec3::Y * height) }
    }

    /// The lowest `halves` half blocks of the block at `at`.
    pub(super) fn of_block(at: BlockPos, halves: i32) -> Self {
        let min = I64Vec3::from_array(at.to_array().map(i64::from)) * METRE;
        Self { min, max: min + I64Vec3::new(METRE, METRE / 2 * i64::from(halves), METRE) }
    }

    /// What a block that is placed at `at` would stop a walker with.
    pub(super) fn of_placed(at: BlockPos, block: Block, terrain: &impl Terrain) -> Option<Self> {
        /// What is left of a fitting in its own place, however low the ground is that it stands on.
        const LOWEST: i64 = METRE / 8;
        match block.shape() {
            Shape::Empty | Shape::Liquid => None,
            Shape::Slab | Shape::Cube => Some(Self::of_block(at, block.solid_halves())),
            Shape::Fitting => {
                let (place, [min, max]) = (Self::of_block(at, 2), extent_of(at, block, terrain)?.map(fixed));
                let top = max.y.clamp(LOWEST, METRE);
                Some(Self { min: place.min + min.with_y(0), max: place.min + max.with_y(top) })
            }
        }
    }

    /// The part of a surface's column in the block at `at`, as it is for a body whose feet are at `feet`: level, and as high
    /// as the surface is under them. So a body on a slope has one floor, and that follows it without a step.
    fn of_surface(at: BlockPos, surface: Surface, feet: I64Vec3) -> Option<Self> {
        let place = Self::of_block(at, 2);
        let top = ((surface.height_at(metres(feet - place.min).xz()) * METRE as f64) as i64).min(place.max.y);
        let bottom = place.min.y.max(i64::from(surface.bed() - 1) * METRE / 2);
        (top > bottom).then_some(Self { min: place.min.with_y(bottom), max: place.max.with_y(top) })
    }

    pub(super) fn feet(self) -> DVec3 {
        metres(((self.min + self.max) / 2).with_y(self.min.y))
    }

    pub(super) fn moved(self, by: I64Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The box around all of a move.
    pub(super) fn swept(self, by: I64Vec3) -> Self {
        Self { min: self.min + by.min(I64Vec3::ZERO), max: self.max + by.max(I64Vec3::ZERO) }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The solid part of each block that it overlaps.
    pub(super) fn solids(self, terrain: &impl Terrain) -> impl Iterator<Item = (BlockPos, Self)> {
        self.solids_for(self, terrain)
    }

    /// The same, with smooth ground as it is for `walker`.
    pub(super) fn solids_for(self, walker: Self, terrain: &impl Terrain) -> impl Iterator<Item = (BlockPos, Self)> {
        let [first, last] = [self.min, self.max - 1].map(|corner| corner.div_euclid(I64Vec3::splat(METRE)).as_ivec3());
        let layer =
            move |y: i32| (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| BlockPos::new(x, y, z)));
        let parts = move |at: BlockPos| {
            let (block, surface) = terrain.block_and_surface(at);
            let own = Self::of_placed(at, block, terrain).filter(|_| surface.is_none_or(|surface| at.y > surface.y()));
            let ground = surface.and_then(|surface| Self::of_surface(at, surface, (walker.min + walker.max) / 2));
            own.into_iter().chain(ground).map(move |part| (at, part))
        };
        (first.y..=last.y).flat_map(layer).flat_map(parts).filter(move |(_, part)| part.overlaps(self))
    }

    pub(super) fn is_clear(self, terrain: &impl Terrain) -> bool {
        self.solids(terrain).next().is_none()
    }
}

/// The box of a fitting as it stands there, from the corner of its place. It may reach into the place below.
pub(super) fn extent_of(at: BlockPos, block: Block, terrain: &impl Terrain) -> Option<[DVec3; 2]> {
    let (fitting, _) = block.fitting()?;
    let (below, surface) = terrain.block_and_surface(at.beyond(Face::Down));
    let beside = |step: IVec2| terrain.block(BlockPos::new(at.x + step.x, at.y, at.z + step.y));
    block.extent(fitting.foot(at.y, below, surface), beside)
}
