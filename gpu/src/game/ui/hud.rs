//! What is always on the screen: crosshair, hotbar, names, credit, notices and minimap.

use borough_core::{Action, CHUNK_SIDE, ChunkPos, Inventory, Stack};
use egui::{Align2, Color32, Context, Rect, RichText, TextureHandle, Vec2, vec2};
use glam::Vec3Swizzles;

use super::Gauges;
use super::icons::{self, Icons, SLOT};
use super::style::{ACCENT, ALARM, MARGIN, area, card, faint, fitted, is_cramped};
use crate::game::figures::Overlay;
use crate::game::keys::Command;
use crate::game::minimap::{self, Minimap};
use crate::game::session::{Panel, Session};

/// Points across the minimap, and the metres that it shows.
const MAP: f32 = 176.0;
const MAP_SPAN: f32 = 176.0;
/// Points that a touch screen's row of buttons takes.
const UNDER_THE_BUTTONS: f32 = 54.0;

pub(super) fn show(context: &Context, session: &mut Session, icons: &Icons, gauges: &Gauges<'_>) {
    let world = &session.play.world;
    let (inventory, hand) = (world.inventory(), world.player().slot);
    let mut tapped = None;
    if session.bird.is_none() && session.panel.is_none() && !session.is_a_visit {
        super::building::show(context, session, icons, &gauges.viewport);
        let (painter, middle) = (context.layer_painter(egui::LayerId::background()), context.content_rect().center());
        // Dark under white, so that it shows on any ground.
        for (size, colour) in [(vec2(20.0, 4.0), Color32::from_black_alpha(130)), (vec2(18.0, 2.0), Color32::WHITE)] {
            painter.extend(
                [size, size.yx()].map(|size| egui::Shape::rect_filled(Rect::from_center_size(middle, size), 0, colour)),
            );
        }
        let side = SLOT.min(fitted(context, f32::INFINITY) / Inventory::HOTBAR as f32 - 2.0);
        area("hotbar", Align2::CENTER_BOTTOM).interactable(session.has_touch).show(context, |ui| {
            card(ui, 6, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    for (slot, &stack) in inventory.slots[..Inventory::HOTBAR].iter().enumerate() {
                        tapped = icons
                            .slot(ui, side, stack, !inventory.is_creative, slot == hand)
                            .clicked()
                            .then_some(slot)
                            .or(tapped);
                    }
                });
            });
        });
    }
    let has_room = |block| {
        inventory.slots.iter().any(|slot| slot.is_none_or(|it| it.block == block && it.count < Stack::MAX_COUNT))
    };
    let hint = match (&session.bird, session.panel) {
        (Some(_), _) | (_, Some(_)) => None,
        _ if session.is_a_visit => None,
        _ if session.wants_pointer() && !gauges.has_pointer => Some("Click to look around".into()),
        _ if !inventory.is_creative && gauges.target.is_some_and(|target| !has_room(target.block)) => {
            Some("No room for that block: the inventory is full".into())
        }
        _ if world.is_in_a_lift() && !session.has_touch => {
            let [up, down] = [Action::Jump, Action::Crouch].map(|it| session.options.keys.label(Command::Act(it)));
            Some(format!("{up} goes up, and {down} down"))
        }
        _ => super::building::hint(session).or_else(|| inventory.slots[hand].map(|stack| icons::name(stack.block))),
    };
    if let Some(hint) = hint {
        line(
            context,
            area("hint", Align2::CENTER_BOTTOM).anchor(Align2::CENTER_BOTTOM, [0.0, -SLOT - 30.0]),
            [RichText::new(hint)],
        );
    }
    let above = SLOT + if session.bird.is_some() && !is_cramped(context) { 40.0 } else { 66.0 };
    let name = gauges.name.iter().map(|name| RichText::new(name).color(ACCENT));
    line(context, area("name", Align2::CENTER_BOTTOM).anchor(Align2::CENTER_BOTTOM, [0.0, -above]), name);
    let corner = if session.panel == Some(Panel::Planner) { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    let credit = match is_cramped(context) {
        true => area("credit", corner).anchor(Align2::LEFT_TOP, [MARGIN, MARGIN + UNDER_THE_BUTTONS]),
        false => area("credit", corner),
    };
    // The page of a published site gives the credit itself.
    line(context, credit, world.scenario().credit().filter(|_| !session.is_a_visit).map(|it| faint(it).small()));
    if session.figures.overlay != Overlay::None && session.panel.is_none() && !session.is_drawing() {
        let next = match session.figures.overlay.next() {
            Overlay::Walk => "shows walks",
            Overlay::Sun => "shows the sun",
            _ => "hides it",
        };
        area("legend", Align2::LEFT_TOP).interactable(false).show(context, |ui| {
            card(ui, 8, |ui| {
                super::figures::legend(ui, &session.figures);
                ui.label(faint(format!("{} {next}", session.options.keys.label(Command::Overlay))).small());
            });
        });
    }
    let trouble = session.autosave.as_ref().and_then(|autosave| autosave.trouble());
    let trouble = trouble.map(|cause| {
        RichText::new(format!("Not saved: {cause}.\nYour work is kept in memory, and saving is tried again."))
            .color(ALARM)
    });
    let (played, scripted) = (session.play.ticks, session.play.scripted);
    let replay = session
        .play
        .is_replaying()
        .then(|| format!("Replaying tick {played} of {scripted}. The controls are yours at its end."));
    let notices = replay.map(|it| RichText::new(it).color(ACCENT)).into_iter();
    let notices = notices.chain(session.notices.iter().map(|(notice, _)| RichText::new(notice)));
    let place = if session.panel == Some(Panel::Planner) { Align2::LEFT_TOP } else { Align2::CENTER_TOP };
    line(context, area("notices", place).order(egui::Order::Foreground), trouble.into_iter().chain(notices));
    line(
        context,
        area("loading", Align2::LEFT_BOTTOM).anchor(Align2::LEFT_BOTTOM, [MARGIN, -SLOT - 30.0]),
        (!gauges.loaded.is_complete).then(|| faint("Building…").small()),
    );
    session.play.controls.pending.slot = tapped.or(session.play.controls.pending.slot);
}

