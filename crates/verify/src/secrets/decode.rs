//! Undoes the light disguises that keep bytes as text.

/// An encoding that spells a fixed number of bits with each character.
#[derive(Clone, Copy)]
pub struct Radix {
    pub name: &'static str,
    bits: usize,
    /// Characters in one group, and so the number of ways in which a run can be aligned.
    group: usize,
    /// What may stand between the characters without ending a run.
    fillers: &'static [u8],
    digit: fn(u8) -> Option<u8>,
}

pub const BASE64: Radix = Radix {
    name: "base64",
    bits: 6,
    group: 4,
    fillers: b"\r\n \t#>|\"',",
    digit: |byte| match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' | b'-' => Some(62),
        b'/' | b'_' => Some(63),
        _ => None,
    },
};

pub const BASE32: Radix = Radix {
    name: "base32",
    bits: 5,
    group: 8,
    fillers: b"\r\n",
    digit: |byte| match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'2'..=b'7' => Some(byte - b'2' + 26),
        _ => None,
    },
};

pub const HEX: Radix = Radix {
    name: "hex",
    bits: 4,
    group: 2,
    fillers: b"\r\n \t:,-.",
    digit: |byte| char::from(byte).to_digit(16).map(|digit| digit as u8),
};

/// Shorter runs could hold no secret worth the name.
const FEWEST_BYTES: usize = 6;

impl Radix {
    /// Every run of the encoding's characters, decoded at each alignment, a line each.
    pub fn decode_runs(self, text: &[u8]) -> Vec<u8> {
        let (mut decoded, mut run) = (Vec::new(), Vec::new());
        let mut word = 0;
        for &byte in text.iter().chain(b"\0") {
            if let Some(digit) = (self.digit)(byte) {
                run.push(digit);
                word += 1;
                continue;
            }
            // Prose is base64 but for its spaces, so a space only joins what looks like a group.
            let joins = byte != b' ' || self.bits != 6 || word % 4 == 0 || word > 16;
            word = 0;
            if !(joins && self.fillers.contains(&byte)) {
                if run.len() * self.bits >= FEWEST_BYTES * 8 {
                    (0..self.group).for_each(|skip| self.pack(&run[skip..], &mut decoded));
                }
                run.clear();
            }
        }
        decoded
    }

    fn pack(self, digits: &[u8], bytes: &mut Vec<u8>) {
        let (mut held, mut count) = (0u32, 0);
        for &digit in digits {
            held = (held << self.bits) | u32::from(digit);
            count += self.bits;
            if count >= 8 {
                count -= 8;
                bytes.push((held >> count) as u8);
            }
        }
        bytes.push(b'\n');
    }
}

/// Only the bytes' hex digits, of lines as `xxd`, `hexdump -C` and `od` print them, or `0x` lists.
pub fn hex_columns(text: &[u8]) -> Option<Vec<u8>> {
    let is_hex = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_hexdigit);
    let mut digits = Vec::new();
    for line in text.split(|&byte| byte == b'\n') {
        let mut words = line.split(|byte| b" \t,{[".contains(byte)).filter(|word| !word.is_empty());
        let listed = words.clone().filter_map(|word| word.strip_prefix(b"0x")?.get(..2));
        digits.extend(listed.flatten());
        let offset = words.next().map(|word| word.strip_suffix(b":").unwrap_or(word));
        if offset.is_some_and(|offset| offset.len() >= 6 && is_hex(offset)) {
            let columns = words.take_while(|word| matches!(word.len(), 2 | 4) && is_hex(word));
            digits.extend(columns.flatten().take(32));
        }
    }
    (digits.len() >= 2 * FEWEST_BYTES).then_some(digits)
}

/// The text without URL, JSON, shell, Markdown or HTML escapes, if it had any.
pub fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    let (mut plain, mut rest) = (Vec::new(), text);
    while let Some(start) = memchr::memchr3(b'%', b'\\', b'&', rest) {
        plain.extend_from_slice(&rest[..start]);
        rest = &rest[start..];
        let used = escape(rest, &mut plain).unwrap_or_else(|| {
            plain.push(rest[0]);
            1
        });
        rest = &rest[used..];
    }
    plain.extend_from_slice(rest);
    (plain.len() != text.len()).then_some(plain)
}

/// Decodes the escape at the start of `text`, and returns its length.
fn escape(text: &[u8], plain: &mut Vec<u8>) -> Option<usize> {
    let number = |range: std::ops::Range<usize>, radix| {
        let digits =
            str::from_utf8(text.get(range)?).ok().filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, radix).ok()
    };
    let mut byte = |value: u32, length| {
        plain.push(u8::try_from(value).ok()?);
        Some(length)
    };
    let (code, length) = match text {
        [b'%', ..] => return byte(number(1..3, 16)?, 3),
        [b'\\', b'x', ..] => return byte(number(2..4, 16)?, 4),
        [b'\\', b'0'..=b'3', ..] => return byte(number(1..4, 8)?, 4),
        [b'\\', b'u', ..] => match (number(2..6, 16)?, number(8..12, 16)) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                (0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00), 12)
            }
            (unit, _) => (unit, 6),
        },
        [b'\\', b'n', ..] => (10, 2),
        [b'\\', b'r', ..] => (13, 2),
        [b'\\', b't', ..] => (9, 2),
        [b'\\', mark, ..] if mark.is_ascii_punctuation() || *mark == b' ' => (u32::from(*mark), 2),
        [b'&', ..] => {
            let end = text.iter().take(10).position(|&byte| byte == b';')?;
            let code = match &text[1..end] {
                b"amp" => 38,
                b"lt" => 60,
                b"gt" => 62,
                b"quot" => 34,
                b"apos" => 39,
                [b'#', b'x' | b'X', ..] => number(3..end, 16)?,
                [b'#', ..] => number(2..end, 10)?,
                _ => return None,
            };
            (code, end + 1)
        }
        _ => return None,
    };
    plain.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
    Some(length)
}

/// The text backwards, by character where it has any.
pub fn reverse(text: &[u8]) -> Vec<u8> {
    match str::from_utf8(text) {
        Ok(text) if !text.is_ascii() => text.chars().rev().collect::<String>().into_bytes(),
        _ => text.iter().rev().copied().collect(),
    }
}

/// The text with each letter moved on by 13.
pub fn rot13(text: &[u8]) -> Vec<u8> {
    let turn = |&byte: &u8| match byte.to_ascii_lowercase() {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    };
    text.iter().map(turn).collect()
}

/// The text without white space, NULs or zero-width spaces, as after UTF-16, `fold` or `od -c`.
pub fn close_up(text: &[u8]) -> Vec<u8> {
    let mut closed = Vec::with_capacity(text.len());
    for &byte in text.iter().filter(|byte| **byte != 0 && !byte.is_ascii_whitespace()) {
        closed.push(byte);
        if let [.., 0xe2, 0x80, 0x8b..=0x8d] = closed[..] {
            closed.truncate(closed.len() - 3);
        }
    }
    closed
}
