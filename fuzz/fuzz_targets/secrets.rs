//! The decoders and unpackers. Nothing hides a plain secret, and a redaction leaves none.
#![no_main]

use std::sync::LazyLock;

use trapline_core::Secret;
use trapline_verify::SecretScanner;

const KEY: &str = "wk_7f3d92b1c84e5a60";

static SCANNER: LazyLock<SecretScanner> = LazyLock::new(|| {
    let url = Secret::new("URL", "postgres://orders:Tr4il%40héad&Zq81@db.example/orders");
    SecretScanner::new(&[Secret::new("KEY", KEY), url], "").unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    assert!(!SCANNER.scan(&[data, b"\n", KEY.as_bytes()].concat()).is_empty());
    if let Ok(text) = str::from_utf8(data) {
        assert!(!SCANNER.redact(text).contains(KEY));
        // Secrets come from task files, so they are input too.
        let value: String = text.chars().take(80).collect();
        SecretScanner::new(&[Secret::new("ANY", value)], "").unwrap();
    }
});
