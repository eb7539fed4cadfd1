//! `noise`'s Perlin to the bit, without its branches on the gradients, and for many points at once. Neighbouring points
//! mostly share a lattice cell, so its four gradients are hashed once and the rest runs in vector instructions.

use borough_space::Rng;
use glam::{DVec2, IVec2};
use multiversion::multiversion;
use noise::permutationtable::NoiseHasher;

/// The most points that are sampled together: a row of a megachunk's lattice.
pub const BATCH: usize = 36;

struct NoiseCell {
    corner: DVec2,
    /// Each gradient is ±1 both ways. These are their signs, two bits a corner, row by row from the north-west.
    signs: u64,
}

impl NoiseCell {
    #[inline(always)]
    fn around(gradients: &Gradients, point: DVec2) -> Self {
        // `noise` puts a point that lies on a line at or below zero into the cell before.
        let [x, y] = point.to_array().map(|along| along as isize - isize::from(along <= 0.0));
        let gradient = |x: isize, y: isize| gradients.hash(&[x, y]) as u64 & 3;
        let signs = gradient(x, y) | gradient(x + 1, y) << 2 | gradient(x, y + 1) << 4 | gradient(x + 1, y + 1) << 6;
        Self { corner: DVec2::new(x as f64, y as f64), signs }
    }

    #[inline(always)]
    fn holds(&self, x: f64, y: f64) -> bool {
        (x > self.corner.x) & (x < self.corner.x + 1.0) & (y > self.corner.y) & (y < self.corner.y + 1.0)
    }

    #[inline(always)]
    fn noise(&self, x: f64, y: f64) -> f64 {
        let (x, y) = (x - self.corner.x, y - self.corner.y);
        let signed = |value: f64, bit: u32| f64::from_bits(value.to_bits() ^ self.signs >> bit << 63);
        let slope = |corner: u32, x: f64, y: f64| signed(x, 2 * corner) + signed(y, 2 * corner + 1);
        let curve = |t: f64| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let blend = |from: f64, to: f64, share: f64| to * share + from * (1.0 - share);
        let western = blend(slope(0, x, y), slope(2, x, y - 1.0), curve(y));
        let eastern = blend(slope(1, x - 1.0, y), slope(3, x - 1.0, y - 1.0), curve(y));
        (blend(western, eastern, curve(x)) * (2.0 / std::f64::consts::SQRT_2)).clamp(-1.0, 1.0)
    }
}

#[inline]
pub(super) fn at(gradients: &Gradients, point: DVec2) -> f64 {
    NoiseCell::around(gradients, point).noise(point.x, point.y)
}

/// Adds `weight` times the noise at each of the first `count` of (x, y) to its sum. The other sums mean nothing.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add(
    gradients: &Gradients,
    weight: f64,
    [xs, ys]: &[[f64; BATCH]; 2],
    count: usize,
    sums: &mut [f64; BATCH],
) {
    let mut wests = [0.0; BATCH];
    let mut norths = [0.0; BATCH];
    let mut signs = [0; BATCH];
    let mut cell = NoiseCell { corner: DVec2::NAN, signs: 0 };
    for i in 0..count.min(BATCH) {
        if !cell.holds(xs[i], ys[i]) {
            cell = NoiseCell::around(gradients, DVec2::new(xs[i], ys[i]));
        }
        wests[i] = cell.corner.x;
        norths[i] = cell.corner.y;
        signs[i] = cell.signs;
    }
    for i in 0..count.next_multiple_of(4).min(BATCH) {
        sums[i] += weight * NoiseCell { corner: DVec2::new(wests[i], norths[i]), signs: signs[i] }.noise(xs[i], ys[i]);
    }
}

/// Gradients from a hash of the whole lattice position. `noise`'s own table repeats every 256 cells.
#[derive(Clone)]
pub(super) struct Gradients(pub(super) Rng);

impl NoiseHasher for Gradients {
    #[inline]
    fn hash(&self, corner: &[isize]) -> usize {
        (self.0.at(IVec2::new(corner[0] as i32, corner[1] as i32)).bits() >> 56) as usize
    }
}

#[cfg(test)]
mod tests {
    use borough_space::{Purpose, Rng};

    use super::*;

    #[test]
    fn it_is_the_noise_crates_perlin() {
        let gradients = Gradients(Rng::new(1, Purpose::Hills));
        let mut rng = Rng::new(2, Purpose::Hills);
        for point in (0..30_000).map(|i| [rng.offset(3.0), rng.offset(5e8), rng.offset(3.0).round()][i % 3]) {
            assert_eq!(at(&gradients, point), noise::core::perlin::perlin_2d(point.to_array().into(), &gradients));
        }
    }
}
