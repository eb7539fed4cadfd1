//! A number as it is typed after a flag.

use std::ops::RangeInclusive;

/// Parses a flag's number, and refuses one outside `range`.
pub fn parse_number(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}
