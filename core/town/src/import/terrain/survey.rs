//! Brings tiles of heights onto the town's lattice, fills their voids, and takes the roofs out of them.

use std::collections::VecDeque;

use borough_space::document::InputError;
use glam::DVec2;

use super::Waters;
use crate::import::Findings;
use crate::import::elevation::Tile;
use crate::import::extent::Extent;
use crate::import::field::Field;
use crate::import::town::MappedTown;

/// Cells up to this many metres wide tell a street from a roof.
pub(super) const FINE: f64 = 12.0;
/// Metres between the points that are projected exactly. Between them, a projection is as good as straight.
const EXACT_EVERY: f64 = 128.0;
/// The least share of the town's land that must have heights.
const LEAST_COVER: f64 = 0.2;

/// Fills `field` with altitudes.
pub(super) fn read(
    field: &mut Field<f32>,
    tiles: &[Tile],
    town: &MappedTown,
    waters: &Waters,
    extent: &Extent,
    findings: &mut Findings,
) -> Result<(), InputError> {
    field.values.fill(f32::NAN);
    tiles.iter().for_each(|tile| sample(field, tile, extent));
    let land = || field.corners_in(extent.bounds).filter(|(index, _)| !waters.is_sea(*index));
    let void = land().filter(|(index, _)| field.values[*index].is_nan()).count() as f64 / land().count().max(1) as f64;
    if void > 1.0 - LEAST_COVER || field.values.iter().all(|height| height.is_nan()) {
        let cause = format!(
            "the heights cover only {:.0}% of the town; add the tiles beside them, or take less with --bounds",
            100.0 * (1.0 - void)
        );
        return Err(InputError::new(cause).within("--elevation"));
    } else if void > 0.0 {
        let notes = if void > 0.05 { &mut findings.warnings } else { &mut findings.repairs };
        notes.push(format!("{:.1}% of the town has no heights, and takes those around it", 100.0 * void));
    }
    // Some tiles hold the bed of the sea, and most have a void there.
    (0..field.values.len()).filter(|&index| waters.is_sea(index)).for_each(|index| field.values[index] = 0.0);

    let grain = tiles[0].grain;
    if grain <= FINE {
        let bare = field.clone();
        for (index, _) in field.corners_in(field.bounds()).filter(|(_, point)| town.built.holds(*point)) {
            field.values[index] = f32::NAN;
        }
        if field.values.iter().all(|height| height.is_nan()) {
            *field = bare;
        }
    }
    fill_voids(field);
    field.blur((grain / field.spacing / 3.0).min(12.0) as usize);
    if grain > FINE {
        let lowered = take_out_roofs(field, town, grain);
        findings
            .repairs
            .extend((lowered >= 0.5).then(|| format!("roofs taken out of the heights: up to {lowered:.1} m")));
    }
    Ok(())
}

/// Fills whatever is still a void and lies on `tile`.
fn sample(field: &mut Field<f32>, tile: &Tile, extent: &Extent) {
    let coarse = Field::over(field.bounds(), EXACT_EVERY, ());
    let cells: Vec<DVec2> = coarse.window.columns().map(|corner| tile.cell_at(extent, coarse.point(corner))).collect();
    // Counted from one of them, so that single precision is enough.
    let origin = cells.iter().copied().find(|cell| cell.is_finite()).unwrap_or_default();
    let [across, down] = [0, 1].map(|axis| Field {
        window: coarse.window,
        spacing: EXACT_EVERY,
        values: cells.iter().map(|cell| (cell - origin)[axis] as f32).collect(),
    });
    for (index, point) in field.corners_in(field.bounds()) {
        if field.values[index].is_nan() {
            field.values[index] =
                tile.height(origin + DVec2::new(across.at(point), down.at(point))).unwrap_or(f32::NAN);
        }
    }
}

/// Grows the known heights inward, and then smooths what was filled.
fn fill_voids(field: &mut Field<f32>) {
    const SMOOTHINGS: usize = 12;
    let voids: Vec<usize> = (0..field.values.len()).filter(|&index| field.values[index].is_nan()).collect();
    let mean_beside = |field: &Field<f32>, index: usize| {
        let known = field.beside(index).map(|other| field.values[other]).filter(|height| !height.is_nan());
        let (sum, count) = known.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
        sum / count
    };
    let mut rim: VecDeque<usize> = voids.iter().copied().filter(|&index| !mean_beside(field, index).is_nan()).collect();
    while let Some(index) = rim.pop_front() {
        if field.values[index].is_nan() {
            field.values[index] = mean_beside(field, index);
            rim.extend(field.beside(index).filter(|&other| field.values[other].is_nan()));
        }
    }
    for &index in std::iter::repeat_n(&voids, SMOOTHINGS).flatten() {
        field.values[index] = mean_beside(field, index);
    }
}

/// A coarse cell holds the mean of its streets and its roofs. So a bump is lowered by as much as the buildings on it could
/// account for, and a hill without buildings stays. Gives the most that anything was lowered.
fn take_out_roofs(field: &mut Field<f32>, town: &MappedTown, grain: f64) -> f32 {
    /// Metres between the samples that this works on, and the half-width of the widest bump, in samples.
    const SPACING: f64 = 32.0;
    const BUMP: usize = 4;
    let mut roofs = Field::over(field.bounds(), SPACING, 0.0);
    for house in &town.houses {
        let (index, height) =
            (roofs.nearest(house.shape.centroid()), house.parts.first().map_or(0.0, |part| part.eaves.min(60.0)));
        roofs.values[index] += (house.shape.area() * height / (SPACING * SPACING)) as f32;
    }
    roofs.blur((grain / SPACING / 2.0).max(1.0) as usize);
    let surface = Field {
        values: roofs.window.columns().map(|corner| field.at(roofs.point(corner)) as f32).collect(),
        ..roofs.clone()
    };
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
