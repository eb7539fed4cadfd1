//! All that the layout decides of people and traffic around one place.

use borough_space::work::Budget;
use borough_space::{Bounds, Purpose, Segment, indices};
use borough_study::measure::Residents;
use borough_town::layout::{CrossSection, Layout};
use borough_town::planning::Town;
use borough_town::scenario::Area;
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::bays::{self, Bay};
use super::itinerary::Itinerary;
use super::timetable::{self, Timetable};
use super::{Sight, circuits, driving};

/// Plans lie this many metres apart, and one serves until the viewer is as far from its centre along an axis.
const STRIDE: f64 = 320.0;
/// The side of the squares that traffic stays within, in metres. Each has its own timetables, so that they are the same
/// from wherever they are seen.
const TRAFFIC_SQUARE: f64 = 2400.0;

#[derive(Default)]
pub(super) struct Plan {
    pub(super) itineraries: Vec<Itinerary>,
    /// The columns of pedestrian crossings.
    pub(super) crossings: FxHashSet<IVec2>,
    pub(super) timetables: Vec<Timetable>,
    pub(super) bays: Vec<Bay>,
}

impl Plan {
    pub(super) fn centre_for(viewer: DVec2) -> DVec2 {
        (viewer / STRIDE).round() * STRIDE
    }

    pub(super) fn serves(centre: DVec2, viewer: DVec2) -> bool {
        (viewer - centre).abs().max_element() < STRIDE
    }

    pub(super) async fn new(town: &mut Town, centre: DVec2, budget: &Budget) -> Self {
        let (generator, radius) = (town.generator().clone(), Sight::MAX_RANGE + 1.5 * STRIDE);
        let (mut plan, near, land) = (Self::default(), Bounds::around(centre, radius), &generator.land);
        let layout = town.layout_of(near, |_| true, budget).await;
        if layout.lots.is_empty() && !layout.streets.iter().any(|street| street.class.is_graded()) {
            return plan;
        }
        plan.crossings = crossings(&layout, budget).await;

        let (rng, side) = (generator.rng(Purpose::Traffic), driving::side(&generator.scenario));
        plan.bays = bays::taken(&layout, land, side, rng, budget).await;
        layout.free(budget).await;
        let [first, last] = [near.min, near.max].map(|corner| (corner / TRAFFIC_SQUARE).round().as_ivec2());
        for square in indices(first, last) {
            let square = Bounds::around(square.as_dvec2() * TRAFFIC_SQUARE, TRAFFIC_SQUARE / 2.0);
            let layout = town.layout_of(square, |_| true, budget).await;
            let circuits = circuits::of(&layout, land, square, side, budget).await;
            layout.free(budget).await;
            plan.timetables.extend(timetable::of(circuits, &mut plan.bays, rng, budget).await);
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
            let (line, around) = (Segment::new(from, to), Bounds::new(from, to).grown(CrossSection::CROSSING));
            let near = indices(around.min.floor().as_ivec2(), around.max.floor().as_ivec2());
            columns.extend(near.filter(|column| line.distance_to(column.as_dvec2() + 0.5) < CrossSection::CROSSING));
        }
        budget.spend(30 + 2000 * street.crossings.len()).await;
    }
    columns
}
