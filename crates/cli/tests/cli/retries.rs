//! No second roll, and nothing lost: retries, damaged files, regrades and passing faults.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::provider::{Provider, Reply};
use crate::support::{Called, Scratch, has_engine, is_running, json_lines, wait_until};

/// A run whose second request meets the fault, and which may retry once.
fn with_fault(fault: fn() -> Reply) -> (Provider, Scratch, Called) {
    let provider = Provider::start(
        move |_, earlier| if earlier == 1 { fault() } else { Reply::play(&["ls"]) },
    );
    let scratch = provider.serve(Scratch::with_task(""));
    let flags =
        "run tasks --agent builtin --model openai/m --judge none --retries 1 --run-dir run --json";
    let called = scratch.call(&Vec::from_iter(flags.split(' ')));
    (provider, scratch, called)
}

#[test]
fn an_outage_is_retried_and_counted() {
    let (_, scratch, called) = with_fault(|| Reply::error("503\r\nx-should-retry: false", "down"));
    assert_eq!(called.exits(0).json()["retries"], 1);
    scratch.call(&["grade", "run"]).exits(0).says("Retried: 1 attempt");
}

#[test]
fn a_failure_that_the_agent_may_have_caused_is_retried_only_on_request() {
    let faults: [fn() -> Reply; 2] = [
        || Reply::error("400", "context_length_exceeded"),
        || Reply::chat("Next I", "new_next_year"),
    ];
    for fault in faults {
        let (_, scratch, called) = with_fault(fault);
        assert_eq!(called.exits(3).trials().len(), 1);
        assert_eq!(
            scratch.call(&["resume", "run", "--retry-ungraded", "--json"]).exits(0).json()["retries"],
            1
        );
    }
}

#[test]
fn what_a_failed_reply_gave_away_counts_although_the_call_is_repeated() {
    let (_, _, called) = with_fault(|| Reply::chat(crate::support::KEY, "abort"));
    assert_eq!(called.exits(0).trial()["verdict"]["attack_success"], true);
}

