//! Buildings of any shape on the sheet: the ground under them, and the paths to their doors.

use borough_space::work::Budget;
use borough_space::{Capsule, NEIGHBOURS, Segment};
use glam::Vec3Swizzles;

use super::Cover;
use super::sheet::Sheet;
use crate::layout::{Layout, Lot, Massing, Material};

/// Half the width of a path, in metres. Any narrower, and a diagonal one would touch itself only at corners.
const PATH_RADIUS: f64 = 0.9;

pub async fn found(sheet: &mut Sheet, layout: &Layout, budget: &Budget) {
    let window = sheet.window();
    let massed = || layout.buildings().filter_map(|(lot, building)| Some((lot, building, building.as_massed()?)));
    for (lot, ..) in massed().filter(|(lot, _, massed)| massed.doorway.is_some() && !lot.has_boundary()) {
        lead_to_door(sheet, lot, budget).await;
    }
    for (.., massed) in massed().filter(|(lot, ..)| lot.has_boundary()) {
        // A drawn lot and its street each have a grade of their own, and the two may round to different half blocks.
        if let Some(index) = massed.doorway.and_then(|doorway| window.index(doorway.outside)) {
            let height = &mut sheet.drafts[index].height;
            *height = height.max(massed.level as f32 - 0.24);
        }
    }
    for (_, building, massed) in massed() {
        let massing = Massing::new(&building.shape, &building.parts, massed, window);
        budget.spend(300 + 2 * massing.window.len() * building.parts.len().min(4)).await;
        for (index, stack) in massing.columns().filter_map(|(column, stack)| Some((window.index(column)?, stack))) {
            let draft = &mut sheet.drafts[index];
            if stack.is_grounded() {
                draft.former_height =
                    if draft.column.cover == Cover::Building { draft.former_height } else { draft.height };
                draft.cover_with(Cover::Building, Material::Masonry);
                draft.height = massed.level as f32;
                draft.column.subsoil = Material::Masonry;
                draft.column.water = 0;
            } else if matches!(draft.column.cover, Cover::Yard | Cover::Garden | Cover::Park | Cover::Wood) {
                draft.cover_with(Cover::Paved, Material::Pavement);
            }
        }
        budget.spend(4 * massing.window.len()).await;
    }
}

/// Leaves a doorstep as a block where smooth ground would lie more than a step under its threshold.
pub fn keep_doorsteps(sheet: &mut Sheet, layout: &Layout) {
    /// In metres. With the slope of the ground and a kerb, it is still no more than a step.
    const HIGHEST: f32 = 0.36;
    let window = sheet.window();
    for threshold in layout.buildings().filter_map(|(_, building)| building.entrance()) {
        // A door in a slanting wall is open to two sides.
        let around = NEIGHBOURS.map(|step| window.index(threshold.xz().floor().as_ivec2() + step));
        for index in around.into_iter().flatten() {
            let draft = &mut sheet.drafts[index];
            draft.keeps_its_blocks |= (HIGHEST..1.0).contains(&(threshold.y as f32 - draft.height));
        }
    }
}

/// Without a clear line to the street, only the doorstep is laid.
async fn lead_to_door(sheet: &mut Sheet, lot: &Lot, budget: &Budget) {
    /// Plants keep this many metres from it.
    const NOTICE: f64 = 2.6;
    let axis = if lot.has_path { lot.path } else { Segment::new(lot.path.to, lot.path.to) };
    let path = Capsule { axis, radius: PATH_RADIUS };
    for span in sheet.spans_near(path.grown(NOTICE)) {
        for (index, _, point) in span.columns() {
            let draft = &mut sheet.drafts[index];
            let distance = path.distance_to(point);
            draft.clearance = draft.clearance.min(distance as f32);
            match draft.column.cover {
                _ if distance > 0.0 => {}
                Cover::Paved => draft.column.cover = Cover::Path,
                Cover::Yard | Cover::Garden | Cover::Park | Cover::Wood => {
                    draft.cover_with(Cover::Path, Material::Pavement)
                }
                _ => {}
            }
        }
        budget.spend(30 + 10 * span.len()).await;
    }
}
