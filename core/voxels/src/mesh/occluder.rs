//! The walls of a chunk that hide what lies behind them, for a renderer to cull by.

use glam::Vec2;

/// An upright rectangle that stands on solid ground. Its own facets are drawn in the same mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occluder {
    /// As (x, z) from its chunk's corner, with the inside of its building to the `perp` of the line between them.
    pub ends: [Vec2; 2],
    /// The ys of its foot and its top.
    pub heights: [f32; 2],
    /// Whether its windows are clear panes. Otherwise nothing is seen through it.
    pub has_panes: bool,
}
