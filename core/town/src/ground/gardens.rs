//! Convex lots on the sheet: the ground around each building, the path to its door, parks and squares.

use borough_space::work::Budget;
use borough_space::{Capsule, HalfPlane};
use glam::{DVec2, IVec2};

use super::Cover;
use super::paving::BANK_SLOPE;
use super::sheet::{Draft, SIDE, Sheet, topsoil};
use super::surfaces::{fountain, hedge_of, lawn};
use crate::layout::{
    Building, Footprint, Garden, Grade, Layout, Lot, Material, Pond, Raster, Role, Style, Use, least_depths,
};

/// Half the width of a path, in metres. Any narrower, and a diagonal one would touch itself only at corners.
const PATH_RADIUS: f64 = 1.0;
/// How far inside its edge the walk around a park runs, in metres.
const PARK_WALK: f64 = 6.0;

/// A lot has a straight front, and tends the sliver of up to this many metres that a bend leaves between it and the street.
const VERGE: f64 = 2.5;

/// Lays out every lot that has a garden, and then the paths to their doors.
pub(super) async fn lay_out(sheet: &mut Sheet, layout: &Layout, budget: &Budget) {
    let near = sheet.bounds().grown(VERGE);
    let gardens = || {
        let lots = layout.lots.iter().filter(|lot| lot.reach().touches(near));
        lots.filter_map(|lot| Some((lot, lot.garden()?)))
    };
    for (lot, garden) in gardens() {
        landscape(sheet, lot, garden, budget).await;
    }
    for (lot, garden) in gardens() {
        if let Some(building) = &lot.building {
            lead_to_door(sheet, lot, building, garden.grade.as_deref(), budget).await;
        }
    }
}

/// A building, and its columns.
struct House<'a> {
    building: &'a Building,
    footprint: &'a Footprint,
    raster: Raster,
}

async fn landscape(sheet: &mut Sheet, lot: &Lot, garden: &Garden, budget: &Budget) {
    let sides: Vec<HalfPlane> = garden.shape.planes().collect();
    let grade = garden.grade.as_deref();
    let house = lot.building.as_ref().and_then(|building| {
        let footprint = &building.as_styled()?.footprint;
        Some(House { building, footprint, raster: Raster::new(footprint) })
    });
    let [mut depths, mut indoors] = [[0.0; SIDE as usize]; 2];
    for span in sheet.spans_in(lot.bounds().grown(VERGE)).map(|span| span.within(&sides, VERGE)) {
        let Some((_, first, _)) = span.columns().next() else { continue };
        let length = span.len().next_multiple_of(4);
        least_depths(&sides, &[], first, &mut depths[..length]);
        if let Some(House { raster, .. }) = &house {
            raster.outer_depths(first, &mut indoors[..length]);
        }
        for ((index, column, point), (&depth, &indoors)) in span.columns().zip(depths.iter().zip(&indoors)) {
            let draft = &mut sheet.drafts[index];
            if draft.column.cover.is_route() || draft.column.cover == Cover::Water {
                continue;
            }
            let is_verge = || {
                depth > -VERGE
                    && draft.clearance < VERGE as f32
                    && draft.column.cover == Cover::Wild
                    && lot.building.is_some()
                    && garden.shape.depth(point) > -VERGE
            };
            if depth < 0.0 && !is_verge() {
                continue;
            }
            let spot = LotColumn { column, point, depth, indoors, sides: &sides };
            match (&house, grade) {
                (Some(house), _) => around_building(draft, &spot, lot, house, grade),
                (None, Some(grade)) if lot.purpose == Use::Square => {
                    square(draft, &spot, lot, grade, sheet.has_smooth_walls)
                }
                (None, _) => park(draft, &spot, lot, garden.pond),
            }
        }
        budget.spend(30 + 30 * span.len()).await;
    }
}

/// Lays the path from the street to a door. It follows the grade, as the street does, and ends at the ground floor.
async fn lead_to_door(sheet: &mut Sheet, lot: &Lot, building: &Building, grade: Option<&Grade>, budget: &Budget) {
    let path = Capsule { axis: lot.path, radius: PATH_RADIUS };
    let floor = building.floor_height(0);
    for span in sheet.spans_near(path) {
        for (index, _, point) in span.columns() {
            let draft = &mut sheet.drafts[index];
            if path.distance_to(point) > 0.0 || draft.column.cover == Cover::Building {
                continue;
            }
            if draft.column.cover.is_route() {
                draft.column.topper = None;
                continue;
            }
            let leeway = 0.4 * (point.distance(lot.path.to) - 0.1).max(0.0);
            let level = grade.map_or(draft.height.into(), |grade| grade.at(point));
            draft.height = level.clamp(floor - 0.74 - leeway, floor + 0.24 + leeway) as f32;
            draft.cover_with(
                Cover::Path,
                if building.style.is_detached() { Material::Gravel } else { Material::Pavement },
            );
            draft.clearance = 0.0;
        }
        budget.spend(30 + 20 * span.len()).await;
    }
}

/// A column of a lot, with its depth behind the nearest of the lot's sides.
struct LotColumn<'a> {
    column: IVec2,
    point: DVec2,
    depth: f64,
    /// Columns in from the outer face of its building.
    indoors: f64,
    sides: &'a [HalfPlane],
}

