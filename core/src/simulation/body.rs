//! Boxes in fixed point. Collision is done in whole numbers, so contact is exact and the same anywhere in the world.

use glam::{DVec3, I64Vec3};

use super::Terrain;
use crate::space::BlockPos;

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
        let [first, last] = [self.min, self.max - 1].map(|corner| corner.div_euclid(I64Vec3::splat(METRE)).as_ivec3());
        let layer =
            move |y: i32| (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| BlockPos::new(x, y, z)));
        let blocks = (first.y..=last.y).flat_map(layer).map(|at| (at, terrain.block(at).solid_halves()));
        let solid = blocks.filter(|&(_, halves)| halves > 0).map(|(at, halves)| (at, Self::of_block(at, halves)));
        solid.filter(move |(_, block)| block.overlaps(self))
    }

    pub(super) fn is_clear(self, terrain: &impl Terrain) -> bool {
        self.solids(terrain).next().is_none()
    }
}
