//! The menu, with the options.

use std::ops::RangeInclusive;

use egui::{Align2, Context, Slider, Ui};

use super::FrameStats;
use super::room::{Spot, fitted};
use super::style::faint;
use crate::game::keys::{self, COMMANDS, Command};
use crate::game::options::{DAY_SPEEDS, FAR, FIELD_OF_VIEW, Options, RADIUS, SENSITIVITY, describe_day_speed};
use crate::game::session::{Panel, Session};
use crate::render::Quality;

const WIDTH: f32 = 700.0;

pub(super) fn show(context: &Context, session: &mut Session, stats: &FrameStats<'_>) {
    Spot::new("menu", Align2::CENTER_CENTER).panel(context, fitted(context, WIDTH), 1.0, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.heading("Borough");
            if ui.button("Resume").clicked() {
                session.toggle(Panel::Menu);
            }
            if ui.button("Worlds").clicked() {
                session.toggle(Panel::Worlds);
            }
            for (text, command) in [("Planner", Command::Planner), ("Save and quit", Command::Quit)] {
                if ui.button(text).clicked() {
                    session.obey(command, true);
                }
            }
        });
        ui.separator();
        egui::Grid::new("options").num_columns(2).show(ui, |ui| options(ui, &mut session.options, stats));
        ui.separator();
        if !session.has_touch {
            bindings(ui, session);
        }
        if ui.button("Restore the defaults").clicked() {
            session.options = Options { help_at_start: false, ..Options::default() };
        }
    });
}

fn bindings(ui: &mut Ui, session: &mut Session) {
    let columns = (3.0 * fitted(ui.ctx(), WIDTH) / WIDTH).max(1.0) as usize;
    ui.label(faint("Keys go by position. Click one, then press its new key or mouse button."));
    egui::Grid::new("bindings").min_col_width(64.0).show(ui, |ui| {
        for (row, (command, key)) in COMMANDS.iter().zip(session.options.keys.0).enumerate() {
            ui.label(command.2);
            let text = if session.rebinding == Some(row) { "…".into() } else { keys::label(key) };
            if ui.add(egui::Button::new(text).min_size([90.0, 0.0].into())).clicked() {
                session.rebinding = Some(row);
            }
            if (row + 1) % columns == 0 {
                ui.end_row();
            }
        }
    });
}

fn options(ui: &mut Ui, options: &mut Options, stats: &FrameStats<'_>) {
    let far = options.far.unwrap_or(stats.loading.far);
    let is_dragging = ui.ctx().egui_is_using_pointer();
    ui.spacing_mut().slider_width = (fitted(ui.ctx(), WIDTH) - 200.0).min(340.0);
    ui.label("Quality");
    ui.horizontal(|ui| {
        for quality in Quality::ALL {
            ui.selectable_value(&mut options.quality, Some(quality), quality.name());
        }
        let by_itself =
            if options.quality.is_none() { format!("auto: {}", stats.quality.name()) } else { "auto".into() };
        ui.selectable_value(&mut options.quality, None, by_itself);
    });
    ui.end_row();
    let mut slider = |name: &str, mut value: f64, range: RangeInclusive<f64>, step: f64, unit: &str| {
        ui.label(name);
        let slider = Slider::new(&mut value, range).clamping(egui::SliderClamping::Edits).step_by(step).suffix(unit);
        let is_changed = ui.add(slider.max_decimals(usize::from(step < 1.0))).changed();
        ui.end_row();
        is_changed.then_some(value)
    };
    let radius = options.radius.filter(|_| is_dragging).or(stats.loading.radius).unwrap_or_default();
    options.radius = slider("View distance", radius, RADIUS, 16.0, " m").or(options.radius);
    options.far = slider("Far view", far, FAR, 500.0, " m").or(options.far);
    options.field_of_view =
        slider("Field of view", options.field_of_view, FIELD_OF_VIEW, 1.0, "°").unwrap_or(options.field_of_view);
    options.sensitivity =
        slider("Sensitivity", options.sensitivity, SENSITIVITY, 0.1, "").unwrap_or(options.sensitivity);
    ui.label("A day takes");
    day_speed(ui, options);
    ui.end_row();
    ui.label("Switches");
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut options.people, "People");
        ui.checkbox(&mut options.vsync, "Vsync");
        ui.checkbox(&mut options.fullscreen, "Fullscreen");
        ui.checkbox(&mut options.minimap, "Minimap");
        ui.checkbox(&mut options.inverts_y, "Invert Y");
    });
    ui.end_row();
}

pub(super) fn day_speed(ui: &mut Ui, options: &mut Options) {
    ui.horizontal_wrapped(|ui| {
        for speed in DAY_SPEEDS {
            ui.selectable_value(&mut options.day_speed, speed, describe_day_speed(speed));
        }
    });
}
