//! From blocks to packed quads, by bitmask greedy meshing.
//!
//! Each section becomes rows of bits, with a one-block margin from its neighbours. A few shifts find a row's visible
//! faces. Faces of one plane that look alike are then merged into rectangles.
//!
//! Near the player a mesh is *fine*: it leaves out the tops of the columns that have a surface, and has facets for those
//! and for every fitting. Farther off it is *sealed*: it leaves out the rooms of buildings.

mod bits;
mod faces;
mod facet;
mod fine;
mod greedy;
mod look;
mod masks;
mod planes;
mod quad;
mod sealing;
mod shade;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::ops::Range;

use borough_space::work::{Budget, finish};
use borough_space::{ChunkPos, Face};
use facet::Facets;
pub use facet::{Facet, FacetGroups, Role};
pub use fine::LETTER;
use fine::{Around, Ways};
use greedy::Rectangles;
use masks::Masks;
use planes::Planes;
pub use quad::Quad;
pub(crate) use sealing::Rooms;

use crate::blocks::{Chunk, Section};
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

/// The visible faces of one chunk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    quads: Vec<Quad>,
    ends: [u32; GROUPS],
    heights: Range<i32>,
    facets: Vec<Facet>,
    facet_groups: FacetGroups,
    /// `None` if a fine mesh of its chunk is no different.
    pub(crate) is_fine: Option<bool>,
}

impl Mesh {
    /// Meshes the middle one of nine chunks, which are given row by row from the north-west.
    pub fn new(at: ChunkPos, chunks: [&Chunk; 9]) -> Self {
        finish(async |budget| Self::build(at, chunks, None, Rooms::Open, budget).await)
    }

    /// With the chunk's plan, a fine one.
    pub async fn build(
        at: ChunkPos,
        chunks: [&Chunk; 9],
        plan: Option<&MegachunkPlan>,
        rooms: Rooms,
        budget: &Budget,
    ) -> Self {
        let (mut facets, around) = (Facets::new(at), Around(chunks));
        let ways = plan.map(|plan| Ways::near(plan, at));
        if let Some((ways, plan)) = ways.as_ref().zip(plan) {
            budget.spend(3000 + 60 * plan.layout.streets.len() + 30 * plan.layout.lots.len()).await;
            fine::ground::lay(around, ways, &mut facets, budget).await;
            if plan.has_fittings {
                fine::facades::dress(around, plan, at, ways, &mut facets, budget).await;
            }
        }
        let has_fittings = fine::fittings::place(around, ways.as_ref(), &mut facets, budget).await;
        let is_fine = (has_fittings || chunks[4].has_finery).then_some(plan.is_some());
        let is_sealed = rooms == Rooms::Sealed && chunks[4].hollows.is_some();

        let mut scratch = SCRATCH.take().unwrap_or_default();
        let Scratch { masks, planes, rectangles, groups } = &mut *scratch;
        let mut heights: Option<Range<i32>> = None;
        for section in (0..chunks[4].section_count()).filter(|&section| !is_unseen(chunks, section)) {
            masks::read(masks, chunks, section);
            if is_fine == Some(true) {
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
                heights = Some(heights.map_or(section as i32 * 16, |known| known.start)..section as i32 * 16 + 16);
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
        groups.iter_mut().for_each(Vec::clear);
        SCRATCH.set(Some(scratch));
        let (facets, facet_groups) = facets.finish();
        let spans = facets.iter().map(|facet| facet.heights()).chain(heights);
        let heights = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        Self { quads, ends, heights, facets, facet_groups, is_fine }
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
