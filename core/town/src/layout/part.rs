//! One volume of a building.

use borough_space::{Region, stored};
use serde::{Deserialize, Serialize};

use super::{Colours, Material, OsmId, Roof};

/// The least metres from one floor to the next: a slab and 2.5 m of room.
pub const STOREY: i32 = 3;

/// One volume of a building. Its heights are in metres above the ground floor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// How it came to be.
    pub kind: PartKind,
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
    pub wall: Material,
    /// What covers it.
    pub roof: Roof,
    #[serde(skip)]
    pub colours: Colours,
}

impl Part {
    /// The top of its roof.
    pub fn top(&self) -> f64 {
        self.eaves + self.roof.rise
    }
}

/// How a part came to be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartKind {
    /// The building itself, or what its mapped parts leave of it.
    Body,
    /// The map has it.
    Mapped(Option<OsmId>),
    /// It was added for the looks, as a church's tower is, and counts in no figure.
    Ornament,
}
