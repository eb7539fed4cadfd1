//! Brings tiles of heights onto the town's lattice, fills their voids, and takes roofs and the beds of waters out of them.

use std::collections::VecDeque;

use borough_space::Bounds;
use borough_space::document::InputError;
use glam::DVec2;

use super::roofs;
use super::waters::Waters;
use crate::basemap::{COARSE_SPACING, DISTANT_STEPS, Grid};
use crate::import::Findings;
use crate::import::elevation::{Cells, DISTANCE, Tile};
use crate::import::extent::Extent;
use crate::import::field::Field;
use crate::import::town::MappedTown;

/// Cells up to this many metres wide tell a street from a roof.
pub(super) const FINE: f64 = 12.0;
/// Corners between those that are projected exactly. Between them, a projection is as good as straight.
const EXACT_EVERY: f64 = 32.0;
/// The least share of the town's land that must have heights.
const LEAST_COVER: f64 = 0.2;

/// Fills `field` with what the tiles have under it, and leaves voids elsewhere.
pub(super) fn sample_all(field: &mut Field<f32>, tiles: &[Tile], extent: &Extent) {
    field.values.fill(f32::NAN);
    for tile in tiles {
        if let Some(cells) = &tile.near {
            sample(field, tile, cells, extent);
        }
    }
}

/// Refuses altitudes that are mostly voids.
pub(super) fn check_cover(
    field: &Field<f32>,
    waters: &Waters,
    extent: &Extent,
    findings: &mut Findings,
) -> Result<(), InputError> {
    let land = || field.corners_in(extent.area).filter(|(index, _)| !waters.is_sea(*index));
    let void = land().filter(|(index, _)| field.values[*index].is_nan()).count() as f64 / land().count().max(1) as f64;
    if void > 1.0 - LEAST_COVER || field.values.iter().all(|height| height.is_nan()) {
        let cause = format!(
            "the heights cover only {:.0}% of the town; add the tiles beside them, or take less with --bounds",
            100.0 * (1.0 - void)
        );
        return Err(InputError::new(cause).within("--elevation"));
    } else if void > 0.0 {
        let notes = if void > 0.05 { &mut findings.warnings } else { &mut findings.notes };
        notes.push(format!("{:.1}% of the town has no heights, and takes those around it", 100.0 * void));
    }
    Ok(())
}

/// Makes bare land of what has been sampled from one tile or more.
pub(super) fn tidy(
    field: &mut Field<f32>,
    tiles: &[Tile],
    town: &MappedTown,
    waters: &Waters,
    findings: &mut Findings,
) {
    let grain = tiles[0].grain;
    waters.cover_beds(field, grain, tiles[0].is_terrarium);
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
        let lowered = roofs::take_out(field, town, grain);
        if lowered >= 0.5 {
            findings.notes.push(format!("roofs taken out of the heights: up to {lowered:.1} m"));
        }
    }
}

/// The altitudes of all that the tiles have in sight of the town, which lies at `town`.
pub(super) fn distant(town: &Field<f32>, tiles: &[Tile], extent: &Extent) -> Grid {
    let mut all = Field::over(extent.bounds.grown(DISTANCE), COARSE_SPACING, f32::NAN);
    for (index, point) in all.corners_in(town.bounds()) {
        all.values[index] = town.at(point) as f32;
    }
    for tile in tiles {
        sample(&mut all, tile, &tile.distant, extent);
    }
    let known = all.corners_in(all.bounds()).filter(|&(index, _)| !all.values[index].is_nan());
    let bounds = known.map(|(_, point)| Bounds::around(point, 0.0)).fold(town.bounds(), Bounds::union);
    let mut kept = Field::over(bounds, COARSE_SPACING, f32::NAN);
    kept.values = kept.window.columns().map(|corner| all.get(corner).unwrap_or(f32::NAN)).collect();
    fill_voids(&mut kept);
    Grid::new(kept.window, kept.values.iter().map(|altitude| (altitude * DISTANT_STEPS as f32).round() as i32))
}

/// Fills whatever is still a void and lies on some of a tile's `cells`.
fn sample(field: &mut Field<f32>, tile: &Tile, cells: &Cells, extent: &Extent) {
    let coarse = Field::over(field.bounds(), EXACT_EVERY * field.spacing, ());
    let exact: Vec<DVec2> = coarse.window.columns().map(|corner| tile.cell_at(extent, coarse.point(corner))).collect();
    // Counted from one of them, so that single precision is enough.
    let origin = exact.iter().copied().find(|cell| cell.is_finite()).unwrap_or_default();
    let [across, down] = [0, 1].map(|axis| Field {
        window: coarse.window,
        spacing: coarse.spacing,
        values: exact.iter().map(|cell| (cell - origin)[axis] as f32).collect(),
    });
    for (index, point) in field.corners_in(field.bounds()) {
        if field.values[index].is_nan() {
            field.values[index] =
                cells.height(origin + DVec2::new(across.at(point), down.at(point))).unwrap_or(f32::NAN);
        }
    }
}

/// Grows the known heights inward, and then smooths what was filled.
pub(super) fn fill_voids(field: &mut Field<f32>) {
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
