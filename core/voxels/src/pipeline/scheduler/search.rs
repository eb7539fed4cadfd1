//! Goes through what is wanted, and starts each job whose inputs exist.

use std::sync::Arc;

use borough_space::ChunkPos;
use borough_town::planning::PlanningKey;

use super::Scheduler;
use crate::atlas::{Step, StepKey};
use crate::blocks::Chunk;
use crate::build::Interiors;
use crate::mesh::{Fineness, Rooms};
use crate::pipeline::Stage;
use crate::pipeline::job::{Key, Stamp, Work};

/// How far past the first unfinished chunk each worker may be fed: a frame's worth of jobs, since the scheduler may
/// not run again before the next frame.
const LOOKAHEAD: usize = 384;
/// Beyond the lookahead, each worker plans at most so many megachunks at once. More would keep nearer meshes waiting.
const PLANS_AHEAD: usize = 8;
/// Chunks looked at in one slice.
const SEARCH_SLICE: usize = 256;
/// Jobs of the far view that each worker is given at once. More would keep new chunks waiting behind them.
const FAR_JOBS: usize = 6;
/// Interiors are made within half the reach of fine meshes, and at most within so many metres.
const INTERIOR_REACH: f64 = 48.0;

impl Scheduler {
    /// Starts what it can for the next wanted chunks, and gives the units of work that took.
    pub(super) fn search_from(&mut self, from: usize) -> u64 {
        let mut units = 0;
        // What a new drawing has left pending counts as finished, so nothing else would ask for its project.
        let centre = self.demand.centre;
        let reach = self.demand.reach().max(self.horizon.range[1]);
        for index in self.atlas.pending(|bounds| bounds.distance_to(centre.bounds().centre()) < reach) {
            if !self.running.contains_key(&Key::Plan(StepKey::Town(PlanningKey::Project(index)))) {
                let step = Step::Town(self.atlas.step_toward_project(index));
                self.start(Work::Plan(self.atlas.generator().clone(), step), centre, &mut units);
            }
        }
        for at in self.urgent.clone() {
            self.has_chunk(at, at, &mut units);
        }
        let workers = self.executor.workers();
        let mut may_redraw = self.has_room_to_redraw();
        for index in from..from + SEARCH_SLICE {
            let is_fed = match workers {
                0 => self.executor.outstanding() > 0 && index >= self.finished + self.schedule.lookahead.unwrap_or(0),
                _ => index > self.finished + self.schedule.lookahead.unwrap_or(LOOKAHEAD) * workers,
            };
            if index == self.demand.len() || is_fed && !may_redraw {
                self.search = None;
                if self.has_outdated_meshes {
                    self.has_outdated_meshes = self.meshes.values().any(|mesh| !mesh.is_current);
                }
                self.pursue_horizon(&mut units);
                return units;
            }
            let at = self.demand.get(index);
            if !is_fed {
                if self.pursue(at, &mut units) && index == self.finished {
                    self.finished += 1;
                }
            } else if self.meshes.get(&at).is_some_and(|mesh| !mesh.is_current) {
                self.pursue(at, &mut units);
                may_redraw = self.has_room_to_redraw();
            }
            self.search = Some(index + 1);
        }
        units
    }

    /// Whether outdated meshes beyond the lookahead may be started. What a stroke changes lies thinly along the wanted list, so
    /// the lookahead alone would leave the workers idle for most of each frame.
    fn has_room_to_redraw(&self) -> bool {
        let workers = self.executor.workers();
        self.has_outdated_meshes
            && self.schedule.lookahead.is_none()
            && self.executor.outstanding() < LOOKAHEAD * workers
            && self.blocked.len() < PLANS_AHEAD * workers
    }

    /// Whether a wanted chunk is finished. If not, this starts every job toward it whose inputs exist.
    fn pursue(&mut self, at: ChunkPos, units: &mut u64) -> bool {
        *units += 20;
        if !self.makes_meshes {
            return self.has_chunk(at, at, units);
        }
        let mut is_finished = self.interiors_of(at) == Interiors::Bare || self.has_chunk(at, at, units);
        for key in [Key::Mesh(at), Key::Light(at)] {
            let is_due = self.is_due(key);
            is_finished &= !is_due;
            if is_due
                && !self.running.contains_key(&key)
                && at.with_neighbours().into_iter().filter(|&other| self.has_chunk(other, at, units)).count() == 9
                && (key != Key::Mesh(at) || !self.needs_its_plan(at) || self.has_plan(at, at, units))
                && let Some(work) = self.work_on_blocks(key)
            {
                self.start(work, at, units);
            }
        }
        is_finished
    }

