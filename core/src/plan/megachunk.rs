//! The plan of one megachunk.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::flood::Flood;
use super::sheet::Sheet;
use super::{
    Column, Columns, Plant, Tier, fields, furnishing, gardens, grounds, houses, landscapes, levels, paving, planting,
    smoothing, surveyed,
};
use crate::city::{Generator, Neighbourhood, Project, assemble};
use crate::document::printable;
use crate::layout::{Layout, Lot, Street};
use crate::space::{Bounds, CHUNK_SIDE, ChunkPos, MEGACHUNK_SIDE, MegachunkPos, Purpose};
use crate::voxels::Surfaces;
use crate::work::Budget;

/// Every column of a megachunk, and the plants and buildings that reach into it.
pub struct MegachunkPlan {
    at: MegachunkPos,
    pub(crate) ceiling: i32,
    pub(crate) has_fittings: bool,
    neighbourhoods: Vec<Arc<Neighbourhood>>,
    /// For each chunk, row by row.
    columns: Vec<Arc<Columns>>,
    flood: Flood,
    pub(crate) plants: Vec<Plant>,
    pub(crate) layout: Layout,
    /// Every deck and tunnel of a real town, sorted by chunk.
    tiers: Vec<Tier>,
    /// In the same order as the columns. There are none where the ground is in steps.
    surfaces: Vec<Option<Arc<Surfaces>>>,
}

impl MegachunkPlan {
    /// The ground whose neighbourhoods a plan reads: a road on a border this far out still shapes its apron.
    pub(crate) fn reads(generator: &Generator, at: MegachunkPos) -> Bounds {
        let p = generator.parameters();
        Sheet::bounds_of(at).grown(p.main_section().half_width().max(p.country_road_width) + paving::EARTHWORK_REACH)
    }

    pub(crate) async fn new(
        generator: &Generator,
        at: MegachunkPos,
        neighbourhoods: Vec<Arc<Neighbourhood>>,
        projects: &[Arc<Project>],
        budget: &Budget,
    ) -> Self {
        let near = Sheet::bounds_of(at).grown(paving::EARTHWORK_REACH);
        let layout = assemble(generator, &neighbourhoods, projects, near, near, budget).await;
        let (mut sheet, flood, mut tiers) = Self::draft(generator, at, &layout, &neighbourhoods, budget).await;
        let mut plants = planting::plant(&sheet, generator, &layout, budget).await;
        if sheet.has_fittings {
            furnishing::furnish(&sheet, &layout, generator.rng(Purpose::Fittings), &mut plants, budget).await;
            if !layout.lots.is_empty() || layout.backdrop.is_some() {
                furnishing::sow(&mut sheet, generator.rng(Purpose::Fittings), budget).await;
            }
        }
        let (columns, mut surfaces) = (sheet.finish(budget).await, Vec::new());
        if generator.parameters().is_smooth {
            houses::keep_doorsteps(&mut sheet, &layout);
            surfaces = smoothing::surfaces(&sheet, &columns, &tiers, &layout, budget).await;
        }
        tiers.retain(|tier| tier.chunk().megachunk() == at);
        tiers.sort_by_key(Tier::chunk);
        Self {
            at,
            ceiling: generator.scenario.ceiling(),
            has_fittings: sheet.has_fittings,
            neighbourhoods,
            columns,
            flood,
            plants,
            layout,
            tiers,
            surfaces,
        }
    }

    /// Every column of the megachunk and its apron. The cells say only who owns a column, and how it is farmed.
    pub(super) async fn draft(
        generator: &Generator,
        at: MegachunkPos,
        layout: &Layout,
        neighbourhoods: &[Arc<Neighbourhood>],
        budget: &Budget,
    ) -> (Sheet, Flood, Vec<Tier>) {
        let mut sheet = Sheet::wild(generator, at, budget).await;
        let flood = Flood::new(&generator.cells, &sheet);
        grounds::clear(&mut sheet, layout, budget).await;
        if let Some(backdrop) = &layout.backdrop {
            grounds::cover(&mut sheet, backdrop, layout, budget).await;
            grounds::flood_under_drawn_bridges(&mut sheet, layout, budget).await;
        }
        paving::pave(&mut sheet, generator, layout, budget).await;
        gardens::lay_out(&mut sheet, layout, budget).await;
        landscapes::lay_out(&mut sheet, layout, budget).await;
        let mut tiers = Vec::new();
        if layout.backdrop.is_some() {
            let ground = surveyed::pave(&mut sheet, layout, budget).await;
            houses::found(&mut sheet, layout, budget).await;
            grounds::flood(&mut sheet, layout, budget).await;
            tiers = levels::stack(&mut sheet, layout, &ground, budget).await;
        } else {
            houses::found(&mut sheet, layout, budget).await;
        }
        fields::plough(&mut sheet, generator, &flood, neighbourhoods, budget).await;
        (sheet, flood, tiers)
    }

    /// Which megachunk it is.
    pub fn position(&self) -> MegachunkPos {
        self.at
    }

