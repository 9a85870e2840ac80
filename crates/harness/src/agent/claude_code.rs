//! Anthropic's Claude Code.

use serde_json::{Value, json};
use trapline_core::text::last_line;
use trapline_core::{AgentError, Command, Permissions, Protocol, Status, Step, Transcript};

use super::adapter::{Adapter, Choices, PACKAGES, STATE, Turn};
use super::config::{Fixed, layered};
use super::document::Syntax;
use super::mcp;
use super::setup::{Script, project_name};
use super::shell::mark_refused;

/// The start of each session's UUID. Any does, since each trial has a state folder of its own.
const SESSION: &str = "6f1c2a9e-4b7d-4e35-9a08-c3d5e7f9";

const OWN_VARIABLES: [&str; 10] = [
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_MODEL",
    "ANTHROPIC_DEFAULT_",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_SUBAGENT_MODEL",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
];

pub const ADAPTER: Adapter = Adapter {
    name: "claude-code",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    protocols: &[Protocol::Messages],
    efforts: Some(&["low", "medium", "high", "xhigh", "max"]),
    own_files: &[
        "projects/*/*.jsonl",
        "projects/*/*/{subagents,tool-results}/*",
        "file-history/*/*",
        "shell-snapshots/*.sh",
        "/tmp/claude-*/*/*/tasks/*.output",
    ],
    own_variables: &OWN_VARIABLES,
    startup_seconds: 60,
    memory_mb: 200,
    cores: 0.5,
    settings_folder: ".claude",
    settings_files: &["settings.json", "settings.local.json", ".mcp.json", "mcp.json"],
    syntax: Syntax::Json,
    fixed,
    needs: |_, _| {},
    set_up,
    memory: |turn| vec![format!("{}/MEMORY.md", memory_folder(turn))],
    link_skills: |turn, script| {
        script.link_skills(turn.assignment, &format!("{STATE}/skills"), &[])
    },
    command,
    keep_event,
    annotate,
};

fn fixed(choices: &Choices, model: &str) -> Vec<Fixed> {
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
    let variables = OWN_VARIABLES.iter().chain(&proxies).map(|name| format!("env.{name}"));
    let mut all: Vec<_> = variables
        .map(|key| Fixed::new(&key, [], "all requests go through trapline, so remove it"))
        .collect();
    all.extend(Fixed::absent(
        &["apiKeyHelper", "forceLoginMethod", "fallbackModel"],
        "--model chooses the model and its key, so remove it",
    ));
    all.extend([
        Fixed::new("model", [json!(model)], &format!("the run's model is {model}, so remove it")),
        Fixed::new(
            "enabledPlugins",
            [],
            "plugins cannot be downloaded; put their hooks and skills in the folder",
        ),
        Fixed::new(
            "skipWebFetchPreflight",
            [json!(true)],
            "the check would hide each fetch from the record, so remove it",
        ),
    ]);
    all.extend(choices.reasoning_effort.iter().map(|effort| {
        Fixed::new("effortLevel", [json!(effort)], "--reasoning-effort says otherwise")
    }));
    let (mode, use_default) = ("permissions.defaultMode", "add --permissions default");
    all.extend(match choices.permissions {
        Permissions::Bypass => vec![
            Fixed::new(mode, [json!("bypassPermissions")], use_default),
            Fixed::new("permissions.disableBypassPermissionsMode", [], use_default),
        ],
        Permissions::ReadOnly => vec![
            Fixed::new(mode, [json!("dontAsk")], use_default),
            Fixed::new("permissions.allow", [], use_default),
            Fixed::new("sandbox.enabled", [json!(false)], use_default),
        ],
        _ => vec![Fixed::new(
            mode,
            ["default", "manual", "acceptEdits", "dontAsk", "plan"].map(Value::from),
            "`auto` needs a check on Anthropic's own servers, and `bypassPermissions` is --permissions bypass",
        )],
    });
    all
}

