//! The game, the same on a desktop and in a browser.
//!
//! [`events`] and the panels of [`ui`] change the [`Session`]. Each [`frame`] then plays its ticks, loads and draws, in that
//! order, so that an edit is in the very frame that follows its tick.

mod background;
mod bird;
mod builder;
mod controls;
mod daylight_map;
mod envelope_view;
mod events;
mod figures;
mod frame;
mod gallery;
mod governor;
mod keys;
mod launch;
mod meeting;
mod minimap;
mod options;
mod particles;
mod planner;
mod play;
mod pointing;
mod population;
mod profile;
mod program;
mod reach_map;
mod refresh;
mod screen;
mod screenshots;
mod session;
mod status;
mod sun_map;
mod tint;
mod touch;
mod ui;
mod view;
mod visit;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use borough_core::town::city::Project;
use borough_core::voxels::pipeline::Schedule;
use borough_core::{Allowance, Clock, Loading};
use governor::Governor;
pub use launch::{Contents, Destination, Host, Launch, SavedWorld, new_game};
use minimap::Minimap;
pub use options::Options;
pub use planner::Planner;
use population::Population;
pub use program::Program;
#[cfg(target_family = "wasm")]
pub use program::Signal;
use refresh::Refresh;
use screen::Screen;
use session::Session;
use ui::Ui;
#[cfg(not(target_family = "wasm"))]
pub use ui::caption;
pub use ui::credit;
pub use view::View;
pub use visit::Visit;
use winit::window::Fullscreen;
#[cfg(target_family = "wasm")]
pub use {planner::NOTE as PLANNER_NOTE, view::NOTE as VIEW_NOTE};

use crate::render::{Enlarger, Picture, Quality, Renderer};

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
    population: Population,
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
            population: Population::new(launch.setup.scenario.transit().cloned()),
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
}
