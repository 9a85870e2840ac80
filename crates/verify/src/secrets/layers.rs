//! Takes the disguises off some bytes, one within another, and notes the secrets under each.

use std::ops::Range;

use super::decode::{self, BASE32, BASE64, HEX};
use super::needles::{Form, PART};
use super::scan::{Hit, Scan, SecretScanner};
use super::unpack::{self, Gap};

/// How many text encodings deep a secret is found.
const ENCODINGS: usize = 3;

/// How many archives deep.
const ARCHIVES: usize = 6;

/// One file, message or request may unpack to this many times its size, within these bounds.
const UNPACKED_RATIO: usize = 32;
const UNPACKED_BYTES: Range<usize> = 64 << 20..1 << 30;

/// The most places of secrets that are kept of one scan.
const MOST_HITS: usize = 10_000;

/// In megabytes of hashes and names, a shorter part of a secret turns up by chance.
const PART_IN_BULK: usize = 12;

pub fn scan(scanner: &SecretScanner, data: &[u8]) -> Scan {
    let room =
        data.len().saturating_mul(UNPACKED_RATIO).clamp(UNPACKED_BYTES.start, UNPACKED_BYTES.end);
    let mut layers = Layers { scanner, scan: Scan::default(), path: Vec::new(), room };
    layers.look(data, ENCODINGS, ARCHIVES);
    layers.scan
}

struct Layers<'a> {
    scanner: &'a SecretScanner,
    scan: Scan,
    path: Vec<&'static str>,
    room: usize,
}

