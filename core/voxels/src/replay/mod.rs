//! Instruments for a trace: its frames under a budget, a timeline of them, and an index to seek in.

mod frames;
mod seek_index;
mod timeline;

pub use frames::{Frame, Frames, Pacing};
pub use seek_index::{Event, SeekIndex};
pub use timeline::Timeline;
