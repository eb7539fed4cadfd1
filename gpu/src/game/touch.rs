//! Fingers. Each gets its role where it comes down: a panel, a button, the stick, the view or the map.

use borough_core::{Action, Mode};
use glam::Vec2;
use winit::event::{MouseButton, Touch, TouchPhase, WindowEvent};

use super::Game;
use super::keys::Command;
use super::session::Session;

/// In points: the radius of a button, and how far the stick travels.
pub(super) const BUTTON: f32 = 34.0;
pub(super) const STICK: f32 = 56.0;
/// The points under them: for the hotbar, or for the card of a published tour.
const FOOT: f32 = 96.0;
pub(super) const TOUR_FOOT: f32 = 164.0;
/// A finger on a panel has scrolled or dragged once it has moved so many points.
const SLOP: f32 = 8.0;
/// The share of its travel at which the stick walks, and at which it sprints.
const WALK: f32 = 0.3;
const SPRINT: f32 = 1.6;
/// Counts of the mouse that a finger is worth for each point that it moves.
const LOOK: f32 = 1.9;

#[derive(Clone, Copy, PartialEq)]
enum FingerRole {
    /// On a panel, which hears of it once it is known not to scroll.
    Undecided(Touch),
    Scroll,
    Panel,
    Button(Action),
    Stick,
    Look,
    /// It does what the left mouse button does.
    Map,
    /// One of two on the map, or what is left of them.
    Pinch,
}

struct Finger {
    id: u64,
    role: FingerRole,
    /// In points.
    start: Vec2,
    at: Vec2,
}

#[derive(Default)]
pub(super) struct Fingers(Vec<Finger>);

impl Fingers {
    /// The middle of the stick and of its knob, on a screen of this size.
    pub(super) fn stick(&self, session: &Session, screen: Vec2) -> [Vec2; 2] {
        match self.0.iter().find(|finger| finger.role == FingerRole::Stick) {
            Some(finger) => [finger.start, finger.start + (finger.at - finger.start).clamp_length_max(STICK)],
            None => [stick_at_rest(session, screen); 2],
        }
    }
}

fn foot(session: &Session) -> f32 {
    if session.is_a_visit { TOUR_FOOT } else { FOOT }
}

pub(super) fn stick_at_rest(session: &Session, screen: Vec2) -> Vec2 {
    Vec2::new(STICK + 28.0, screen.y - foot(session) - STICK)
}

/// The buttons that are held, as opposed to clicked: each with its middle and its label.
pub(super) fn buttons(session: &Session, screen: Vec2) -> Vec<(Action, Vec2, &'static str)> {
    let rises = session.play.world.player().mode == Mode::Fly || session.play.world.is_in_a_lift();
    let all = [
        (Action::Jump, [0.0, 0.0], if rises { "Up" } else { "Jump" }, true),
        (Action::Crouch, [1.0, 0.0], "Down", rises),
        (Action::Place, [0.0, 1.0], "Place", !session.is_a_visit),
        (Action::Break, [1.0, 1.0], "Break", !session.is_a_visit),
    ];
    let corner = screen - Vec2::new(BUTTON + 20.0, foot(session) + BUTTON);
    let shown = all.into_iter().filter(|(.., is_shown)| *is_shown && session.is_on_foot());
    shown.map(|(action, place, label, _)| (action, corner - Vec2::from(place) * (2.0 * BUTTON + 10.0), label)).collect()
}

