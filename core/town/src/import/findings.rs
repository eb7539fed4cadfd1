//! What an import has to say besides its result.

use serde::Serialize;

/// Remarks that a summary quotes.
const QUOTED: usize = 3;

/// Something about one object.
#[derive(Clone, Debug, Serialize)]
pub struct Remark {
    /// Such as `way/123`, or a file and the number of a feature in it.
    pub id: String,
    /// What is wrong with it.
    pub cause: String,
}

/// What was skipped, guessed and repaired.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Objects that could not be used.
    pub skipped: Vec<Remark>,
    /// Objects with a value that could not be read, and was guessed.
    pub unread: Vec<Remark>,
    /// What the user may want to put right.
    pub warnings: Vec<String>,
    /// What was done to the heights.
    pub repairs: Vec<String>,
}

impl Findings {
    pub(super) fn skip(&mut self, id: impl ToString, cause: impl Into<String>) {
        self.skipped.push(Remark { id: id.to_string(), cause: cause.into() });
    }

    /// The warnings, and a line each for the skipped objects and the unread values.
    pub fn summary(&self) -> Vec<String> {
        let line = |remarks: &[Remark], what: &str| {
            let quoted: Vec<String> = remarks.iter().take(QUOTED).map(|it| format!("{} {}", it.id, it.cause)).collect();
            let rest = if remarks.len() > QUOTED { "; ..." } else { "" };
            (!remarks.is_empty()).then(|| format!("{what}: {} ({}{rest})", remarks.len(), quoted.join("; ")))
        };
        let counts =
            [line(&self.skipped, "objects skipped"), line(&self.unread, "values guessed, as they cannot be read")];
        self.warnings.iter().cloned().chain(counts.into_iter().flatten()).collect()
    }
}
