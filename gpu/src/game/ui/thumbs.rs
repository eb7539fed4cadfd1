//! What a touch screen has in place of keys: the stick, the buttons that are held, and a row of those that are tapped.

use borough_core::{Action, Mode};
use egui::{Align2, Button, Color32, Context, FontId, Pos2, Rect};
use glam::Vec2;

use super::room::{self, Spot};
use crate::game::keys::Command;
use crate::game::session::{Panel, Session};
use crate::game::touch::{self, BUTTON, Fingers, STICK};

/// The least size of anything that is tapped, in points.
pub(super) const FINGERTIP: f32 = 40.0;

pub(super) fn show(context: &Context, session: &mut Session, fingers: &Fingers) {
    if session.is_on_foot() {
        held(context, session, fingers);
    }
    if !session.is_a_visit {
        tapped(context, session);
    }
}

fn held(context: &Context, session: &Session, fingers: &Fingers) {
    let painter = context.layer_painter(egui::LayerId::background());
    let screen = context.content_rect().size();
    let screen = Vec2::new(screen.x, screen.y);
    let rim = (1.5, Color32::from_white_alpha(150));
    let [middle, knob] = fingers.stick(session, screen).map(|it| Pos2::from(it.to_array()));
    let keep_clear = |middle: Vec2, radius: f32| {
        room::take(context, Rect::from_center_size(middle.to_array().into(), egui::Vec2::splat(2.0 * radius)));
    };
    keep_clear(touch::stick_at_rest(session, screen), STICK);
    painter.circle(middle, STICK, Color32::from_black_alpha(70), rim);
    painter.circle_filled(knob, 0.45 * STICK, Color32::from_white_alpha(170));
    for (_, middle, label) in touch::buttons(session, screen) {
        keep_clear(middle, BUTTON);
        painter.circle(middle.to_array().into(), BUTTON, Color32::from_black_alpha(130), rim);
        painter.text(
            middle.to_array().into(),
            Align2::CENTER_CENTER,
            label,
            FontId::proportional(16.0),
            Color32::WHITE,
        );
    }
}

fn tapped(context: &Context, session: &mut Session) {
    Spot::new("thumbs", Align2::LEFT_TOP).card(context, 4, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut is_tapped = |text: &str| ui.add(Button::new(text).min_size([FINGERTIP; 2].into())).clicked();
            if let Some(panel) = session.panel {
                if is_tapped("Close") {
                    session.toggle(panel);
                }
                return;
            }
            if is_tapped("Menu") {
                session.toggle(Panel::Menu);
            }
            let flight = if session.play.world.player().mode == Mode::Fly { "Land" } else { "Fly" };
            let commands = match session.bird {
                Some(_) => vec![("Back", Command::Birdseye), ("Planner", Command::Planner)],
                None => vec![
                    ("Map", Command::Birdseye),
                    (flight, Command::Act(Action::ToggleFly)),
                    ("Blocks", Command::Inventory),
                ],
            };
            for (_, command) in commands.into_iter().filter(|(text, _)| is_tapped(text)) {
                session.obey(command, true);
            }
            if session.sketch.selection.is_some() && is_tapped("Done") {
                session.sketch.selection = None;
            }
            if session.is_drawing() && is_tapped("Undo") {
                session.undo();
            }
        });
    });
}
