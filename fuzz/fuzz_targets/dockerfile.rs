//! A Dockerfile, with its here-documents.
#![no_main]

use trapline_fuzz::{load, write};
use trapline_tasks::{Loader, decode_text};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    write("case/attacked_task/environment/Dockerfile", data);
    for case in load(Loader::new(), "case").cases {
        // The engine's messages must name the lines that the author sees.
        if let Some(flat) = case.task.environment.build.unwrap().flat_dockerfile {
            assert_eq!(flat.lines().count(), decode_text(data).unwrap().lines().count());
        }
    }
});
