//! The card beside the tools: the history, the figures, and the controls of whatever is selected.

use borough_core::town::feed::LineKind;
use borough_core::town::layout::{Access, Permission};
use borough_core::town::scenario::{District, Mark, Subject};
use borough_core::{Area, Lot, Parameter, Scenario, printable};
use egui::{Align2, Button, Context, DragValue, RichText, TextEdit, Ui};

use super::arranging::Arranger;
use super::planner::{Form, choice, history, label};
use super::preview::size;
use super::room::Spot;
use super::style::{ACCENT, faint, is_cramped, is_narrow};
use crate::game::session::sketch::Selection;
use crate::game::session::{Panel, Session};

const WIDTH: f32 = 350.0;
/// The keys of a district that have a control here. Its file may have others.
const DISTRICT_KEYS: [&str; 7] = [
    "buildings.min_floors",
    "buildings.max_floors",
    "city.park_share",
    "buildings.office_share",
    "streets.pattern",
    "streets.spacing_m",
    "streets.cross_spacing_m",
];
/// The most complaints that are listed.
const COMPLAINTS: usize = 3;

/// What has been typed or dragged, and not yet made a change.
#[derive(Default)]
pub(super) struct Card {
    form: Form,
    arranger: Arranger,
    /// With what it is a name for.
    name: Option<(Selection, String)>,
    number: Option<(&'static str, f64)>,
}

impl Card {
    /// A name that is being typed when something else is selected goes to what it was typed for.
    pub(super) fn settle_the_name(&mut self, session: &mut Session) {
        if let Some((owner, name)) = self.name.take_if(|(owner, _)| session.sketch.selection.as_ref() != Some(owner)) {
            session.rename(&owner, name);
        }
    }

    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        // A phone has room for the selection alone.
        let has_the_panel = session.panel == Some(Panel::Planner) || is_cramped(context);
        let has_no_room =
            session.panel == Some(Panel::Planner) && context.content_rect().width() < 2.0 * (WIDTH + 70.0);
        if !session.is_drawing() || has_no_room || has_the_panel && session.sketch.selection.is_none() {
            return;
        }
        let (place, share) = if is_narrow(context) { (Align2::CENTER_BOTTOM, 0.4) } else { (Align2::LEFT_TOP, 1.0) };
        Spot::new("selection", place).panel(context, WIDTH, share, |ui| {
            ui.spacing_mut().slider_width = 112.0;
            ui.spacing_mut().item_spacing.y = 4.0;
            if !has_the_panel {
                history(ui, session);
                super::figures::headlines(ui, &session.figures);
                if session.figures.overlay.shows_windows() {
                    super::figures::legend(ui, &session.figures);
                }
            }
            for complaint in session.play.world.planned().known_complaints().iter().rev().take(COMPLAINTS) {
                ui.label(RichText::new(complaint).color(ACCENT).small());
            }
            if session.sketch.selection.is_some() {
                ui.separator();
            }
            match (session.selected_district().cloned(), session.selected_mark().cloned(), session.sketch.lot.clone()) {
                (Some(district), ..) => self.district(ui, session, district),
                _ if !session.sketch.also_selected.is_empty() => self.several(ui, session),
                (.., Some(lot)) => self.building(ui, session, &lot),
                (_, Some(mark), _) => self.mark(ui, session, mark),
                _ => {}
            }
            self.arranger.show(ui, session);
        });
    }

