//! Setting many blocks in one tick, as the box tool and undo do.

use std::collections::BTreeMap;

use borough_space::BlockPos;
use rustc_hash::FxHashMap;

use super::{Inventory, Stack, Terrain};
use crate::blocks::{Block, Fill};

/// The most blocks that one tick's fills may cover.
pub const MAX_FILLED: u64 = 1 << 16;

/// Charges the inventory for what `fills` put into the world, and gives it what they take out. Air and water are free.
/// It does all of that, or says why not and does none of it.
pub(super) fn settle(fills: &[Fill], inventory: &mut Inventory, terrain: &impl Terrain) -> Result<(), &'static str> {
    if inventory.is_creative {
        return Ok(());
    }
    // Where two overlap, the later one wins.
    let blocks: FxHashMap<BlockPos, Block> =
        fills.iter().flat_map(|fill| fill.positions().map(|at| (at, fill.block))).collect();
    let mut gains: BTreeMap<Block, i64> = BTreeMap::new();
    for (at, block) in blocks {
        *gains.entry(terrain.block(at).item()).or_default() += 1;
        *gains.entry(block.item()).or_default() -= 1;
    }
    gains.retain(|block, gain| *gain != 0 && ![Block::AIR, Block::WATER].contains(block));
    let mut after = *inventory;
    let stack = |(&block, gain): (&Block, &i64)| Stack { block, count: gain.unsigned_abs() as u32 };
    if !gains.iter().filter(|(_, gain)| **gain < 0).all(|loss| after.take(stack(loss))) {
        return Err("the inventory lacks those blocks");
    } else if !gains.iter().filter(|(_, gain)| **gain > 0).all(|gain| after.add(stack(gain))) {
        return Err("the inventory is full");
    }
    *inventory = after;
    Ok(())
}
