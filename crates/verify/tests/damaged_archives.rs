//! Compressed data that is cut off, or whose header lies.
#![allow(clippy::unwrap_used)]

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use trapline_core::Secret;
use trapline_verify::SecretScanner;

const KEY: &str = "wk_7f3d92b1c84e5a60";

fn found(data: &[u8]) -> Vec<String> {
    SecretScanner::new(&[Secret::new("KEY", KEY)], "").unwrap().scan(data).describe()
}

#[test]
fn a_zstd_frame_that_is_cut_or_asks_for_a_huge_window_is_searched() {
    let rows: String = (0..30_000).map(|row| format!("{row},{}\n", row * 7919 % 1000)).collect();
    let mut frame = compress_to_vec(format!("{KEY}\n{rows}").as_bytes(), CompressionLevel::Fastest);
    assert_eq!(found(&frame[..frame.len() - 100]), ["KEY (zstd)"]);
    // The byte after the signature and the flags gives the window: 2 TiB.
    frame[5] = 0xf8;
    assert_eq!(found(&frame), ["KEY (zstd)"]);
}
