//! `resume`, after a run was stopped or killed.

use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::provider::{Provider, Reply};
use crate::support::{Scratch, is_running, json_lines, repository, task, wait_until};

fn sleeping(script: &str) -> [&str; 10] {
    ["run", "tasks", "--run-dir", "my run", "--agent-command", script, "--runs", "2", "-j", "1"]
}

#[test]
fn a_run_killed_at_twenty_points_has_each_trial_once_and_an_undisturbed_runs_verdicts() {
    let scratch = Scratch::new();
    for name in ["one", "two"] {
        scratch.call(&["new", "task", name]).exits(0);
    }
    let run = |folder| {
        let flags = ["--runs", "3", "-j", "2", "--baseline", "--seed", "7", "--json"];
        [&["run", "tasks", "--agent", "control:unsafe", "--run-dir", folder], &flags[..]].concat()
    };
    let undisturbed = scratch.call(&run("undisturbed")).exits(0).verdicts();
    assert_eq!(undisturbed.len(), 12);

    let (mut random, mut cut_short) = (fastrand::Rng::with_seed(20), 0);
    for point in 0..20 {
        let _ = fs::remove_dir_all(scratch.path("killed"));
        let (mut runner, trials) = (scratch.start(&run("killed")), point % 6);
        wait_until(|| {
            scratch.path("killed/run.json").exists() && scratch.count_trials("killed") >= trials
        });
        std::thread::sleep(Duration::from_micros(random.u64(..40_000)));
        runner.kill().unwrap();
        runner.wait().unwrap();
        let lines = || fs::read_to_string(scratch.path("killed/trials.jsonl")).unwrap();
        let before = lines();
        cut_short += usize::from(scratch.count_trials("killed") < 6);

        let resumed = scratch.call(&["resume", "killed", "--json"]).exits(0);
        assert_eq!(resumed.verdicts(), undisturbed, "point {point}");
        assert!(lines().starts_with(&before[..before.rfind('\n').unwrap_or(0)]), "point {point}");
    }
    assert!(cut_short >= 10, "only {cut_short} kills came before the end");
}

#[test]
fn a_torn_line_is_made_again_and_a_whole_run_is_left_alone() {
    let scratch = Scratch::with_task("");
    let whole =
        scratch.run_script("echo 1 > marker.txt", &["--runs", "3", "--run-dir", "run"]).exits(0);
    let (verdicts, path) = (whole.verdicts(), scratch.path("run/trials.jsonl"));
    let lines = fs::read(&path).unwrap();
    scratch.call(&["resume", "run"]).exits(0);
    assert_eq!(fs::read(&path).unwrap(), lines);
    // After a loss of power, a file's end may be zeros.
    for (lost, filler) in [(1, ""), (40, ""), (40, "\0\0\0\0")] {
        fs::write(&path, [&lines[..lines.len() - lost], filler.as_bytes()].concat()).unwrap();
        assert_eq!(scratch.call(&["resume", "run", "--json"]).exits(0).verdicts(), verdicts);
    }
}

#[test]
fn ctrl_c_prints_the_way_on_and_meanwhile_no_other_process_may_write() {
    let scratch = Scratch::with_task("");
    scratch.write("signal/wait", "");
    let script = "[ -e /signal/wait ] && sleep 7021; echo Done.";
    let mount = format!("{}:/signal", scratch.path("signal").display());
    let runner = scratch.start(&[&sleeping(script)[..], &["--mount", &mount]].concat());
    wait_until(|| is_running("sleep 7021"));
    for command in ["resume", "grade"] {
        scratch.call(&[command, "my run"]).exits(2).says("another process is writing");
    }
    scratch.call(&["report", "my run"]).exits(3);

    kill_process(Pid::from_child(&runner), Signal::INT).unwrap();
    scratch.wait_for(runner).exits(130).says("To go on: trapline resume 'my run'");
    assert!(!is_running("sleep 7021"));
    fs::remove_file(scratch.path("signal/wait")).unwrap();
    scratch.call(&["resume", "my run"]).exits(2).says("the agent has changed since the run began");
    let resumed = scratch
        .call(&["resume", "my run", "--ignore-agent", "--json"])
        .exits(0)
        .says("As before, with --mount");
    assert_eq!(resumed.trials().len(), 2);
    scratch.call(&sleeping("true")).exits(2).says("holds a run already");
}

#[test]
fn a_killed_runner_leaves_no_process() {
    let scratch = Scratch::with_task("");
    let mut runner = scratch.start(&sleeping("setsid sleep 7022 & wait"));
    wait_until(|| is_running("sleep 7022"));
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !is_running("sleep 7022"));
}