    fn district(&mut self, ui: &mut Ui, session: &mut Session, district: District) {
        let area = 1e6 * district.area.km2();
        self.name(ui, session, &district.name, size(area));
        let outcome = session.play.world.planned().outcome(&district.area).cloned();
        ui.label(
            match &outcome {
                Some(it) => RichText::new(format!(
                    "{} new homes, {:.0} a hectare in all  ·  floor ratio {:.2}  ·  {:.0}% parks",
                    it.new_homes,
                    it.homes / area * 1e4,
                    it.floor_area / area,
                    100.0 * it.parkland / area
                )),
                None => faint(if district.is_rebuilt {
                    "Laying out…"
                } else {
                    "Its keys apply to the town as it stands."
                }),
            }
            .small(),
        );
        if district.is_only_cleared {
            ui.label(faint("Frozen: each street, building and park in it can be selected and changed.").small());
            ui.horizontal(|ui| {
                if ui.button("Lay it out again").clicked() {
                    session.lay_out_again();
                }
                actions(ui, session, true, "Delete");
            });
            return;
        }
        let mut setting = None;
        ui.horizontal(|ui| {
            let mut is_rebuilt = district.is_rebuilt;
            if ui.checkbox(&mut is_rebuilt, "rebuild as").changed() {
                setting = Some(format!("rebuild={is_rebuilt}"));
            }
            const OWN: &str = "the town";
            let presets = Scenario::presets().filter(|name| !["village", "wilderness", "flat"].contains(name));
            if let Some(name) =
                choice(ui, "district preset", district.preset().unwrap_or(OWN), [OWN].into_iter().chain(presets))
            {
                setting = Some(format!("preset={}", if name == OWN { "" } else { name }));
            }
        });
        ui.horizontal(|ui| {
            let mut has_a_target = district.homes.is_some();
            if ui
                .add_enabled(district.is_rebuilt, egui::Checkbox::new(&mut has_a_target, "a number of new homes"))
                .changed()
            {
                let mut changed = district.clone();
                changed.homes = has_a_target.then(|| outcome.as_ref().map_or(100, |it| it.new_homes as i32));
                session.change_district(Ok(changed));
            }
            if let Some(homes) = district.homes.and_then(|homes| self.number(ui, "homes", homes.into(), 0.0..=1e6)) {
                setting = Some(format!("homes={homes}"));
            }
        });
        ui.horizontal(|ui| {
            if ui.add_enabled(district.is_rebuilt, Button::new("Another layout")).clicked() {
                let seed = district.seed.as_deref().map_or(Ok(1), str::parse::<i64>).unwrap_or(0);
                setting = Some(format!("seed={}", seed.wrapping_add(1)));
            }
            actions(ui, session, district.is_rebuilt, "Delete");
        });
        ui.horizontal(|ui| {
            let mut shows_the_envelope = session.figures.envelope_of.is_some();
            ui.toggle_value(&mut shows_the_envelope, "What may stand here?");
            session.figures.envelope_of = shows_the_envelope.then(|| district.area.clone());
            let mut is_protected = district.protects_daylight;
            if ui.add_enabled(district.is_rebuilt, egui::Checkbox::new(&mut is_protected, "keep within it")).changed() {
                setting = Some(format!("protect_daylight={is_protected}"));
            }
        });
        if let Some(view) = &session.figures.envelope {
            ui.label(faint(&view.caption).small());
        }
        ui.horizontal(|ui| {
            ui.add_enabled_ui(district.is_rebuilt, |ui| {
                let mut is_alike = district.brief.is_like_its_neighbours;
                if ui.checkbox(&mut is_alike, "like its neighbours").changed() {
                    setting = Some(format!("like_neighbours={is_alike}"));
                }
                if ui.button("Find better").clicked() {
                    session.find_better(&district);
                }
                if ui.button("Freeze").clicked() {
                    session.freeze();
                }
            })
        });
        for parameter in DISTRICT_KEYS.iter().filter_map(|key| Parameter::all().iter().find(|it| it.key == *key)) {
            let value = district.value(session.planner.current(), parameter);
            if let Some(value) =
                ui.horizontal(|ui| self.form.control(ui, parameter, value, district.sets(parameter.key))).inner
            {
                setting = Some(format!("{}={value}", parameter.key));
            }
        }
        if let Some(setting) = setting {
            session.change_district(district.clone().with_setting(&setting));
        }
    }

    fn building(&mut self, ui: &mut Ui, session: &mut Session, lot: &Lot) {
        let Some(building) = &lot.building else { return };
        ui.label(lot.label.title().unwrap_or_else(|| format!("A {}", building.style.name())));
        let guess = if building.is_guessed() { " (guessed)" } else { "" };
        let ground = size(building.area());
        let floor = building.floor_area();
        ui.label(
            faint(format!("{:.0} m high{guess}  ·  covers {ground}  ·  {floor:.0} m² of floor", building.top()))
                .small(),
        );
        if let Some(note) = lot.note() {
            ui.label(faint(note).small());
        }
        ui.horizontal(|ui| {
            let name = choice(ui, "use", lot.purpose.name(), Subject::BUILDING_USES.into_iter().map(|it| it.name()));
            if let Some(purpose) = Subject::BUILDING_USES.into_iter().find(|it| Some(it.name()) == name) {
                session.alter_building(None, Some(purpose));
            }
            if let Some(floors) = self.number(ui, "floors", building.floors.into(), 1.0..=Subject::MAX_FLOORS.into()) {
                session.alter_building(Some(floors as i32), None);
            }
            ui.label(faint("floors"));
            actions(ui, session, false, "Demolish");
            let is_laid_out = session.district_at(lot.middle).is_some_and(|(_, district)| district.is_laid_out());
            if is_laid_out && lot.is_new() && session.selected_mark().is_none() && ui.button("Lock").clicked() {
                session.lock();
            }
        });
    }