impl Game {
    pub(super) fn touch(&mut self, touch: Touch) {
        let pixel = Vec2::new(touch.location.x as f32, touch.location.y as f32);
        let at = pixel / self.ui.pixels_per_point();
        if touch.phase == TouchPhase::Started {
            self.session.has_touch = true;
            let role = self.role_of(touch, pixel, at);
            self.fingers.0.push(Finger { id: touch.id, role, start: at, at });
        }
        let Some(index) = self.fingers.0.iter().position(|finger| finger.id == touch.id) else { return };
        let is_lifted = matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled);
        let Finger { role, start, at: before, .. } = self.fingers.0[index];
        self.fingers.0[index].at = at;
        match role {
            FingerRole::Undecided(_)
                if touch.phase == TouchPhase::Cancelled || !is_lifted && at.distance(start) < SLOP => {}
            FingerRole::Undecided(_) if (at - start).y.abs() > (at - start).x.abs().max(SLOP / 2.0) => {
                self.fingers.0[index].role = FingerRole::Scroll;
                self.ui.scroll(start, at.y - start.y);
            }
            FingerRole::Undecided(first) => {
                self.fingers.0[index].role = FingerRole::Panel;
                for it in [first, touch] {
                    self.ui.hear(&self.screen.window, &WindowEvent::Touch(it));
                }
            }
            FingerRole::Scroll => self.ui.scroll(start, at.y - before.y),
            FingerRole::Panel => self.ui.hear(&self.screen.window, &WindowEvent::Touch(touch)),
            FingerRole::Button(_) if touch.phase == TouchPhase::Moved => {}
            FingerRole::Button(action) => self.session.obey(Command::Act(action), !is_lifted),
            FingerRole::Stick => self.push_the_stick(if is_lifted { Vec2::ZERO } else { (at - start) / STICK }),
            FingerRole::Look => {
                let turn = ((at - before) * LOOK).as_dvec2();
                let play = &mut self.session.play;
                play.controls.look(turn.into(), self.session.options.sensitivity, play.world.player());
            }
            FingerRole::Map => self.point_with_a_finger(touch.phase, pixel),
            FingerRole::Pinch => self.pinch(index, before),
        }
        if is_lifted {
            self.fingers.0.remove(index);
        }
    }

    fn role_of(&mut self, touch: Touch, pixel: Vec2, at: Vec2) -> FingerRole {
        let screen = self.viewport().size / self.ui.pixels_per_point();
        let is_taken = |role: FingerRole| self.fingers.0.iter().any(|finger| finger.role == role);
        let button =
            buttons(&self.session, screen).into_iter().find(|(_, middle, _)| middle.distance(at) < 1.2 * BUTTON);
        self.session.help = None;
        match button {
            _ if self.ui.covers(pixel) => FingerRole::Undecided(touch),
            Some((action, ..)) => FingerRole::Button(action),
            None if self.session.bird.is_none() => {
                let top = (stick_at_rest(&self.session, screen).y - STICK).min(0.5 * screen.y);
                let is_under_the_left_thumb = at.x < 0.45 * screen.x && at.y > top;
                if is_under_the_left_thumb && !is_taken(FingerRole::Stick) {
                    FingerRole::Stick
                } else {
                    FingerRole::Look
                }
            }
            None if is_taken(FingerRole::Map) || is_taken(FingerRole::Pinch) => {
                self.let_go_of_the_map();
                for it in self.fingers.0.iter_mut().filter(|it| it.role == FingerRole::Map) {
                    it.role = FingerRole::Pinch;
                }
                FingerRole::Pinch
            }
            None => FingerRole::Map,
        }
    }

    /// `push` is 1 long at the stick's rim.
    fn push_the_stick(&mut self, push: Vec2) {
        let least = WALK.max(0.4 * push.length());
        let axes =
            [(Action::Forward, -push.y), (Action::Back, push.y), (Action::Left, -push.x), (Action::Right, push.x)];
        let pushed = axes.into_iter().map(|(action, share)| (action, share > least));
        for (action, is_down) in pushed.chain([(Action::Sprint, push.length() > SPRINT)]) {
            self.session.obey(Command::Act(action), is_down);
        }
    }

    fn point_with_a_finger(&mut self, phase: TouchPhase, pixel: Vec2) {
        match phase {
            TouchPhase::Started => {
                self.mouse.cursor = Some(pixel);
                self.button(MouseButton::Left, true);
            }
            TouchPhase::Moved => self.move_to(pixel),
            TouchPhase::Ended => {
                self.button(MouseButton::Left, false);
                self.let_go_of_the_map();
            }
            TouchPhase::Cancelled => self.let_go_of_the_map(),
        }
    }

    /// Spreading zooms, twisting turns, and moving up or down together tilts.
    fn pinch(&mut self, moved: usize, before: Vec2) {
        let height = self.viewport().size.y / self.ui.pixels_per_point();
        let at = self.fingers.0[moved].at;
        let other =
            self.fingers.0.iter().enumerate().find(|(index, it)| *index != moved && it.role == FingerRole::Pinch);
        if let Some(((_, other), bird)) = other.zip(self.session.bird.as_mut())
            && let [old, new] = [before, at].map(|it| it - other.at)
            && old.length().min(new.length()) > 1.0
        {
            bird.approach(f64::from(new.length() / old.length()));
            bird.viewer.yaw -= f64::from(old.angle_to(new).to_degrees());
            bird.orbit(Vec2::Y * (at - before).y / 2.0 / height);
        }
    }
}
