//! The walls that hold the ground where it drops: retaining walls and quays.

use borough_space::{Bounds, Segment, half_blocks, sample_point};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::cliffs::{Cliff, LEAST_CLIFF, is_ground};
use super::{Barrier, BarrierBlocks, BarrierKind, COLUMN_REACH, columns_beside, draft_at};
use crate::ground::{Deck, Sheet, Tier};
use crate::layout::{Layout, Street, Structure};

/// A wall reaches this many metres into the ground.
const FOOTING: f64 = 1.5;

pub(super) struct RetainingWalls<'a> {
    sheet: &'a Sheet,
    /// The ways that no wall may stand in, each with its bounds.
    ground_ways: Vec<(Bounds, &'a Street)>,
    /// The columns over tunnels, whose mouths must stay open.
    tunnels: FxHashSet<IVec2>,
    /// The columns that a barrier stands for already.
    taken: FxHashSet<IVec2>,
}

impl<'a> RetainingWalls<'a> {
    pub(super) fn new(sheet: &'a Sheet, layout: &'a Layout, tiers: &[Tier]) -> Self {
        let on_the_ground = layout.streets.iter().filter(|way| way.structure == Structure::Ground);
        let ground_ways = on_the_ground.map(|way| (way.bounds(), &**way)).filter(|(it, _)| it.touches(sheet.bounds()));
        let tunnels = tiers.iter().filter(|it| matches!(it.deck, Deck::Tunnel { .. })).map(|it| it.column);
        Self { sheet, ground_ways: ground_ways.collect(), tunnels: tunnels.collect(), taken: FxHashSet::default() }
    }

    /// No later wall stands for the columns of this barrier.
    pub(super) fn make_way_for(&mut self, barrier: &Barrier) {
        self.taken.extend(barrier.blocks.iter().map(|(column, _)| *column));
    }

    /// For a column whose cliffs no wall on a true line holds. It is hidden only if each of them gets a wall.
    pub(super) fn around(&self, column: IVec2) -> Vec<Barrier> {
        let walls: Option<Vec<Barrier>> = Cliff::around(self.sheet, column).map(|it| self.traced_wall(it)).collect();
        walls.unwrap_or_default()
    }

    /// Whether a wall of this height would shut no tunnel, and stick out of no lower ground behind it.
    fn has_room_for_a_wall(&self, line: Segment, top: f32) -> bool {
        /// In metres.
        const STEP: f32 = 0.55;
        let is_lower =
            |column: IVec2| self.sheet.get(column).filter(is_ground).is_some_and(|it| it.height < top - STEP);
        !columns_beside(line, -COLUMN_REACH..2.0 * COLUMN_REACH).any(|it| self.tunnels.contains(&it))
            && !columns_beside(line, COLUMN_REACH..2.0 * COLUMN_REACH + 0.2).any(is_lower)
    }

    fn traced_wall(&self, cliff: Cliff) -> Option<Barrier> {
        let sides = [cliff.column, cliff.column + cliff.out];
        if sides.iter().any(|it| self.taken.contains(it) || self.tunnels.contains(it)) {
            return None;
        }
        let high = self.sheet.get(cliff.column)?;
        let (line, levels) = cliff.smooth_line(self.sheet);
        let ys = i32::from(half_blocks(cliff.foot - 0.3)) / 2..(i32::from(high.ground_halves()) + 1) / 2;
        let kind = BarrierKind::RetainingWall { foot: f64::from(cliff.foot) - FOOTING, cover: high.column.surface };
        let is_sound = line.length() > 0.3 && self.has_room_for_a_wall(line, cliff.top);
        is_sound.then(|| Barrier { kind, line, levels, blocks: BarrierBlocks::from_iter([(cliff.column, ys)]) })
    }

    /// Where the ground has a cliff along `piece`.
    pub(super) fn along(&self, piece: Segment) -> Option<Barrier> {
        /// The middle of a higher column may lie this many metres before the wall. A walker there still stands on it.
        const LEEWAY: f64 = 0.2;
        let beside = |point: DVec2, out: DVec2| draft_at(self.sheet, point + out * COLUMN_REACH).filter(is_ground);
        let across = piece.direction().perp();
        let right = beside(piece.at(0.5), across);
        let left = beside(piece.at(0.5), -across);
        let (line, high, low) = match (right?, left?) {
            (right, left) if right.height - left.height >= LEAST_CLIFF => (piece, right, left),
            (right, left) if left.height - right.height >= LEAST_CLIFF => {
                (Segment::new(piece.to, piece.from), left, right)
            }
            _ => return None,
        };
        if !self.has_room_for_a_wall(line, high.height) {
            return None;
        }
        let half_way = high.height.midpoint(low.height);
        let inward = line.direction().perp();
        let is_high = |column: &IVec2| self.sheet.get(*column).filter(is_ground).is_some_and(|it| it.height > half_way);
        if !(high.is_tended || low.is_tended) || columns_beside(line, -COLUMN_REACH..-LEEWAY).any(|it| is_high(&it)) {
            return None;
        }
        let crosses = |way: &Street| {
            [0.1, 0.5, 0.9].iter().any(|&share| way.distance_to(line.at(share)) < way.half_width() - LEEWAY)
        };
        if self.ground_ways.iter().any(|(bounds, way)| bounds.touches(line.bounds()) && crosses(way)) {
            return None;
        }
        let mut blocks = BarrierBlocks::new();
        for column in columns_beside(line, -LEEWAY..COLUMN_REACH) {
            let draft = self.sheet.get(column).filter(|it| is_ground(it) && !self.taken.contains(&column))?;
            // It must not bury the edge of a way that lies lower.
            if !is_high(&column) && draft.column.cover.is_route() && line.distance_to(sample_point(column)) > LEEWAY {
                return None;
            }
            blocks.push((
                column,
                i32::from(half_blocks(low.height - 0.3)) / 2..(i32::from(draft.ground_halves()) + 1) / 2,
            ));
        }
        let level = |end: DVec2| {
            beside(end, inward).filter(|it| (it.height - high.height).abs() < LEAST_CLIFF).unwrap_or(high).height
        };
        let kind = BarrierKind::RetainingWall { foot: f64::from(low.height) - FOOTING, cover: high.column.surface };
        Some(Barrier { kind, line, levels: [line.from, line.to].map(|end| level(end).into()), blocks })
    }
}
