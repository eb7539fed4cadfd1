//! The edges of bridges, retaining walls and quays.

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Segment, half_blocks, sample_point};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cliffs::{Cliff, LEAST_CLIFF, is_ground};
use super::{Barrier, BarrierKind, COLUMN_REACH, columns_beside, draft_at, pieces};
use crate::ground::{Deck, Sheet, Tier};
use crate::layout::{GroundKind, Layout, Level, Material, Street, Structure, WayKind};

/// A retaining wall reaches this many metres into the ground.
const FOOTING: f64 = 1.5;

/// The edges of bridges, and the walls that hold the ground beside ways, lots and water.
pub async fn edges(sheet: &Sheet, layout: &Layout, tiers: &[Tier], budget: &Budget) -> Vec<Barrier> {
    let tunnels = tiers.iter().filter(|it| matches!(it.deck, Deck::Tunnel { .. })).map(|it| it.column).collect();
    let is_on_the_ground = |way: &&Street| way.structure == Structure::Ground && way.bounds().touches(sheet.bounds());
    let ground_ways =
        layout.streets.iter().map(|way| &**way).filter(is_on_the_ground).map(|way| (way.bounds(), way)).collect();
    let mut surveyor = Surveyor {
        sheet,
        ground_ways,
        tunnels,
        decks: FxHashMap::default(),
        taken: FxHashSet::default(),
        barriers: Vec::new(),
    };
    for tier in tiers.iter().filter(|tier| matches!(tier.deck, Deck::Bridge { .. })) {
        surveyor.decks.entry(tier.column).or_default().push(*tier);
    }
    budget.spend(60 * tiers.len()).await;
    let ways = layout
        .streets
        .iter()
        .chain(&layout.lines)
        .filter(|it| it.kind != Some(WayKind::Stream) && it.structure != Structure::Tunnel);
    for way in ways.filter(|way| way.bounds().touches(sheet.bounds())) {
        let mut count = 0;
        for piece in pieces(Segment::ring(&Polyline(&way.points).outline(way.half_width())), sheet) {
            let barrier = surveyor.bridge_edge(way, piece).or_else(|| surveyor.retaining_wall(piece));
            surveyor.add(barrier);
            count += 1;
        }
        budget.spend(500 + 80 * count).await;
    }
    let waters =
        layout.grounds.iter().filter(|it| matches!(it.kind, GroundKind::Water | GroundKind::Pier)).map(|it| &it.shape);
    for shape in waters.chain(layout.lots.iter().filter(|lot| lot.has_boundary()).map(|lot| &lot.shape)) {
        budget.spend(100 + surveyor.hold(shape.sides())).await;
    }
    for fence in &layout.fences {
        budget.spend(100 + surveyor.hold(Polyline(&fence.points).segments())).await;
    }
    // Where two ways or lots share a cliff, it lies on the line of neither.
    let (window, mut traced) = (sheet.window().grown(-2), Vec::new());
    for z in (0..window.size.y).filter(|_| !surveyor.ground_ways.is_empty()) {
        let before = traced.len();
        for column in Cliff::candidates(sheet, window, z) {
            // A column is hidden only if each of its cliffs gets a wall.
            let walls: Option<Vec<Barrier>> = Cliff::around(sheet, column).map(|it| surveyor.traced_wall(it)).collect();
            traced.extend(walls.into_iter().flatten());
        }
        budget.spend(2 * window.size.x as usize + 600 * (traced.len() - before)).await;
    }
    surveyor.barriers.append(&mut traced);
    surveyor.barriers
}

struct Surveyor<'a> {
    sheet: &'a Sheet,
    /// The ways that no wall may stand in, each with its bounds.
    ground_ways: Vec<(Bounds, &'a Street)>,
    /// The columns over tunnels, whose mouths must stay open.
    tunnels: FxHashSet<IVec2>,
    /// A real town's bridges.
    decks: FxHashMap<IVec2, Vec<Tier>>,
    /// The columns that a barrier stands for already.
    taken: FxHashSet<IVec2>,
    barriers: Vec<Barrier>,
}

impl Surveyor<'_> {
    fn add(&mut self, barrier: Option<Barrier>) {
        self.taken.extend(barrier.iter().flat_map(|it| &it.blocks).map(|(column, _)| *column));
        self.barriers.extend(barrier);
    }

    /// Adds the retaining walls along some sides, and gives the units of work that took.
    fn hold(&mut self, sides: impl Iterator<Item = Segment>) -> usize {
        pieces(sides, self.sheet).map(|piece| self.add(self.retaining_wall(piece))).count() * 40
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
    fn bridge_edge(&self, way: &Street, line: Segment) -> Option<Barrier> {
        let (inward, is_mapped) =
            (line.direction().perp(), way.structure == Structure::Bridge && !way.profile.bridges_by_itself());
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
        let level = |end: DVec2| match is_mapped {
            true => level_at(end),
            false => self.deck_at(end + inward * COLUMN_REACH, None).map(|(height, _)| height),
        };
        let stands_for = |column: IVec2| match is_mapped {
            true => {
                let parapet = self
                    .decks
                    .get(&column)?
                    .iter()
                    .find(|it| has_parapet(it) && (f64::from(it.height) - height).abs() < 1.5)?;
                Some((column, (parapet.top - 1) / 2 - 1..(parapet.top + 3) / 2))
            }
            false => {
                let y = self.sheet.get(column).filter(|it| it.deck > 0.0 && it.column.topper.is_some())?.deck_halves();
                Some((column, (i32::from(y) + 1) / 2..(i32::from(y) + 3) / 2))
            }
        };
        let blocks = columns_beside(line, -1.5..1.5).filter_map(stands_for).collect();
        let levels = [line.from, line.to].map(|end| level(end).unwrap_or(height));
        Some(Barrier { kind: BarrierKind::BridgeEdge { deck }, line, levels, blocks })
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

    /// For a cliff that no wall on a true line holds.
    fn traced_wall(&self, cliff: Cliff) -> Option<Barrier> {
        let sides = [cliff.column, cliff.column + cliff.out];
        if sides.iter().any(|it| self.taken.contains(it) || self.tunnels.contains(it)) {
            return None;
        }
        let (high, (line, levels)) = (self.sheet.get(cliff.column)?, cliff.smooth_line(self.sheet));
        let ys = i32::from(half_blocks(cliff.foot - 0.3)) / 2..(i32::from(high.ground_halves()) + 1) / 2;
        let kind = BarrierKind::RetainingWall { foot: f64::from(cliff.foot) - FOOTING, cover: high.column.surface };
        let is_sound = line.length() > 0.3 && self.has_room_for_a_wall(line, cliff.top);
        is_sound.then(|| Barrier { kind, line, levels, blocks: vec![(cliff.column, ys)] })
    }

    /// Where the ground has a cliff along `piece`.
    fn retaining_wall(&self, piece: Segment) -> Option<Barrier> {
        /// The middle of a higher column may lie this many metres before the wall. A walker there still stands on it.
        const LEEWAY: f64 = 0.2;

        let beside = |point: DVec2, out: DVec2| draft_at(self.sheet, point + out * COLUMN_REACH).filter(is_ground);
        let [right, left] = [1.0, -1.0].map(|side| beside(piece.at(0.5), piece.direction().perp() * side));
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
        let (half_way, inward) = (high.height.midpoint(low.height), line.direction().perp());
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
        let mut blocks = Vec::new();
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

fn has_parapet(tier: &Tier) -> bool {
    matches!(tier.deck, Deck::Bridge { has_parapet: true, .. })
}