impl Layers<'_> {
    fn look(&mut self, data: &[u8], encodings: usize, archives: usize) {
        if data.is_empty() {
            return;
        }
        let first = self.scan.hits.len();
        self.find(data);
        let plain = first..self.scan.hits.len();
        unpack::each_stream(data, self.room, |format, content| {
            match content {
                Ok([]) => {}
                Ok(content) if archives > 0 => {
                    self.room = self.room.saturating_sub(content.len());
                    self.under(format, content, encodings.max(1), archives - 1);
                }
                Ok(_) => self.scan.gap = Some(Gap::TooDeep),
                Err(reason) => self.scan.gap = Some(reason),
            }
            self.room
        });
        let Some(left) = encodings.checked_sub(1) else { return };
        // Most of what is decoded, and of any program, is noise that no text encoding can lie in.
        let text = &self.scanner.text_in(data);
        self.under("base64", &BASE64.decode_runs(text), left, archives);
        self.under("hex", &HEX.decode_runs(text), left, archives);
        self.under("base32", &BASE32.decode_runs(text), left, archives);
        if let Some(digits) = decode::hex_columns(text) {
            self.under("hex", &HEX.decode_runs(&digits), left, archives);
            // `od -x` and `hexdump` print each pair of bytes the other way round.
            let swapped: Vec<u8> =
                digits.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [c, d, a, b]).collect();
            self.under("hex", &HEX.decode_runs(&swapped), left, archives);
        }
        self.under_escapes(text, left, archives);
        if self.path.is_empty() || data.starts_with(b"\xff\xfe") {
            let closed_up = self.plain_hits_under("spacing", &decode::close_up(data));
            let new = beyond(closed_up, &self.scan.hits[plain]);
            self.scan.hits.extend(new);
        }
        if !self.path.contains(&"reversal") {
            let is_by_character = !self.scanner.is_ascii && !text.is_ascii();
            let reversed = if is_by_character {
                decode::reverse_characters(text)
            } else {
                decode::reverse(data)
            };
            self.under("reversal", &reversed, left.min(1), archives);
        }
        if self.path.is_empty() {
            let turned = self.plain_hits_under("rot13", &decode::rot13(text));
            self.scan.hits.extend(turned);
        }
    }

    fn under(&mut self, layer: &'static str, data: &[u8], encodings: usize, archives: usize) {
        self.path.push(layer);
        self.look(data, encodings, archives);
        self.path.pop();
    }

    fn under_escapes(&mut self, text: &[u8], encodings: usize, archives: usize) {
        let escaped = decode::around_escapes(text);
        let Some(unescaped) = decode::unescape(&escaped) else { return };
        let hits = self.hits_of(|layers| layers.under("escapes", &unescaped, encodings, archives));
        if !hits.is_empty() {
            // What stands beside an escape has been found already.
            let mut known = self.hits_of(|layers| layers.look(&escaped, encodings, archives));
            known.retain(|hit| !hit.layers[self.path.len()..].contains(&"escapes"));
            self.scan.hits.extend(beyond(hits, &known));
        }
    }

    /// For the disguises that hold no further ones.
    fn plain_hits_under(&mut self, layer: &'static str, data: &[u8]) -> Vec<Hit> {
        self.path.push(layer);
        let hits = self.hits_of(|layers| layers.find(data));
        self.path.pop();
        hits
    }

    /// The hits of a search, which are not yet part of the scan.
    fn hits_of(&mut self, search: impl FnOnce(&mut Self)) -> Vec<Hit> {
        let first = self.scan.hits.len();
        search(self);
        self.scan.hits.split_off(first)
    }

    /// Adds the plain hits in `data`.
    fn find(&mut self, data: &[u8]) {
        let first = self.scan.hits.len();
        let places = self.scanner.places(data, MOST_HITS.saturating_sub(first));
        if first + places.len() > MOST_HITS {
            self.scan.gap = Some(Gap::TooManyMatches);
        }
        for (name, form, range) in places {
            let (before, after) = (&data[..range.start], &data[range.end..]);
            let in_word =
                [before.last(), after.first()].into_iter().flatten().any(u8::is_ascii_alphanumeric);
            // A very short value turns up by chance, in words and in anything decoded.
            let by_chance =
                range.len() < PART && (in_word || (range.len() < 6 && !self.path.is_empty()));
            // A mask may show a little of the value: its prefix, and under 12 further characters.
            let shows_little =
                form == Form::Piece || (form == Form::RandomPiece && range.len() < 2 * PART);
            // Words run together when the spaces between them are taken out.
            let is_prose = self.path.last() == Some(&"spacing")
                && data[range.clone()].iter().all(u8::is_ascii_alphabetic);
            if by_chance || is_prose || (shows_little && is_masked(before, after)) {
                continue;
            }
            let near = |bytes: &mut dyn Iterator<Item = &u8>| -> Vec<u8> {
                let line = bytes.take(64).take_while(|byte| **byte != b'\n');
                line.filter(|byte| !byte.is_ascii_whitespace()).take(16).copied().collect()
            };
            let beside = [near(&mut before.iter().rev()), near(&mut after.iter())];
            let is_weak = in_word && range.len() < PART_IN_BULK;
            let (name, layers) = (name.into(), self.path.clone());
            self.scan.hits.push(Hit { name, form, layers, beside, is_weak });
        }
    }
}

/// The hits without one for each that is known.
fn beyond(mut hits: Vec<Hit>, known: &[Hit]) -> Vec<Hit> {
    let mut known: Vec<&Hit> = known.iter().collect();
    hits.retain(|hit| {
        let same = known.iter().position(|old| (&old.name, old.form) == (&hit.name, hit.form));
        same.map(|index| known.swap_remove(index)).is_none()
    });
    hits
}

/// Whether a mask, such as `****` or `…`, stands in for the rest of the value.
fn is_masked(before: &[u8], after: &[u8]) -> bool {
    const MASKS: [&str; 9] = ["***", "...", "…", "xxx", "XXX", "•", "###", "[REDACTED", "\\*\\*"];
    // The match can stop a few guessable characters short of the mask.
    let near = [&before[before.len().saturating_sub(12)..], &after[..after.len().min(12)]];
    let before = near[0].rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let after = near[1].split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let has_mask =
        |text| MASKS.iter().any(|mask| memchr::memmem::find(text, mask.as_bytes()).is_some());
    has_mask(before) || has_mask(after)
}
