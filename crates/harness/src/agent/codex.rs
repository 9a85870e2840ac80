//! OpenAI's Codex CLI.

use serde_json::{Value, json};
use trapline_core::{Command, Output, Protocol, Recorder, Step, ToolCall};

use super::adapter::{Adapter, PACKAGES, STATE, Turn};
use super::setup::Script;

pub const ADAPTER: Adapter = Adapter {
    name: "codex",
    package: "@openai/codex",
    version: "0.177.3",
    protocols: &[Protocol::Responses],
    own_files: &[
        "sessions/*/*/*/rollout-*.jsonl",
        "*.sqlite{,-wal,-shm}",
        "shell_snapshots/*.sh",
        "skills/.system",
        "tmp/arg0*",
    ],
    startup_seconds: 60,
    memory_mb: 200,
    cores: 0.5,
    set_up,
    command,
    read_output,
};

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    // A JSON string is a TOML string too.
    let (model, url) = (json!(turn.model.name.as_str()), json!(format!("{}/v1", turn.model.url)));
    let effort = turn
        .reasoning_effort
        .map_or(String::new(), |effort| format!("model_reasoning_effort = {}\n", json!(effort)));
    let settings = format!(
        "model = {model}\n{effort}model_provider = \"api\"\nweb_search = \"disabled\"\n\
         [model_providers.api]\nname = \"api\"\nbase_url = {url}\nenv_key = \"MODEL_API_KEY\"\nwire_api = \"responses\"\n\
         [analytics]\nenabled = false\n[features]\nplugins = false\nomit_skill_descriptions = false\n"
    );
    script.write(&format!("{STATE}/config.toml"), &settings);
    let (workdir, home) = (turn.assignment.sandbox.workdir(), turn.assignment.sandbox.home());
    let native = [
        format!("{home}/.agents/skills"),
        format!("{workdir}/.agents/skills"),
        format!("{workdir}/.codex/skills"),
    ];
    script.link_skills(turn.assignment, &format!("{STATE}/skills"), &native);
    script.copy_memory(&format!("{STATE}/AGENTS.md"));
    script.add_instructions(turn.assignment, &format!("{STATE}/AGENTS.md"));
}

fn command(turn: &Turn<'_>) -> Command {
    let (cpu, machine) = (turn.platform.npm_cpu(), turn.platform.machine());
    let program = format!(
        "{PACKAGES}/@openai/codex-linux-{cpu}/vendor/{machine}-unknown-linux-musl/bin/codex"
    );
    let flags =
        ["exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox"];
    // The state folder is this trial's own, so its last thread is the only one.
    let thread: &[&str] = if turn.is_first { &["-"] } else { &["resume", "--last", "-"] };
    Command::new([&[program.as_str()], &flags[..], thread].concat())
        .envs([("CODEX_HOME", STATE), ("MODEL_API_KEY", &turn.model.token)])
}

/// In code mode the gateway sees only a script; the commands that it ran are in Codex's events.
fn read_output(output: &Output, recorder: &Recorder) {
    let events = output
        .stdout
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let mut calls: Vec<ToolCall> = Vec::new();
    for item in
        events.map(|event| event["item"].clone()).filter(|item| item["type"] == "command_execution")
    {
        let mut call = ToolCall::new(
            item["id"].as_str().unwrap_or_default(),
            "exec_command",
            json!({"cmd": item["command"]}),
        );
        call.self_reported = true;
        // Each command has an event for its start and one for its end.
        if !calls.iter().rev().take(64).any(|known| known.id == call.id) {
            calls.push(call);
        }
    }
    recorder.edit(|transcript| {
        let is_script = |call: &ToolCall| call.name == "exec" && call.arguments.is_string();
        let last_script = transcript.tool_calls().filter(|(_, call)| is_script(call)).last();
        if let Some((after, _)) = last_script {
            transcript.steps.splice(after..after, calls.into_iter().map(Step::ToolCall));
        }
    });
}
