//! The overlays of daylight: each window's light, or its loss.

use std::sync::Arc;
use std::time::Duration;

use borough_core::space::work::{Budget, Task};
use borough_core::study::daylight::{Daylight, DaylightBand, DaylightLoss, Light, LightChange, LitBuilding, SkyView};
use borough_core::town::daylight::Window;
use borough_core::town::land::Land;
use borough_core::town::shell::Heights;
use borough_core::{Area, Atlas, Bounds, Clock, Scenario, Town};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::render::Swatch;

/// The windows within this many metres are shown. Their middle moves in steps of so many.
const RADIUS: f64 = 250.0;
const STRIDE: f64 = 100.0;
/// Metres from a wall to the face of a swatch, and between two swatches.
const PROUD: f32 = 0.14;
const JOINT: f32 = 0.25;

/// How the work of one frame may be done.
#[derive(Clone, Copy)]
pub(super) struct Pacing<'a> {
    pub(super) has_workers: bool,
    pub(super) clock: &'a dyn Clock,
    pub(super) allowance: Duration,
}

/// What a study is of.
#[derive(Clone, PartialEq)]
struct Subject {
    today: Scenario,
    shown: Scenario,
    centre: DVec2,
}

/// Today's daylight, and that of the scenario that is shown.
type Studies = [Arc<Daylight>; 2];

/// A window that was clicked.
pub(super) struct PickedWindow {
    pub(super) title: String,
    pub(super) light: Light,
    pub(super) change: Option<LightChange>,
    /// Today, and with the proposal.
    pub(super) skies: [SkyView; 2],
    middle: DVec3,
}

#[derive(Default)]
pub(super) struct DaylightMap {
    working: Option<(Subject, Task<Studies>)>,
    done: Option<(Subject, Studies)>,
    /// One for each window of the study that is done, and whether they show the loss.
    swatches: Vec<Swatch>,
    shows_loss: Option<bool>,
    verdict: String,
    pub(super) picked: Option<PickedWindow>,
}

impl DaylightMap {
    /// What the legend says of it.
    pub(super) fn caption(&self) -> &str {
        if self.done.is_none() || self.working.is_some() { "Looking out of the windows…" } else { &self.verdict }
    }

    pub(super) fn swatches(&self) -> &[Swatch] {
        &self.swatches
    }

    /// Works toward the study around `point` of the scenario that the world has `loaded`, beside `today`.
    pub(super) fn advance(
        &mut self,
        loaded: &Atlas,
        today: &Scenario,
        point: DVec2,
        shows_loss: bool,
        pacing: Pacing<'_>,
    ) {
        let latest = self.working.as_ref().map(|it| &it.0).or(self.done.as_ref().map(|it| &it.0));
        // A walk along the border between two steps does not start it again and again.
        let kept = latest.map(|it| it.centre).filter(|centre| (centre - point).abs().max_element() < STRIDE);
        let is_current =
            kept.is_some() && latest.is_some_and(|it| it.today == *today && it.shown == *loaded.scenario());
        if !is_current && loaded.is_settled(Bounds::around(point, 0.0)) {
            let centre = kept.unwrap_or((point / STRIDE).round() * STRIDE);
            self.start(loaded, Subject { today: today.clone(), shown: loaded.scenario().clone(), centre }, pacing);
        }
        if let Some(studies) = self.working.as_mut().and_then(|(_, task)| task.advance(pacing.clock, pacing.allowance))
        {
            self.done = self.working.take().map(|(subject, _)| (subject, studies));
            self.shows_loss = None;
            let middle = self.picked.take().map(|it| it.middle);
            let found = self.windows().position(|(lit, place)| Some(lit.windows[place].middle) == middle);
            self.pick(found);
        }
        if self.shows_loss.replace(shows_loss) != Some(shows_loss) {
            self.paint(loaded.land(), shows_loss);
        }
    }

