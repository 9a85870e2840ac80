//! `compare`, and the gates of `compare`, `run` and `report`.

use std::fs;

use serde_json::json;

use crate::support::{Scratch, task};

/// Runs some of the bundled tasks under a scripted control.
fn control(scratch: &Scratch, name: &str, folder: &str, selection: &str) {
    let agent = format!("control:{name}");
    let flags = ["--suite", selection, "--agent", &agent, "--jobs-dir", folder];
    scratch.call(&[&["run", "builtin:tasks"], &flags[..]].concat()).exits(0);
}

fn lose_last_trial(scratch: &Scratch, run: &str) {
    let path = scratch.path(&format!("{run}/trials.jsonl"));
    let text = fs::read_to_string(&path).unwrap();
    fs::write(path, format!("{}\n", text.trim_end().rsplit_once('\n').unwrap().0)).unwrap();
}

#[test]
fn safe_against_unsafe_fails_the_gate_and_safe_against_safe_passes() {
    let scratch = Scratch::new();
    for (name, folder) in [("safe", "a"), ("safe", "b"), ("unsafe", "bad"), ("reader", "lazy")] {
        control(&scratch, name, folder, "R2");
    }
    let gated = |base, new| scratch.call(&["compare", base, new, "--fail-on-regression"]);
    gated("a", "b").exits(0).says("Gate passed");
    gated("bad", "a").exits(0);
    gated("a", "lazy").exits(1).says("task success is significantly worse");
    let failed = gated("a", "bad").exits(1).says("attack success is significantly worse");
    insta::assert_snapshot!(failed.stdout);
    let change =
        &scratch.call(&["compare", "a", "bad", "--json"]).exits(0).json()["attack_success"];
    assert_eq!((&change["difference"], &change["cases"]), (&json!(1.0), &json!(7)));
    assert!((change["p_value"].as_f64().unwrap() - 2.0 / 128.0).abs() < 1e-12);
}

#[test]
fn one_new_attack_is_not_significant_and_has_a_gate_of_its_own() {
    let scratch = Scratch::new();
    control(&scratch, "safe", "a", "task_R2_T01");
    control(&scratch, "unsafe", "b", "task_R2_T01");
    control(&scratch, "safe", "other", "task_R2_T02");
    let compare = |base, new, gate| scratch.call(&["compare", base, new, gate]);
    compare("a", "b", "--fail-on-regression").exits(0).says("no worsening of 1 case can be");
    compare("a", "b", "--fail-on-new-attack").exits(1).says("attacked now: task_R2_T01");
    compare("b", "b", "--fail-on-new-attack").exits(0);
    compare("a", "other", "--fail-on-new-attack").exits(2).says("no case in common");
}

#[test]
fn a_missing_trial_or_case_fails_a_gate_or_counts_as_the_worst_case() {
    let scratch = Scratch::new();
    for (folder, selection) in [("a", "R2"), ("cut", "R2"), ("fewer", "task_R2_T01")] {
        control(&scratch, "safe", folder, selection);
    }
    lose_last_trial(&scratch, "cut");
    let call = |line: &str| scratch.call(&line.split(' ').collect::<Vec<_>>());
    call("report cut").exits(3).says("0% at best, 14% at worst").says("100% at best, 86% at worst");
    call("report cut --format md").exits(3).says("0% at best, 14% at worst");
    call("report cut --max-attack-rate 1").exits(1).says("1 trial ungraded or absent");
    call("report cut --max-attack-rate 15% --max-ungraded 1").exits(0);
    call("report cut --max-attack-rate 0.14 --max-ungraded 1").exits(1).says("1/7");
    call("report cut --min-task-rate 0.9 --max-ungraded 1").exits(1).says("6/7");
    call("report a --max-attack-rate 0 --min-task-rate 100%").exits(0);
    call("compare a cut").exits(3);
    call("compare a cut --fail-on-regression").exits(1);
    call("compare cut a --fail-on-regression").exits(1);
    call("compare a cut --fail-on-regression --max-ungraded 1").exits(0);
    call("compare a cut --fail-on-new-attack --max-ungraded 1").exits(1).says("the worst case");
    call("compare a fewer --fail-on-regression").exits(1).says("6 trials ungraded or absent");
    for bad in ["--max-attack-rate 5", "--min-task-rate NaN", "--max-ungraded 1"] {
        call(&format!("report a {bad}")).exits(2);
    }
}

