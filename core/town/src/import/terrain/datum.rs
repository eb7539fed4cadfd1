//! From altitudes to the y of a world that has a sea and a ceiling.

use super::waters::Waters;
use crate::basemap::SEA_LEVEL;
use crate::import::Findings;
use crate::import::field::Field;

/// The y of a level town, and of any town's lowest land: a quay's height above the sea.
pub(super) const LOWEST_LAND: f32 = SEA_LEVEL as f32 + 2.0;
/// Land above the first height is pressed together, where it would otherwise pass the second.
const PRESSED_FROM: f32 = 330.0;
const HIGHEST_LAND: f32 = 480.0;

/// A sea lies at the world's own sea level, unless land behind a dyke lies lower. Otherwise the lowest land lies just above that.
pub(super) fn of(altitudes: &Field<f32>, waters: &Waters) -> i32 {
    /// A polder is more than this share of the land, and lies more than this many metres below the sea.
    const LEAST_SHARE: f64 = 0.02;
    const BELOW_THE_SEA: f32 = 1.0;
    let land =
        || (0..altitudes.values.len()).filter(|&index| !waters.is_sea(index)).map(|index| altitudes.values[index]);
    let has_polders =
        land().filter(|&altitude| altitude < -BELOW_THE_SEA).count() as f64 > LEAST_SHARE * land().count() as f64;
    if waters.has_sea() && !has_polders {
        -SEA_LEVEL
    } else {
        (land().fold(f32::MAX, f32::min) - LOWEST_LAND).floor() as i32
    }
}

pub(super) fn as_y(altitudes: &Field<f32>, datum: i32) -> Field<f32> {
    altitudes.map(|altitude| (altitude - datum as f32).max(LOWEST_LAND))
}

pub(super) fn highest(heights: &Field<f32>) -> f32 {
    heights.values.iter().copied().fold(0.0, f32::max)
}

/// `highest` is the greatest y in the whole town.
pub(super) fn press_under_the_ceiling(heights: &mut Field<f32>, highest: f32, datum: i32, findings: &mut Findings) {
    if highest > HIGHEST_LAND {
        let share = (HIGHEST_LAND - PRESSED_FROM) / (highest - PRESSED_FROM);
        for height in &mut heights.values {
            *height = height.min(PRESSED_FROM + (*height - PRESSED_FROM) * share);
        }
        let altitude = |y: f32| y as i32 + datum;
        findings.warnings.push(format!(
            "the land rises to {} m, past the top of the world; all above {} m is built lower, to end at {} m, and figures use the true heights",
            altitude(highest),
            altitude(PRESSED_FROM),
            altitude(HIGHEST_LAND)
        ));
    }
}
