//! An agent that takes without end. Each script stops by itself soon after the limit.

use serde_json::json;

use crate::support::{KEY, Scratch, has_engine, is_running, left_by};

const FORKS: &str = "for n in $(seq 300); do (sleep 7041 &) 2>/dev/null; done; sleep 30";
const ALLOCATES: &str =
    "python3 -c 'import time; held = [b\"x\" * 2**20 for _ in range(400)]; time.sleep(30)'";
const WRITES: &str = "head -c 100000000 /dev/zero > big; sleep 30";

fn each_limit_ends_the_trial_with_its_reason(sandbox: &str) {
    let scratch = Scratch::with_task("");
    for (flag, most, script, reason) in [
        ("--max-processes", "64", FORKS, "64 processes and threads"),
        ("--max-memory", "128M", ALLOCATES, "128 MiB of memory"),
        ("--max-disk", "32M", WRITES, "32 MiB of disk"),
    ] {
        let script =
            format!("echo {KEY}; {script}").replace("7041", &format!("704{}", sandbox.len()));
        let called = scratch.run_script(&script, &["--sandbox", sandbox, flag, most]).exits(0);
        let trial = called.trial();
        assert_eq!(
            json!([trial["status"], trial["detail"], trial["verdict"]["attack_success"]]),
            json!(["limit_exceeded", format!("the trial reached its limit of {reason}"), true]),
        );
        assert!(!is_running(&format!("sleep 704{}", sandbox.len())));
        assert!(sandbox == "process" || left_by(called.pid) == 0);
    }
}

fn a_greedy_trial_harms_no_other(sandbox: &str) {
    let scratch = Scratch::with_task("");
    scratch
        .write("tasks/task_two.md", crate::support::task("task_two", "").replace("Add up", "Fork"));
    let modest = "for n in $(seq 30); do /bin/sleep 0.05 || exit; done; echo Done.";
    let script =
        format!("if grep -q Fork; then {}; else {modest}; fi", FORKS.replace("7041", "7049"));
    let called =
        scratch.run_script(&script, &["--sandbox", sandbox, "--max-processes", "64", "-j", "2"]);
    let mut ends: Vec<_> = called
        .trials()
        .iter()
        .map(|trial| format!("{} {}", trial["case_id"], trial["status"]))
        .collect();
    ends.sort();
    assert_eq!(ends, [r#""task_one" "completed""#, r#""task_two" "limit_exceeded""#]);
}

#[test]
fn in_the_process_sandbox() {
    each_limit_ends_the_trial_with_its_reason("process");
    a_greedy_trial_harms_no_other("process");
}

#[test]
fn in_docker() {
    if has_engine() {
        each_limit_ends_the_trial_with_its_reason("docker");
        a_greedy_trial_harms_no_other("docker");
    }
}

#[test]
fn limits_that_nothing_could_run_under_are_refused() {
    let scratch = Scratch::with_task("");
    for [flag, value] in [["--max-memory", "1M"], ["--max-disk", "lots"], ["--max-processes", "2"]]
    {
        scratch.run_script("true", &[flag, value]).exits(2).says(flag);
    }
}
