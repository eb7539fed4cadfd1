//! The choices that make one generated building differ from another of its style.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Doorway, Footprint, Palette, Raster, Stairs};
use crate::voxels::Block;

/// A convex building, which its style's file paints.
#[derive(Clone, Debug)]
pub(crate) struct Styled {
    pub(crate) footprint: Footprint,
    pub(crate) doorway: Doorway,
    pub(crate) stairs: Option<Stairs>,
    pub(crate) dress: Dress,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dress {
    pub(crate) palette: Palette,
    pub(crate) wall: Block,
    /// Of the windows above the ground floor.
    pub(crate) rhythm: Rhythm,
    /// For what the style sets off from the wall: corners, piers or the ground floor.
    pub(crate) accent: Option<Block>,
    /// Around the door.
    pub(crate) joinery: Block,
    pub(crate) pitch: Pitch,
    /// Where a chimney or a lift's head stands, across and behind the middle.
    pub(crate) stack: Option<DVec2>,
    /// How far a tower's top storey is set back, and the height of its mast, in metres.
    pub(crate) crown: f64,
    pub(crate) mast: Option<i32>,
}

/// Which columns of a wall are glazed, counted from its middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Rhythm {
    Alternate,
    Spaced,
    Paired,
    Bays,
    Ribbon,
}

/// How a roof rises from its eaves, in half blocks for each block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pitch {
    Low = 1,
    Steep = 2,
}

impl Styled {
    /// Its stairs, or else the place where it has room for some.
    pub(crate) fn stairs_anywhere(&self) -> Option<Stairs> {
        self.stairs.or_else(|| Stairs::find(&self.footprint, &Raster::new(&self.footprint), self.doorway))
    }
}

impl Rhythm {
    /// Whether the column that lies so many from the middle of its wall is glazed.
    #[inline]
    pub(crate) fn glazes(self, from_middle: i32) -> bool {
        match self {
            Self::Alternate => from_middle % 2 == 1,
            Self::Spaced => from_middle % 3 == 1,
            Self::Paired => matches!(from_middle % 4, 1 | 2),
            Self::Bays => from_middle % 3 != 0,
            Self::Ribbon => true,
        }
    }

    /// About what share of a wall's columns that is.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Spaced => 0.33,
            Self::Alternate | Self::Paired => 0.45,
            Self::Bays => 0.66,
            Self::Ribbon => 0.95,
        }
    }
}
