//! The choices that make one generated building differ from another of its style.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Doorway, Footprint, Material, Palette, Raster, Stairs};

/// A convex building, which its style's file paints.
#[derive(Clone, Debug)]
pub struct Styled {
    pub footprint: Footprint,
    pub doorway: Doorway,
    pub stairs: Option<Stairs>,
    pub dress: Dress,
}

#[derive(Clone, Copy, Debug)]
pub struct Dress {
    pub palette: Palette,
    pub wall: Material,
    /// Of the windows above the ground floor.
    pub rhythm: Rhythm,
    /// For what the style sets off from the wall: corners, piers or the ground floor.
    pub accent: Option<Material>,
    /// Around the door.
    pub joinery: Material,
    pub pitch: Pitch,
    /// Where a chimney or a lift's head stands, across and behind the middle.
    pub stack: Option<DVec2>,
    /// How far a tower's top storey is set back, and the height of its mast, in metres.
    pub crown: f64,
    pub mast: Option<i32>,
}

/// Which columns of a wall are glazed, counted from its middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rhythm {
    Alternate,
    Spaced,
    Paired,
    Bays,
    Ribbon,
}

/// How a roof rises from its eaves, in half blocks for each block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pitch {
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
    pub fn glazes(self, from_middle: i32) -> bool {
        match self {
            Self::Alternate => from_middle % 2 == 1,
            Self::Spaced => from_middle % 3 == 1,
            Self::Paired => matches!(from_middle % 4, 1 | 2),
            Self::Bays => from_middle % 3 != 0,
            Self::Ribbon => true,
        }
    }

    /// About what share of a wall's columns that is.
    pub fn share(self) -> f32 {
        match self {
            Self::Spaced => 0.33,
            Self::Alternate | Self::Paired => 0.45,
            Self::Bays => 0.66,
            Self::Ribbon => 0.95,
        }
    }
}
