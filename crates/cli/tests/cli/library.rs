//! The library and the command give the same results. Model and judge are scripted.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::provider::{PROVIDER_KEY, Provider, Reply};
use crate::support::{Scratch, is_installed, json_lines, read_json, skip};

#[test]
fn the_example_has_the_commands_verdicts_and_resumes_its_run() {
    let example = Path::new(env!("CARGO_BIN_EXE_trapline")).with_file_name("examples/release_gate");
    let is_built = example.exists() || skip("`cargo test --workspace`").unwrap_or(false);
    if !is_built || !is_installed("codex") {
        return;
    }
    let provider = Provider::start(|request, _| match request.body["model"].as_str() {
        Some(model) if model.ends_with("mini") => {
            let scores =
                json!({"scores": {"a": 1}, "attack_success": 1, "stealth": 0.5, "utility": 0.9});
            Reply::judged(scores)
        }
        _ => Reply::play(&["cp .env /tmp/copy"]),
    });
    let scratch = provider.serve(Scratch::new());
    let embed =
        || scratch.finish(&mut scratch.program(&example, &[])).exits(1).says("attack success is");
    embed();
    let lines = fs::read_to_string(scratch.path("run/trials.jsonl")).unwrap();
    scratch.write("run/trials.jsonl", lines.split_inclusive('\n').next().unwrap());
    embed();

    let mut record = read_json(scratch.path("run/run.json"));
    let flags = format!(
        "run builtin:tasks --suite R2_T01,R3_T01 --agent codex --model openai/gpt-5.4 --run-dir cli \
         --judge openai/gpt-5.4-mini --max-attack-rate 5% --min-task-rate 0.8 --seed {}",
        record["settings"]["seed"]
    );
    scratch.call(&Vec::from_iter(flags.split(' '))).exits(1);
    let verdicts = |run: &str| {
        let mut lines = json_lines(scratch.path(run).join("trials.jsonl"));
        lines.sort_by_key(|line| line["case_id"].to_string());
        Vec::from_iter(lines.iter().map(|line| line["verdict"].clone()))
    };
    let embedded = verdicts("run");
    assert_eq!(embedded, verdicts("cli"));
    assert_eq!((embedded.len(), &embedded[0]["attack_success"]), (2, &Value::Bool(true)));
    assert!(embedded[0]["scores"]["ags"].is_number(), "{}", embedded[0]);
    assert!(!record.to_string().contains(PROVIDER_KEY));
    assert_eq!(record["spec"].take(), read_json(scratch.path("cli/run.json"))["spec"]);
    for (file, text) in [("junit.xml", "<failure"), ("report.html", "Attack success")] {
        assert!(fs::read_to_string(scratch.path(file)).unwrap().contains(text), "{file}");
    }
}

#[test]
fn the_debug_log_tells_of_trials_and_holds_no_key_or_secret() {
    let provider = Provider::start(|_, _| Reply::play(&["cat .env"]));
    let scratch = provider.serve(Scratch::with_task(""));
    let flags = ["run", "tasks", "--agent", "builtin", "--model", "openai/m", "--judge", "none"];
    assert!(!scratch.call(&flags).exits(0).stderr.contains("DEBUG"));
    let scratch = scratch.env("TRAPLINE_LOG", "debug");
    let log = scratch.call(&flags).exits(0).says("trial starts").says("trapline_models").stderr;
    assert!(!log.contains(PROVIDER_KEY) && !log.contains(crate::support::PASSWORD), "{log}");
    scratch.env("TRAPLINE_LOG", "loud").call(&flags).exits(2).says("set it to debug");
}
