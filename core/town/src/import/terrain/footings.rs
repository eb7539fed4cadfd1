//! A city model gives the altitude of each building's ground. The land is brought to meet those.

use std::collections::BTreeMap;

use borough_space::smoothstep;
use glam::{DVec2, DVec4, Vec3};

use crate::basemap::House;
use crate::import::Findings;
use crate::import::field::Field;

/// A building whose ground lies more metres than this from the land's is set on the land.
const ADRIFT: f64 = 3.0;

/// Fills a field with smooth land through some points, each of which has an altitude.
pub(super) fn guess_between(field: &mut Field<f32>, known: &[(DVec2, f32)]) {
    /// Metres between the altitudes that are worked out. The points within one such square count as one.
    const SPACING: f64 = 256.0;
    let mut squares = BTreeMap::<[i32; 2], DVec4>::new();
    for &(point, altitude) in known {
        *squares.entry((point / SPACING).floor().as_ivec2().to_array()).or_default() +=
            point.extend(altitude.into()).extend(1.0);
    }
    let means: Vec<(DVec2, f64)> =
        squares.values().map(|sum| (DVec2::new(sum.x, sum.y) / sum.w, sum.z / sum.w)).collect();
    let mut coarse = Field::over(field.bounds(), SPACING, 0.0);
    for (index, point) in coarse.corners_in(coarse.bounds()) {
        let weighted = means.iter().map(|&(at, altitude)| {
            let squared = at.distance_squared(point) + SPACING * SPACING;
            DVec2::new(altitude, 1.0) / (squared * squared)
        });
        let sum: DVec2 = weighted.sum();
        coarse.values[index] = (sum.x / sum.y) as f32;
    }
    for (index, point) in field.corners_in(field.bounds()) {
        field.values[index] = coarse.at(point) as f32;
    }
}

/// The metres by which a building's ground lies over the lowest land along its walls.
fn gap(house: &House, land: &Field<f32>) -> Option<f64> {
    Some(
        house.massed.surveyed_level?
            - house.shape.outline().iter().map(|&corner| land.at(corner)).fold(f64::MAX, f64::min),
    )
}

/// A survey and a file of heights may count from different seas, or a model from none. The model is then moved.
pub(super) fn align(houses: &mut [House], land: &Field<f32>, findings: &mut Findings) {
    /// In metres. Less may be the error of coarse heights.
    const OTHER_DATUM: f64 = 12.0;
    let mut gaps: Vec<f64> = houses.iter().filter_map(|house| gap(house, land)).collect();
    gaps.sort_by(f64::total_cmp);
    let Some(usual) = gaps.get(gaps.len() / 2).copied().filter(|gap| gap.abs() > OTHER_DATUM) else { return };
    for altitude in houses.iter_mut().flat_map(|house| &mut house.massed.surveyed_level) {
        *altitude -= usual;
    }
    let side = if usual > 0.0 { "above" } else { "below" };
    findings.warnings.push(format!(
        "the surveyed buildings lie about {:.0} m {side} the heights, and are moved onto them",
        usual.abs()
    ));
}

/// Bends the land to the ground of each surveyed building. The nearer one is, the more say it has.
pub(super) fn meet(land: &mut Field<f32>, houses: &[House]) {
    /// Metres from a wall at which the land is its own again.
    const REACH: f64 = 80.0;
    // For each corner: the weighted sum of the metres that it is to rise, those weights, and how far it is to follow them.
    let mut pulls: Vec<Vec3> = Vec::new();
    for (house, altitude) in houses.iter().filter_map(|house| Some((house, house.massed.surveyed_level?))) {
        pulls.resize(land.values.len(), Vec3::ZERO);
        let outline = house.shape.simplified(2.0);
        for (index, point) in land.corners_in(house.shape.bounds().grown(REACH)) {
            let away = (-outline.depth(point) - land.spacing).max(0.0);
            let share = 1.0 - smoothstep(0.0, REACH - land.spacing, away) as f32;
            let weight = share / (1.0 + (away * away) as f32);
            let pull = &mut pulls[index];
            *pull =
                Vec3::new(pull.x + weight * (altitude as f32 - land.values[index]), pull.y + weight, pull.z.max(share));
        }
    }
    for (height, pull) in land.values.iter_mut().zip(pulls).filter(|(_, pull)| pull.y > 0.0) {
        *height += pull.x / pull.y * pull.z;
    }
}

/// Turns the altitude of each surveyed building into a y. One that the land does not meet loses it.
pub(super) fn settle(houses: &mut [House], land: &Field<f32>, datum: i32) {
    for house in houses {
        let is_met = gap(house, land).is_some_and(|gap| gap.abs() < ADRIFT);
        house.massed.surveyed_level = house.massed.surveyed_level.filter(|_| is_met).map(|it| it - f64::from(datum));
    }
}
