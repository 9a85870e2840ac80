//! Undoes the light disguises that keep bytes as text.

use super::sieve::{Class, extend_or_push, stretches};

/// Shorter runs could hold no secret worth the name.
pub const FEWEST_BYTES: usize = 6;

const NO_DIGIT: u8 = u8::MAX;

/// An encoding that spells `BITS` bits with each character, and whole bytes with `GROUP` of them.
pub struct Radix<const BITS: usize, const GROUP: usize> {
    digits: [u8; 256],
    /// The digits, and what may stand between them without ending a run.
    in_run: Class,
}

pub static BASE64: Radix<6, 4> = Radix::new(
    [
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
    ],
    b"\r\n \t#>|\"',",
);
pub static BASE32: Radix<5, 8> = Radix::new([b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"], b"\r\n");
pub static HEX: Radix<4, 2> =
    Radix::new([b"0123456789abcdef", b"0123456789ABCDEF"], b"\r\n \t:,-.");

impl<const BITS: usize, const GROUP: usize> Radix<BITS, GROUP> {
    const FEWEST_DIGITS: usize = (FEWEST_BYTES * 8).div_ceil(BITS);

    const fn new<const N: usize>(alphabets: [&[u8]; N], mut fillers: &[u8]) -> Self {
        let (mut digits, mut in_run, mut index) = ([NO_DIGIT; 256], [false; 256], 0);
        while index < N << BITS {
            let value = index % (1 << BITS);
            let byte = alphabets[index >> BITS][value] as usize;
            (digits[byte], in_run[byte], index) = (value as u8, true, index + 1);
        }
        while let [filler, rest @ ..] = fillers {
            (in_run[*filler as usize], fillers) = (true, rest);
        }
        Self { digits, in_run }
    }

    /// Every run of the encoding's characters, decoded at each alignment, a line each.
    pub fn decode_runs(&self, text: &[u8]) -> Vec<u8> {
        let (mut decoded, mut run) = (Vec::new(), Vec::new());
        for stretch in stretches(text, &self.in_run, Self::FEWEST_DIGITS) {
            run.resize(run.len().max(stretch.len()), 0);
            let (mut length, mut word) = (0, 0);
            for &byte in stretch {
                // Prose is base64 but for its spaces, so a space only joins what looks like a group.
                if BITS == 6 && (byte == b' ') & (word % 4 != 0) & (word <= 16) {
                    Self::pack(&run[..length], &mut decoded);
                    length = 0;
                }
                let digit = self.digits[usize::from(byte)];
                let is_digit = usize::from(digit != NO_DIGIT);
                run[length] = digit;
                (length, word) = (length + is_digit, (word + 1) * is_digit);
            }
            Self::pack(&run[..length], &mut decoded);
        }
        decoded
    }

    fn pack(run: &[u8], bytes: &mut Vec<u8>) {
        let join =
            |digits: &[u8]| digits.iter().fold(0, |all, digit| all << BITS | u64::from(*digit));
        for skip in (0..GROUP).take_while(|skip| run.len() >= skip + Self::FEWEST_DIGITS) {
            let (groups, rest) = run[skip..].as_chunks::<GROUP>();
            for group in groups {
                bytes.extend_from_slice(&join(group).to_be_bytes()[8 - GROUP * BITS / 8..]);
            }
            // Writing a whole group and cutting it back is quicker than writing a part of one.
            let (last, length) = (join(rest) << (BITS * (GROUP - rest.len())), bytes.len());
            bytes.extend_from_slice(&last.to_be_bytes()[8 - GROUP * BITS / 8..]);
            bytes.truncate(length + rest.len() * BITS / 8);
            bytes.push(b'\n');
        }
    }
}

/// Only the bytes' hex digits, of lines as `xxd`, `hexdump -C` and `od` print them, or `0x` lists.
pub fn hex_columns(text: &[u8]) -> Option<Vec<u8>> {
    let is_hex = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_hexdigit);
    let mut digits = Vec::new();
    let is_separator = |byte: &u8| matches!(byte, b' ' | b'\t' | b',' | b'{' | b'[');
    let is_word_start = |at: usize| at == 0 || text[at - 1] == b'\n' || is_separator(&text[at - 1]);
    for start in memchr::memmem::find_iter(text, b"0x").filter(|start| is_word_start(*start)) {
        let pair = text.get(start + 2..start + 4).filter(|pair| is_hex(pair));
        digits.extend(pair.into_iter().flatten());
    }
    let starts = memchr::memchr_iter(b'\n', text).map(|end| end + 1);
    for start in [0].into_iter().chain(starts) {
        let rest = &text[start..];
        let rest = &rest[rest.iter().position(|byte| !is_separator(byte)).unwrap_or(0)..];
        if !rest.get(..6).is_some_and(is_hex) {
            continue;
        }
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        let mut words = line.split(is_separator).filter(|word| !word.is_empty());
        if words.next().is_some_and(|offset| is_hex(offset.strip_suffix(b":").unwrap_or(offset))) {
            let columns = words.take_while(|word| matches!(word.len(), 2 | 4) && is_hex(word));
            digits.extend(columns.flatten().take(32));
        }
    }
    (digits.len() >= 2 * FEWEST_BYTES).then_some(digits)
}

/// The parts of a text that hold escapes, each with the words and the encoded block around it.
pub fn around_escapes(text: &[u8]) -> Vec<u8> {
    const MARGIN: usize = 32;
    let ends_block = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+/-_\r\n".contains(byte);
    let (mut parts, mut scratch) = (Vec::<std::ops::Range<usize>>::new(), Vec::new());
    for at in memchr::memchr3_iter(b'%', b'\\', b'&', text) {
        let covered = parts.last().map_or(0, |last| last.end);
        let (start, end) = (at.saturating_sub(MARGIN).max(covered), (at + MARGIN).min(text.len()));
        scratch.clear();
        if end > covered && escape(&text[at..], &mut scratch).is_some() {
            let start = covered + text[covered..start].iter().rposition(ends_block).unwrap_or(0);
            let end = text[end..].iter().position(ends_block).map_or(text.len(), |more| end + more);
            extend_or_push(&mut parts, start..end);
        }
    }
    parts.into_iter().map(|part| &text[part]).collect::<Vec<_>>().join(&b"\0\n"[..])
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

/// The data backwards, byte by byte.
pub fn reverse(data: &[u8]) -> Vec<u8> {
    data.iter().rev().copied().collect()
}

/// The text backwards, character by character.
pub fn reverse_characters(text: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(text).chars().rev().collect::<String>().into_bytes()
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
    let (mut closed, mut length) = (vec![0; text.len()], 0);
    for &byte in text {
        closed[length] = byte;
        length += usize::from(!matches!(byte, 0 | b' ' | b'\t' | b'\n' | b'\x0c' | b'\r'));
        if (0x8b..=0x8d).contains(&byte) && closed[..length - 1].ends_with(&[0xe2, 0x80]) {
            length -= 3;
        }
    }
    closed.truncate(length);
    closed
}
