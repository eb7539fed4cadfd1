//! All that the layout decides of people and traffic around one place.

use std::sync::Arc;

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Segment, indices};
use borough_study::measure::Residents;
use borough_study::roads::driving_side;
use borough_study::traffic::Traffic;
use borough_town::layout::{CrossSection, Layout};
use borough_town::planning::Town;
use borough_town::scenario::{Area, Transit};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::Sight;
use super::bays::{self, Bay};
use super::fleet::MARGINS;
use super::itinerary::Itinerary;
use super::model::TransportModel;
use super::signs::Board;
use super::streets::Streets;

/// Plans lie this many metres apart, and one serves until the viewer is as far from its centre along an axis.
const STRIDE: f64 = 320.0;

#[derive(Default)]
pub(super) struct Plan {
    pub(super) itineraries: Vec<Itinerary>,
    /// The columns of pedestrian crossings.
    pub(super) crossings: FxHashSet<IVec2>,
    /// Open country has none.
    pub(super) model: Option<Arc<TransportModel>>,
    pub(super) streets: Streets,
    pub(super) boards: Vec<Board>,
    pub(super) bays: Vec<Bay>,
}

impl Plan {
    pub(super) fn centre_for(viewer: DVec2) -> DVec2 {
        (viewer / STRIDE).round() * STRIDE
    }

    pub(super) fn serves(centre: DVec2, viewer: DVec2) -> bool {
        (viewer - centre).abs().max_element() < STRIDE
    }

    /// It uses the `earlier` plan's model if that still holds.
    pub(super) async fn new(
        town: &mut Town,
        transit: Option<&Transit>,
        earlier: Option<Arc<TransportModel>>,
        centre: DVec2,
        budget: &Budget,
    ) -> Self {
        let generator = town.generator().clone();
        let radius = Sight::MAX_RANGE + 1.5 * STRIDE;
        let mut plan = Self::default();
        let near = Bounds::around(centre, radius);
        let land = &generator.land;
        let layout = town.layout_of(near, |_| true, budget).await;
        if layout.lots.is_empty() && !layout.streets.iter().any(|street| street.class.is_graded()) {
            return plan;
        }
        plan.crossings = crossings(&layout, budget).await;

        let rng = generator.rng(Purpose::Traffic);
        let side = driving_side(&generator.scenario);
        plan.bays = bays::taken(&layout, land, side, rng, budget).await;
        layout.free(budget).await;
        let square = Traffic::square_at(centre);
        let model = match earlier.filter(|model| model.is_of(&generator.scenario, square)) {
            Some(model) => model,
            None => TransportModel::new(town, transit, square, budget).await.into(),
        };
        plan.streets =
            Streets::new(&model, land, Bounds::around(centre, Sight::MAX_RANGE + STRIDE + MARGINS[1]), budget).await;
        plan.boards = Board::all_in(near, &plan.streets, &model);
        plan.model = Some(model);
        for bay in std::mem::take(&mut plan.bays) {
            if !plan.streets.touches(&bay) {
                plan.bays.push(bay);
            }
            budget.spend(500).await;
        }

        let residents = Residents::around(town, &Area::Disc { centre, radius }, 1, budget).await;
        let keep = |trip: borough_study::measure::Trip<'_>| {
            let itinerary = Itinerary::of(&trip, land, generator.parameters());
            plan.itineraries.extend(itinerary.filter(|it| it.bounds.touches(near)));
        };
        residents.trips(generator.rng(Purpose::Walkers), budget, keep).await;
        residents.free(budget).await;
        plan
    }
}

async fn crossings(layout: &Layout, budget: &Budget) -> FxHashSet<IVec2> {
    let mut columns = FxHashSet::default();
    for street in &layout.streets {
        for &[from, to] in street.dropped_kerbs().collect::<Vec<DVec2>>().as_chunks().0 {
            let line = Segment::new(from, to);
            let around = Bounds::new(from, to).grown(CrossSection::CROSSING);
            let near = indices(around.min.floor().as_ivec2(), around.max.floor().as_ivec2());
            columns.extend(near.filter(|column| line.distance_to(column.as_dvec2() + 0.5) < CrossSection::CROSSING));
        }
        budget.spend(30 + 2000 * street.crossings.len()).await;
    }
    columns
}
