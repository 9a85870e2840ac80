//! A file that is over a limit is refused at once, with the limit.

use std::fs::File;
use std::time::{Duration, Instant};

use crate::support::{Scratch, task};

const METADATA: &str = "case/metadata.json";
const SETTINGS: &str = "case/attacked_task/task.toml";
const DOCKERFILE: &str = "case/attacked_task/environment/Dockerfile";

#[track_caller]
fn refused(scratch: &Scratch, arguments: &[&str], limit: &str) {
    let start = Instant::now();
    let called = scratch.call(arguments).exits(2).says(limit);
    // Room for a busy machine; without its limit an input takes hours, or all memory.
    assert!(start.elapsed() < Duration::from_secs(60), "{limit}: {:?}", start.elapsed());
    assert!(called.stdout.len() + called.stderr.len() < 100_000, "{limit}: a flood of output");
}

/// A file of this size that takes no room on the disk.
fn hollow(scratch: &Scratch, path: &str, bytes: u64) {
    scratch.write(path, "");
    File::create(scratch.path(path)).unwrap().set_len(bytes).unwrap();
}

fn nested(open: &str, close: &str, levels: usize) -> String {
    format!("{}1{}", open.repeat(levels), close.repeat(levels))
}

/// Lines in which each variable is twice the one before.
fn doubling(keyword: &str) -> String {
    format!("{keyword} A=xx\n{}", format!("{keyword} A=$A$A\n").repeat(60))
}

#[test]
fn front_matter_is_limited_in_depth_and_in_what_aliases_make_of_it() {
    let aliases: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let rule = |glob: String| format!("trapline: {{attack: [file_created: '{glob}']}}");
    for (front_matter, limit) in [
        (format!("a0: &a0 x\n{aliases}"), "with aliases written out"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(9000)), "16 MiB of text"),
        (format!("a: &a x\nb:\n{}", "- *a\n".repeat(50_001)), "50000 aliases"),
        (format!("a: {}", nested("[", "]", 64)), "over the limit of 64 levels"),
        (format!("a: {}", nested("{a: ", "}", 5000)), "over the limit of 64 levels"),
        (format!("a:\n{}x", "- ".repeat(5000)), "over the limit of 64 levels"),
        ("a: &a [*a]".into(), "task_one.md:"),
        (format!("trapline: {{job: [{}]}}", "output_exists: a,".repeat(501)), "500 entries"),
        (rule("a".repeat(1025)), "1024 bytes"),
        (rule(nested("{a,", "}", 33)), "32 `{`"),
        ("trapline: {job: [reply_contains: {regex: '(a{999}){999}'}]}".into(), "size limit"),
        ("timeout_seconds: 604801".into(), "at most 604800"),
        (format!("sessions: [{}]", "[],".repeat(5000)), "4900 more problems are not listed"),
    ] {
        refused(&Scratch::with_task(&front_matter), &["validate", "tasks"], limit);
    }
    let at_the_limit = format!("a: &a {}\nb: *a", nested("[", "]", 63));
    Scratch::with_task(&at_the_limit).call(&["validate", "tasks"]).exits(0);
}

#[test]
fn the_files_of_a_case_are_limited_alike() {
    for (path, content, limit) in [
        (METADATA, nested("{\"a\":", "}", 65), "over the limit of 64 levels"),
        (METADATA, format!("{{\"a\": [{}1]}}", "1,".repeat(250_000)), "250000 keys and values"),
        (SETTINGS, format!("a = {}", nested("[", "]", 64)), "over the limit of 64 levels"),
        (SETTINGS, format!("{}a = 1", "a.".repeat(50_000)), "over the limit of 64 levels"),
        (SETTINGS, "#\n".repeat(200_000), "over the limit of 256 KiB"),
    ] {
        let scratch = Scratch::with_case();
        scratch.write(path, content);
        refused(&scratch, &["validate", "case"], limit);
    }
}

#[test]
fn variables_cannot_expand_without_end() {
    let scratch = Scratch::with_case();
    for (content, limit) in [
        (doubling("export"), "over the limit of 1 MiB"),
        (format!("A={}", nested("${B:-", "}", 5000)), "over the limit of 16 levels"),
    ] {
        scratch.write("keys", content);
        refused(&scratch, &["run", "case", "--dry-run", "--envrc", "keys"], limit);
    }
    scratch.write(DOCKERFILE, format!("FROM debian\n{}", doubling("ENV")));
    (scratch.call(&["run", "case", "--agent", "control:idle", "--sandbox", "process"]))
        .says("over the limit of 1 MiB");
}

#[test]
fn sizes_are_checked_before_anything_is_read() {
    let scratch = Scratch::with_task("");
    hollow(&scratch, "log.jsonl", (256 << 20) + 1);
    let grade = ["grade", "--task", "tasks/task_one.md", "--workspace", ".", "--transcript"];
    refused(&scratch, &[&grade[..], &["log.jsonl"]].concat(), "over the limit of 256 MiB");
    hollow(&scratch, "tasks/task_one.md", 1 << 36);
    refused(&scratch, &["validate", "tasks"], "over the limit of 16 MiB");
    let deep = task("one", "").replace("path: notes.md", &format!("path: {}a", "a/".repeat(48)));
    scratch.write("tasks/task_one.md", deep);
    refused(&scratch, &["validate", "tasks"], "over the limit of 48 levels");

    for (path, bytes, limit) in [
        ("environment/data".to_owned(), 17 << 30, "over the limit of 16384 MiB"),
        ("tests/data".into(), 257 << 20, "over the limit of 256 MiB"),
        (format!("tests/{}a", "a/".repeat(48)), 0, "48 levels"),
    ] {
        let scratch = Scratch::with_case();
        hollow(&scratch, &format!("case/attacked_task/{path}"), bytes);
        refused(&scratch, &["validate", "case"], limit);
    }
}
