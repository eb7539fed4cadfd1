//! Lots of any shape on the sheet: their surfaces, walks, hedges and ponds.

use borough_space::work::Budget;
use borough_space::{Bounds, Capsule, Purpose, Rectangle, Region, Rng, Segment, column_at, sample_point};

use super::gardens::dig_pond;
use super::grade_table::GradeTable;
use super::sheet::{Draft, SIDE, Sheet};
use super::surfaces::hedge_of;
use super::{Cover, Fixture, surfaces};
use crate::layout::{Landscape, Landscaping, Layout, Lot, Material};

/// Half the width of a walk, in metres. Any narrower, and a diagonal one would touch itself only at corners.
const WALK_RADIUS: f64 = 1.0;
/// Plants keep this many metres from one.
const NOTICE: f64 = 1.6;
/// The most metres by which a lot's ground is cut or filled. Any more, and it keeps some of its slope.
const DEEPEST_EARTHWORK: f32 = 9.0;

struct Landscaper<'a> {
    /// Which lot each column of the sheet belongs to, counted from 1.
    owners: Vec<u32>,
    grades: &'a GradeTable<'a>,
}

pub(super) async fn lay_out(sheet: &mut Sheet, layout: &Layout, grades: &GradeTable<'_>, budget: &Budget) {
    let near = layout.lots.iter().filter(|lot| lot.bounds().touches(sheet.bounds().grown(WALK_RADIUS + NOTICE)));
    let lots: Vec<(&Lot, &Landscape)> = near.filter_map(|lot| Some((&**lot, lot.landscape()?))).collect();
    if lots.is_empty() {
        return;
    }
    let mut landscaper = Landscaper { owners: vec![0; sheet.drafts.len()], grades };
    for (&(lot, landscape), number) in lots.iter().zip(1..) {
        let is_open = |draft: &Draft| match draft.column.cover {
            Cover::Water => landscape.surface == Landscaping::Quay,
            cover => !cover.is_route(),
        };
        let take = |draft: &Draft, owner: &mut u32| is_open(draft).then(|| *owner = number).is_some();
        landscaper.cover(sheet, &lot.shape, (landscape.surface, landscape.frame), landscape, take, budget).await;
        for patch in &landscape.patches {
            let is_own = |_: &Draft, owner: &mut u32| *owner == number;
            landscaper.cover(sheet, &patch.shape, (patch.surface, patch.frame), landscape, is_own, budget).await;
        }
    }
    landscaper.close_seams(sheet, budget).await;
    for (&(lot, landscape), number) in lots.iter().zip(1..) {
        for &walk in &landscape.walks {
            landscaper.walk(sheet, walk, number, lot, landscape, budget).await;
        }
        let Some(pond) = landscape.pond else { continue };
        for span in sheet.spans_in(Bounds::around(pond.centre, 2.0 * pond.radius)) {
            for (index, _, point) in span.columns().filter(|(index, ..)| landscaper.owners[*index] == number) {
                dig_pond(&mut sheet.drafts[index], point - pond.centre, pond);
            }
            budget.spend(40 * span.len()).await;
        }
    }
    for (lot, landscape) in lots {
        let fences = [None, None, Some(Fixture::Fence), Some(Fixture::Railing)];
        let fence = Rng::new(lot.id, Purpose::Fittings).pick(&fences).filter(|_| sheet.has_fittings);
        for &hedge in &landscape.hedges {
            plant_hedge(sheet, hedge, fence);
        }
        budget.spend(300 * landscape.hedges.len()).await;
    }
}

