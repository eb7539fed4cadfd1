//! One look for every panel.

use std::sync::Arc;

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, RichText, TextStyle, Vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 196, 92);
pub(super) const ALARM: Color32 = Color32::from_rgb(255, 128, 112);
pub(super) const FAINT: Color32 = Color32::from_rgb(168, 176, 190);
const PAPER: Color32 = Color32::from_rgb(24, 28, 37);

/// The points that the layout needs each way.
const NARROWEST: f32 = 440.0;

pub(super) fn context() -> Context {
    // One font, because the browser has to download each.
    let context = Context::default();
    let mut fonts = FontDefinitions::empty();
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
        style.spacing.item_spacing = Vec2::new(8.0, 6.0);
        style.spacing.button_padding = Vec2::new(9.0, 3.0);
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.window_fill = PAPER;
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(150, 104, 30);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(236);
        let resting = &mut visuals.widgets.inactive;
        resting.bg_fill = Color32::from_rgb(58, 66, 82);
        resting.weak_bg_fill = Color32::from_rgb(50, 57, 71);
        resting.fg_stroke.color = Color32::from_gray(236);
    });
    context
}

pub(super) fn frame(padding: i8) -> egui::Frame {
    egui::Frame::new().fill(PAPER).corner_radius(8).inner_margin(padding)
}

/// By how much all is drawn smaller in a window of so many logical pixels.
pub(super) fn zoom(window: Vec2) -> f32 {
    (window.min_elem() / NARROWEST).clamp(0.7, 1.0)
}

/// Whether the window is a phone's, upright or on its side.
pub(super) fn is_cramped(context: &Context) -> bool {
    context.content_rect().size().min_elem() < 480.0
}

/// Whether the window has no room for a panel beside the town, so that one goes below it.
pub(super) fn is_narrow(context: &Context) -> bool {
    context.content_rect().width() < 700.0
}

pub(super) fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}
