//! The quality presets.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum Quality {
    /// No shadows and no smoothing of edges, for software adapters
    Low,
    /// Three shadow cascades and smooth edges
    Medium,
    /// Four finer cascades, and lamp light twice as far
    High,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }

    pub(super) fn samples(self) -> u32 {
        [1, 4, 4][self as usize]
    }

    pub(super) fn anisotropy(self) -> u16 {
        [1, 4, 16][self as usize]
    }

    /// The number of shadow maps, and the texels along the side of each.
    pub(super) fn cascades(self) -> (usize, u32) {
        [(0, 1), (3, 1024), (4, 2048)][self as usize]
    }

    pub(super) fn sky_side(self) -> u32 {
        [512, 1024, 2048][self as usize]
    }

    /// Metres within which the ground is smooth and every fitting is drawn.
    pub fn fine_reach(self) -> f64 {
        [56.0, 112.0, 176.0][self as usize]
    }

    /// Chunks each way from the middle one that have light. One less than a power of two, so that the volume wraps.
    pub fn light_reach(self) -> i32 {
        [3, 3, 7][self as usize]
    }
}
