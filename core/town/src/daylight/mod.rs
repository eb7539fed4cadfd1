//! How much of the sky a window sees.
//!
//! The view from a wall is cut into upright slices. A ray follows each slice across the plan, and notes how high things stand
//! in it. That gives the slice's light exactly, and one ray serves all the windows that lie above each other.

mod body;
mod envelope;
mod grid;
mod ground;
mod obstructions;
mod sky;
mod windows;

pub use envelope::{Envelope, EnvelopeSize};
pub use ground::Ground;
pub use obstructions::{Obstructions, WindowView};
pub use sky::{BANDS, SLICES, SkySlice, slice_edge, vsc_of};
pub use windows::{Buildings, Window};

/// BRE 209 advises a vertical sky component of this many per cent, or else this ratio of the former value.
pub const ADVISED_VSC: f64 = 27.0;
pub const ADVISED_RATIO: f64 = 0.8;

/// Whether a window fails both parts of that test. Both values are in per cent.
pub fn is_harmed(before: f64, after: f64) -> bool {
    after < ADVISED_VSC && after < ADVISED_RATIO * before
}