    /// The column at (x, z), in world coordinates, which are taken to lie in this megachunk.
    #[inline]
    pub fn column(&self, at: IVec2) -> Column {
        let local = at & (CHUNK_SIDE - 1);
        self.columns[slot(at)].get((local.y * CHUNK_SIDE + local.x) as usize)
    }

    pub(crate) fn columns_of(&self, chunk: ChunkPos) -> Arc<Columns> {
        self.columns[slot(chunk.origin())].clone()
    }

    /// The neighbourhood whose site is nearest to the column at (x, z).
    pub fn owner(&self, at: IVec2) -> &Neighbourhood {
        let cell = self.flood.owner(self.at.origin() + (at & (MEGACHUNK_SIDE - 1)));
        self.neighbourhoods.iter().find(|candidate| candidate.cell == cell).unwrap_or(&self.neighbourhoods[0])
    }

    /// The neighbourhoods that reach into it or near it.
    pub fn neighbourhoods(&self) -> impl Iterator<Item = &Neighbourhood> {
        self.neighbourhoods.iter().map(|cell| &**cell)
    }

    /// The streets, roads and trails that reach into it, each once.
    pub fn streets(&self) -> Vec<&Street> {
        let area = crate::space::Convex::new(self.at.bounds().corners().to_vec());
        let reaches_in = |street: &&Street| street.capsules().any(|piece| area.gap_to(piece.axis) < piece.radius);
        let mut streets: Vec<&Street> = self.layout.streets.iter().map(|street| &**street).filter(reaches_in).collect();
        streets.sort_by_key(|street| (street.class, street.id));
        streets
    }

    /// The lots that reach into it.
    pub fn lots(&self) -> impl Iterator<Item = &Lot> {
        self.layout.lots.iter().map(|lot| &**lot).filter(|lot| lot.bounds().touches(self.at.bounds()))
    }

    /// What the street at (x, z) is called, or else the one that the lot there faces, and then its neighbourhood.
    #[doc(hidden)]
    pub fn name_at(&self, point: DVec2) -> Option<String> {
        let (cell, ways) = (self.owner(point.floor().as_ivec2()), || self.layout.streets.iter());
        let lot = self.lots().filter(|lot| lot.contains(point)).last();
        let faced = || lot.and_then(|lot| ways().find(|it| it.id == lot.street));
        let street = ways()
            .find(|it| it.label.name.is_some() && it.bounds().contains(point) && it.distance_to(point) < 0.0)
            .or_else(faced);
        let own = lot.and_then(|lot| lot.label.name.as_deref()).into_iter();
        let names: Vec<&str> =
            own.chain(street.and_then(|it| it.label.name.as_deref())).chain(cell.name.as_deref()).collect();
        (!names.is_empty()).then(|| printable(&names.join(", ")))
    }

    /// Whether a drawing has cleared the ground at (x, z), so that no map says what is there.
    #[doc(hidden)]
    pub fn is_redrawn(&self, point: DVec2) -> bool {
        self.layout.cleared.iter().any(|ground| ground.contains(point))
    }

    /// All that lies in it or near it.
    #[doc(hidden)]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of states that jump flooding goes through: its seeds, then one for each jump.
    pub const FLOOD_PASSES: usize = super::flood::JUMPS.len() + 1;

    /// The site that jump flooding had brought to (x, z) after a pass, if any. Pass 0 holds only the seeds.
    pub fn flooded_site(&self, pass: usize, point: DVec2) -> Option<DVec2> {
        self.flood.known_after(pass, point)
    }

    /// How far a pass of jump flooding looks, in metres; 0 for the seeds.
    #[doc(hidden)]
    pub fn flood_jump(pass: usize) -> i32 {
        pass.checked_sub(1).and_then(|it| super::flood::JUMPS.get(it)).map_or(0, |jump| jump * super::flood::SPACING)
    }

    /// The decks and tunnels in a chunk.
    pub(crate) fn tiers_in(&self, chunk: ChunkPos) -> &[Tier] {
        let from = &self.tiers[self.tiers.partition_point(|tier| tier.chunk() < chunk)..];
        &from[..from.partition_point(|tier| tier.chunk() == chunk)]
    }

    pub(crate) fn surfaces_of(&self, chunk: ChunkPos) -> Option<Arc<Surfaces>> {
        self.surfaces.get(slot(chunk.origin()))?.clone()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.columns.len() * size_of::<Columns>()
            + self.surfaces.iter().flatten().map(|surfaces| surfaces.bytes()).sum::<usize>()
            + size_of_val(&self.plants[..])
            + size_of_val(&self.tiers[..])
            + self.layout.lots.len() * size_of::<Lot>()
    }
}

/// The place of a column's chunk among those of its megachunk.
#[inline]
fn slot(column: IVec2) -> usize {
    let chunk = (column & (MEGACHUNK_SIDE - 1)) / CHUNK_SIDE;
    (chunk.y * (MEGACHUNK_SIDE / CHUNK_SIDE) + chunk.x) as usize
}