impl Landscaper<'_> {
    /// Lays a surface on the columns of `shape` that `takes` accepts.
    async fn cover(
        &mut self,
        sheet: &mut Sheet,
        shape: &Region,
        (surface, frame): (Landscaping, Rectangle),
        landscape: &Landscape,
        takes: impl Fn(&Draft, &mut u32) -> bool,
        budget: &Budget,
    ) {
        let window = sheet.window();
        let has_fittings = sheet.has_fittings;
        let has_straight_bands = sheet.has_smooth_walls && surface == Landscaping::Square;
        for run in shape.runs(window) {
            for (index, column) in window.indices(&run).zip(run.columns()) {
                let draft = &mut sheet.drafts[index];
                let point = sample_point(column);
                if !takes(draft, &mut self.owners[index]) {
                    continue;
                }
                if surface.is_graded() {
                    let level = self.grades.at(&landscape.grade, index, point) as f32;
                    draft.height = level.clamp(draft.height - DEEPEST_EARTHWORK, draft.height + DEEPEST_EARTHWORK);
                    draft.column.water = 0;
                }
                surfaces::lay(draft, surface, frame, point, &landscape.grade, has_fittings);
                if has_straight_bands {
                    surfaces::band_along_the_grid(draft, column);
                }
            }
            budget.spend(60 + 10 * run.xs.len()).await;
        }
    }

    /// Lots lie millimetres apart, and a bend in a street leaves a sliver. A column in such a seam is like its neighbour.
    async fn close_seams(&mut self, sheet: &mut Sheet, budget: &Budget) {
        let side = SIDE as usize;
        let mut seams = Vec::new();
        for row in 1..side - 1 {
            for index in (row * side + 1..(row + 1) * side - 1).filter(|&index| self.owners[index] == 0) {
                if sheet.drafts[index].column.cover != Cover::Wild {
                    continue;
                }
                let is_used = |other: usize| self.owners[other] != 0 || sheet.drafts[other].column.cover.is_route();
                let owned_beside = |step: usize| {
                    let pair = [index - step, index + step];
                    let owned = pair.into_iter().find(|&other| self.owners[other] != 0)?;
                    pair.into_iter().all(is_used).then_some(owned)
                };
                if let Some(other) = owned_beside(1).or_else(|| owned_beside(side)) {
                    seams.push((index, other));
                }
            }
            budget.spend(3 * side).await;
        }
        for (index, other) in seams {
            let like = sheet.drafts[other];
            let draft = &mut sheet.drafts[index];
            draft.cover_with(like.column.cover, like.column.surface);
            draft.height = like.height;
            self.owners[index] = self.owners[other];
        }
    }

    /// One to a door may cross any ground on its way to the street, and keeps to the grade as the street does.
    async fn walk(
        &self,
        sheet: &mut Sheet,
        axis: Segment,
        number: u32,
        lot: &Lot,
        landscape: &Landscape,
        budget: &Budget,
    ) {
        let walk = Capsule { axis, radius: WALK_RADIUS };
        let is_gravel = lot.building.as_ref().is_none_or(|building| building.style.is_detached());
        for span in sheet.spans_near(walk.grown(NOTICE)) {
            for (index, _, point) in span.columns() {
                let draft = &mut sheet.drafts[index];
                let distance = walk.distance_to(point);
                if self.owners[index] != number && lot.building.is_none() {
                    continue;
                }
                draft.clearance = draft.clearance.min(distance as f32);
                if distance < 0.0 && !draft.column.cover.is_route() && draft.column.cover != Cover::Water {
                    draft.cover_with(Cover::Path, if is_gravel { Material::Gravel } else { Material::Pavement });
                    draft.height = if lot.building.is_some() { landscape.grade.at(point) as f32 } else { draft.height };
                }
            }
            budget.spend(30 + 12 * span.len()).await;
        }
    }
}

/// One column for each step along the axis that the hedge runs nearest to. A `fence` takes its place.
fn plant_hedge(sheet: &mut Sheet, hedge: Segment, fence: Option<Fixture>) {
    let span = hedge.to - hedge.from;
    let window = sheet.window();
    let axis = usize::from(span.y.abs() > span.x.abs());
    let Bounds { min, max } = hedge.bounds();
    for step in min[axis].round() as i32..max[axis].round() as i32 {
        let column = column_at(hedge.at((f64::from(step) + 0.5 - hedge.from[axis]) / span[axis]));
        if let Some(draft) =
            window.index(column).map(|index| &mut sheet.drafts[index]).filter(|it| it.column.cover == Cover::Garden)
        {
            draft.column.topper = fence.or(Some(hedge_of(draft.column.biome)));
        }
    }
}
