//! The quality presets.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum Quality {
    /// No shadows, no reflections of the town and no smoothing of edges, for software adapters
    Low,
    /// Every pass, with three shadow cascades
    Medium,
    /// Four finer cascades, and lamp light twice as far
    High,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    /// For each pixel of a still picture, unless another number is asked for.
    pub(super) fn samples(self) -> u32 {
        match self {
            Self::Low => 1,
            Self::Medium => 4,
            Self::High => 4,
        }
    }

    pub(super) fn anisotropy(self) -> u16 {
        match self {
            Self::Low => 1,
            Self::Medium => 4,
            Self::High => 16,
        }
    }

    /// The number of shadow maps, and the texels along the side of each.
    pub(super) fn cascades(self) -> (usize, u32) {
        match self {
            Self::Low => (0, 1),
            Self::Medium => (3, 1024),
            Self::High => (4, 2048),
        }
    }

    /// Where a block is under so many pixels across, its corners are not shaded one by one.
    pub(super) fn least_shaded(self) -> f32 {
        match self {
            Self::Low => 6.0,
            Self::Medium => 4.0,
            Self::High => 4.0,
        }
    }

    /// Metres within which the ground is smooth and every fitting is drawn.
    pub fn fine_reach(self) -> f64 {
        match self {
            Self::Low => 56.0,
            Self::Medium => 112.0,
            Self::High => 176.0,
        }
    }

    /// Metres within which people and vehicles are drawn.
    pub fn life_reach(self) -> f64 {
        match self {
            Self::Low => 110.0,
            Self::Medium => 200.0,
            Self::High => 300.0,
        }
    }

    /// Chunks each way from the middle one that have light. One less than a power of two, so that the volume wraps.
    pub fn light_reach(self) -> i32 {
        match self {
            Self::Low => 3,
            Self::Medium => 3,
            Self::High => 7,
        }
    }
}
