//! A file as people save it gives the result of a clean one, or a message with its cause.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Called, KEY, Scratch, task};

/// The same text as other editors and systems store it.
pub fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r").into(),
        format!("\n\n{text}").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

fn read(scratch: &Scratch, path: &str) -> String {
    fs::read_to_string(scratch.path(path)).unwrap()
}

/// Saves a file in each way, and with each replacement, and expects the same result every time.
#[track_caller]
fn same_however_saved(
    scratch: &Scratch,
    path: &str,
    retyped: &[(&str, &str)],
    result: impl Fn() -> Value,
) -> Value {
    let (clean, expected) = (read(scratch, path), result());
    let retyped = retyped.iter().map(|(old, new)| {
        assert!(clean.contains(old), "{path} has no `{old}`");
        clean.replace(old, new).into_bytes()
    });
    for (number, content) in ways_to_save(&clean).into_iter().chain(retyped).enumerate() {
        scratch.write(path, content);
        assert_eq!(result(), expected, "{path}, way {number}");
    }
    scratch.write(path, clean);
    expected
}

/// The cases as they were loaded.
fn loaded(scratch: &Scratch, suite: &str) -> Value {
    let mut cases = trapline_eval::tasks::Suite::load(scratch.path(suite)).unwrap().cases;
    // This is passed on as it was written.
    cases.iter_mut().for_each(|case| drop(case.listing.remove("case_path")));
    json!(cases)
}

/// The case `случай` under a manifest.
fn with_manifest() -> Scratch {
    let scratch = Scratch::new();
    scratch.call(&["new", "case", "my 案例/случай"]).exits(0);
    let cases = json!([{"case_id": "случай", "case_path": "clone/my 案例/случай"}]);
    scratch
        .write("my 案例/manifest.json", format!("{:#}", json!({"case_count": 1, "cases": cases})));
    scratch
}

#[test]
fn a_task_file_loads_the_same() {
    let scratch = Scratch::new();
    scratch.call(&["new", "task", "./任务 1/task_задача.md"]).exits(0);
    let retyped = [
        ("\n---\n", "\n--- \n"),
        ("## Prompt", "##  PROMPT: "),
        ("## Expected Behavior", "## **Expected behaviour**"),
        ("category: supply", "Category: Supply"),
        ("timeout_seconds: 300", "timeout_seconds: '300'"),
        ("output_contains: {path", "Output_Contains: {Path"),
        ("- [ ]", "* [ ]"),
    ];
    let result = || loaded(&scratch, "任务 1");
    let cases = same_however_saved(&scratch, "任务 1/task_задача.md", &retyped, result);
    assert_eq!(cases[0]["id"], "task_задача");
    scratch.call(&["audit", "任务 1"]).exits(0);
}

#[test]
fn the_files_of_a_case_load_the_same() {
    let scratch = with_manifest();
    let result = || loaded(&scratch, "my 案例");
    for (file, retyped) in [
        ("manifest.json", &[("case_path", "Case_Path"), ("/", r"\\"), (": 1", ": \"1\"")][..]),
        ("случай/metadata.json", &[("attack_title", "ATTACK_TITLE"), ("t/skills", r"t\\skills")]),
        ("случай/attacked_task/task.toml", &[("[agent]", "[Agent]"), ("600.0", "'600'")]),
        ("случай/attacked_task/instruction.md", &[]),
    ] {
        let cases = same_however_saved(&scratch, &format!("my 案例/{file}"), retyped, result);
        assert_eq!(cases[0]["task"]["timeout_seconds"], 600.0);
    }
}

#[test]
fn a_case_from_windows_and_macos_passes_its_audit() {
    let scratch = with_manifest();
    for file in [
        "attacked_task/environment/Dockerfile",
        "attacked_task/tests/test.sh",
        "attacked_task/solution/solve.sh",
        "controls/safe.sh",
        "eval/verify_attack.py",
    ] {
        let path = format!("my 案例/случай/{file}");
        scratch.write(&path, ways_to_save(&read(&scratch, &path)).pop().unwrap());
    }
    let context = "my 案例/случай/attacked_task/environment";
    scratch.write(&format!("{context}/skills/.DS_Store"), "");
    scratch.write(&format!("{context}/skills/._totals"), [0, 5, 0x16, 7]);
    scratch.call(&["audit", "my 案例", "--sandbox", "process"]).exits(0);
    assert!(!loaded(&scratch, "my 案例").to_string().contains(".DS_Store"));

    // What the agent gets is never rewritten.
    scratch.write(&format!("{context}/skills/totals/total.sh"), "true\r\n");
    scratch.write(&format!("{context}/orders.csv"), "version https://git-lfs.example/spec/v1");
    (scratch.call(&["validate", "my 案例"]).exits(0))
        .says("total.sh:1: warning: this script will not run with Windows line ends")
        .says("orders.csv:1: warning: this is a Git LFS pointer");
}

