//! The files that a scenario draws with: its `drawing`, and its models.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use borough_space::document::InputError;
use borough_town::import::{Crs, Disk, ImportedModel};
use borough_town::scenario::{DrawingFile, Placement, Scenario};

use super::files::protect;
use super::{note, warn_once};

/// Takes the features of the file at `path` into a scenario. Its origin is where its exports have theirs.
pub(super) fn take_in(scenario: Scenario, path: &Path, crs: Option<&Crs>) -> Result<Scenario, InputError> {
    protect(path);
    let placement = Placement { origin: scenario.origin().unwrap_or_default(), crs, grid: scenario.out_crs() };
    let drawing = DrawingFile::read(&Disk::default(), path, placement)?;
    for warning in &drawing.warnings {
        warn_once(warning);
    }
    drawing.add_to(scenario).map_err(|error| error.within(path.display()))
}

/// A model as a scenario holds it. A program asks for its scenario many times, and a file is read once for each change to it.
pub(super) fn read_model(path: &Path) -> Result<String, InputError> {
    static READ: Mutex<BTreeMap<(PathBuf, Option<SystemTime>), String>> = Mutex::new(BTreeMap::new());
    protect(path);
    let key = (path.to_owned(), path.metadata().and_then(|it| it.modified()).ok());
    let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = read.get(&key) {
        return Ok(text.clone());
    }
    let ImportedModel { text, notes } = ImportedModel::read(&Disk::default(), path)?;
    for line in &notes {
        note(line);
    }
    read.insert(key, text.clone());
    Ok(text)
}
