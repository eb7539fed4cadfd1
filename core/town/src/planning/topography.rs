//! The true heights of any window, pieced together from megachunks.

use borough_space::work::{Budget, each};
use borough_space::{Bounds, MegachunkPos, Window};

use super::Town;
use crate::ground::{GroundInputs, GroundTile, Topography};

impl Town {
    /// That of `window`, with or without its plants.
    pub async fn topography(
        &mut self,
        window: Window,
        has_plants: bool,
        threads: usize,
        budget: &Budget,
    ) -> Topography {
        let generator = self.generator.clone();
        let mut tasks = Vec::new();
        let ground = Bounds::new(window.first.as_dvec2(), (window.first + window.size - 1).as_dvec2());
        for at in MegachunkPos::covering(ground) {
            let reads = GroundTile::reads(&generator, at);
            let mut cells = Vec::new();
            for cell in generator.cells.touching(reads) {
                cells.push(self.neighbourhood(cell, budget).await);
            }
            tasks.push(GroundInputs { at, neighbourhoods: cells, projects: self.projects_in(reads, budget).await });
        }
        let stage =
            async |task: GroundInputs, budget: &Budget| Topography::of(&generator, &task, has_plants, budget).await;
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
