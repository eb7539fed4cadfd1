//! What is always on the screen: crosshair, hotbar, names, credit, notices and minimap.

use borough_core::{Action, CHUNK_SIDE, ChunkPos, Inventory, Stack};
use egui::{Align2, Color32, Context, Rect, RichText, TextureHandle, Vec2, vec2};
use glam::Vec3Swizzles;

use super::FrameStats;
use super::icons::{self, Icons, SLOT};
use super::room::{Spot, fitted};
use super::style::{ACCENT, ALARM, faint, is_cramped, is_narrow};
use crate::game::figures::Overlay;
use crate::game::keys::Command;
use crate::game::minimap::{self, Minimap};
use crate::game::session::Session;

/// Points across the minimap, and the metres that it shows.
const MAP: f32 = 176.0;
const MAP_SPAN: f32 = 176.0;
/// Of more, the newest show.
const MOST_NOTICES: usize = 4;

/// With the crosshair and the item in hand.
pub(super) fn hotbar(context: &Context, session: &mut Session, icons: &Icons, stats: &FrameStats<'_>) {
    if session.bird.is_some() || session.panel.is_some() || session.is_a_visit || session.ride.is_some() {
        return;
    }
    super::building::show(context, session, icons, &stats.viewport);
    let painter = context.layer_painter(egui::LayerId::background());
    let middle = context.content_rect().center();
    // Dark under white, so that it shows on any ground.
    for (size, colour) in [(vec2(20.0, 4.0), Color32::from_black_alpha(130)), (vec2(18.0, 2.0), Color32::WHITE)] {
        painter.extend(
            [size, size.yx()].map(|size| egui::Shape::rect_filled(Rect::from_center_size(middle, size), 0, colour)),
        );
    }
    let inventory = *session.play.world.inventory();
    let hand = session.play.world.player().slot;
    let side = SLOT.min(fitted(context, f32::INFINITY) / Inventory::HOTBAR as f32 - 2.5);
    Spot::new("hotbar", Align2::CENTER_BOTTOM).taking_clicks(session.has_touch).card(context, 6, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (slot, &stack) in inventory.slots[..Inventory::HOTBAR].iter().enumerate() {
                if icons.slot(ui, side, stack, !inventory.is_creative, slot == hand).clicked() {
                    session.play.controls.pending.slot = Some(slot);
                }
            }
        });
    });
}

/// What a click would do, the name of what is in sight, and whether the town is still loading.
pub(super) fn hints(context: &Context, session: &Session, stats: &FrameStats<'_>) {
    let world = &session.play.world;
    let inventory = world.inventory();
    let hand = world.player().slot;
    let has_room = |block| {
        inventory.slots.iter().any(|slot| slot.is_none_or(|it| it.block == block && it.count < Stack::MAX_COUNT))
    };
    let hint = match (&session.bird, session.panel) {
        (Some(_), _) | (_, Some(_)) => None,
        _ if let Some(ride) = &session.ride => {
            Some(format!("{}  ·  {} gets off", ride.title, session.options.keys.label(Command::Ride)))
        }
        _ if session.is_a_visit => None,
        _ if session.wants_pointer() && !stats.has_pointer => Some("Click to look around".into()),
        _ if !inventory.is_creative && stats.target.is_some_and(|target| !has_room(target.block)) => {
            Some("No room for that block: the inventory is full".into())
        }
        _ if world.is_in_a_lift() && !session.has_touch => {
            let [up, down] = [Action::Jump, Action::Crouch].map(|it| session.options.keys.label(Command::Act(it)));
            Some(format!("{up} goes up, and {down} down"))
        }
        _ => super::building::hint(session).or_else(|| inventory.slots[hand].map(|stack| icons::name(stack.block))),
    };
    Spot::new("hint", Align2::CENTER_BOTTOM).optional().lines(context, hint.map(RichText::new));
    // The page of a published site has its own card at the foot of the window.
    if session.is_a_visit {
        let window = context.content_rect();
        super::room::take(context, window.with_min_y(window.max.y - crate::game::touch::TOUR_FOOT));
    }
    let name = stats.name.iter().map(|name| RichText::new(name).color(ACCENT));
    Spot::new("name", Align2::CENTER_BOTTOM).optional().lines(context, name);
    let loading = (!stats.loaded.is_complete).then(|| faint("Building…").small());
    Spot::new("loading", Align2::LEFT_BOTTOM).optional().lines(context, loading);
}

/// The page of a published site gives the credit itself.
pub(super) fn credit(context: &Context, session: &Session) {
    let credit = session.play.world.scenario().credit().filter(|_| !session.is_a_visit);
    let place = if is_narrow(context) { Align2::LEFT_TOP } else { Align2::RIGHT_BOTTOM };
    Spot::new("credit", place).lines(context, credit.map(|it| faint(it).small()));
}

pub(super) fn legend(context: &Context, session: &Session) {
    if session.figures.overlay == Overlay::None || session.panel.is_some() || session.is_drawing() {
        return;
    }
    let next = match session.figures.overlay.next() {
        Overlay::Walk => "shows walks".into(),
        Overlay::Sun => "shows the sun".into(),
        Overlay::Daylight => "shows the daylight at windows".into(),
        Overlay::LostDaylight => "shows the daylight that is lost".into(),
        Overlay::Reach(mode) => format!("shows how far one gets: {}", mode.name()),
        _ => "hides it".into(),
    };
    Spot::new("legend", Align2::LEFT_TOP).taking_clicks(false).card(context, 8, |ui| {
        super::figures::legend(ui, &session.figures);
        ui.label(faint(format!("{} {next}", session.options.keys.label(Command::Overlay))).small());
    });
}

pub(super) fn notices(context: &Context, session: &Session) {
    let trouble = session.autosave.as_ref().and_then(|autosave| autosave.trouble());
    let trouble = trouble.map(|cause| {
        RichText::new(format!("Not saved: {cause}.\nYour work is kept in memory, and saving is tried again."))
            .color(ALARM)
    });
    let played = session.play.ticks;
    let scripted = session.play.scripted;
    let replay = session.play.is_replaying().then(|| {
        RichText::new(format!("Replaying tick {played} of {scripted}. The controls are yours at its end."))
            .color(ACCENT)
    });
    let notices = session.notices.iter().rev().take(if is_cramped(context) { 1 } else { MOST_NOTICES }).rev();
    let notices = notices.map(|(notice, _)| RichText::new(notice));
    Spot::new("notices", Align2::CENTER_TOP).lines(context, trouble.into_iter().chain(replay).chain(notices));
}

#[derive(Default)]
pub(super) struct Map {
    /// With the chunk in its middle, and the time at which it was painted.
    picture: Option<(TextureHandle, ChunkPos, f64)>,
}

impl Map {
    /// North is up.
    pub(super) fn show(&mut self, context: &Context, session: &Session, minimap: &mut Minimap) {
        let viewer = session.viewer();
        let now = context.input(|input| input.time);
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
        Spot::new("minimap", Align2::RIGHT_TOP).taking_clicks(false).card(context, 4, |ui| {
            let rect = ui
                .add(
                    egui::Image::new((texture.id(), Vec2::splat(if is_cramped(context) { 0.6 * MAP } else { MAP })))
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
    }
}
