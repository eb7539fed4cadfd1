//! A roof as data, from which its faces and its blocks are made.

use std::sync::Arc;

use borough_space::{Bounds, Region, Segment, stored};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Material, RoofSheet};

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
    /// Two slopes between gables whose tips are hipped.
    HalfHipped,
    /// Steep, then nearly flat, between gables.
    Gambrel,
    /// A long slope and a short one between gables.
    Saltbox,
    /// A row of single slopes.
    Sawtooth,
    /// Slopes that meet in a point over a round outline.
    Cone,
    /// The faces that a survey gives.
    Surveyed,
}

impl RoofShape {
    /// Every shape that can be asked for.
    pub const ALL: &[Self] = &[
        Self::Flat,
        Self::Gabled,
        Self::Hipped,
        Self::Pyramidal,
        Self::Skillion,
        Self::Mansard,
        Self::Round,
        Self::Dome,
        Self::Onion,
        Self::HalfHipped,
        Self::Gambrel,
        Self::Saltbox,
        Self::Sawtooth,
        Self::Cone,
    ];

    /// Whether it has a ridge between two gables.
    pub fn has_gables(self) -> bool {
        matches!(self, Self::Gabled | Self::Round | Self::HalfHipped | Self::Gambrel | Self::Saltbox)
    }

    /// Whether it ends in a point.
    pub fn is_pointed(self) -> bool {
        matches!(self, Self::Pyramidal | Self::Cone | Self::Dome | Self::Onion)
    }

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
            Self::HalfHipped => "half-hipped",
            Self::Gambrel => "gambrel",
            Self::Saltbox => "saltbox",
            Self::Sawtooth => "sawtooth",
            Self::Cone => "cone",
            Self::Surveyed => "surveyed",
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
    pub material: Material,
    /// About a unit vector: along the ridge, or down the one slope of a skillion.
    #[serde(with = "stored::point")]
    pub bearing: DVec2,
    /// How far in from the eaves it reaches its top, in metres. That is the width of one tooth of a sawtooth.
    #[serde(with = "stored::length")]
    pub run: f64,
    /// The sides of its part that it does not slope down to, by their places in order.
    pub gables: Vec<u32>,
    /// The faces of a surveyed roof.
    #[serde(skip)]
    pub sheets: Option<Arc<Vec<RoofSheet>>>,
}

impl Roof {
    /// The share of its run at which a mansard turns from steep to nearly flat.
    pub const KNEE: f64 = 0.65 / 2.15;

    /// The share of its rise that it has reached at a share of its run.
    pub fn profile(&self, run: f64) -> f64 {
        let circle = |run: f64| (run * (2.0 - run)).sqrt();
        match self.shape {
            RoofShape::Flat => 0.0,

            RoofShape::Mansard | RoofShape::Gambrel => (2.5 * run).min(0.65 + 0.35 * run),
            RoofShape::Round | RoofShape::Dome => circle(run),
            RoofShape::Onion => (0.65 * circle(run)).max(run * run),
            _ => run,
        }
    }

    /// How it lies over `ground`, as far as that is within `bounds`.
    pub fn slopes(&self, ground: &Region, bounds: Bounds) -> Slopes<'_> {
        let near = bounds.grown(self.run);
        let is_pitched = self.shape != RoofShape::Flat;
        let is_eaves =
            |(side, place): &(Segment, u32)| is_pitched && side.bounds().touches(near) && !self.gables.contains(place);
        Slopes {
            roof: self,
            eaves: ground.sides().zip(0..).filter(is_eaves).map(|(side, _)| side).collect(),
            lowest: self.lowest_edge(ground),
        }
    }

    /// How far along its bearing a single slope over `ground` ends.
    pub fn lowest_edge(&self, ground: &Region) -> f64 {
        ground.outline().iter().map(|corner| corner.dot(self.bearing)).fold(f64::MIN, f64::max)
    }

    pub fn flat(material: Material) -> Self {
        Self {
            shape: RoofShape::Flat,
            rise: 0.0,
            material,
            bearing: DVec2::X,
            run: 0.0,
            gables: Vec::new(),
            sheets: None,
        }
    }
}

/// A roof over its ground, as blocks have it. It rises with the distance from its eaves, which suits any outline.
pub struct Slopes<'a> {
    roof: &'a Roof,
    eaves: Vec<Segment>,
    /// How far along its bearing a skillion ends.
    lowest: f64,
}

impl Slopes<'_> {
    /// How far (x, z) lies along the roof's run, from 0 to 1.
    pub fn share_at(&self, point: DVec2) -> f64 {
        if let Some(sheets) = &self.roof.sheets {
            let height = sheets.iter().filter_map(|sheet| sheet.height_at(point)).fold(0.0, f64::max);
            return (height / self.roof.rise).min(1.0);
        }
        let squares = self.eaves.iter().map(|side| side.nearest(point).distance_squared(point));
        let run = match self.roof.shape {
            RoofShape::Skillion => self.lowest - point.dot(self.roof.bearing),
            RoofShape::Sawtooth => (self.lowest - point.dot(self.roof.bearing)) % self.roof.run.max(1.0),
            _ => squares.fold(f64::MAX, f64::min).sqrt(),
        };
        (run / self.roof.run.max(0.5)).clamp(0.0, 1.0)
    }
}
