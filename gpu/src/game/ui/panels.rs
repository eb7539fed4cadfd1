//! Which panels show, in the order in which they get their room.

use egui::Context;

use super::{
    FrameStats, debug, find, gallery, help, hud, icons, inventory, menu, planner, preview, room, selection, style,
    thumbs, tools, window_sky, wipe, worlds,
};
use crate::game::minimap::Minimap;
use crate::game::session::{Panel, Session};

/// What the panels keep from frame to frame.
pub(super) struct Panels {
    icons: icons::Icons,
    map: hud::Map,
    form: planner::Form,
    finder: find::Finder,
    card: selection::Card,
    plans: gallery::Plans,
    curtain: wipe::Curtain,
    worlds: Option<worlds::Worlds>,
    /// The inventory slot whose stack is being moved.
    lifted: Option<usize>,
}

impl Panels {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            icons: icons::Icons::new(context),
            map: hud::Map::default(),
            form: planner::Form::default(),
            finder: find::Finder::default(),
            card: selection::Card::default(),
            plans: gallery::Plans::default(),
            curtain: wipe::Curtain::default(),
            worlds: None,
            lifted: None,
        }
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        session: &mut Session,
        minimap: &mut Minimap,
        stats: &FrameStats<'_>,
    ) {
        room::begin_frame(context);
        self.curtain.show(context, session);
        if session.panel != Some(Panel::Inventory) {
            self.lifted = None;
        }
        if session.panel != Some(Panel::Worlds) {
            self.worlds = None;
        }
        self.card.settle_the_name(session);
        if session.has_touch {
            thumbs::show(context, session, stats.fingers);
        }
        hud::hotbar(context, session, &self.icons, stats);
        // These stay put, whatever notices come and go. The others may fill the window, and so make way for notices.
        if session.panel == Some(Panel::Planner) {
            if style::is_narrow(context) {
                hud::credit(context, session);
            }
            self.form.show(context, session);
        }
        let is_on_the_map = session.bird.is_some() && session.panel.is_none_or(|panel| panel == Panel::Planner);
        if is_on_the_map && !session.is_a_visit {
            preview::show(context, session, &stats.viewport);
            tools::show(context, session);
        }
        if session.panel != Some(Panel::Planner) || !style::is_narrow(context) {
            hud::credit(context, session);
        }
        let is_crowded = session.panel == Some(Panel::Planner) && context.content_rect().width() < 1200.0;
        if is_crowded {
            hud::notices(context, session);
        }
        if is_on_the_map && !session.is_a_visit {
            self.card.show(context, session);
            self.plans.show(context, session);
        }
        if !is_crowded {
            hud::notices(context, session);
        }
        match session.panel {
            Some(Panel::Menu) => menu::show(context, session, stats),
            Some(Panel::Worlds) => {
                self.worlds.get_or_insert_with(|| worlds::Worlds::new(context, session)).show(context, session);
            }
            Some(Panel::Inventory) => inventory::show(context, session, &self.icons, &mut self.lifted),
            Some(Panel::Find) => self.finder.show(context, session),
            Some(Panel::Planner) | None => {}
        }
        if session.help.is_some() {
            help::show(context, session);
        }
        if session.shows_debug {
            debug::show(context, session, stats);
        }
        window_sky::show(context, session);
        hud::legend(context, session);
        let has_room = !style::is_cramped(context) || session.is_on_foot();
        if session.options.minimap && session.panel != Some(Panel::Planner) && has_room {
            self.map.show(context, session, minimap);
        }
        hud::hints(context, session, stats);
    }
}
