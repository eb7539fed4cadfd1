//! What the player carries.

use crate::blocks::Block;

/// A number of blocks of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    /// The kind.
    pub block: Block,
    /// How many.
    pub count: u32,
}

impl Stack {
    /// The most that one slot holds.
    pub const MAX_COUNT: u32 = 1_000_000;
}

/// Twenty slots, of which the first ten are the hotbar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inventory {
    /// What each slot holds.
    pub slots: [Option<Stack>; Self::SLOTS],
    /// Whether building uses nothing up, and breaking collects nothing.
    pub is_creative: bool,
}

impl Inventory {
    /// The number of slots.
    pub const SLOTS: usize = 20;
    /// The number of slots that the digit keys choose among.
    pub const HOTBAR: usize = 10;
    /// Nothing in any slot, and no endless supply.
    pub const EMPTY: Self = Self { slots: [None; Self::SLOTS], is_creative: false };

    /// The default hotbar with `count` of each block, which building uses up.
    pub fn stocked(count: u32) -> Self {
        let count = count.clamp(1, Stack::MAX_COUNT);
        Self { slots: Self::default().slots.map(|slot| slot.map(|stack| Stack { count, ..stack })), is_creative: false }
    }

    /// Brings `block` into the hotbar, and gives its slot there. `hand` is the slot in use.
    pub(super) fn fetch(&mut self, block: Block, hand: usize) -> Option<usize> {
        let find =
            |slots: &[Option<Stack>]| slots.iter().position(|slot| slot.is_some_and(|stack| stack.block == block));
        // An endless supply loses nothing by giving up a slot.
        if self.is_creative && find(&self.slots).is_none() && !self.add(Stack { block, count: 1 }) {
            self.slots[hand] = Some(Stack { block, count: 1 });
        }
        let slot = find(&self.slots)?;
        if slot < Self::HOTBAR {
            return Some(slot);
        }
        self.slots.swap(slot, hand);
        Some(hand)
    }

    /// Adds to the first stack of the same block, or else the first empty slot. False if there is no room.
    pub(super) fn add(&mut self, added: Stack) -> bool {
        let has_room = |stack: &&mut Stack| {
            stack.block == added.block && stack.count.saturating_add(added.count) <= Stack::MAX_COUNT
        };
        if let Some(stack) = self.slots.iter_mut().flatten().find(has_room) {
            stack.count += added.count;
            return true;
        }
        self.slots.iter_mut().find(|slot| slot.is_none()).map(|slot| *slot = Some(added)).is_some()
    }

    /// Takes from the last stacks of the same block first. False if they had too few.
    pub(super) fn take(&mut self, mut wanted: Stack) -> bool {
        for slot in self.slots.iter_mut().rev() {
            if let Some(stack) = slot.as_mut().filter(|stack| stack.block == wanted.block) {
                let count = stack.count.min(wanted.count);
                stack.count -= count;
                wanted.count -= count;
                slot.take_if(|stack| stack.count == 0);
            }
        }
        wanted.count == 0
    }

    pub(super) fn use_one(&mut self, slot: usize) {
        if !self.is_creative {
            self.slots[slot] =
                self.slots[slot].filter(|stack| stack.count > 1).map(|stack| Stack { count: stack.count - 1, ..stack });
        }
    }
}

impl Default for Inventory {
    /// Creative, with a stocked hotbar.
    fn default() -> Self {
        use Block as B;
        let hotbar = [
            B::STONE,
            B::STONE.slab(),
            B::BRICK,
            B::PLANKS,
            B::GLASS,
            B::WHITE,
            B::ROOF_TILES,
            B::LAMP,
            B::LEAVES,
            B::GRASS,
        ];
        Self {
            slots: std::array::from_fn(|slot| hotbar.get(slot).map(|&block| Stack { block, count: 1 })),
            is_creative: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picking_moves_stacks_and_makes_none_unless_play_is_creative() {
        let mut counted = Inventory::stocked(5);
        let sand = Stack { block: Block::SAND, count: 3 };
        assert_eq!([counted.fetch(Block::BRICK, 0), counted.fetch(Block::SAND, 0)], [Some(2), None]);
        assert!(counted.add(sand) && counted.fetch(Block::SAND, 1) == Some(1));
        assert_eq!([counted.slots[1], counted.slots[10]], [Some(sand), Inventory::stocked(5).slots[1]]);

        let mut full = Inventory { slots: [Some(sand); Inventory::SLOTS], is_creative: false };
        assert_eq!((full.fetch(Block::SNOW, 4), full.slots), (None, [Some(sand); Inventory::SLOTS]));
        full.is_creative = true;
        assert_eq!(full.fetch(Block::SNOW, 4), Some(4));
    }
}
