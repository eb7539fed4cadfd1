//! Cells for a CSV file.

use borough_space::document::printable;

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
pub fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@']) && !cell.parse::<f64>().is_ok_and(f64::is_finite);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
}
