//! The entries of a table, as the scenario and each of its parts read and write them.

use borough_space::document::{InputError, Node, Value, normalised};

use super::Parameter;

/// A table's entries under dotted keys, each key once.
pub(super) fn distinct(table: &Node) -> Result<Vec<Node>, InputError> {
    let entries = table.flattened()?;
    let mut seen = std::collections::BTreeSet::new();
    match entries.iter().find(|entry| !seen.insert(normalised(&entry.key))) {
        Some(twice) => Err(twice.error(format!("`{}` is given twice", twice.key))),
        None => Ok(entries),
    }
}

pub(super) fn find<'a>(entries: &'a [Node], key: &str) -> Option<&'a Node> {
    entries.iter().find(|entry| normalised(&entry.key) == key)
}

/// The right spelling of an entry's key, which is one of `own` or a parameter's.
pub(super) fn known_key(entry: &Node, own: &[&'static str]) -> Result<&'static str, InputError> {
    let keys = own.iter().copied().chain(Parameter::all().iter().map(|parameter| parameter.key));
    entry.key_among(keys.map(|key| (key, key)))
}

pub(super) fn read_seed(entry: &Node) -> Result<String, InputError> {
    match &entry.value {
        Value::Integer(integer) => Ok(integer.to_string()),
        Value::Number(number) if number.is_finite() => Ok(plain_seed(&number.to_string())),
        Value::Text(text) => Ok(plain_seed(text)),
        _ => Err(entry.must_be("an integer or text")),
    }
}

/// `007` and `7` are one seed.
pub(super) fn plain_seed(seed: &str) -> String {
    seed.trim().parse::<i128>().map_or_else(|_| seed.trim().to_owned(), |integer| integer.to_string())
}

pub(super) fn written_seed(seed: &str) -> serde_json::Value {
    seed.parse::<i64>().map_or_else(|_| seed.into(), serde_json::Value::from)
}
