//! The ground of a town, one square metre at a time: how high it lies once it is graded, what covers it, and what stands
//! on it. The sun and the exports read it as it is, and the world of blocks rounds it.

pub mod barriers;
mod cover;
mod fields;
mod fixture;
mod flood;
mod furnishing;
mod gardens;
mod grade_table;
mod grounds;
mod houses;
mod landscapes;
mod levels;
mod paving;
mod planting;
mod sheet;
mod strips;
mod surfaces;
mod topography;

use std::sync::Arc;

use borough_space::work::{Boxed, Budget};
use borough_space::{Bounds, MegachunkPos, Purpose};
pub use cover::Cover;
pub use fields::Farm;
pub use fixture::{Facing, Fixture};
pub use flood::Flood;
pub use furnishing::bus_stops;
pub use grounds::cover_of;
pub use houses::keep_doorsteps;
pub use levels::{Deck, Tier};
pub use planting::{Flora, Plant, Species};
pub use sheet::{APRON, Draft, PLOUGHED_SLOPE, SIDE, Sheet, topsoil, wild_ground};
pub use topography::Topography;

use crate::city::{Generator, Neighbourhood, Project, assemble};
use crate::layout::Layout;

/// A megachunk, and all that its ground is made from.
pub struct GroundInputs {
    pub at: MegachunkPos,
    pub neighbourhoods: Vec<Arc<Neighbourhood>>,
    pub projects: Vec<Arc<Project>>,
}

/// The ground of one megachunk and its apron.
pub struct GroundTile {
    /// All that lies in it or near it.
    pub layout: Layout,
    pub sheet: Sheet,
    pub flood: Flood,
    /// Its decks and tunnels.
    pub tiers: Vec<Tier>,
}

impl GroundTile {
    /// The ground whose neighbourhoods it reads: a road on a border this far out still shapes its apron.
    pub fn reads(generator: &Generator, at: MegachunkPos) -> Bounds {
        let p = generator.parameters();
        Sheet::bounds_of(at).grown(p.main_section().half_width().max(p.country_road_width) + paving::EARTHWORK_REACH)
    }

    /// It is boxed, since a future is otherwise compiled again by every crate that awaits it.
    #[inline(never)]
    pub fn new<'a>(generator: &'a Generator, inputs: &'a GroundInputs, budget: &'a Budget) -> Boxed<'a, Self> {
        Box::pin(Self::lay_out(generator, inputs, budget))
    }

    async fn lay_out(generator: &Generator, inputs: &GroundInputs, budget: &Budget) -> Self {
        let GroundInputs { at, neighbourhoods, projects } = inputs;
        let near = Sheet::bounds_of(*at).grown(paving::EARTHWORK_REACH);
        let layout = assemble(generator, neighbourhoods, projects, near, near, budget).await;
        let mut sheet = Sheet::wild(generator, *at, budget).await;
        let flood = Flood::new(&generator.cells, &sheet);
        grounds::clear(&mut sheet, &layout, budget).await;
        if generator.land.is_near_a_town(sheet.bounds(), 0.0) {
            grounds::cover_the_plain(&mut sheet, &generator.land, budget).await;
        }
        if let Some(backdrop) = &layout.backdrop {
            grounds::cover(&mut sheet, backdrop, &layout, budget).await;
            grounds::flood_under_bridges(&mut sheet, &layout, budget).await;
        }
        let grades = grade_table::GradeTable::new(&sheet, &layout);
        paving::pave_and_grade(&mut sheet, generator, &layout, &grades, budget).await;
        gardens::lay_out(&mut sheet, &layout, budget).await;
        landscapes::lay_out(&mut sheet, &layout, &grades, budget).await;
        let mut tiers = Vec::new();
        if layout.backdrop.is_some() {
            let ground = paving::pave_the_land(&mut sheet, &layout, &grades, budget).await;
            houses::found(&mut sheet, &layout, budget).await;
            grounds::flood(&mut sheet, &layout, budget).await;
            tiers = levels::stack(&mut sheet, &layout, &ground, budget).await;
        } else {
            houses::found(&mut sheet, &layout, budget).await;
        }
        fields::plough(&mut sheet, generator, &flood, neighbourhoods, budget).await;
        Self { layout, sheet, flood, tiers }
    }

    /// Its trees, bushes and lamps.
    pub async fn plants(&self, generator: &Generator, budget: &Budget) -> Vec<Plant> {
        planting::plant(&self.sheet, generator, &self.layout, budget).await
    }

    /// Adds street furniture to `plants`, and sows flowers on its lawns.
    pub async fn furnish(&mut self, generator: &Generator, plants: &mut Vec<Plant>, budget: &Budget) {
        let rng = generator.rng(Purpose::Fittings);
        furnishing::furnish(&self.sheet, &self.layout, rng, plants, budget).await;
        if !self.layout.lots.is_empty() || self.layout.backdrop.is_some() {
            furnishing::sow(&mut self.sheet, rng, budget).await;
        }
    }
}
