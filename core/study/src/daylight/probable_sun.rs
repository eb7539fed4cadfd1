//! The share of a year's probable sunlight hours that comes from each piece of the sky.
//!
//! BRE's own table is not public. Here each moment of the sun counts by the chance that no cloud is in its way, which falls
//! with the length of its path through the air.

use std::f32::consts::TAU;

use borough_town::daylight::{BANDS, SLICES, SkySlice, slice_edge};
use borough_town::land::Moment;
use borough_town::scenario::Scenario;
use glam::{DVec2, Vec3Swizzles};

/// The steps all around.
const BEARINGS: usize = 360;
/// The units in which all of a year's sun is counted.
const WHOLE_YEAR: f64 = 60_000.0;
/// The sun at an altitude a counts exp(−`HAZE` ÷ sin a). With this, London's winter has 30% of its year.
const HAZE: f64 = 0.2;
/// The days of the year on which the two equinoxes fall.
const EQUINOXES: [u32; 2] = [80, 264];

/// So many units of sun in the whole year, and in its winter half.
pub(super) type Hours = [i32; 2];

pub(super) struct ProbableSun {
    /// Toward the equator.
    noon: DVec2,
    /// For each step around and each band: the sun that is before that step, and in that band or above it.
    sums: Vec<[[u16; 2]; BANDS as usize + 1]>,
    /// The radians from a wall's normal to each edge of a slice.
    edges: [f32; SLICES + 1],
}

impl ProbableSun {
    pub(super) fn of(scenario: &Scenario) -> Self {
        let is_north = scenario.sun_latitude() >= 0.0;
        let mut pieces = vec![[DVec2::ZERO; BANDS as usize + 1]; BEARINGS + 1];
        let mut total = 0.0;
        for (day, minute) in (2..365).step_by(4).flat_map(|day| (0..24 * 60).step_by(6).map(move |it| (day, it))) {
            let sun = scenario.sun(Moment { day, hour: f64::from(minute + day % 6) / 60.0 });
            if sun.y > 0.0 {
                let weight = libm::exp(-HAZE / sun.y);
                let is_winter = (EQUINOXES[0]..EQUINOXES[1]).contains(&day) != is_north;
                let step = (libm::atan2(sun.z, sun.x).to_degrees() + 360.0) as usize % BEARINGS;
                let band = SkySlice::band_at((sun.y / sun.xz().length()) as f32).min(BANDS - 1);
                pieces[step + 1][band as usize] += DVec2::new(1.0, is_winter.into()) * weight;
                total += weight;
            }
        }
        let mut before = [DVec2::ZERO; BANDS as usize + 1];
        let add_up = |step: &[DVec2; BANDS as usize + 1]| {
            let mut above = DVec2::ZERO;
            for (sum, own) in before.iter_mut().zip(step).rev() {
                above += own;
                *sum += above;
            }
            before.map(|sum| (sum * WHOLE_YEAR / total).round().as_u16vec2().to_array())
        };
        Self {
            noon: if is_north { DVec2::Y } else { DVec2::NEG_Y },
            sums: pieces.iter().map(add_up).collect(),
            edges: std::array::from_fn(|edge| slice_edge(edge as f32)).map(|way| libm::atan2f(way.y, way.x)),
        }
    }

    /// Whether a wall faces within 90° of the equator, as those do that are tested.
    pub(super) fn is_faced_by(&self, outward: DVec2) -> bool {
        outward.dot(self.noon) >= 0.0
    }

    /// In one slice of the view from a wall, whose normal has an `angle` in radians from x toward z.
    #[inline]
    pub(super) fn in_slice(&self, angle: f32, slice: usize, seen: SkySlice) -> Hours {
        let step = |edge: usize| (((angle + self.edges[edge]) / TAU + 1.0) * BEARINGS as f32 + 0.5) as usize % BEARINGS;
        let first = step(slice);
        let last = step(slice + 1);
        let above = |band: u32| {
            let before = |step: usize| glam::U16Vec2::from(self.sums[step][band as usize]).as_ivec2();
            before(last) - before(first) + if last < first { before(BEARINGS) } else { glam::IVec2::ZERO }
        };
        if seen.overhung == 0 {
            return above(SkySlice::band_at(seen.slope)).into();
        }
        let mut open = seen.open_bands();
        let mut hours = glam::IVec2::ZERO;
        while open != 0 {
            let lowest = open.trailing_zeros();
            let end = lowest + (open >> lowest).trailing_ones();
            hours += above(lowest) - above(end);
            open &= u128::MAX.checked_shl(end).unwrap_or(0);
        }
        hours.into()
    }
}

/// As per cent of a year's sun on open ground.
pub(super) fn per_cent(hours: Hours) -> [f64; 2] {
    hours.map(|units| 100.0 * f64::from(units.max(0)) / WHOLE_YEAR)
}
