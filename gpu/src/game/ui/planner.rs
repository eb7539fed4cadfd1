//! The planner's panel: a control for every row of the one table of parameters.

use std::cell::RefCell;

use borough_core::{Moment, Parameter, Range, Scenario};
use egui::{Align2, Button, ComboBox, Context, Response, RichText, Slider, TextEdit, Ui};

use super::room::Spot;
use super::style::{ACCENT, ALARM, faint, is_narrow};
use crate::game::planner::Planner;
use crate::game::session::Session;

const WIDTH: f32 = 372.0;
const LABEL: f32 = 146.0;
/// In a lower panel, the figures scroll with the controls.
const ROOMY: f32 = 600.0;
/// The sections that planners use most come first, and the first of them starts open.
const FIRST_SECTIONS: [&str; 5] = ["streets", "buildings", "city", "lots", "people"];

/// What has been typed or dragged, and not yet made a change.
#[derive(Default)]
pub(super) struct Form {
    search: String,
    seed: Option<String>,
    dragged: Option<(&'static str, f64)>,
}

impl Form {
    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        let (place, share) = if is_narrow(context) { (Align2::CENTER_BOTTOM, 0.5) } else { (Align2::RIGHT_TOP, 1.0) };
        Spot::new("planner", place).column(context, WIDTH, share, |ui, height| {
            ui.set_height(height);
            ui.spacing_mut().slider_width = 124.0;
            history(ui, session);
            let has_room_for_its_head = height > ROOMY;
            if has_room_for_its_head {
                self.head(ui, session);
            }
            egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                if !has_room_for_its_head {
                    self.head(ui, session);
                }
                if self.search.is_empty() {
                    self.origin(ui, &mut session.planner);
                    egui::CollapsingHeader::new("sun").show(ui, |ui| sun(ui, session));
                }
                self.parameters(ui, &mut session.planner);
            });
        });
    }

    /// The figures, the search, and what is wrong with the last change.
    fn head(&mut self, ui: &mut Ui, session: &mut Session) {
        super::figures::show(ui, &mut session.figures);
        ui.add(TextEdit::singleline(&mut self.search).hint_text("Find a parameter").desired_width(WIDTH));
        if let Some(refusal) = &session.planner.refusal {
            ui.colored_label(ALARM, refusal.to_string());
        }
        for warning in session.planner.caveats.iter().cloned().chain(session.planner.current().idle_keys()) {
            ui.colored_label(ACCENT, warning);
        }
    }

    fn origin(&mut self, ui: &mut Ui, planner: &mut Planner) {
        let current = planner.current().clone();
        ui.horizontal(|ui| {
            ui.label("preset");
            if let Some(name) = choice(ui, "preset", current.base(), Scenario::presets()) {
                planner.change(current.with_preset(name));
            }
            ui.label("seed");
            let mut seed = self.seed.take().unwrap_or_else(|| current.seed().to_owned());
            let field = ui.add(TextEdit::singleline(&mut seed).desired_width(100.0));
            if field.lost_focus() {
                planner.change(Ok((*current).clone().with_seed(&seed)));
            }
            self.seed = field.has_focus().then_some(seed);
        });
    }

    fn parameters(&mut self, ui: &mut Ui, planner: &mut Planner) {
        let search = self.search.trim().to_lowercase();
        let section = |parameter: &Parameter| parameter.key.split('.').next().unwrap_or_default();
        let is_found = |it: &&Parameter| {
            [it.key, &it.key.replace('_', " "), &it.help.to_lowercase()].iter().any(|text| text.contains(&search))
        };
        let mut found: Vec<&Parameter> = Parameter::all().iter().filter(is_found).collect();
        found.sort_by_key(|it| {
            FIRST_SECTIONS.iter().position(|first| *first == section(it)).unwrap_or(FIRST_SECTIONS.len())
        });
        for group in found.chunk_by(|a, b| section(a) == section(b)) {
            let name = section(group[0]);
            let header = egui::CollapsingHeader::new(name).id_salt((name, search.is_empty()));
            header.default_open(name == FIRST_SECTIONS[0] || !search.is_empty()).show(ui, |ui| {
                for parameter in group {
                    let value = planner.current().value(parameter);
                    let differs = value != planner.other.scenario.value(parameter);
                    if let Some(value) = ui.horizontal(|ui| self.control(ui, parameter, value, differs)).inner {
                        planner.set(parameter.key, &value);
                    }
                }
            });
        }
    }

    /// Gives the new value once it is chosen. A city is not rebuilt for each pixel of a drag.
    pub(super) fn control(
        &mut self,
        ui: &mut Ui,
        parameter: &Parameter,
        value: String,
        stands_out: bool,
    ) -> Option<String> {
        let key = parameter.key;
        let name = RichText::new(
            key.split('.')
                .next_back()
                .unwrap_or_default()
                .trim_end_matches("_m")
                .trim_end_matches("_deg")
                .replace('_', " "),
        );
        label(ui, if stands_out { name.color(ACCENT) } else { name }).on_hover_text(format!(
            "{}.\n{key}: {} {}",
            parameter.help,
            parameter.range(),
            parameter.unit
        ));
        let (range, decimals) = match parameter.range() {
            Range::Number(range) => (range.clone(), if range.end() - range.start() > 20.0 { 1 } else { 2 }),
            Range::Whole(range) => ((*range.start()).into()..=(*range.end()).into(), 0),
            Range::Choice(names) => return choice(ui, key, &value, names.iter().copied()).map(str::to_owned),
            _ => return ui.checkbox(&mut (value == "true"), "").changed().then(|| (value != "true").to_string()),
        };
        let dragged = self.dragged.take_if(|(dragged, _)| *dragged == key).map(|(_, number)| number);
        let mut number = dragged.or(value.parse().ok()).unwrap_or_default();
        let is_wide = *range.start() > 0.0 && range.end() / range.start() >= 12.0;
        let allowed = range.clone();
        let slider = Slider::new(&mut number, range).logarithmic(is_wide).clamping(egui::SliderClamping::Edits);
        // What is no number, or out of range, goes to the planner as it is, who says what is wrong with it.
        let refused = RefCell::new(None);
        let parse = |text: &str| {
            let typed = text.trim().trim_end_matches('m').trim().replace(',', ".");
            let number = typed.parse().ok().filter(|number| allowed.contains(number));
            refused.replace(number.is_none().then_some(typed));
            number
        };
        let response = ui
            .add(
                slider
                    .custom_parser(parse)
                    .suffix(if parameter.unit == "m" { " m" } else { "" })
                    .min_decimals(0)
                    .max_decimals(decimals)
                    .update_while_editing(false),
            )
            .accessible_name(key);
        if response.is_pointer_button_down_on() || response.dragged() {
            self.dragged = Some((key, number));
            return None;
        }
        refused.take().or((response.changed() || dragged.is_some()).then(|| number.to_string()))
    }
}