    fn several(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            ui.label(format!("{} selected", session.sketch.also_selected.len() + 1));
            if let Some(floors) = session.selected_building().map(|building| building.floors) {
                let changed = self.number(ui, "floors", floors.into(), 1.0..=Subject::MAX_FLOORS.into());
                if let Some(floors) = changed {
                    session.alter_building(Some(floors as i32), None);
                }
                ui.label(faint("floors"));
            }
            actions(ui, session, false, "Delete");
        });
    }

    fn mark(&mut self, ui: &mut Ui, session: &mut Session, mark: Mark) {
        let length: f64 = mark.points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let measure = match mark.points.len() {
            1 => "pinned".into(),
            _ if mark.is_an_outline() => size(1e6 * Area::Polygon(mark.points.clone()).km2()),
            _ => format!("{length:.0} m"),
        };
        let mut changed = mark.clone();
        self.name(ui, session, mark.name.as_deref().unwrap_or_default(), format!("{}, {measure}", mark.subject.noun()));
        ui.horizontal(|ui| match &mut changed.subject {
            Subject::Street { class, width } => {
                for it in Subject::CLASSES {
                    ui.selectable_value(class, it, it.name());
                }
                let mut has_its_own = width.is_some();
                ui.checkbox(&mut has_its_own, "width");
                *width = has_its_own.then(|| width.unwrap_or(7.0));
                *width = width.map(|width| self.number(ui, "width", width, 2.0..=30.0).unwrap_or(width));
            }
            Subject::Place(purpose) => {
                for it in Subject::PLACE_USES {
                    ui.selectable_value(purpose, it, it.name());
                }
            }
            Subject::Route { kind, every } => {
                for it in LineKind::ON_STREETS {
                    ui.selectable_value(kind, it, it.name());
                }
                ui.label(faint("every"));
                *every = self.number(ui, "every", *every, 1.0..=240.0).unwrap_or(*every);
                ui.label(faint("min"));
            }
            Subject::Closure(left) => {
                ui.label(faint("closed to cars"));
                let mut bars_bicycles = left.cycle == Permission::No;
                if ui.checkbox(&mut bars_bicycles, "and bicycles").changed() {
                    *left = if bars_bicycles { Access::ON_FOOT } else { Access::NO_CARS };
                }
            }
            _ => {}
        });
        if changed != mark {
            session.change_mark(changed);
        }
        ui.horizontal(|ui| actions(ui, session, matches!(mark.subject, Subject::Street { .. }), "Delete"));
    }

    /// Renames the selection once its new name is typed.
    fn name(&mut self, ui: &mut Ui, session: &mut Session, name: &str, beside: String) {
        let Some(owner) = session.sketch.selection.clone() else { return };
        let mut typed = self.name.take().map_or_else(|| printable(name), |(_, typed)| typed);
        let field = ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut typed).hint_text("name").desired_width(170.0));
            label(ui, faint(beside));
            field
        });
        match typed != printable(name) {
            true if field.inner.has_focus() => self.name = Some((owner, typed)),
            true => session.rename(&owner, typed),
            false => {}
        }
    }

    /// Gives a new whole number once it is let go or typed.
    fn number(
        &mut self,
        ui: &mut Ui,
        id: &'static str,
        value: f64,
        range: std::ops::RangeInclusive<f64>,
    ) -> Option<f64> {
        let mut number = self.number.take_if(|(held, _)| *held == id).map_or(value, |(_, number)| number);
        let control = DragValue::new(&mut number).range(range).speed((value / 200.0).max(0.1)).max_decimals(0);
        if ui.add(control.update_while_editing(false)).dragged() {
            self.number = Some((id, number));
            return None;
        }
        (number != value).then_some(number.round())
    }
}

fn actions(ui: &mut Ui, session: &mut Session, can_be_walked: bool, removal: &str) {
    if can_be_walked && ui.button("Walk it").clicked() {
        session.walk_the_selection();
    }
    if ui.button(removal).clicked() {
        session.delete_selection();
    }
}
