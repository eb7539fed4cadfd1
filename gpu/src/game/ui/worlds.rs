//! The saved worlds, and the ways to a new one.

use borough_core::{GENERATOR_VERSION, Scenario};
use egui::accesskit::Role;
use egui::{Align2, Button, Color32, ColorImage, Context, Key, RichText, Sense, TextEdit, TextureHandle, Ui, Vec2};

use super::room::{Spot, fitted};
use super::style::{ACCENT, ALARM, faint};
use crate::game::launch::{Destination, SavedWorld};
use crate::game::session::{Panel, Session};

const COLUMNS: usize = 4;

/// It lasts for as long as it shows.
pub(super) struct Worlds {
    saved: Vec<(SavedWorld, Option<TextureHandle>)>,
    preset: &'static str,
    seed: String,
    place: String,
    /// The world whose deletion waits to be confirmed.
    doomed: Option<String>,
}

enum CardAction {
    Open,
    Delete,
}

impl Worlds {
    pub(super) fn new(context: &Context, session: &Session) -> Self {
        let with_a_texture = |mut world: SavedWorld| {
            let image =
                world.picture.take().map(|it| ColorImage::from_rgb([it.width() as usize, it.height() as usize], &it));
            (world, image.map(|image| context.load_texture("world", image, egui::TextureOptions::LINEAR)))
        };
        let saved = session.host.worlds().into_iter().map(with_a_texture).collect();
        Self { saved, preset: Scenario::default().base(), seed: "1".into(), place: String::new(), doomed: None }
    }

    pub(super) fn show(&mut self, context: &Context, session: &mut Session) {
        let mut chosen = None;
        let mut deleted = None;
        let column = SavedWorld::PICTURE[0] as f32 + 8.0;
        let width = fitted(context, COLUMNS as f32 * column);
        Spot::new("worlds", Align2::CENTER_CENTER).panel(context, width, 1.0, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.heading("Worlds");
                if ui.button("Back").clicked() {
                    session.toggle(Panel::Menu);
                }
                match &session.journey {
                    Some(Ok(())) => {
                        ui.label(RichText::new("Opening…").color(ACCENT));
                    }
                    _ if session.play.world.scenario().generator() == GENERATOR_VERSION => {}
                    _ => {
                        ui.label(faint("This world keeps the older towns. A new one has the newest."));
                    }
                }
            });
            ui.separator();
            ui.add_enabled_ui(session.journey != Some(Ok(())), |ui| {
                chosen = self.new_world(ui, session.host.real_places());
                if let Some(Err(cause)) = &session.journey {
                    ui.label(RichText::new(cause).color(ALARM));
                }
                ui.separator();
                for row in self.saved.chunks(((width / column) as usize).max(1)) {
                    ui.horizontal_top(|ui| {
                        for (world, picture) in row {
                            match card(ui, world, picture.as_ref(), &mut self.doomed) {
                                Some(CardAction::Open) if world.is_current => session.toggle(Panel::Worlds),
                                Some(CardAction::Open) => chosen = Some(Destination::Saved(world.name.clone())),
                                Some(CardAction::Delete) => deleted = Some(world.name.clone()),
                                None => {}
                            }
                        }
                    });
                }
            });
        });
        if let Some(destination) = chosen {
            session.travel(destination);
        }
        if let Some(name) = deleted {
            session.journey = session.host.delete_world(&name).err().map(Err);
            *self = Self::new(context, session);
        }
    }

    fn new_world(&mut self, ui: &mut Ui, real_places: &str) -> Option<Destination> {
        ui.horizontal_wrapped(|ui| {
            for name in Scenario::presets() {
                ui.selectable_value(&mut self.preset, name, name);
            }
        });
        let is_sent = |ui: &mut Ui, name: &str, field: TextEdit<'_>, button: &str| {
            let row = ui.horizontal(|ui| {
                ui.add_sized([76.0, 22.0], egui::Label::new(name));
                let is_entered = ui
                    .add(field.char_limit(1000).desired_width((fitted(ui.ctx(), 740.0) - 260.0).max(40.0)))
                    .lost_focus()
                    && ui.input(|it| it.key_pressed(Key::Enter));
                ui.add(Button::new(button).min_size([150.0, 0.0].into())).clicked() || is_entered
            });
            row.inner
        };
        let is_generated = is_sent(
            ui,
            "Seed",
            TextEdit::singleline(&mut self.seed).hint_text("Any number or word"),
            "Generate this town",
        );
        let is_real =
            is_sent(ui, "Real place", TextEdit::singleline(&mut self.place).hint_text(real_places), "Bring it in");
        let seed = Some(self.seed.trim()).filter(|it| !it.is_empty()).unwrap_or("1");
        let real = (is_real && !self.place.trim().is_empty()).then(|| Destination::Real(self.place.trim().into()));
        real.or(is_generated.then(|| Destination::Generated { preset: self.preset, seed: seed.into() }))
    }
}

fn card(
    ui: &mut Ui,
    world: &SavedWorld,
    picture: Option<&TextureHandle>,
    doomed: &mut Option<String>,
) -> Option<CardAction> {
    let size = Vec2::from(SavedWorld::PICTURE.map(|side| side as f32));
    let card = ui.vertical(|ui| {
        ui.set_width(size.x);
        ui.spacing_mut().item_spacing.y = 2.0;
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Button, ui.is_enabled(), &world.name));
        ui.painter().rect_filled(rect, 5, Color32::from_rgb(40, 46, 58));
        picture.inspect(|picture| egui::Image::new((picture.id(), size)).corner_radius(5).paint_at(ui, rect));
        if response.hovered() || world.is_current {
            let colour = if world.is_current { ACCENT } else { Color32::WHITE };
            ui.painter().rect_stroke(rect, 5, (2.0, colour), egui::StrokeKind::Inside);
        }
        ui.add(egui::Label::new(&world.title).truncate());
        ui.add(egui::Label::new(faint(&world.detail).small()).truncate());
        let is_deleted = !world.is_current && ui.horizontal(|ui| deletion(ui, &world.name, doomed)).inner;
        is_deleted.then_some(CardAction::Delete).or(response.clicked().then_some(CardAction::Open))
    });
    card.inner
}

/// Asks twice. *Keep* comes where *Delete* was, so that a double click destroys nothing.
fn deletion(ui: &mut Ui, name: &str, doomed: &mut Option<String>) -> bool {
    let is_doomed = doomed.as_deref() == Some(name);
    if ui.button(RichText::new(if is_doomed { "Keep it" } else { "Delete" }).small()).clicked() {
        *doomed = (!is_doomed).then(|| name.to_owned());
    }
    is_doomed && ui.button(RichText::new("Delete for good").small().color(ALARM)).clicked()
}
