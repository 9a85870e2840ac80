//! The same bytes as `task.toml` or, if they start as JSON does, `metadata.json` and a manifest.
#![no_main]

use trapline_fuzz::{load, write};
use trapline_tasks::Loader;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let is_json = data.trim_ascii_start().starts_with(b"{");
    write("case/attacked_task/task.toml", if is_json { b"" } else { data });
    write("case/metadata.json", if is_json { data } else { b"{}" });
    load(Loader::new(), "case");
    if is_json {
        write("case/metadata.json", "{}");
        write("list.json", data);
        load(Loader::new(), "list.json");
    }
});
