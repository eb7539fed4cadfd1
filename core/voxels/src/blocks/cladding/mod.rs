//! True until broken. A chunk has all its blocks, but shells are seen and touched in place of some: the walls and roofs of
//! buildings, and barriers.
//!
//! A chunk is 4 × 4 *cells*, and a *panel* is one storey of one cell. A panel *turns* while any of its blocks differs from the
//! plan, or a block is built against it. Its shell is then gone, and its blocks show. That follows from the blocks alone, so
//! undo restores the shell, and saves and traces need not know of it.

mod beams;
mod floors;
mod house;
mod obstacles;
mod span;
mod zone;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use beams::{Beam, beams};
use borough_space::{BlockPos, Bounds, CHUNK_SIDE, ChunkPos, Face, MAX_HEIGHT, Segment, indices};
use borough_town::ground::barriers::Barrier;
use borough_town::shell::{Enclosure, Wall};
pub(crate) use floors::FloorStrip;
use glam::{DVec2, IVec2, Vec3Swizzles};
pub(crate) use house::House;
pub(crate) use obstacles::chimney_top;
pub(crate) use span::Span;
pub(crate) use zone::{Zone, to_its_blocks};

use super::hull::Hull;
use super::{Block, LAYER, Patch};

/// Columns along the side of a cell, and cells along the side of a chunk.
pub(crate) const CELL: i32 = 4;
const CELLS: i32 = CHUNK_SIDE / CELL;

/// The shells of one chunk.
#[derive(Clone)]
pub(crate) struct Cladding {
    at: ChunkPos,
    /// By z and x.
    spans: Arc<[Span; LAYER]>,
    pub(crate) houses: Vec<Arc<House>>,
    barriers: Arc<[Barrier]>,
    /// The panels that are blocks from the start, as where a tunnel passes through a foundation. Each has its cell.
    always_turned: Vec<(usize, Range<i32>)>,
    /// Each changed block in or against a panel: what was planned there, and what is there now.
    changes: BTreeMap<BlockPos, [Block; 2]>,
    cells: Vec<Cell>,
}

#[derive(Clone, Default)]
struct Cell {
    /// The ys that have turned, in order and apart.
    turned: Vec<Range<i32>>,
    hulls: OnceLock<Arc<[Hull]>>,
}

fn cell_of(column: IVec2) -> usize {
    let cell = (column & (CHUNK_SIDE - 1)) / CELL;
    (cell.y * CELLS + cell.x) as usize
}

impl Cladding {
    /// The most metres by which a hull sticks out of its cell.
    pub(crate) const REACH: f64 = 2.25;

    /// `exposed` are columns whose panels are blocks from the start between some ys.
    pub(crate) fn new(
        at: ChunkPos,
        spans: [Span; LAYER],
        houses: Vec<Arc<House>>,
        barriers: Vec<Barrier>,
        exposed: impl Iterator<Item = (IVec2, Range<i32>)>,
    ) -> Self {
        let mut cladding = Self {
            at,
            spans: Arc::new(spans),
            houses,
            barriers: barriers.into(),
            always_turned: exposed.map(|(column, ys)| (cell_of(column), ys)).collect(),
            changes: BTreeMap::new(),
            cells: vec![Cell::default(); (CELLS * CELLS) as usize],
        };
        cladding.turn_panels();
        cladding
    }

    /// Of a column in the world, or in the chunk.
    #[inline]
    pub(crate) fn span(&self, column: IVec2) -> Span {
        let local = column & (CHUNK_SIDE - 1);
        self.spans[(local.y * CHUNK_SIDE + local.x) as usize]
    }

    /// Whether a shell is seen and touched in place of a block.
    #[inline]
    pub(crate) fn hides(&self, at: BlockPos) -> bool {
        self.span(IVec2::new(at.x, at.z)).covers(at.y) && !self.has_turned(at)
    }

