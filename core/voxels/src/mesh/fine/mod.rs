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
use borough_space::{Bounds, ChunkPos};
use glam::IVec2;
pub use lettering::{LETTER, pixels_of_a_letter};
use paver::{Paver, Paving};
use shell::{Detail, Site};
use ways::Ways;

use super::around::{Around, SIDES};
use super::facet::Facets;
use crate::plan::MegachunkPlan;

/// What the facets of one chunk are made from.
#[derive(Clone, Copy)]
pub(super) struct FacetInputs<'a> {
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
pub(super) async fn add_facets(source: FacetInputs<'_>, facets: &mut Facets, budget: &Budget) -> bool {
    let FacetInputs { at, shown, whole, is_near, is_open, .. } = source;
    let Some(plan) = source.plan.filter(|_| is_near || whole.chunks[4].has_finery) else {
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
        let cladding = whole.chunks[4].cladding.as_deref();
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
