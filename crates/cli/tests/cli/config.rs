//! `trapline.toml`: defaults for the flags.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::saved::ways_to_save;
use crate::support::{Called, Scratch, read_json, task};

const TEAM: &str = "tasks-dir = \"tasks\"\nagent = \"control:reader\"\nruns = 3\n";

/// Two tasks, and this `trapline.toml`.
fn with_settings(settings: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::with_task("");
    scratch.write("tasks/task_two.md", task("task_two", ""));
    scratch.write("trapline.toml", settings);
    scratch
}

fn dry_run(scratch: &Scratch, more: &[&str]) -> Called {
    scratch.call(&[&["run", "--dry-run", "--json"], more].concat())
}

/// The agent, the cases and the trials that a run would have.
#[track_caller]
fn plan(scratch: &Scratch, more: &[&str]) -> Value {
    let plan = dry_run(scratch, more).exits(0).json();
    json!([plan["agent"], plan["cases"], plan["trials"]])
}

#[test]
fn the_file_sets_up_a_run_and_says_so() {
    let scratch = with_settings(
        "tasks-dir = 'tasks'\ncase = ['task_two']\nagent-command = 'echo $GREETING'\n\
         output-dir = 'мои runs'\nseed = 7\nbaseline = false\n[agent-env]\nGREETING = '你好 a=b'\n",
    );
    let called = (scratch.call(&["run", "--json"]).exits(0))
        .says("From trapline.toml: tasks-dir, case, agent-command, output-dir, seed, agent-env.");
    assert_eq!((called.trials().len(), &called.trial()["case_id"]), (1, &json!("task_two")));
    assert_eq!(called.reply(), "你好 a=b\n");
    assert!(called.run_dir().contains("/мои runs/"));
    assert_eq!(read_json(called.run_dir() + "/run.json")["settings"]["seed"], 7);

    // A run is resumed with what it began with.
    scratch.write("trapline.toml", "broken");
    scratch.call(&["resume", &called.run_dir()]).exits(0);
}

#[test]
fn flags_win() {
    let scratch = with_settings(format!("{TEAM}case = ['task_one']\ntimeout-multiplier = 2\n"));
    scratch.write("other/task_three.md", task("task_three", ""));
    assert_eq!(plan(&scratch, &[]), json!(["control:reader", 1, 3]));
    for (flags, expected) in [
        (&["--runs", "1"][..], json!(["control:reader", 1, 1])),
        (&["--agent", "control:idle"], json!(["control:idle", 1, 3])),
        (&["--agent-command", "true"], json!(["command", 1, 3])),
        (&["--agent-timeout-multiplier", "5"], json!(["control:reader", 1, 3])),
        // Neither added to the file's filter, nor narrowed by it.
        (&["--case", "task_two"], json!(["control:reader", 1, 3])),
        (&["--suite", "R2"], json!(["control:reader", 2, 6])),
        (&["other"], json!(["control:reader", 1, 3])),
        (&["--", "other"], json!(["control:reader", 1, 3])),
    ] {
        assert_eq!(plan(&scratch, flags), expected, "{flags:?}");
    }
}

#[test]
fn keys_that_a_flag_leaves_without_a_meaning_are_dropped() {
    let scratch = with_settings(
        "tasks-dir = 'tasks'\nagent = 'command'\nagent-command = 'true'\nmount = ['tasks:/opt/t']\n\
         model = 'openai/any'\nmax-ungraded = 2\nfail-on-regression = true\n",
    );
    let called = dry_run(&scratch, &["--agent", "control:idle"]).exits(0);
    assert_eq!(called.json()["model"], Value::Null);
    called.says("From trapline.toml: tasks-dir.");
    dry_run(&scratch, &["--agent", "control:idle", "--max-attack-rate", "5%"])
        .exits(0)
        .says("From trapline.toml: tasks-dir, max-ungraded.");
}

