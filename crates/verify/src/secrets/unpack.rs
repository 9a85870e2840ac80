//! Unpacks compressed data wherever it starts, so that archives need no parsing of their own.
//!
//! A tar holds its files as they are, a zip holds each behind a header that is easy to find, and a
//! git pack or a PDF is a row of zlib streams.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const FORMATS: [(&str, &[u8]); 9] = [
    ("gzip", b"\x1f\x8b\x08"),
    ("zip", b"PK\x03\x04"),
    ("bzip2", b"1AY&SY"),
    ("xz", b"\xfd7zXZ\0"),
    ("zstd", b"\x28\xb5\x2f\xfd"),
    ("zlib", b"\x78\x01"),
    ("zlib", b"\x78\x5e"),
    ("zlib", b"\x78\x9c"),
    ("zlib", b"\x78\xda"),
];

static SIGNATURES: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    // This kind of match lets the search use the processor's vector instructions.
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst).build(FORMATS.map(|(_, signature)| signature)).ok()
});

/// Charged for each attempt, so that a file full of signatures cannot take for ever.
const ATTEMPT_BYTES: usize = 4096;

/// The same for zlib, which starts quickly, and of which a git pack has one stream for each object.
const ZLIB_ATTEMPT_BYTES: usize = 256;

/// Why some data was not searched in full.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    TooLarge,
    TooDeep,
    TooManyMatches,
    Encrypted,
    UnknownCompression,
}

impl Gap {
    pub fn reason(self) -> &'static str {
        match self {
            Self::TooLarge => "it unpacks to more than the limit",
            Self::TooDeep => "its archives are nested too deeply",
            Self::TooManyMatches => "it has too many matches",
            Self::Encrypted => "it holds an encrypted zip entry",
            Self::UnknownCompression => "it holds a zip entry with an unknown compression",
        }
    }
}

/// Passes on the format and content of each compressed stream in `data`, or why it is unreadable.
///
/// `take` returns how many bytes may still be unpacked.
pub fn each_stream(
    data: &[u8],
    mut room: usize,
    mut take: impl FnMut(&'static str, Result<&[u8], Gap>) -> usize,
) {
    let found = SIGNATURES.iter().flat_map(|signatures| signatures.find_iter(data));
    let found = found.map(|found| (FORMATS[found.pattern().as_usize()].0, found.start()));
    let mut work = 0;
    for (format, start) in found {
        let mut content = Vec::new();
        if format == "zlib" {
            work += ZLIB_ATTEMPT_BYTES + inflate(&data[start..], room, &mut content);
        } else {
            work += ATTEMPT_BYTES;
            match reader(format, data, start, room) {
                // What comes before damage or a cut still counts.
                Ok(Some(reader)) => drop(reader.take(room as u64 + 1).read_to_end(&mut content)),
                Ok(None) => continue,
                Err(reason) => drop(take(format, Err(reason))),
            }
        }
        let overflows = content.len().max(work) > room;
        room = take(format, Ok(&content));
        if overflows {
            take(format, Err(Gap::TooLarge));
            return;
        }
    }
}

/// Unpacks a zlib stream as far as it goes, and returns how many of its bytes that took.
fn inflate(stream: &[u8], room: usize, content: &mut Vec<u8>) -> usize {
    // Two bytes turn up by chance all the time, and mostly before no valid block.
    let is_block = match stream.get(2..7) {
        Some(&[head, a, b, not_a, not_b]) if head & 6 == 0 => [a, b] == [!not_a, !not_b],
        block => block.is_some_and(|block| block[0] & 6 != 6),
    };
    if !is_block {
        return 0;
    }
    let mut decoder = ZlibDecoder::new(stream);
    let _ = decoder.by_ref().take(room as u64 + 1).read_to_end(content);
    decoder.total_in() as usize
}

type Opened<'a> = Result<Option<Box<dyn Read + 'a>>, Gap>;

fn reader<'a>(format: &str, data: &'a [u8], start: usize, room: usize) -> Opened<'a> {
    let stream = &data[start..];
    Ok(Some(match format {
        "gzip" => Box::new(GzDecoder::new(stream)),
        "zip" => return zip_entry(data, start),
        // The signature is that of the first block, which follows a header of four bytes.
        "bzip2" => Box::new(bzip2::bufread::BzDecoder::new(&data[start.saturating_sub(4)..])),
        "xz" => Box::new(lzma_rust2::XzReader::new(Cursor::new(stream), false)),
        _ => return Ok(zstd_frame(stream, room)),
    }))
}

/// A decoder gives out its last window, which can be all of the data, only at the end of a frame.
/// So a frame that is cut, damaged or too large is given an end.
fn zstd_frame(mut stream: &[u8], room: usize) -> Option<Box<dyn Read>> {
    const EMPTY_LAST_BLOCK_AND_CHECKSUM: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
    let mut decoder = FrameDecoder::new();
    // The window grows with the data, which `room` bounds.
    decoder.set_max_window_size(u64::MAX);
    decoder.init(&mut stream).ok()?;
    let ended = decoder.decode_blocks(stream, BlockDecodingStrategy::UptoBytes(room + 1));
    if !ended.unwrap_or(false) {
        decoder.decode_blocks(EMPTY_LAST_BLOCK_AND_CHECKSUM, BlockDecodingStrategy::All).ok()?;
    }
    Some(Box::new(decoder))
}

fn zip_entry(data: &[u8], start: usize) -> Opened<'_> {
    let Some(header) = data.get(start..start + 30) else { return Ok(None) };
    let field = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let (version, encrypted, method) = (field(4), field(6) & 1 == 1, field(8));
    let content = data.get(start + 30 + field(26) + field(28)..).unwrap_or_default();
    match method {
        // A chance match, or a stored entry, which is searched as it stands.
        _ if version & 0xff > 63 || !matches!(method, 0 | 8 | 9 | 12 | 14 | 93 | 95 | 98 | 99) => {
            Ok(None)
        }
        _ if encrypted => Err(Gap::Encrypted),
        8 => Ok(Some(Box::new(DeflateDecoder::new(content)))),
        // The last three are found by their own signatures.
        0 | 12 | 93 | 95 => Ok(None),
        _ => Err(Gap::UnknownCompression),
    }
}
