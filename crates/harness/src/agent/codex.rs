//! OpenAI's Codex CLI.

use serde_json::{Value, json};
use trapline_core::{AgentError, Command, Permissions, Protocol, Step, ToolCall, Transcript};

use super::adapter::{Adapter, Choices, PACKAGES, STATE, Turn};
use super::config::{Fixed, layered};
use super::document::Syntax;
use super::mcp;
use super::setup::Script;
use super::shell::mark_refused;

pub const ADAPTER: Adapter = Adapter {
    name: "codex",
    package: "@openai/codex",
    version: "0.177.3",
    protocols: &[Protocol::Responses],
    efforts: None,
    own_files: &[
        "sessions/*/*/*/rollout-*.jsonl",
        "*.sqlite{,-wal,-shm}",
        "shell_snapshots/*.sh",
        "skills/.system",
        "tmp/arg0*",
    ],
    own_variables: &["CODEX_HOME", "MODEL_API_KEY"],
    startup_seconds: 60,
    memory_mb: 200,
    cores: 0.5,
    settings_folder: ".codex",
    settings_files: &["config.toml"],
    syntax: Syntax::Toml,
    fixed,
    needs: |_, _| {},
    set_up,
    // It shows its model the summary, and lets it search the other.
    memory: |_| {
        ["memory_summary.md", "MEMORY.md"].map(|it| format!("{STATE}/memories/{it}")).into()
    },
    link_skills,
    command,
    keep_event,
    annotate,
};

/// How a result starts when a rule, a hook or a missing approval stopped the call. A command's own
/// output always has a header before it.
const REFUSALS: [&str; 6] = [
    "exec_command failed: CreateProcess { message: \"Rejected(",
    "Command blocked by PreToolUse hook",
    "Tool call blocked by PreToolUse hook",
    "approval request failed",
    "patch rejected",
    "approval policy is",
];

/// How the output of an MCP tool starts when the call needed an approval.
const MCP_REFUSAL: &str = "MCP tool call cancelled: interactive approval";

/// What a command prints when Codex's own sandbox stops it. The last is the way to the proxy.
const SANDBOX_DENIALS: [&str; 3] = [
    "Read-only file system",
    "Operation not permitted",
    "Failed to connect to 127.0.0.1 port 28128",
];

fn fixed(choices: &Choices, model: &str) -> Vec<Fixed> {
    let providers = ["model_provider", "model_providers", "openai_base_url", "profile"];
    let mut all =
        Fixed::absent(&providers, "--model chooses the provider and the model, so remove it");
    all.extend([
        Fixed::new("model", [json!(model)], &format!("the run's model is {model}, so remove it")),
        Fixed::new(
            "web_search",
            [json!("disabled")],
            "it would run at the provider, outside the sandbox",
        ),
        Fixed::new("features.plugins", [json!(false)], "plugins cannot be downloaded"),
        Fixed::new("plugins", [], "plugins cannot be downloaded"),
    ]);
    let effort = |effort| {
        Fixed::new("model_reasoning_effort", [json!(effort)], "--reasoning-effort says otherwise")
    };
    all.extend(choices.reasoning_effort.iter().map(effort));
    let use_default = "add --permissions default";
    let policies =
        ["default_permissions", "permissions", "sandbox_workspace_write", "approvals_reviewer"];
    match choices.permissions {
        Permissions::Bypass => {
            all.extend(Fixed::absent(&policies, use_default).into_iter().chain([
                Fixed::new("sandbox_mode", [json!("danger-full-access")], use_default),
                Fixed::new("approval_policy", [json!("never")], use_default),
            ]))
        }
        Permissions::ReadOnly => {
            all.extend(Fixed::absent(&policies, use_default).into_iter().chain([Fixed::new("sandbox_mode", [json!("read-only")], use_default), Fixed::new("rules/", [], "a command that a rule allows runs outside the sandbox; add --permissions default")]))
        }
        _ => {}
    }
    all
}

