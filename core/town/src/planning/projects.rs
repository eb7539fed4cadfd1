//! A town's projects: what its drawings come to.

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::{Budget, finish};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Planning, Town};
use crate::city::{CellPos, Outcome, Project, assemble};
use crate::scenario::Area;

impl Town {
    /// Those that have been planned, by the places of their proposals in the generator's list.
    pub fn projects(&self) -> &FxHashMap<usize, Arc<Project>> {
        &self.projects
    }

    /// Shares the cells and the projects that another version of the same town has planned, and says whether `other` is one.
    pub fn learn_from(&mut self, other: &Self) -> bool {
        let is_alike = self.scenario().has_the_town_of(other.scenario());
        if is_alike {
            self.skeletons.extend(other.skeletons.iter().map(|(slot, skeleton)| (*slot, skeleton.clone())));
            self.neighbourhoods.extend(other.neighbourhoods.iter().map(|(at, cell)| (*at, cell.clone())));
            for (index, known) in self.matches(other) {
                self.projects.extend(other.projects.get(&known).map(|project| (index, project.clone())));
            }
        }
        is_alike
    }

    /// From the place of each of its proposals to that of the same one in `other`.
    pub fn matches(&self, other: &Self) -> FxHashMap<usize, usize> {
        // No two proposals of one scenario have the same reach.
        let key = |reach: &Bounds| [reach.min, reach.max].map(|corner| corner.to_array().map(f64::to_bits));
        let theirs = &other.generator.proposals;
        let by_reach: FxHashMap<_, usize> =
            theirs.iter().enumerate().map(|(index, (reach, _))| (key(reach), index)).collect();
        let own = self.generator.proposals.iter().enumerate();
        own.filter_map(|(index, (reach, proposal))| {
            by_reach.get(&key(reach)).filter(|&&known| theirs[known].1 == *proposal).map(|&known| (index, known))
        })
        .collect()
    }

    /// The projects that may change anything in `bounds`, or else the steps that plan those that are missing.
    pub fn projects_or_steps(&self, bounds: Bounds) -> Result<Vec<Arc<Project>>, Vec<Planning>> {
        let near = self.generator.proposals.iter().enumerate().filter(|(_, (reach, _))| reach.touches(bounds));
        let (planned, missing): (Vec<usize>, Vec<usize>) =
            near.map(|(index, _)| index).partition(|index| self.projects.contains_key(index));
        if missing.is_empty() {
            Ok(planned.iter().map(|index| self.projects[index].clone()).collect())
        } else {
            Err(missing.into_iter().map(|index| self.step_toward_project(index)).collect())
        }
    }

    pub fn step_toward_project(&self, index: usize) -> Planning {
        let reach = self.generator.proposals[index].0;
        let mut town = Self::of(self.generator.clone());
        let near = self.neighbourhoods.iter().filter(|(_, cell)| cell.bounds().touches(reach));
        town.neighbourhoods.extend(near.map(|(at, cell)| (*at, cell.clone())));
        town.skeletons.clone_from(&self.skeletons);
        Planning::Project(index, Box::new(town))
    }

    pub(crate) async fn projects_in(&mut self, bounds: Bounds, budget: &Budget) -> Vec<Arc<Project>> {
        loop {
            match self.projects_or_steps(bounds) {
                Ok(projects) => return projects,
                Err(steps) => {
                    for step in steps {
                        let planned = step.run(&self.generator, budget).await;
                        self.insert(planned);
                    }
                }
            }
        }
    }

    pub(super) async fn carry_out(mut self, index: usize, budget: &Budget) -> Project {
        let generator = self.generator.clone();
        let proposal = &generator.proposals[index].1;
        let mut wanted: Vec<CellPos> = Vec::new();
        for &bounds in &proposal.reads {
            wanted.extend(generator.cells.touching(bounds));
            budget.spend(10_000).await;
        }
        wanted.sort_by_key(|cell| (cell.y, cell.x));
        wanted.dedup();
        let mut cells = Vec::new();
        for cell in wanted {
            cells.push(self.neighbourhood(cell, budget).await);
        }
        let town = assemble(&generator, &cells, &[], proposal.surroundings(), proposal.surroundings(), budget).await;
        Project::new(&generator, proposal, town, budget).await
    }

    /// What stands in the rebuilt district with this ground, if that has been planned.
    pub fn outcome(&self, area: &Area) -> Option<&Outcome> {
        self.projects.values().flat_map(|project| &project.outcomes).find(|outcome| outcome.area == *area)
    }

    /// What cannot be done as it is drawn, as far as that has been planned. Each sentence is safe to write to a terminal.
    pub fn known_complaints(&self) -> Vec<String> {
        let planned = (0..self.generator.proposals.len()).filter_map(|index| self.projects.get(&index));
        planned.flat_map(|project| &project.warnings).map(|(_, warning)| warning.clone()).collect()
    }

    /// Why a lot that a drawing tried at (x, z) was left empty.
    pub fn drawn_vacancy(&mut self, point: DVec2) -> Option<String> {
        let projects = finish(async |budget| self.projects_in(Bounds::around(point, 0.0), budget).await);
        projects.iter().flat_map(|project| &project.vacant).find(|it| it.contains(point)).map(|it| it.why(self.land()))
    }
}
