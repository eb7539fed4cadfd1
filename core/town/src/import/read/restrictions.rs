//! OpenStreetMap's relations: their members, and the turns that some of them forbid.

use std::collections::BTreeMap;

use crate::basemap::Way;
use crate::import::tags::Tags;
use crate::layout::{OsmId, TurnBan, Via};

/// What a member is to a restriction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    From,
    ViaNode,
    ViaWay,
    To,
    /// Any other way, such as a part of an outline.
    Other,
}

impl Role {
    /// `None` for a member that nothing is made of.
    pub(super) fn of(kind: &str, role: &str) -> Option<Self> {
        match (kind, role) {
            ("way", "from") => Some(Self::From),
            ("node", "via") => Some(Self::ViaNode),
            ("way", "via") => Some(Self::ViaWay),
            ("way", "to") => Some(Self::To),
            ("way", _) => Some(Self::Other),
            _ => None,
        }
    }
}

/// The bans that start on each way.
#[derive(Default)]
pub(in crate::import) struct TurnBans(BTreeMap<i64, Vec<TurnBan>>);

impl TurnBans {
    /// Takes in a relation, if it holds for cars at all hours.
    pub(super) fn add(&mut self, members: &[(Role, i64)], tags: &Tags) {
        let rule = tags.get("restriction:motorcar").or(tags.get("restriction")).unwrap_or_default();
        let is_only = rule.starts_with("only_");
        let is_for_cars = matches!(tags.text("type"), "restriction" | "restriction:motorcar")
            && !tags.text("except").contains("motorcar");
        if !is_for_cars || !(is_only || rule.starts_with("no_")) || rule.ends_with("_on_red") {
            return;
        }
        let with = |role: Role| members.iter().filter(move |(own, _)| *own == role).map(|(_, id)| *id);
        let via = with(Role::ViaNode).next().map_or_else(|| Via::Ways(with(Role::ViaWay).collect()), Via::Node);
        if via == Via::Ways(Vec::new()) {
            return;
        }
        for from in with(Role::From) {
            let bans = self.0.entry(from).or_default();
            for ban in with(Role::To).map(|to| TurnBan { via: via.clone(), to, is_only }) {
                if !bans.contains(&ban) {
                    bans.push(ban);
                }
            }
            // The order of a file changes nothing.
            bans.sort_by_key(|ban| (ban.to, ban.is_only));
        }
    }

    /// Gives a piece of a way those that may start at one of its ends.
    pub(in crate::import) fn put_on(&self, piece: &mut Way) {
        let Some(OsmId::Way(id)) = piece.label.osm else { return };
        let may_start_here = |ban: &&TurnBan| match ban.via {
            Via::Node(node) => piece.ends.iter().any(|end| end.osm == Some(node)),
            Via::Ways(_) => true,
        };
        piece.turn_bans = self.0.get(&id).into_iter().flatten().filter(may_start_here).cloned().collect();
    }
}
