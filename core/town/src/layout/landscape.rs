//! How the open ground of a lot of any shape is laid out.

use std::sync::Arc;

use borough_space::{Rectangle, Region, Segment};
use glam::DVec2;

use super::{Grade, GroundKind};

/// All of it ends at the lot's edge.
#[derive(Clone, Debug)]
pub struct Landscape {
    /// What people would call it, if it has no building.
    pub kind: Option<&'static str>,
    /// Wherever no patch lies.
    pub surface: Landscaping,
    /// What the pattern of that surface is square to, and centred on.
    pub frame: Rectangle,
    pub grade: Arc<Grade>,
    /// Each over those before it.
    pub patches: Vec<Patch>,
    /// The middles of its paths.
    pub walks: Vec<Segment>,
    pub(crate) hedges: Vec<Segment>,
    pub pond: Option<Pond>,
    /// Cars that its garages hold.
    pub garages: u8,
}

impl Landscape {
    /// Each that [`Landscape::kind`] may be.
    pub const KINDS: [&str; 13] = [
        "park",
        "green",
        "garden",
        "playground",
        "pitch",
        "wood",
        "square",
        "market",
        "pavement",
        "quay",
        "promenade",
        "court",
        "allotments",
    ];

    pub fn new(surface: Landscaping, frame: Rectangle, grade: &Arc<Grade>) -> Self {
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

    pub fn lay(&mut self, surface: Landscaping, frame: Rectangle) {
        self.patches.push(Patch { surface, frame, shape: (&frame.outline()).into() });
    }
}

#[derive(Clone, Debug)]
pub struct Patch {
    pub surface: Landscaping,
    pub frame: Rectangle,
    pub shape: Region,
}

/// What covers some open ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landscaping {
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
    pub fn is_graded(self) -> bool {
        !matches!(self, Self::Lawn | Self::Wood | Self::Allotments | Self::Gravel | Self::FlowerBeds)
    }

    /// The nearest that a map would have.
    pub fn kind(self) -> GroundKind {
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
pub struct Pond {
    pub centre: DVec2,
    pub radius: f64,
    /// The height of its surface.
    pub level: i32,
}