#[inline]
fn around_building(
    draft: &mut Draft,
    spot: &LotColumn<'_>,
    lot: &Lot,
    House { building, footprint, raster }: &House<'_>,
    grade: Option<&Grade>,
) {
    let floor = building.floor_height(0) as f32;
    let front = footprint.front;
    let from_wall = -spot.indoors as f32;
    let level = || grade.map_or(floor - 0.25, |grade| grade.at(spot.point) as f32);
    draft.deck = 0.0;
    if from_wall <= 0.0 {
        let is_court = footprint.court.is_some() && raster.role(spot.column) == Role::Court;
        let from_wing = if is_court { raster.role_and_depth(spot.column).1.abs() as f32 } else { 0.0 };
        match is_court {
            true if from_wing < 2.0 => draft.cover_with(Cover::Paved, Material::Pavement),
            true => draft.cover_with(Cover::Park, lawn(draft.column.biome)),
            false => draft.cover_with(Cover::Building, Material::Masonry),
        }
        draft.height = if is_court { floor } else { floor - 0.5 };
        draft.clearance = from_wing;
        draft.column.subsoil = Material::Masonry;
        return;
    }
    let from_path = (lot.path.distance_to(spot.point) - PATH_RADIUS) as f32;
    let level = level();
    let leeway = BANK_SLOPE * (from_wall.min(from_path) - 1.0).max(0.0);
    let cut_back = floor + BANK_SLOPE * (from_wall - 1.5).max(0.0);
    draft.height = draft.height.clamp(level - leeway, level + leeway).min(cut_back);

    let is_in_front = front.depth(spot.point) < 0.5 || draft.clearance < 2.0;
    let has_forecourt = match building.style {
        Style::Cottage | Style::Villa => false,
        Style::Terrace | Style::Courtyard => is_in_front && from_wall + draft.clearance < 4.0,
        Style::Tower => is_in_front || from_wall < 3.0,
        _ => is_in_front,
    };
    draft.clearance = draft.clearance.min(from_wall).min(from_path);
    if has_forecourt {
        draft.cover_with(Cover::Paved, Material::Pavement);
        draft.column.subsoil = Material::Masonry;
        return;
    }
    draft.cover_with(Cover::Garden, topsoil(draft.column.biome));
    let is_hedge = |side: &HalfPlane| {
        // A neighbour's hedge serves for one side, so that none is two blocks thick.
        let is_own_side = grade.is_none() || side.normal.dot(front.normal.perp()) > -0.7;
        is_own_side && spot.depth < side.normal.abs().max_element()
    };
    if building.style.is_detached()
        && (0.0..1.0).contains(&spot.depth)
        && from_path > 0.5
        && spot.sides.iter().find(|side| side.depth(spot.point) == spot.depth).is_some_and(is_hedge)
    {
        draft.column.topper = Some(hedge_of(draft.column.biome));
    }
}

fn square(draft: &mut Draft, spot: &LotColumn<'_>, lot: &Lot, grade: &Grade, has_straight_bands: bool) {
    let middle = lot.path.to;
    let from_middle = spot.point.distance(lot.path.to);
    let is_banded = (from_middle as i32 + 2) % 6 == 0 || (2.0..3.0).contains(&spot.depth);
    draft.cover_with(Cover::Paved, if is_banded { Material::Cobbles } else { Material::Sandstone });
    if has_straight_bands {
        super::surfaces::band_along_the_grid(draft, spot.column);
    }
    draft.height = grade.at(spot.point) as f32;
    draft.column.subsoil = Material::Masonry;
    fountain(draft, from_middle, grade.at(middle));
}

fn park(draft: &mut Draft, spot: &LotColumn<'_>, lot: &Lot, pond: Option<Pond>) {
    let from_middle = spot.point.distance(lot.path.to);
    let ring = pond.map_or(2.0, |pond| pond.radius + 3.5);
    let way_in = lot.path.direction();
    let offset = spot.point - lot.path.to;
    let from_avenues =
        if from_middle > ring { offset.dot(way_in).abs().min(offset.perp_dot(way_in).abs()) } else { f64::INFINITY };
    let from_walk = (spot.depth - PARK_WALK).abs().min((from_middle - ring).abs()).min(from_avenues) - 1.1;
    if from_walk < 0.0 {
        draft.cover_with(Cover::Path, Material::Gravel);
    } else {
        draft.cover_with(Cover::Park, lawn(draft.column.biome));
    }
    draft.clearance = draft.clearance.min(from_walk as f32);
    if let Some(pond) = pond {
        dig_pond(draft, offset, pond);
    }
}

pub(super) fn dig_pond(draft: &mut Draft, offset: DVec2, pond: Pond) {
    // Three lobes keep it from being a circle.
    let bearing = offset.normalize_or(DVec2::X);
    let lobes = bearing.rotate(bearing).rotate(bearing).dot(DVec2::from_angle(pond.centre.x % 6.0));
    let from_shore = (offset.length() - pond.radius * (0.88 + 0.12 * lobes)) as f32;
    let level = pond.level as f32;
    let leeway = BANK_SLOPE * (from_shore - 2.0).max(0.0);
    draft.height = draft.height.clamp(level - leeway, level + leeway);
    draft.clearance = draft.clearance.min(from_shore);
    if from_shore < 0.0 {
        draft.cover_with(Cover::Water, Material::Gravel);
        draft.height = level - if from_shore < -2.5 { 2.0 } else { 1.0 };
        draft.column.water = pond.level as u16;
    }
}