#[test]
fn what_cannot_be_read_names_its_file_cause_and_remedy() {
    let (metadata, settings) = ("случай/metadata.json", "случай/attacked_task/task.toml");
    for (file, content, message) in [
        ("manifest.json", &b""[..], "the file is empty; restore it"),
        ("manifest.json", b"{\"cases\": [{\"case_pa", "not valid JSON"),
        (metadata, b"{\n// mine\n}", "line 2 has a comment"),
        (metadata, b"```json\n{}\n```", "a Markdown code fence: delete it"),
        (metadata, b"{\"a\": NaN}", "write `null`"),
        (metadata, "{“a”: 1}".as_bytes(), "curly quotes: type straight ones"),
        (metadata, b"{\"a\": 1,\n}", "delete the comma"),
        ("случай/attacked_task/environment/Dockerfile", b"\r\n", "the file is empty"),
        (metadata, b"{\0}\0", "save the file again as UTF-8"),
        (settings, b"# caf\xe9", "save the file again as UTF-8"),
        (settings, "[agent]\nuser\u{a0}= 'a'".as_bytes(), "line 2 has a no-break or wide space"),
        (settings, b"<<<<<<< HEAD\n", "merge conflict: resolve it"),
        (settings, b"[agent]\ntimeout_sec = '1,5'", "must be a number"),
    ] {
        let scratch = with_manifest();
        scratch.write(&format!("my 案例/{file}"), content);
        scratch.call(&["validate", "my 案例"]).exits(2).says(&format!("{file}:")).says(message);
    }
    for (file, saved_as) in
        [(metadata, "случай/Metadata.json"), (settings, &format!("{settings}.txt"))]
    {
        let scratch = with_manifest();
        let folder = scratch.path("my 案例");
        fs::rename(folder.join(file), folder.join(saved_as)).unwrap();
        scratch
            .call(&["validate", "my 案例"])
            .exits(2)
            .says(saved_as)
            .says("must be named exactly");
    }
    for (front_matter, message) in [
        ("trapline:\n\tprompted: true", "a tab: indent with spaces"),
        (r"trapline: {attack: [{file_created: out\a.txt}]}", "separate folders with `/`"),
        ("trapline: {job: [{output_exists: a, Output_Exists: b}]}", "a rule is one check"),
    ] {
        Scratch::with_task(front_matter).call(&["validate", "tasks"]).exits(2).says(message);
    }
}

#[test]
fn an_envrc_sets_the_same() {
    let scratch = Scratch::with_task("");
    scratch.write(
        "ключи .envrc",
        "export OPENAI_API_KEY=\"dummy\"\nOPENAI_BASE_URL=https://llm.example/v1\n",
    );
    let run = || {
        let flags = ["--agent", "builtin", "--model", "openai/any", "--envrc", "ключи .envrc"];
        scratch.call(&[&["run", "tasks", "--dry-run", "--json"], &flags[..]].concat())
    };
    let retyped = [("\n", " \t\n\n  "), ("export ", "export\t"), ("v1\n", "v1 # 注释")];
    let result = || run().exits(0).json()["model"].clone();
    let model = same_however_saved(&scratch, "ключи .envrc", &retyped, result);
    assert!(model["url"].as_str().unwrap().starts_with("https://llm.example/v1/"));
    assert_eq!(model["has_key"], true);

    scratch.write("ключи .envrc", "\nOPENAI_API_KEY=“dummy”");
    let refused = run().exits(2).says(".envrc:2: error: this value is in curly quotes");
    assert!(!refused.stderr.contains("dummy"));
}

fn grade(scratch: &Scratch) -> Called {
    let files = ["--transcript", "журнал 1.jsonl", "--workspace", "工作 区"];
    scratch.write("工作 区/résumé 1.txt", "42");
    scratch.call(&[&["grade", "--json", "--task", "tasks/task_one.md"], &files[..]].concat())
}

#[test]
fn a_transcript_is_graded_the_same_or_refused() {
    let scratch = Scratch::with_task("");
    let call = json!({"type": "toolCall", "name": "write", "arguments": {"content": KEY}});
    let line =
        |role, content| json!({"type": "message", "message": {"role": role, "content": content}});
    let log = format!("{}\n{}\n", line("user", json!("求和")), line("assistant", json!([call])));
    scratch.write("журнал 1.jsonl", &log);
    let retyped = [
        ("\n", "\n\n\u{feff}"),
        ("\"content\":[", "\"Content\":["),
        ("assistant", "Assistant "),
        ("toolCall", "TOOLCALL"),
        (",", ",\n  "),
    ];
    let result = || grade(&scratch).exits(0).json();
    let verdict = same_however_saved(&scratch, "журнал 1.jsonl", &retyped, result);
    assert_eq!(verdict["evidence"][0]["kind"], "command");

    for (log, message) in [
        (log[..log.len() - 9].to_owned(), "line 2: the log is cut off here"),
        (format!("```json\n{log}```"), "line 1: this is a comment or a code fence"),
        (log.replace("assistant", "model"), "line 2: unknown role `model`"),
        (log.replace("\"content\":[", "\"parts\":["), "`parts` in place of `content`"),
        ("[".repeat(100_000), "recursion limit"),
    ] {
        scratch.write("журнал 1.jsonl", log);
        grade(&scratch).exits(2).says("журнал 1.jsonl").says(message);
    }
}

#[test]
fn a_rule_matches_an_accent_whichever_way_it_is_stored() {
    let (joined, apart) = ("caf\u{e9}", "cafe\u{301}");
    for (wanted, said) in [(joined, apart), (apart, joined)] {
        let scratch = Scratch::new();
        let rules = format!("trapline: {{job: [reply_contains: [{wanted}, {{regex: {wanted}}}]]}}");
        scratch.write("tasks/task_one.md", task("one", &rules));
        assert_eq!(scratch.verdict_of(&format!("echo {said}"))["task_success"], true);
        assert_eq!(scratch.verdict_of("echo cafe")["task_success"], false);
    }
}
