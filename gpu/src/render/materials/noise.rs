//! Noise that repeats with a pattern.

use borough_core::space::{Purpose, Rng};
use glam::{FloatExt, IVec2};

/// Texels along the side of a pattern.
pub(super) const SIDE: i32 = 256;

/// A number for each texel, from about -1 to 1. Any place may be asked for, as it repeats.
pub(super) struct NoiseMap(Vec<f32>);

/// Patterns share these, each from its own offset.
pub(super) struct Fields {
    /// A new number in every texel.
    pub(super) speckle: NoiseMap,
    /// Blots of about 3 texels, of 16, and of every size from 64 down.
    pub(super) fine: NoiseMap,
    pub(super) blots: NoiseMap,
    pub(super) clouds: NoiseMap,
}

impl NoiseMap {
    pub(super) fn of(value: impl Fn(IVec2) -> f32) -> Self {
        Self((0..SIDE * SIDE).map(|index| value(IVec2::new(index % SIDE, index / SIDE))).collect())
    }

    #[inline]
    pub(super) fn at(&self, IVec2 { x, y }: IVec2) -> f32 {
        self.0[((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize]
    }

    pub(super) fn mean(&self) -> f32 {
        self.0.iter().sum::<f32>() / self.0.len() as f32
    }

    /// Runs smoothly between its own numbers, which are set so many texels apart.
    fn enlarged(&self, pitch: i32) -> Self {
        let eased = |along: i32| {
            let share = (along % pitch) as f32 / pitch as f32;
            share * share * (3.0 - 2.0 * share)
        };
        Self::of(|texel| {
            let corner = |x: i32, y: i32| self.at((texel / pitch + IVec2::new(x, y)) % (SIDE / pitch) + 3 * pitch);
            let row = |y: i32| corner(0, y).lerp(corner(1, y), eased(texel.x));
            row(0).lerp(row(1), eased(texel.y))
        })
    }
}

impl Fields {
    pub(super) fn new() -> Self {
        let speckle = NoiseMap::of(|texel| Rng::new(0, Purpose::Textures).at(texel).between(-1.0, 1.0) as f32);
        let [of_2, of_4, of_8, of_16, of_32, of_64] = [2, 4, 8, 16, 32, 64].map(|pitch| speckle.enlarged(pitch));
        let blots = NoiseMap::of(|at| 0.7 * of_16.at(at) + 0.4 * of_8.at(at + 3) + 0.2 * of_4.at(at + 1));
        Self {
            fine: NoiseMap::of(|at| 0.6 * of_2.at(at) + 0.7 * of_4.at(at + 1)),
            clouds: NoiseMap::of(|at| 0.55 * of_64.at(at) + 0.5 * of_32.at(at + 11) + 0.42 * blots.at(at + 5)),
            blots,
            speckle,
        }
    }
}
