//! A field sampled at the corners of a world-aligned lattice, and read anywhere between them.

use glam::{DVec2, IVec2};

use super::{Bounds, Window, indices, lerp, sample_point};
use crate::work::Budget;

/// Because the corners are multiples of the spacing, two lattices agree wherever they overlap.
#[derive(Clone, PartialEq)]
pub struct Lattice<T> {
    origin: DVec2,
    pub spacing: f64,
    pub size: IVec2,
    /// Row by row from the north-west.
    pub values: Vec<T>,
}

impl<T> std::fmt::Debug for Lattice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lattice").field("origin", &self.origin).field("size", &self.size).finish_non_exhaustive()
    }
}

impl<T> Lattice<T> {
    /// From the values at the corners of `window`, which counts in spacings and has two or more each way.
    pub fn new(window: Window, spacing: f64, values: Vec<T>) -> Self {
        Self { origin: window.first.as_dvec2() * spacing, spacing, size: window.size, values }
    }

    /// The ground between its outermost corners.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.origin, self.origin + (self.size - 1).as_dvec2() * self.spacing)
    }

    /// Its corners, counted in spacings.
    pub fn window(&self) -> Window {
        Window { first: (self.origin / self.spacing).round().as_ivec2(), size: self.size }
    }

    /// Samples a field over all of `bounds`. `row` adds its value at each of some points, for `cost` units each.
    pub async fn sample(
        bounds: Bounds,
        spacing: f64,
        cost: usize,
        row: impl Fn(&[DVec2], &mut Vec<T>),
        budget: &Budget,
    ) -> Self {
        let first = (bounds.min / spacing).floor();
        let last = (bounds.max / spacing).floor() + 1.0;
        let origin = first * spacing;
        let size = (last - first).as_ivec2() + 1;
        let mut values = Vec::with_capacity(size.element_product() as usize);
        let mut points = Vec::new();
        for z in 0..size.y {
            points.clear();
            points.extend((0..size.x).map(|x| origin + IVec2::new(x, z).as_dvec2() * spacing));
            row(&points, &mut values);
            budget.spend(cost * size.x as usize).await;
        }
        Self { origin, spacing, size, values }
    }

    /// Another field at the same corners.
    pub fn map<U>(&self, field: impl Fn(DVec2, &T) -> U) -> Lattice<U> {
        let points = indices(IVec2::ZERO, self.size - 1).map(|at| self.origin + at.as_dvec2() * self.spacing);
        let values = points.zip(&self.values).map(|(point, value)| field(point, value)).collect();
        Lattice { origin: self.origin, spacing: self.spacing, size: self.size, values }
    }

    /// The four corners around `point`, row by row, and where it lies between them. Outside, the nearest four.
    #[inline]
    pub fn around(&self, point: DVec2) -> ([&T; 4], DVec2) {
        let (cell, share) = self.cell_and_share(point);
        let first = (cell.y * self.size.x + cell.x) as usize;
        let stride = self.size.x as usize;
        ([first, first + 1, first + stride, first + stride + 1].map(|i| &self.values[i]), share)
    }

    /// One number of the field at `point`.
    #[inline]
    pub fn at(&self, point: DVec2, number: impl Fn(&T) -> f64) -> f64 {
        let (corners, share) = self.around(point);
        bilinear(corners.map(number), share)
    }

    /// The same at the [`sample_point`] of every column of a window, row by row. The bits are those of [`Lattice::at`].
    pub fn over_columns(&self, window: Window, number: impl Fn(&T) -> f64) -> Vec<f64> {
        let place_of = |x: i32, z: i32| self.cell_and_share(sample_point(window.first + IVec2::new(x, z)));
        let across: Vec<(usize, f64)> =
            (0..window.size.x).map(|x| place_of(x, 0)).map(|(cell, share)| (cell.x as usize, share.x)).collect();
        let mut values = Vec::with_capacity(window.len());
        for z in 0..window.size.y {
            let (cell, down) = place_of(0, z);
            let (north, south) = self.values[(cell.y * self.size.x) as usize..].split_at(self.size.x as usize);
            for run in across.chunk_by(|a, b| a.0 == b.0) {
                let [west, east] = [run[0].0, run[0].0 + 1].map(|x| lerp(number(&north[x]), number(&south[x]), down.y));
                values.extend(run.iter().map(|&(_, share)| lerp(west, east, share)));
            }
        }
        values
    }

    #[inline]
    fn cell_and_share(&self, point: DVec2) -> (IVec2, DVec2) {
        let place = ((point - self.origin) / self.spacing).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let cell = place.as_ivec2().min(self.size - 2);
        (cell, place - cell.as_dvec2())
    }
}

#[inline]
pub(super) fn bilinear([north_west, north_east, south_west, south_east]: [f64; 4], share: DVec2) -> f64 {
    lerp(lerp(north_west, south_west, share.y), lerp(north_east, south_east, share.y), share.x)
}

#[test]
fn a_whole_window_has_the_bits_of_its_single_columns_even_beyond_the_lattice() {
    let corners = Window { first: IVec2::new(-2, 1), size: IVec2::new(4, 3) };
    let lattice = Lattice::new(corners, 7.0, (0..12).map(|index| f64::from(index * index % 7) / 3.0).collect());
    let window = Window::over(lattice.bounds().grown(5.0));
    let singly: Vec<f64> = window.columns().map(|column| lattice.at(sample_point(column), |&it| it)).collect();
    assert_eq!(lattice.over_columns(window, |&it| it), singly);
}