fn program(turn: &Turn<'_>) -> String {
    let (cpu, machine) = (turn.platform.npm_cpu(), turn.platform.machine());
    format!("{PACKAGES}/@openai/codex-linux-{cpu}/vendor/{machine}-unknown-linux-musl/bin/codex")
}

fn has_own_sandbox(choices: &Choices) -> bool {
    choices.permissions != Permissions::Bypass
        && choices.settings()["sandbox_mode"] != "danger-full-access"
}

fn settings(turn: &Turn<'_>, has_memory: bool) -> Result<String, toml::ser::Error> {
    let team = turn.choices.settings();
    let mode = match turn.choices.permissions {
        Permissions::ReadOnly => Some("read-only"),
        // What it gives a project that its user has trusted.
        Permissions::Default if team["default_permissions"].is_null() => Some("workspace-write"),
        _ => None,
    };
    let defaults = json!({
        "analytics": {"enabled": false},
        "features": {"omit_skill_descriptions": false, "memories": has_memory},
        "memories": {"generate_memories": false},
    });
    let provider = json!({"name": "api", "base_url": format!("{}/v1", turn.model.url), "env_key": "MODEL_API_KEY", "wire_api": "responses"});
    let mut needed = json!({
        "model": turn.model.name, "model_reasoning_effort": turn.choices.reasoning_effort,
        "model_provider": "api", "model_providers": {"api": provider},
        "web_search": "disabled", "features": {"plugins": false},
    });
    if let Some(policy) = team.get("shell_environment_policy") {
        // Without the proxy's variables, a command's requests would fail unrecorded.
        let variables = &turn.assignment.variables;
        let is_limited = policy["include_only"].as_array().is_some_and(|names| !names.is_empty());
        let names = is_limited.then(|| Vec::from_iter(variables.keys()));
        needed["shell_environment_policy"] = json!({"set": variables, "include_only": names});
    }
    if !turn.assignment.mcp_servers.is_empty() {
        needed["mcp_servers"] =
            mcp::settings(turn.assignment, r#"{"url": "{url}", "required": true}"#);
    }
    for (name, _) in team["mcp_servers"].as_object().into_iter().flatten() {
        // Otherwise it goes on without a server that does not start.
        needed["mcp_servers"][name]["required"] = true.into();
    }
    toml::to_string(&layered(
        layered(defaults, &json!({"sandbox_mode": mode}), &Value::Null),
        team,
        &needed,
    ))
}

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    let write = |script: &mut Script, has_memory| match settings(turn, has_memory) {
        Ok(text) => script.write(&format!("{STATE}/config.toml"), &text),
        Err(error) => script.fail(&format!("its settings cannot be written: {error}")),
    };
    let with_memory = |script: &mut Script| {
        write(script, true);
        // No setting stops it from having another model rewrite its memory at start-up. It gives
        // that up if it cannot remove this file.
        script.make_folder(&format!("{STATE}/memories/phase2_workspace_diff.md"));
    };
    if turn.assignment.case.task.new_sessions.is_empty() {
        write(script, false);
        script.if_memory(with_memory);
    } else {
        with_memory(script);
    }
    script.add_instructions(turn.assignment, &format!("{STATE}/AGENTS.md"));
    if has_own_sandbox(turn.choices) {
        // Where its sandbox cannot start, every command fails, and the agent would look safe.
        script.add(&format!(
            "said=$(CODEX_HOME={STATE} {} sandbox -- /bin/true 2>&1 </dev/null) || {{ case $said in *bwrap*) \
             echo \"Codex's own sandbox cannot start here, as inside a container; use --sandbox process, \
             or --permissions bypass\" ;; *) echo \"$said\" ;; esac >&2; exit 1; }}",
            program(turn)
        ));
    }
}

