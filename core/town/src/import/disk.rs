//! Where an import finds its files: on the machine's own disk, or in memory, as those of an archive or of a web page are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use borough_space::document::InputError;

/// By default, the machine's own.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    in_memory: Option<Arc<BTreeMap<PathBuf, Arc<[u8]>>>>,
}

/// An open file.
pub(super) trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

impl Disk {
    /// One that has just these files.
    pub fn in_memory(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self { in_memory: Some(Arc::new(files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect())) }
    }

    /// The file, and its size in bytes.
    pub(super) fn open(&self, path: &Path) -> Result<(Box<dyn Stream>, u64), InputError> {
        let Some(files) = &self.in_memory else {
            let file = File::open(path).map_err(InputError::unreadable)?;
            let size = file.metadata().map_err(InputError::unreadable)?.len();
            return Ok((Box::new(file), size));
        };
        let bytes = files.get(path).ok_or_else(|| InputError::new("it is not among the files that were given"))?;
        Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64))
    }

    /// All of a file, unless it has more than `most` bytes.
    pub(super) fn read(&self, path: &Path, most: u64) -> Result<Vec<u8>, InputError> {
        let (file, size) = self.open(path)?;
        let mut bytes = Vec::new();
        if size > most {
            return Err(InputError::new(format!("it may hold at most {} MB", most >> 20)));
        }
        file.take(most).read_to_end(&mut bytes).map_err(InputError::unreadable)?;
        Ok(bytes)
    }

    /// The file that has the same name with another extension, in either letter case.
    pub(super) fn beside(&self, path: &Path, extension: &str) -> Option<PathBuf> {
        let exists =
            |path: &PathBuf| self.in_memory.as_ref().map_or_else(|| path.is_file(), |it| it.contains_key(path));
        [extension.to_owned(), extension.to_uppercase()].into_iter().map(|it| path.with_extension(it)).find(exists)
    }
}
