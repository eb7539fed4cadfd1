//! How a program ends.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::{Mutex, Once, PoisonError};

use borough_space::document::{InputError, printable};

/// Why a program could not finish.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad usage or input: exit code 2.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A check failed, or the work could not be done: exit code 1.
    #[error("{0}")]
    Work(String),
    /// Standard output failed. If its reader has merely gone, the program ends quietly.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// Reports a failure on standard error, and gives the exit code for it.
pub fn exit_code(result: Result<(), Failure>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            say("error", &failure.to_string());
            ExitCode::from(if matches!(failure, Failure::Input(error) if !error.is_unavailable) { 2 } else { 1 })
        }
    }
}

/// A city's tiles are read as they are needed, so one may turn out to be damaged deep inside any work. The program then ends
/// as it does on any bad input.
pub(super) fn end_cleanly_on_late_damage() {
    static SET: Once = Once::new();
    SET.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match panic.payload().downcast_ref::<InputError>() {
            Some(error) => {
                say("error", &error.to_string());
                let _no_more = super::drafts::remove_drafts();
                std::process::exit(2)
            }
            None => usual(panic),
        }));
    });
}

/// Writes a warning to standard error.
pub fn warn(message: &str) {
    say("warning", message);
}

/// The same, unless this program has given that warning before.
pub fn warn_once(message: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().unwrap_or_else(PoisonError::into_inner).insert(message.into()) {
        warn(message);
    }
}

/// Tells the user something on standard error.
pub fn note(message: &str) {
    say("note", message);
}

fn say(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}