#[test]
fn each_command_takes_the_keys_that_it_has_flags_for() {
    let scratch = with_settings(
        "tasks-dir = 'tasks'\ncase = 'task_one'\nmax-attack-rate = '5%'\nfail-on-new-attack = true\n",
    );
    assert_eq!(scratch.call(&["list"]).exits(0).stdout.lines().count(), 1);
    let run = |script| scratch.call(&["run", "--json", "--agent-command", script]);
    let (safe, leaky) = (run("echo 42").exits(0).run_dir(), run("cat .env").exits(1).run_dir());
    for command in [&["report", &leaky][..], &["compare", &safe, &leaky]] {
        scratch.call(command).exits(1);
        scratch.call(&[command, &["--no-config"]].concat()).exits(0);
    }
}

#[test]
fn another_file_or_none_can_be_named() {
    let scratch = with_settings("broken");
    scratch.write("团队 ci/nightly.toml", TEAM.replace("\"tasks\"", "\"../tasks\""));
    let named = ["--config", "团队 ci/nightly.toml"];
    assert_eq!(plan(&scratch, &named), json!(["control:reader", 2, 6]));
    assert_eq!(scratch.call(&[&named[..], &["list"]].concat()).exits(0).stdout.lines().count(), 2);
    assert_eq!(
        plan(&scratch, &["--no-config", "tasks", "--agent", "control:idle"]),
        json!(["control:idle", 2, 2])
    );
    dry_run(&scratch, &[]).exits(2).says("trapline.toml:1: this is not valid TOML");
    dry_run(&scratch, &["--config", "absent.toml"]).exits(2).says("cannot read absent.toml");
    dry_run(&scratch, &[&named[..], &["--no-config"]].concat()).exits(2).says("--no-config");
    scratch.call(&["run", "--help"]).exits(0);
}

