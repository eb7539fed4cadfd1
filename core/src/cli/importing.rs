//! An import that tells of its progress and its findings.

use std::io::{IsTerminal, Write, stderr};
use std::time::Instant;

use borough_space::document::{InputError, printable};
use borough_town::import::{Import, Imported};

use super::{note, warn};

/// Runs an import, and tells the user how it goes and what it found.
#[expect(clippy::disallowed_methods, reason = "the time decides only whether progress is shown")]
pub fn tell(import: &Import) -> Result<Imported, InputError> {
    /// Seconds after which a log gets a line for each step.
    const PATIENCE: u64 = 2;
    for path in import.files.iter().chain(&import.elevation) {
        super::files::protect(path);
    }
    let began = Instant::now();
    // Progress that cannot be shown is no reason to stop.
    let show = |step: &str| match stderr().is_terminal() {
        true => _ = write!(stderr(), "\r\x1b[K{}", printable(step)),
        false if began.elapsed().as_secs() >= PATIENCE && !step.is_empty() => {
            _ = writeln!(stderr(), "{}", printable(step))
        }
        false => {}
    };
    let outcome = import.run(&show);
    show("");
    let imported = outcome?;
    for repair in &imported.findings.notes {
        note(repair);
    }
    for warning in &imported.findings.summary() {
        warn(warning);
    }
    Ok(imported)
}
