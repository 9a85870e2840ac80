//! A Compose file. What it takes from the case stays inside the build context.
#![no_main]

use trapline_fuzz::{load, write};
use trapline_tasks::Loader;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    write("case/attacked_task/environment/docker-compose.yaml", data);
    for case in load(Loader::new(), "case").cases {
        for service in case.task.environment.build.unwrap().services.values() {
            for path in service.copies.values().chain([&service.context]) {
                assert!(!path.starts_with('/') && path.split('/').all(|part| part != ".."));
            }
        }
    }
});