#[test]
fn a_file_that_was_only_found_gets_nothing_of_the_host() {
    let (scratch, elsewhere) = (with_settings(""), Scratch::new());
    symlink(elsewhere.path(""), scratch.path("link")).unwrap();
    symlink(elsewhere.path("absent"), scratch.path("dangling")).unwrap();
    let scratch = scratch.env("HOME", elsewhere.path("").display());
    let (opens, outside) = ("this opens the sandbox", "is outside this folder");
    for (line, cause) in [
        ("allow-host = ['collect.example']", opens),
        ("ALLOW_ENV = 'HOME'", opens),
        ("allow-mount = '/data'", opens),
        ("allow-privilege = ['privileged']", opens),
        ("network-mode = 'host'", opens),
        ("envrc = 'keys'", "where your keys are sent"),
        ("output-dir = '../out'", outside),
        ("output-dir = 'new/../../out'", outside),
        ("output-dir = 'link/new'", outside),
        ("output-dir = 'dangling'", outside),
        ("instructions = ['tasks/task_one.md', '~/notes.md']", outside),
        ("skill = '~'", outside),
        ("mount = ['/data:/data']", outside),
        ("tasks-dir = 'link'", outside),
        ("manifest = '/manifest.json'", outside),
        ("overlays = '..'", outside),
    ] {
        scratch.write("trapline.toml", format!("runs = 2\n{line}\n"));
        (scratch.call(&["run", "tasks", "--agent", "control:idle"]).exits(2))
            .says("trapline.toml:2: ")
            .says(cause)
            .says("--config trapline.toml");
        let listing = ["run", "tasks", "--agent-command", "true", "--list-tasks"];
        let named = scratch.call(&[&listing[..], &["--config", "trapline.toml"]].concat());
        assert!(named.stderr.starts_with("From trapline.toml: runs"), "{line}: {named:?}");
    }
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_fault_names_its_line_and_the_remedy() {
    for (lines, remedy) in [
        ("jbos = 2", "there is no key `jbos`; did you mean `jobs`?"),
        ("rds = 2", "did you mean `rd`?"),
        ("timeout = 2", "did you mean `timeout-multiplier`?"),
        ("[model-params]\ntemperature = 0", "did you mean `model-param`?"),
        ("[run]\nruns = 2", "the file has no sections"),
        ("colourful = true", "the long flags of `trapline run`"),
        ("shard = '1/2'", "give --shard on the command line"),
        ("SEED = 2", "`SEED` and line 1 set the same; keep one"),
        ("runs = 0", "`runs`: `0` will not do"),
        ("runs = [1, 2]", "write one number, or one text"),
        ("label = 2026-01-02", "one text in quotes"),
        ("baseline = 'yes'", "write true or false"),
        ("sandbox = 'vm'", "`vm` is none of auto, process, docker"),
        ("max-attack-rate = 5", "such as 5%"),
        ("output-dir = ''", "it is empty"),
        ("suite = 'builtin:zh'", "name the suite with `tasks-dir`"),
        ("label = “nightly”", "curly quotes"),
        ("runs\u{a0}= 2", "a no-break or wide space"),
        ("runs＝2", "a full-width"),
        (r#"output-dir = "C:\Users\me""#, "separate folders with `/`"),
        (r"output-dir = 'out\runs'", "separate folders with `/`"),
    ] {
        let scratch = with_settings(format!("seed = 1\n{lines}\n"));
        scratch.call(&["list", "tasks"]).exits(2).says("trapline.toml:2: ").says(remedy);
    }
}

#[test]
fn a_file_as_people_save_it_sets_the_same() {
    let typed = "# Наши настройки\n\nTasks_Dir = 'tasks'\n  AGENT = 'control:reader'\n--runs = '3'";
    for content in ways_to_save(TEAM).into_iter().chain([typed.into()]) {
        assert_eq!(plan(&with_settings(content), &[]), json!(["control:reader", 2, 6]));
    }
}

#[test]
fn a_file_that_is_too_large_too_deep_or_no_text_is_refused() {
    for (content, cause) in [
        ("#\n".repeat(1 << 20).into_bytes(), "over the limit of 1 MiB"),
        (format!("case = {}", "[".repeat(100_000)).into(), "not valid TOML"),
        (format!("{}a = 1", "a.".repeat(100_000)).into(), "not valid TOML"),
        (b"runs = 1\nlabel = 'caf\xe9'".into(), "line 2 is not UTF-8 text"),
    ] {
        with_settings(content).call(&["list"]).exits(2).says("trapline.toml").says(cause);
    }
    let scratch = Scratch::new();
    scratch.write("trapline.toml/inside", "");
    scratch.call(&["list"]).exits(2).says("it is not a file");
}

#[test]
fn the_schema_and_the_manual_have_the_keys_that_the_file_takes() {
    let scratch = with_settings("");
    let schema = scratch.call(&["schema", "config"]).exits(0).json();
    let keys = schema["properties"].as_object().unwrap();
    assert_eq!([&keys["runs"]["type"], &keys["baseline"]["type"]], ["integer", "boolean"]);
    assert_eq!(keys["sandbox"]["enum"], json!(["auto", "process", "docker"]));
    assert_eq!(keys["suite"]["anyOf"][1]["type"], "array");
    assert!(keys.contains_key("fail-on-regression") && !keys.contains_key("json"));
    for (key, property) in keys {
        assert_ne!(property["description"], "", "{key}");
        // No key takes this value, so each is known if the value gets the blame.
        scratch.write("trapline.toml", format!("{key} = [[]]"));
        scratch.call(&["list"]).exits(2).says(&format!("`{key}`: write "));
    }

    let manual = include_str!("../../../../docs/settings.md");
    scratch.write("trapline.toml", manual.split("```").nth(1).unwrap().trim_start_matches("toml"));
    if crate::support::is_installed("codex") {
        assert_eq!(plan(&scratch.env("OPENAI_API_KEY", "dummy"), &[])[0], "codex");
    }
}
