//! What has been planned so far of one scenario's town, and what each next step waits for.

mod closures;
mod freezing;
mod projects;
mod step;

mod topography;
pub mod warnings;

use std::sync::Arc;

use borough_space::Bounds;
use borough_space::work::{Budget, each, finish};
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
pub use step::{Planned, Planning, PlanningKey};

use crate::city::{CellPos, City, Generator, Neighbourhood, Project, Skeleton, Slot, assemble};
use crate::graph::StreetGraph;
use crate::land::Land;
use crate::layout::{Layout, Street, StreetClass};
use crate::scenario::{Area, Scenario};

/// A scenario's town in metres. It plans any part on demand, and remembers what it has planned. A clone shares that.
#[derive(Clone)]
pub struct Town {
    generator: Arc<Generator>,
    skeletons: FxHashMap<Slot, Arc<Skeleton>>,
    neighbourhoods: FxHashMap<CellPos, Arc<Neighbourhood>>,
    /// By the places of their proposals in the generator's list.
    projects: FxHashMap<usize, Arc<Project>>,
}

impl Town {
    /// A town of which nothing is planned yet.
    pub fn new(scenario: Scenario) -> Self {
        Self::of(Arc::new(Generator::new(scenario)))
    }

    fn of(generator: Arc<Generator>) -> Self {
        Self {
            generator,
            skeletons: FxHashMap::default(),
            neighbourhoods: FxHashMap::default(),
            projects: FxHashMap::default(),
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
    /// They are as generated: what is drawn on them shows in a [`Layout`].
    pub fn neighbourhoods(&mut self, bounds: Bounds) -> impl Iterator<Item = Arc<Neighbourhood>> {
        let cells: Vec<CellPos> = generated_cells(&self.generator, bounds).collect();
        cells.into_iter().map(|cell| finish(async |budget| self.neighbourhood(cell, budget).await))
    }

    /// The streets, lots and buildings in `bounds`, and those of the neighbourhoods that reach into it.
    pub fn layout(&mut self, bounds: Bounds) -> Layout {
        finish(async |budget| self.layout_of(bounds, |_| true, budget).await)
    }

    /// The same, without the neighbourhoods whose sites are not wanted.
    pub async fn layout_of(&mut self, bounds: Bounds, is_wanted: impl Fn(DVec2) -> bool, budget: &Budget) -> Layout {
        let mut layout = self.open_layout_of(bounds, is_wanted, budget).await;
        closures::apply(self.scenario(), &mut layout, budget).await;
        layout
    }

    /// The same before any street is closed.
    async fn open_layout_of(&mut self, bounds: Bounds, is_wanted: impl Fn(DVec2) -> bool, budget: &Budget) -> Layout {
        let generator = self.generator.clone();
        let mut cells = Vec::new();
        for cell in generated_cells(&generator, bounds).filter(|&cell| is_wanted(generator.cells.site(cell))) {
            cells.push(self.neighbourhood(cell, budget).await);
        }
        let projects =
            self.projects_in(cells.iter().map(|cell| cell.bounds()).fold(bounds, Bounds::union), budget).await;
        let mut layout = assemble(&generator, &cells, &projects, bounds, Bounds::EVERYWHERE, budget).await;
        layout.trim_grounds(budget).await;
        layout
    }

    /// The main roads of a city as they are generated. This plans none of its neighbourhoods.
    pub async fn main_roads(&mut self, city: City, budget: &Budget) -> Vec<Arc<Street>> {
        let slot = city.slot;
        if !self.skeletons.contains_key(&slot) {
            let planned = Planning::Skeleton(city).run(&self.generator, budget).await;
            self.insert(planned);
        }
        self.skeletons[&slot].roads().cloned().map(Arc::new).collect()
    }

    /// The graph of all the ways of that layout.
    pub fn graph(&mut self, bounds: Bounds) -> StreetGraph {
        finish(async |budget| self.layout_of(bounds, |_| true, budget).await.graph(|_| true, budget).await)
    }

    /// Its edges as a map should draw them: only where they are built.
    pub fn built_lines(&mut self, bounds: Bounds) -> Vec<Street> {
        self.graph(bounds).built_lines(|point| self.land().height(point))
    }

    /// Plans the neighbourhoods of an area on so many threads.
    pub fn plan_area(&mut self, area: &Area, threads: usize) {
        finish(async |budget| self.plan_ahead(area.bounds(), |_| true, threads, budget).await);
    }

    /// Plans the wanted neighbourhoods of `bounds` side by side, so that they are there when they are asked for.
    pub async fn plan_ahead(
        &mut self,
        bounds: Bounds,
        is_wanted: impl Fn(DVec2) -> bool,
        threads: usize,
        budget: &Budget,
    ) {
        let generator = self.generator.clone();
        loop {
            let cells = generated_cells(&generator, bounds).filter(|&cell| is_wanted(generator.cells.site(cell)));
            let lacking = cells.filter_map(|cell| self.neighbourhood_or_step(cell).err());
            let mut seen = FxHashSet::default();
            let steps: Vec<Planning> = lacking.filter(|step| seen.insert(step.key())).collect();
            if steps.is_empty() {
                return;
            }
            let run = async |step: Planning, budget: &Budget| step.run(&generator, budget).await;
            for planned in each(steps, threads, budget, run).await {
                self.insert(planned);
            }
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

    pub fn generator(&self) -> &Arc<Generator> {
        &self.generator
    }

    /// Drops it in slices.
    pub async fn free(self, budget: &Budget) {
        budget.free(self.neighbourhoods, 20_000).await;
    }

    pub fn neighbourhood_or_step(&self, cell: CellPos) -> Result<Arc<Neighbourhood>, Planning> {
        self.neighbourhoods.get(&cell).cloned().ok_or_else(|| match self.generator.city_over(cell) {
            None => Planning::Neighbourhood(cell, None),
            Some(city) => match self.skeletons.get(&city.slot) {
                Some(skeleton) => Planning::Neighbourhood(cell, Some(skeleton.clone())),
                None => Planning::Skeleton(city),
            },
        })
    }

    /// Keeps what a step has made.
    pub fn insert(&mut self, planned: Planned) {
        match planned {
            Planned::Skeleton(skeleton) => {
                self.skeletons.insert(skeleton.city.slot, skeleton);
            }
            Planned::Neighbourhood(cell) => {
                self.neighbourhoods.insert(cell.cell, cell);
            }
            Planned::Project(index, project) => {
                self.projects.insert(index, project);
            }
        }
    }

    /// Hands over, to be freed at leisure, the neighbourhoods and the skeletons beyond a distance each.
    pub fn take_beyond(&mut self, centre: DVec2, [far, farthest]: [f64; 2]) -> impl Iterator<Item = Planned> {
        let cells = self.neighbourhoods.extract_if(move |_, cell| cell.bounds().distance_to(centre) > far);
        let cell_size = self.generator.parameters().neighbourhood_size;
        let reach = move |city: &City| 1.7 * city.radius + 3.0 * cell_size;
        let skeletons = self
            .skeletons
            .extract_if(move |_, skeleton| skeleton.city.centre.distance(centre) > farthest + reach(&skeleton.city));
        cells
            .map(|(_, cell)| Planned::Neighbourhood(cell))
            .chain(skeletons.map(|(_, skeleton)| Planned::Skeleton(skeleton)))
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.skeletons.values().map(|skeleton| skeleton.bytes()).sum::<usize>()
            + self.neighbourhoods.values().map(|cell| cell.bytes()).sum::<usize>()
            + self.projects.values().map(|project| project.bytes()).sum::<usize>()
    }
}

/// The cells that reach into `bounds`; or none if a real town does, so that no invented trail or village is mixed with it.
fn generated_cells(generator: &Generator, bounds: Bounds) -> impl Iterator<Item = CellPos> {
    (!generator.land.is_real_near(bounds)).then(|| generator.cells.touching(bounds)).into_iter().flatten()
}
