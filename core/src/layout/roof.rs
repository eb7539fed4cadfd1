//! A roof as data, which blocks, the far view and exports all read.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::space::stored;
use crate::voxels::{Block, stored_block};

/// The shapes, as OpenStreetMap's `roof:shape` has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoofShape {
    /// Behind a parapet.
    Flat,
    /// Two slopes between gables.
    Gabled,
    /// Slopes on every side.
    Hipped,
    /// Slopes that meet in a point.
    Pyramidal,
    /// One slope.
    Skillion,
    /// Steep, then nearly flat.
    Mansard,
    /// A barrel between gables.
    Round,
    /// Half a ball.
    Dome,
    /// A bulb that ends in a spike.
    Onion,
}

impl RoofShape {
    /// The name that exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Gabled => "gabled",
            Self::Hipped => "hipped",
            Self::Pyramidal => "pyramidal",
            Self::Skillion => "skillion",
            Self::Mansard => "mansard",
            Self::Round => "round",
            Self::Dome => "dome",
            Self::Onion => "onion",
        }
    }
}

/// The roof of one part of a building.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Roof {
    /// Its shape.
    pub shape: RoofShape,
    /// From the eaves to its top, in metres.
    #[serde(with = "stored::length")]
    pub rise: f64,
    /// What covers it.
    #[serde(with = "stored_block")]
    pub material: Block,
    /// About a unit vector: along the ridge, or down the one slope of a skillion.
    #[serde(with = "stored::point")]
    pub(crate) bearing: DVec2,
    /// How far in from the eaves it reaches its top, in metres.
    #[serde(with = "stored::length")]
    pub(crate) run: f64,
    /// The sides of its part that it does not slope down to, by their places in order.
    pub(crate) gables: Vec<u32>,
}

impl Roof {
    /// The share of its rise that it has reached at a share of its run.
    pub(crate) fn profile(&self, run: f64) -> f64 {
        let circle = |run: f64| (run * (2.0 - run)).sqrt();
        match self.shape {
            RoofShape::Flat => 0.0,
            RoofShape::Gabled | RoofShape::Hipped | RoofShape::Pyramidal | RoofShape::Skillion => run,
            RoofShape::Mansard => (2.5 * run).min(0.65 + 0.35 * run),
            RoofShape::Round | RoofShape::Dome => circle(run),
            RoofShape::Onion => (0.65 * circle(run)).max(run * run),
        }
    }

    pub(crate) fn flat(material: Block) -> Self {
        Self { shape: RoofShape::Flat, rise: 0.0, material, bearing: DVec2::X, run: 0.0, gables: Vec::new() }
    }
}
