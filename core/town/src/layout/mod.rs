//! A town as plain data: streets, lots, buildings, ground and points.
//!
//! The generator and a basemap each fill a [`Layout`]. Plans, the far view, figures, audits and exports read only that,
//! and choose what to do by what a thing is, never by where it came from.

mod access;
mod building;
mod clearing;
mod colours;
mod cross_section;
mod dress;
mod facade;
mod ground;
mod housing;
mod label;
mod landscape;
mod lot;
mod massing;
mod material;
mod model;
mod palette;
mod part;
mod permission;
mod profile;
mod purpose;
mod roof;
mod roof_sheet;
mod stairwell;
mod street;
mod street_class;
mod turn_ban;
mod way_kind;

use std::sync::Arc;

pub use access::{Doorway, Footprint, Raster, Role};
pub(crate) use access::{Stairs, least_depths};
use borough_space::Region;
use borough_space::work::Budget;
pub use building::{Building, Construction};
pub use colours::Colours;
pub(crate) use colours::a_shade_of;
pub use cross_section::CrossSection;
pub(crate) use dress::Pitch;
pub use dress::{Dress, Rhythm, Styled};
pub(crate) use facade::stored_style;
pub use facade::{Facade, Lights, Style};
pub use ground::{Backdrop, Fence, FenceKind, Ground, GroundKind, Place, Prop, PropKind};
pub use housing::{HomeType, Housing};
pub use label::{Label, OsmId};
pub(crate) use landscape::{Landscape, Pond};
pub use landscape::{Landscaping, Patch};
pub use lot::{Change, ChangeKind, Garden, Lot, Setting};
pub use massing::{Massed, Massing, Occupants, Stack};
pub(crate) use massing::{Opening, Spiral};
pub use material::Material;
#[cfg(feature = "import")]
pub(crate) use model::Mesh;
pub use model::{BuiltModel, Model, PlacedModel};
pub use palette::Palette;
pub use part::{Part, PartKind, STOREY};
pub use permission::{Access, Permission};
pub use profile::{Causeway, EarthworkLimit, Earthworks, Grade, Level, Profile};
pub use purpose::Use;
pub(crate) use purpose::stored_use;
pub use roof::{Roof, RoofShape, Slopes};
pub use roof_sheet::RoofSheet;
pub use stairwell::Rooms;
pub(crate) use stairwell::find_stairs;
pub(crate) use street::Meeting;
pub use street::{End, Street, Structure, millimetres, position_id};
pub use street_class::StreetClass;
pub use turn_ban::{TurnBan, Via};
pub use way_kind::WayKind;

/// All that lies in or near some ground.
#[derive(Clone, Default)]
pub struct Layout {
    /// Each once.
    pub streets: Vec<Arc<Street>>,
    /// Parks, squares, and the ground of each building. Where two overlap, the later one wins.
    pub lots: Vec<Arc<Lot>>,
    /// Railways, tramways and streams.
    pub lines: Vec<Arc<Street>>,
    /// Ways through stations and arcades, and on other floors than the street's. Walks use them, but they are not built.
    pub indoors: Vec<Arc<Street>>,
    /// Mapped fences, walls and hedges.
    pub fences: Vec<Arc<Fence>>,
    /// What covers the ground, the largest first. Where two overlap, the later one wins.
    pub grounds: Vec<Arc<Ground>>,
    /// Shops, schools, clinics and stops that need not fill a building.
    pub places: Vec<Arc<Place>>,
    /// Trees, lamps, benches, fountains and monuments.
    pub props: Vec<Prop>,
    pub backdrop: Option<Arc<Backdrop>>,
    /// The ground that a drawing has taken. No backdrop, dry ground or field covers it, and drawn streets shape no other.
    pub cleared: Vec<Arc<Region>>,
}

impl Layout {
    /// Drops it in slices.
    pub async fn free(self, budget: &Budget) {
        budget.free(self.lots, 300).await;
        budget.free(self.streets, 100).await;
    }

    /// The ground between the kerbs of its streets for vehicles, tunnels aside.
    pub fn carriageways(&self) -> Vec<Region> {
        let driven = self.streets.iter().filter(|it| it.class.is_for_vehicles() && it.structure != Structure::Tunnel);
        let rings: Vec<_> = driven.flat_map(|it| Street { pavement: 0.0, ..Street::clone(it) }.outlines()).collect();
        Region::union(rings.iter().map(Vec::as_slice))
    }

    /// Each building, with its lot.
    pub fn buildings(&self) -> impl Iterator<Item = (&Lot, &Building)> {
        self.lots.iter().filter_map(|lot| Some((&**lot, lot.building.as_ref()?)))
    }
}
