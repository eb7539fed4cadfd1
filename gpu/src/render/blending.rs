//! The order in which one chunk's water and glass are blended.

use borough_core::{Face, Quad};
use glam::IVec3;

/// Sorts from back to front for an eye that is given in half blocks from the chunk's corner.
///
/// A sheet of water is too wide for any distance to place it, so it divides the rest: what lies beyond its plane comes
/// before it, and what lies on the eye's side after.
pub(super) fn sort(quads: &mut [Quad], eye: IVec3) {
    let sheets = quads.iter().map(|quad| quad.geometry()).filter(|(face, ..)| *face == Face::Up);
    let widest = sheets.max_by_key(|(_, corner, [along, up])| (along.x * up.z, corner.y));
    let level = widest.map_or(0, |(_, corner, _)| corner.y);
    quads.sort_by_cached_key(|quad| {
        let (_, low, [along, up]) = quad.geometry();
        let high = low + along + up;
        let side = (low.y + high.y - 2 * level).signum() * if eye.y >= level { 1 } else { -1 };
        (side, -(low - eye).abs().max((high - eye).abs()).length_squared())
    });
}
