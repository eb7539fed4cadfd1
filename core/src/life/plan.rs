//! All that the layout decides of people and traffic around one place.

use std::time::Duration;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::bays::{self, Bay};
use super::itinerary::Itinerary;
use super::timetable::{self, Timetable};
use super::{Sight, circuits, driving};
use crate::atlas::Atlas;
use crate::layout::{CrossSection, Layout};
use crate::measure::{Residents, Sliced};
use crate::pipeline::Clock;
use crate::scenario::Area;
use crate::space::{Bounds, Purpose, Segment, indices};
use crate::work::Budget;
use crate::world::World;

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

    /// One that starts from what loading has planned.
    pub(super) fn atlas_for(world: &World) -> Atlas {
        let mut atlas = Atlas::new(world.planned().scenario().clone());
        atlas.learn_from(world.planned());
        atlas
    }

    pub(super) async fn new(atlas: &mut Atlas, centre: DVec2, budget: &Budget) -> Self {
        let (generator, radius) = (atlas.generator().clone(), Sight::MAX_RANGE + 1.5 * STRIDE);
        let (mut plan, near, land) = (Self::default(), Bounds::around(centre, radius), &generator.land);
        let layout = atlas.layout_of(near, |_| true, budget).await;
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
            let layout = atlas.layout_of(square, |_| true, budget).await;
            let circuits = circuits::of(&layout, land, square, side, budget).await;
            layout.free(budget).await;
            plan.timetables.extend(timetable::of(circuits, &mut plan.bays, rng, budget).await);
        }

        let residents = Residents::around(atlas, &Area::Disc { centre, radius }, 1, budget).await;
        let keep = |trip: crate::measure::Trip<'_>| {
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

/// A plan that is being made.
pub(super) enum Planning {
    InSlices(Sliced<Plan>),
    #[cfg(feature = "threads")]
    OnAThread(std::sync::mpsc::Receiver<Plan>),
}

impl Planning {
    #[cfg_attr(not(feature = "threads"), expect(unused_variables, reason = "there are no threads to spawn"))]
    pub(super) fn start(mut atlas: Atlas, centre: DVec2, may_spawn: bool) -> Self {
        let work = async move |budget: &Budget| {
            let plan = Plan::new(&mut atlas, centre, budget).await;
            atlas.free(budget).await;
            plan
        };
        #[cfg(feature = "threads")]
        if may_spawn {
            let (done, plan) = std::sync::mpsc::channel();
            std::thread::spawn(move || drop(done.send(crate::work::finish(work))));
            return Self::OnAThread(plan);
        }
        Self::InSlices(Sliced::new(work))
    }

    /// A thread cannot be stopped, so no second one starts beside it.
    pub(super) fn can_be_dropped(&self) -> bool {
        matches!(self, Self::InSlices(_))
    }

    pub(super) fn advance(&mut self, clock: &dyn Clock, allowance: Duration) -> Option<Plan> {
        match self {
            Self::InSlices(work) => work.advance(clock, allowance),
            #[cfg(feature = "threads")]
            Self::OnAThread(plan) => plan.try_recv().ok(),
        }
    }
}
