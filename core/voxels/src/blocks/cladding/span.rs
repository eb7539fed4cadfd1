//! The blocks of one column that a shell stands for.

use std::ops::Range;

/// Its heights are ys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    /// From the lowest block to above the highest.
    pub(crate) ys: [u16; 2],
    /// The rooms among those, which stay blocks.
    pub(crate) rooms: [u16; 2],
    /// Where its roof begins, where one of its floors does, and the blocks from one floor to the next.
    pub(crate) eaves: u16,
    pub(crate) level: u16,
    pub(crate) storey: u8,
    /// Whether a building comes down to the ground here, or a retaining wall does.
    pub(crate) is_grounded: bool,
}

fn range([start, end]: [u16; 2]) -> Range<i32> {
    start.into()..end.into()
}

impl Span {
    /// Of a barrier, which is one panel from its foot to its top.
    pub(crate) fn whole(ys: Range<i32>, is_grounded: bool) -> Self {
        let [low, high] = [ys.start, ys.end].map(|y| y.max(0) as u16);
        Self { ys: [low, high], rooms: [0; 2], eaves: low, level: low, storey: 1, is_grounded }
    }

    pub(crate) fn ys(self) -> Range<i32> {
        range(self.ys)
    }

    pub(crate) fn rooms(self) -> Range<i32> {
        range(self.rooms)
    }

    #[inline]
    pub(crate) fn covers(self, y: i32) -> bool {
        self.ys().contains(&y) && !self.rooms().contains(&y)
    }

    /// The ys of the storey that holds a block, or of the roof. A roof's blocks vary from column to column, so it has room
    /// to spare.
    pub(super) fn storey_of(self, y: i32) -> Range<i32> {
        const SPARE: i32 = 6;
        let eaves = i32::from(self.eaves);
        let storey = i32::from(self.storey);
        let floor = y - (y - i32::from(self.level)).rem_euclid(storey);
        if y < eaves {
            floor..(floor + storey).min(eaves)
        } else {
            eaves - i32::from(storey == 1)..self.ys().end + SPARE
        }
    }

    /// With a later building painted over it.
    pub(crate) fn under(self, later: Self) -> Self {
        let ys = [self.ys[0].min(later.ys[0]), self.ys[1].max(later.ys[1])];
        match self.rooms {
            _ if self.ys().is_empty() => later,
            _ if !later.rooms().is_empty() => Self { ys, ..later },
            rooms if later.ys[1] <= rooms[0] => Self { ys, ..self },
            [start, end] => Self {
                ys,
                rooms: [start, end.min(later.ys[0]).max(start)],
                is_grounded: self.is_grounded || later.is_grounded,
                ..later
            },
        }
    }
}
