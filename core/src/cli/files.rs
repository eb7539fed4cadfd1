//! Text files read as people save them, and output files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use borough_space::document::{InputError, decode};
use tempfile::NamedTempFile;

use super::Failure;
use super::drafts::drafts;

/// The scenarios, traces, maps and worlds that this program has read.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn inputs() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let bytes = std::fs::read(path).map_err(InputError::unreadable);
    bytes.and_then(|bytes| decode(&bytes)).map_err(|error| error.within(path.display()))
}

/// From now on, no output may take this file's place.
pub(super) fn protect(path: &Path) {
    inputs().extend(path.canonicalize().ok().filter(|path| path.is_file()));
}

fn check_is_no_input(path: &Path) -> Result<(), InputError> {
    if path.canonicalize().is_ok_and(|path| inputs().contains(&path)) {
        Err(InputError::new("this would overwrite a file that the command reads").within(path.display()))
    } else {
        Ok(())
    }
}

/// Writes beside `path` and renames at the end, so that a failure or an interrupt leaves any earlier file as it was, and
/// nothing else. A file that is replaced keeps its permissions.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    check_is_no_input(path)?;
    let attempt = || {
        // Renaming would replace a device or a pipe, where writing into it is what was meant.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return write(&mut std::fs::File::create(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        #[cfg(unix)]
        clean_up_on_a_signal()?;
        let (draft, name) = {
            let mut drafts = drafts();
            let draft = draft_beside(&target)?;
            let name = draft.path().to_owned();
            drafts.insert(name.clone());
            (draft, name)
        };
        let outcome = fill_and_rename(draft, &target, write);
        drafts().remove(&name);
        outcome
    };
    attempt().map_err(|error| cannot_write(path, &error))
}

fn fill_and_rename(
    draft: NamedTempFile,
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if let Ok(earlier) = target.metadata() {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    let mut file = BufWriter::new(draft);
    write(&mut file)?;
    let draft = file.into_inner()?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

#[cfg(unix)]
fn clean_up_on_a_signal() -> io::Result<()> {
    use std::sync::atomic::{AtomicBool, Ordering};

    use signal_hook::consts::{SIGINT, SIGTERM};
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if !IS_WATCHING.swap(true, Ordering::Relaxed) {
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            for signal in signals.forever() {
                let _no_more = super::drafts::remove_drafts();
                drop(signal_hook::low_level::emulate_default_handler(signal));
            }
        })?;
    }
    Ok(())
}

/// Fails now if [`write_whole`] would fail for want of a folder or a permission, or because the file is an input, so
/// that no work is wasted.
pub fn check_writable(path: &Path) -> Result<(), Failure> {
    check_is_no_input(path)?;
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

pub(super) fn open(path: &Path) -> Result<File, InputError> {
    protect(path);
    File::open(path).map_err(InputError::unreadable)
}
