//! What a street runs on, over or through.

use serde::{Deserialize, Serialize};

/// What a street runs on, over or through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    /// The ground, a ramp or a cutting.
    #[default]
    Ground,
    /// A deck.
    Bridge,
    /// Under the ground.
    Tunnel,
    /// On the ground, through a building.
    Passage,
}

impl Structure {
    pub fn is_off_the_ground(self) -> bool {
        matches!(self, Self::Bridge | Self::Tunnel)
    }

    /// The name that exports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Bridge => "bridge",
            Self::Tunnel => "tunnel",
            Self::Passage => "passage",
        }
    }
}
