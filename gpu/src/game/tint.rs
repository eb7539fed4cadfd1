//! The pixels of an overlay on the ground.

use borough_core::Bounds;

/// The overlay's alpha, and the same in sRGB, which its colours are multiplied by.
const OPACITY: (u8, u16) = (205, 231);

/// The ground that an overlay covers, and its pixels.
pub(super) type Painted = (Bounds, Vec<[u8; 4]>);

/// What the renderer should do with its overlay.
pub(super) enum Repaint {
    Unchanged,
    Clear,
    Show(Painted),
}

/// The last overlay that some background work has finished.
#[derive(Default)]
pub(super) struct LatestOverlay {
    painted: Option<Painted>,
    /// Whether the renderer has yet to get it.
    is_new: bool,
}

impl LatestOverlay {
    /// It takes away whatever the renderer shows.
    pub(super) fn cleared() -> Self {
        Self { painted: None, is_new: true }
    }

    pub(super) fn replace(&mut self, painted: Painted) {
        self.painted = Some(painted);
        self.is_new = true;
    }

    /// `was_shown` says whether the renderer's overlay is already of this kind.
    pub(super) fn repaint(&mut self, was_shown: bool) -> Repaint {
        let is_new = std::mem::take(&mut self.is_new);
        if was_shown && !is_new {
            return Repaint::Unchanged;
        }
        self.painted.clone().map_or(Repaint::Clear, Repaint::Show)
    }
}

/// A colour as a pixel of an overlay.
pub(super) fn tint(colour: [u8; 3]) -> [u8; 4] {
    let [red, green, blue] = colour.map(|channel| (u16::from(channel) * OPACITY.1 / 255) as u8);
    [red, green, blue, OPACITY.0]
}
