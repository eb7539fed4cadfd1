//! What only Borough's own programs need. Nothing here is promised, nor is any field or method that is hidden from the
//! documentation: they may change or go in any release.

pub use crate::basemap::{Basemap, Found, Location};
pub use crate::city::{Outcome, Step, StepKind};
#[cfg(feature = "import")]
pub use crate::import::{ColumnName, Crs, Edges, Findings, Globe, Import, Imported, Remark};
pub use crate::layout::{
    CrossSection, Ground, GroundKind, Label, Layout, OsmId, Part, PartKind, Place, Prop, PropKind, Roof, RoofShape,
    Structure, WayKind,
};
pub use crate::life::{Actor, Figurine, Life, Sight};
pub use crate::measure::{Balance, Footfall, SunSurvey, Tally};
pub use crate::mesh::{Facet, FacetGroups, LETTER, Role};
pub use crate::model::{Terrain, Tree, Volume};
pub use crate::pipeline::{Order, Rule, Schedule, Span};
pub use crate::replay::{Event, Frame, Frames, Pacing, Reel, Timeline};
pub use crate::scenario::{BasemapName, District, Linked, Mark, Opener, Subject, Viewpoint};
pub use crate::simulation::MAX_FILLED;
pub use crate::space::{Field, MAX_HEIGHT, Region};
pub use crate::sun::{
    Elevation, Exposure, OpenSpace, ShadedBuilding, ShadedSpace, SunBand, SunDay, SunLoss, SunSummary, Sunlight,
    SunlitBuilding,
};
