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
use super::crowd::Crowd;
use super::fleet::MARGIN;
use super::itinerary::Itinerary;
use super::model::TransportModel;
use super::signs::Board;
use super::steering::Landmarks;
use super::streets::Streets;

/// Plans lie this many metres apart, and one serves until the viewer is as far from its centre along an axis.
const STRIDE: f64 = 320.0;

pub(super) struct Plan {
    pub(super) crowd: Crowd,
    pub(super) scene: Scene,
}

/// The lanes, and what stands beside them.
pub(super) struct Scene {
    pub(super) streets: Streets,
    pub(super) boards: Vec<Board>,
    pub(super) bays: Vec<Bay>,
}

/// The ground that a plan is for.
#[derive(Clone, Copy)]
pub(super) struct Place {
    centre: DVec2,
    /// That of the traffic model.
    square: Bounds,
}

impl Place {
    pub(super) fn of(viewer: DVec2) -> Self {
        Self { centre: (viewer / STRIDE).round() * STRIDE, square: Traffic::square_at(viewer) }
    }

    pub(super) fn serves(self, viewer: DVec2) -> bool {
        /// Metres that a viewer may stray toward another square of the model, so that a step to and fro does not plan twice.
        const LEEWAY: f64 = 30.0;
        let strayed_from = viewer + (self.square.centre() - viewer).clamp(DVec2::splat(-LEEWAY), DVec2::splat(LEEWAY));
        (viewer - self.centre).abs().max_element() < STRIDE && Traffic::square_at(strayed_from) == self.square
    }
}

impl Plan {
    /// It uses the `earlier` plan's model if that still holds. Open country has no plan.
    pub(super) async fn new(
        town: &mut Town,
        transit: Option<&Transit>,
        earlier: Option<Arc<TransportModel>>,
        Place { centre, square }: Place,
        budget: &Budget,
    ) -> Option<Self> {
        let generator = town.generator().clone();
        let radius = Sight::MAX_RANGE + 1.5 * STRIDE;
        let near = Bounds::around(centre, radius);
        let land = &generator.land;
        let layout = town.layout_of(near, |_| true, budget).await;
        if layout.lots.is_empty() && !layout.streets.iter().any(|street| street.class.is_graded()) {
            return None;
        }
        let crossings = crossings(&layout, budget).await;

        let rng = generator.rng(Purpose::Traffic);
        let side = driving_side(&generator.scenario);
        let taken = bays::taken(&layout, land, side, rng, budget).await;
        layout.free(budget).await;
        let model = match earlier.filter(|model| model.is_of(&generator.scenario, square)) {
            Some(model) => model,
            None => TransportModel::new(town, transit, square, budget).await.into(),
        };
        let streets =
            Streets::new(model, land, Bounds::around(centre, Sight::MAX_RANGE + STRIDE + MARGIN), budget).await;
        let boards = Board::all_in(near, &streets);
        let mut bays = Vec::new();
        let mut landmarks = Landmarks { crossings, parked_cars: FxHashSet::default() };
        for bay in taken {
            if !streets.touches(&bay) {
                landmarks.parked_cars.extend(bay.columns());
                bays.push(bay);
            }
            budget.spend(1200).await;
        }

        let residents = Residents::around(town, &Area::Disc { centre, radius }, 1, budget).await;
        let mut itineraries = Vec::new();
        let keep = |trip: borough_study::measure::Trip<'_>| {
            let itinerary = Itinerary::of(&trip, land, &streets.model.crossings, generator.parameters());
            itineraries.extend(itinerary.filter(|it| it.bounds.touches(near)));
        };
        residents.trips(generator.rng(Purpose::Walkers), budget, keep).await;
        residents.free(budget).await;
        let crowd = Crowd::new(itineraries, landmarks, streets.model.clone(), budget).await;
        Some(Self { crowd, scene: Scene { streets, boards, bays } })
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
