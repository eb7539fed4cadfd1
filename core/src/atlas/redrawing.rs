//! An atlas's projects, and what it keeps of its predecessor when only the drawing has changed.
//!
//! What a new proposal changes is known only once it is planned. Until then all that it may reach is in doubt: kept, but
//! not given out. Its project then outdates the ground that it really touches, and the rest is good again.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::Atlas;
use super::planning::Planning;
use crate::city::{CellPos, Outcome, Project, assemble};
use crate::plan::MegachunkPlan;
use crate::scenario::Area;
use crate::space::Bounds;
use crate::work::{Budget, finish};

#[derive(Default)]
pub(super) struct Revision {
    /// The proposals that are still to be planned and may reach what was kept, each with that reach.
    doubted: Vec<(usize, Bounds)>,
    /// Ground whose chunks, as the predecessor made them, are wrong. The scheduler takes it from here.
    outdated: Vec<Bounds>,
}

impl Revision {
    pub(super) fn doubts(&self, bounds: Bounds) -> bool {
        self.doubted.iter().any(|(_, reach)| reach.touches(bounds))
    }
}

impl Atlas {
    /// Takes over all that holds of an atlas of the same town, and says whether `old` is one.
    pub(crate) fn succeed(&mut self, old: &mut Self) -> bool {
        if !self.learn_from(old) {
            return false;
        }
        self.plans = std::mem::take(&mut old.plans);
        self.revision.outdated = std::mem::take(&mut old.revision.outdated);
        let matches = self.matches(old);
        matches.values().for_each(|known| drop(old.projects.remove(known)));
        old.projects.values().for_each(|project| self.outdate(&project.changed));
        // One that was never planned has shaped nothing that was kept, unless it was in doubt itself.
        let is_new =
            |index: &usize| matches.get(index).is_none_or(|known| old.revision.doubted.iter().any(|it| it.0 == *known));
        let reaches = self.generator.proposals.iter().map(|(reach, _)| *reach).enumerate();
        self.revision.doubted = reaches.filter(|(index, _)| is_new(index)).collect();
        true
    }

    /// Shares the cells and the projects that an atlas of the same town has planned, and says whether `other` is one.
    pub(crate) fn learn_from(&mut self, other: &Self) -> bool {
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
    fn matches(&self, other: &Self) -> FxHashMap<usize, usize> {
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

    fn outdate(&mut self, changed: &[Bounds]) {
        let generator = &self.generator;
        self.plans.retain(|&at, _| !changed.iter().any(|it| it.touches(MegachunkPlan::reads(generator, at))));
        self.revision.outdated.extend(changed);
    }

    pub(super) fn insert_project(&mut self, index: usize, project: Arc<Project>) {
        if self.revision.doubted.extract_if(.., |(doubted, _)| *doubted == index).count() > 0 {
            self.outdate(&project.changed);
        }
        self.projects.insert(index, project);
    }

    /// Whether chunks that were made for an earlier drawing may be wrong in `bounds`.
    pub(crate) fn doubts(&self, bounds: Bounds) -> bool {
        self.revision.doubts(bounds) || self.revision.outdated.iter().any(|it| it.touches(bounds))
    }

    pub(crate) fn take_outdated(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.revision.outdated)
    }

    /// The proposals in doubt whose reach passes `is_wanted`, by their places.
    pub(crate) fn doubted(&self, is_wanted: impl Fn(Bounds) -> bool) -> Vec<usize> {
        self.revision.doubted.iter().filter(|(_, reach)| is_wanted(*reach)).map(|(index, _)| *index).collect()
    }

    /// The projects that may change anything in `bounds`, or else the steps that plan those that are missing.
    pub(crate) fn projects_or_steps(&self, bounds: Bounds) -> Result<Vec<Arc<Project>>, Vec<Planning>> {
        let near = self.generator.proposals.iter().enumerate().filter(|(_, (reach, _))| reach.touches(bounds));
        let (planned, missing): (Vec<usize>, Vec<usize>) =
            near.map(|(index, _)| index).partition(|index| self.projects.contains_key(index));
        match missing.is_empty() {
            true => Ok(planned.iter().map(|index| self.projects[index].clone()).collect()),
            false => Err(missing.into_iter().map(|index| self.step_toward_project(index)).collect()),
        }
    }

    pub(crate) fn step_toward_project(&self, index: usize) -> Planning {
        let (reach, mut town) = (self.generator.proposals[index].0, Self::of(self.generator.clone()));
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
}

/// For Borough's own programs. None of it is promised.
#[doc(hidden)]
impl Atlas {
    /// What stands in the rebuilt district with this ground, if that has been planned.
    pub fn outcome(&self, area: &Area) -> Option<&Outcome> {
        self.projects.values().flat_map(|project| &project.outcomes).find(|outcome| outcome.area == *area)
    }

    /// Whether it has planned every change to the drawing that may reach `bounds`.
    pub fn is_settled(&self, bounds: Bounds) -> bool {
        !self.revision.doubts(bounds)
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
