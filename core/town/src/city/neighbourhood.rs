//! One cell's plan: streets, then lots, then buildings.

use std::sync::{Arc, OnceLock};

use borough_space::work::{Budget, finish};
use borough_space::{Bounds, Convex, Purpose};
use glam::DVec2;

use super::context::CellContext;
use super::frame::CellPos;
use super::making::{Log, Step, StepKind};
use super::{City, Generator, Skeleton, Vacant, furniture, lots, names, parcels, streets};
use crate::layout::{Layout, Lot, Part, Prop, Street};
use crate::scenario::{District, LotMethod, Scope};

/// A Voronoi cell and all that is planned in it. Outside a city it has no streets of its own.
pub struct Neighbourhood {
    /// The same in every run of one scenario.
    pub id: u64,
    /// The point that its ground is nearest to, as (x, z).
    pub site: DVec2,
    /// The layout of its streets, as `streets.pattern` names it. `None` in the country.
    pub pattern: Option<&'static str>,
    /// What it is called, if its streets have names.
    pub name: Option<String>,
    /// The names of the districts that reach into it.
    pub districts: Vec<String>,
    /// The roads and trails on its edges, each of which the cell beyond lists too.
    pub borders: Vec<Street>,
    /// Its local streets and footpaths.
    pub streets: Vec<Street>,
    /// Its lots, with their buildings.
    pub lots: Vec<Lot>,
    /// Lots that were tried and given up.
    pub vacant: Vec<Vacant>,
    pub cell: CellPos,
    pub shape: Convex,
    pub props: Vec<Prop>,
    pub skeleton: Option<Arc<Skeleton>>,
    /// The city whose farms may reach it.
    pub farming_city: Option<City>,
    /// Each lot as layouts hold it, once one has asked for it. Copying a lot takes a dozen allocations.
    shared_lots: Vec<OnceLock<Arc<Lot>>>,
}

impl Neighbourhood {
    pub async fn new(generator: &Generator, cell: CellPos, skeleton: Option<Arc<Skeleton>>, budget: &Budget) -> Self {
        Self::logged(generator, cell, skeleton, &Log::default(), budget).await
    }

    pub(super) async fn logged(
        generator: &Generator,
        cell: CellPos,
        skeleton: Option<Arc<Skeleton>>,
        log: &Log,
        budget: &Budget,
    ) -> Self {
        let (shape, edges) = generator.cells.outline(cell);
        let main_road = |edge| skeleton.as_ref()?.road(edge).cloned();
        let ways = generator.country_ways(cell).into_iter().zip(edges.iter().copied());
        let sides: Vec<Option<Street>> = ways.map(|(way, edge)| main_road(edge).or(way)).collect();
        let districts: Vec<&District> = generator.scenario.zones().filter(|d| d.area.overlaps(&shape)).collect();
        let mut parameters = generator.parameters().clone();
        for district in &districts {
            district.apply(Scope::Neighbourhood, &mut parameters);
        }
        budget.spend(10_000 + 50 * generator.scenario.districts.len()).await;

        let context = CellContext {
            generator,
            cell,
            shape: &shape,
            edges: &edges,
            sides: &sides,
            parameters,
            districts,
            log,
            budget,
        };
        let mut pattern = None;
        let mut streets = Vec::new();
        let mut props = Vec::new();
        let (lots, vacant) = match skeleton.as_deref().filter(|_| context.main_roads().next().is_some()) {
            Some(skeleton) => {
                let (name, laid_out) = streets::lay_out(&context, skeleton).await;
                pattern = Some(name);
                streets = laid_out;
                let (lots, vacant) = match context.parameters.lot_method {
                    LotMethod::Frontage => lots::divide_town(&context, skeleton, &streets).await,
                    LotMethod::WholeBlock => parcels::divide(&context, skeleton, &mut streets).await,
                };
                let ways: Vec<&Street> = context.main_roads().chain(&streets).collect();
                let all: Vec<&Lot> = lots.iter().collect();
                props = furniture::furnish(&ways, &all, |_| Some(&context.parameters), |at| shape.contains(at), budget)
                    .await;
                (lots, vacant)
            }
            None => lots::scatter_houses(&context).await,
        };
        Self {
            id: context.id(Purpose::Sites, 0),
            site: generator.cells.site(cell),
            name: (pattern.is_some() && context.is_continuous())
                .then(|| names::place(generator.rng(Purpose::Names).with(1).at(cell))),
            districts: context.districts.iter().map(|district| district.name.clone()).collect(),
            farming_city: generator.city_in(generator.cells.settlements.slot_of(cell)),
            borders: sides.into_iter().flatten().collect(),
            shared_lots: vec![OnceLock::new(); lots.len()],
            pattern,
            streets,
            lots,
            vacant,
            cell,
            shape,
            props,
            skeleton,
        }
    }

