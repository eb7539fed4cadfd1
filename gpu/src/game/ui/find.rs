//! Goes to a real town's street, building or shop by its name.

use borough_core::town::basemap::Found;
use egui::{Align2, Button, Context, Key, RichText, TextEdit};
use glam::Vec3Swizzles;

use super::room::Spot;
use super::style::faint;
use crate::game::session::Session;

const WIDTH: f32 = 380.0;
const MOST_SHOWN: usize = 8;

#[derive(Default)]
pub(super) struct Finder {
    typed: String,
    found: Vec<Found>,
    chosen: usize,
    /// Whether what is typed has changed since the last search.
    is_due: bool,
}

impl Finder {
    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        let Some(town) = session.play.world.scenario().basemap().cloned() else { return };
        let here = session.viewer().position.xz();
        let pressed = |key: Key| context.input(|input| input.key_pressed(key));
        self.chosen = (self.chosen + usize::from(pressed(Key::ArrowDown))).saturating_sub(pressed(Key::ArrowUp).into());
        let mut is_taken = pressed(Key::Enter);
        Spot::new("find", Align2::CENTER_TOP).panel(context, WIDTH, 1.0, |ui| {
            let field = TextEdit::singleline(&mut self.typed).hint_text("A street, a building or an address");
            let field = ui.add(field.char_limit(200).desired_width(WIDTH));
            field.request_focus();
            // A city on a web server has still to send its names.
            self.is_due |= field.changed();
            if town.has_its_names() && std::mem::take(&mut self.is_due) {
                self.found = town.find(&self.typed, here, MOST_SHOWN);
                self.chosen = 0;
            }
            self.chosen = self.chosen.min(self.found.len().saturating_sub(1));
            for (index, found) in self.found.iter().enumerate() {
                let away = RichText::new(format!("{}, {:.0} m", found.kind, found.at.distance(here))).small();
                let row = Button::selectable(index == self.chosen, &found.name).right_text(away).truncate();
                if ui.add_sized([WIDTH, 24.0], row).clicked() {
                    self.chosen = index;
                    is_taken = true;
                }
            }
            if self.is_due {
                ui.label(faint("Fetching the town's names…"));
            } else if self.found.is_empty() && !self.typed.trim().is_empty() {
                ui.label(faint("Nothing in this town is called that."));
            }
        });
        if let Some(found) = self.found.get(self.chosen).filter(|_| is_taken) {
            session.go_to(found);
        } else if pressed(Key::Escape) {
            session.panel = None;
        }
        if session.panel.is_none() {
            *self = Self::default();
            context.memory_mut(egui::Memory::stop_text_input);
        }
    }
}
