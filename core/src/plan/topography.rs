//! The ground of a plan at its true heights, before it is rounded to blocks.

use std::sync::Arc;

use glam::IVec2;

use super::sheet::{Draft, Sheet};
use super::{Cover, MegachunkPlan, Plant, paving, planting};
use crate::city::{Generator, Neighbourhood, Project, assemble};
use crate::space::{Field, MEGACHUNK_SIDE, MegachunkPos, Window};
use crate::voxels::Block;
use crate::work::Budget;

pub(crate) struct Topography {
    /// Of the ground, a bridge or the water's surface. Under a building, of the ground that it stands on.
    pub(crate) heights: Field<f32>,
    pub(crate) covers: Field<(Cover, Block)>,
    pub(crate) plants: Vec<Plant>,
}

/// A megachunk, and all that it is planned from.
pub(crate) type MegachunkInputs = (MegachunkPos, Vec<Arc<Neighbourhood>>, Vec<Arc<Project>>);

impl Topography {
    pub(crate) fn blank(window: Window) -> Self {
        let (heights, covers) = (Field::filled(window, 0.0), Field::filled(window, Default::default()));
        Self { heights, covers, plants: Vec::new() }
    }

    pub(crate) async fn of(
        generator: &Generator,
        (at, cells, projects): MegachunkInputs,
        has_plants: bool,
        budget: &Budget,
    ) -> Self {
        let near = Sheet::bounds_of(at).grown(paving::EARTHWORK_REACH);
        let layout = assemble(generator, &cells, &projects, near, near, budget).await;
        let (sheet, ..) = MegachunkPlan::draft(generator, at, &layout, &cells, budget).await;
        let window = Window { first: at.origin(), size: IVec2::splat(MEGACHUNK_SIDE) };
        let mut own = Self::blank(window);
        for (index, draft) in window.columns().filter_map(|column| sheet.get(column)).enumerate() {
            own.heights.values[index] = height_of(draft);
            own.covers.values[index] = (draft.column.cover, draft.column.surface);
        }
        budget.spend(2 * window.len()).await;
        if has_plants {
            own.plants = planting::plant(&sheet, generator, &layout, budget).await;
            own.plants.retain(|plant| window.index(plant.column).is_some());
        }
        own
    }
}

fn height_of(draft: &Draft) -> f32 {
    match draft.column.cover {
        Cover::Building if draft.former_height > 0.0 => draft.former_height,
        _ => draft.height.max(draft.deck).max(draft.column.water.into()),
    }
}