    /// Its corners, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.shape.corners()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// Its border roads, then its own streets.
    pub fn ways(&self) -> impl Iterator<Item = &Street> {
        self.borders.iter().chain(&self.streets)
    }

    /// The height of its city's streets at (x, z), before it is rounded to blocks. `None` far from any city.
    pub fn street_height(&self, point: DVec2) -> Option<f64> {
        self.skeleton.as_ref().map(|skeleton| skeleton.grade.at(point))
    }

    /// What `cells` hold near `bounds`: first the ways on their borders, then their own.
    pub async fn layout(cells: &[Arc<Self>], bounds: Bounds, budget: &Budget) -> Layout {
        let mut borders: Vec<&Street> = cells.iter().flat_map(|cell| &cell.borders).collect();
        borders.sort_by_key(|way| (way.class, way.id));
        borders.dedup_by_key(|way| way.id);
        let mut layout = Layout::default();
        for street in borders.into_iter().chain(cells.iter().flat_map(|cell| &cell.streets)) {
            if street.bounds().touches(bounds) {
                layout.streets.push(Arc::new(street.clone()));
            }
            budget.spend(50).await;
        }
        for cell in cells {
            for (lot, shared) in cell.lots.iter().zip(&cell.shared_lots).filter(|(lot, _)| lot.reach().touches(bounds))
            {
                layout.lots.push(shared.get_or_init(|| Arc::new(lot.clone())).clone());
                budget.spend(100).await;
            }
            layout.props.extend(cell.props.iter().filter(|prop| bounds.contains(prop.column.as_dvec2())));
            budget.spend(20 * cell.lots.len()).await;
        }
        layout
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        /// Lots and streets also own their corners, and so does each part of a building.
        const CORNERS: usize = 200;
        let parts = self.lots.iter().flat_map(|lot| &lot.building).map(|building| building.parts.len() - 1);
        let shared = self.shared_lots.iter().filter_map(OnceLock::get).count();
        size_of::<Self>()
            + (self.lots.len() + shared) * (size_of::<Lot>() + CORNERS)
            + parts.sum::<usize>() * (size_of::<Part>() + CORNERS)
            + self.ways().count() * (size_of::<Street>() + CORNERS)
    }

    /// Plans it again.
    pub fn making(&self, generator: &Generator) -> Vec<Step> {
        let log = Log::recording();
        let name = |way: &Street| way.label.name.as_deref().map(|name| format!(", {name}")).unwrap_or_default();
        for way in &self.borders {
            log.note(StepKind::Border, || {
                (way.points.clone(), format!("{} road on the border{}", way.class.name(), name(way)))
            });
        }
        finish(async |budget| Self::logged(generator, self.cell, self.skeleton.clone(), &log, budget).await);
        for lot in &self.lots {
            let purpose = lot.open_space().unwrap_or(lot.purpose.name());
            log.note(StepKind::Lot, || (lot.outline().to_vec(), format!("lot: {purpose}, {:.0} m2", lot.area())));
        }
        for vacant in &self.vacant {
            log.note(StepKind::Vacant, || {
                (vacant.shape.corners().to_vec(), format!("no lot: {}", vacant.why(&generator.land)))
            });
        }
        for building in self.lots.iter().flat_map(|lot| &lot.building) {
            let note = || format!("{}, {} floors on {:.0} m2", building.style.name(), building.floors, building.area());
            log.note(StepKind::Building, || (building.outline().to_vec(), note()));
        }
        log.into_steps()
    }
}
