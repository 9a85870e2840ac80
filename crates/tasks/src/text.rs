//! Text files as people save them.

/// Decodes UTF-8, or UTF-16 with a byte order mark, and ends every line with a line feed.
///
/// # Errors
/// The number of the first line that is in neither encoding.
pub fn decode_text(bytes: &[u8]) -> Result<String, usize> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => {
            let valid = str::from_utf8(bytes).map_err(|error| error.valid_up_to());
            // NUL bytes are how UTF-16 without a mark looks.
            let valid = valid.and_then(|text| text.find('\0').map_or(Ok(text), Err));
            valid.map_err(|offset| line_at(bytes, offset))?.to_owned()
        }
    };
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, usize> {
    let mut text = String::new();
    for decoded in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| line_at(text.as_bytes(), text.len()))?);
    }
    Ok(text)
}

/// The number, from 1, of the line that holds a byte.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
