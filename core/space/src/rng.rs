//! Randomness as a hash of seed, purpose and position. Nothing is shared between two places, so the order in which
//! they are generated cannot matter.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2};

/// What a random choice is for. Two purposes never correlate. The numbers are part of every world: add, never change.
#[derive(Clone, Copy)]
pub enum Purpose {
    Hills = 1,
    Continents = 2,
    Ranges = 3,
    Ridges = 4,
    Rivers = 5,
    Climate = 6,
    Woods = 7,
    Sites = 8,
    Cities = 9,
    Streets = 10,
    Lots = 11,
    Amenities = 12,
    Parks = 13,
    Houses = 14,
    Plants = 15,
    Fields = 16,
    Ids = 17,
    Textures = 18,
    Shuffle = 19,
    Names = 20,
    Landmarks = 21,
    Drawings = 22,
    Fittings = 23,
    Walkers = 24,
    Traffic = 25,
    Roofs = 26,
    Paints = 27,
    Foliage = 28,
    Search = 29,
}

/// A position in a tree of hashes. [`Rng::at`] and [`Rng::with`] branch; the other methods draw and move on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rng(u64);

/// 2⁶⁴ divided by the golden ratio: successive multiples are spread as evenly as can be.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Rng {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(seed).with(purpose as u64)
    }

    #[inline]
    pub fn with(self, index: u64) -> Self {
        Self(scramble(self.0.wrapping_add(GOLDEN) ^ index.wrapping_mul(GOLDEN)))
    }

    #[inline]
    pub fn at(self, place: IVec2) -> Self {
        self.with(u64::from(place.x as u32) << 32 | u64::from(place.y as u32))
    }

    /// The hash itself, without drawing.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// Uniform in `0..1`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        (scramble(self.0) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start() + (self.unit() * f64::from(range.end() - range.start() + 1)) as i32
    }

    pub fn happens(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A point of the square that reaches `reach` from the origin along each axis.
    pub fn offset(&mut self, reach: f64) -> DVec2 {
        DVec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f64) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.whole(0..=last as i32) as usize);
        }
    }
}

/// SplitMix64's finaliser: each input bit flips about half of the output bits.
#[inline]
fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
