//! JSON values, read without minding their type.

use serde_json::Value;

/// A Shapefile cuts the name of a column off after so many letters.
pub(super) const SHORT_NAME: usize = 10;

/// A value as the text of a tag. Null, lists and objects are none.
pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if text.eq_ignore_ascii_case("null") => None,
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(if *flag { "yes" } else { "no" }.into()),
        _ => None,
    }
}
