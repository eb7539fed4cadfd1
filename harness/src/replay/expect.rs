//! Compares a replay with an earlier one.

use std::path::Path;

use borough_core::cli::read_text;
use borough_core::study::export::json::rounded;
use borough_core::{InputError, printable};
use serde_json::{Value, json};

use super::line::{TickRecord, VERSION};

/// The fields that a report lists.
const MOST_SHOWN: usize = 12;

/// How one field differs.
struct Difference {
    field: String,
    /// The first tick at which it does, with what was expected and found there.
    first: (u64, Value, Value),
    ticks: u64,
    /// For a number, the greatest difference and its tick.
    most: Option<(f64, u64)>,
}

/// Says how the two differ, if they do.
pub(super) fn compare(mut actual: impl Iterator<Item = TickRecord>, path: &Path) -> Result<Option<String>, InputError> {
    if !path.exists() {
        return Err(InputError::new("there is no such file; add --update to write it").within(path.display()));
    }
    let text = read_text(path)?;
    let mut expected = lines(&text, path).peekable();
    let version = expected.peek().and_then(|line| line.as_ref().ok()?.version).unwrap_or(1);
    if version > VERSION {
        return Err(InputError::new(format!("it is of version {version}, and this release reads up to {VERSION}"))
            .within(path.display()));
    }
    let mut differences = Vec::new();
    let mut differing = Vec::new();
    let mut carried = [None, None];
    let mut count = 0;
    loop {
        let found = actual.next().map(|line| if version == 1 { line.into_version_1() } else { line });
        let mut pair = [expected.next().transpose()?, found];
        if pair == [None, None] {
            break;
        }
        count += 1;
        // An inventory holds until the next.
        for (line, carried) in pair.iter_mut().zip(&mut carried).filter_map(|(line, it)| Some((line.as_mut()?, it))) {
            *carried = line.inventory.take().or(carried.take());
        }
        if pair[0] == pair[1] && carried[0] == carried[1] {
            continue;
        }
        differing.push(count);
        if let [Some(wanted), Some(found)] = &pair {
            note(&mut differences, count, "", &json!(wanted), &json!(found));
            note(&mut differences, count, "inventory", &json!(carried[0]), &json!(carried[1]));
        } else {
            let [wanted, found] = pair.map(|line| json!(if line.is_some() { "a tick" } else { "the end" }));
            note(&mut differences, count, "length", &wanted, &found);
        }
    }
    Ok(differing.first().map(|first| {
        let mut text =
            format!("tick {first} differs from {}, as {} of the {count} ticks do", path.display(), differing.len());
        text.extend(differences.iter().take(MOST_SHOWN).map(|difference| format!("\n  {}", difference.describe())));
        if differences.len() > MOST_SHOWN {
            text.push_str(&format!("\n  and {} more fields", differences.len() - MOST_SHOWN));
        }
        format!("{text}\n`--explain {first}` shows why; `--update` accepts the change")
    }))
}

/// Notes each innermost field in which two values differ.
fn note(differences: &mut Vec<Difference>, tick: u64, field: &str, wanted: &Value, found: &Value) {
    let inner = |key: &str| if field.is_empty() { key.into() } else { format!("{field}.{key}") };
    match (wanted, found) {
        _ if wanted == found => {}
        (Value::Object(a), Value::Object(b)) => {
            for key in a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))) {
                note(differences, tick, &inner(key), &wanted[key], &found[key]);
            }
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            for (index, (wanted, found)) in a.iter().zip(b).enumerate() {
                let is_a_point = a.len() == 3 && wanted.is_number();
                note(
                    differences,
                    tick,
                    &inner(&if is_a_point { "xyz"[index..=index].into() } else { index.to_string() }),
                    wanted,
                    found,
                );
            }
        }
        _ => {
            let index = differences.iter().position(|it| it.field == field).unwrap_or_else(|| {
                differences.push(Difference {
                    field: field.into(),
                    first: (tick, wanted.clone(), found.clone()),
                    ticks: 0,
                    most: None,
                });
                differences.len() - 1
            });
            let Difference { ticks, most, .. } = &mut differences[index];
            *ticks += 1;
            *most = gap(wanted, found)
                .filter(|gap| most.is_none_or(|(most, _)| gap.abs() > most.abs()))
                .map(|gap| (gap, tick))
                .or(*most);
        }
    }
}

fn gap(wanted: &Value, found: &Value) -> Option<f64> {
    Some(found.as_f64()? - wanted.as_f64()?)
}

impl Difference {
    fn describe(&self) -> String {
        let Self { field, first: (tick, wanted, found), ticks, most } = self;
        let signed = |gap: f64| {
            if gap.abs() < 1e-3 { format!("{gap:+.2e}") } else { format!("{:+}", rounded(gap, 4)) }
        };
        let by = gap(wanted, found).map(|gap| format!(" ({})", signed(gap))).unwrap_or_default();
        let most = most.filter(|_| *ticks > 1).map(|(gap, tick)| format!(", at most {} at tick {tick}", signed(gap)));
        let line = format!(
            "{field}: expected {wanted}, found {found}{by} at tick {tick}; {ticks} in all{}",
            most.unwrap_or_default()
        );
        printable(&line)
    }
}

/// Refuses to overwrite a file that is not an earlier replay, such as the trace itself.
pub(super) fn check_replaceable(path: &Path) -> Result<(), InputError> {
    let text = if path.is_file() { read_text(path)? } else { String::new() };
    let refusal =
        |_| InputError::new("this is not the output of a replay, so --update leaves it alone").within(path.display());
    lines(&text, path).next().transpose().map(drop).map_err(refusal)
}

fn lines(text: &str, path: &Path) -> impl Iterator<Item = Result<TickRecord, InputError>> {
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(move |(line, number)| {
        serde_json::from_str(line).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            InputError::new(format!("not a tick of a replay: {cause}"))
                .within(format!("{}, line {number}", path.display()))
        })
    })
}