pub(super) fn history(ui: &mut Ui, session: &mut Session) {
    let (shown, other) = if session.planner.is_flipped { ("A", "B") } else { ("B", "A") };
    ui.horizontal(|ui| {
        ui.heading("Planner");
        ui.label(faint(shown));
        let can_undo = !session.planner.shown.earlier.is_empty() || !session.sketch.corners.is_empty();
        if ui.add_enabled(can_undo, Button::new("Undo")).clicked() {
            session.undo();
        }
        if ui.add_enabled(!session.planner.shown.undone.is_empty(), Button::new("Redo")).clicked() {
            session.planner.redo();
        }
        ui.toggle_value(&mut session.is_a_white_model, "White")
            .on_hover_text("A white model, in which only the proposal has colour");
        let can_wipe = *session.planner.current() != session.planner.other.scenario;
        let wipe = ui.add_enabled(can_wipe, Button::selectable(session.wipe.is_some(), "Wipe"));
        if wipe.on_hover_text("A on the left and B on the right, for as long as the view stays").clicked() {
            session.toggle_the_wipe();
        }
    });
    let planner = &mut session.planner;
    ui.horizontal(|ui| {
        let differ = *planner.current() != planner.other.scenario;
        if ui.add_enabled(differ, Button::new(format!("Flip to {other}"))).clicked() {
            planner.flip();
        }
        if ui.add_enabled(differ, Button::new(format!("Keep this as {other}"))).clicked() {
            planner.copy_over();
        }
        if ui.button("Save to a file").clicked() {
            let text = planner.current().to_brief_toml();
            session.host.deliver("the scenario", "toml", Box::new(|| Ok(text.into_bytes())));
        }
    });
}

fn sun(ui: &mut Ui, session: &mut Session) {
    let moment = &mut session.moment;
    let usual = Moment::default();
    ui.horizontal(|ui| {
        label(ui, "date".into());
        let slider = Slider::new(&mut moment.day, 1..=365)
            .custom_formatter(move |day, _| Moment { day: day as u32, ..usual }.date());
        ui.add(slider.custom_parser(|text| Moment::parse_day(text).ok().map(f64::from)));
    });
    ui.horizontal(|ui| {
        label(ui, "solar time".into());
        let slider =
            Slider::new(&mut moment.hour, 0.0..=24.0).custom_formatter(move |hour, _| Moment { hour, ..usual }.time());
        ui.add(slider.smart_aim(false).custom_parser(|text| Moment::parse_hour(text).ok()));
    });
    ui.label("a day takes");
    super::menu::day_speed(ui, &mut session.options);
}

pub(super) fn label(ui: &mut Ui, text: RichText) -> Response {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout([LABEL, 20.0].into(), layout, |ui| {
        ui.set_width(LABEL);
        ui.add(egui::Label::new(text).truncate())
    })
    .inner
}

pub(super) fn choice(
    ui: &mut Ui,
    id: &str,
    chosen: &str,
    names: impl Iterator<Item = &'static str>,
) -> Option<&'static str> {
    let list = |ui: &mut Ui| names.filter(|&name| ui.selectable_label(name == chosen, name).clicked()).last();
    ComboBox::from_id_salt(id).selected_text(chosen).height(400.0).show_ui(ui, list).inner.flatten()
}
