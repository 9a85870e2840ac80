//! Text files as people save them.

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
    let text = decode(bytes).map_err(|line| NotText { line })?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// The text, or the line at which it stops being one.
fn decode(bytes: &[u8]) -> Result<String, usize> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).map_err(|error| line_at(bytes, error.valid_up_to()))?.into(),
    };
    // NUL is how UTF-16 without a mark looks, and UTF-32 with one.
    match text.find('\0') {
        Some(offset) => Err(line_at(text.as_bytes(), offset)),
        None => Ok(text),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, usize> {
    let (mut text, (units, odd_byte)) = (String::new(), bytes.as_chunks());
    for decoded in char::decode_utf16(units.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| line_at(text.as_bytes(), text.len()))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(line_at(text.as_bytes(), text.len())) }
}

/// The number, from 1, of the line that holds a byte.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
