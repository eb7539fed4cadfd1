//! The three nested grids: blocks, chunks and megachunks.

use glam::{DVec2, DVec3, IVec2, IVec3};

use super::{Bounds, column_at};

/// Blocks along each side of a chunk.
pub const CHUNK_SIDE: i32 = 16;
/// Blocks along each side of a megachunk.
pub const MEGACHUNK_SIDE: i32 = 128;
/// The highest ceiling of any world. The top of its last block is the most that a quad's ten bits of half blocks hold.
pub const MAX_HEIGHT: i32 = 511;
/// The greatest distance from the origin along any axis, in blocks.
pub const WORLD_REACH: i32 = 1_000_000_000;

/// A block, named by its lowest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockPos {
    /// East.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// South.
    pub z: i32,
}

/// A column of 16 × 16 blocks, as high as the world: the unit of loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkPos {
    /// Chunks east of the origin.
    pub x: i32,
    /// Chunks south of the origin.
    pub z: i32,
}

/// A square of 8 × 8 chunks: the unit of planning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MegachunkPos {
    /// Megachunks east of the origin.
    pub x: i32,
    /// Megachunks south of the origin.
    pub z: i32,
}

impl BlockPos {
    /// The block at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The block that holds `point`.
    pub fn containing(point: DVec3) -> Self {
        point.floor().as_ivec3().into()
    }

    /// The chunk that holds this block.
    pub fn chunk(self) -> ChunkPos {
        ChunkPos::new(self.x.div_euclid(CHUNK_SIDE), self.z.div_euclid(CHUNK_SIDE))
    }

    /// The block on the other side of `face`.
    pub fn beyond(self, face: Face) -> Self {
        (IVec3::from(self) + face.normal()).into()
    }

    /// The coordinates as `[x, y, z]`.
    pub fn to_array(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }
}

impl From<IVec3> for BlockPos {
    fn from(at: IVec3) -> Self {
        Self::new(at.x, at.y, at.z)
    }
}

impl From<BlockPos> for IVec3 {
    fn from(at: BlockPos) -> Self {
        Self::new(at.x, at.y, at.z)
    }
}

macro_rules! square_of_columns {
    ($name:ident, $side:ident) => {
        impl $name {
            /// The square at these indices.
            pub const fn new(x: i32, z: i32) -> Self {
                Self { x, z }
            }

            /// The square that holds the point (x, z).
            pub fn containing(point: DVec2) -> Self {
                let index = column_at(point).div_euclid(IVec2::splat($side));
                Self::new(index.x, index.y)
            }

            /// The north-west column, as (x, z).
            pub fn origin(self) -> IVec2 {
                IVec2::new(self.x, self.z) * $side
            }

            /// The ground covered, in metres.
            pub fn bounds(self) -> Bounds {
                Bounds::new(self.origin().as_dvec2(), (self.origin() + $side).as_dvec2())
            }

            /// Every square that holds a part of `bounds`, row by row.
            pub fn covering(bounds: Bounds) -> impl Iterator<Item = Self> {
                let (first, last) = (Self::containing(bounds.min), Self::containing(bounds.max));
                (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self::new(x, z)))
            }
        }
    };
}
square_of_columns!(ChunkPos, CHUNK_SIDE);
square_of_columns!(MegachunkPos, MEGACHUNK_SIDE);

impl ChunkPos {
    /// The megachunk that holds this chunk.
    pub fn megachunk(self) -> MegachunkPos {
        let side = MEGACHUNK_SIDE / CHUNK_SIDE;
        MegachunkPos::new(self.x.div_euclid(side), self.z.div_euclid(side))
    }

    /// How many chunks away `other` is along the axis on which it is farther.
    pub fn steps_to(self, other: Self) -> i32 {
        (other.x - self.x).abs().max((other.z - self.z).abs())
    }

    /// This chunk and the eight around it, row by row from the north-west.
    pub fn with_neighbours(self) -> [Self; 9] {
        std::array::from_fn(|i| Self::new(self.x + i as i32 % 3 - 1, self.z + i as i32 / 3 - 1))
    }
}

/// A side of a block, named by the way that it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Face {
    /// −x.
    West,
    /// +x.
    East,
    /// −y.
    Down,
    /// +y.
    Up,
    /// −z.
    North,
    /// +z.
    South,
}

impl Face {
    /// All six, in the order of their discriminants.
    pub const ALL: [Self; 6] = [Self::West, Self::East, Self::Down, Self::Up, Self::North, Self::South];

    /// The unit vector that points out of the block.
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.is_positive() { 1 } else { -1 }
    }

    /// 0 for x, 1 for y, 2 for z.
    pub const fn axis(self) -> usize {
        self as usize / 2
    }

    pub const fn is_positive(self) -> bool {
        self as usize % 2 == 1
    }

    pub const fn on(axis: usize, positive: bool) -> Self {
        Self::ALL[axis * 2 + positive as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_coordinates_round_down() {
        assert_eq!(BlockPos::containing(DVec3::new(-0.5, 0.5, -16.0)), BlockPos::new(-1, 0, -16));
        let chunks = [-17, -16, -1, 0, 15, 16].map(|x| BlockPos::new(x, 0, 0).chunk().x);
        assert_eq!(chunks, [-2, -1, -1, 0, 0, 1]);
        assert_eq!(ChunkPos::new(-1, -9).megachunk(), MegachunkPos::new(-1, -2));
    }
}
