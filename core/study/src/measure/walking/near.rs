//! Things by where they lie.

use borough_space::{Bounds, Segment, indices};
use glam::IVec2;
use rustc_hash::FxHashMap;

/// The side of a cell in metres.
const CELL: f64 = 48.0;

/// A sparse grid. A thing is listed in every cell that it may reach into.
pub(super) struct Near<T>(FxHashMap<IVec2, Vec<T>>);

impl<T> Default for Near<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy + PartialEq> Near<T> {
    pub(super) fn insert(&mut self, bounds: Bounds, thing: T) {
        for cell in cells(bounds) {
            let things = self.0.entry(cell).or_default();
            if things.last() != Some(&thing) {
                things.push(thing);
            }
        }
    }

    pub(super) fn insert_along(&mut self, line: Segment, thing: T) {
        for piece in pieces(line) {
            self.insert(piece, thing);
        }
    }

    /// All that may reach into `bounds`, some of them more than once.
    pub(super) fn around(&self, bounds: Bounds) -> impl Iterator<Item = T> {
        cells(bounds).filter_map(|cell| self.0.get(&cell)).flatten().copied()
    }

    /// The same for a line.
    pub(super) fn along(&self, line: Segment) -> impl Iterator<Item = T> {
        pieces(line).flat_map(|piece| self.around(piece))
    }
}

fn cells(bounds: Bounds) -> impl Iterator<Item = IVec2> {
    indices((bounds.min / CELL).floor().as_ivec2(), (bounds.max / CELL).floor().as_ivec2())
}

/// A long diagonal covers little of the rectangle around it.
fn pieces(line: Segment) -> impl Iterator<Item = Bounds> {
    let count = (line.length() / CELL).ceil().max(1.0);
    (0..count as u32)
        .map(move |piece| Bounds::new(line.at(f64::from(piece) / count), line.at(f64::from(piece + 1) / count)))
}
