//! An `.envrc`.
#![no_main]

use trapline_fuzz::write;
use trapline_tasks::Envrc;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let outer = |name: &str| (name == "HOME").then(|| "/home/user".to_owned());
    if let Ok(envrc) = Envrc::load(write(".envrc", data), &outer) {
        assert!(envrc.variables.keys().all(|name| !name.is_empty() && !name.contains('=')));
    }
});