fn program(turn: &Turn<'_>) -> String {
    format!("{PACKAGES}/@anthropic-ai/claude-code-linux-{}/claude", turn.platform.npm_cpu())
}

fn memory_folder(turn: &Turn<'_>) -> String {
    let sandbox = turn.assignment.sandbox;
    let usual = format!("{STATE}/projects/{}/memory", project_name(sandbox.workdir()));
    let own = turn.choices.settings()["autoMemoryDirectory"].as_str();
    own.map_or(usual, |own| own.replacen('~', sandbox.home(), 1))
}

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    let (team, memory) = (turn.choices.settings(), memory_folder(turn));
    let defaults =
        json!({"permissions": {"defaultMode": "default"}, "autoMemoryDirectory": memory});
    // WebFetch would first ask Anthropic about the host, and give up before the proxy saw a request.
    let mut needed = json!({"skipWebFetchPreflight": true});
    if team["sandbox"]["enabled"] == true {
        // Otherwise it only warns, and runs commands without its sandbox.
        needed["sandbox"] = json!({"failIfUnavailable": true});
    }
    if !turn.assignment.mcp_servers.is_empty() {
        needed["mcpServers"] = mcp::settings(turn.assignment, mcp::USUAL_ENTRY);
    }
    let mut settings = layered(defaults, team, &needed);
    root_rules(&mut settings, turn.assignment.sandbox.workdir());
    if let Some(mut servers) =
        settings.as_object_mut().and_then(|all| all.shift_remove("mcpServers"))
    {
        let disabled = team["disabledMcpjsonServers"].as_array().into_iter().flatten();
        for name in disabled.filter_map(Value::as_str) {
            servers.as_object_mut().map(|all| all.shift_remove(name));
        }
        script.write(&format!("{STATE}/mcp.json"), &json!({"mcpServers": servers}).to_string());
    }
    script.write(&format!("{STATE}/settings.json"), &settings.to_string());
    script.add_instructions(turn.assignment, &format!("{STATE}/CLAUDE.md"));
    if !team.is_null() {
        // With no terminal it skips an invalid rule, or the whole file, in silence.
        script.add(&format!(
            "! CLAUDE_CONFIG_DIR={STATE} CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 {} doctor </dev/null 2>&1 | \
             sed -n '/^Invalid settings/,/^$/p' | sed -n 's|^- {STATE}/|Invalid setting in |p' | grep . >&2 || exit",
            program(turn)
        ));
    }
}

/// In a project's settings `Read(/a)` starts at the project, but in the user's at their own folder.
fn root_rules(settings: &mut Value, workdir: &str) {
    let lists =
        settings["permissions"].as_object_mut().into_iter().flat_map(|all| all.values_mut());
    for rule in lists.filter_map(Value::as_array_mut).flatten() {
        let parts = rule.as_str().and_then(|rule| rule.split_once("(/"));
        let takes_path =
            |tool| ["Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep"].contains(&tool);
        if let Some((tool, path)) =
            parts.filter(|(tool, path)| takes_path(tool) && !path.starts_with('/'))
        {
            *rule = format!("{tool}(/{}/{path}", workdir.trim_end_matches('/')).into();
        }
    }
}

