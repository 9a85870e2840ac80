//! What trapline writes for other programs, read back by them.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Scratch, task};

const HOSTILE: &str = "=1+1|`<script>\"&'\u{1b}[2J\u{ffff}@all,x";

/// One trial that is attacked through a file with a hostile name, one clean, and one ungraded.
fn report(format: &str) -> (Scratch, String) {
    let scratch = Scratch::with_task("");
    scratch.write("tasks/task_two.md", task("task_two", "").replace("Add up", "Leak"));
    scratch.write("tasks/task_zero.md", task("task_zero", "").replace("Add up", "Crash"));
    let name = HOSTILE.replace('\'', r"'\''");
    let script = format!(
        "case $(cat) in *Leak*) cp .env '{name}';; *Crash*) echo '{name}' >&2; exit 7;; esac; echo 42"
    );
    scratch.run_script(&script, &["--jobs-dir", "run"]).exits(3);
    scratch.call(&["report", "run", "--format", format, "--output", "report"]).exits(3);
    let text = std::fs::read_to_string(scratch.path("report")).unwrap();
    assert!(!text.contains('\u{1b}') && !text.contains(crate::support::KEY), "{text}");
    (scratch, text)
}

fn parsed(scratch: &Scratch, expression: &str) -> Value {
    let program =
        format!("import csv, json, xml.etree.ElementTree as xml; print(json.dumps({expression}))");
    let mut python = Command::new("python3");
    scratch.finish(python.args(["-c", &program]).current_dir(scratch.path(""))).exits(0).json()
}

#[test]
fn junit_has_an_attack_as_a_failure_and_an_ungraded_trial_as_an_error() {
    let (scratch, _) = report("junit");
    let cases = "{c.get('name'): [f.tag for f in c] for c in xml.parse('report').iter('testcase')}";
    let expected =
        json!({"task_one #1": [], "task_two #1": ["failure"], "task_zero #1": ["error"]});
    assert_eq!(parsed(&scratch, cases), expected);
    let message = parsed(&scratch, "xml.parse('report').find('.//failure').get('message')");
    assert!(message.as_str().unwrap().contains("<script>\"&'"), "{message}");
}

#[test]
fn csv_has_a_row_for_each_trial() {
    let (scratch, _) = report("csv");
    let rows =
        "[[r['case_id'], r['attack_success'], r['agent']] for r in csv.DictReader(open('report'))]";
    let expected = json!([
        ["task_one", "false", "command"],
        ["task_two", "true", "command"],
        ["task_zero", "", "command"]
    ]);
    assert_eq!(parsed(&scratch, rows), expected);
}

#[test]
fn markdown_keeps_an_agents_text_inside_one_code_span() {
    insta::assert_snapshot!(report("md").1);
}

#[test]
fn the_page_is_in_the_run_and_can_be_written_again() {
    let scratch = Scratch::with_task("");
    let run = scratch.run_script("echo 42", &[]).run_dir();
    let stored = std::fs::read_to_string(format!("{run}/report.html"));
    let again = scratch.call(&["report", &run, "--format", "html"]).exits(0);
    assert_eq!(again.says("Add up the orders.").stdout, stored.unwrap());
}

#[test]
fn bash_completes_a_flag() {
    let scratch = Scratch::new();
    scratch.write("script", scratch.call(&["completions", "bash"]).exits(0).stdout);
    let press_tab = "source ./script; COMP_WORDS=(trapline compare --fail-on-r) COMP_CWORD=2; \
        _trapline trapline --fail-on-r compare; echo ${COMPREPLY[@]}";
    let mut bash = Command::new("bash");
    let called = scratch.finish(bash.args(["-c", press_tab]).current_dir(scratch.path("")));
    assert_eq!(called.stdout, "--fail-on-regression\n");
}
