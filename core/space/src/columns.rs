//! The columns of the ground: the point that stands for each, and rows and rectangles of them.

use std::ops::Range;

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::Bounds;

/// Where in a column it is sampled.
pub(super) const SAMPLE: DVec2 = DVec2::new(0.507, 0.511);

/// A point just off the column's centre, so that no wall that is square to the grid passes through it.
#[inline]
pub fn sample_point(column: IVec2) -> DVec2 {
    column.as_dvec2() + SAMPLE
}

/// The column that holds `point`.
#[inline]
pub fn column_at(point: DVec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

/// `f64::floor` and `f64::ceil` are calls on processors without SSE4.
#[inline]
fn floor(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_sub((f64::from(whole) > value).into())
}

#[inline]
pub(super) fn ceil(value: f64) -> i32 {
    let whole = value as i32;
    whole.saturating_add((f64::from(whole) < value).into())
}

/// Columns side by side in one row.
pub struct Run {
    pub z: i32,
    pub xs: Range<i32>,
}

impl Run {
    pub fn columns(&self) -> impl Iterator<Item = IVec2> + use<> {
        let z = self.z;
        self.xs.clone().map(move |x| IVec2::new(x, z))
    }
}

/// A rectangle of columns, or of the cells of a coarser grid, which lie in a list row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub first: IVec2,
    pub size: IVec2,
}

impl Window {
    /// The columns that hold any part of `bounds`.
    pub fn over(bounds: Bounds) -> Self {
        let first = column_at(bounds.min);
        Self { first, size: column_at(bounds.max) - first + 1 }
    }

    /// The columns whose [`sample_point`] lies in `bounds`, or within a rounding error of it.
    #[inline]
    pub fn sampled_in(bounds: Bounds) -> Self {
        /// In metres.
        const SLACK: f64 = 0.001;
        let first = column_at(bounds.min - SAMPLE - SLACK) + 1;
        Self { first, size: (column_at(bounds.max - SAMPLE + SLACK) - first + 1).max(IVec2::ZERO) }
    }

    /// Its part that lies in `other`.
    pub fn within(self, other: Self) -> Self {
        let first = self.first.max(other.first);
        Self { first, size: ((self.first + self.size).min(other.first + other.size) - first).max(IVec2::ZERO) }
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { first: self.first - margin, size: (self.size + 2 * margin).max(IVec2::ZERO) }
    }

    pub fn bounds(self) -> Bounds {
        Bounds::new(self.first.as_dvec2(), (self.first + self.size).as_dvec2())
    }

    pub fn len(self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// A column's place in the list, if it is in the window.
    #[inline]
    pub fn index(self, column: IVec2) -> Option<usize> {
        let local = (column - self.first).as_uvec2();
        local.cmplt(self.size.as_uvec2()).all().then(|| local.y as usize * self.size.x as usize + local.x as usize)
    }

    /// The places in the list of a run that lies in the window.
    #[inline]
    pub fn indices(self, run: &Run) -> Range<usize> {
        let start = (run.z - self.first.y) as usize * self.size.x as usize + (run.xs.start - self.first.x) as usize;
        start..start + run.xs.len()
    }

    pub fn columns(self) -> impl Iterator<Item = IVec2> {
        // Counted, which is much quicker than one range inside another.
        let mut next = self.first;
        (0..self.len()).map(move |_| {
            let is_last = next.x + 1 == self.first.x + self.size.x;
            let after = if is_last { IVec2::new(self.first.x, next.y + 1) } else { next + IVec2::X };
            std::mem::replace(&mut next, after)
        })
    }
}
