//! Where one can stand, by the blocks that are loaded. So nobody is ever in a wall, the player's own included.

use std::cell::Cell;

use borough_space::{BlockPos, Bounds, ChunkPos};
use borough_voxels::blocks::{Block, Chunk, Shape, Surface};
use borough_voxels::plan::Column;
use borough_voxels::world::World;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

/// Metres that must be open above a floor.
const HEADROOM: f64 = 1.85;

pub(super) struct LoadedGround<'a> {
    world: &'a World,
    /// Nearly every question is about the chunk of the one before.
    last: Cell<Option<(ChunkPos, &'a Chunk)>>,
}

/// A surface with room above it.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    /// In the middle of its column.
    pub(super) height: f64,
    pub(super) block: Block,
    surface: Option<Surface>,
}

impl Floor {
    pub(super) fn height_at(self, point: DVec2) -> f64 {
        self.surface.map_or(self.height, |surface| surface.height_at(point - point.floor()))
    }
}

/// What may be in the way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacles {
    /// A walker goes round a column that has a post or a bench on it.
    All,
    /// A vehicle passes close to such a thing on the kerb.
    Solid,
}

impl<'a> LoadedGround<'a> {
    pub(super) fn of(world: &'a World) -> Self {
        Self { world, last: Cell::default() }
    }

    pub(super) fn is_loaded(&self, bounds: Bounds) -> bool {
        ChunkPos::covering(bounds).all(|at| self.world.chunk(at).is_some())
    }

    /// Air where nothing is loaded.
    pub(super) fn block(&self, at: BlockPos) -> Block {
        self.chunk(at.chunk()).map_or(Block::AIR, |chunk| chunk.block(at))
    }

    pub(super) fn planned(&self, column: IVec2) -> Option<Column> {
        Some(self.world.plan_at(column.as_dvec2())?.column(column))
    }

    pub(super) fn has_a_planned_light_at(&self, column: IVec2) -> bool {
        self.world.plan_at(column.as_dvec2()).is_some_and(|plan| plan.has_a_traffic_light_at(column))
    }

    /// The floor of a column that is nearest to `height`, and within `leeway` metres of it.
    pub(super) fn floor(&self, column: IVec2, height: f64, leeway: f64, obstacles: Obstacles) -> Option<Floor> {
        let at = |y: i32| BlockPos::new(column.x, y, column.y);
        let chunk = self.chunk(at(0).chunk())?;
        let is_open = |y: i32| match chunk.block(at(y)).shape() {
            Shape::Empty => true,
            Shape::Fitting => obstacles == Obstacles::Solid,
            _ => false,
        };
        let on_top_of = |y: i32| {
            let block = chunk.block(at(y));
            if block.solid_halves() == 0 || !is_open(y + 1) {
                return None;
            }
            let surface = chunk.surfaces_in(column).find(|surface| surface.y() == y);
            let top = f64::from(y) + f64::from(block.solid_halves()) / 2.0;
            let highest = surface.into_iter().flat_map(Surface::levels).fold(top, f64::max);
            let height = surface.map_or(top, |surface| surface.height_at(DVec2::splat(0.5)));
            (y + 2..=(highest + HEADROOM) as i32).all(is_open).then_some(Floor { height, block, surface })
        };
        let away = |floor: &Floor| (floor.height - height).abs();
        let floors = ((height - leeway - 1.25) as i32..=(height + leeway) as i32).filter_map(on_top_of);
        floors.filter(|floor| away(floor) <= leeway).min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// The height of the road under a vehicle that reaches `aside` to both sides of `point`, if it has room there.
    pub(super) fn road(&self, point: DVec2, aside: DVec2, height: f64) -> Option<f64> {
        /// Metres by which a road may differ from its plan, and its two sides from its middle.
        const LEEWAY: f64 = 1.2;
        const CAMBER: f64 = 0.7;
        let floor =
            |point: DVec2, height, leeway| self.floor(point.floor().as_ivec2(), height, leeway, Obstacles::Solid);
        let height = floor(point, height, LEEWAY)?.height_at(point);
        floor(point + aside, height, CAMBER).and(floor(point - aside, height, CAMBER)).and(Some(height))
    }

    fn chunk(&self, at: ChunkPos) -> Option<&'a Chunk> {
        if self.last.get().is_none_or(|(known, _)| known != at) {
            self.last.set(Some((at, self.world.chunk(at)?)));
        }
        self.last.get().map(|(_, chunk)| chunk)
    }
}

/// What the blocks have said of a place.
#[derive(Clone, Copy)]
pub(super) enum Probe<T> {
    Unknown,
    Blocked,
    Found(T),
}

impl<T: Copy> Probe<T> {
    /// Asks once, when all that lies within a vehicle's length of `point` is loaded.
    #[inline]
    pub(super) fn get(
        &mut self,
        ground: &LoadedGround<'_>,
        point: DVec3,
        ask: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        if matches!(self, Self::Unknown) && ground.is_loaded(Bounds::around(point.xz(), 4.0)) {
            *self = ask().map_or(Self::Blocked, Self::Found);
        }
        if let Self::Found(found) = *self { Some(found) } else { None }
    }
}
