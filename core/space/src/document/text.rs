//! Bytes to text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::InputError;

/// UTF-8 without a byte-order mark, from that or from the UTF-16 that Windows shells write.
pub fn as_utf8(file: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(file)
}

/// The text of a whole file.
pub fn decode(file: &[u8]) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    as_utf8(file).read_to_end(&mut bytes).map_err(InputError::unreadable)?;
    checked(&bytes).map(str::to_owned)
}

/// Names the line on which `bytes` stop being UTF-8, if they do.
pub fn checked(bytes: &[u8]) -> Result<&str, InputError> {
    str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        InputError::new("this is not UTF-8 text; save the file as UTF-8").on_line(Some(line))
    })
}
