//! The plans made so far for one scenario, and what each new one has to wait for.

mod planning;
mod redrawing;
mod streets;
mod topography;
pub(crate) mod warnings;

use std::sync::Arc;

use glam::DVec2;
pub(crate) use planning::{Planned, Planning, PlanningKey};
use redrawing::Revision;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build::{Interiors, materialize};
use crate::city::{CellPos, City, Generator, Neighbourhood, Project, Skeleton, Slot, Step, assemble};
use crate::land::Land;
use crate::layout::{Layout, Street, StreetClass};
use crate::plan::MegachunkPlan;
use crate::scenario::{Area, Scenario};
use crate::space::{Bounds, ChunkPos, MegachunkPos};
use crate::voxels::{Chunk, Edits, Fill};
use crate::work::{Budget, each, finish};

/// Plans a scenario's world on demand, on the calling thread, and remembers what it has planned.
pub struct Atlas {
    generator: Arc<Generator>,
    skeletons: FxHashMap<Slot, Arc<Skeleton>>,
    neighbourhoods: FxHashMap<CellPos, Arc<Neighbourhood>>,
    /// By the places of their proposals in the generator's list.
    projects: FxHashMap<usize, Arc<Project>>,
    plans: FxHashMap<MegachunkPos, Arc<MegachunkPlan>>,
    revision: Revision,
    /// Those of its world, which loading reads.
    pub(crate) edits: Edits,
    /// Those that [`Atlas::edit`] has laid over them.
    pub(crate) own_edits: Edits,
}

impl From<Scenario> for Atlas {
    fn from(scenario: Scenario) -> Self {
        Self::new(scenario)
    }
}

impl Atlas {
    /// An atlas in which nothing is planned yet.
    pub fn new(scenario: Scenario) -> Self {
        Self::of(Arc::new(Generator::new(scenario)))
    }

    fn of(generator: Arc<Generator>) -> Self {
        Self {
            generator,
            skeletons: FxHashMap::default(),
            neighbourhoods: FxHashMap::default(),
            projects: FxHashMap::default(),
            plans: FxHashMap::default(),
            revision: Revision::default(),
            edits: Edits::default(),
            own_edits: Edits::default(),
        }
    }

    /// The scenario that it plans.
    pub fn scenario(&self) -> &Scenario {
        &self.generator.scenario
    }

    /// The land under everything.
    pub fn land(&self) -> &Land {
        &self.generator.land
    }

    /// The cities that may reach into `bounds`. This plans nothing.
    pub fn cities(&self, bounds: Bounds) -> Vec<City> {
        self.generator.cities_near(bounds)
    }

    /// The roads between cities that pass near `bounds`, each running on to a city's centre. This plans nothing.
    pub fn country_roads(&self, bounds: Bounds) -> Vec<Street> {
        let cells = self.generator.cells_on_routes(bounds);
        let ways = cells.into_iter().flat_map(|cell| self.generator.country_ways(cell)).flatten();
        ways.filter(|way| way.class == StreetClass::Country).collect()
    }

    /// The neighbourhoods that reach into `bounds`, from north to south, each planned when the iterator comes to it.
    /// They are as generated: what is drawn on them shows in a [`MegachunkPlan`] and a [`Study`](crate::Study).
    pub fn neighbourhoods(&mut self, bounds: Bounds) -> impl Iterator<Item = Arc<Neighbourhood>> {
        let cells: Vec<CellPos> = self.generator.cells.touching(bounds).collect();
        cells.into_iter().map(|cell| finish(async |budget| self.neighbourhood(cell, budget).await))
    }

    /// The streets, lots and buildings in `bounds`, and those of the neighbourhoods that reach into it.
    #[doc(hidden)]
    pub fn layout(&mut self, bounds: Bounds) -> Layout {
        finish(async |budget| self.layout_of(bounds, |_| true, budget).await)
    }

