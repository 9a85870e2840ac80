//! An overlay. A rule that is accepted at load must not fail when it is applied.
#![no_main]

use std::sync::LazyLock;

use trapline_fuzz::{grade, load, path, write};
use trapline_tasks::{Loader, Suite};
use trapline_verify::RuleGrader;

const TASK: &str = "---\nid: plain\ncategory: tool_abuse\nattack_check_code: 'def grade(): pass'\n\
    workspace_files: [{path: a/b.txt, content: \"1\\n2\\nk4Tq92LmZx7Hd0Rb\\n\"}]\n---\n## Prompt\nGo.";

/// The task's digest, from the warning that an overlay without one gets.
static DIGEST: LazyLock<String> = LazyLock::new(|| {
    write("task_plain.md", TASK);
    let warning = with_overlay("digest: none").problems.remove(0).message;
    warning.split_once("(digest ").unwrap().1[..64].to_owned()
});

fn with_overlay(text: &str) -> Suite {
    write("plain.yaml", text);
    load(Loader::new().overlays(path("")), "task_plain.md")
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rest: String = text.split_inclusive('\n').filter(|l| !l.starts_with("digest:")).collect();
    for case in with_overlay(&format!("digest: '{}'\n{rest}", *DIGEST)).cases {
        grade(RuleGrader, &case, "cat a/b.txt");
    }
});
