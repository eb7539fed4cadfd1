//! A building as small data.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Roof, Styled};
use crate::space::{BlockPos, Bounds, Region, stored};
use crate::voxels::{Block, stored_block};

/// The least metres from one floor to the next: a slab and 2.5 m of room.
pub(crate) const STOREY: i32 = 3;

/// What a building looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Style {
    /// Detached, square to the block grid, under a pitched roof.
    Cottage,
    /// Detached, square to the block grid, taller and flat-roofed.
    Villa,
    /// A town house in a row.
    Terrace,
    /// A shop front with flats above.
    Shop,
    /// Four wings around a court.
    Courtyard,
    /// A high block that stands free.
    Tower,
    /// A school, clinic or town hall.
    Hall,
}

impl Style {
    /// The name that exports use.
    pub fn name(self) -> &'static str {
        ["cottage", "villa", "terrace", "shop", "courtyard", "tower", "hall"][self as usize]
    }

    /// Whether it stands in a garden of its own.
    pub(crate) fn is_detached(self) -> bool {
        matches!(self, Self::Cottage | Self::Villa)
    }
}

/// A building that can be entered and climbed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Building {
    /// The same in every run of one scenario.
    pub id: u64,
    /// What it looks like.
    pub style: Style,
    /// How many floors it has, the ground floor included.
    pub floors: i32,
    /// The block that the feet occupy in the doorway. It holds the ground floor's slab.
    pub door: BlockPos,
    /// The ground that it covers.
    #[doc(hidden)]
    pub shape: Region,
    /// Its volumes.
    #[doc(hidden)]
    pub parts: Vec<Part>,
    pub(crate) fabric: Fabric,
}

/// One volume of a building. Its heights are in metres above the ground floor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Its ground, unless that is the whole building's.
    pub shape: Option<Region>,
    /// Where it starts.
    #[serde(with = "stored::length")]
    pub base: f64,
    /// Where its roof starts.
    #[serde(with = "stored::length")]
    pub eaves: f64,
    /// The floors between the two.
    pub floors: i32,
    /// What its walls are made of.
    #[serde(with = "stored_block")]
    pub wall: Block,
    /// What covers it.
    pub roof: Roof,
}

impl Part {
    /// The top of its roof.
    pub fn top(&self) -> f64 {
        self.eaves + self.roof.rise
    }
}

/// How a building becomes blocks.
#[derive(Clone, Debug)]
pub(crate) enum Fabric {
    Styled(Styled),
}

impl Building {
    pub(crate) fn styled(id: u64, style: Style, floors: i32, door: BlockPos, roof: Roof, styled: Styled) -> Self {
        let rings = std::iter::once(&styled.footprint.shape).chain(&styled.footprint.court);
        let shape = Region::new([rings.map(|ring| ring.corners().to_vec())]);
        let eaves = (floors * STOREY).into();
        let parts = vec![Part { shape: None, base: 0.0, eaves, floors, wall: styled.dress.wall, roof }];
        Self { id, style, floors, door, shape, parts, fabric: Fabric::Styled(styled) }
    }

    /// The corners of its outer walls, as (x, z).
    pub fn outline(&self) -> &[DVec2] {
        self.shape.outline()
    }

    /// The corners of its open court, if it has one.
    pub fn court(&self) -> Option<&[DVec2]> {
        self.shape.first_hole()
    }

    /// The rectangle around it.
    pub fn bounds(&self) -> Bounds {
        self.shape.bounds()
    }

    /// Whether (x, z) lies under its roof.
    pub fn contains(&self, point: DVec2) -> bool {
        self.shape.contains(point)
    }

    /// The ground that it covers, in m².
    pub fn area(&self) -> f64 {
        self.shape.area()
    }

    /// From the ground floor to the eaves, in metres.
    pub fn height(&self) -> f64 {
        self.parts.iter().map(|part| part.eaves).fold(0.0, f64::max)
    }

    /// The height of the feet on a floor, counted from 0.
    pub fn floor_height(&self, floor: i32) -> f64 {
        f64::from(self.door.y + floor * STOREY) + 0.5
    }

    /// The ground of one of its parts.
    #[doc(hidden)]
    pub fn ground_of<'a>(&'a self, part: &'a Part) -> &'a Region {
        part.shape.as_ref().unwrap_or(&self.shape)
    }

    /// A height that none of its blocks reaches.
    pub(crate) fn summit(&self) -> i32 {
        /// Metres above the eaves for a roof, crown or spire.
        const ROOF_ROOM: i32 = 16;
        self.door.y + self.floors * STOREY + ROOF_ROOM
    }

    /// The middle of the column outside its door.
    pub(crate) fn doorstep(&self) -> DVec2 {
        let Fabric::Styled(Styled { doorway, .. }) = &self.fabric;
        doorway.outside.as_dvec2() + 0.5
    }

    pub(crate) fn as_styled(&self) -> Option<&Styled> {
        let Fabric::Styled(styled) = &self.fabric;
        Some(styled)
    }
}
