//! Quick ways through rows of bits.

use bytemuck::cast;
use wide::{i16x16, u8x16, u16x8};

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// A bit for each row that has any.
#[inline(always)]
pub(super) fn filled(rows: [u16; 16]) -> u16 {
    !cast::<_, i16x16>(rows).simd_eq(i16x16::splat(0)).to_bitmask() as u16
}

/// Turns up to eight rows of bits on their side: for each of the 16 places, its bit of every row, the first lowest.
#[inline(always)]
pub(super) fn columns<const ROWS: usize>(rows: [u16; ROWS]) -> [u16; 16] {
    // A row that is copied into every pair of bytes has places 0 to 7 in the first of each, and 8 to 15 in the second.
    let places: u8x16 = cast([0, 1, 2, 3, 4, 5, 6, 7].map(|place| 0x0101u16 << place));
    let has = |row: u16| (cast::<_, u8x16>(u16x8::splat(row)) & places).simd_eq(places);
    let pairs: u16x8 = cast(rows.into_iter().rfold(u8x16::splat(0), |bytes, row| bytes + bytes - has(row)));
    cast([pairs & u16x8::splat(0xff), pairs >> 8u32])
}

/// A section's blocks.
const PLACES: usize = 4096;

/// A list of places in a section, which one loop can then run through without a surprise.
pub(super) struct Places {
    /// With room for the last four to overshoot.
    list: [u16; PLACES + 4],
    count: usize,
}

impl Default for Places {
    fn default() -> Self {
        Self { list: [0; _], count: 0 }
    }
}

impl Places {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds the place of each of 256 bits that is set, counted from `first`.
    #[inline(always)]
    pub(super) fn extend(&mut self, first: usize, bits: [u16; 16]) {
        for (index, mut word) in cast::<_, [u64; 4]>(bits).into_iter().enumerate() {
            let mut next = self.count;
            self.count += word.count_ones() as usize;
            // Always four at a time, so that most words take the same branches. The next word overwrites the excess.
            loop {
                for slot in &mut self.list[next.min(PLACES)..][..4] {
                    *slot = (first + index * 64) as u16 + word.trailing_zeros() as u16;
                    word &= word.wrapping_sub(1);
                }
                next += 4;
                if word == 0 {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.list[..self.count].iter().map(|&place| usize::from(place) % PLACES)
    }
}