fn line(context: &Context, area: egui::Area, texts: impl IntoIterator<Item = RichText>) {
    let texts: Vec<RichText> = texts.into_iter().collect();
    if !texts.is_empty() {
        area.interactable(false).show(context, |ui| {
            ui.set_max_width(fitted(context, 720.0));
            card(ui, 6, |ui| texts.into_iter().for_each(|text| drop(ui.label(text))));
        });
    }
}

#[derive(Default)]
pub(super) struct Map {
    /// With the chunk in its middle, and the time at which it was painted.
    picture: Option<(TextureHandle, ChunkPos, f64)>,
}

impl Map {
    /// North is up.
    pub(super) fn show(&mut self, context: &Context, session: &Session, minimap: &mut Minimap) {
        let (viewer, now) = (session.viewer(), context.input(|input| input.time));
        let home = ChunkPos::containing(viewer.position.xz());
        if self.picture.as_ref().is_none_or(|(_, middle, painted)| *middle != home || now > painted + 0.2)
            && let Some(image) = minimap.repaint(home)
        {
            self.picture = Some((context.load_texture("minimap", image, egui::TextureOptions::LINEAR), home, now));
        }
        let Some((texture, ..)) = &self.picture else { return };
        let middle = (viewer.position.xz() - (home.origin() - minimap::REACH * CHUNK_SIDE).as_dvec2()).as_vec2()
            / minimap::SIDE as f32;
        let shown = Rect::from_center_size(middle.to_array().into(), Vec2::splat(MAP_SPAN / minimap::SIDE as f32));
        area("minimap", Align2::RIGHT_TOP).interactable(false).show(context, |ui| {
            card(ui, 4, |ui| {
                let rect = ui
                    .add(
                        egui::Image::new((
                            texture.id(),
                            Vec2::splat(if is_cramped(context) { 0.6 * MAP } else { MAP }),
                        ))
                        .uv(shown)
                        .corner_radius(5),
                    )
                    .rect;
                let ahead = Vec2::from(viewer.heading().as_vec2().to_array());
                let arrow = [ahead * 9.0, ahead.rot90() * -5.5 - ahead * 6.0, ahead.rot90() * 5.5 - ahead * 6.0];
                ui.painter().add(egui::Shape::convex_polygon(
                    arrow.map(|it| rect.center() + it).into(),
                    ACCENT,
                    (1.0, Color32::BLACK),
                ));
                let [x, _, z] = viewer.position.floor().as_ivec3().to_array();
                ui.label(faint(format!(" {x}, {z}  ·  {}", session.moment.time())).small());
            });
        });
    }
}
