//! What only Borough's own programs need. Nothing here is promised: it may change or go in any release.

pub use crate::space::MAX_HEIGHT;
