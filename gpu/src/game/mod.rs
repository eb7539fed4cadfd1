//! The game, the same on a desktop and in a browser.
//!
//! [`events`] and the panels of [`ui`] change the [`Session`]. Each frame then plays its ticks, loads and draws, in that
//! order, so that an edit is in the very frame that follows its tick.

mod bird;
mod builder;
mod controls;
mod daylight_map;
mod envelope_view;
mod events;
mod figures;
mod gallery;
mod governor;
mod keys;
mod launch;
mod meeting;
mod minimap;
mod options;
mod planner;
mod play;
mod profile;
mod program;
mod puffs;
mod reach_map;
mod refresh;
mod screen;
mod screenshots;
mod session;
mod status;
mod sun_map;
mod tint;
mod touch;
mod townsfolk;
mod ui;
mod view;
mod visit;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use borough_core::town::city::Project;
use borough_core::voxels::pipeline::Schedule;
use borough_core::voxels::replay::Frame;
use borough_core::{Allowance, Clock, Loading, Target};
use glam::{IVec3, Vec3Swizzles};
use governor::Governor;
pub use launch::{Contents, Destination, Host, Launch, SavedWorld, new_game};
use minimap::Minimap;
pub use options::Options;
pub use planner::Planner;
pub use program::Program;
#[cfg(target_family = "wasm")]
pub use program::Signal;
use refresh::Refresh;
use screen::Screen;
use session::{Panel, Session};
use townsfolk::Townsfolk;
#[cfg(not(target_family = "wasm"))]
pub use ui::caption;
pub use ui::credit;
use ui::{Gauges, Ui};
pub use view::View;
pub use visit::Visit;
use winit::window::Fullscreen;
#[cfg(target_family = "wasm")]
pub use {planner::NOTE as PLANNER_NOTE, view::NOTE as VIEW_NOTE};

use crate::fault::Fault;
use crate::render::{Enlarger, Picture, Quality, Renderer, Scene};

/// Frames in the debug overlay's graph.
const GRAPH: usize = 140;
/// While the planner draws, the stops within so many metres show.
const STOPS_SHOWN: f64 = 1200.0;
/// The host hears of the player's place this often.
const FOLLOW: Duration = Duration::from_millis(400);

/// The time since the game began.
struct Stopwatch(web_time::Instant);

impl Clock for Stopwatch {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }
}

struct Game {
    session: Session,
    ui: Ui,
    renderer: Renderer,
    quality: Quality,
    governor: Governor,
    /// Those whose ground has colour in a white model.
    coloured: Vec<Arc<Project>>,
    /// For the lowest quality on a software adapter.
    enlarger: Option<Enlarger>,
    minimap: Minimap,
    screen: Screen,
    townsfolk: Townsfolk,
    has_workers: bool,
    mouse: events::Mouse,
    fingers: touch::Fingers,
    wanted_pointer: bool,
    had_pointer: bool,
    /// The options in force, and `--radius` for as long as it wins over them.
    applied: Options,
    radius: Option<f64>,
    loading: Loading,
    schedule: Schedule,
    frames: usize,
    clock: Stopwatch,
    /// When the last frame began, and how long each of those before it took.
    last_frame: Option<Duration>,
    frame_times: VecDeque<Duration>,
    allowance: Allowance,
    refresh: Refresh,
    screenshots: Vec<Picture>,
    portrait: Option<Picture>,
    status: String,
}

