//! From blocks to packed quads, by bitmask greedy meshing.
//!
//! Each section becomes rows of bits, with a one-block margin from its neighbours. A few shifts find a row's visible
//! faces. Faces of one plane that look alike are then merged into rectangles.
//!
//! Near the player a mesh is *fine*: it leaves out the tops of the columns that have a surface, and has facets for those
//! and for every fitting. Farther off it is *sealed*: it leaves out the rooms of buildings. Where walls are smooth, the
//! shells, the surfaces and the trees are facets at every distance, and the blocks that they stand for are left out.

mod around;
mod bits;
mod faces;
mod facet;
mod fine;
mod greedy;
mod look;
mod masks;
mod occluder;
mod planes;
mod quad;
mod sealing;
mod shade;
#[cfg(test)]
mod tests;
mod trees;
mod unveiling;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use around::{Around, SurfaceTable};
use borough_space::work::{Budget, finish};
use borough_space::{ChunkPos, Face};
use facet::Facets;
pub use facet::{Facet, FacetGroups, Frames, Lighting, Role};
pub use fine::{LETTER, pixels_of_a_letter};
use greedy::Rectangles;
use masks::Masks;
pub use occluder::Occluder;
use planes::Planes;
pub use quad::Quad;
pub(crate) use sealing::Rooms;
use trees::Trees;

use crate::blocks::{Chunk, Cladding, Section};
use crate::plan::MegachunkPlan;

/// The groups of a mesh: the opaque quads of each facing, then all that can be seen through.
const GROUPS: usize = 7;

type Groups = [Vec<Quad>; GROUPS];

/// Room to work in, which one mesh hands on to the next.
#[derive(Default)]
struct Scratch {
    masks: Masks,
    planes: Planes,
    rectangles: Rectangles,
    groups: Groups,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// How much of what is finer than a block a mesh shows. All but the first need the chunk's plan.
#[derive(Clone, Copy)]
pub enum Fineness<Plan> {
    Blocks,
    /// Shells and smooth ground, as they look from afar.
    Smooth(Plan),
    Fine(Plan),
}

impl Fineness<Arc<MegachunkPlan>> {
    pub(crate) fn borrowed(&self) -> Fineness<&MegachunkPlan> {
        match self {
            Self::Blocks => Fineness::Blocks,
            Self::Smooth(plan) => Fineness::Smooth(plan),
            Self::Fine(plan) => Fineness::Fine(plan),
        }
    }
}

/// The visible faces of one chunk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    quads: Vec<Quad>,
    ends: [u32; GROUPS],
    heights: Range<i32>,
    facets: Vec<Facet>,
    facet_groups: FacetGroups,
    occluders: Vec<Occluder>,
    /// `None` if a fine mesh of its chunk is no different.
    pub(crate) is_fine: Option<bool>,
}

impl Mesh {
    /// Meshes the middle one of nine chunks, which are given row by row from the north-west.
    pub fn new(at: ChunkPos, chunks: [&Chunk; 9]) -> Self {
        finish(async |budget| Self::build(at, chunks, Fineness::Blocks, Rooms::Open, budget).await)
    }

