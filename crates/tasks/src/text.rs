//! Text files as people save them.

/// Decodes UTF-8, or UTF-16 with a byte order mark, and ends every line with a line feed.
///
/// # Errors
/// The number of the first line that is in neither encoding.
pub fn decode_text(bytes: &[u8]) -> Result<String, usize> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).map_err(|error| line_at(bytes, error.valid_up_to()))?.into(),
    };
    // NUL is how UTF-16 without a mark looks, and UTF-32 with one.
    if let Some(offset) = text.find('\0') {
        return Err(line_at(text.as_bytes(), offset));
    }
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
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
