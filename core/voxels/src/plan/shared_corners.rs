//! The corners at which four columns of smooth ground meet in one point. Nearly all corners are such, so they are found four at a
//! time with vector instructions. [`smoothing`](super::smoothing) has the same rules for one corner, and does the rest.

use borough_space::CHUNK_SIDE;
use borough_town::ground::SIDE;
use wide::f32x4;

use crate::blocks::Surface;

/// In metres: the greatest rise from a column to the next that becomes a slope, off the ways and beside them.
pub(super) const STEEPEST: [f32; 2] = [1.4, 0.9];
/// The most metres by which a bank may lift or lower the edge of a way.
pub(super) const WARP: f32 = 0.12;

/// The corners along a chunk's side, and the same with room for whole vectors.
const CORNERS: usize = CHUNK_SIDE as usize + 1;
const PADDED: usize = CORNERS.next_multiple_of(4);
const ROW: usize = SIDE as usize;

/// The height of each corner of a chunk, by z and x. It is 0 where the four columns do not share one.
pub(super) type SharedCorners = [[f32; PADDED]; CORNERS];

/// The columns of a sheet that have exactly one surface.
pub(super) struct PlainGround {
    /// 0 for any other column.
    heights: Vec<f32>,
    /// 1 on a way, and else 0.
    routes: Vec<f32>,
}

/// Four columns side by side.
#[derive(Clone, Copy)]
struct Four {
    heights: f32x4,
    /// In half blocks.
    tops: f32x4,
    routes: f32x4,
}

impl PlainGround {
    pub(super) fn none() -> Self {
        Self { heights: vec![0.0; ROW * ROW], routes: vec![0.0; ROW * ROW] }
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, height: f32, is_route: bool) {
        self.heights[index] = height;
        self.routes[index] = is_route.into();
    }

    /// `first` is the index of the chunk's north-west column.
    pub(super) fn corners_of(&self, first: usize) -> SharedCorners {
        let mut corners = [[0.0; PADDED]; CORNERS];
        for (z, row) in corners.iter_mut().enumerate() {
            for (four, x) in row.as_chunks_mut().0.iter_mut().zip((0..).step_by(4)) {
                let south_east = first + z * ROW + x;
                let around = [south_east - ROW - 1, south_east - ROW, south_east, south_east - 1];
                *four = shared_heights(around.map(|index| self.four_from(index))).to_array();
            }
        }
        corners
    }

    #[inline(always)]
    fn four_from(&self, index: usize) -> Four {
        let load = |values: &[f32]| f32x4::from(*values[index..].first_chunk::<4>().expect("the apron is wide enough"));
        let heights = load(&self.heights);
        Four { heights, tops: whole(heights * 2.0 + 0.5), routes: load(&self.routes) }
    }
}

/// From the columns in order around each corner.
#[inline(always)]
fn shared_heights([a, b, c, d]: [Four; 4]) -> f32x4 {
    let is_plain = a.heights.fast_min(b.heights).fast_min(c.heights.fast_min(d.heights)).simd_gt(f32x4::ZERO);
    let joins = meet(a, b) + meet(b, c) + meet(c, d) + meet(d, a);

    // These sums are whole numbers under 2²⁴, so they are exact.
    let unit = Surface::UNIT as f32;
    let mut sum = f32x4::ZERO;
    let mut sum_of_ways = f32x4::ZERO;
    let mut ways = f32x4::ZERO;
    for four in [a, b, c, d] {
        let units = whole(four.heights * unit);
        sum += units;
        sum_of_ways += units * four.routes;
        ways += four.routes;
    }
    let mean = whole(sum / 4.0) / unit;
    let mean_of_ways = whole(sum_of_ways / ways.fast_max(f32x4::ONE)) / unit;
    let near_the_ways = mean.fast_max(mean_of_ways - WARP).fast_min(mean_of_ways + WARP);
    ways.simd_gt(f32x4::ZERO).select(near_the_ways, mean) & is_plain & joins.simd_ge(f32x4::splat(3.0))
}

/// 1 where two columns can be walked between, and else 0.
#[inline(always)]
fn meet(one: Four, other: Four) -> f32x4 {
    let ways = one.routes + other.routes;
    let steepest = ways.simd_gt(f32x4::ZERO).select(f32x4::splat(STEEPEST[1]), f32x4::splat(STEEPEST[0]));
    let is_a_slope = (one.heights - other.heights).abs().simd_lt(steepest) & ways.simd_lt(f32x4::splat(2.0));
    ((one.tops - other.tops).abs().simd_le(f32x4::ONE) | is_a_slope) & f32x4::ONE
}

/// Rounds toward zero.
#[inline(always)]
fn whole(values: f32x4) -> f32x4 {
    values.fast_trunc_int().round_float()
}
