//! A town as plain data: streets, lots, buildings, ground and points.
//!
//! The generator and a basemap each fill a [`Layout`]. Plans, the far view, figures, audits and exports read only that,
//! and choose what to do by what a thing is, never by where it came from.

mod access;
mod building;
mod dress;
mod ground;
mod label;
mod lot;
mod palette;
mod purpose;
mod roof;
mod street;

use std::sync::Arc;

pub(crate) use access::{Doorway, Footprint, Raster, Role, Stairs, least_depths};
pub use building::{Building, Part, Style};
pub(crate) use building::{Fabric, STOREY};
pub(crate) use dress::{Dress, Pitch, Rhythm, Styled};
pub(crate) use ground::{Prop, PropKind};
pub use label::{Label, OsmId};
pub use lot::Lot;
pub(crate) use lot::{Garden, Pond};
pub(crate) use palette::Palette;
pub use purpose::Use;
pub use roof::{Roof, RoofShape};
pub(crate) use street::{End, Grade, LIFT_SPACING, Meeting, Profile, millimetres, position_id};
pub use street::{Street, StreetClass, Structure};

/// All that lies in or near some ground.
#[derive(Clone, Default)]
pub struct Layout {
    /// Each once.
    pub streets: Vec<Arc<Street>>,
    /// Parks, squares, and the ground of each building. Where two overlap, the later one wins.
    pub lots: Vec<Arc<Lot>>,
    pub(crate) props: Vec<Prop>,
}

impl Layout {
    /// Each building, with its lot.
    pub fn buildings(&self) -> impl Iterator<Item = (&Lot, &Building)> {
        self.lots.iter().filter_map(|lot| Some((&**lot, lot.building.as_ref()?)))
    }

    /// How many things it holds.
    pub(crate) fn len(&self) -> usize {
        self.streets.len() + self.lots.len() + self.props.len()
    }
}
