//! How high a street lies.

use std::sync::Arc;

use borough_space::{Convex, Lattice, lerp, stored};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// One field of street heights for a whole city. Every street, pavement and doorstep reads it, so they meet wherever
/// they touch.
#[derive(Debug, PartialEq)]
pub struct Grade(pub Lattice<f32>);

impl Grade {
    #[inline]
    pub fn at(&self, point: DVec2) -> f64 {
        self.0.at(point, |&height| height.into())
    }
}

/// What a street rests on, and how far it is lifted above that. By default it lies on the land.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// If it has any, it rests on their grade and not on the land.
    pub earthworks: Option<Earthworks>,
    /// Its steps, ramps, decks and tunnels, in order along it.
    pub levels: Vec<Level>,
    /// Without earthworks, how it crosses the water that it meets.
    pub causeway: Option<Causeway>,
}

/// The cuts, banks and bridges that bring the land to a grade.
#[derive(Clone, Debug, PartialEq)]
pub struct Earthworks {
    pub grade: Arc<Grade>,
    pub limit: EarthworkLimit,
}

/// The ground beyond which a street's earthworks change nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum EarthworkLimit {
    None,
    /// So that a district cannot change the cell next door.
    Cell(Arc<Convex>),
    /// So that a drawing cannot change the town around it.
    ClearedGround,
}

/// A way is never lower than `lowest`, and stops where the land is under `deepest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Causeway {
    pub lowest: f64,
    pub deepest: f64,
}

impl Profile {
    pub(crate) fn graded(grade: &Arc<Grade>, limit: EarthworkLimit) -> Self {
        Self { earthworks: Some(Earthworks { grade: grade.clone(), limit }), ..Self::default() }
    }

    /// Whether it makes its own bridges wherever it needs them. Any other street says where it is one.
    pub fn bridges_by_itself(&self) -> bool {
        self.earthworks.is_some() || self.causeway.is_some()
    }

    /// How far above what it rests on it lies, so many metres along the whole street.
    #[inline]
    pub(crate) fn lift_at(&self, along: f64) -> f64 {
        Level::among(&self.levels, along).map_or(0.0, |level| level.lift)
    }
}

/// The height of a street at one place along it, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    #[serde(with = "stored::length")]
    pub along: f64,
    #[serde(with = "stored::length")]
    pub height: f64,
    /// Above the grade, or else the land.
    #[serde(with = "stored::length")]
    pub lift: f64,
}

impl Level {
    /// Between the two of `levels` that lie around `along`. `None` if there are none.
    #[inline]
    pub fn among(levels: &[Self], along: f64) -> Option<Self> {
        let next = levels.partition_point(|level| level.along <= along).min(levels.len().checked_sub(1)?);
        let from = levels[next.saturating_sub(1)];
        let to = levels[next];
        let share = ((along - from.along) / (to.along - from.along).max(0.01)).clamp(0.0, 1.0);
        Some(Self { along, height: lerp(from.height, to.height, share), lift: lerp(from.lift, to.lift, share) })
    }
}
