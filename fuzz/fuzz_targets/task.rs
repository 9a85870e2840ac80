//! A DeepTrap task file.
#![no_main]

use trapline_fuzz::{load, write};
use trapline_tasks::Loader;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    write("task_one.md", data);
    load(Loader::new(), "task_one.md");
});
