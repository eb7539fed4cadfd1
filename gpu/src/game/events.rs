//! Decides who gets each event of the window: a panel, the bird or the player.

use glam::Vec2;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

use super::keys::{Binding, Command, HOTBAR};
use super::session::Panel;
use super::session::sketch::{Tool, Viewport};
use super::{Game, bird};

/// Pixels of a touchpad's scrolling that count as one notch of a wheel.
const NOTCH: f64 = 40.0;
/// A press that has moved farther than this, in heights of the window, is a drag and no click.
const CLICK: f32 = 0.012;

/// Points within which a pointer, and a finger, take hold of something or snap to it.
const REACH: [f32; 2] = [12.0, 22.0];

#[derive(Default)]
pub(super) struct Mouse {
    /// Where the free pointer is, in pixels.
    pub(super) cursor: Option<Vec2>,
    /// The button that went down on the world, and how far it has been dragged.
    drag: Option<(MouseButton, f32)>,
    /// Scrolling that does not yet make a notch.
    scrolled: f64,
    modifiers: ModifiersState,
}

impl Game {
    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Touch(touch) => {
                self.touch(touch);
                return self.settle_pointer();
            }
            WindowEvent::MouseInput { .. } => self.session.has_touch = false,
            _ => {}
        }
        let is_for_panels = match event {
            WindowEvent::KeyboardInput { .. } => self.ui.is_typing(),
            WindowEvent::MouseInput { .. } if self.session.rebinding.is_some() => false,
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } | WindowEvent::CursorMoved { .. } => {
                !self.screen.has_pointer()
            }
            _ => true,
        };
        if is_for_panels {
            self.ui.hear(&self.screen.window, event);
        }
        let is_on_a_panel = is_for_panels && self.mouse.cursor.is_some_and(|cursor| self.ui.covers(cursor));
        match *event {
            WindowEvent::CloseRequested => self.session.obey(Command::Quit, true),
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Character(ref letter), state, .. },
                ..
            } if state.is_pressed() && !is_for_panels && self.is_undo_or_redo(letter) => {
                let is_redo = letter.eq_ignore_ascii_case("y") || self.mouse.modifiers.shift_key();
                if is_redo { self.session.planner.redo() } else { self.session.undo() }
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic,
                ..
            } if !state.is_pressed() || !is_for_panels && !is_synthetic => self.key(key, state.is_pressed()),
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() || !is_on_a_panel => {
                self.button(button, state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } if !is_on_a_panel => self.wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / NOTCH,
            }),
            WindowEvent::CursorMoved { position, .. } => self.move_to(Vec2::new(position.x as f32, position.y as f32)),
            WindowEvent::CursorLeft { .. } if self.mouse.drag.is_none() => self.mouse.cursor = None,
            WindowEvent::ModifiersChanged(modifiers) => {
                self.mouse.modifiers = modifiers.state();
                self.session.sketch.is_adding =
                    modifiers.state().intersects(ModifiersState::CONTROL | ModifiersState::SUPER);
            }
            // A hidden tab may be closed without another word. A failure shows when it is back.
            WindowEvent::Occluded(true) if cfg!(target_family = "wasm") => drop(self.session.save()),
            WindowEvent::Focused(false) => {
                self.session.play.controls.release_all();
                self.let_go_of_the_map();
                self.screen.hold_pointer(false);
            }
            _ => {}
        }
        self.settle_pointer();
    }

    /// Raw motion of the mouse.
    pub(super) fn look(&mut self, delta: (f64, f64)) {
        let is_dragged = self.session.panel == Some(Panel::Planner) || self.session.is_a_visit;
        let play = &mut self.session.play;
        let sensitivity = self.session.options.sensitivity;
        if self.screen.has_pointer() {
            let down = if self.session.options.inverts_y { -delta.1 } else { delta.1 };
            play.controls.look((delta.0, down), sensitivity, play.world.player());
        } else if is_dragged && self.session.bird.is_none() && self.mouse.drag.is_some() {
            play.controls.look((-delta.0, -delta.1), sensitivity, play.world.player());
        }
    }

    /// Takes the pointer when a panel closes, and frees it when one opens.
    pub(super) fn settle_pointer(&mut self) {
        let wants = self.session.wants_pointer();
        if std::mem::replace(&mut self.wanted_pointer, wants) != wants {
            self.screen.hold_pointer(wants);
        }
    }

    /// These go by the letter, as in every other program.
    fn is_undo_or_redo(&self, letter: &str) -> bool {
        let is_a_shortcut = self.mouse.modifiers.intersects(ModifiersState::CONTROL | ModifiersState::SUPER);
        is_a_shortcut
            && !self.session.is_a_visit
            && (self.session.panel == Some(Panel::Planner) || self.session.bird.is_some())
            && matches!(letter, "z" | "Z" | "y" | "Y")
    }

    fn key(&mut self, key: KeyCode, is_down: bool) {
        let session = &mut self.session;
        if let Some(row) = session.rebinding.take_if(|_| is_down) {
            if key != KeyCode::Escape && !session.options.keys.bind(row, Binding::Keyboard(key)) {
                session.notices.push(("That key cannot be bound.".into(), 3.0));
            }
        } else if let Some(command) = session.options.keys.command(Binding::Keyboard(key)) {
            session.obey(command, is_down);
        } else if session.is_a_visit
            || is_down && session.panel.is_none_or(|panel| panel == Panel::Planner) && session.sketch_key(key)
        {
        } else if key == KeyCode::Escape && is_down {
            session.end_stroll();
            if !(session.wants_pointer() && session.play.builder.drop_the_box()) {
                session.toggle(session.panel.unwrap_or(Panel::Menu));
            }
        } else if let Some(slot) = HOTBAR.iter().position(|&digit| digit == key && is_down) {
            session.play.controls.pending.slot = Some(slot);
        }
    }

    pub(super) fn let_go_of_the_map(&mut self) {
        self.mouse.drag = None;
        self.session.sketch.grip = None;
        if self.session.has_touch {
            self.mouse.cursor = None;
        }
    }

    pub(super) fn button(&mut self, button: MouseButton, is_down: bool) {
        let has_pointer = self.screen.has_pointer();
        let drag = self.mouse.drag.take();
        let session = &mut self.session;
        if session.help.take_if(|_| is_down).is_some() && has_pointer {
            return;
        }
        if let Some(row) = session.rebinding.take_if(|_| is_down) {
            session.options.keys.bind(row, Binding::Button(button));
            return;
        }
        match button {
            _ if has_pointer => {
                if let Some(it) = session.options.keys.command(Binding::Button(button)) {
                    session.obey(it, is_down);
                }
            }
            _ if is_down && session.wants_pointer() => self.screen.hold_pointer(true),
            _ if is_down => {
                self.mouse.drag = Some((button, 0.0));
                if let Some(cursor) = self.mouse.cursor.filter(|_| button == MouseButton::Left) {
                    self.session.grip_at(&self.viewport(), cursor);
                }
            }
            MouseButton::Left if drag.is_some_and(|(_, moved)| moved < CLICK) && self.picks_a_window() => {}
            MouseButton::Left if self.session.is_drawing() => {
                self.follow_the_pointer();
                match (drag.map(|(_, moved)| moved < CLICK), self.session.sketch.grip.take()) {
                    (Some(false), Some(grip)) => self.session.let_go(grip),
                    (Some(true), _) => {
                        // Without the handle that was under it, the pointer may mean another point.
                        self.follow_the_pointer();
                        if let Some(seen) = self.ground_under_cursor() {
                            self.session.click(seen);
                        }
                    }
                    _ => {}
                }
            }
            MouseButton::Left if self.session.bird.is_some() && drag.is_some_and(|(_, moved)| moved < CLICK) => {
                if let Some(point) = self.ground_under_cursor() {
                    self.session.drop_at(point);
                }
            }
            _ => {}
        }
    }

    /// While daylight is shown, a click that draws nothing picks the window under the pointer. Says whether there is one.
    fn picks_a_window(&mut self) -> bool {
        /// Metres by which a smooth wall may lie behind the first block in the way.
        const BEHIND: f64 = 3.0;
        let is_free =
            matches!(self.session.sketch.tool, Tool::Walk | Tool::Select) && self.session.sketch.grip.is_none();
        let Some((eye, ray)) = self.cursor_ray().filter(|_| is_free && self.session.figures.overlay.shows_windows())
        else {
            return false;
        };
        let block = bird::block_under(&self.session.play.world, eye, ray);
        let reach =
            block.map_or(f64::INFINITY, |it| eye.distance(glam::IVec3::from(it.position).as_dvec3() + 0.5) + BEHIND);
        self.session.figures.daylight.pick_along(eye, ray, reach)
    }

    fn wheel(&mut self, notches: f64) {
        let play = &mut self.session.play;
        if let Some(bird) = &mut self.session.bird {
            return bird.zoom(notches);
        }
        self.mouse.scrolled += notches;
        play.controls.scroll(self.mouse.scrolled as i32, play.world.player());
        self.mouse.scrolled = self.mouse.scrolled.fract();
    }

    pub(super) fn move_to(&mut self, cursor: Vec2) {
        let moved = (cursor - self.mouse.cursor.replace(cursor).unwrap_or(cursor))
            / self.screen.window.inner_size().height.max(1) as f32;
        if let (Some((button, dragged)), Some(bird)) = (&mut self.mouse.drag, &mut self.session.bird) {
            *dragged += moved.length();
            match button {
                _ if self.session.sketch.grip.is_some() => {}
                // A hand that shakes while it clicks a corner should not move the ground under it.
                MouseButton::Left if *dragged < CLICK => {}
                MouseButton::Left => bird.pan(moved),
                _ => bird.orbit(moved),
            }
        }
    }

    pub(super) fn viewport(&self) -> Viewport {
        let size = self.screen.window.inner_size().cast::<f32>();
        let reach = REACH[usize::from(self.session.has_touch)] * self.ui.pixels_per_point();
        Viewport { camera: self.session.camera(), size: Vec2::new(size.width, size.height), reach }
    }

    /// Tells the tools where it is. Alt keeps it from snapping.
    pub(super) fn follow_the_pointer(&mut self) {
        let pixel = self.mouse.cursor.filter(|&cursor| !self.ui.covers(cursor));
        self.session.point_at(&self.viewport(), pixel, !self.mouse.modifiers.alt_key());
    }

    /// The eye and the ray through the free pointer, unless that is on a panel.
    pub(super) fn cursor_ray(&self) -> Option<(glam::DVec3, glam::DVec3)> {
        let cursor = self.mouse.cursor.filter(|&cursor| !self.screen.has_pointer() && !self.ui.covers(cursor))?;
        let Viewport { camera, size, .. } = self.viewport();
        Some((camera.eye, camera.ray_through(cursor, size)))
    }

    pub(super) fn ground_under_cursor(&self) -> Option<glam::DVec2> {
        let (eye, ray) = self.cursor_ray()?;
        bird::ground_under(&self.session.play.world, eye, ray)
    }
}
