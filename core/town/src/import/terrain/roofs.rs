//! Takes the roofs out of heights that hold them, as those from a satellite do.

use crate::import::field::Field;
use crate::import::town::MappedTown;

/// Metres between the samples that this works on, and the half-width of the widest bump, in samples.
const SPACING: f64 = 32.0;
const BUMP: usize = 4;
/// Heights hold roofs if their small bumps follow the buildings at least this closely, as a correlation; and if so many
/// samples would hardly do that by chance, in standard deviations.
const LEAST_CORRELATION: f64 = 0.15;
const LEAST_SIGNIFICANCE: f64 = 3.0;

/// A coarse cell holds the mean of its streets and its roofs. So a bump is lowered by as much as the buildings on it could
/// account for, and a hill without buildings stays. Gives the most that anything was lowered.
pub(super) fn take_out(field: &mut Field<f32>, town: &MappedTown, grain: f64) -> f32 {
    let mut roofs = Field::over(field.bounds(), SPACING, 0.0);
    for house in &town.houses {
        let height = house.parts.first().map_or(0.0, |part| part.eaves.min(60.0));
        let index = roofs.nearest(house.shape.centroid());
        roofs.values[index] += (house.shape.area() * height / (SPACING * SPACING)) as f32;
    }
    roofs.blur((grain / SPACING / 2.0).max(1.0) as usize);
    let surface = Field {
        values: roofs.window.columns().map(|corner| field.at(roofs.point(corner)) as f32).collect(),
        ..roofs.clone()
    };
    if !follows(&surface, &roofs) {
        return 0.0;
    }
    let mut bare = surface.clone();
    bare.filter(BUMP, |near| near.iter().copied().fold(f32::MAX, f32::min));
    bare.filter(BUMP, |near| near.iter().copied().fold(f32::MIN, f32::max));
    for (roof, (surface, bare)) in roofs.values.iter_mut().zip(surface.values.iter().zip(&bare.values)) {
        *roof = roof.min(surface - bare);
    }
    roofs.blur(1);
    for (index, point) in field.corners_in(field.bounds()) {
        field.values[index] -= roofs.at(point) as f32;
    }
    roofs.values.into_iter().fold(0.0, f32::max)
}

/// Whether the finest detail of the one goes with that of the other. A hill is smooth at that size, even under a town.
fn follows(surface: &Field<f32>, roofs: &Field<f32>) -> bool {
    let detail = |field: &Field<f32>| {
        let mut detail = field.clone();
        // Twice, which leaves nothing of a hill's even curve either.
        for _ in 0..2 {
            let mut smooth = detail.clone();
            smooth.blur(1);
            for (own, smooth) in detail.values.iter_mut().zip(smooth.values) {
                *own -= smooth;
            }
        }
        detail
    };
    let surface = detail(surface);
    let buildings = detail(roofs);
    let inner = roofs.corners_in(roofs.bounds().grown(-2.0 * SPACING)).map(|(index, _)| index);
    let built: Vec<usize> = inner.filter(|&index| roofs.values[index] > 0.0).collect();
    let product =
        |a: &Field<f32>, b: &Field<f32>| built.iter().map(|&it| f64::from(a.values[it] * b.values[it])).sum::<f64>();
    let both = product(&surface, &buildings);
    let own = product(&surface, &surface);
    let theirs = product(&buildings, &buildings);
    let correlation = both / (own * theirs).sqrt();
    // The bumps must also be of about the roofs' size, and not a faint echo of them.
    correlation > LEAST_CORRELATION
        && correlation * (built.len() as f64).sqrt() > LEAST_SIGNIFICANCE
        && both / theirs > 0.1
}
