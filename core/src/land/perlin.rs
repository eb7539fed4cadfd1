//! `noise`'s Perlin to the bit, without its branches on the gradients, and for many points at once. Neighbouring points
//! mostly share a lattice cell, so its four gradients are hashed once and the rest runs in vector instructions.

use glam::{DVec2, IVec2};
use multiversion::multiversion;
use noise::permutationtable::NoiseHasher;

use crate::space::Chance;

struct Cell {
    corner: DVec2,
    /// Row by row from the north-west.
    gradients: [DVec2; 4],
}

impl Cell {
    #[inline(always)]
    fn around(gradients: &Gradients, point: DVec2) -> Self {
        // `noise` puts a point that lies on a line at or below zero into the cell before.
        let [x, y] = point.to_array().map(|along| along as isize - isize::from(along <= 0.0));
        let gradient = |x: isize, y: isize| {
            let bits = gradients.hash(&[x, y]) as i32;
            DVec2::new((1 - (bits << 1 & 2)).into(), (1 - (bits & 2)).into())
        };
        let gradients = [gradient(x, y), gradient(x + 1, y), gradient(x, y + 1), gradient(x + 1, y + 1)];
        Self { corner: DVec2::new(x as f64, y as f64), gradients }
    }

    #[inline(always)]
    fn holds(&self, x: f64, y: f64) -> bool {
        (x > self.corner.x) & (x < self.corner.x + 1.0) & (y > self.corner.y) & (y < self.corner.y + 1.0)
    }

    #[inline(always)]
    fn noise(&self, x: f64, y: f64) -> f64 {
        let (x, y) = (x - self.corner.x, y - self.corner.y);
        let slope = |corner: usize, x: f64, y: f64| self.gradients[corner].x * x + self.gradients[corner].y * y;
        let curve = |t: f64| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let blend = |from: f64, to: f64, share: f64| to * share + from * (1.0 - share);
        let western = blend(slope(0, x, y), slope(2, x, y - 1.0), curve(y));
        let eastern = blend(slope(1, x - 1.0, y), slope(3, x - 1.0, y - 1.0), curve(y));
        (blend(western, eastern, curve(x)) * (2.0 / std::f64::consts::SQRT_2)).clamp(-1.0, 1.0)
    }
}

#[inline]
pub(super) fn at(gradients: &Gradients, point: DVec2) -> f64 {
    Cell::around(gradients, point).noise(point.x, point.y)
}

/// Adds `weight` times the noise at each (x, y) to its sum.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add(gradients: &Gradients, weight: f64, xs: &[f64], ys: &[f64], sums: &mut [f64]) {
    let mut start = 0;
    while start < sums.len() {
        let cell = Cell::around(gradients, DVec2::new(xs[start], ys[start]));
        let end = (start + 1..sums.len()).find(|&i| !cell.holds(xs[i], ys[i])).unwrap_or(sums.len());
        for ((sum, &x), &y) in sums[start..end].iter_mut().zip(&xs[start..end]).zip(&ys[start..end]) {
            *sum += weight * cell.noise(x, y);
        }
        start = end;
    }
}

/// Gradients from a hash of the whole lattice position. `noise`'s own table repeats every 256 cells.
pub(super) struct Gradients(pub(super) Chance);

impl NoiseHasher for Gradients {
    #[inline]
    fn hash(&self, corner: &[isize]) -> usize {
        (self.0.at(IVec2::new(corner[0] as i32, corner[1] as i32)).bits() >> 56) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::{Chance, Purpose};

    #[test]
    fn it_is_the_noise_crates_perlin() {
        let (gradients, mut chance) = (Gradients(Chance::new(1, Purpose::Hills)), Chance::new(2, Purpose::Hills));
        for point in (0..30_000).map(|i| [chance.offset(3.0), chance.offset(5e8), chance.offset(3.0).round()][i % 3]) {
            assert_eq!(at(&gradients, point), noise::core::perlin::perlin_2d(point.to_array().into(), &gradients));
        }
    }
}
