//! How far a long task has got, on standard error.

use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

/// Seconds between two lines in a log.
const LOG_INTERVAL: f64 = 5.0;

/// On a terminal, one line that is cleared at the end. Elsewhere, as in a cluster's log, a new line now and then.
pub struct Progress {
    task: &'static str,
    total: f64,
    began: Instant,
    /// What is done, and the time of the last line.
    state: Mutex<(f64, f64)>,
}

impl Progress {
    pub fn new(task: &'static str, total: f64) -> Self {
        Self { task, total, began: Instant::now(), state: Mutex::default() }
    }

    pub fn add(&self, amount: f64) {
        let (done, last_line) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += amount;
        let share = *done / self.total;
        let seconds = self.began.elapsed().as_secs_f64();
        let left = (seconds * (1.0 - share) / share).ceil() as u64;
        let line =
            format!("{} {:.0}%, {}:{:02}:{:02} left", self.task, 100.0 * share, left / 3600, left / 60 % 60, left % 60);
        // Progress that cannot be shown is no reason to stop.
        if stderr().is_terminal() {
            let _ = write!(stderr(), "\r{line:40}\r");
        } else if seconds > *last_line + LOG_INTERVAL {
            *last_line = seconds;
            let _ = writeln!(stderr(), "{line}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if stderr().is_terminal() {
            let _ = write!(stderr(), "\r{:40}\r", "");
        }
    }
}
