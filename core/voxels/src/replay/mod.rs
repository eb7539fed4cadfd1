//! Instruments for a trace: its frames under a budget, a timeline of them, and a reel to seek in.

mod frames;
mod reel;
mod timeline;

pub use frames::{Frame, Frames, Pacing};
pub use reel::{Event, Reel};
pub use timeline::Timeline;
