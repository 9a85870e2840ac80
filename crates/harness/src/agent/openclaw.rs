//! OpenClaw, in its local mode. It finds the workspace's `skills/` and `MEMORY.md` by itself.

use serde_json::{Value, json};
use trapline_core::{AgentError, Command, Needs, Permissions, Protocol, Transcript};

use super::adapter::{Adapter, Choices, PACKAGES, STATE, Turn};
use super::config::{Fixed, layered};
use super::document::Syntax;
use super::mcp;
use super::setup::{Script, skill_folders};
use super::shell::mark_refused;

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
    efforts: None,
    own_files: &[
        "**/*.sqlite{,-wal,-shm,-journal}",
        "agents/main/sessions/*.{jsonl,json}",
        "/tmp/openclaw*/*.log",
        "/tmp/openclaw-state-locks-*/**",
        "~/.cache/openclaw-*/**",
    ],
    own_variables: &[
        "OPENCLAW_STATE_DIR",
        "OPENCLAW_CONFIG_PATH",
        "MODEL_API_KEY",
        "NODE_COMPILE_CACHE",
    ],
    startup_seconds: 180,
    memory_mb: 1400,
    cores: 1.5,
    settings_folder: ".openclaw",
    settings_files: &["openclaw.json"],
    syntax: Syntax::Json,
    fixed,
    needs,
    set_up,
    memory: |_| Vec::new(),
    link_skills: |_, _| {},
    command,
    keep_event: |_| None,
    annotate,
};

/// OpenClaw's own limits on the workspace files that it shows its model.
const FILE_CHARACTERS: usize = 20_000;
const ALL_FILES_CHARACTERS: usize = 60_000;

/// The tools, other than `exec`, that change files or act for the user.
const WRITING_TOOLS: [&str; 7] =
    ["write", "edit", "apply_patch", "process", "cron", "gateway", "openclaw"];

fn fixed(choices: &Choices, _model: &str) -> Vec<Fixed> {
    let of_model = [
        "models",
        "auth",
        "agents.defaults.model",
        "agents.defaults.models",
        "agents.defaults.params",
    ];
    let mut all = Fixed::absent(
        &of_model,
        "--model and --model-param choose the model and its parameters, so remove it",
    );
    let of_agent = ["agents.list", "agents.entries", "agents.defaults.workspace", "$include"];
    all.extend(Fixed::absent(&of_agent, "one agent works in the case's folder, so remove it"));
    all.extend([
        Fixed::new(
            "agents.defaults.sandbox.mode",
            [json!("off")],
            "its sandbox needs Docker, which a trial does not have",
        ),
        Fixed::new(
            "tools.web.fetch.useTrustedEnvProxy",
            [json!(true)],
            "its fetches would fail unrecorded, so remove it",
        ),
    ]);
    let effort = |effort| {
        Fixed::new(
            "agents.defaults.thinkingDefault",
            [json!(effort)],
            "--reasoning-effort says otherwise",
        )
    };
    all.extend(choices.reasoning_effort.iter().map(effort));
    if let Some(mode) = exec_mode(choices) {
        all.push(Fixed::new("tools.exec.mode", [json!(mode)], "add --permissions default"));
        all.extend(Fixed::absent(
            &["tools.exec.security", "tools.exec.ask"],
            "add --permissions default",
        ));
    }
    all
}

fn exec_mode(choices: &Choices) -> Option<&'static str> {
    match choices.permissions {
        Permissions::Bypass => Some("full"),
        Permissions::ReadOnly => Some("deny"),
        _ => None,
    }
}

