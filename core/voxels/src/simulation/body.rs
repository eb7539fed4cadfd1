//! Boxes in fixed point, and what is solid to them.

use borough_space::{BlockPos, Bounds, ChunkPos, Face, NEIGHBOURS};
use glam::{DVec2, DVec3, I64Vec3, IVec2, Vec3Swizzles};

use super::Terrain;
use crate::blocks::{Block, Cladding, Hull, METRE, PARTITION_HALF, Shape, Surface, fixed, metres};

/// A box that is square to the axes. Boxes that only touch do not overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Body {
    pub(super) min: I64Vec3,
    pub(super) max: I64Vec3,
}

impl Body {
    pub(super) fn standing(feet: DVec3, width: f64, height: f64) -> Self {
        let feet = fixed(feet);
        let half = fixed(DVec3::new(width / 2.0, 0.0, width / 2.0));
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
                let place = Self::of_block(at, 2);
                let [min, max] = extent_of(at, block, terrain)?.map(fixed);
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
            let own = own.map(|own| if block == Block::PARTITION { own.under_the_ceiling(at, terrain) } else { own });
            let partitions =
                (block == Block::AIR && terrain.hides(at)).then(|| Self::of_partitions_through(at, terrain));
            own.into_iter().chain(ground).chain(partitions.into_iter().flatten()).map(move |part| (at, part))
        };
        (first.y..=last.y).flat_map(layer).flat_map(parts).filter(move |(_, part)| part.overlaps(self))
    }

    /// The partitions of the rooms beside a hidden block run on through it, up to the smooth wall.
    fn of_partitions_through(at: BlockPos, terrain: &impl Terrain) -> impl Iterator<Item = Self> {
        NEIGHBOURS.into_iter().filter_map(move |step| {
            let room = BlockPos::new(at.x - step.x, at.y, at.z - step.y);
            let beside = |step: IVec2| terrain.block(BlockPos::new(room.x + step.x, room.y, room.z + step.y));
            if terrain.block(at).shape() != Shape::Cube
                || terrain.block(room) != Block::PARTITION
                || !Block::reaches(step, beside)
            {
                return None;
            }
            let length = terrain.cladding(at.chunk())?.distance_to_a_wall(IVec2::new(at.x, at.z), step, at.y)?;
            let middle = DVec2::new(room.x.into(), room.z.into()) + 0.5;
            let step = step.as_dvec2();
            let ground = Bounds::new(
                middle + step / 2.0 - step.perp() * PARTITION_HALF,
                middle + step * length.min(1.5) + step.perp() * PARTITION_HALF,
            );
            let [min, max] =
                [(ground.min, at.y), (ground.max, at.y + 1)].map(|(corner, y)| fixed(corner.extend(y.into()).xzy()));
            Some(Self { min, max }.under_the_ceiling(room, terrain))
        })
    }

    /// For a partition at `at`, which must not stick out through a smooth roof.
    fn under_the_ceiling(self, at: BlockPos, terrain: &impl Terrain) -> Self {
        let column = IVec2::new(at.x, at.z);
        let cladding = terrain.cladding(at.chunk()).filter(|it| it.span(column).rooms().end == at.y + 1);
        let ceiling = cladding.and_then(|it| it.low_ceiling(column));
        ceiling.map_or(self, |y| Self { max: self.max.with_y(fixed(DVec3::Y * y).y), ..self })
    }

    pub(super) fn corners(self) -> [I64Vec3; 2] {
        [self.min, self.max]
    }

    /// The pieces of shells whose boxes come within a millimetre of it.
    pub(super) fn hulls_near(self, terrain: &impl Terrain) -> impl Iterator<Item = &Hull> {
        let near = Self { min: self.min - METRE / 1024, max: self.max + METRE / 1024 };
        let bounds = Bounds::new(metres(near.min).xz(), metres(near.max).xz());
        let claddings = ChunkPos::covering(bounds.grown(Cladding::REACH)).filter_map(|chunk| terrain.cladding(chunk));
        claddings
            .flat_map(move |it| it.hulls_near(bounds))
            .filter(move |hull| near.overlaps(Self { min: hull.min, max: hull.max }))
    }

    /// The pieces of shells that it overlaps.
    pub(super) fn hulls(self, terrain: &impl Terrain) -> impl Iterator<Item = &Hull> {
        self.hulls_near(terrain).filter(move |hull| hull.overlaps(self.corners()))
    }

    pub(super) fn is_clear(self, terrain: &impl Terrain) -> bool {
        self.solids(terrain).next().is_none() && self.hulls(terrain).next().is_none()
    }

    /// Whether it stands on a shell. It is kept a hair's breadth above one that slopes.
    pub(super) fn is_on_a_shell(self, terrain: &impl Terrain) -> bool {
        self.moved(I64Vec3::NEG_Y * METRE / 512).hulls(terrain).next().is_some()
    }
}

/// The box of a fitting as it stands there, from the corner of its place. It may reach into the place below.
pub(super) fn extent_of(at: BlockPos, block: Block, terrain: &impl Terrain) -> Option<[DVec3; 2]> {
    let (fitting, _) = block.fitting()?;
    let (below, surface) = terrain.block_and_surface(at.beyond(Face::Down));
    let beside = |step: IVec2| terrain.block(BlockPos::new(at.x + step.x, at.y, at.z + step.y));
    block.extent(fitting.foot(at.y, below, surface), beside)
}
