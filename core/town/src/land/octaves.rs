//! Sums of gradient noise that never repeat.

use borough_space::{Purpose, Rng};
use glam::DVec2;
use noise::core::simplex::simplex_2d;

use super::perlin;
use super::perlin::{BATCH, Gradients};
use crate::scenario::Noise;

/// The ratio of one octave's wavelength to the next one's. Not quite 2, so that their lattices never line up.
const LACUNARITY: f64 = 2.03;
/// The ratio of one octave's height to the one before. Below 1 / [`LACUNARITY`], so that fine octaves add less slope.
const GAIN: f64 = 0.45;
/// Brings the spread of `noise`'s simplex to that of its Perlin, so that either gives the same relief.
const SIMPLEX_SCALE: f64 = 1.25;

#[derive(Clone)]
struct Octave {
    gradients: Gradients,
    /// Scales metres to lattice cells and turns the lattice, which hides its axes.
    turn: DVec2,
    shift: DVec2,
    weight: f64,
}

/// A smooth field over the whole world, within about ±1.
#[derive(Clone)]
pub(super) struct Octaves {
    noise: Noise,
    octaves: Vec<Octave>,
}

impl Octaves {
    pub(super) fn new(seed: u64, purpose: Purpose, noise: Noise, wavelength: f64, count: i32) -> Self {
        /// Lattice cells are counted in `isize`, which has 32 bits in a browser: 10⁹ m must not overflow it.
        const FINEST_WAVELENGTH: f64 = 2.0;
        let mut wavelength = wavelength;
        let mut weight = 1.0;
        let octave = |index: i32| {
            let mut rng = Rng::new(seed, purpose).with(index as u64);
            let turn = DVec2::from_angle(rng.between(0.0, std::f64::consts::TAU)) / wavelength.max(FINEST_WAVELENGTH);
            let octave = Octave { turn, shift: rng.offset(1.0), gradients: Gradients(rng), weight };
            wavelength /= LACUNARITY;
            weight *= GAIN;
            octave
        };
        Self { noise, octaves: (0..count).map(octave).collect() }
    }

    #[inline]
    pub(super) fn at(&self, point: DVec2) -> f64 {
        self.octaves.iter().map(|octave| octave.weight * self.sample(octave, point)).sum()
    }

    /// The same as [`Octaves::at`] for each of `points`, and quicker the nearer each is to the last.
    pub(super) fn along(&self, points: &[DVec2]) -> [f64; BATCH] {
        let mut sums = [0.0; BATCH];
        let count = points.len();
        if self.noise == Noise::Simplex {
            for (sum, &point) in sums.iter_mut().zip(points) {
                *sum = self.at(point);
            }
            return sums;
        }
        let mut places = [[0.0; BATCH]; 2];
        for octave in &self.octaves {
            let [xs, ys] = &mut places;
            for ((x, y), &point) in xs.iter_mut().zip(ys).zip(points) {
                (*x, *y) = (octave.turn.rotate(point) + octave.shift).into();
            }
            perlin::add(&octave.gradients, octave.weight, &places, count, &mut sums);
        }
        sums
    }

    /// One octave alone, before it is weighted.
    pub(super) fn octave(&self, index: usize, point: DVec2) -> Option<f64> {
        self.octaves.get(index).map(|octave| self.sample(octave, point))
    }

    pub(super) fn count(&self) -> usize {
        self.octaves.len()
    }

    #[inline]
    fn sample(&self, octave: &Octave, point: DVec2) -> f64 {
        let cell = octave.turn.rotate(point) + octave.shift;
        match self.noise {
            Noise::Perlin => perlin::at(&octave.gradients, cell),
            Noise::Simplex => simplex_2d(cell.to_array().into(), &octave.gradients).0 * SIMPLEX_SCALE,
        }
    }
}
