//! The rows of the selection's card that move, turn, resize and copy what is drawn, by typed numbers.

use egui::{DragValue, Ui};
use glam::DVec2;

use super::style::faint;
use crate::game::session::Session;
use crate::game::session::sketch::{resized, size_of_a_mark};

/// The field that is being dragged, with its number so far.
#[derive(Default)]
pub(super) struct Arranger(Option<(&'static str, f64)>);

impl Arranger {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let (marks, Some(bounds)) = (session.selected_marks(), session.selected_bounds()) else { return };
        ui.horizontal(|ui| {
            let middle = bounds.centre();
            let [x, z] = [("x", middle.x), ("z", middle.y)]
                .map(|(name, own)| self.field(ui, name, own, " m").map(|it| it - own));
            let turn = self.field(ui, "turn", 0.0, "°");
            if x.or(z).or(turn).is_some() {
                session.move_marks(turn.unwrap_or(0.0), DVec2::new(x.unwrap_or(0.0), z.unwrap_or(0.0)));
            }
            if ui.button("Copy").clicked() {
                session.copy_marks();
            }
        });
        if let [mark] = &marks[..]
            && mark.points.len() > 1
            && mark.model.is_none()
        {
            ui.horizontal(|ui| {
                let size = size_of_a_mark(mark);
                let along = self.field(ui, if mark.is_an_outline() { "width" } else { "end to end" }, size.x, " m");
                let across = mark.is_an_outline().then(|| self.field(ui, "depth", size.y, " m")).flatten();
                if along.or(across).is_some() {
                    let size = DVec2::new(along.unwrap_or(size.x), across.unwrap_or(size.y)).max(DVec2::splat(0.01));
                    session.change_marks(|mark| Some(resized(mark, size)));
                }
            });
        }
        if session.district_at(bounds.centre()).is_some_and(|(_, district)| district.is_only_cleared) {
            let words =
                if marks.len() > 1 { "Lock these, lay out the rest again" } else { "Lock it, lay out the rest again" };
            if ui.button(words).clicked() {
                session.lay_out_again();
            }
        }
    }

    /// Gives a new number once it is let go or typed.
    fn field(&mut self, ui: &mut Ui, name: &'static str, value: f64, unit: &str) -> Option<f64> {
        let shown = (value * 100.0).round() / 100.0;
        let mut number = self.0.take_if(|(held, _)| *held == name).map_or(shown, |(_, number)| number);
        ui.label(faint(name));
        let field = DragValue::new(&mut number).range(-1e7..=1e7).speed(0.1).max_decimals(2).suffix(unit);
        if ui.add(field.update_while_editing(false)).dragged() {
            self.0 = Some((name, number));
            return None;
        }
        (number != shown).then_some(number)
    }
}
