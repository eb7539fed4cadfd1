//! The headline figures and the choice of overlay, at the top of the planner's panel.

use borough_core::study::daylight::DaylightBand;
use borough_core::study::measure::{ReachMap, TravelMode};
use borough_core::study::sun::SunBand;
use borough_core::{Use, WalkBand};
use egui::{Color32, RichText, Sense, Ui, Vec2};

use super::style::{ACCENT, faint};
use crate::game::figures::{Figures, Overlay};

/// Points kept for the figures, so that the controls under them stay put while they come and go.
const HEIGHT: f32 = 128.0;

pub(super) fn headlines(ui: &mut Ui, figures: &Figures) {
    ui.allocate_ui([ui.available_width(), HEIGHT].into(), |ui| {
        ui.set_height(HEIGHT);
        ui.label(
            faint(if figures.is_measuring() {
                "Within 600 m: measuring…"
            } else {
                "Within 600 m, and the last change"
            })
            .small(),
        );
        ui.spacing_mut().interact_size.y = 0.0;
        egui::Grid::new("headlines").spacing([12.0, 0.0]).min_col_width(90.0).show(ui, |ui| {
            for line in figures.headlines.lines() {
                ui.label(faint(line.name.replace("m2", "m²")));
                ui.label(line.value);
                ui.label(RichText::new(line.change).color(ACCENT));
                ui.end_row();
            }
        });
    });
}

pub(super) fn show(ui: &mut Ui, figures: &mut Figures) {
    headlines(ui, figures);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for (overlay, name) in
            [(Overlay::None, "no overlay"), (Overlay::Uses, "use"), (Overlay::Walk, "walk"), (Overlay::Sun, "sun")]
        {
            ui.selectable_value(&mut figures.overlay, overlay, name);
        }
        if ui.selectable_label(figures.overlay.shows_windows(), "daylight").clicked() {
            figures.overlay = Overlay::Daylight;
        }
        if ui.selectable_label(matches!(figures.overlay, Overlay::Reach(_)), "reach").clicked() {
            figures.overlay = Overlay::Reach(TravelMode::Transit);
        }
    });
    if let Overlay::Reach(own) = &mut figures.overlay {
        ui.horizontal(|ui| {
            for mode in TravelMode::ALL {
                ui.selectable_value(own, mode, mode.name());
            }
        });
    }
    if figures.overlay.shows_windows() {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut figures.overlay, Overlay::Daylight, "light");
            ui.selectable_value(&mut figures.overlay, Overlay::LostDaylight, "loss");
        });
    }
    legend(ui, figures);
}

pub(super) fn legend(ui: &mut Ui, figures: &Figures) {
    let legend: Vec<([u8; 3], &str)> = match figures.overlay {
        Overlay::None => return,
        Overlay::Uses => Use::ALL.iter().map(|it| (it.colour(), it.name())).collect(),
        Overlay::Walk => WalkBand::ALL.iter().map(|it| (it.colour, it.label)).collect(),
        Overlay::Reach(_) => {
            ui.label(faint(figures.reach.caption()).small());
            ReachMap::BANDS.iter().map(|it| (it.colour, it.label)).collect()
        }
        Overlay::Daylight | Overlay::LostDaylight => {
            ui.label(faint(figures.daylight.caption()).small());
            let bands =
                if figures.overlay == Overlay::Daylight { DaylightBand::OF_LIGHT } else { DaylightBand::OF_LOSS };
            bands.iter().map(|it| (it.colour, it.label)).collect()
        }
        Overlay::Sun => {
            ui.label(faint(figures.sun.caption()).small());
            SunBand::ALL.iter().map(|it| (it.colour, it.label)).collect()
        }
    };
    for row in legend.chunks(legend.len().div_ceil(legend.len().div_ceil(5))) {
        ui.horizontal(|ui| {
            for &([red, green, blue], name) in row {
                let (swatch, _) = ui.allocate_exact_size(Vec2::splat(11.0), Sense::hover());
                ui.painter().rect_filled(swatch, 2, Color32::from_rgb(red, green, blue));
                ui.label(RichText::new(name).small());
            }
        });
    }
}
