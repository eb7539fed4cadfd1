//! Text that a terminal will not obey.

/// Replaces control characters, direction overrides and what XML forbids with `?`, so that a user's text cannot drive a
/// terminal or break a file.
pub fn printable(text: &str) -> String {
    let is_command = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars().map(|c| if is_command(c) { '?' } else { c }).collect()
}

/// `text`, cut to a length that fits in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
