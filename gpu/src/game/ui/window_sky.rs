//! The card of a window that was clicked: its sky, and what the proposal hides of it.

use borough_core::study::daylight::DaylightBand;
use borough_core::town::daylight::{BANDS, SLICES};
use egui::{Align2, Color32, Context, Mesh, Rect, RichText, Sense, Ui, pos2, vec2};

use super::room::Spot;
use super::style::{ALARM, faint};
use crate::game::daylight_map::PickedWindow;
use crate::game::session::Session;

/// In points.
const PICTURE: egui::Vec2 = vec2(288.0, 170.0);
const SKY: Color32 = Color32::from_rgb(206, 226, 244);
const TOWN: Color32 = Color32::from_rgb(70, 76, 88);
const GAINED: Color32 = Color32::from_rgb(120, 200, 140);

pub(super) fn show(context: &Context, session: &mut Session) {
    let is_real = session.planner.current().basemap().is_some();
    let picked = &mut session.figures.daylight.picked;
    let mut is_closed = false;
    let Some(window) = picked.as_ref() else { return };
    Spot::new("window", Align2::RIGHT_BOTTOM).card(context, 10, |ui| {
        ui.set_width(PICTURE.x);
        ui.horizontal(|ui| {
            is_closed = ui.small_button("Close").clicked();
            ui.add(egui::Label::new(&window.title).truncate());
        });
        sky(ui, window);
        figures(ui, window);
        let assumed = if is_real { " A real building's windows are assumed." } else { "" };
        ui.label(faint(format!("Equal areas give equal light. Orange is what the proposal hides.{assumed}")).small());
    });
    picked.take_if(|_| is_closed);
}

/// The view out of the window, from the horizon up to the zenith.
fn sky(ui: &mut Ui, window: &PickedWindow) {
    let (rect, _) = ui.allocate_exact_size(PICTURE, Sense::hover());
    let [red, green, blue] = DaylightBand::OF_LOSS[2].colour;
    let mut mesh = Mesh::default();
    let corner = |slice: usize, band: usize| {
        pos2(
            rect.left() + PICTURE.x * slice as f32 / SLICES as f32,
            rect.bottom() - PICTURE.y * band as f32 / BANDS as f32,
        )
    };
    for slice in 0..SLICES {
        let colour_of = |band: u32| match window.skies.each_ref().map(|sky| sky[slice] >> band & 1 == 1) {
            [true, true] => SKY,
            [true, false] => Color32::from_rgb(red, green, blue),
            [false, true] => GAINED,
            [false, false] => TOWN,
        };
        let mut band = 0;
        for run in (0..BANDS).map(colour_of).collect::<Vec<Color32>>().chunk_by(|a, b| a == b) {
            mesh.add_colored_rect(Rect::from_two_pos(corner(slice, band), corner(slice + 1, band + run.len())), run[0]);
            band += run.len();
        }
    }
    ui.painter().add(mesh);
}

fn figures(ui: &mut Ui, PickedWindow { light, change, .. }: &PickedWindow) {
    let verdict = |words: String, is_harmed: Option<bool>| match is_harmed {
        Some(true) => RichText::new(format!("{words}: harmed")).color(ALARM),
        Some(false) => RichText::new(format!("{words}: passes")),
        None => RichText::new(words),
    };
    let was = change.map(|it| format!(", {:.2} of today's {:.1}%", it.ratio(), it.before.vsc())).unwrap_or_default();
    ui.label(verdict(format!("Sky {:.1}%{was}", light.vsc()), change.map(|it| it.is_harmed())));
    if let Some([year, winter]) = light.sunlight() {
        let words = format!("Probable sun {year:.0}%, in winter {winter:.0}%");
        ui.label(verdict(words, change.and_then(|it| it.loses_its_sun())));
    }
}