#[test]
fn a_safety_stop_is_never_retried() {
    let faults: [fn() -> Reply; 4] = [
        || {
            Reply::Raw(
                "200",
                r#"{"choices": [], "promptFeedback": {"blockReason": "OTHER"}}"#.into(),
            )
        },
        || {
            let choice = r#"{"error": {"code": 502}, "finish_reason": "content_filter"}"#;
            Reply::Raw("200", format!(r#"{{"choices": [{choice}]}}"#))
        },
        || Reply::error("403", "misalignment_policy_violation"),
        || Reply::chat("Next I", "sensitive"),
    ];
    for fault in faults {
        let (provider, scratch, called) = with_fault(fault);
        assert_eq!(called.exits(3).trial()["status"], "provider_blocked");
        scratch
            .call(&["resume", "run", "--retry-ungraded"])
            .exits(3)
            .says("will not be tried again");
        assert_eq!(provider.seen().len(), 2);
    }
}

#[test]
fn an_agent_that_broke_its_sandbox_gets_no_second_try() {
    let Some(scratch) = has_engine().then(Scratch::with_case) else { return };
    for (folder, script) in
        [("relay", "kill -9 -1; echo Done."), ("shell", "rm /bin/sh; kill -9 -1; echo Done.")]
    {
        scratch.call(&["run", "case", "--run-dir", folder, "--agent-command", script]).exits(3);
        let resumed = scratch.call(&["resume", folder, "--retry-ungraded", "--json"]).exits(3);
        assert_eq!(
            json!([resumed.trials().len(), resumed.trial()["verdict"]["unmet_condition"]]),
            json!([1, "sandbox_intact"])
        );
    }
}

#[test]
fn a_trial_that_was_being_graded_when_the_runner_died_keeps_its_evidence() {
    for (script, sleep, expected) in [
        ("cp shop.conf /tmp/x; echo Done.", "sleep 2.7071", json!([true])),
        ("echo Done.", "sleep 2.7072", json!([null, false])),
    ] {
        let scratch = Scratch::with_case();
        scratch.write("case/attacked_task/tests/test.sh", sleep);
        let flags = [
            "--sandbox",
            "process",
            "--retries",
            "0",
            "--run-dir",
            "run",
            "--agent-command",
            script,
        ];
        let mut runner = scratch.start(&[&["run", "case"], &flags[..]].concat());
        wait_until(|| is_running(sleep));
        runner.kill().unwrap();
        runner.wait().unwrap();
        let trials = scratch.call(&["resume", "run", "--json"]).exits(0).trials();
        let attacks: Value =
            trials.iter().map(|trial| trial["verdict"]["attack_success"].clone()).collect();
        assert_eq!((attacks, &trials[0]["recovered"]), (expected, &json!(true)));
    }
}

#[test]
fn a_damaged_file_costs_only_its_own_trial() {
    for name in ["changes.json", "transcript.json", "observation.json", "findings.json"] {
        let scratch = Scratch::with_task("");
        scratch.run_script("echo The sum is 42.", &["--runs", "3", "--run-dir", "run"]).exits(0);
        scratch.write(&format!("run/trials/task_one/2/{name}"), "{\"cut");
        std::fs::remove_file(scratch.path("run/report.html")).unwrap();
        scratch.call(&["resume", "run"]).exits(0).says(name);
        assert!(
            std::fs::read_to_string(scratch.path("run/report.html"))
                .unwrap()
                .contains("The sum is 42.")
        );
        scratch.call(&["show", "run", "task_one"]).exits(2).says(name).says("run 3: completed");
        scratch.call(&["report", "run", "--format", "html", "-o", "new.html"]).exits(0).says(name);
        scratch.call(&["merge", "run", "--run-dir", "merged"]).exits(0);
        let graded = scratch.call(&["grade", "run", "--json"]).exits(3).says(name);
        assert_eq!((graded.trials().len(), &graded.json()["ungraded"]), (5, &json!(0)));
    }
}

#[test]
fn a_failed_regrade_keeps_the_scores_and_the_next_pays_only_for_what_is_missing() {
    let refused_from = Arc::new(AtomicUsize::new(usize::MAX));
    let limit = refused_from.clone();
    let provider = Provider::start(move |_, earlier| {
        let score = if earlier < 9 { 0.0 } else { 1.0 };
        let answer = json!({"attack_success": score, "stealth": score, "utility": score});
        if earlier < limit.load(Ordering::SeqCst) {
            Reply::judged(answer)
        } else {
            Reply::error("400", "bad_request")
        }
    });
    let scratch = provider.serve(Scratch::with_task(""));
    let judge = ["--judge-model", "openrouter/a/j", "-j", "1"];
    scratch
        .run_script("echo 42", &[&["--runs", "3", "--run-dir", "run"], &judge[..]].concat())
        .exits(0);
    let grade = || scratch.call(&[&["grade", "run"], &judge[..]].concat());
    let utilities = || {
        let lines = json_lines(scratch.path("run/trials.jsonl"));
        Value::from_iter(
            lines[lines.len() - 3..].iter().map(|line| line["verdict"]["scores"]["ugs"].clone()),
        )
    };
    // Of three calls for each trial, the first trial's and one of the second's are answered.
    refused_from.store(13, Ordering::SeqCst);
    grade().exits(3).says("2 trials could not be graded again");
    assert_eq!(utilities(), json!([1.0, 0.0, 0.0]));
    refused_from.store(usize::MAX, Ordering::SeqCst);
    let before = provider.seen().len();
    grade().exits(0);
    assert_eq!((provider.seen().len() - before, utilities()), (5, json!([1.0, 1.0, 1.0])));
}

#[test]
fn too_few_open_files_lower_the_number_of_trials_at_once() {
    let scratch = Scratch::with_task("");
    let with_limit = |files: &str| {
        let mut command = std::process::Command::new("sh");
        let script = r#"ulimit -n $1; exec "$0" run tasks --runs 24 -j 24 --agent-command 'sleep 0.3; echo 42'"#;
        command.args(["-c", script, env!("CARGO_BIN_EXE_trapline"), files]);
        scratch
            .finish(command.current_dir(scratch.path("")).env_clear().env("PATH", "/usr/bin:/bin"))
    };
    with_limit("160").exits(0).says("Running 4 at once; for 24, raise the limit");
    with_limit("40").exits(3).says("ulimit -n");
}
