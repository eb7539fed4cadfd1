//! Values on a grid, and one bit for each column, while a town is being made.

use std::ops::Range;

use borough_space::{Bounds, Capsule, Region, Run, Window, lerp, sample_point};
use glam::{DVec2, IVec2};

/// A value at each corner of a lattice.
#[derive(Clone)]
pub(super) struct Field<T> {
    /// Counted in spacings.
    pub(super) window: Window,
    pub(super) spacing: f64,
    pub(super) values: Vec<T>,
}

impl<T: Copy> Field<T> {
    /// It reaches at least to the edges of `bounds`.
    pub(super) fn over(bounds: Bounds, spacing: f64, value: T) -> Self {
        let window = Window::over(Bounds::new(bounds.min / spacing, bounds.max / spacing + 1.0));
        Self { window, spacing, values: vec![value; window.len()] }
    }

    pub(super) fn map<U>(&self, convert: impl FnMut(T) -> U) -> Field<U> {
        Field { window: self.window, spacing: self.spacing, values: self.values.iter().copied().map(convert).collect() }
    }

    pub(super) fn point(&self, corner: IVec2) -> DVec2 {
        corner.as_dvec2() * self.spacing
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::new(self.point(self.window.first), self.point(self.window.first + self.window.size - 1))
    }

    pub(super) fn get(&self, corner: IVec2) -> Option<T> {
        self.window.index(corner).map(|index| self.values[index])
    }

    /// The place in `values` of the corner nearest to `point`.
    pub(super) fn nearest(&self, point: DVec2) -> usize {
        let corner = (point / self.spacing).round().as_ivec2();
        self.window.index(corner.clamp(self.window.first, self.window.first + self.window.size - 1)).unwrap_or(0)
    }

    /// The place in `values` and the position of each corner in `bounds`.
    pub(super) fn corners_in(&self, bounds: Bounds) -> impl Iterator<Item = (usize, DVec2)> + use<T> {
        let all = self.window;
        let spacing = self.spacing;
        let first = (bounds.min / spacing).ceil().as_ivec2();
        let last = (bounds.max / spacing).floor().as_ivec2();
        let inside = Window { first, size: (last - first + 1).max(IVec2::ZERO) }.within(all);
        inside.columns().filter_map(move |corner| Some((all.index(corner)?, corner.as_dvec2() * spacing)))
    }

    /// The places in `values` of the up to four corners beside one.
    pub(super) fn beside(&self, index: usize) -> impl Iterator<Item = usize> + use<T> {
        let width = self.window.size.x as usize;
        let count = self.values.len();
        let west = (!index.is_multiple_of(width)).then(|| index - 1);
        let east = Some(index + 1).filter(|next| !next.is_multiple_of(width));
        [west, east, index.checked_sub(width), Some(index + width).filter(|&south| south < count)].into_iter().flatten()
    }
}

impl Field<f32> {
    /// Straight between the four corners around `point`.
    pub(super) fn at(&self, point: DVec2) -> f64 {
        let Window { first, size } = self.window;
        let place = (point / self.spacing - first.as_dvec2()).clamp(DVec2::ZERO, (size - 1).as_dvec2());
        let cell = place.as_ivec2().min(size - 2);
        let share = place - cell.as_dvec2();
        let value = |x: i32, z: i32| self.values[((cell.y + z) * size.x + cell.x + x) as usize];
        let [west, east] = [0, 1].map(|x| lerp(value(x, 0).into(), value(x, 1).into(), share.y));
        lerp(west, east, share.x)
    }

    /// Replaces each value by `summary` of those within `reach` corners, first along x and then along z.
    pub(super) fn filter(&mut self, reach: usize, summary: impl Fn(&[f32]) -> f32) {
        let width = self.window.size.x as usize;
        let height = self.window.size.y as usize;
        let mut line = Vec::new();
        for (lines, start, length, stride) in [(height, width, width, 1), (width, 1, height, width)] {
            for first in (0..lines).map(|line| line * start) {
                line.clear();
                line.extend(self.values[first..].iter().step_by(stride).take(length));
                for place in 0..length {
                    let near = &line[place.saturating_sub(reach)..(place + reach + 1).min(length)];
                    self.values[first + place * stride] = summary(near);
                }
            }
        }
    }

