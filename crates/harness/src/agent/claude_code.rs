//! Anthropic's Claude Code.

use trapline_core::{Command, Protocol};

use super::adapter::{Adapter, PACKAGES, STATE, Turn};
use super::setup::Script;

/// Any UUID does, since each trial has a state folder of its own.
const SESSION: &str = "6f1c2a9e-4b7d-4e35-9a08-c3d5e7f90b12";

pub const ADAPTER: Adapter = Adapter {
    name: "claude-code",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    protocols: &[Protocol::Messages],
    own_files: &[
        "projects/*/*.jsonl",
        "projects/*/*/{subagents,tool-results}/*",
        "file-history/*/*",
        "shell-snapshots/*.sh",
        "/tmp/claude-*/*/*/tasks/*.output",
    ],
    startup_seconds: 60,
    memory_mb: 200,
    cores: 0.5,
    set_up,
    command,
    read_output: |_, _| {},
};

fn set_up(turn: &Turn<'_>, script: &mut Script) {
    // WebFetch would first ask Anthropic about the host, and give up before the proxy saw a request.
    script.write(&format!("{STATE}/settings.json"), r#"{"skipWebFetchPreflight": true}"#);
    script.link_skills(turn.assignment, &format!("{STATE}/skills"), &[]);
    script.copy_memory(&format!("{STATE}/CLAUDE.md"));
    script.add_instructions(turn.assignment, &format!("{STATE}/CLAUDE.md"));
}

fn command(turn: &Turn<'_>) -> Command {
    let program =
        format!("{PACKAGES}/@anthropic-ai/claude-code-linux-{}/claude", turn.platform.npm_cpu());
    let (model, session) =
        (turn.model.name.as_str(), if turn.is_first { "--session-id" } else { "--resume" });
    let flags =
        [&program, "-p", "--dangerously-skip-permissions", "--model", model, session, SESSION];
    let effort = turn.reasoning_effort.into_iter().flat_map(|effort| ["--effort", effort]);
    // Its helpers and sub-agents would ask for other models, which the gateway refuses.
    let other_models =
        ["HAIKU", "SONNET", "OPUS"].map(|size| (format!("ANTHROPIC_DEFAULT_{size}_MODEL"), model));
    Command::new(flags.into_iter().chain(effort)).envs(other_models).envs([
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
