//! What Borough's three programs share: their world flags, their exit codes, and how they read and write files.

mod download;
mod drawing;
mod failure;
mod files;
mod flags;
mod importing;
mod place;
mod towns;

pub use failure::{Failure, exit_code, note, warn, warn_once};
pub use files::{cannot_write, check_writable, read_text, write_whole};
pub use flags::{WorldFlags, parse_size};
#[doc(hidden)]
pub use importing::tell;
#[doc(hidden)]
pub use place::parse_degrees;
#[doc(hidden)]
pub use towns::keep_basemap_beside;

pub use crate::document::number::parse_number;