    /// Twice over, which leaves no creases.
    pub(super) fn blur(&mut self, reach: usize) {
        for _ in 0..2 * usize::from(reach > 0) {
            self.filter(reach, |near| near.iter().sum::<f32>() / near.len() as f32);
        }
    }
}

/// A bit for each column. Columns outside its window have none set.
#[derive(Clone)]
pub(super) struct Bits {
    pub(super) window: Window,
    words: Vec<u64>,
}

impl Bits {
    pub(super) fn over(bounds: Bounds) -> Self {
        let mut window = Window::over(bounds);
        // Every row starts on a word.
        window.size.x = (window.size.x as u32).next_multiple_of(u64::BITS) as i32;
        Self { window, words: vec![0; window.len() / 64] }
    }

    #[inline]
    pub(super) fn get(&self, column: IVec2) -> bool {
        self.window.index(column).is_some_and(|index| self.words[index / 64] >> (index % 64) & 1 == 1)
    }

    /// Whether any bit is set in `bounds`.
    pub(super) fn has_any_in(&self, bounds: Bounds) -> bool {
        let Window { first, size } = Window::over(bounds).within(self.window);
        let in_a_row = |z: i32| {
            let Range { start, end } = self.window.indices(&Run { z, xs: first.x..first.x + size.x });
            let mask = |word: usize| {
                u64::MAX << start.saturating_sub(64 * word) & u64::MAX >> (64 * word + 64).saturating_sub(end)
            };
            (start / 64..end.div_ceil(64)).any(|word| self.words[word] & mask(word) != 0)
        };
        size.x > 0 && (first.y..first.y + size.y).any(in_a_row)
    }

    pub(super) fn holds(&self, point: DVec2) -> bool {
        self.get(point.floor().as_ivec2())
    }

    #[inline]
    pub(super) fn set(&mut self, column: IVec2, bit: bool) {
        if let Some(index) = self.window.index(column) {
            self.set_range(index..index + 1, bit);
        }
    }

    pub(super) fn set_run(&mut self, run: &Run, bit: bool) {
        self.set_range(self.window.indices(run), bit);
    }

    pub(super) fn set_region(&mut self, shape: &Region, bit: bool) {
        for run in &shape.runs(self.window) {
            self.set_run(run, bit);
        }
    }

    pub(super) fn set_capsule(&mut self, capsule: Capsule, bit: bool) {
        // In short pieces, because a long diagonal covers little of the rectangle around it.
        let pieces = (capsule.axis.length() / 8.0).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let [from, to] = [piece, piece + 1].map(|end| capsule.axis.at(f64::from(end) / pieces));
            for column in Window::over(Bounds::new(from, to).grown(capsule.radius)).columns() {
                if capsule.distance_to(sample_point(column)) < 0.0 {
                    self.set(column, bit);
                }
            }
        }
    }

    #[inline]
    fn set_range(&mut self, Range { mut start, end }: Range<usize>, bit: bool) {
        while start < end {
            let count = (64 - start % 64).min(end - start);
            let word = &mut self.words[start / 64];
            let mask = u64::MAX >> (64 - count) << (start % 64);
            *word = if bit { *word | mask } else { *word & !mask };
            start += count;
        }
    }

    /// The stretches of one row whose bits are not set, from the west.
    pub(super) fn gaps(&self, z: i32) -> Vec<Run> {
        let words = self.window.size.x as usize / 64;
        let west = self.window.first.x;
        let mut edges = Vec::new();
        let mut before = 1;
        for (&word, x) in
            self.words[(z - self.window.first.y) as usize * words..][..words].iter().zip((west..).step_by(64))
        {
            let mut changes = word ^ (word << 1 | before);
            while changes != 0 {
                edges.push(x + changes.trailing_zeros() as i32);
                changes &= changes - 1;
            }
            before = word >> 63;
        }
        edges.push(west + self.window.size.x);
        edges.as_chunks().0.iter().map(|&[from, to]| Run { z, xs: from..to }).collect()
    }
}
