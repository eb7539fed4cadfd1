//! What Borough's three programs share: their world flags, their exit codes, and how they read and write files.

mod download;
mod drafts;
mod drawing;
mod failure;
mod files;
mod flags;
mod importing;
mod place;
mod towns;
mod transit;

pub use borough_space::document::number::parse_number;
pub use failure::{Failure, exit_code, note, warn, warn_once};
pub use files::{cannot_write, check_writable, read_text, write_whole};
pub use flags::{WorldFlags, parse_size};
pub use importing::tell;
pub use place::parse_degrees;
pub use towns::keep_basemap_beside;
