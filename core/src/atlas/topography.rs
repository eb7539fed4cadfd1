//! The true heights of any window, pieced together from megachunks.

use super::Atlas;
use crate::pace::{Pace, each};
use crate::plan::{MegachunkInputs, MegachunkPlan, Topography};
use crate::space::{Bounds, MegachunkPos, Window};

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
        let stage = async |task: MegachunkInputs, pace: &Pace| Topography::of(&generator, task, has_plants, pace).await;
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
