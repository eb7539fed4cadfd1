//! Bytes to text, and text to something that a terminal will not obey.

use std::borrow::Cow;

use super::InputError;

/// Decodes UTF-8, or the UTF-16 that Windows shells write, and drops the byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).map(Cow::Owned).map_err(|_| InputError::new("this is not valid UTF-16 text"))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).map(Cow::Borrowed).map_err(|error| {
            let line = 1 + rest[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            InputError::new("this is not UTF-8 text; save the file as UTF-8").on_line(Some(line))
        }),
    }
}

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
