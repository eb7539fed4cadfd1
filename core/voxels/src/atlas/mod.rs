//! A town with the plans of its megachunks, and the edits that lie over them.

mod redrawing;
mod step;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use borough_space::work::finish;
use borough_space::{ChunkPos, MegachunkPos};
use borough_town::city;
use borough_town::ground::{GroundInputs, GroundTile};
use borough_town::planning::Town;
use borough_town::scenario::Scenario;
use glam::DVec2;
use redrawing::Revision;
use rustc_hash::FxHashMap;
pub(crate) use step::{Made, Step, StepKey};

use crate::blocks::{Chunk, Edits, Fill};
use crate::build::{Interiors, materialize};
use crate::plan::MegachunkPlan;

/// Plans a scenario's world on demand, on the calling thread, and remembers what it has planned. It is also that
/// scenario's [`Town`].
pub struct Atlas {
    town: Town,
    plans: FxHashMap<MegachunkPos, Arc<MegachunkPlan>>,
    revision: Revision,
    /// Those of its world, which loading reads.
    pub edits: Edits,
    /// Those that [`Atlas::edit`] has laid over them.
    pub(crate) own_edits: Edits,
}

impl From<Scenario> for Atlas {
    fn from(scenario: Scenario) -> Self {
        Self::new(scenario)
    }
}

impl Deref for Atlas {
    type Target = Town;

    fn deref(&self) -> &Town {
        &self.town
    }
}

impl DerefMut for Atlas {
    fn deref_mut(&mut self) -> &mut Town {
        &mut self.town
    }
}

impl Atlas {
    /// An atlas in which nothing is planned yet.
    pub fn new(scenario: Scenario) -> Self {
        Self {
            town: Town::new(scenario),
            plans: FxHashMap::default(),
            revision: Revision::default(),
            edits: Edits::default(),
            own_edits: Edits::default(),
        }
    }

    /// The plan of a megachunk.
    pub fn megachunk(&mut self, at: MegachunkPos) -> Arc<MegachunkPlan> {
        loop {
            if let Some(plan) = self.planned(at) {
                return plan.clone();
            }
            for step in self.steps_toward(at) {
                let made = finish(async |budget| step.run(self.generator(), budget).await);
                self.insert(made);
            }
        }
    }

    /// Lays an edit over the blocks that [`Atlas::chunk`] gives. Plans know nothing of it.
    pub fn edit(&mut self, fill: Fill) {
        self.own_edits.lay(fill, self.town.scenario().ceiling());
    }

    /// Takes back every [`Atlas::edit`].
    pub fn forget_edits(&mut self) {
        self.own_edits = Edits::default();
    }

    /// How the neighbourhood at (x, z) is made, step by step.
    pub fn making(&mut self, point: DVec2) -> Vec<city::Step> {
        let plan = self.megachunk(MegachunkPos::containing(point));
        let cell = plan.owner(point.floor().as_ivec2());
        cell.making(self.generator())
    }

    /// Forgets the plans of what lies wholly more than `distance` metres from `centre`.
    pub fn forget_beyond(&mut self, centre: DVec2, distance: f64) {
        self.take_beyond(centre, [distance; 3]).for_each(drop);
    }

    /// The blocks of a chunk, with its edits.
    pub fn chunk(&mut self, at: ChunkPos) -> Chunk {
        let plan = self.megachunk(at.megachunk());
        let patches: Vec<_> =
            [&self.edits, &self.own_edits].iter().flat_map(|it| it.of(at).unwrap_or_default().to_vec()).collect();
        finish(async |budget| materialize(&plan, at, Interiors::Furnished, &patches, budget).await)
    }

    pub fn planned(&self, at: MegachunkPos) -> Option<&Arc<MegachunkPlan>> {
        self.plans.get(&at).filter(|_| self.is_settled(GroundTile::reads(self.generator(), at)))
    }

    /// The steps toward a megachunk's plan whose inputs exist.
    pub(crate) fn steps_toward(&self, at: MegachunkPos) -> Vec<Step> {
        let reads = GroundTile::reads(self.generator(), at);
        let mut neighbourhoods = Vec::new();
        let mut steps = Vec::<Step>::new();
        for cell in self.generator().cells.touching(reads) {
            match self.neighbourhood_or_step(cell).map_err(Step::Town) {
                Ok(neighbourhood) => neighbourhoods.push(neighbourhood),
                Err(step) if steps.iter().any(|known| known.key() == step.key()) => {}
                Err(step) => steps.push(step),
            }
        }
        // A project is quicker once the cells are there.
        match steps.is_empty().then(|| self.projects_or_steps(reads)) {
            Some(Ok(projects)) => vec![Step::Megachunk(GroundInputs { at, neighbourhoods, projects })],
            Some(Err(steps)) => steps.into_iter().map(Step::Town).collect(),
            None => steps,
        }
    }

    pub fn insert(&mut self, made: Made) {
        match made {
            Made::Town(planned) => self.town.insert(planned),
            Made::Megachunk(plan) => {
                self.plans.insert(plan.position(), plan);
            }
        }
        self.outdate_what_projects_changed();
    }

    /// Hands over, to be freed at leisure, the megachunks, the neighbourhoods and the skeletons beyond a distance each.
    pub(crate) fn take_beyond(&mut self, centre: DVec2, [near, far, farthest]: [f64; 3]) -> impl Iterator<Item = Made> {
        let plans = self.plans.extract_if(move |at, _| at.bounds().distance_to(centre) > near);
        plans
            .map(|(_, plan)| Made::Megachunk(plan))
            .chain(self.town.take_beyond(centre, [far, farthest]).map(Made::Town))
    }

    pub fn bytes(&self) -> usize {
        self.town.bytes() + self.plans.values().map(|plan| plan.bytes()).sum::<usize>()
    }
}
