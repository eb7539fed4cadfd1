//! What only Borough's own programs need. Nothing here is promised: it may change or go in any release.

pub use crate::layout::{Label, Layout, OsmId, Part, Roof, RoofShape, Structure};
pub use crate::space::{MAX_HEIGHT, Region};
