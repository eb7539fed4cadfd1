//! The edges of bridges.

use borough_space::{Polyline, Segment};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::{Barrier, BarrierKind, COLUMN_REACH, columns_beside, draft_at};
use crate::ground::{Deck, Sheet, Tier};
use crate::layout::{Level, Material, Street, Structure};

pub(super) struct Bridges<'a> {
    sheet: &'a Sheet,
    /// Those of a real town. A generated bridge is part of the sheet.
    decks: FxHashMap<IVec2, Vec<Tier>>,
}

impl<'a> Bridges<'a> {
    pub(super) fn new(sheet: &'a Sheet, tiers: &[Tier]) -> Self {
        let mut decks = FxHashMap::<IVec2, Vec<Tier>>::default();
        for tier in tiers.iter().filter(|tier| matches!(tier.deck, Deck::Bridge { .. })) {
            decks.entry(tier.column).or_default().push(*tier);
        }
        Self { sheet, decks }
    }

    /// The height of a deck that can be walked on at (x, z), near some y if that is known.
    fn deck_at(&self, point: DVec2, near: Option<f64>) -> Option<(f64, Material)> {
        let Some(near) = near else {
            return draft_at(self.sheet, point)
                .filter(|it| it.deck > 0.0)
                .map(|it| (it.deck.into(), it.column.surface));
        };
        let mut tiers = self.decks.get(&point.floor().as_ivec2())?.iter().filter(|it| !has_parapet(it));
        tiers.find(|it| (f64::from(it.height) - near).abs() < 1.2).map(|it| (it.height.into(), it.surface))
    }

    /// `line` is a piece of the outline of `way`.
    pub(super) fn edge(&self, way: &Street, line: Segment) -> Option<Barrier> {
        let inward = line.direction().perp();
        let is_mapped = way.structure == Structure::Bridge && !way.profile.bridges_by_itself();
        let level_at = |point: DVec2| {
            Level::among(&way.profile.levels, way.offset + Polyline(&way.points).nearest(point).0).map(|it| it.height)
        };
        if !is_mapped && !way.profile.bridges_by_itself() {
            return None;
        }
        let near = if is_mapped { Some(level_at(line.at(0.5))?) } else { None };
        let (height, deck) = self.deck_at(line.at(0.5) + inward * COLUMN_REACH, near)?;
        // Where another way or the bank goes on beside it, it has no edge.
        let beyond = line.at(0.5) - inward * COLUMN_REACH;
        if self.deck_at(beyond, near).is_some() || f64::from(draft_at(self.sheet, beyond)?.height) > height - 0.7 {
            return None;
        }
        let level = |end: DVec2| {
            if is_mapped {
                level_at(end)
            } else {
                self.deck_at(end + inward * COLUMN_REACH, None).map(|(height, _)| height)
            }
        };
        let stands_for = |column: IVec2| {
            if is_mapped {
                let parapet = self
                    .decks
                    .get(&column)?
                    .iter()
                    .find(|it| has_parapet(it) && (f64::from(it.height) - height).abs() < 1.5)?;
                Some((column, (parapet.top - 1) / 2 - 1..(parapet.top + 3) / 2))
            } else {
                let y = self.sheet.get(column).filter(|it| it.deck > 0.0 && it.column.topper.is_some())?.deck_halves();
                Some((column, (i32::from(y) + 1) / 2..(i32::from(y) + 3) / 2))
            }
        };
        let blocks = columns_beside(line, -1.5..1.5).filter_map(stands_for).collect();
        let levels = [line.from, line.to].map(|end| level(end).unwrap_or(height));
        Some(Barrier { kind: BarrierKind::BridgeEdge { deck }, line, levels, blocks })
    }
}

fn has_parapet(tier: &Tier) -> bool {
    matches!(tier.deck, Deck::Bridge { has_parapet: true, .. })
}
