//! The game: window events in, frames out.

mod controls;
mod play;
mod screen;

use std::path::{Path, PathBuf};
use std::time::Duration;

use borough_core::cli::{Failure, WorldFlags, check_writable, note, warn};
use borough_core::{Action, Allowance, Clock, Input, InputError, Loading, RealClock, Target, World};
use glam::Vec2;
use play::Play;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use crate::render::{Scene, WITHOUT_GRAPHICS};

/// The distance seen, in metres, on a GPU and on a software adapter.
const RADIUS: f64 = 448.0;
const SOFTWARE_RADIUS: f64 = 128.0;
/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f64 = 40.0;

#[derive(clap::Args)]
pub struct Options {
    /// Writes every input to this trace file
    #[arg(long, value_name = "TRACE")]
    record: Option<PathBuf>,
    /// Plays this trace, then hands the controls over
    #[arg(long, value_name = "TRACE")]
    replay: Option<PathBuf>,
}

pub fn run(options: &Options, flags: &WorldFlags) -> Result<(), Failure> {
    let radius = flags.radius(Loading::MAX_RADIUS, "in the game")?;
    let trace = options.replay.as_deref().map(|path| flags.trace(path)).transpose()?;
    let mut setup = trace.as_ref().map_or_else(|| flags.setup(), |trace| Ok(trace.setup.clone()))?;
    let [recorded, replayed] = [&options.record, &options.replay].map(|path| path.as_ref()?.canonicalize().ok());
    if recorded.is_some() && recorded == replayed {
        return Err(InputError::new("this would overwrite the trace that is being replayed").within("--record").into());
    }
    options.record.as_deref().map(check_writable).transpose()?;
    let start = Box::new(move |screen: &Screen| {
        let radius = radius.unwrap_or(if screen.gpu.is_software() { SOFTWARE_RADIUS } else { RADIUS });
        if trace.is_none() {
            let scout = World::new(setup, Loading::blocks_only(0));
            setup = scout.setup();
            setup.player.yaw = scout.yaw_along_high_street().unwrap_or(0.0);
        }
        let script: Box<dyn Iterator<Item = Input>> = Box::new(trace.into_iter().flat_map(|trace| trace.into_inputs()));
        let mut play = Play::new(World::new(setup, Loading::meshes(radius, flags.threads(1))), script);
        options.record.as_deref().map(|path| play.record_to(path)).transpose()?;
        Ok((play, radius))
    });
    let mut program = Program { start: Some(start), game: None, outcome: Ok(()) };
    // A missing X11 or Wayland library is a panic inside winit, and must reach the user as advice.
    let event_loop = without_panic_report(EventLoop::new)
        .map_err(|error| no_display(&error))?
        .map_err(|error| no_display(&error))?;
    let ended = event_loop.run_app(&mut program).map_err(|error| no_display(&error));
    let saved = program.game.map_or(Ok(()), |mut game| game.play.finish());
    program.outcome.and(ended).and(saved)
}

fn without_panic_report<T>(work: fn() -> T) -> Result<T, std::io::Error> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(work);
    std::panic::set_hook(report);
    outcome.map_err(|panic| {
        std::io::Error::other(panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "a library is missing".into()))
    })
}

fn no_display(cause: &dyn std::error::Error) -> Failure {
    // winit starts its messages with the path of its own source.
    let cause = cause.to_string();
    let cause = cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, rest)| rest);
    Failure::Work(format!(
        "cannot open a window: {cause}\n\
         Start the game on a desktop display, or under `xvfb-run`; X11 on Debian or Ubuntu also needs \
         `apt install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2`.\n\
         `borough shot --out view.png` draws a picture without a display.\n{WITHOUT_GRAPHICS}"
    ))
}

/// Makes the world and says how far it is seen, once the adapter is known.
type Start<'a> = Box<dyn FnOnce(&Screen) -> Result<(Play, f64), Failure> + 'a>;

struct Program<'a> {
    start: Option<Start<'a>>,
    game: Option<Game>,
    outcome: Result<(), Failure>,
}

struct Game {
    screen: Screen,
    play: Play,
    radius: f64,
    clock: RealClock,
    /// When the last frame began, if there has been one.
    last_frame: Option<Duration>,
    allowance: Allowance,
    title: String,
    /// Scrolling that does not yet make a notch.
    scrolled: f64,
    /// Where in the window the free pointer is, in pixels.
    cursor: Option<Vec2>,
}