    #[inline]
    pub(crate) fn has_turned(&self, at: BlockPos) -> bool {
        self.turned_in(IVec2::new(at.x, at.z)).iter().any(|ys| ys.contains(&at.y))
    }

    /// The ys at which the panels of a column have turned.
    #[inline]
    pub(crate) fn turned_in(&self, column: IVec2) -> &[Range<i32>] {
        &self.cells[cell_of(column)].turned
    }

    /// Whether a player has turned any panel.
    pub(crate) fn is_broken(&self) -> bool {
        self.broken_blocks().next().is_some()
    }

    /// Takes note of an edit that is about to be made. `before` gives the blocks as they are.
    pub(super) fn edit(&mut self, patch: Patch, before: impl Fn(BlockPos) -> Block) {
        let fill = patch.in_the_world(self.at);
        for at in fill.positions() {
            if self.covered_around(at).next().is_some() {
                let planned = self.changes.remove(&at).map_or_else(|| before(at), |[planned, _]| planned);
                if planned != fill.block {
                    self.changes.insert(at, [planned, fill.block]);
                }
            }
        }
        self.turn_panels();
    }

    /// A block itself if a panel covers it, or else those beside it in this chunk that one does.
    fn covered_around(&self, at: BlockPos) -> impl Iterator<Item = BlockPos> {
        let is_covered = |it: &BlockPos| it.chunk() == self.at && self.span(IVec2::new(it.x, it.z)).covers(it.y);
        let count = if is_covered(&at) { 1 } else { 7 };
        [at].into_iter().chain(Face::ALL.map(|face| at.beyond(face))).take(count).filter(is_covered)
    }

    /// The blocks of panels that have been changed, or built against.
    fn broken_blocks(&self) -> impl Iterator<Item = BlockPos> {
        self.changes.iter().flat_map(|(&at, &[_, block])| {
            self.covered_around(at).filter(move |&covered| covered == at || block.solid_halves() > 0)
        })
    }

