//! The overlay of how far one gets from the cursor, by one mode.

use std::sync::Arc;

use borough_core::space::work::{Budget, Task};
use borough_core::study::measure::{Reach, ReachMap, TravelMode};
use borough_core::town::scenario::Transit;
use borough_core::{Atlas, Bounds, Scenario, Town};
use glam::DVec2;

use super::daylight_map::Pacing;
use super::tint::{LatestOverlay, Painted, tint};
use crate::render::OVERLAY_SIDE;

const _: () = assert!(OVERLAY_SIDE as usize == ReachMap::SIDE);
/// It is searched again after the cursor has moved this many metres, or the clock this many seconds.
const STRIDE: f64 = 15.0;
const MINUTE: f64 = 60.0;

/// What the map is wanted for.
pub(super) struct Question<'a> {
    pub(super) mode: TravelMode,
    pub(super) transit: Option<&'a Transit>,
    pub(super) viewer: DVec2,
    pub(super) from: DVec2,
    /// The second of the day at which to set out.
    pub(super) departure: f64,
}

#[derive(Default)]
pub(super) struct ReachOverlay {
    subject: Option<(Scenario, Bounds, TravelMode)>,
    preparing: Option<Task<Reach>>,
    reach: Option<Arc<Reach>>,
    /// From where and when the last search set out.
    asked: Option<(DVec2, f64)>,
    searching: Option<Task<Painted>>,
    pub(super) latest: LatestOverlay,
}

impl ReachOverlay {
    /// What the legend says of it.
    pub(super) fn caption(&self) -> String {
        let (Some(reach), Some((_, departure))) = (&self.reach, self.asked) else {
            return "Finding the ways…".into();
        };
        let hour = (departure / 3600.0) as u32;
        let minute = (departure / 60.0) as u32 % 60;
        match reach.mode {
            _ if reach.lacks_a_timetable() => {
                "There is no timetable here, so this is on foot. Draw a route, or give --transit".into()
            }
            TravelMode::Walk => "Minutes from the cursor on foot".into(),
            TravelMode::Cycle => "Minutes from the cursor by bicycle".into(),
            TravelMode::Car => "Minutes from the cursor by car, on empty streets".into(),
            TravelMode::Transit => {
                format!("Minutes from the cursor by public transport, leaving at {hour:02}:{minute:02}")
            }
        }
    }

    /// Works toward the map, of the scenario that the world has `loaded`.
    pub(super) fn advance(
        &mut self,
        loaded: &Atlas,
        question: &Question<'_>,
        Pacing { has_workers, clock, allowance }: Pacing<'_>,
    ) {
        let &Question { mode, viewer, from, departure, .. } = question;
        // A walk along the border between two steps does not start it again and again.
        let is_current = self.subject.as_ref().is_some_and(|(scenario, bounds, own)| {
            (scenario, *own) == (loaded.scenario(), mode) && (bounds.centre() - viewer).abs().max_element() < 900.0
        });
        if !is_current && loaded.is_settled(Bounds::around(viewer, 0.0)) {
            let mut town = Town::clone(loaded);
            let transit = question.transit.cloned();
            let bounds = Reach::bounds_at(viewer);
            let prepare =
                async move |budget: &Budget| Reach::new(&mut town, transit.as_ref(), bounds, mode, budget).await;
            let subject = Some((loaded.scenario().clone(), bounds, mode));
            let preparing = Some(Task::start(has_workers, prepare));
            *self = Self { subject, preparing, latest: LatestOverlay::cleared(), ..Self::default() };
        }
        if let Some(reach) = self.preparing.as_mut().and_then(|task| task.advance(clock, allowance)) {
            self.reach = Some(reach.into());
            self.preparing = None;
        }
        let departure = (departure / MINUTE).floor() * MINUTE;
        let is_answered = self.asked.is_some_and(|(own, second)| own.distance(from) < STRIDE && second == departure);
        if let Some(reach) = self.reach.clone().filter(|_| !is_answered && self.searching.is_none()) {
            self.asked = Some((from, departure));
            self.searching = Some(Task::start(has_workers, async move |budget: &Budget| {
                let map = reach.map(from, departure, budget).await;
                let pixel = |&minutes: &f32| ReachMap::band_of(minutes).map_or([0; 4], |band| tint(band.colour));
                (map.bounds, map.minutes.iter().map(pixel).collect())
            }));
        }
        if let Some(painted) = self.searching.as_mut().and_then(|task| task.advance(clock, allowance)) {
            self.latest.replace(painted);
            self.searching = None;
        }
    }
}
