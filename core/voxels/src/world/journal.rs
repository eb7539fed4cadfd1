//! The edits of a world, in order. One that a later one wholly replaces is dropped, so building and breaking in one
//! place for ever takes no more room.

use std::collections::BTreeMap;

use borough_space::BlockPos;
use rustc_hash::FxHashMap;

use crate::blocks::Fill;

#[derive(Default)]
pub struct Journal {
    /// By number.
    fills: BTreeMap<u64, Fill>,
    numbers: FxHashMap<(BlockPos, BlockPos), u64>,
    next: u64,
}

impl Journal {
    pub fn add(&mut self, fill: Fill) {
        if let Some(replaced) = self.numbers.insert((fill.from, fill.to), self.next) {
            self.fills.remove(&replaced);
        }
        self.fills.insert(self.next, fill);
        self.next += 1;
    }

    /// Marks the present, for [`Journal::since`].
    pub fn mark(&self) -> u64 {
        self.next
    }

    /// Oldest first. A mark of 0 gives all.
    pub fn since(&self, mark: u64) -> Vec<Fill> {
        self.fills.range(mark..).map(|(_, fill)| *fill).collect()
    }
}

impl FromIterator<Fill> for Journal {
    fn from_iter<I: IntoIterator<Item = Fill>>(fills: I) -> Self {
        let mut journal = Self::default();
        for fill in fills {
            journal.add(fill);
        }
        journal
    }
}
