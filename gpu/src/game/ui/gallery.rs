//! The card of *Find better*: the plans of the best designs so far.

use borough_core::study::search::Design;
use borough_core::study::small_plan::SmallPlan;
use egui::{Align2, Button, ColorImage, Context, Image, RichText, TextureHandle, TextureOptions, Ui};

use super::room::{Spot, fitted};
use super::style::faint;
use crate::game::gallery::{DESIGNS, Gallery};
use crate::game::session::Session;

/// In points.
const WIDTH: f32 = 330.0;
const PLAN: f32 = 130.0;
/// The most designs that are shown, which are spread evenly over the front.
const MOST: usize = 12;

/// The plans that are shown, by the numbers of their designs.
#[derive(Default)]
pub(super) struct Plans(Vec<(usize, TextureHandle)>);

impl Plans {
    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        // A new search has designs of the same numbers.
        self.0.retain(|_| session.gallery.as_ref().is_some_and(|gallery| !gallery.best.is_empty()));
        let Some(gallery) = &mut session.gallery else { return };
        let mut known = std::mem::take(&mut self.0);
        let mut chosen = None;
        let mut is_closed = false;
        Spot::new("gallery", Align2::RIGHT_TOP).panel(context, fitted(context, WIDTH), 0.85, |ui| {
            ui.horizontal(|ui| {
                is_closed = ui.button("Close").clicked();
                if !gallery.is_done() {
                    ui.toggle_value(&mut gallery.is_paused, "Pause");
                }
                ui.label(format!("{} of {DESIGNS} designs tried", gallery.search.tried.len()));
            });
            ui.label(faint(format!("No other beats {} of them. Click a plan to walk it.", gallery.best.len())).small());
            for (design, plan) in gallery.best.iter().step_by(gallery.best.len().div_ceil(MOST).max(1)) {
                let texture = known
                    .iter()
                    .position(|(number, _)| *number == design.number)
                    .map(|place| known.swap_remove(place).1);
                let texture = texture.unwrap_or_else(|| texture_of(context, plan));
                ui.horizontal(|ui| {
                    if ui
                        .add(Button::image(Image::new(&texture).fit_to_exact_size([PLAN; 2].into())).frame(false))
                        .clicked()
                    {
                        chosen = Some(design.clone());
                    }
                    ui.vertical(|ui| figures(ui, gallery, design));
                });
                self.0.push((design.number, texture));
            }
        });
        if let Some(design) = &chosen {
            session.walk_a_design(design);
        }
        if is_closed {
            session.gallery = None;
        }
    }
}

fn texture_of(context: &Context, SmallPlan(pixels): &SmallPlan) -> TextureHandle {
    let image = ColorImage::from_rgb([SmallPlan::SIDE as usize; 2], pixels.values.as_flattened());
    context.load_texture("plan", image, TextureOptions::LINEAR)
}

fn figures(ui: &mut Ui, gallery: &Gallery, design: &Design) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.label(format!("Design {}", design.number));
    for (figure, value) in gallery.search.figures.iter().zip(&design.figures).take(gallery.search.question.goals.len())
    {
        let words = format!("{}: {} {}", figure.name, figure.show(*value), figure.shown_unit());
        ui.add(egui::Label::new(RichText::new(words).small()).wrap());
    }
}
