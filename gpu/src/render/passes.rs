//! The list of passes.

use super::Quality;

/// One part of a frame. Each but the last adds to an image of linear light that has no upper limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    /// Leaves out what near walls hide.
    Culling,
    /// Draws the shadow maps that are due.
    Shadows,
    /// Draws all that is opaque. The lowest quality lights it at once, and the others store each pixel's surface.
    Surfaces,
    Sunlight,
    /// Finds how much sky the surfaces take from each other, and how much light they give back.
    Ambient,
    /// Puts the picture together, with what glass and water mirror of it.
    Reflections,
    Haze,
    Sky,
    /// Blends water and glass over the picture.
    Translucent,
    Antialiasing,
    Bloom,
    Exposure,
    /// Turns light into the colours of a screen.
    Tone,
}

impl Pass {
    /// In their order, with their names.
    pub const ALL: [(Self, &str); 13] = [
        (Self::Culling, "culling"),
        (Self::Shadows, "shadows"),
        (Self::Surfaces, "surfaces"),
        (Self::Sunlight, "sunlight"),
        (Self::Ambient, "ambient"),
        (Self::Reflections, "reflections"),
        (Self::Haze, "haze"),
        (Self::Sky, "sky"),
        (Self::Translucent, "translucent"),
        (Self::Antialiasing, "antialiasing"),
        (Self::Bloom, "bloom"),
        (Self::Exposure, "exposure"),
        (Self::Tone, "tone"),
    ];
}

/// Some of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Passes(pub(super) u32);

impl Passes {
    /// Those that a quality has.
    pub fn of(quality: Quality) -> Self {
        let costly = [Pass::Shadows, Pass::Ambient, Pass::Reflections, Pass::Antialiasing, Pass::Bloom];
        Pass::ALL
            .into_iter()
            .map(|(pass, _)| pass)
            .filter(|pass| quality != Quality::Low || !costly.contains(pass))
            .collect()
    }

    pub fn has(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 == 1
    }

    pub fn set(&mut self, pass: Pass, is_in: bool) {
        self.0 = self.0 & !(1 << pass as u32) | u32::from(is_in) << pass as u32;
    }

    pub(super) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl FromIterator<Pass> for Passes {
    fn from_iter<T: IntoIterator<Item = Pass>>(passes: T) -> Self {
        Self(passes.into_iter().fold(0, |bits, pass| bits | 1 << pass as u32))
    }
}