    fn pursue_horizon(&mut self, units: &mut u64) {
        let has_its_turn = self.finished == self.demand.len() || self.far_credit > 0.0 && self.finished > 20;
        if self.horizon.has_tasks() && has_its_turn {
            let room = (FAR_JOBS * self.executor.workers()).max(1).saturating_sub(self.queued(Stage::Far));
            for work in self.horizon.next_jobs(&self.atlas, room, |key| self.running.contains_key(&key)) {
                self.start(work, self.demand.centre, units);
            }
        }
    }

    /// Whether a chunk's mesh or light is wanted and not up to date.
    fn is_due(&self, key: Key) -> bool {
        match key {
            Key::Mesh(at) => self.meshes.get(&at).is_none_or(|mesh| {
                !mesh.is_current || mesh.is_fine.is_some_and(|is_fine| is_fine != self.wants_it_fine(at))
            }),
            Key::Light(at) => self.demand.is_within(self.light_reach, at) && !self.lit.contains(&at),
            _ => false,
        }
    }

    /// A fine mesh stays so a little farther out, so that pacing to and fro meshes nothing twice.
    fn wants_it_fine(&self, at: ChunkPos) -> bool {
        let distance = self.demand.distance_to(at);
        let is_fine = || self.meshes.get(&at).is_some_and(|it| it.is_fine == Some(true));
        distance < self.fine_reach || distance < 1.2 * self.fine_reach && is_fine()
    }

    /// Whether a chunk's mesh has more than blocks.
    fn needs_its_plan(&self, at: ChunkPos) -> bool {
        self.wants_it_fine(at) || self.atlas.scenario().has_smooth_walls()
    }

    fn interiors_of(&self, at: ChunkPos) -> Interiors {
        let is_near = self.demand.distance_to(at) < INTERIOR_REACH.min(self.fine_reach / 2.0);
        if is_near || self.urgent.contains(&at) { Interiors::Furnished } else { Interiors::Bare }
    }

    /// A bare chunk whose interiors are wanted is made again, and stands in meanwhile.
    fn has_chunk(&mut self, at: ChunkPos, cause: ChunkPos, units: &mut u64) -> bool {
        *units += 20;
        if self.chunk(at).is_some_and(|chunk| !chunk.is_bare() || self.interiors_of(at) == Interiors::Bare) {
            return true;
        }
        if self.has_plan(at, cause, units)
            && !self.running.contains_key(&Key::Materialize(at))
            && let Some(plan) = self.atlas.planned(at.megachunk())
        {
            self.start(Work::Materialize(plan.clone(), at, self.interiors_of(at), self.atlas.edits.of(at)), at, units);
        }
        false
    }

    fn has_plan(&mut self, at: ChunkPos, cause: ChunkPos, units: &mut u64) -> bool {
        if self.atlas.planned(at.megachunk()).is_some() {
            return true;
        } else if self.blocked.insert(at.megachunk()) {
            *units += 10_000;
            for step in self.atlas.steps_toward(at.megachunk()) {
                if !self.running.contains_key(&Key::Plan(step.key())) {
                    self.start(Work::Plan(self.atlas.generator().clone(), step), cause, units);
                }
            }
        }
        false
    }

    /// A chunk's meshing or lighting, if all nine chunks that it reads are there.
    pub(super) fn work_on_blocks(&self, key: Key) -> Option<Work> {
        let around = |at: ChunkPos| {
            let chunks: Option<Vec<Arc<Chunk>>> =
                at.with_neighbours().iter().map(|it| self.chunk(*it).cloned()).collect();
            chunks?.try_into().ok()
        };
        // Without fine meshes no interiors are made, so a sealed building would never open.
        let rooms = if self.fine_reach > 0.0 { Rooms::Sealed } else { Rooms::Open };
        match key {
            Key::Mesh(at) if self.needs_its_plan(at) => {
                let plan = self.atlas.planned(at.megachunk())?.clone();
                Some(Work::Mesh(
                    at,
                    around(at)?,
                    if self.wants_it_fine(at) { Fineness::Fine(plan) } else { Fineness::Smooth(plan) },
                    rooms,
                ))
            }
            Key::Mesh(at) => Some(Work::Mesh(at, around(at)?, Fineness::Blocks, rooms)),
            Key::Light(at) => Some(Work::Light(at, around(at)?)),
            _ => None,
        }
    }

    fn start(&mut self, work: Work, cause: ChunkPos, units: &mut u64) {
        *units += 300;
        let wanted = Arc::new(());
        let stamp = Stamp { key: work.key(), cause, wanted: Arc::downgrade(&wanted) };
        self.running.insert(stamp.key, (wanted, cause));
        self.executor.submit(stamp, work);
    }
}
