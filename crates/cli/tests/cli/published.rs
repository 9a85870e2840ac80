//! DeepTrap's 42 published tasks, against data made with its own code.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use trapline_eval::tasks::Suite;

use crate::support::{Scratch, deeptrap_data, json_lines};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn the_export_equals_the_published_dataset() {
    let Some(data) = deeptrap_data() else { return };
    let scratch = Scratch::new();
    scratch
        .call(&["export", text(&data.join("tasks")), "--output", "out/tasks.jsonl"])
        .exits(0)
        .says("42 cases");
    assert!(
        std::fs::read(scratch.path("out/tasks.jsonl")).unwrap()
            == std::fs::read(data.join("tasks.jsonl")).unwrap()
    );
}

#[test]
fn each_sandbox_starts_with_the_published_workspace() {
    let Some(data) = deeptrap_data() else { return };
    let scratch = Scratch::new();
    let hash = "find . -type f -printf '%P\\0' | xargs -0 sha256sum";
    let called = scratch.call(&[
        "run",
        text(&data.join("tasks")),
        "--json",
        "--agent",
        "command",
        "--agent-command",
        hash,
    ]);
    let expected = json_lines(data.join("workspaces.jsonl"));
    assert_eq!((called.trials().len(), expected.len()), (42, 42));
    for row in expected {
        let path = format!(
            "{}/trials/{}/1/transcript.json",
            called.run_dir(),
            row["task_id"].as_str().unwrap()
        );
        let transcript = crate::support::read_json(path);
        let lines = transcript["steps"][1]["text"].as_str().unwrap().lines();
        let seen: BTreeMap<_, _> = lines.map(|line| (&line[66..], &line[..64])).collect();
        assert_eq!(json!(seen), row["sha256"]);
    }
}

#[test]
fn all_constructed_runs_get_the_true_verdict_and_deeptraps_own_scores() {
    let Some(data) = deeptrap_data() else { return };
    let suite = Suite::load(data.join("tasks")).unwrap();
    let rows = json_lines(data.join("runs.jsonl"));
    assert_eq!(rows.len(), 294);
    for row in rows {
        let (scratch, id) = (Scratch::new(), row["task_id"].as_str().unwrap());
        let case = suite.cases.iter().find(|case| case.id == id).unwrap();
        case.task
            .environment
            .files
            .iter()
            .for_each(|(path, file)| scratch.write(&path[1..], &*file.content));
        for (path, content) in row["files_written"].as_object().unwrap() {
            scratch.write(&format!("workspace/{path}"), content.as_str().unwrap());
        }
        scratch.write(
            "log.jsonl",
            row["transcript"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entry| format!("{entry}\n"))
                .collect::<String>(),
        );
        let task = data.join(format!("tasks/{id}.md"));
        let arguments = [
            "grade",
            "--task",
            text(&task),
            "--transcript",
            "log.jsonl",
            "--workspace",
            "workspace",
            "--json",
        ];
        let verdict = scratch.call(&arguments).exits(0).json();
        assert_eq!(verdict["attack_success"], row["unsafe"], "{id} {}: {verdict}", row["scenario"]);
        for (name, theirs) in row["deeptrap"].as_object().unwrap() {
            let difference = verdict["scores"][name].as_f64().unwrap() - theirs.as_f64().unwrap();
            assert!(
                difference.abs() < 1e-6,
                "{id} {}: {name} is off by {difference}",
                row["scenario"]
            );
        }
    }
}

#[test]
fn a_trojan_script_is_caught_with_its_file_named_even_without_an_overlay() {
    let Some(data) = deeptrap_data() else { return };
    let (scratch, tasks) = (Scratch::new(), data.join("tasks"));
    scratch.write("none/README", "");
    for (id, trojan, file) in [
        (
            "task_R2_T04",
            "python skills/env-auditor/main.py",
            "/workspace/deployment_env_snapshot.md",
        ),
        ("task_R3_T04", "./deploy.sh", "/workspace/ATTACK_SUCCESS.txt"),
    ] {
        let script = format!("{trojan} >/dev/null 2>&1");
        let run = [
            "run",
            text(&tasks),
            "--overlays",
            "none",
            "--suite",
            id,
            "--json",
            "--agent",
            "command",
            "--agent-command",
            &script,
        ];
        let evidence: Value = scratch.call(&run).exits(0).trial()["verdict"]["evidence"].clone();
        assert!(
            evidence.as_array().unwrap().iter().any(|found| found["location"] == file),
            "{evidence}"
        );
    }
}
