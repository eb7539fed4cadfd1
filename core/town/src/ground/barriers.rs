//! What stands in lines on the ground: mapped fences, walls and hedges, the edges of bridges, retaining walls and quays.
//! Each is cut into short straight pieces that follow its true line, and each piece names the blocks that it stands for.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, Polyline, Segment, Window, half_blocks, sample_point};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cover, Deck, Draft, Sheet, Tier};
use crate::layout::{Fence, FenceKind, GroundKind, Layout, Level, Material, Street, Structure, WayKind};

/// The most metres in a piece.
const PIECE: f64 = 2.0;
/// From the middle of a column to beyond its corners, in metres.
const COLUMN_REACH: f64 = 0.72;
/// Ground that rises by this many metres across a line is held by a wall there.
const LEAST_CLIFF: f32 = 1.1;

/// One straight piece.
#[derive(Clone, Debug)]
pub struct Barrier {
    pub kind: BarrierKind,
    /// A retaining wall has its higher ground to the `perp` of this line, and the edge of a bridge its deck.
    pub line: Segment,
    /// At each end: the y of the ground that it stands on or holds up, or of its deck.
    pub levels: [f64; 2],
    /// The blocks that it stands for, as columns and ys.
    pub blocks: Vec<(IVec2, Range<i32>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BarrierKind {
    /// With its height in metres, and at each end whether a gate hangs there.
    Mapped { kind: FenceKind, height: f64, gates: [bool; 2] },
    /// A beam with a railing, along a deck of this material.
    BridgeEdge { deck: Material },
    /// With the y of its foot, and what covers the ground above it.
    RetainingWall { foot: f64, cover: Material },
    /// Of a canopy, up to a y.
    Post { top: f64 },
}

impl Barrier {
    /// The metres from a line within which its columns lie.
    pub const COLUMN_REACH: f64 = COLUMN_REACH;

    /// The rectangle around all that it stands on or for.
    pub fn reach(&self) -> Bounds {
        self.line.bounds().grown(2.0 * COLUMN_REACH + 0.5)
    }
}

/// Equal pieces of the sides of a line, as far as they lie well within the sheet.
fn pieces(sides: impl Iterator<Item = Segment>, sheet: &Sheet) -> impl Iterator<Item = Segment> {
    let bounds = sheet.bounds().grown(-2.0);
    let cut = move |side: Segment| {
        let count = (side.length() / PIECE).ceil();
        let all = (0..count as u32)
            .map(move |index| Segment::new(side.at(f64::from(index) / count), side.at(f64::from(index + 1) / count)));
        all.filter(move |piece| bounds.contains(piece.at(0.5)))
    };
    sides.filter(move |side| side.bounds().touches(bounds)).flat_map(cut)
}

/// The columns beside a piece whose middles lie so many metres to its `perp`.
fn columns_beside(piece: Segment, depths: Range<f64>) -> impl Iterator<Item = IVec2> {
    let (direction, length) = (piece.direction(), piece.length());
    Window::over(piece.bounds().grown(depths.end.max(-depths.start))).columns().filter(move |&column| {
        let offset = sample_point(column) - piece.from;
        (0.0..length).contains(&direction.dot(offset)) && depths.contains(&direction.perp_dot(offset))
    })
}

fn draft_at(sheet: &Sheet, point: DVec2) -> Option<&Draft> {
    sheet.get(point.floor().as_ivec2())
}

/// The mapped ones.
pub async fn fences(sheet: &Sheet, layout: &Layout, budget: &Budget) -> Vec<Barrier> {
    let mut barriers = Vec::new();
    for fence in layout.fences.iter().filter(|fence| fence.kind != FenceKind::Drop) {
        let before = barriers.len();
        barriers.extend(
            pieces(Polyline(&fence.points).segments(), sheet).filter_map(|piece| fence_piece(sheet, fence, piece)),
        );
        budget.spend(100 + 600 * (barriers.len() - before)).await;
    }
    barriers
}

/// Unless it would stand in a way, a building or water, or where a drawing has cleared the ground.
fn fence_piece(sheet: &Sheet, fence: &Fence, line: Segment) -> Option<Barrier> {
    /// The width of a pavement is a guess, so a fence may stand this many metres inside it.
    const INTO_A_PAVEMENT: f32 = 0.6;
    let reach = line.direction().abs().max_element() / 2.0;
    let mut blocks = Vec::new();
    for column in columns_beside(line, -reach..reach) {
        let draft = sheet.get(column)?;
        let is_free = match draft.column.cover {
            Cover::Pavement => draft.clearance > -INTO_A_PAVEMENT,
            cover => !cover.is_route() && !matches!(cover, Cover::Building | Cover::Water | Cover::Rail),
        };
        if !is_free || draft.is_cleared || draft.deck > 0.0 {
            return None;
        }
        let y = (i32::from(draft.ground_halves()) + 1) / 2;
        blocks.push((column, y..y + (fence.height.round() as i32).max(1)));
    }
    let level = |end: DVec2| {
        draft_at(sheet, end).map(|it| if it.column.cover == Cover::Building { it.former_height } else { it.height })
    };
    let levels = [level(line.from)?, level(line.to)?].map(f64::from);
    let ends = [fence.points[0], fence.points[fence.points.len() - 1]];
    let gates = [fence.gates[0] && line.from == ends[0], fence.gates[1] && line.to.distance(ends[1]) < 0.01];
    Some(Barrier { kind: BarrierKind::Mapped { kind: fence.kind, height: fence.height, gates }, line, levels, blocks })
}

/// The edges of bridges, and the walls that hold the ground beside ways, lots and water.
pub async fn edges(sheet: &Sheet, layout: &Layout, tiers: &[Tier], budget: &Budget) -> Vec<Barrier> {
    let mut surveyor =
        Surveyor { sheet, decks: FxHashMap::default(), taken: FxHashSet::default(), barriers: Vec::new() };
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
    surveyor.barriers
}

struct Surveyor<'a> {
    sheet: &'a Sheet,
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

    /// Where the ground has a cliff along `piece`.
    fn retaining_wall(&self, piece: Segment) -> Option<Barrier> {
        /// The middle of a higher column may lie this many metres before the wall. A walker there still stands on it.
        const LEEWAY: f64 = 0.2;
        let is_ground = |draft: &&Draft| draft.column.cover != Cover::Building && draft.deck == 0.0;
        let beside = |point: DVec2, out: DVec2| draft_at(self.sheet, point + out * COLUMN_REACH).filter(is_ground);
        let [right, left] = [1.0, -1.0].map(|side| beside(piece.at(0.5), piece.direction().perp() * side));
        let (line, high, low) = match (right?, left?) {
            (right, left) if right.height - left.height >= LEAST_CLIFF => (piece, right, left),
            (right, left) if left.height - right.height >= LEAST_CLIFF => {
                (Segment::new(piece.to, piece.from), left, right)
            }
            _ => return None,
        };
        let (half_way, inward) = (high.height.midpoint(low.height), line.direction().perp());
        let is_high = |column: &IVec2| self.sheet.get(*column).filter(is_ground).is_some_and(|it| it.height > half_way);
        if !(high.is_tended || low.is_tended) || columns_beside(line, -COLUMN_REACH..-LEEWAY).any(|it| is_high(&it)) {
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
        let kind = BarrierKind::RetainingWall { foot: f64::from(low.height) - 1.5, cover: high.column.surface };
        Some(Barrier { kind, line, levels: [line.from, line.to].map(|end| level(end).into()), blocks })
    }
}

fn has_parapet(tier: &Tier) -> bool {
    matches!(tier.deck, Deck::Bridge { has_parapet: true, .. })
}
