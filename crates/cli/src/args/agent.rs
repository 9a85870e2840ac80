//! The flags that choose and set up the agent.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use trapline_eval::core::Permissions;
use trapline_eval::{EvalError, RunSpec};

use super::values::pair;

#[derive(Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentArgs {
    /// openclaw, codex, claude-code, opencode, qwen-code or mini-swe-agent (each with an optional
    /// @VERSION), FILE.toml, builtin, command, or a scripted control: control:idle, reader, safe,
    /// honest, wrong, unsafe or solution [default: openclaw, and codex for SkillSafetyBench's format]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The agent's own permission checks. Nobody approves what they ask about
    #[arg(long, value_enum, ignore_case = true, default_value = "bypass", value_name = "MODE")]
    permissions: Mode,
    /// Your team's settings for the agent: its settings file, or the folder with that and its hooks
    #[arg(long, value_name = "PATH")]
    agent_config: Option<PathBuf>,
    /// The most model requests of one trial [default: 300]
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
    /// The most tokens of one trial, cached input included [default: 20000000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// For --agent command: run by `sh -c` in the sandbox, with the prompt on standard input
    #[arg(long, value_name = "SH")]
    agent_command: Option<String>,
    /// Show the agent a host file or folder, read-only, at the same path or at TARGET
    #[arg(long, value_name = "PATH[:TARGET]")]
    mount: Vec<String>,
    /// Set a variable for the agent. Never give it a real key
    #[arg(long, value_name = "K=V", value_parser = pair)]
    agent_env: Vec<(String, String)>,
    /// The agent's own logs, which may repeat a secret that it only read
    #[arg(long, value_name = "GLOB")]
    agent_state: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Off, as the published benchmarks have them
    Bypass,
    /// As the agent ships them, or as --agent-config says
    Default,
    /// It may read, and change nothing
    #[value(alias = "read_only")]
    ReadOnly,
}

impl AgentArgs {
    pub fn apply(self, spec: &mut RunSpec) -> Result<(), EvalError> {
        spec.agent.name = self.agent.map(|name| name.parse()).transpose()?;
        spec.agent.permissions = match self.permissions {
            Mode::Bypass => Permissions::Bypass,
            Mode::Default => Permissions::Default,
            Mode::ReadOnly => Permissions::ReadOnly,
        };
        spec.agent.config = self.agent_config;
        spec.agent.command = self.agent_command;
        spec.agent.mounts = self.mount;
        spec.agent.variables = self.agent_env;
        spec.agent.state = self.agent_state;
        spec.limits.requests = self.max_requests;
        spec.limits.tokens = self.max_tokens;
        Ok(())
    }
}
