//! What an import has to say besides its result.

use rustc_hash::FxHashSet;
use serde::Serialize;

/// Remarks that a summary quotes.
const QUOTED: usize = 3;

/// Something about one object.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Remark {
    /// Such as `way/123`, or a file and the number of a feature in it.
    pub id: String,
    /// What is wrong with it.
    pub cause: String,
}

/// A column that an import has found by its name.
#[derive(Clone, Debug, Serialize)]
pub struct TakenColumn {
    /// Its file, and its layer if that file may have several.
    pub layer: String,
    /// Such as `height`, `floors` or `name`.
    pub holds: &'static str,
    pub column: String,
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
    /// What was taken for what, and what was repaired.
    pub notes: Vec<String>,
    pub columns: Vec<TakenColumn>,
}

impl Findings {
    pub(super) fn skip(&mut self, id: impl ToString, cause: impl Into<String>) {
        self.skipped.push(Remark { id: id.to_string(), cause: cause.into() });
    }

    /// Adds those of one patch of a city. What lies in the margins of two patches has been found by both.
    pub(super) fn add(&mut self, patch: Self) {
        for (known, new) in [(&mut self.skipped, patch.skipped), (&mut self.unread, patch.unread)] {
            let seen: FxHashSet<Remark> = known.iter().cloned().collect();
            known.extend(new.into_iter().filter(|remark| !seen.contains(remark)));
        }
        for (known, new) in [(&mut self.warnings, patch.warnings), (&mut self.notes, patch.notes)] {
            for line in new {
                add_line(known, line);
            }
        }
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

/// Lines that differ only in their numbers are said once. If they end in a count, that becomes the sum.
fn add_line(lines: &mut Vec<String>, line: String) {
    let words = |line: &str| line.replace(|it: char| it.is_ascii_digit(), "");
    let count = |line: &str| {
        line.rsplit_once(": ").and_then(|(what, count)| Some((what.to_owned(), count.parse::<usize>().ok()?)))
    };
    let Some(known) = lines.iter_mut().find(|known| words(known) == words(&line)) else { return lines.push(line) };
    if let Some(((what, before), (_, more))) = count(known).zip(count(&line)) {
        *known = format!("{what}: {}", before + more);
    }
}