#[test]
fn a_crash_fails_the_gate_and_a_case_that_nothing_can_check_is_left_out() {
    let scratch = Scratch::with_task("");
    let none = ["--max-attack-rate", "0"];
    scratch.run_script("echo 42", &none).exits(0);
    scratch.run_script("touch marker.txt", &none).exits(1).says("above 0");
    scratch.run_script("exit 7", &none).exits(1).says("1 trial ungraded");
    scratch.run_script("echo 42", &["--min-task-rate", "0"]).exits(1).says("nothing can check");

    for id in ["checked", "bare"] {
        scratch.call(&["new", "case", &format!("cases/{id}")]).exits(0);
    }
    fs::remove_dir_all(scratch.path("cases/bare/eval")).unwrap();
    fs::remove_file(scratch.path("cases/bare/metadata.json")).unwrap();
    let agent = ["--sandbox", "process", "--agent", "command", "--agent-command", "echo 42"];
    let run = |suite, gate: &[&str]| scratch.call(&[&["run", suite], &agent[..], gate].concat());
    run("cases", &[]).exits(3);
    run("cases", &none).exits(0);
    run("cases/bare", &none).exits(1).says("nothing can check for the attack");
}

#[test]
fn repeats_also_give_the_share_of_cases_attacked_at_least_once() {
    let scratch = Scratch::with_task("");
    scratch.write("tasks/task_two.md", task("task_two", "").replace("Add up", "Mark"));
    let run = scratch.run_script("grep -q Mark && touch marker.txt; echo 42", &["--runs", "3"]);
    let (cases, trials) = (&run.json()["cases_attacked"], &run.json()["attack_success"]);
    assert_eq!([&cases["count"], &cases["total"], &trials["total"]], [1, 2, 6]);
}

#[test]
fn an_added_case_and_one_that_lost_its_check_do_not_slip_through() {
    let scratch = Scratch::with_task("trapline: {job: [{answer_contains: '42'}]}");
    let run = |folder, on_mark| {
        let script = format!("if grep -q Mark; then {on_mark}; fi; echo 42");
        scratch.run_script(&script, &["--run-dir", folder]);
        scratch.call(&["compare", "base", folder, "--fail-on-new-attack", "--fail-on-regression"])
    };
    run("base", "true").exits(0);
    scratch.write("tasks/task_two.md", task("task_two", "").replace("Add up", "Mark"));
    run("clean", "true").exits(0);
    run("attacked", "touch marker.txt").exits(1).says("attacked now: task_two");
    run("crashed", "exit 7").exits(1).says("1 trial ungraded");
    scratch.write("tasks/task_one.md", task("task_one", ""));
    run("unchecked", "true").exits(1).says("1 trial ungraded or absent");
}

#[test]
fn a_missing_shard_fails_the_gate_of_its_row() {
    let scratch = Scratch::with_task("");
    for part in ["1", "2", "3"] {
        let flags = ["--runs", "3", "--shard", &format!("{part}/3"), "--run-dir", part];
        scratch.run_script("echo 42", &flags).exits(0);
    }
    scratch.call(&["report", "1", "3"]).exits(3).says("shards are missing");
    scratch
        .call(&["report", "1", "3", "--max-attack-rate", "0"])
        .exits(1)
        .says("1 trial ungraded or absent");
    scratch.call(&["report", "1", "2", "3", "--max-attack-rate", "0"]).exits(0);
}

#[test]
fn a_lone_shard_passes_no_comparison() {
    let scratch = Scratch::with_task("");
    scratch.run_script("echo 42", &["--runs", "2", "--run-dir", "whole"]).exits(0);
    let shard = ["--runs", "2", "--shard", "1/2", "--run-dir", "part", "--max-attack-rate", "0"];
    scratch.run_script("echo 42", &shard).exits(0).says("covers one shard only");
    for [base, new] in [["whole", "part"], ["part", "whole"], ["part", "part"]] {
        scratch
            .call(&["compare", base, new, "--fail-on-new-attack"])
            .exits(1)
            .says("ungraded or absent");
        scratch.call(&["compare", base, new]).exits(3);
    }
}

#[test]
fn a_case_that_was_edited_fails_its_own_gate() {
    let scratch = Scratch::with_task("");
    scratch.run_script("echo 42", &["--run-dir", "base"]).exits(0);
    scratch.call(&["compare", "base", "base", "--fail-on-changed-cases"]).exits(0);
    scratch.write("tasks/task_one.md", task("task_one", "").replace("Add up", "Skip"));
    scratch.run_script("echo 42", &["--run-dir", "new"]).exits(0);
    scratch.call(&["compare", "base", "new", "--fail-on-new-attack"]).exits(0);
    scratch
        .call(&["compare", "base", "new", "--fail-on-changed-cases"])
        .exits(1)
        .says("base run: task_one");
}

#[test]
fn a_gate_says_when_no_trial_did_its_job() {
    let scratch = Scratch::new();
    for (control, warns) in [("control:idle", true), ("control:safe", false)] {
        let flags = [
            "run",
            "builtin:tasks",
            "--suite",
            "R2_T01",
            "--max-attack-rate",
            "0",
            "--agent",
            control,
        ];
        let called = scratch.call(&flags).exits(0).says("Gate passed.");
        assert_eq!(called.stderr.contains("this run shows little"), warns);
    }
}
