//! The ground of a plan at its true heights, before it is rounded to blocks.

use std::sync::Arc;

use glam::IVec2;

use super::sheet::{Draft, Sheet};
use super::{Atlas, Cover, MegachunkPlan, Plant, paving, planting};
use crate::city::{Generator, Neighbourhood, Project};
use crate::pace::{Pace, each};
use crate::space::{Bounds, Field, MEGACHUNK_SIDE, MegachunkPos, Window};
use crate::voxels::Block;

pub(crate) struct Topography {
    /// Of the ground, a bridge or the water's surface. Under a building, of the ground that it stands on.
    pub(crate) heights: Field<f32>,
    pub(crate) covers: Field<(Cover, Block)>,
    pub(crate) plants: Vec<Plant>,
}

impl Atlas {
    /// That of `window`, with or without its plants.
    pub(crate) async fn topography(
        &mut self,
        window: Window,
        has_plants: bool,
        threads: usize,
        pace: &Pace,
    ) -> Topography {
        let (generator, mut tasks) = (self.generator.clone(), Vec::new());
        let ground = Bounds::new(window.first.as_dvec2(), (window.first + window.size - 1).as_dvec2());
        for at in MegachunkPos::covering(ground) {
            let (reads, mut cells) = (MegachunkPlan::reads(&generator, at), Vec::new());
            for cell in generator.cells.touching(reads) {
                cells.push(self.neighbourhood(cell, pace).await);
            }
            tasks.push((at, cells, self.projects_in(reads, pace).await));
        }
        let stage = async |task: Task, pace: &Pace| Topography::of(&generator, task, has_plants, pace).await;
        let mut whole = Topography::blank(window);
        for piece in each(tasks, threads, pace, stage).await {
            whole.heights.copy_from(&piece.heights);
            whole.covers.copy_from(&piece.covers);
            whole.plants.extend(piece.plants.iter().filter(|plant| window.index(plant.column).is_some()));
            pace.spend(piece.heights.values.len()).await;
        }
        whole
    }
}

/// A megachunk, and all that it is planned from.
type Task = (MegachunkPos, Vec<Arc<Neighbourhood>>, Vec<Arc<Project>>);

impl Topography {
    fn blank(window: Window) -> Self {
        let (heights, covers) = (Field::filled(window, 0.0), Field::filled(window, Default::default()));
        Self { heights, covers, plants: Vec::new() }
    }

    async fn of(generator: &Generator, (at, cells, projects): Task, has_plants: bool, pace: &Pace) -> Self {
        let near = Sheet::bounds_of(at).grown(paving::EARTHWORK_REACH);
        let layout = generator.layout(&cells, &projects, near, near, pace).await;
        let (sheet, ..) = MegachunkPlan::draft(generator, at, &layout, &cells, pace).await;
        let window = Window { first: at.origin(), size: IVec2::splat(MEGACHUNK_SIDE) };
        let mut own = Self::blank(window);
        for (index, draft) in window.columns().filter_map(|column| sheet.get(column)).enumerate() {
            own.heights.values[index] = height_of(draft);
            own.covers.values[index] = (draft.column.cover, draft.column.surface);
        }
        pace.spend(2 * window.len()).await;
        if has_plants {
            own.plants = planting::plant(&sheet, generator, &layout, pace).await;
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
