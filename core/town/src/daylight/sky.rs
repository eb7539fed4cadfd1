//! The CIE overcast sky, as an upright wall sees it.

use std::f64::consts::{FRAC_PI_4, PI};
use std::sync::LazyLock;

use glam::Vec2;

/// The view from a wall is cut into so many upright slices, and each of those into so many bands. Every piece gives the
/// wall the same light. With fewer slices, over 1% of windows miss their true value by half a point.
pub const SLICES: usize = 96;
pub const BANDS: u32 = u128::BITS;
/// The units in which an open slice's light is counted. Whole numbers add up alike in any order.
const FULL_LIGHT: f32 = 65_536.0;
/// The integral of (1 + 2 sin a) cos² a over all altitudes a.
const WHOLE_INTEGRAL: f64 = FRAC_PI_4 + 2.0 / 3.0;
/// The steps of [`SHARES_ABOVE`].
const STEPS: usize = 512;

/// The share of a slice's light that comes from above a slope t, by t ÷ (1 + t).
static SHARES_ABOVE: LazyLock<[f32; STEPS + 2]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let place = (step as f64 / STEPS as f64).min(1.0);
        let altitude = libm::atan2(place, 1.0 - place);
        let (sine, cosine) = libm::sincos(altitude);
        let below = (altitude + sine * cosine) / 2.0 + (1.0 - cosine * cosine * cosine) * 2.0 / 3.0;
        (1.0 - below / WHOLE_INTEGRAL).max(0.0) as f32
    })
});

#[inline]
fn share_above(slope: f32) -> f32 {
    let place = STEPS as f32 * (1.0 - 1.0 / (1.0 + slope.max(0.0)));
    let shares = &*SHARES_ABOVE;
    let step = (place as usize).min(STEPS);
    shares[step] + (shares[step + 1] - shares[step]) * (place - step as f32)
}

/// The bands whose middles lie under a slope, as bits from the horizon up.
#[inline]
fn bands_under(slope: f32) -> u128 {
    u128::MAX.checked_shl(SkySlice::band_at(slope)).map_or(u128::MAX, |above| !above)
}

/// The direction at so many slices from the left of a wall: along its normal, and to the right of that.
pub fn slice_edge(slices: f32) -> Vec2 {
    let right = 2.0 * slices / SLICES as f32 - 1.0;
    Vec2::new((1.0 - right * right).max(0.0).sqrt(), right)
}

/// The vertical sky component in per cent, from the sum of [`SkySlice::light`] over all slices.
pub fn vsc_of(light: i32) -> f64 {
    /// That of a wall in the open. Level ground gets 7π ÷ 9.
    const OPEN: f64 = 100.0 * (2.0 / 3.0 * WHOLE_INTEGRAL) / (7.0 * PI / 9.0);
    OPEN * f64::from(light) / (f64::from(FULL_LIGHT) * SLICES as f64)
}

/// What one window sees in one slice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkySlice {
    /// The rise for each metre of the skyline. All under it is hidden.
    pub slope: f32,
    /// The bands that overhangs hide, as bits from the horizon up.
    pub overhung: u128,
}

impl SkySlice {
    /// How many bands lie under a slope.
    #[inline]
    pub fn band_at(slope: f32) -> u32 {
        ((1.0 - share_above(slope)) * BANDS as f32 + 0.5) as u32
    }

    #[inline]
    pub(super) fn hide_between(&mut self, lowest: f32, highest: f32) {
        self.overhung |= bands_under(highest) & !bands_under(lowest);
    }

    /// The bands in which the sky shows, as bits from the horizon up.
    pub fn open_bands(self) -> u128 {
        !(self.overhung | bands_under(self.slope))
    }

    /// See [`vsc_of`].
    #[inline]
    pub fn light(self) -> i32 {
        let mut share = share_above(self.slope);
        if self.overhung != 0 {
            share -= (self.overhung & !bands_under(self.slope)).count_ones() as f32 / BANDS as f32;
        }
        (share.max(0.0) * FULL_LIGHT) as i32
    }
}

/// One slice of the view from some windows that lie above each other, while it is followed.
pub(super) struct Ray<'a> {
    pub(super) from: Vec2,
    /// A unit vector.
    pub(super) way: Vec2,
    /// The y of each window, and what that one sees so far.
    pub(super) ys: &'a [f32],
    pub(super) slices: &'a mut [SkySlice],
}

impl Ray<'_> {
    /// At a distance and beyond it, nothing under this y is seen from any of the windows.
    #[inline]
    pub(super) fn lowest_seen(&self, distance: f32) -> f32 {
        let seen = self.ys.iter().zip(&*self.slices).map(|(y, slice)| y + slice.slope * distance);
        seen.fold(f32::MAX, |lowest, y| if y < lowest { y } else { lowest })
    }

    /// Takes in something that stands on the ground at a distance, and reaches up to `top`.
    #[inline]
    pub(super) fn block(&mut self, distance: f32, top: f32) {
        let per_metre = 1.0 / distance;
        for (y, slice) in self.ys.iter().zip(&mut *self.slices) {
            let slope = (top - y) * per_metre;
            slice.slope = if slope > slice.slope { slope } else { slice.slope };
        }
    }
}
