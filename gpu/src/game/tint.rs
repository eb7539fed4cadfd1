//! The pixels of an overlay on the ground.

use borough_core::Bounds;

/// The overlay's alpha, and the same in sRGB, which its colours are multiplied by.
const OPACITY: (u8, u16) = (205, 231);

/// The ground that an overlay covers, and its pixels.
pub(super) type Painted = (Bounds, Vec<[u8; 4]>);

/// A colour as a pixel of an overlay.
pub(super) fn tint(colour: [u8; 3]) -> [u8; 4] {
    let [red, green, blue] = colour.map(|channel| (u16::from(channel) * OPACITY.1 / 255) as u8);
    [red, green, blue, OPACITY.0]
}
