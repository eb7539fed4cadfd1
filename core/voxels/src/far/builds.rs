//! What players have built, as boxes.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{CHUNK_SIDE, ChunkPos, MAX_HEIGHT, indices};
use glam::{DVec2, IVec2};

use super::TilePos;
use super::prism::{Prism, Solid};
use crate::blocks::{Block, LAYER, Patch};

/// An edited chunk, and its patches from the oldest on.
pub(crate) type Build = (ChunkPos, Arc<Vec<Patch>>);

/// The blocks that must stand in a chunk for the finest tiles to show them. Each wider tile asks twice as many.
const LEAST_BLOCKS: u32 = 16;
const WORDS: usize = (MAX_HEIGHT as usize).div_ceil(64);

/// The placed blocks of one column.
#[derive(Clone, Copy, Default)]
struct Stack {
    /// A bit for each y.
    placed: [u64; WORDS],
    /// The highest block that was ever placed, with its y.
    highest: (u16, Block),
}

impl Stack {
    fn apply(&mut self, patch: Patch) {
        let bottom = patch.from[1];
        let top = patch.to[1];
        let stands = patch.block.is_opaque() || patch.block == Block::GLASS;
        for (word, first) in self.placed.iter_mut().zip((0..).step_by(64)) {
            let below = |y: u16| u64::MAX.unbounded_shr(64 - u32::from(y.saturating_sub(first).min(64)));
            let bits = below(top + 1) & !below(bottom);
            *word = if stands { *word | bits } else { *word & !bits };
        }
        if stands && top >= self.highest.0 {
            self.highest = (top, patch.block);
        }
    }

    fn count(&self) -> u32 {
        self.placed.iter().map(|word| word.count_ones()).sum()
    }

    fn extent(&self) -> Option<Extent> {
        let mut words = self.placed.iter().enumerate().filter(|(_, word)| **word != 0);
        let lowest = words.next()?;
        let highest = words.next_back().unwrap_or(lowest);
        Some(Extent {
            bottom: 64 * lowest.0 as u32 + lowest.1.trailing_zeros(),
            top: 64 * highest.0 as u32 + highest.1.ilog2() + 1,
            block: self.highest.1,
        })
    }
}

/// From the lowest placed block of some columns to the highest, and what that is.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    bottom: u32,
    top: u32,
    block: Block,
}

impl Extent {
    fn union(self, other: Self) -> Self {
        Self { bottom: self.bottom.min(other.bottom), ..if other.top > self.top { other } else { self } }
    }
}

/// One box for each row of equal cells. What has been dug or broken is not shown.
pub(super) async fn prisms(tile: TilePos, (chunk, patches): &Build, budget: &Budget) -> Vec<Prism> {
    let mut stacks = vec![Stack::default(); LAYER];
    let index = |column: IVec2| (column.y * CHUNK_SIDE + column.x) as usize;
    for &patch in patches.iter() {
        let [first, last] = [patch.from, patch.to].map(|[x, _, z]| IVec2::new(x.into(), z.into()));
        for column in indices(first, last) {
            stacks[index(column)].apply(patch);
        }
        budget.spend(20 * (last - first + 1).element_product() as usize).await;
    }
    let mut prisms = Vec::new();
    if stacks.iter().map(Stack::count).sum::<u32>() < LEAST_BLOCKS << tile.level {
        return prisms;
    }
    let side = if tile.level < 3 { 2 } else { 4 };
    for z in (0..CHUNK_SIDE).step_by(side as usize) {
        let cell = |x: i32| {
            let columns = indices(IVec2::new(x, z), IVec2::new(x, z) + side - 1);
            (x, columns.filter_map(|column| stacks[index(column)].extent()).reduce(Extent::union))
        };
        let cells: Vec<(i32, Option<Extent>)> = (0..CHUNK_SIDE).step_by(side as usize).map(cell).collect();
        for row in cells.chunk_by(|a, b| a.1 == b.1) {
            let (x, Some(Extent { bottom, top, block })) = row[0] else { continue };
            let corner = chunk.origin() + IVec2::new(x, z);
            let size = IVec2::new(row.len() as i32, 1) * side;
            let corners =
                [DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X].map(|it| corner.as_dvec2() + it * size.as_dvec2());
            let heights = [bottom, top, top].map(|y| y as f32);
            prisms.push(Prism::new(tile, &Solid { corners, heights, hip: 0.0, wall: block, roof: block }));
        }
    }
    budget.spend(6000).await;
    prisms
}
