//! Text files read as people save them, and output files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::Failure;
use crate::document::{InputError, decode};

/// Reads UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let bytes = std::fs::read(path).map_err(InputError::unreadable);
    bytes.and_then(|bytes| Ok(decode(&bytes)?.into_owned())).map_err(|error| error.within(path.display()))
}

/// Writes beside `path` and renames at the end, so that a failure leaves any earlier file as it was.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let attempt = || {
        // Renaming would replace a device or a pipe, where writing into it is what was meant.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return write(&mut std::fs::File::create(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = BufWriter::new(draft_beside(&target)?);
        write(&mut file)?;
        let draft = file.into_inner()?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    attempt().map_err(|error| cannot_write(path, &error))
}

/// Fails now if [`write_whole`] would fail for want of a folder or a permission, so that no work is wasted.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    let attempt = match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => draft_beside(path).map(drop),
    };
    attempt.map_err(|error| cannot_write(path, &error))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made with the permissions of an ordinary file, not the private ones of a temporary file.
    tempfile::Builder::new().prefix(".borough").make_in(folder, |draft| std::fs::File::create_new(draft))
}

/// The failure to write a file.
pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Work(format!("cannot write {}: {error}", path.display()))
}
