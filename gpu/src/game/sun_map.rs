//! The overlay of the hours of sun on the ground, which follows the viewer, the date and the scenario.

use borough_core::space::work::Task;
use borough_core::study::sun::{SunBand, SunDay, Sunlight};
use borough_core::{Area, Atlas, Bounds, Scenario};
use glam::DVec2;

use super::daylight_map::Pacing;
use super::tint::{LatestOverlay, tint};
use crate::render::OVERLAY_SIDE;

/// It moves in steps of this many metres.
const STRIDE: f64 = 128.0;

enum Progress {
    Working(Task<Sunlight>),
    Done,
}

#[derive(Default)]
pub(super) struct SunMap {
    subject: Option<(Scenario, DVec2, SunDay, Progress)>,
    pub(super) latest: LatestOverlay,
}

impl SunMap {
    /// What the legend says of it.
    pub(super) fn caption(&self) -> String {
        match &self.subject {
            Some((.., day, Progress::Done)) => format!("Direct sun on {}, without trees", day.date()),
            _ => "Counting the sun…".into(),
        }
    }

    /// Works toward the map around `point`, of the scenario that the world has `loaded`.
    pub(super) fn advance(
        &mut self,
        loaded: &Atlas,
        point: DVec2,
        day: u32,
        Pacing { has_workers, clock, allowance }: Pacing<'_>,
    ) {
        let day = SunDay { day, ..SunDay::default() };
        let scenario = loaded.scenario();
        // A walk along the border between two steps does not start it again and again.
        self.subject.take_if(|(own, centre, own_day, _)| {
            (&*own, *own_day) != (scenario, day) || (*centre - point).abs().max_element() > STRIDE
        });
        if self.subject.is_none() && loaded.is_settled(Bounds::around(point, 0.0)) {
            let centre = (point / STRIDE).round() * STRIDE;
            let survey =
                Sunlight::start(loaded, Area::Disc { centre, radius: f64::from(OVERLAY_SIDE / 2) }, day, has_workers);
            self.subject = Some((scenario.clone(), centre, day, Progress::Working(survey)));
        }
        if let Some((.., progress)) = &mut self.subject
            && let Progress::Working(survey) = progress
            && let Some(sunlight) = survey.advance(clock, allowance)
        {
            let pixels =
                sunlight.hours.values.iter().map(|&hours| SunBand::of(hours).map_or([0; 4], |band| tint(band.colour)));
            self.latest.replace((sunlight.hours.bounds(), pixels.collect()));
            *progress = Progress::Done;
        }
    }
}