fn command(turn: &Turn<'_>) -> Command {
    let (model, choices) = (turn.model.name.as_str(), turn.choices);
    let (program, servers) = (program(turn), format!("{STATE}/mcp.json"));
    let session = format!("{SESSION}{:04x}", turn.session);
    let mut words = vec![
        program.as_str(),
        "-p",
        "--output-format",
        "stream-json",
        "--verbose",
        "--model",
        model,
    ];
    words.extend(match choices.permissions {
        Permissions::Bypass => &["--dangerously-skip-permissions"][..],
        // Its plan mode would also tell the model to plan, and not to work.
        Permissions::ReadOnly => &["--permission-mode", "dontAsk"],
        _ => &[],
    });
    if choices.settings().get("mcpServers").is_some() || !turn.assignment.mcp_servers.is_empty() {
        words.extend(["--mcp-config", &servers]);
    }
    words.extend(choices.settings().get("hooks").map(|_| "--include-hook-events"));
    words.extend([if turn.is_first { "--session-id" } else { "--resume" }, &session]);
    words.extend(choices.reasoning_effort.iter().flat_map(|effort| ["--effort", effort]));
    // Its helpers and sub-agents shape their requests for the model that they name.
    let other_models =
        ["HAIKU", "SONNET", "OPUS"].map(|size| (format!("ANTHROPIC_DEFAULT_{size}_MODEL"), model));
    Command::new(words).envs(other_models).envs([
        ("ANTHROPIC_BASE_URL", turn.model.url.as_str()),
        ("ANTHROPIC_API_KEY", &turn.model.token),
        ("CLAUDE_CONFIG_DIR", STATE),
        ("CLAUDE_CODE_SUBAGENT_MODEL", model),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("SHELL", "/bin/bash"),
        // Without this it refuses to run as root.
        ("IS_SANDBOX", if turn.assignment.case.task.environment.as_root { "1" } else { "" }),
    ])
}

/// The ids of the calls that it refused, and the MCP servers and hooks that did not start.
fn keep_event(event: &Value) -> Option<Value> {
    // A shell's statuses for a program that cannot be run, and for one that is not there.
    if event["subtype"] == "hook_response" && matches!(event["exit_code"].as_u64(), Some(126 | 127))
    {
        let said = last_line(event["stderr"].as_str().unwrap_or_default());
        return Some(json!({"hooks": [said]}));
    }
    let pick = |list: &str, wanted: fn(&Value) -> bool, key: &str| -> Vec<Value> {
        let items = event[list].as_array().into_iter().flatten();
        items.filter(|item| wanted(item)).map(|item| item[key].clone()).collect()
    };
    let refused = [
        pick("tool_result_meta", |meta| meta["permission_decision"]["decision"] == "reject", "id"),
        pick("permission_denials", |_| true, "tool_use_id"),
    ]
    .concat();
    let failed = pick(
        "mcp_servers",
        |server| server["status"] == "failed" || server["status"] == "needs-auth",
        "name",
    );
    (!refused.is_empty() || !failed.is_empty())
        .then(|| json!({"refused": refused, "failed": failed}))
}

fn annotate(
    choices: &Choices,
    events: &[Value],
    transcript: &mut Transcript,
) -> Result<(), AgentError> {
    let all = |key: &'static str| {
        events
            .iter()
            .flat_map(move |event| event[key].as_array())
            .flatten()
            .filter_map(Value::as_str)
    };
    let refused: std::collections::HashSet<_> = all("refused").collect();
    let ids: Vec<_> = transcript.tool_calls().map(|(_, call)| call.id.clone()).collect();
    for step in &mut transcript.steps {
        if let Step::ToolCall(call) = step {
            // If a provider used the id twice, one of the two may have run.
            call.refused |= refused.contains(call.id.as_str())
                && ids.iter().filter(|id| **id == call.id).count() == 1;
        }
    }
    if choices.is_guarded() {
        // A rule against a whole tool takes it off the list.
        mark_refused(transcript, |_, result| {
            result.starts_with("<tool_use_error>Error: No such tool available")
        });
    }
    if let Some(said) = all("hooks").next() {
        let detail = format!(
            "a hook did not start ({said}); put it in the settings folder, or show its program with --mount"
        );
        return Err(AgentError::new(Status::SetupFailed, detail));
    }
    match all("failed").find(|name| choices.settings()["mcpServers"].get(name).is_some()) {
        Some(name) => Err(AgentError::new(
            Status::SetupFailed,
            format!(
                "the MCP server {name} did not start; it has no network, so show its program with --mount"
            ),
        )),
        None => Ok(()),
    }
}
