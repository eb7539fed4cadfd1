//! A field sampled at the corners of a world-aligned lattice, and read anywhere between them.

use glam::{DVec2, IVec2};

use super::{Bounds, Window, indices, lerp};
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
        let place = ((point - self.origin) / self.spacing).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let cell = place.as_ivec2().min(self.size - 2);
        let first = (cell.y * self.size.x + cell.x) as usize;
        let stride = self.size.x as usize;
        ([first, first + 1, first + stride, first + stride + 1].map(|i| &self.values[i]), place - cell.as_dvec2())
    }

    /// One number of the field at `point`.
    #[inline]
    pub fn at(&self, point: DVec2, number: impl Fn(&T) -> f64) -> f64 {
        let (corners, share) = self.around(point);
        bilinear(corners.map(number), share)
    }
}

#[inline]
pub(super) fn bilinear([north_west, north_east, south_west, south_east]: [f64; 4], share: DVec2) -> f64 {
    lerp(lerp(north_west, south_west, share.y), lerp(north_east, south_east, share.y), share.x)
}
