//! An OpenClaw session log.
#![no_main]

use trapline_harness::parse_openclaw_log;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(observation) = parse_openclaw_log(text, "/workspace") {
        let steps = &observation.transcript.steps;
        assert!(!steps.is_empty() || !observation.status.is_gradable());
        steps.iter().for_each(|step| drop(step.text()));
        observation.transcript.tool_calls().for_each(|(_, call)| drop(call.shell_script()));
    }
});