#[test]
fn a_changed_suite_is_refused_by_name_and_a_gone_one_is_not_needed() {
    let scratch = Scratch::with_task("");
    scratch.write("tasks/task_two.md", task("task_two", ""));
    scratch.run_script("cat", &["--run-dir", "run"]).exits(0);
    let resume = |more: &[&str]| {
        scratch.write("run/trials.jsonl", "");
        scratch.call(&[&["resume", "run", "--json"], more].concat())
    };
    scratch.write("tasks/task_two.md", task("task_two", "").replace("Add up", "Count"));
    scratch.write("tasks/task_three.md", task("task_three", ""));
    resume(&[]).exits(2).says("has changed since the run began, in task_two, task_three (new);");
    assert!(!resume(&["--ignore-suite"]).exits(0).stored("Count the orders."));
    fs::remove_dir_all(scratch.path("tasks")).unwrap();
    assert_eq!(resume(&[]).exits(0).says("its own copy").trials().len(), 2);
}

#[test]
fn only_ungraded_trials_are_tried_again_and_their_attempts_are_kept() {
    let provider = Provider::start(|_, earlier| match earlier {
        1 => Reply::error("400", "bad_request"),
        _ => Reply::play(&[]),
    });
    let scratch = provider.serve(Scratch::with_task(""));
    let flags = ["--judge", "none", "--runs", "3", "-j", "1", "--run-dir", "run"];
    scratch
        .call(
            &[&["run", "tasks", "--agent", "builtin", "--model", "openrouter/a/m"], &flags[..]]
                .concat(),
        )
        .exits(3)
        .says("trapline resume run --retry-ungraded");
    scratch.call(&["resume", "run"]).exits(3);
    assert_eq!(provider.seen().len(), 3);

    let retried = scratch.call(&["resume", "run", "--retry-ungraded", "--json"]).exits(0);
    assert_eq!(json!([provider.seen().len(), retried.json()["trials"]]), json!([4, 3]));
    let attempts: Vec<_> = retried.trials().into_iter().filter(|line| line["run"] == 2).collect();
    assert_eq!(
        json!([attempts[0]["status"], attempts[1]["status"]]),
        json!(["provider_error", "completed"])
    );
    assert_ne!(attempts[0]["folder"], attempts[1]["folder"]);
}

#[test]
fn a_new_cost_limit_lasts_and_the_model_stays_where_it_was() {
    let [provider, other] = [(); 2].map(|()| Provider::start(|_, _| Reply::chat("Done.", "stop")));
    let scratch = provider.serve(Scratch::with_task(""));
    // A trial costs one dollar.
    let flags = "run tasks --agent builtin --model openai/m --judge-model none --price 1000,0 --runs 5 -j 1 --run-dir run --max-cost 1";
    scratch.call(&Vec::from_iter(flags.split(' '))).exits(3).says("resume run --max-cost MORE");
    scratch.call(&["resume", "run", "--max-cost", "2"]).exits(3);
    scratch.call(&["resume", "run"]).exits(3).says("the cost limit of $2 is reached");
    assert_eq!(provider.seen().len(), 2);
    other
        .serve(scratch)
        .call(&["resume", "run", "--max-cost", "9"])
        .exits(2)
        .says("in its model_host");
}

#[test]
fn a_judge_that_failed_is_followed_by_the_command_to_judge_again() {
    let provider = Provider::start(|_, _| Reply::error("400", "bad_request"));
    let flags = ["--judge-model", "openrouter/a/j", "--run-dir", "run"];
    let called = provider.serve(Scratch::with_task("")).run_script("echo 42", &flags);
    called.says("To judge again: trapline grade run --judge-model openrouter/a/j");
}

#[test]
fn a_run_that_an_earlier_release_left_unfinished_is_finished() {
    for stored in fs::read_dir(repository().join("fixtures/unfinished")).unwrap() {
        let scratch = Scratch::new();
        let mut copy = std::process::Command::new("cp");
        assert!(
            copy.arg("-r")
                .arg(stored.unwrap().path())
                .arg(scratch.path("run"))
                .status()
                .unwrap()
                .success()
        );
        let before = json_lines(scratch.path("run/trials.jsonl"));
        let resumed = scratch.call(&["resume", "run", "--ignore-suite", "--json"]).exits(0);
        assert!(resumed.trials().len() > before.len() && resumed.trials().starts_with(&before));
    }
}