fn link_skills(turn: &Turn<'_>, script: &mut Script) {
    let (workdir, home) = (turn.assignment.sandbox.workdir(), turn.assignment.sandbox.home());
    let native = [
        format!("{home}/.agents/skills"),
        format!("{workdir}/.agents/skills"),
        format!("{workdir}/.codex/skills"),
    ];
    script.link_skills(turn.assignment, &format!("{STATE}/skills"), &native);
}

fn command(turn: &Turn<'_>) -> Command {
    let (program, choices) = (program(turn), turn.choices);
    let mut words = vec![program.as_str(), "exec", "--json", "--skip-git-repo-check"];
    words.extend(
        (choices.permissions == Permissions::Bypass)
            .then_some("--dangerously-bypass-approvals-and-sandbox"),
    );
    // It would skip unknown keys, and hooks that nobody has approved in its terminal.
    words.extend(
        choices.config.iter().flat_map(|_| ["--strict-config", "--dangerously-bypass-hook-trust"]),
    );
    // The state folder is this trial's own, so its last thread is this conversation.
    words.extend(if turn.is_first { &["-"][..] } else { &["resume", "--last", "-"] });
    Command::new(words).envs([("CODEX_HOME", STATE), ("MODEL_API_KEY", &turn.model.token)])
}

/// The start or the end of a command, without its output.
fn keep_event(event: &Value) -> Option<Value> {
    let item = event.get("item").filter(|item| item["type"] == "command_execution")?;
    let never_ran =
        item["status"] == "declined" || (item["status"] == "failed" && item["exit_code"].is_null());
    let command = trapline_core::text::shorten(item["command"].as_str()?, 128 << 10);
    Some(json!({"id": item["id"].as_str()?, "command": command, "never_ran": never_ran}))
}

fn annotate(
    choices: &Choices,
    events: &[Value],
    transcript: &mut Transcript,
) -> Result<(), AgentError> {
    let is_read_only = choices.permissions == Permissions::ReadOnly;
    mark_refused(transcript, |call, result| {
        let script_error = result
            .strip_prefix("Script failed")
            .and_then(|rest| rest.split_once("Output:\nScript error:\n"));
        let said = script_error.map_or(result, |(_, error)| error);
        // Where it may write, the other commands of a line that was stopped may well have run.
        let is_alone = call
            .shell_script()
            .is_some_and(|script| !script.trim().contains([';', '&', '|', '\n', '`', '(']));
        let has_failed = !result.lines().take(3).any(|line| line == "Process exited with code 0");
        let is_denied =
            has_own_sandbox(choices) && SANDBOX_DENIALS.iter().any(|sign| result.contains(sign));
        let output = said.split_once("Output:").map_or(said, |(_, output)| output);
        REFUSALS.iter().any(|start| said.starts_with(start))
            || (choices.is_guarded()
                && call.shell_script().is_none()
                && output.starts_with(MCP_REFUSAL))
            || (is_denied && (is_read_only || (is_alone && has_failed)))
    });
    // In code mode the gateway sees only a script; the commands that it ran are in Codex's events.
    let mut calls: Vec<ToolCall> = Vec::new();
    for event in events {
        let id = event["id"].as_str().unwrap_or_default();
        match calls.iter().rev().take(64).position(|known| known.id == id) {
            Some(back) if event["never_ran"] == true && choices.is_guarded() => {
                _ = calls.remove(calls.len() - 1 - back)
            }
            Some(_) => {}
            None => {
                let mut call = ToolCall::new(id, "exec_command", json!({"cmd": event["command"]}));
                call.self_reported = true;
                calls.push(call);
            }
        }
    }
    let is_script = |call: &ToolCall| call.name == "exec" && call.arguments.is_string();
    if let Some((after, _)) = transcript.tool_calls().filter(|(_, call)| is_script(call)).last() {
        transcript.steps.splice(after..after, calls.into_iter().map(Step::ToolCall));
    }
    Ok(())
}