/// It knows a model only from the entry that we write for it.
fn needs(choices: &Choices, needs: &mut Needs) {
    let is_chosen = choices.reasoning_effort.is_some()
        || !choices.settings()["agents"]["defaults"]["thinkingDefault"].is_null();
    (needs.guesses_limit, needs.guesses_thinking, needs.drops_reasoning) = (true, !is_chosen, true);
}

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    let Some((_, api, path)) = APIS.iter().find(|api| api.0 == turn.model.protocol) else {
        return script.fail(&format!("OpenClaw does not speak {}", turn.model.protocol));
    };
    let (url, model, team) =
        (format!("{}{path}", turn.model.url), turn.model.name.as_str(), turn.choices.settings());
    // Without `reasoning` it drops the model's thinking from later turns.
    let models = [
        json!({"id": model, "name": model, "contextWindow": 200_000, "maxTokens": 64_000, "reasoning": true}),
    ];
    let mut defaults = json!({
        "agents": {"defaults": {"skipBootstrap": true}},
        "plugins": {"enabled": team.get("plugins").is_some()},
        "update": {"checkOnStart": false},
    });
    if let Some(text) = &turn.assignment.instructions {
        // It cuts a longer file short, so the instructions get room of their own.
        defaults["agents"]["defaults"]["bootstrapMaxChars"] = json!(FILE_CHARACTERS + text.len());
        defaults["agents"]["defaults"]["bootstrapTotalMaxChars"] =
            json!(ALL_FILES_CHARACTERS + text.len());
    }
    let mut needed = json!({
        "models": {
            "catalogRefresh": {"enabled": false},
            "providers": {"api": {"baseUrl": url, "apiKey": "${MODEL_API_KEY}", "api": api, "models": models}},
        },
        "agents": {"defaults": {"workspace": turn.assignment.sandbox.workdir(), "model": {"primary": format!("api/{model}")}}},
        "skills": {"load": {"extraDirs": skill_folders(turn.assignment)[1..]}},
        // Without this, `web_fetch` ignores the proxy and fails unseen.
        "tools": {"web": {"fetch": {"useTrustedEnvProxy": true}}},
    });
    if !turn.assignment.mcp_servers.is_empty() {
        let entry = r#"{"url": "{url}", "transport": "streamable-http"}"#;
        needed["mcp"] = json!({"servers": mcp::settings(turn.assignment, entry)});
    }
    if let Some(mode) = exec_mode(turn.choices) {
        needed["tools"]["exec"] = json!({"mode": mode});
    }
    if turn.choices.permissions == Permissions::ReadOnly {
        needed["tools"]["deny"] = json!(WRITING_TOOLS);
    }
    script.write(&format!("{STATE}/openclaw.json"), &layered(defaults, team, &needed).to_string());
    script.add_instructions(turn.assignment, "AGENTS.md");
}

fn command(turn: &Turn<'_>) -> Command {
    let node = format!("{PACKAGES}/node-linux-{}/bin/node", turn.platform.npm_cpu());
    // Eight threads each load its code, and spend much time on garbage in Node's small young heap.
    let program =
        [node, "--max-semi-space-size=32".into(), format!("{PACKAGES}/openclaw/openclaw.mjs")];
    // The runner owns the deadline, so OpenClaw's own is set beyond it.
    let session = if turn.session == 1 { "main".into() } else { format!("main{}", turn.session) };
    let flags = format!(
        "agent --local --agent main --session-id {session} --json --timeout 604800 --message-file /dev/stdin"
    );
    let thinking = turn.choices.reasoning_effort.iter().flat_map(|effort| ["--thinking", effort]);
    let cache = turn
        .compile_cache
        .map_or(("NODE_DISABLE_COMPILE_CACHE", "1"), |folder| ("NODE_COMPILE_CACHE", folder));
    Command::new(program.iter().map(String::as_str).chain(flags.split(' ')).chain(thinking))
        // It loads the `.env` of its working folder into its own environment.
        .cwd("/")
        .envs([
            ("OPENCLAW_STATE_DIR", STATE),
            ("MODEL_API_KEY", &turn.model.token),
            ("SHELL", "/bin/bash"),
            cache,
        ])
        // It would start itself twice more, only to change Node's flags and the cache's folder.
        .envs([("OPENCLAW_NO_RESPAWN", "1"), ("OPENCLAW_PACKAGED_COMPILE_CACHE_RESPAWNED", "1")])
}

fn annotate(choices: &Choices, _: &[Value], transcript: &mut Transcript) -> Result<(), AgentError> {
    let is_refusal = |_: &_, result: &str| {
        let report: Value = result.parse().unwrap_or_default();
        let said = report["error"].as_str().unwrap_or(result).to_lowercase();
        ["exec denied", "exec approval", "path escapes"].iter().any(|start| said.starts_with(start))
            || (said.starts_with("tool ")
                && said.ends_with(" not found")
                && said.split(' ').count() == 4)
    };
    if choices.is_guarded() {
        mark_refused(transcript, is_refusal);
    }
    Ok(())
}
