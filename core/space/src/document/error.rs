//! The one error for input that cannot be used.

use std::fmt;

use super::printable;

/// Bad input: where it stood, and what is wrong with it. Its text is safe to write to a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    origin: Option<String>,
    line: Option<usize>,
    cause: String,
    /// Whether the input was good, but what it names could not be fetched.
    pub is_unavailable: bool,
}

impl InputError {
    /// An error that has no place yet.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { origin: None, line: None, cause: cause.into(), is_unavailable: false }
    }

    /// For a file that its reader refuses. `format` is as in "zip file".
    pub fn damaged(format: &str, error: impl fmt::Display) -> Self {
        Self::new(format!("this {format} is damaged or cut off ({error})"))
    }

    pub fn unavailable(cause: impl Into<String>) -> Self {
        Self { is_unavailable: true, ..Self::new(cause) }
    }

    /// Names the file or flag that the input came from, unless one is named already.
    pub fn within(mut self, origin: impl fmt::Display) -> Self {
        self.origin.get_or_insert_with(|| origin.to_string());
        self
    }

    pub fn unreadable(error: std::io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }

    /// For text that was read apart from the file that it is one line of.
    pub fn moved_to_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the line, unless one is named already.
    pub fn on_line(mut self, line: Option<usize>) -> Self {
        self.line = self.line.or(line);
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.origin, self.line) {
            (Some(origin), Some(line)) => write!(f, "{}, line {line}: ", printable(origin))?,
            (Some(origin), None) => write!(f, "{}: ", printable(origin))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.cause))
    }
}
