//! The files that this program is still writing. They are removed if it has to end early.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub(super) fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end. No new draft is begun while the result is held.
pub(super) fn remove_drafts() -> impl Sized {
    let drafts = drafts();
    for draft in drafts.iter() {
        drop(std::fs::remove_file(draft));
    }
    drafts
}
