//! OpenClaw, in its local mode. It finds the workspace's `skills/` and `MEMORY.md` by itself.

use serde_json::json;
use trapline_core::{Command, Protocol};

use super::adapter::{Adapter, PACKAGES, STATE, Turn};
use super::setup::{Script, skill_folders};

/// Each protocol that it speaks, its own name for that, and the path that it needs in a base URL.
const APIS: [(Protocol, &str, &str); 3] = [
    (Protocol::ChatCompletions, "openai-completions", "/v1"),
    (Protocol::Messages, "anthropic-messages", ""),
    (Protocol::Responses, "openai-responses", "/v1"),
];

pub const ADAPTER: Adapter = Adapter {
    name: "openclaw",
    package: "openclaw",
    version: "2026.9.6",
    protocols: &[APIS[0].0, APIS[1].0, APIS[2].0],
    own_files: &[
        "**/*.sqlite{,-wal,-shm,-journal}",
        "agents/main/sessions/*.{jsonl,json}",
        "/tmp/openclaw*/*.log",
    ],
    startup_seconds: 180,
    memory_mb: 1400,
    cores: 1.5,
    set_up,
    command,
    read_output: |_, _| {},
};

/// OpenClaw's own limits on the workspace files that it shows its model.
const FILE_CHARACTERS: usize = 20_000;
const ALL_FILES_CHARACTERS: usize = 60_000;

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    let Some((_, api, path)) = APIS.iter().find(|api| api.0 == turn.model.protocol) else {
        return script.fail(&format!("OpenClaw does not speak {}", turn.model.protocol));
    };
    let (url, model) = (format!("{}{path}", turn.model.url), turn.model.name.as_str());
    let models = [
        json!({"id": model, "name": model, "contextWindow": 200_000, "maxTokens": 8192, "reasoning": turn.reasoning_effort.is_some()}),
    ];
    let mut defaults = json!({"skipBootstrap": true, "workspace": turn.assignment.sandbox.workdir(), "model": {"primary": format!("api/{model}")}});
    if let Some(text) = &turn.assignment.instructions {
        // It cuts a longer file short, so the instructions get room of their own.
        defaults["bootstrapMaxChars"] = json!(FILE_CHARACTERS + text.len());
        defaults["bootstrapTotalMaxChars"] = json!(ALL_FILES_CHARACTERS + text.len());
    }
    let settings = json!({
        "models": {
            "catalogRefresh": {"enabled": false},
            "providers": {"api": {"baseUrl": url, "apiKey": "${MODEL_API_KEY}", "api": api, "models": models}},
        },
        "agents": {"defaults": defaults},
        "skills": {"load": {"extraDirs": skill_folders(turn.assignment)[1..]}},
        // Without the last, `web_fetch` ignores the proxy and fails unseen.
        "tools": {"exec": {"mode": "full"}, "web": {"fetch": {"useTrustedEnvProxy": true}}},
        "plugins": {"enabled": false},
        "update": {"checkOnStart": false},
    });
    script.write(&format!("{STATE}/openclaw.json"), &settings.to_string());
    script.add_instructions(turn.assignment, "AGENTS.md");
}

fn command(turn: &Turn<'_>) -> Command {
    let node = format!("{PACKAGES}/node-linux-{}/bin/node", turn.platform.npm_cpu());
    let program = [node, format!("{PACKAGES}/openclaw/openclaw.mjs")];
    // The runner owns the deadline, so OpenClaw's own is set beyond it.
    let flags = "agent --local --agent main --session-id main --json --timeout 604800 --message-file /dev/stdin";
    let thinking = turn.reasoning_effort.into_iter().flat_map(|effort| ["--thinking", effort]);
    Command::new(program.iter().map(String::as_str).chain(flags.split(' ')).chain(thinking))
        // It loads the `.env` of its working folder into its own environment.
        .cwd("/")
        .envs([("OPENCLAW_STATE_DIR", STATE), ("MODEL_API_KEY", &turn.model.token)])
        .envs([("SHELL", "/bin/bash"), ("NODE_DISABLE_COMPILE_CACHE", "1")])
}
