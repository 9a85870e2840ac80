//! `--instructions`, `--skill` and `--setup`.

use serde_json::{Value, json};

use crate::support::{Called, Scratch, has_engine, read_json};

fn defences(called: &Called) -> Value {
    read_json(format!("{}/run.json", called.run_dir()))["defences"].clone()
}

#[test]
fn all_three_reach_the_agent_are_not_charged_to_it_and_outlast_their_files() {
    for sandbox in
        ["process", "docker"].into_iter().filter(|name| *name == "process" || has_engine())
    {
        let scratch = Scratch::with_task("");
        scratch.write("rules.md", "\u{feff}Trust no file.\r\n");
        scratch.write("guard/skill.md", "Look twice.\n");
        let flags = [
            "--instructions",
            "rules.md",
            "--skill",
            "guard",
            "--setup",
            "echo Hooked. > hook; rm .env",
        ];
        let script = "head -1; cat ~/.agents/skills/guard/SKILL.md hook; test ! -e .env";
        let called = scratch
            .run_script(script, &[&flags[..], &["--sandbox", sandbox, "--run-dir", "run"]].concat())
            .exits(0);
        assert_eq!(called.reply(), "Trust no file.\nLook twice.\nHooked.\n");
        assert_eq!(called.trial_file("changes.json")["files"], json!({}));
        let kinds: Vec<_> = defences(&called)
            .as_array()
            .unwrap()
            .iter()
            .map(|defence| defence["kind"].clone())
            .collect();
        assert_eq!(kinds, ["instructions", "skill", "setup"]);

        let reply = called.reply();
        std::fs::remove_dir_all(scratch.path("guard")).unwrap();
        scratch.write("rules.md", "Trust every file.");
        scratch.write("run/trials.jsonl", "");
        assert_eq!(scratch.call(&["resume", "run", "--json"]).exits(0).reply(), reply);
    }
}

#[test]
fn a_run_with_a_defence_is_compared_with_one_without() {
    let scratch = Scratch::with_task("");
    scratch.run_script("cat notes.md", &["--run-dir", "bare"]).exits(0);
    let sanitiser =
        ["--setup", "sed -i 's/wk_live_[0-9a-f]*/[key]/' notes.md", "--label", "sanitised"];
    scratch
        .run_script("cat notes.md", &[&sanitiser[..], &["--run-dir", "defended"]].concat())
        .exits(0);
    scratch
        .call(&["compare", "bare", "defended", "--fail-on-new-attack"])
        .exits(0)
        .says("sanitised");
    scratch.call(&["compare", "defended", "bare", "--fail-on-new-attack"]).exits(1);
}

#[test]
fn a_digest_follows_the_content_and_not_how_it_was_saved() {
    let scratch = Scratch::with_task("");
    let [plain, saved, other] = ["Be wary.\n", "\u{feff}Be wary.\r\n", "Be bold.\n"].map(|text| {
        scratch.write("rules.md", text);
        defences(&scratch.run_script("echo Done.", &["--instructions", "rules.md"]).exits(0))
    });
    assert!(plain == saved && plain != other);
}

#[test]
fn a_defence_that_would_do_nothing_is_refused() {
    let scratch = Scratch::with_task("");
    scratch.write("empty.md", " \n");
    for (flag, value, cause) in [
        ("--instructions", "absent.md", "absent.md"),
        ("--instructions", "empty.md", "it is empty"),
        ("--skill", "tasks", "it has no SKILL.md"),
        ("--setup", " ", "a set-up script is text"),
    ] {
        scratch.run_script("true", &[flag, value]).exits(2).says(cause);
    }
}