impl Program<'_> {
    fn end_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Failure>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Program<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        let opened = Screen::open(event_loop).and_then(|screen| {
            let ((play, radius), allowance) = (start(&screen)?, Allowance::new(screen.hertz()));
            screen.window.request_redraw();
            let (clock, last_frame, title, scrolled, cursor) = Default::default();
            self.game = Some(Game { screen, play, radius, clock, last_frame, allowance, title, scrolled, cursor });
            Ok(())
        });
        self.end_on_failure(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.game else { return };
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::Destroyed
            | WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(KeyCode::F10), .. },
                ..
            } => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let drawn = game.frame();
                self.end_on_failure(event_loop, drawn);
            }
            event => game.handle(&event),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(Game { screen: Screen { has_pointer: true, .. }, play, .. })) =
            (event, &mut self.game)
        {
            play.controls.look(delta, play.world.player());
        }
    }
}

impl Game {
    fn handle(&mut self, event: &WindowEvent) {
        let Self { screen, play, .. } = self;
        match event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match key {
                KeyCode::Escape => screen.hold_pointer(false),
                KeyCode::F8 if state.is_pressed() => match play.save_recent(Path::new("")) {
                    Ok(path) => note(&format!("saved the last 30 s as {}", path.display())),
                    Err(failure) => warn(&failure.to_string()),
                },
                key => play.controls.key(*key, state.is_pressed(), play.world.fly_speed()),
            },
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => match button {
                _ if !screen.has_pointer => screen.hold_pointer(true),
                MouseButton::Left => play.controls.press(Action::Break),
                MouseButton::Right => play.controls.press(Action::Place),
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / NOTCH,
                };
                play.controls.scroll(self.scrolled as i32, play.world.player());
                self.scrolled = self.scrolled.fract();
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::Focused(false) => {
                play.controls.release_all();
                screen.hold_pointer(false);
            }
            _ => {}
        }
    }

    /// Ticks, then loading, then drawing: so an edit is in the very frame that follows its tick.
    fn frame(&mut self) -> Result<(), Failure> {
        self.screen.window.request_redraw();
        let Some(frame) = self.screen.next_frame()? else {
            // Minimised: nothing paces the loop.
            std::thread::sleep(Duration::from_millis(15));
            return Ok(());
        };
        let began = self.clock.now();
        match self.last_frame.replace(began) {
            Some(last) => self.play.advance(began - last),
            None => self.screen.hold_pointer(!self.play.is_replaying()),
        }
        let (Screen { renderer, gpu, .. }, world) = (&mut self.screen, &mut self.play.world);
        let loaded = world.load(&self.clock, self.allowance.get(), |change| renderer.apply(gpu, change));
        let (focus, target) = (world.player().position, self.target());
        let camera = self.play.camera();
        self.screen.draw(
            &frame,
            &Scene { camera, focus: focus.with_y(camera.eye.y), radius: self.radius, target, has_crosshair: true },
        );
        self.allowance.observe((self.clock.now() - began).saturating_sub(loaded.spent));
        self.screen.present(frame);
        self.show_status(target);
        Ok(())
    }

    /// The block under the crosshair, or under the pointer while that is free.
    fn target(&self) -> Option<Target> {
        let Some(cursor) = self.cursor.filter(|_| !self.screen.has_pointer) else { return self.play.world.target() };
        let (camera, size) = (self.play.camera(), self.screen.window.inner_size().cast::<f32>());
        self.play.world.pick(camera.eye, camera.ray_through(cursor, Vec2::new(size.width, size.height)), self.radius)
    }

    fn show_status(&mut self, target: Option<Target>) {
        let (world, player) = (&self.play.world, self.play.world.player());
        let [x, y, z] = player.position.floor().as_ivec3().to_array();
        let held = world.inventory().slots[player.slot].map_or("nothing", |stack| stack.block.name());
        let doing = if self.play.is_replaying() { "replay" } else { player.mode.name() };
        let sight = target.map(|target| format!(" | {} at {:?}", target.block.name(), target.position.to_array()));
        let hint = if self.screen.has_pointer { "" } else { " | click to look around" };
        let title = format!("Borough | {doing} {x},{y},{z} | holding {held}{}{hint}", sight.unwrap_or_default());
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
    }
}