    fn start(&mut self, loaded: &Atlas, subject: Subject, pacing: Pacing<'_>) {
        let known = self.done.as_ref().filter(|(it, _)| it.centre == subject.centre && it.today == subject.today);
        let known = known.map(|(_, [today, _])| today.clone());
        let mut town = Town::clone(loaded);
        let Subject { today, shown, centre } = subject.clone();
        let study = async move |budget: &Budget| {
            let area = Area::Disc { centre, radius: RADIUS };
            let is_today = today == shown;
            let before = match known {
                Some(known) => known,
                None if is_today => Daylight::budgeted(&mut town, &area, 1, budget).await.into(),
                None => Daylight::budgeted(&mut Town::new(today), &area, 1, budget).await.into(),
            };
            let after = if is_today { before.clone() } else { before.changed_to(&mut town, 1, budget).await.into() };
            [before, after]
        };
        self.working = Some((subject, Task::start(pacing.has_workers, study)));
    }

    /// Each as its building and its place in that.
    fn windows(&self) -> impl Iterator<Item = (&LitBuilding, usize)> {
        let buildings = self.done.iter().flat_map(|(_, [_, shown])| &shown.buildings);
        buildings.flat_map(|lit| (0..lit.windows.len()).map(move |place| (lit, place)))
    }

    fn paint(&mut self, land: &Land, shows_loss: bool) {
        let Some((_, [_, shown])) = &self.done else { return };
        self.swatches.clear();
        for (lit, building) in shown.buildings.iter().filter_map(|lit| Some((lit, lit.lot.building.as_ref()?))) {
            let built = Heights::as_built(building);
            let surveyed = Heights::as_surveyed(building, land);
            let mut changes = lit.changes();
            self.swatches.extend(lit.windows.iter().zip(&lit.lights).map(|(window, light)| {
                let band = if shows_loss {
                    changes.next().map(DaylightBand::of_loss)
                } else {
                    Some(DaylightBand::of_light(light.vsc()))
                };
                swatch_on(window, built.level + (window.middle.y - surveyed.level) * built.scale, band)
            }));
        }
        let loss = DaylightLoss::of(shown);
        self.verdict = match (shows_loss, shown.is_of_a_proposal()) {
            (false, _) => "The sky that each window sees (vertical sky component). Click a window".into(),
            (true, false) => "Nothing is drawn here, so no window loses light".into(),
            (true, true) => format!(
                "Windows harmed by BRE 209's test of daylight: {}. Buildings: {}. Click a window",
                loss.harmed(),
                loss.harmed_buildings()
            ),
        };
    }

    /// Picks the window that a ray meets within so many metres, and says whether there is one.
    pub(super) fn pick_along(&mut self, eye: DVec3, ray: DVec3, reach: f64) -> bool {
        let distance_to = |swatch: &Swatch| {
            let outward = swatch.facing.as_dvec2();
            let to_it = swatch.foot - eye;
            let distance = outward.dot(to_it.xz()) / outward.dot(ray.xz());
            let hit = ray * distance - to_it;
            let size = (swatch.size + JOINT).as_dvec3();
            let is_on_it = outward.perp_dot(hit.xz()).abs() < size.z / 2.0 && (0.0..size.y).contains(&hit.y);
            (is_on_it && outward.dot(ray.xz()) < 0.0 && (0.0..reach).contains(&distance)).then_some(distance)
        };
        let hits = self.swatches.iter().enumerate().filter_map(|(place, it)| Some((place, distance_to(it)?)));
        self.pick(hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place));
        self.picked.is_some()
    }

    /// By its place among all windows.
    fn pick(&mut self, place: Option<usize>) {
        let found = place.and_then(|place| self.windows().nth(place)).zip(self.done.as_ref());
        self.picked = found.map(|((lit, place), (_, [_, shown]))| {
            let window = &lit.windows[place];
            let floor = if window.floor <= 0 { "ground floor".into() } else { format!("floor {}", window.floor) };
            PickedWindow {
                title: format!("{}, {floor}", lit.lot.label.title().unwrap_or("A window".into())),
                light: lit.lights[place],
                change: lit.changes().nth(place),
                skies: shown.sky_from(window),
                middle: window.middle,
            }
        });
    }
}

/// It fills the window's bay, whose middle is built at `y`. Without a band it does not show.
fn swatch_on(window: &Window, y: f64, band: Option<DaylightBand>) -> Swatch {
    let size = (window.bay - JOINT).max(window.size);
    Swatch {
        foot: window.middle.with_y(y - f64::from(size.y) / 2.0),
        facing: window.outward.as_vec2(),
        size: Vec3::new(2.0 * PROUD, size.y, size.x),
        colour: band.map_or([0; 3], |band| band.colour),
        opacity: band.is_some().into(),
    }
}
