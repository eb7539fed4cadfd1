//! What is finer than a block, as [`Facet`](super::Facet)s: smooth ground with its kerbs and markings, fittings, shells,
//! and the trim of facades that are blocks.
//! Positions count from the corner of the chunk that is meshed.

mod cell;
mod facades;
mod fittings;
mod ground;
mod lettering;
mod markings;
mod paver;
mod piece;
mod polygon;
mod shell;
mod signs;
mod wall;
mod ways;

use borough_space::work::Budget;
use borough_space::{BlockPos, Bounds, ChunkPos};
use glam::IVec2;
pub use lettering::{LETTER, pixels_of_a_letter};
use paver::{Paver, Paving};
use shell::{Detail, Site};
use ways::Ways;

use super::facet::Facets;
use super::unveiling::place_among_nine;
use crate::blocks::{Block, Chunk, Surface};
use crate::plan::MegachunkPlan;

/// Each side of a square: the way to its neighbour, its two corners, and the same two as that neighbour counts them.
pub(super) const SIDES: [(IVec2, [usize; 2], [usize; 2]); 4] = [
    (IVec2::NEG_X, [0, 2], [1, 3]),
    (IVec2::X, [1, 3], [0, 2]),
    (IVec2::NEG_Y, [0, 1], [2, 3]),
    (IVec2::Y, [2, 3], [0, 1]),
];

/// What the facets of one chunk are made from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) at: ChunkPos,
    /// The chunks without the blocks that shells hide, and with them.
    pub(super) shown: Around<'a>,
    pub(super) whole: Around<'a>,
    pub(super) plan: Option<&'a MegachunkPlan>,
    /// Whether the fitting in a column at a y is drawn as part of a tree.
    pub(super) is_trunk: &'a (dyn Fn(IVec2, i32) -> bool + Sync),
    pub(super) is_near: bool,
    /// Whether the insides of its buildings are drawn.
    pub(super) is_open: bool,
}

/// Tells whether the chunk has any fitting, drawn or not.
pub(super) async fn add_facets(source: Source<'_>, facets: &mut Facets, budget: &Budget) -> bool {
    let Source { at, shown, whole, is_near, is_open, .. } = source;
    let Some(plan) = source.plan.filter(|_| is_near || whole.0[4].has_finery) else {
        return fittings::place(source, None, facets, budget).await;
    };
    let ways = Ways::near(plan, at, is_near);
    budget.spend(3000 + 60 * plan.layout.streets.len() + 30 * plan.layout.lots.len()).await;
    if plan.has_smooth_walls {
        let detail = if is_open {
            Detail::Open
        } else if is_near {
            Detail::Near
        } else {
            Detail::Distant
        };
        let site = Site { at, around: whole, plan, ways: &ways, detail };
        let cladding = whole.0[4].cladding.as_deref();
        let open = cladding.iter().filter(|_| is_open).flat_map(|it| &it.houses).map(|house| house.enclosure());
        let grounds = open
            .flat_map(|it| it.shell.solids.iter().zip(&it.grounds))
            .filter(|(solid, _)| solid.is_grounded)
            .flat_map(|(_, it)| it);
        let indoors = grounds
            .filter(|it| Bounds::of(*it).touches(at.bounds()))
            .map(|it| it.map(|corner| corner - at.origin().as_dvec2()));
        let mut paver = Paver::new(facets, if is_near || is_open { Paving::Near } else { Paving::Distant }, indoors);
        ground::lay(shown, &ways, Some(site), &mut paver, budget).await;
        if let Some(cladding) = cladding {
            shell::draw(site, cladding, facets, budget).await;
        }
    } else {
        ground::lay(shown, &ways, None, &mut Paver::new(facets, Paving::AmongBlocks, std::iter::empty()), budget).await;
        if plan.has_fittings {
            facades::dress(shown, plan, at, &ways, facets, budget).await;
        }
    }
    fittings::place(source, is_near.then_some(&ways), facets, budget).await
}

/// Nine chunks, row by row from the north-west.
#[derive(Clone, Copy)]
pub(super) struct Around<'a>(pub(super) [&'a Chunk; 9]);

impl<'a> Around<'a> {
    #[inline]
    pub(super) fn chunk(self, column: IVec2) -> &'a Chunk {
        self.0[place_among_nine(column)]
    }

    #[inline]
    pub(super) fn block(self, column: IVec2, y: i32) -> Block {
        self.chunk(column).block(BlockPos::new(column.x, y, column.y))
    }

    /// That of a column which lies at about the height of `other`.
    #[inline]
    fn surface_beside(self, column: IVec2, other: Surface) -> Option<Surface> {
        self.chunk(column).surfaces_in(column).find(|surface| surface.top.abs_diff(other.top) <= 3)
    }

    /// Whether the smooth ground of a column goes on beyond one of its [`SIDES`], at least as high.
    pub(super) fn runs_on(self, column: IVec2, surface: Surface, side: usize) -> bool {
        let (step, own, theirs) = SIDES[side];
        let levels = surface.levels();
        let is_as_high = |next: Surface| (0..2).all(|end| next.levels()[theirs[end]] > levels[own[end]] - 0.004);
        self.surface_beside(column + step, surface).is_some_and(is_as_high)
    }

    /// Whether a smooth wall stands on the ground in a column.
    pub(super) fn has_a_shell_on(self, column: IVec2) -> bool {
        self.chunk(column)
            .cladding
            .as_ref()
            .is_some_and(|it| it.span(column).is_grounded && it.turned_in(column).is_empty())
    }

    /// What the ground of a column is made of, if it lies at about the height of `other`.
    fn ground_beside(self, column: IVec2, other: Surface) -> Option<Block> {
        let is_ground = |&y: &i32| self.block(column, y).is_opaque() && self.block(column, y + 1).solid_halves() == 0;
        let in_steps = || [other.y(), other.y() - 1].into_iter().find(is_ground).map(|y| self.block(column, y));
        self.surface_beside(column, other).map(|surface| surface.block).or_else(in_steps).map(Block::cube)
    }
}
