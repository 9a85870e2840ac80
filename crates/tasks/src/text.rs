//! Text files as people save them.

use encoding_rs::{DecoderResult, UTF_8};

/// Bytes that are neither UTF-8 nor UTF-16 with a byte order mark, or that hold a NUL.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not UTF-8 text, or has a NUL; save the file again as UTF-8")]
#[non_exhaustive]
pub struct NotText {
    /// The first such line, from 1.
    pub line: usize,
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, and ends every line with a line feed.
pub fn decode_text(bytes: &[u8]) -> Result<String, NotText> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    // Decoding stops at the first malformed byte, so the text then ends where the fault is.
    let malformed = (result != DecoderResult::InputEmpty).then_some(text.len());
    if let Some(offset) = malformed.or_else(|| text.find('\0')) {
        return Err(NotText { line: line_at(text.as_bytes(), offset) });
    }
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// The number, from 1, of the line that holds a byte.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn the_byte_order_mark_decides_and_a_fault_names_its_line() {
        for (bytes, expected) in [
            (&b"\xef\xbb\xbfa\r\n"[..], Ok("a\n")),
            (b"\xff\xfe\x60\x4f\n\0", Ok("你\n")),
            (b"\xfe\xff\x4f\x60\0\n", Ok("你\n")),
            (b"\xef\xbf\xbd\n\xe9\n", Err(2)),
            (b"\xff\xfe\n\0\0\xd8\n\0", Err(2)),
            (b"\xff\xfe\n\0a", Err(2)),
            (b"a\0\n\0", Err(1)),
            (b"\xef\xbb", Err(1)),
        ] {
            let decoded = decode_text(bytes);
            assert_eq!(decoded.as_deref().map_err(|error| error.line), expected, "{bytes:?}");
        }
    }
}
