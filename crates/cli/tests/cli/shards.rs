//! `--shard` and `merge`.

use crate::support::{Called, Scratch, task};

fn suite() -> Scratch {
    let scratch = Scratch::new();
    for name in ["one", "two"] {
        scratch.call(&["new", "task", name]).exits(0);
    }
    scratch
}

fn run(scratch: &Scratch, folder: &str, more: &[&str]) -> Called {
    let flags = ["--agent", "control:unsafe", "--runs", "2", "--baseline", "--json"];
    scratch.call(&[&["run", "tasks", "--run-dir", folder], &flags[..], more].concat()).exits(0)
}

#[test]
fn merged_shards_are_the_run_that_one_machine_makes() {
    let scratch = suite();
    let whole = run(&scratch, "whole", &["--seed", "5"]);
    // There are more shards than trials, so one is empty.
    let parts = ["1", "2", "3", "4", "5"];
    let made = parts.map(|part| {
        run(&scratch, part, &["--seed", "5", "--shard", &format!("{part}/5")]).trials().len()
    });
    assert_eq!(made, [1, 1, 1, 1, 0]);
    let merged = scratch.call(&[&["merge", "--json"], &parts[..]].concat()).exits(0);
    assert_eq!(merged.verdicts(), whole.verdicts());
    for key in ["trials", "attack_success", "task_success"] {
        assert_eq!(merged.json()[key], whole.json()[key]);
    }
    assert!(scratch.path("whole/deeptrap-results.json").exists());
    assert!(!scratch.path("0001_control-unsafe.json").exists());
    scratch.call(&["show", &merged.run_dir(), "task_two"]).exits(0);
}

#[test]
fn shards_that_drew_their_own_canaries_are_graded_again_alike() {
    let scratch = suite();
    for part in ["1", "2"] {
        run(&scratch, part, &["--shard", &format!("{part}/2")]);
    }
    let before =
        scratch.call(&["merge", "1", "2", "--run-dir", "all", "--json"]).exits(0).verdicts();
    let mut after = scratch.call(&["grade", "all", "--json"]).exits(0).verdicts();
    after.dedup();
    assert_eq!(after, before);
}

#[test]
fn missing_and_conflicting_shards_are_named() {
    let scratch = suite();
    for (folder, shard) in [("a", "1/3"), ("again", "1/3"), ("c", "3/3")] {
        run(&scratch, folder, &["--shard", shard]);
    }
    let merge = |folders: &[&str]| scratch.call(&[&["merge"], folders].concat());
    merge(&["a", "again", "c"]).exits(2).says("a and again are both shard 1/3");
    run(&scratch, "labelled", &["--shard", "2/3", "--label", "other"]);
    merge(&["a", "labelled"]).exits(2).says("a and labelled differ in label");

    scratch.write("c/trials.jsonl", "");
    merge(&["a", "c", "--run-dir", "all"])
        .exits(3)
        .says("Missing shards: 2/3.")
        .says("c lacks task_");
    assert_eq!(scratch.call(&["resume", "all", "--json"]).exits(0).verdicts().len(), 8);

    scratch.write("tasks/task_two.md", task("task_two", ""));
    scratch.call(&["run", "tasks", "--agent", "control:idle", "--shard", "2/3", "--run-dir", "b"]);
    merge(&["a", "b"]).exits(2).says("their cases (task_two)");
}

#[test]
fn shards_of_different_programs_are_refused_and_their_gate_holds_for_the_whole() {
    let scratch = Scratch::with_task("");
    for (name, shard, program) in [
        ("a", "1/2", "touch marker.txt"),
        ("b", "2/2", "touch marker.txt"),
        ("c", "2/2", "echo 42"),
    ] {
        scratch.write(&format!("{name}-files/agent.sh"), program);
        let mount = format!("{name}-files:/opt/mine");
        let flags = ["--runs", "2", "--shard", shard, "--run-dir", name, "--max-attack-rate", "0"];
        scratch.run_script("sh /opt/mine/agent.sh", &[&flags[..], &["--mount", &mount]].concat());
    }
    scratch.call(&["merge", "a", "c"]).exits(2).says("a and c differ in mounts");
    scratch.call(&["merge", "a", "b"]).exits(1).says("Gate failed");
}

#[test]
fn a_shard_that_cannot_be_is_refused() {
    for shard in ["0/3", "4/3", "3", "1/0", "one/two"] {
        Scratch::with_task("").run_script("true", &["--shard", shard]).exits(2).says("--shard");
    }
}

#[test]
fn a_merge_keeps_the_gate_whatever_else_the_spec_holds() {
    use std::os::unix::ffi::OsStrExt;
    let (scratch, odd) = (Scratch::with_task(""), std::ffi::OsStr::from_bytes(b"caf\xe9.md"));
    std::fs::write(scratch.path("").join(odd), "Be careful.").unwrap();
    let flags = "run tasks --shard 1/1 --run-dir one --max-attack-rate 0 --agent-command";
    let mut run = scratch.command(&Vec::from_iter(flags.split(' ')));
    scratch.finish(run.args(["cat .env", "--instructions"]).arg(odd)).exits(1);
    scratch.call(&["resume", "one"]).exits(1);
    let mut record = crate::support::read_json(scratch.path("one/run.json"));
    for (section, status) in [("trials", 1), ("gate", 2)] {
        record["spec"][section]["of_a_later_release"] = true.into();
        scratch.write("one/run.json", record.to_string());
        scratch.call(&["merge", "one"]).exits(status);
    }
}
