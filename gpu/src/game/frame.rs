//! One frame of the game: play its ticks, load, measure, draw, and then adapt to how long that took.

use std::time::Duration;

use borough_core::voxels::replay::Frame;
use borough_core::{Allowance, Clock, Loaded};
use glam::Vec3Swizzles;

use super::Game;
use super::session::{Panel, Session};
use super::ui::FrameStats;
use crate::fault::Fault;
use crate::render::Scene;

/// The host hears of the player's place this often.
const FOLLOW: Duration = Duration::from_millis(400);
/// The most that loading gets of one slow frame.
const LONGEST_ALLOWANCE: Duration = Duration::from_millis(150);

impl Game {
    pub(super) fn frame(&mut self) -> Result<(), Fault> {
        self.screen.window.request_redraw();
        let Some(surface) = self.screen.next_frame()? else {
            self.wait_while_minimised();
            return Ok(());
        };
        let began = self.clock.now();
        let last = self.last_frame.replace(began);
        let elapsed = began - last.unwrap_or(began);
        if last.is_none() {
            // A window that has not been shown yet cannot take the pointer.
            self.screen.hold_pointer(self.session.wants_pointer());
        }
        self.note_the_frame_time(elapsed);

        self.notice_lost_pointer();
        self.session.aspect = surface.texture.width() as f32 / surface.texture.height() as f32;
        self.session.advance(elapsed, began);
        self.follow_the_pointer();
        let played = self.clock.now();

        // Where drawing alone takes many refreshes, loading gets a like share, or it would never end.
        let allowance = self.allowance.get().max((elapsed / 4).min(LONGEST_ALLOWANCE));
        let loaded = self.load(allowance);
        let after_loading = self.clock.now();

        // Each gets what is left of the allowance, and at least a quarter of it.
        let left_after = |spent: Duration| allowance.saturating_sub(spent).max(allowance / 4);
        self.measure(left_after(loaded.spent));
        self.populate(left_after(self.clock.now() - played));
        let after_background = self.clock.now();
        let background = after_background - played;

        self.draw(&surface.texture, &loaded, allowance, began)?;
        let drawn = self.clock.now();
        self.screen.present(surface);
        self.frames += 1;

        let phases = [
            ("ticks", played),
            ("loading", after_loading),
            ("figures and people", after_background),
            ("drawing", drawn),
        ];
        let frame = Frame { number: self.frames, tick: self.session.play.ticks, allowance, loaded };
        self.add_to_the_timeline(&frame, began, &phases);
        self.allowance.observe((drawn - began).saturating_sub(background));
        self.adapt_the_quality(elapsed.saturating_sub(background));
        self.take_up_new_options();
        let period_of = |time: Duration| time.as_millis() / FOLLOW.as_millis();
        if last.map(period_of) != Some(period_of(began)) {
            let view = self.session.view();
            let world = &self.session.play.world;
            self.session.host.follow(world.scenario(), world.player(), view);
        }
        Ok(())
    }

    /// Nothing paces the loop then, and the last of play is still to be saved.
    fn wait_while_minimised(&mut self) {
        self.session.advance(Duration::ZERO, self.clock.now());
        #[cfg(not(target_family = "wasm"))]
        std::thread::sleep(Duration::from_millis(15));
    }

    fn note_the_frame_time(&mut self, elapsed: Duration) {
        if self.frame_times.len() == FrameStats::GRAPH {
            self.frame_times.pop_front();
        }
        self.frame_times.push_back(elapsed);
        if let Some(hertz) = self.refresh.observe(elapsed).filter(|_| self.applied.vsync) {
            self.allowance = Allowance::new(hertz).under(self.schedule.rule);
        }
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

    fn load(&mut self, allowance: Duration) -> Loaded {
        let viewer = self.session.viewer().position.xz();
        let world = &mut self.session.play.world;
        world.centre_on(viewer);
        world.load(&self.clock, allowance, |change| {
            self.renderer.apply(&self.screen.gpu, &change);
            self.minimap.apply(&change);
        })
    }

    /// The world, then the panels over it, then the window's title.
    fn draw(
        &mut self,
        texture: &wgpu::Texture,
        loaded: &Loaded,
        allowance: Duration,
        now: Duration,
    ) -> Result<(), Fault> {
        let view = texture
            .create_view(&wgpu::TextureViewDescriptor { format: Some(self.screen.format()), ..Default::default() });
        let target = self.target();
        let actors = std::mem::take(&mut self.population.actors);
        let swatches = self.session.figures.swatches();
        let scene = Scene { target, actors: &actors, swatches: &swatches, ..self.session.scene(self.loading, now) };
        self.take_screenshots(&scene)?;
        self.take_portrait(&scene, loaded.is_complete)?;
        self.keep_up_the_white_model();
        self.keep_up_the_wipe(&scene, loaded.is_complete)?;
        match &mut self.enlarger {
            Some(enlarger) => enlarger.draw(&self.screen.gpu, &mut self.renderer, &scene, &view),
            None => self.renderer.draw(&self.screen.gpu, &scene, &view),
        }
        self.population.actors = actors;

        let stats = FrameStats {
            frame_times: &self.frame_times,
            allowance,
            loaded,
            loading: self.loading,
            drawn: self.renderer.drawn,
            gpu_bytes: if self.session.shows_debug { self.renderer.bytes() } else { 0 },
            target,
            name: self.name_in_sight(),
            viewport: self.viewport(),
            fingers: &self.fingers,
            has_pointer: self.screen.has_pointer(),
            quality: self.quality,
        };
        self.ui.draw(&self.screen, &view, &mut self.session, &mut self.minimap, &stats);
        self.show_status(target, loaded.is_complete);
        Ok(())
    }

    fn add_to_the_timeline(&mut self, frame: &Frame, began: Duration, phases: &[(&str, Duration)]) {
        let Session { profile, play, .. } = &mut self.session;
        if let Some(Err(trouble)) = profile.as_mut().map(|it| it.frame(frame, began, phases, &mut play.world)) {
            *profile = None;
            play.trouble = Some(trouble);
        }
    }

    /// `drawing` is the frame's time without its loading. A window in the background may be given few frames, which say nothing.
    fn adapt_the_quality(&mut self, drawing: Duration) {
        if self.applied.quality.is_none() && self.screen.window.has_focus() {
            self.governor.observe(drawing);
            if self.governor.quality != self.quality {
                self.apply_options();
            }
        }
    }

    /// A slider's value counts once it is let go.
    fn take_up_new_options(&mut self) {
        if self.session.options == self.applied || self.ui.is_dragging() {
            return;
        }
        if self.session.options.radius != self.applied.radius {
            self.radius = None;
        }
        self.session.host.keep_options(self.session.options.to_toml());
        self.apply_options();
    }
}
