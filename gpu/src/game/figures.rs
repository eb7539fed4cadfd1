//! The planner's live figures, and the overlay that tints each lot by its use or by the walk to it, or the ground by its sun.

use std::cell::OnceCell;

use borough_core::study::measure::TravelMode;
use borough_core::{Area, Atlas, Bounds, Headlines, Scenario, Study, Survey, WalkBand};
use glam::DVec2;

use super::daylight_map::{DaylightMap, Pacing};
use super::envelope_view::EnvelopeView;
use super::reach_map::ReachOverlay;
use super::sun_map::SunMap;
use super::tint::{Repaint, tint};
use crate::render::{OVERLAY_SIDE, Swatch};

/// The overlay is painted again after the cursor has moved this many metres.
const STRIDE: f64 = 8.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Overlay {
    #[default]
    None,
    Uses,
    Walk,
    Sun,
    Daylight,
    LostDaylight,
    Reach(TravelMode),
}

impl Overlay {
    pub(super) fn shows_windows(self) -> bool {
        matches!(self, Self::Daylight | Self::LostDaylight)
    }

    pub(super) fn next(self) -> Self {
        match self {
            Self::None => Self::Uses,
            Self::Uses => Self::Walk,
            Self::Walk => Self::Sun,
            Self::Sun => Self::Daylight,
            Self::Daylight => Self::LostDaylight,
            Self::LostDaylight => Self::Reach(TravelMode::ALL[0]),
            Self::Reach(mode) => TravelMode::ALL.get(mode as usize + 1).map_or(Self::None, |&next| Self::Reach(next)),
        }
    }
}

#[derive(Default)]
pub(super) struct Figures {
    pub(super) headlines: Headlines,
    pub(super) overlay: Overlay,
    pub(super) sun: SunMap,
    pub(super) reach: ReachOverlay,
    pub(super) daylight: DaylightMap,
    /// The district whose envelope is wanted, and what there is of that.
    pub(super) envelope_of: Option<Area>,
    pub(super) envelope: Option<EnvelopeView>,
    /// Those that the player is still to be told.
    pub(super) warnings: Vec<String>,
    /// What is being measured, or was last.
    subject: Option<(Scenario, Area)>,
    survey: Survey,
    is_measuring: bool,
    /// With the plot under each pixel of the overlay, once one has shown.
    study: Option<(Study, OnceCell<Vec<Option<u32>>>)>,
    /// What the renderer has.
    painted: Option<(Overlay, DVec2)>,
}

impl Figures {
    pub(super) fn is_measuring(&self) -> bool {
        self.is_measuring
    }

    /// Whether it has yet to find out what `scenario` asks for in vain.
    pub(super) fn owes_warnings(&self, scenario: &Scenario) -> bool {
        (scenario.basemap().is_none() || scenario.is_drawn_on())
            && self.study.as_ref().is_none_or(|(study, _)| study.scenario != *scenario)
    }

    /// Works toward the study of `scenario` around `point`. `loaded` is the atlas that the world is loading.
    pub(super) fn advance(
        &mut self,
        scenario: &Scenario,
        loaded: &Atlas,
        point: DVec2,
        Pacing { has_workers, clock, allowance }: Pacing<'_>,
    ) {
        let area = Headlines::area_around(point);
        if self.subject.as_ref().is_none_or(|subject| (&subject.0, &subject.1) != (scenario, &area)) {
            self.is_measuring = true;
            // A stroke is planned once, by loading.
            if loaded.scenario() != scenario || !loaded.is_settled(Bounds::around(point, 0.0)) {
                self.subject = None;
                return;
            }
            self.survey.start(loaded, area.clone(), has_workers);
            self.subject = Some((scenario.clone(), area));
        }
        if let Some(study) = self.survey.advance(clock, allowance) {
            self.warnings.extend(self.headlines.follow(&study));
            self.is_measuring = false;
            self.study = Some((study, OnceCell::new()));
            self.painted = None;
        }
    }

    /// Works toward whatever is wanted of daylight around `point`, beside the town of `today`.
    pub(super) fn advance_daylight(&mut self, loaded: &Atlas, today: &Scenario, point: DVec2, pacing: Pacing<'_>) {
        if self.overlay.shows_windows() {
            self.daylight.advance(loaded, today, point, self.overlay == Overlay::LostDaylight, pacing);
        } else {
            self.daylight.picked = None;
        }
        self.envelope.take_if(|view| Some(&view.area) != self.envelope_of.as_ref());
        if let Some(area) = &self.envelope_of {
            let start = || EnvelopeView::start(today.clone(), area.clone(), pacing.has_workers);
            self.envelope.get_or_insert_with(start).advance(pacing);
        }
    }

    pub(super) fn swatches(&self) -> Vec<Swatch> {
        let windows = if self.overlay.shows_windows() { self.daylight.swatches() } else { &[] };
        [self.envelope.as_ref().map_or(&[][..], |view| &view.swatches), windows].concat()
    }

    /// Walks start at `cursor`.
    pub(super) fn repaint(&mut self, cursor: DVec2) -> Repaint {
        if matches!(self.overlay, Overlay::Sun | Overlay::Reach(_)) {
            let was_shown = self.painted.replace((self.overlay, cursor)).is_some_and(|(it, _)| it == self.overlay);
            let latest = if self.overlay == Overlay::Sun { &mut self.sun.latest } else { &mut self.reach.latest };
            return latest.repaint(was_shown);
        }
        let Some((study, plots)) = &self.study else {
            return if self.painted.take().is_some() { Repaint::Clear } else { Repaint::Unchanged };
        };
        let is_current = self.painted.is_some_and(|(overlay, from)| {
            overlay == self.overlay && (overlay != Overlay::Walk || from.distance(cursor) < STRIDE)
        });
        if is_current {
            return Repaint::Unchanged;
        }
        self.painted = Some((self.overlay, cursor));
        let colours: Vec<[u8; 3]> = match self.overlay {
            Overlay::None | Overlay::Sun | Overlay::Daylight | Overlay::LostDaylight | Overlay::Reach(_) => {
                return Repaint::Clear;
            }
            Overlay::Uses => study.plots.iter().map(|plot| plot.lot().purpose.colour()).collect(),
            Overlay::Walk => {
                study.minutes_from(cursor).into_iter().map(|minutes| WalkBand::of(minutes).colour).collect()
            }
        };
        let plots = plots.get_or_init(|| rasterised(study));
        let pixel = |plot: u32| tint(colours[plot as usize]);
        Repaint::Show((bounds_of(study), plots.iter().map(|plot| plot.map_or([0; 4], pixel)).collect()))
    }
}

/// With room for the lots on its rim.
fn bounds_of(study: &Study) -> Bounds {
    study.area.bounds().grown(120.0)
}

fn rasterised(study: &Study) -> Vec<Option<u32>> {
    let bounds = bounds_of(study);
    let side = OVERLAY_SIDE as usize;
    let grain = bounds.size().x / side as f64;
    let mut plots = vec![None; side * side];
    for (lot, index) in study.plots.iter().map(|plot| plot.lot()).zip(0..) {
        let pixel = |corner: DVec2| {
            ((corner - bounds.min) / grain).clamp(DVec2::ONE, DVec2::splat(side as f64 - 2.0)).as_usizevec2()
        };
        let first = pixel(lot.bounds().min);
        let last = pixel(lot.bounds().max);
        for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
            if lot.contains(bounds.min + (DVec2::new(x as f64, z as f64) + 0.5) * grain) {
                plots[z * side + x] = Some(index);
            }
        }
    }
    plots
}