    /// The same in any detail.
    pub async fn build(
        at: ChunkPos,
        chunks: [&Chunk; 9],
        fineness: Fineness<&MegachunkPlan>,
        rooms: Rooms,
        budget: &Budget,
    ) -> Self {
        let (plan, is_near) = match fineness {
            Fineness::Blocks => (None, false),
            Fineness::Smooth(plan) => (Some(plan), false),
            Fineness::Fine(plan) => (Some(plan), true),
        };
        let all_blocks = chunks;
        let whole = Around { chunks: &all_blocks, table: &SurfaceTable::default() };
        let cladding = chunks[4].cladding.as_deref();
        let with_shells = plan.filter(|plan| plan.has_smooth_walls);
        let is_open = is_near && chunks[4].hollows.is_none() || cladding.is_some_and(Cladding::is_broken);
        let shown = with_shells.filter(|_| chunks.iter().any(|it| it.cladding.is_some()));
        let shown = shown.map(|plan| unveiling::without_hidden_blocks(at, chunks, plan, is_open));
        budget.spend(if shown.is_some() { 15_000 } else { 0 }).await;
        let chunks = shown.as_ref().map_or(chunks, |shown| shown.each_ref().map(|chunk| &**chunk));
        let mut facets = Facets::new(at);
        let table = if plan.is_some() && chunks[4].surfaces.is_some() {
            SurfaceTable::of(chunks)
        } else {
            SurfaceTable::default()
        };
        let around = Around { chunks: &chunks, table: &table };
        let trees = with_shells.map(|plan| Trees::of(at, around, plan, is_near));
        let is_trunk = |column, y| trees.as_ref().is_some_and(|it| it.is_trunk(column, y));
        let source = fine::FacetInputs { at, shown: around, whole, plan, is_trunk: &is_trunk, is_near, is_open };
        let has_fittings = fine::add_facets(source, &mut facets, budget).await;
        let before_the_trees = facets.len();
        if let Some(trees) = &trees {
            trees.add_trunks(&mut facets);
            budget.spend(1000 + 50 * (facets.len() - before_the_trees)).await;
        }
        let has_finery = has_fittings || chunks[4].has_finery;
        let is_sealed = rooms == Rooms::Sealed && chunks[4].hollows.is_some() && with_shells.is_none();
        let covered = with_shells.map(|_| masks::covered_ground(around, is_open)).unwrap_or_default();

        let mut scratch = SCRATCH.take().unwrap_or_default();
        let Scratch { masks, planes, rectangles, groups } = &mut *scratch;
        let mut heights: Option<Range<i32>> = None;
        for section in (0..chunks[4].section_count()).filter(|&section| !is_unseen(chunks, section)) {
            masks::read(masks, chunks, section);
            masks.unseen = Default::default();
            for (column, ys) in &covered {
                masks.hide(*column, ys.clone(), section);
            }
            if let Some(cladding) = cladding.filter(|_| with_shells.is_some() && !is_open) {
                masks::hide_foundations(masks, cladding, section);
            }
            if let Some(trees) = &trees {
                let before = facets.len();
                trees.replace_blocks(masks, section, &mut facets);
                budget.spend(2500 + 80 * (facets.len() - before)).await;
            }
            if has_finery && is_near || with_shells.is_some() && chunks.iter().any(|it| it.surfaces.is_some()) {
                masks::leave_out_surfaces(masks, around, section);
                budget.spend(5000).await;
            }
            if is_sealed {
                sealing::fill_rooms(masks, around, section);
                budget.spend(1500).await;
            }
            let before: usize = groups.iter().map(Vec::len).sum();
            let mut found = 0;
            for face in Face::ALL {
                found += faces::find(masks, chunks[4], section, face, planes);
                greedy::merge(planes, rectangles, (at, section), face, groups);
            }
            if groups.iter().map(Vec::len).sum::<usize>() > before {
                let top = (section * 16 + masks.filled.end) as i32 - 1;
                heights = Some(heights.map_or(section as i32 * 16, |known| known.start)..top);
            }
            budget.spend(8000 + 14 * found).await;
        }
        if is_sealed {
            sealing::shut_windows(groups);
        }
        let mut end = 0;
        let ends = groups.each_ref().map(|group| {
            end += group.len() as u32;
            end
        });
        let quads = groups.concat();
        // One may see under a wall that a tunnel passes beneath.
        let ceilings = groups[Face::Down as usize].iter().map(|quad| quad.geometry().1.y as f32 / 2.0);
        let mut occluders = std::mem::take(&mut facets.occluders);
        let lowest_ceiling = ceilings.take_while(|_| !occluders.is_empty()).fold(f32::MAX, f32::min);
        occluders.retain(|wall| wall.heights[0] < lowest_ceiling);
        let is_fine = (has_finery || facets.len() > before_the_trees).then_some(is_near);
        groups.iter_mut().for_each(Vec::clear);
        SCRATCH.set(Some(scratch));
        let (facets, facet_groups) = facets.finish();
        let spans = facets.iter().map(|facet| facet.heights()).chain(heights);
        let heights = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        Self { quads, ends, heights, facets, facet_groups, occluders, is_fine }
    }

    /// Every quad: the opaque ones grouped in the order of [`Face::ALL`], then the translucent ones.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Where in [`Mesh::quads`] the opaque quads of one facing are.
    pub fn opaque(&self, face: Face) -> Range<u32> {
        self.group(face as usize)
    }

    /// Where in [`Mesh::quads`] the water and the glass are.
    pub fn translucent(&self) -> Range<u32> {
        self.group(GROUPS - 1)
    }

    /// Heights that hold every quad.
    pub fn heights(&self) -> Range<i32> {
        self.heights.clone()
    }

    /// All that is finer than a block.
    pub fn facets(&self) -> (&[Facet], &FacetGroups) {
        (&self.facets, &self.facet_groups)
    }

    /// Its walls that hide what lies behind them.
    pub fn occluders(&self) -> &[Occluder] {
        &self.occluders
    }

    /// Whether it shows its chunk's smooth ground and every fitting, in place of plain blocks.
    pub fn is_fine(&self) -> bool {
        self.is_fine == Some(true)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.quads()) + size_of_val(&self.facets[..])
    }

    fn group(&self, index: usize) -> Range<u32> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }
}

/// Whether a section is all air, or solid and buried on every side.
fn is_unseen(chunks: [&Chunk; 9], section: usize) -> bool {
    let is_solid = |chunk: usize, index: usize| matches!(chunks[chunk].section(index), Section::Uniform(block) if block.is_opaque() && !block.is_slab());
    *chunks[4].section(section) == Section::Uniform(crate::blocks::Block::AIR)
        || [1, 3, 4, 5, 7].into_iter().all(|chunk| is_solid(chunk, section))
            && is_solid(4, section + 1)
            && is_solid(4, section.saturating_sub(1))
}
