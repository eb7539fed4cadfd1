//! The event loop's side of the game: opening the window, passing events on, and ending.

use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::{Game, Launch, Screen, Visit};
use crate::fault::Fault;

/// What reaches the game from outside its window.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page sends the others"))]
pub enum Signal {
    /// A browser finds its adapter only after the event loop has gone on.
    Opened(Box<Result<Screen, Fault>>),
    /// The page may be about to go.
    Save,
    LostGraphics,
    /// What has come from the clipboard, or from a phone's keyboard.
    Typed(egui::Event),
    Notice(String),
    /// What a file that was dropped on the page draws, as JSON.
    Drawn(String),
    Visit(Visit),
}

pub struct Program {
    launch: Option<Launch>,
    proxy: Option<EventLoopProxy<Signal>>,
    game: Option<Game>,
    fault: Option<Fault>,
}

impl Program {
    pub fn new(launch: Launch, proxy: EventLoopProxy<Signal>) -> Self {
        Self { launch: Some(launch), proxy: Some(proxy), game: None, fault: None }
    }

    /// Saves, whatever has ended the game, and says what did. `cause` is a fault of the event loop itself.
    pub fn finish(&mut self, cause: Option<Fault>) -> Result<(), Fault> {
        let fault = self.fault.take().or(cause);
        let saved = self.game.take().map(|Game { session, screen, .. }| {
            // wgpu panics at the end of a surface whose last frame was never handed back.
            if fault.is_some() {
                std::mem::forget(screen);
            }
            session.finish()
        });
        match (fault, saved) {
            (Some(Fault(fault)), Some(Ok(true))) => Err(Fault(format!("{fault}\nThe world has been saved."))),
            (Some(Fault(fault)), Some(Err(Fault(unsaved)))) => Err(Fault(format!("{fault}\n{unsaved}"))),
            (Some(fault), _) | (None, Some(Err(fault))) => Err(fault),
            (None, _) => Ok(()),
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, fault: Fault) {
        self.fault.get_or_insert(fault);
        event_loop.exit();
    }
}

impl ApplicationHandler<Signal> for Program {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(proxy) = self.proxy.take() else { return };
        let attributes = Window::default_attributes().with_title("Borough");
        #[cfg(not(target_family = "wasm"))]
        let (attributes, run) =
            (attributes.with_inner_size(winit::dpi::LogicalSize::new(1280, 720)), pollster::block_on);
        #[cfg(target_family = "wasm")]
        let (attributes, run) = (crate::page::on_the_canvas(attributes), wasm_bindgen_futures::spawn_local);
        let descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(event_loop.owned_display_handle()));
        match event_loop.create_window(attributes) {
            Ok(window) => run(async move {
                drop(proxy.send_event(Signal::Opened(Screen::open(Arc::new(window), descriptor).await.into())))
            }),
            Err(error) => self.fail(event_loop, Fault(format!("cannot open a window: {error}"))),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match signal {
            Signal::Opened(opened) => match *opened {
                Ok(screen) => self.game = self.launch.take().map(|launch| Game::new(screen, launch)),
                Err(fault) => self.fail(event_loop, fault),
            },
            Signal::Visit(visit) => match &mut self.game {
                Some(game) => game.session.visit(visit),
                None => {
                    if let Some(Launch { visit: Some(asked), .. }) = &mut self.launch {
                        asked.push(visit);
                    }
                }
            },
            Signal::Save => self.suspended(event_loop),
            Signal::LostGraphics => {
                self.fail(event_loop, Fault("the browser has taken the graphics away. Reload to play on.".into()))
            }
            Signal::Typed(event) => {
                if let Some(game) = &mut self.game {
                    game.ui.take_event(event.clone());
                }
            }
            Signal::Notice(text) => {
                if let Some(game) = &mut self.game {
                    game.session.notices.push((text.clone(), 10.0));
                }
            }
            Signal::Drawn(entries) => {
                if let Some(game) = &mut self.game {
                    game.session.draw_from_a_file(&entries);
                }
            }
        }
    }

    /// A failure shows in the next frame, if there is one.
    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(game) = &mut self.game {
            drop(game.session.save());
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = self.game.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let outcome = match event {
            WindowEvent::Destroyed => return self.fail(event_loop, Fault::lost_window()),
            WindowEvent::RedrawRequested => game.frame(),
            _ => Ok(()),
        };
        game.handle(&event);
        if game.session.is_over {
            event_loop.exit();
        }
        if let Some(launch) = game.session.arrival() {
            self.game = self.game.take().map(|game| game.moved_to(launch));
        }
        outcome.unwrap_or_else(|fault| self.fail(event_loop, fault));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(game)) = (event, &mut self.game) {
            game.look(delta);
        }
    }

    /// After Cmd-Q, macOS ends the program without a return from the event loop.
    #[cfg(target_os = "macos")]
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.suspended(event_loop);
    }

    /// In a browser the event loop never returns to whoever started it.
    #[cfg(target_family = "wasm")]
    fn exiting(&mut self, _: &ActiveEventLoop) {
        crate::page::show_message(
            &self.finish(None).map_or_else(|fault| fault.0, |()| "Saved. Reload to play on.".into()),
        );
    }
}
