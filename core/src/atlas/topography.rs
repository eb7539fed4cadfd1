//! The true heights of any window, pieced together from megachunks.

use super::Atlas;
use crate::plan::{MegachunkInputs, MegachunkPlan, Topography};
use crate::space::{Bounds, MegachunkPos, Window};
use crate::work::{Budget, each};

impl Atlas {
    /// That of `window`, with or without its plants.
    pub(crate) async fn topography(
        &mut self,
        window: Window,
        has_plants: bool,
        threads: usize,
        budget: &Budget,
    ) -> Topography {
        let (generator, mut tasks) = (self.generator.clone(), Vec::new());
        let ground = Bounds::new(window.first.as_dvec2(), (window.first + window.size - 1).as_dvec2());
        for at in MegachunkPos::covering(ground) {
            let (reads, mut cells) = (MegachunkPlan::reads(&generator, at), Vec::new());
            for cell in generator.cells.touching(reads) {
                cells.push(self.neighbourhood(cell, budget).await);
            }
            tasks.push((at, cells, self.projects_in(reads, budget).await));
        }
        let stage =
            async |task: MegachunkInputs, budget: &Budget| Topography::of(&generator, task, has_plants, budget).await;
        let mut whole = Topography::blank(window);
        for piece in each(tasks, threads, budget, stage).await {
            whole.heights.copy_from(&piece.heights);
            whole.covers.copy_from(&piece.covers);
            whole.plants.extend(piece.plants.iter().filter(|plant| window.index(plant.column).is_some()));
            budget.spend(piece.heights.values.len()).await;
        }
        whole
    }
}
