//! One column of a plan.

use crate::land::Biome;
use crate::voxels::Block;

/// What the ground of a column is used for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cover {
    /// Nothing.
    #[default]
    Wild,
    /// Sea, lake, river or pond.
    Water,
    /// Crops.
    Field,
    /// A trail.
    Trail,
    /// A street or road, between its kerbs.
    Carriageway,
    /// A street's pavement.
    Pavement,
    /// A footpath, or the path to a door.
    Path,
    /// The unbuilt part of a lot.
    Garden,
    /// A forecourt or square.
    Paved,
    /// A park.
    Park,
    /// A building.
    Building,
    /// A real town's open ground, of which the map says nothing more than that it is green.
    Yard,
    /// A real wood.
    Wood,
    /// A railway.
    Rail,
}

impl Cover {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wild => "wild",
            Self::Water => "water",
            Self::Field => "field",
            Self::Trail => "trail",
            Self::Carriageway => "carriageway",
            Self::Pavement => "pavement",
            Self::Path => "path",
            Self::Garden => "garden",
            Self::Paved => "paved",
            Self::Park => "park",
            Self::Building => "building",
            Self::Yard => "yard",
            Self::Wood => "wood",
            Self::Rail => "rail",
        }
    }

    /// Whether it is made for getting somewhere, so that nothing may stand or hang in the way.
    pub fn is_route(self) -> bool {
        matches!(self, Self::Trail | Self::Carriageway | Self::Pavement | Self::Path)
    }
}

/// The ground at one (x, z), before trees and buildings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// What it is used for.
    pub cover: Cover,
    /// Its climate.
    pub biome: Biome,
    /// The material on top: of the bridge, if there is one.
    pub surface: Block,
    pub(crate) subsoil: Block,
    /// A hedge, crop or parapet that stands one metre high on the surface, or a fitting.
    pub(crate) topper: Block,
    /// The top of the solid ground, in half blocks.
    pub(crate) ground: u16,
    /// The top of a bridge, in half blocks, or 0.
    pub(crate) deck: u16,
    /// The top of the water, in blocks, or 0.
    pub(crate) water: u16,
    /// An index into the plan's sites.
    pub(super) owner: u8,
}

impl Column {
    /// The height at which one stands: on the bridge, on the ground, or on the bed of the water.
    pub fn height(self) -> f64 {
        f64::from(self.top()) / 2.0
    }

    /// Whether it is carried on a bridge.
    pub fn is_bridge(self) -> bool {
        self.deck > 0
    }

    /// [`Column::height`] in half blocks.
    pub(crate) fn top(self) -> i32 {
        self.ground.max(self.deck).into()
    }
}
