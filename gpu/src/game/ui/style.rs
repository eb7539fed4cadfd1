//! One look for every panel.

use std::sync::Arc;

use egui::{Align2, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, RichText, TextStyle, Ui, Vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 196, 92);
pub(super) const ALARM: Color32 = Color32::from_rgb(255, 128, 112);
pub(super) const FAINT: Color32 = Color32::from_rgb(168, 176, 190);
const PAPER: Color32 = Color32::from_rgb(24, 28, 37);
/// From a panel to the edge of the window, in points.
pub(super) const MARGIN: f32 = 12.0;

/// The points that the narrowest layout needs. On a narrower screen, all is drawn smaller.
pub(super) const NARROWEST: f32 = 440.0;

pub(super) fn context() -> Context {
    // One font, because the browser has to download each.
    let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
    fonts.font_data.insert("text".into(), Arc::new(FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT)));
    fonts
        .families
        .extend([FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["text".into()])));
    context.set_fonts(fonts);
    // On a slow frame, a press and its release come far apart.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Body, 15.0), (TextStyle::Button, 15.0), (TextStyle::Small, 12.5), (TextStyle::Heading, 22.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        (style.spacing.item_spacing, style.spacing.button_padding) = (Vec2::new(8.0, 6.0), Vec2::new(9.0, 3.0));
        (style.interaction.selectable_labels, style.animation_time) = (false, 0.0);
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.slider_trailing_fill) = (PAPER, true);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (Color32::from_rgb(150, 104, 30), Color32::WHITE);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(236);
        let resting = &mut visuals.widgets.inactive;
        (resting.bg_fill, resting.weak_bg_fill) = (Color32::from_rgb(58, 66, 82), Color32::from_rgb(50, 57, 71));
        resting.fg_stroke.color = Color32::from_gray(236);
    });
    context
}

/// A place at an edge, a corner or the middle of the window.
pub(super) fn area(name: &str, place: Align2) -> egui::Area {
    egui::Area::new(egui::Id::unique(name)).anchor(place, place.to_sign() * -MARGIN).fade_in(false)
}

pub(super) fn card(ui: &mut Ui, margin: i8, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().fill(PAPER).corner_radius(8).inner_margin(margin).show(ui, contents);
}

/// Whether the window is a phone's, upright or on its side.
pub(super) fn is_cramped(context: &Context) -> bool {
    context.content_rect().size().min_elem() < 480.0
}

/// As much of `wanted` as the contents of a [`panel`] have room for.
pub(super) fn fitted(context: &Context, wanted: f32) -> f32 {
    wanted.min(context.content_rect().width() - 2.0 * (MARGIN + 16.0))
}

/// A card that scrolls where the window is too small for it.
pub(super) fn panel(context: &Context, name: &str, place: Align2, contents: impl FnOnce(&mut Ui)) {
    // One at the foot of the window leaves most of it to the world.
    let share = if place == Align2::CENTER_BOTTOM { 0.45 } else { 1.0 };
    let room = share * context.content_rect().height() - 2.0 * (MARGIN + 16.0);
    area(name, place).show(context, |ui| {
        card(ui, 16, |ui| {
            egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, contents).inner
        });
    });
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}
