//! How the open ground of a lot of any shape is laid out.

use std::sync::Arc;

use glam::DVec2;

use super::{Grade, GroundKind};
use crate::space::{Rectangle, Region, Segment};

/// All of it ends at the lot's edge.
#[derive(Clone, Debug)]
pub(crate) struct Landscape {
    /// What people would call it, if it has no building.
    pub(crate) kind: Option<&'static str>,
    /// Wherever no patch lies.
    pub(crate) surface: Landscaping,
    /// What the pattern of that surface is square to, and centred on.
    pub(crate) frame: Rectangle,
    pub(crate) grade: Arc<Grade>,
    /// Each over those before it.
    pub(crate) patches: Vec<Patch>,
    /// The middles of its paths.
    pub(crate) walks: Vec<Segment>,
    pub(crate) hedges: Vec<Segment>,
    pub(crate) pond: Option<Pond>,
    /// Cars that its garages hold.
    pub(crate) garages: u8,
}

impl Landscape {
    pub(crate) fn new(surface: Landscaping, frame: Rectangle, grade: &Arc<Grade>) -> Self {
        Self {
            kind: None,
            surface,
            frame,
            grade: grade.clone(),
            patches: Vec::new(),
            walks: Vec::new(),
            hedges: Vec::new(),
            pond: None,
            garages: 0,
        }
    }

    pub(crate) fn lay(&mut self, surface: Landscaping, frame: Rectangle) {
        self.patches.push(Patch { surface, frame, shape: (&frame.outline()).into() });
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub(crate) surface: Landscaping,
    pub(crate) frame: Rectangle,
    pub(crate) shape: Region,
}

/// What covers some open ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Landscaping {
    /// Private, with a few trees.
    Garden,
    /// Private and paved.
    Yard,
    CarPark,
    /// A park's grass and trees.
    Lawn,
    Wood,
    FlowerBeds,
    Allotments,
    Pitch,
    Playground,
    Gravel,
    /// Public, like the pavement that it widens.
    Pavement,
    /// Public, and paved in a pattern.
    Square,
    Fountain,
    /// Public, and walled where it meets the water.
    Quay,
}

impl Landscaping {
    /// Whether it is brought to the height of the streets. The others follow the land.
    pub(crate) fn is_graded(self) -> bool {
        !matches!(self, Self::Lawn | Self::Wood | Self::Allotments | Self::Gravel | Self::FlowerBeds)
    }

    /// The nearest that a map would have.
    pub(crate) fn kind(self) -> GroundKind {
        match self {
            Self::Garden | Self::FlowerBeds => GroundKind::Garden,
            Self::Lawn => GroundKind::Park,
            Self::Wood => GroundKind::Wood,
            Self::Allotments => GroundKind::Field,
            Self::Pitch => GroundKind::Pitch,
            Self::Playground => GroundKind::Sand,
            Self::CarPark => GroundKind::CarPark,
            Self::Gravel => GroundKind::Works,
            Self::Yard | Self::Pavement | Self::Square | Self::Fountain | Self::Quay => GroundKind::Square,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pond {
    pub(crate) centre: DVec2,
    pub(crate) radius: f64,
    /// The height of its surface.
    pub(crate) level: i32,
}
