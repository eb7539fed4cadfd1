//! What Borough's three programs share: their world flags, their exit codes, and how they read and write files.

mod failure;
mod files;
mod flags;

pub use failure::{Failure, exit_code, note, warn};
pub use files::{cannot_write, check_writable, read_text, write_whole};
pub use flags::{WorldFlags, parse_number, parse_size};