impl Game {
    fn new(screen: Screen, launch: Launch) -> Self {
        let governor = Governor::new(screen.gpu.is_software());
        let (quality, ..) = launch.options.view(governor.quality);
        let mut game = Self {
            quality,
            governor,
            coloured: Vec::new(),
            applied: launch.options.clone(),
            radius: launch.radius,
            schedule: launch.schedule,
            frames: 0,
            allowance: Allowance::new(screen.hertz()).under(launch.schedule.rule),
            has_workers: launch.threads > 0,
            townsfolk: Townsfolk::new(launch.setup.scenario.transit().cloned()),
            session: Session::new(launch),
            ui: Ui::new(&screen),
            renderer: Renderer::new(&screen.gpu, screen.format(), quality),
            clock: Stopwatch(web_time::Instant::now()),
            refresh: Refresh::new(screen.hertz()),
            enlarger: None,
            screen,
            mouse: events::Mouse::default(),
            fingers: touch::Fingers::default(),
            wanted_pointer: false,
            had_pointer: false,
            minimap: Minimap::default(),
            loading: Loading::default(),
            last_frame: None,
            frame_times: VecDeque::new(),
            screenshots: Vec::new(),
            portrait: None,
            status: String::new(),
        };
        game.apply_options();
        game.screen.window.request_redraw();
        game
    }

    /// The same window on another world.
    fn moved_to(self, mut launch: Launch) -> Self {
        let Self { screen, session, .. } = self;
        launch.notices.extend(session.finish().err().map(|fault| fault.0));
        Self::new(screen, launch)
    }

