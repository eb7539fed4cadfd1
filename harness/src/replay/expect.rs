//! Compares a replay with an earlier one.

use std::path::Path;

use borough_core::InputError;
use borough_core::cli::{Failure, read_text};

use super::Line;

pub(super) fn compare(mut actual: impl Iterator<Item = Line>, path: &Path) -> Result<(), Failure> {
    if !path.exists() {
        return Err(InputError::new("there is no such file; add --update to write it").within(path.display()).into());
    }
    let text = read_text(path)?;
    let mut expected = lines(&text, path);
    loop {
        let (wanted, found) = (expected.next().transpose()?, actual.next());
        let Some(tick) = found.as_ref().or(wanted.as_ref()).map(|line| line.tick) else { return Ok(()) };
        if wanted != found {
            let show = |line: Option<Line>| line.map_or("the end".into(), |line| serde_json::json!(line).to_string());
            return Err(Failure::Work(format!(
                "tick {tick} differs from {}\n  expected {}\n  found    {}\n`--explain {tick}` shows why; `--update` accepts the change",
                path.display(),
                show(wanted),
                show(found),
            )));
        }
    }
}

/// Refuses to overwrite a file that is not an earlier replay, such as the trace itself.
pub(super) fn check_replaceable(path: &Path) -> Result<(), InputError> {
    let text = if path.is_file() { read_text(path)? } else { String::new() };
    let refusal =
        |_| InputError::new("this is not the output of a replay, so --update leaves it alone").within(path.display());
    lines(&text, path).next().transpose().map(drop).map_err(refusal)
}

fn lines(text: &str, path: &Path) -> impl Iterator<Item = Result<Line, InputError>> {
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(move |(line, number)| {
        serde_json::from_str(line).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            InputError::new(format!("not a tick of a replay: {cause}"))
                .within(format!("{}, line {number}", path.display()))
        })
    })
}
