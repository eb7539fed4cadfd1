//! Results on standard output: as JSON, or the same fields laid out for reading.

use std::io::{self, Write};

use borough_core::printable;
use borough_core::study::export::json::rounded;
use serde_json::Value;

pub struct Report<'a> {
    pub out: &'a mut dyn Write,
    pub is_json: bool,
}

impl<'a> Report<'a> {
    pub fn new(out: &'a mut dyn Write, is_json: bool) -> Self {
        Self { out, is_json }
    }

    /// Prints an object. For reading, each field is a line, and a list of objects is a count and a line for each.
    pub fn print(&mut self, result: &Value) -> io::Result<()> {
        let Some(fields) = result.as_object().filter(|_| !self.is_json) else { return writeln!(self.out, "{result}") };
        let width = fields.keys().map(String::len).max().unwrap_or(0);
        for (key, value) in fields {
            match value {
                Value::Array(rows) if rows.iter().all(Value::is_object) => {
                    writeln!(self.out, "{key:width$}  {}", rows.len())?;
                    for row in rows {
                        writeln!(self.out, "  {}", readable(row))?;
                    }
                }
                _ => writeln!(self.out, "{key:width$}  {}", readable(value))?,
            }
        }
        Ok(())
    }
}

fn readable(value: &Value) -> String {
    match value {
        Value::Null => "no data".into(),
        Value::String(text) => printable(text),
        Value::Number(number) if number.is_f64() => rounded(number.as_f64().unwrap_or_default(), 3).to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(readable).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, value)| !value.is_null());
            present.map(|(key, value)| format!("{key} {}", readable(value))).collect::<Vec<_>>().join("  ")
        }
        other => other.to_string(),
    }
}