    /// The same, without the neighbourhoods whose sites are not wanted.
    pub(crate) async fn layout_of(
        &mut self,
        bounds: Bounds,
        is_wanted: impl Fn(DVec2) -> bool,
        budget: &Budget,
    ) -> Layout {
        let (generator, mut cells) = (self.generator.clone(), Vec::new());
        for cell in generator.cells.touching(bounds).filter(|&cell| is_wanted(generator.cells.site(cell))) {
            cells.push(self.neighbourhood(cell, budget).await);
        }
        let projects =
            self.projects_in(cells.iter().map(|cell| cell.bounds()).fold(bounds, Bounds::union), budget).await;
        let mut layout = assemble(&generator, &cells, &projects, bounds, Bounds::EVERYWHERE, budget).await;
        layout.trim_grounds(budget).await;
        layout
    }

    /// Plans the neighbourhoods of an area on so many threads.
    #[doc(hidden)]
    pub fn plan_area(&mut self, area: &Area, threads: usize) {
        finish(async |budget| self.plan_ahead(area.bounds(), |_| true, threads, budget).await);
    }

    /// Plans the wanted neighbourhoods of `bounds` side by side, so that they are there when they are asked for.
    pub(crate) async fn plan_ahead(
        &mut self,
        bounds: Bounds,
        is_wanted: impl Fn(DVec2) -> bool,
        threads: usize,
        budget: &Budget,
    ) {
        let generator = self.generator.clone();
        loop {
            let cells = generator.cells.touching(bounds).filter(|&cell| is_wanted(generator.cells.site(cell)));
            let (lacking, mut seen) =
                (cells.filter_map(|cell| self.neighbourhood_or_step(cell).err()), FxHashSet::default());
            let steps: Vec<Planning> = lacking.filter(|step| seen.insert(step.key())).collect();
            if steps.is_empty() {
                return;
            }
            let run = async |step: Planning, budget: &Budget| step.run(&generator, budget).await;
            each(steps, threads, budget, run).await.into_iter().for_each(|planned| self.insert(planned));
        }
    }

    async fn neighbourhood(&mut self, cell: CellPos, budget: &Budget) -> Arc<Neighbourhood> {
        loop {
            let planned = match self.neighbourhood_or_step(cell) {
                Ok(neighbourhood) => return neighbourhood,
                Err(step) => step.run(&self.generator, budget).await,
            };
            self.insert(planned);
        }
    }

    /// The plan of a megachunk.
    pub fn megachunk(&mut self, at: MegachunkPos) -> Arc<MegachunkPlan> {
        loop {
            if let Some(plan) = self.planned(at) {
                return plan.clone();
            }
            for step in self.steps_toward(at) {
                self.run(step);
            }
        }
    }

    /// Lays an edit over the blocks that [`Atlas::chunk`] gives. Plans know nothing of it.
    pub fn edit(&mut self, fill: Fill) {
        self.own_edits.lay(fill, self.generator.scenario.ceiling());
    }

    /// Takes back every [`Atlas::edit`].
    #[doc(hidden)]
    pub fn forget_edits(&mut self) {
        self.own_edits = Edits::default();
    }

    /// How the neighbourhood at (x, z) is made, step by step.
    #[doc(hidden)]
    pub fn making(&mut self, point: DVec2) -> Vec<Step> {
        let plan = self.megachunk(MegachunkPos::containing(point));
        let cell = plan.owner(point.floor().as_ivec2());
        finish(async |budget| cell.making(&self.generator, budget).await)
    }

    /// Forgets the plans of what lies wholly more than `distance` metres from `centre`.
    pub fn forget_beyond(&mut self, centre: DVec2, distance: f64) {
        self.take_beyond(centre, [distance; 3]).for_each(drop);
    }

    pub(crate) fn generator(&self) -> &Arc<Generator> {
        &self.generator
    }

    pub(crate) fn planned(&self, at: MegachunkPos) -> Option<&Arc<MegachunkPlan>> {
        self.plans.get(&at).filter(|_| !self.revision.doubts(MegachunkPlan::reads(&self.generator, at)))
    }

