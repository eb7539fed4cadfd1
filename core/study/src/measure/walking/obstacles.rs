//! What a walker cannot pass in a straight line.

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Segment};
use borough_town::layout::{GroundKind, Layout, Lot, Structure, Style, Use, WayKind};

use super::near::Near;

#[derive(Default)]
pub(super) struct Obstacles<'a> {
    lots: Vec<&'a Lot>,
    by_place: Near<usize>,
    fences: Near<Segment>,
    /// Shores, railways and roads that are closed to walkers.
    edges: Near<Segment>,
}

impl<'a> Obstacles<'a> {
    pub(super) async fn of(layout: &'a Layout, budget: &Budget) -> Self {
        let mut all = Self::default();
        for lot in &layout.lots {
            let is_open = lot
                .building
                .as_ref()
                .map_or(matches!(lot.purpose, Use::Park | Use::Square), |it| !it.stands() || it.style == Style::Canopy);
            if !is_open {
                all.by_place.insert(lot.bounds(), all.lots.len());
                all.lots.push(lot);
            }
            budget.spend(60).await;
        }
        for fence in &layout.fences {
            for side in Polyline(&fence.points).segments() {
                all.fences.insert_along(side, side);
            }
            budget.spend(60 * fence.points.len()).await;
        }
        let ways = layout.streets.iter().chain(&layout.lines);
        for way in
            ways.filter(|it| !it.is_walkable() && it.structure == Structure::Ground && it.kind != Some(WayKind::Tram))
        {
            for side in way.line().segments() {
                all.edges.insert_along(side, side);
            }
            budget.spend(60 * way.points.len()).await;
        }
        for water in layout.grounds.iter().filter(|ground| ground.kind == GroundKind::Water) {
            for side in water.shape.sides() {
                all.edges.insert_along(side, side);
            }
            budget.spend(60 * water.shape.corner_count()).await;
        }
        all
    }

    /// The lots that are private or built on, near `bounds`.
    pub(super) fn lots_near(&self, bounds: Bounds) -> Vec<&'a Lot> {
        let mut near: Vec<usize> = self.by_place.around(bounds).collect();
        near.sort_unstable();
        near.dedup();
        near.into_iter().map(|index| self.lots[index]).collect()
    }

    pub(super) fn has_a_fence_across(&self, line: Segment) -> bool {
        self.fences.along(line).any(|fence| line.crossing(fence).is_some())
    }

    /// Whether anything but a fence is in the way.
    pub(super) fn blocks(&self, line: Segment) -> bool {
        self.edges.along(line).any(|edge| line.crossing(edge).is_some())
            || self
                .by_place
                .along(line)
                .any(|lot| self.lots[lot].shape.sides().any(|side| line.crossing(side).is_some()))
    }
}
