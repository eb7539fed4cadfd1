//! The outcome of `--expect`, as CI servers read it.

use std::io::{self, Write};
use std::path::Path;

use borough_core::printable;
use maud::html;

/// One suite with one case. XML escapes as HTML does, and allows no control characters at all.
pub(super) fn write(trace: &Path, difference: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let lines: Vec<String> = difference.into_iter().flat_map(str::lines).map(printable).collect();
    let suite = html! {
        testsuite name="borough replay" tests="1" failures=(u8::from(difference.is_some())) errors="0" {
            testcase classname="replay" name=(printable(&trace.display().to_string())) {
                @if let Some(first) = lines.first() { failure message=(first) { (lines.join("\n")) } }
            }
        }
    };
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", suite.into_string())
}