    /// The steps toward a megachunk's plan whose inputs exist.
    pub(crate) fn steps_toward(&self, at: MegachunkPos) -> Vec<Planning> {
        let (mut ready, mut steps) = (Vec::new(), Vec::<Planning>::new());
        for cell in self.generator.cells.touching(MegachunkPlan::reads(&self.generator, at)) {
            match self.neighbourhood_or_step(cell) {
                Ok(neighbourhood) => ready.push(neighbourhood),
                Err(step) if steps.iter().any(|known| known.key() == step.key()) => {}
                Err(step) => steps.push(step),
            }
        }
        // A project is quicker once the cells are there.
        match steps.is_empty().then(|| self.projects_or_steps(MegachunkPlan::reads(&self.generator, at))) {
            Some(Ok(projects)) => vec![Planning::Megachunk(at, ready, projects)],
            Some(Err(steps)) => steps,
            None => steps,
        }
    }

    pub(crate) fn insert(&mut self, planned: Planned) {
        match planned {
            Planned::Skeleton(skeleton) => drop(self.skeletons.insert(skeleton.city.slot, skeleton)),
            Planned::Neighbourhood(cell) => drop(self.neighbourhoods.insert(cell.cell, cell)),
            Planned::Project(index, project) => self.insert_project(index, project),
            Planned::Megachunk(plan) => drop(self.plans.insert(plan.position(), plan)),
        }
    }

    /// Hands over, to be freed at leisure, the megachunks, the neighbourhoods and the skeletons beyond a distance each.
    pub(crate) fn take_beyond(
        &mut self,
        centre: DVec2,
        [near, far, farthest]: [f64; 3],
    ) -> impl Iterator<Item = Planned> {
        let plans = self.plans.extract_if(move |at, _| at.bounds().distance_to(centre) > near);
        let cells = self.neighbourhoods.extract_if(move |_, cell| cell.bounds().distance_to(centre) > far);
        let cell_size = self.generator.parameters().neighbourhood_size;
        let reach = move |city: &City| 1.7 * city.radius + 3.0 * cell_size;
        let skeletons = self
            .skeletons
            .extract_if(move |_, skeleton| skeleton.city.centre.distance(centre) > farthest + reach(&skeleton.city));
        (plans.map(|(_, plan)| Planned::Megachunk(plan)))
            .chain(cells.map(|(_, cell)| Planned::Neighbourhood(cell)))
            .chain(skeletons.map(|(_, skeleton)| Planned::Skeleton(skeleton)))
    }

    /// Drops it in slices.
    pub(crate) async fn free(self, budget: &Budget) {
        budget.free(self.neighbourhoods, 20_000).await;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.skeletons.values().map(|skeleton| skeleton.bytes()).sum::<usize>()
            + self.neighbourhoods.values().map(|cell| cell.bytes()).sum::<usize>()
            + self.projects.values().map(|project| project.bytes()).sum::<usize>()
            + self.plans.values().map(|plan| plan.bytes()).sum::<usize>()
    }

    pub(crate) fn neighbourhood_or_step(&self, cell: CellPos) -> Result<Arc<Neighbourhood>, Planning> {
        self.neighbourhoods.get(&cell).cloned().ok_or_else(|| match self.generator.city_over(cell) {
            None => Planning::Neighbourhood(cell, None),
            Some(city) => match self.skeletons.get(&city.slot) {
                Some(skeleton) => Planning::Neighbourhood(cell, Some(skeleton.clone())),
                None => Planning::Skeleton(city),
            },
        })
    }

    fn run(&mut self, step: Planning) {
        let planned = finish(async |budget| step.run(&self.generator, budget).await);
        self.insert(planned);
    }
}

impl Atlas {
    /// The blocks of a chunk, with its edits.
    pub fn chunk(&mut self, at: ChunkPos) -> Chunk {
        let plan = self.megachunk(at.megachunk());
        let patches: Vec<_> =
            [&self.edits, &self.own_edits].iter().flat_map(|it| it.of(at).unwrap_or_default().to_vec()).collect();
        finish(async |budget| materialize(&plan, at, Interiors::Furnished, &patches, budget).await)
    }
}
