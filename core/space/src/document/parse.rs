//! The three spellings of a tree: TOML, JSON and `KEY=VALUE`.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;
use toml::de::DeValue;

use super::printable::excerpt;
use super::{InputError, Node, Value};

impl Node {
    pub fn from_toml(key: &str, text: &str) -> Result<Self, InputError> {
        let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_at = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
        let table = toml::de::DeTable::parse(text).map_err(|error| {
            let line = error.span().map(|span| line_at(span.start));
            let source = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
            InputError::new(format!("{} in `{}`", error.message(), excerpt(source.trim()))).on_line(line)
        })?;
        Ok(from_toml_value(key, &Spanned::new(table.span(), DeValue::Table(table.into_inner())), &line_at))
    }

    /// A JSON value stands on one line, which the caller knows and adds to errors.
    pub fn from_json(key: &str, text: &str) -> Result<Self, serde_json::Error> {
        Ok(unplaced(key, serde_json::from_str(text)?))
    }

    pub fn from_assignment(assignment: &str) -> Result<Self, InputError> {
        let (key, value) = assignment.split_once('=').ok_or_else(|| InputError::new("expected KEY=VALUE"))?;
        Ok(unplaced(key.trim(), Value::Text(value.trim().trim_matches(['"', '\'']).to_owned())))
    }
}

fn from_toml_value(key: &str, value: &Spanned<DeValue<'_>>, line_at: &impl Fn(usize) -> usize) -> Node {
    let line = Some(line_at(value.span().start));
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
            .map_or_else(|_| Value::Text(digits.to_string()), Value::Integer),
        DeValue::Float(digits) => Value::Number(digits.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(|item| from_toml_value(key, item, line_at)).collect()),
        DeValue::Table(entries) => {
            Value::Table(entries.iter().map(|(key, entry)| from_toml_value(key.get_ref(), entry, line_at)).collect())
        }
    };
    Node { key: key.to_owned(), line, value }
}

/// A node without a line. The items of a list take its key, so that errors can name them.
fn unplaced(key: &str, value: Value) -> Node {
    let value = match value {
        Value::List(items) => Value::List(items.into_iter().map(|item| unplaced(key, item.value)).collect()),
        other => other,
    };
    Node { key: key.to_owned(), line: None, value }
}

/// Unlike `serde_json::Value`, this keeps both entries of a key that is given twice, so that it can be reported.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nothing)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Value, E> {
        Ok(Value::Integer(integer.into()))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(Value::Integer(integer.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(value) = access.next_element()? {
            items.push(Node { key: String::new(), line: None, value });
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = access.next_entry::<String, Value>()? {
            entries.push(unplaced(&key, value));
        }
        Ok(Value::Table(entries))
    }
}