    fn turn_panels(&mut self) {
        let mut panels = self.always_turned.clone();
        for broken in self.broken_blocks() {
            let column = IVec2::new(broken.x, broken.z);
            panels.push((cell_of(column), self.span(column).storey_of(broken.y)));
        }
        panels.sort_by_key(|(_, ys)| ys.start);
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let mut turned: Vec<Range<i32>> = Vec::new();
            for (_, ys) in panels.iter().filter(|(cell, _)| *cell == index) {
                match turned.last_mut().filter(|last| last.end >= ys.start) {
                    Some(last) => last.end = last.end.max(ys.end),
                    None => turned.push(ys.clone()),
                }
            }
            if turned != cell.turned {
                *cell = Cell { turned, hulls: OnceLock::new() };
            }
        }
    }

    /// As (x, z) in the world, for a column in the world or in the chunk.
    fn middle_of(&self, column: IVec2) -> DVec2 {
        (self.at.origin() + (column & (CHUNK_SIDE - 1))).as_dvec2() + 0.5
    }

    fn bounds_of(&self, cell: usize) -> Bounds {
        let first = self.at.origin() + IVec2::new(cell as i32 % CELLS, cell as i32 / CELLS) * CELL;
        Bounds::new(first.as_dvec2(), (first + CELL).as_dvec2())
    }

    /// The boxes in which one cell keeps its shells.
    fn smooth_zones_of(&self, cell: usize) -> impl Iterator<Item = Zone> {
        let turned = &self.cells[cell].turned;
        let starts = [-MAX_HEIGHT].into_iter().chain(turned.iter().map(|ys| ys.end));
        let ends = turned.iter().map(|ys| ys.start).chain([2 * MAX_HEIGHT]);
        starts.zip(ends).map(move |(start, end)| Zone { bounds: self.bounds_of(cell), ys: start.into()..end.into() })
    }

    /// The boxes in which the chunk keeps its shells.
    pub(crate) fn smooth_zones(&self) -> Vec<Zone> {
        if self.cells.iter().all(|cell| cell.turned.is_empty()) {
            self.smooth_zones_of(0).map(|zone| Zone { bounds: self.at.bounds(), ..zone }).collect()
        } else {
            (0..self.cells.len()).flat_map(|cell| self.smooth_zones_of(cell)).collect()
        }
    }

    /// The boxes in which its blocks show.
    pub(crate) fn turned_zones(&self) -> impl Iterator<Item = Zone> {
        let panels =
            self.cells.iter().enumerate().flat_map(|(index, cell)| cell.turned.iter().map(move |ys| (index, ys)));
        panels.map(|(cell, ys)| Zone { bounds: self.bounds_of(cell), ys: ys.start.into()..ys.end.into() })
    }

    /// Those whose middles lie in a zone.
    pub(crate) fn barriers_in(&self, zone: &Zone) -> impl Iterator<Item = &Barrier> {
        let middle = |it: &Barrier| it.blocks.first().map_or(it.levels[0], |(_, ys)| f64::from(ys.start) + 0.5);
        self.barriers.iter().filter(move |it| zone.holds(it.line.at(0.5).extend(middle(it)).xzy()))
    }

    /// Those that may reach over some ground.
    pub(crate) fn hulls_near(&self, bounds: Bounds) -> impl Iterator<Item = &Hull> {
        let near = bounds.grown(Self::REACH);
        let origin = self.at.origin().as_dvec2();
        let [first, last] = [near.min, near.max].map(|corner| ((corner - origin) / f64::from(CELL)).floor().as_ivec2());
        indices(first.max(IVec2::ZERO), last.min(IVec2::splat(CELLS - 1))).flat_map(|cell| {
            let index = cell_of(cell * CELL);
            self.cells[index]
                .hulls
                .get_or_init(|| self.smooth_zones_of(index).flat_map(|zone| self.hulls_in(&zone)).collect())
                .iter()
        })
    }

    /// For a `step` from a room into a `column` of this chunk: the metres from the middle of the room's column to the middle of
    /// the wall there.
    pub(crate) fn distance_to_a_wall(&self, column: IVec2, step: IVec2, y: i32) -> Option<f64> {
        /// From the middle of a room's outermost column to beyond its wall, in metres.
        const FARTHEST: f64 = 2.4;
        let y = f64::from(y) + 0.5;
        let from = self.middle_of(column) - step.as_dvec2();
        let way = Segment::new(from, from + step.as_dvec2() * FARTHEST);
        let walls = self.houses.iter().flat_map(|house| &house.enclosure().walls).filter(|wall| wall.ys.contains(&y));
        let middle = |wall: &Wall| {
            let inward = wall.outward() * -Wall::THICKNESS / 2.0;
            Segment::new(wall.foot.from + inward, wall.foot.to + inward)
        };
        walls.filter_map(|wall| way.crossing(middle(wall))).reduce(f64::min).map(|share| share * FARTHEST)
    }

    /// The y of the smooth ceiling over a room's column, if that is lower than its blocks.
    pub(crate) fn low_ceiling(&self, column: IVec2) -> Option<f64> {
        let middle = self.middle_of(column);
        let top = f64::from(self.span(column).rooms[1]);
        let solids = self.houses.iter().flat_map(|house| &house.enclosure().shell.solids);
        let over_it = solids.filter(|it| it.eaves.round() == top && !it.carries_more && it.ground.contains(middle));
        over_it.map(Enclosure::ceiling_of).reduce(f64::max).filter(|&ceiling| ceiling < top)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.spans) + size_of_val(&self.cells[..]) + size_of_val(&self.barriers[..])
    }
}

impl PartialEq for Cladding {
    fn eq(&self, other: &Self) -> bool {
        (self.at, &self.spans, &self.changes) == (other.at, &other.spans, &other.changes)
    }
}

impl std::fmt::Debug for Cladding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cladding").field("at", &self.at).field("changes", &self.changes).finish_non_exhaustive()
    }
}
