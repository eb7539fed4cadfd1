//! Where the ground drops from one column to the next, and the smooth line that such drops follow.

use borough_space::{NEIGHBOURS, Segment, Window};
use glam::{DVec2, IVec2};

use crate::ground::{Cover, Draft, Sheet};

/// Ground that rises by this many metres across a line is held by a wall there.
pub(super) const LEAST_CLIFF: f32 = 1.1;
/// The line is a mean over so many sides each way. More would reach beyond a sheet, and two sheets would disagree.
const SMOOTHING: usize = 3;

pub(super) fn is_ground(draft: &&Draft) -> bool {
    draft.column.cover != Cover::Building && draft.deck == 0.0
}

/// One side of a column, beyond which the ground is much lower.
#[derive(Clone, Copy)]
pub(super) struct Cliff {
    pub(super) column: IVec2,
    /// The step to the lower column.
    pub(super) out: IVec2,
    /// The y of the ground above it, and below it.
    pub(super) top: f32,
    pub(super) foot: f32,
}

impl Cliff {
    /// The columns in one row of a window that may have any. This is all the work on most ground.
    pub(super) fn candidates(sheet: &Sheet, window: Window, z: i32) -> impl Iterator<Item = IVec2> {
        let first = window.first + IVec2::Y * z;
        let stride = sheet.window().size.x as usize;
        let start = sheet.window().index(first).expect("the window lies on the sheet");
        let row = move |start: usize| &sheet.drafts[start..][..window.size.x as usize];
        let [own, west, east, north, south] = [start, start - 1, start + 1, start - stride, start + stride].map(row);
        // Unlike `f32::min`, this is one instruction.
        let lower = |a: f32, b: f32| if a < b { a } else { b };
        let is_high = move |&x: &i32| {
            let height = |row: &[Draft]| row[x as usize].height;
            height(own) - lower(lower(height(west), height(east)), lower(height(north), height(south))) >= LEAST_CLIFF
        };
        (0..window.size.x).filter(is_high).map(move |x| first + IVec2::X * x)
    }

    /// Wild ground has none.
    pub(super) fn around(sheet: &Sheet, column: IVec2) -> impl Iterator<Item = Self> {
        NEIGHBOURS.into_iter().filter_map(move |out| Self::at(sheet, column, out))
    }

    #[inline]
    fn at(sheet: &Sheet, column: IVec2, out: IVec2) -> Option<Self> {
        let high = sheet.get(column)?;
        let low = sheet.get(column + out)?;
        let is_one = high.height - low.height >= LEAST_CLIFF && is_ground(&high) && is_ground(&low);
        (is_one && (high.is_tended || low.is_tended)).then_some(Self {
            column,
            out,
            top: high.height,
            foot: low.height,
        })
    }

    /// With the higher ground to its `perp`, and the y of that ground at each end.
    pub(super) fn smooth_line(self, sheet: &Sheet) -> (Segment, [f64; 2]) {
        let [(from, start), (to, end)] = [-1, 1].map(|way| self.end(sheet, way));
        (Segment::new(from, to), [start, end])
    }

    /// The y of a wall's top. Where the ground goes on rising behind it, that is the ground's there.
    fn crest(self, sheet: &Sheet) -> f64 {
        let behind = sheet.get(self.column - self.out).filter(is_ground).map(|it| it.height);
        behind.filter(|it| (self.top..self.top + LEAST_CLIFF).contains(it)).unwrap_or(self.top).into()
    }

    fn middle(self) -> DVec2 {
        self.column.as_dvec2() + 0.5 + self.out.as_dvec2() / 2.0
    }

    /// The one that it leads on to, forward for a `way` of 1 and backward for -1.
    fn next(self, sheet: &Sheet, way: i32) -> Option<Self> {
        let along = self.out.perp() * way;
        let turns = [(self.column, along), (self.column + along, self.out), (self.column + along + self.out, -along)];
        turns.into_iter().find_map(|(column, out)| Self::at(sheet, column, out))
    }

    fn end(self, sheet: &Sheet, way: i32) -> (DVec2, f64) {
        let Some(next) = self.next(sheet, way) else {
            return (self.middle() + (self.out.perp() * way).as_dvec2() / 2.0, self.crest(sheet));
        };
        let onward = |first: Self, way: i32| std::iter::successors(Some(first), move |it| it.next(sheet, way));
        let pairs = onward(self, -way).zip(onward(next, way)).take(SMOOTHING);
        let middles: Vec<DVec2> = pairs.map(|(a, b)| a.middle().midpoint(b.middle())).collect();
        (middles.iter().sum::<DVec2>() / middles.len() as f64, self.crest(sheet).midpoint(next.crest(sheet)))
    }
}
