//! A town as plain data: streets, lots, buildings, ground and points.
//!
//! The generator and a basemap each fill a [`Layout`]. Plans, the far view, figures, audits and exports read only that,
//! and choose what to do by what a thing is, never by where it came from.

mod access;
mod building;
mod clearing;
mod cross_section;
mod dress;
mod facade;
mod ground;
mod label;
mod landscape;
mod lot;
mod massing;
mod palette;
mod part;
mod pieces;
mod purpose;
mod roof;
mod stairwell;
mod street;
mod street_class;
mod way_kind;

use std::sync::Arc;

pub(crate) use access::{Doorway, Footprint, Raster, Role, Stairs, least_depths};
pub use building::Building;
pub(crate) use building::Construction;
pub use cross_section::CrossSection;
pub(crate) use dress::{Dress, Pitch, Rhythm, Styled};
pub use facade::Style;
pub(crate) use facade::{Facade, Lights, stored_style};
pub(crate) use ground::Backdrop;
pub use ground::{Ground, GroundKind, Place, Prop, PropKind};
pub use label::{Label, OsmId};
pub(crate) use landscape::{Landscape, Landscaping, Patch, Pond};
pub use lot::Lot;
pub(crate) use lot::{Garden, Setting};
pub(crate) use massing::{Massed, Massing, Opening, Spiral, Stack};
pub(crate) use palette::Palette;
pub(crate) use part::STOREY;
pub use part::{Part, PartKind};
pub use purpose::Use;
pub(crate) use purpose::stored_use;
pub(crate) use roof::Slopes;
pub use roof::{Roof, RoofShape};
pub(crate) use stairwell::{Rooms, find_stairs};
pub(crate) use street::{End, Grade, LIFT_SPACING, Level, Meeting, Profile, millimetres, position_id};
pub use street::{Street, Structure};
pub use street_class::StreetClass;
pub use way_kind::WayKind;

use crate::space::Region;
use crate::work::Budget;

/// All that lies in or near some ground.
#[derive(Clone, Default)]
pub struct Layout {
    /// Each once.
    pub streets: Vec<Arc<Street>>,
    /// Parks, squares, and the ground of each building. Where two overlap, the later one wins.
    pub lots: Vec<Arc<Lot>>,
    /// Railways, tramways and streams.
    pub lines: Vec<Arc<Street>>,
    /// What covers the ground, the largest first. Where two overlap, the later one wins.
    pub grounds: Vec<Arc<Ground>>,
    /// Shops, schools, clinics and stops that need not fill a building.
    pub places: Vec<Arc<Place>>,
    /// Trees and lamps.
    pub props: Vec<Prop>,
    pub(crate) backdrop: Option<Arc<Backdrop>>,
    /// The ground that a drawing has taken. No backdrop, dry ground or field covers it, and drawn streets shape no other.
    pub(crate) cleared: Vec<Arc<Region>>,
}

impl Layout {
    /// Drops it in slices.
    pub(crate) async fn free(self, budget: &Budget) {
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