    fn frame(&mut self) -> Result<(), Fault> {
        self.screen.window.request_redraw();
        let Some(frame) = self.screen.next_frame()? else {
            // Minimised: nothing paces the loop, and the last of play is still to be saved.
            self.session.advance(Duration::ZERO, self.clock.now());
            #[cfg(not(target_family = "wasm"))]
            std::thread::sleep(Duration::from_millis(15));
            return Ok(());
        };
        let began = self.clock.now();
        let last = self.last_frame.replace(began);
        let elapsed = began - last.unwrap_or(began);
        if last.is_none() {
            // A window that has not been shown yet cannot take the pointer.
            self.screen.hold_pointer(self.session.wants_pointer());
        }
        if let Some(hertz) = self.refresh.observe(elapsed).filter(|_| self.applied.vsync) {
            self.allowance = Allowance::new(hertz).under(self.schedule.rule);
        }
        self.notice_lost_pointer();
        self.session.aspect = frame.texture.width() as f32 / frame.texture.height() as f32;
        self.session.advance(elapsed, began);
        self.follow_the_pointer();

        // Where drawing alone takes many refreshes, loading gets a like share, or it would never end.
        let allowance = self.allowance.get().max((elapsed / 4).min(Duration::from_millis(150)));
        let viewer = self.session.viewer();
        let before_loading = self.clock.now();
        self.session.play.world.centre_on(viewer.position.xz());
        let loaded = self.session.play.world.load(&self.clock, allowance, |change| {
            self.renderer.apply(&self.screen.gpu, &change);
            self.minimap.apply(&change);
        });

        let after_loading = self.clock.now();
        self.measure(allowance.saturating_sub(loaded.spent).max(allowance / 4));
        self.populate(allowance.saturating_sub(self.clock.now() - before_loading).max(allowance / 4));
        let worked = self.clock.now() - before_loading;
        let actors = std::mem::take(&mut self.townsfolk.actors);
        let swatches = self.session.figures.swatches();
        let scene = Scene {
            target: self.target(),
            actors: &actors,
            swatches: &swatches,
            ..self.session.scene(self.loading, began)
        };
        let view = frame
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format: Some(self.screen.format()), ..Default::default() });
        self.take_screenshots(&scene)?;
        self.take_portrait(&scene, loaded.is_complete)?;
        self.keep_up_the_white_model();
        self.keep_up_the_wipe(&scene, loaded.is_complete)?;
        match &mut self.enlarger {
            Some(enlarger) => enlarger.draw(&self.screen.gpu, &mut self.renderer, &scene, &view),
            None => self.renderer.draw(&self.screen.gpu, &scene, &view),
        }
        self.frame_times.push_back(elapsed);
        self.frame_times.drain(..self.frame_times.len().saturating_sub(GRAPH));
        let gauges = Gauges {
            frame_times: &self.frame_times,
            allowance,
            loaded: &loaded,
            loading: self.loading,
            drawn: self.renderer.drawn,
            gpu_bytes: if self.session.shows_debug { self.renderer.bytes() } else { 0 },
            target: scene.target,
            name: self.name_in_sight(),
            viewport: self.viewport(),
            fingers: &self.fingers,
            has_pointer: self.screen.has_pointer(),
            quality: self.quality,
        };
        self.ui.draw(&self.screen, &view, &mut self.session, &mut self.minimap, &gauges);
        self.allowance.observe((self.clock.now() - began).saturating_sub(worked));
        let phases = [
            ("ticks", before_loading),
            ("loading", after_loading),
            ("figures and people", before_loading + worked),
            ("drawing", self.clock.now()),
        ];
        self.screen.present(frame);
        self.frames += 1;
        self.note_the_frame(
            &Frame { number: self.frames, tick: self.session.play.ticks, allowance, loaded: loaded.clone() },
            began,
            &phases,
        );

        // Loading takes a share of a slow frame, and a window in the background may be given few.
        if self.applied.quality.is_none() && self.screen.window.has_focus() {
            self.governor.observe(elapsed.saturating_sub(worked));
            if self.governor.quality != self.quality {
                self.apply_options();
            }
        }
        if self.session.options != self.applied && !self.ui.is_dragging() {
            self.radius.take_if(|_| self.session.options.radius != self.applied.radius);
            self.session.host.keep_options(self.session.options.to_toml());
            self.apply_options();
        }
        if last.is_none_or(|last| last.as_millis() / FOLLOW.as_millis() != began.as_millis() / FOLLOW.as_millis()) {
            self.session.host.follow(
                self.session.play.world.scenario(),
                self.session.play.world.player(),
                self.session.view(),
            );
        }
        self.show_status(scene.target, loaded.is_complete);
        self.townsfolk.actors = actors;
        Ok(())
    }

    fn note_the_frame(&mut self, frame: &Frame, began: Duration, phases: &[(&str, Duration)]) {
        let Session { profile, play, .. } = &mut self.session;
        if let Some(Err(trouble)) = profile.as_mut().map(|it| it.frame(frame, began, phases, &mut play.world)) {
            *profile = None;
            play.trouble = Some(trouble);
        }
    }

    fn populate(&mut self, allowance: Duration) {
        let mut sight = self.session.sight(self.quality.life_reach());
        sight.range = sight.range.min(self.loading.radius.unwrap_or(0.0));
        if self.applied.people {
            self.townsfolk.advance(&self.session.play.world, sight, self.has_workers, &self.clock, allowance)
        } else {
            self.townsfolk = Townsfolk::new(self.session.transit.clone())
        }
        self.session.keep_riding(&self.townsfolk.life, &self.townsfolk.actors);
        let is_shown = |stop: &glam::DVec2| self.session.is_drawing() && stop.distance(sight.centre) < STOPS_SHOWN;
        self.session.stops = self.townsfolk.life.stops().filter(is_shown).collect();
    }

    /// The figures are kept up while the planner's panel, a tool or an overlay shows, and made once for their warnings.
    fn measure(&mut self, allowance: Duration) {
        let viewer = self.session.viewer().position.xz();
        let overlay = self.session.figures.overlay;
        let departure = self.session.sight(0.0).seconds.rem_euclid(borough_core::town::feed::DAY.into());
        let cursor = if matches!(overlay, figures::Overlay::Walk | figures::Overlay::Reach(_)) {
            self.ground_under_cursor()
        } else {
            None
        };
        let is_shown = self.session.panel == Some(Panel::Planner) || self.session.is_drawing();
        let selected = self.session.selected_district().map(|district| district.area.clone());
        self.session.figures.envelope_of.take_if(|area| Some(&*area) != selected.as_ref());
        let Session { figures, planner, play, moment, is_a_visit, transit, gallery, .. } = &mut self.session;
        if is_shown || overlay != figures::Overlay::None || !*is_a_visit && figures.owes_warnings(planner.current()) {
            let was_measuring = figures.is_measuring();
            figures.advance(planner.current(), play.world.planned(), viewer, self.has_workers, &self.clock, allowance);
            // The two take turns with the allowance.
            if overlay == figures::Overlay::Sun && !was_measuring && !figures.is_measuring() {
                figures.sun.advance(play.world.planned(), viewer, moment.day, self.has_workers, &self.clock, allowance);
            }
        }
        let pacing = daylight_map::Pacing { has_workers: self.has_workers, clock: &self.clock, allowance };
        figures.advance_daylight(play.world.planned(), planner.today(), viewer, pacing);
        for gallery in gallery.iter_mut() {
            gallery.advance(pacing);
        }
        if let figures::Overlay::Reach(mode) = overlay {
            let question = reach_map::Question {
                mode,
                transit: transit.as_ref(),
                viewer,
                from: cursor.unwrap_or(viewer),
                departure,
            };
            figures.reach.advance(play.world.planned(), &question, self.has_workers, &self.clock, allowance);
        }
        if let Some(painted) = figures.repaint(cursor.unwrap_or(viewer)) {
            self.renderer
                .set_overlay(&self.screen.gpu, painted.as_ref().map(|(bounds, pixels)| (*bounds, &pixels[..])));
        }
    }

    fn apply_options(&mut self) {
        let options = &self.session.options;
        let window = &self.screen.window;
        let (quality, radius, far) = options.view(self.governor.quality);
        let mut loading = Loading::meshes(self.radius.unwrap_or(radius), 0);
        loading.far = far;
        loading.light_reach = Some(quality.light_reach());
        loading.fine = quality.fine_reach();
        loading.schedule = self.schedule;
        if std::mem::replace(&mut self.loading, loading) != loading || quality != self.quality {
            self.quality = quality;
            self.renderer.set_quality(&self.screen.gpu, quality);
            let is_coarse = quality == Quality::Low && self.screen.gpu.is_software();
            self.enlarger = is_coarse.then(|| Enlarger::new(&self.screen.gpu, self.screen.format()));
            self.session.play.world.set_ranges(loading);
        }
        // The system has its own ways in and out, which no other option should undo.
        if (options.fullscreen != self.applied.fullscreen || self.last_frame.is_none())
            && options.fullscreen != window.fullscreen().is_some()
        {
            window.set_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        self.applied = options.clone();
        self.screen.set_vsync(self.applied.vsync);
    }

    /// A browser keeps to itself the Escape that ends its pointer lock.
    fn notice_lost_pointer(&mut self) {
        let has_pointer = self.screen.has_pointer();
        if std::mem::replace(&mut self.had_pointer, has_pointer)
            && !has_pointer
            && self.session.wants_pointer()
            && cfg!(target_family = "wasm")
        {
            self.session.toggle(Panel::Menu);
        }
    }

    /// Names what is under the pointer or the crosshair, and else where the player stands.
    fn name_in_sight(&self) -> Option<String> {
        let world = &self.session.play.world;
        let viewer = self.session.viewer();
        let (eye, ray) = match self.session.panel {
            None if self.session.bird.is_none() => (self.session.camera().eye, viewer.gaze()),
            _ => self.cursor_ray()?,
        };
        let seen = bird::block_under(world, eye, ray).map(|target| IVec3::from(target.position).xz().as_dvec2() + 0.5);
        let underfoot = || world.name_at(viewer.position.xz()).filter(|_| self.session.bird.is_none());
        seen.and_then(|point| world.name_at(point)).or_else(underfoot)
    }

    /// The block under the crosshair, or under the pointer in the bird's-eye view and the planner's panel.
    fn target(&self) -> Option<Target> {
        let world = &self.session.play.world;
        if self.session.is_a_visit || self.session.ride.is_some() {
            return None;
        } else if self.session.bird.is_none() && self.session.panel != Some(Panel::Planner) {
            return world.target();
        }
        self.cursor_ray().and_then(|(eye, ray)| bird::block_under(world, eye, ray))
    }
}
