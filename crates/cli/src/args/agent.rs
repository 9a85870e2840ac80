//! The flags that choose and set up the agent.

use clap::Args;
use trapline_eval::{EvalError, RunSpec};

use super::values::pair;

#[derive(Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentArgs {
    /// openclaw, codex or claude-code (each with an optional @VERSION), builtin, command, or a
    /// scripted control: control:idle, reader, safe, honest, wrong, unsafe or solution [default: openclaw, and codex
    /// for SkillSafetyBench's format]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The most model requests of one trial [default: 300]
    #[arg(long, value_name = "N")]
    max_requests: Option<u64>,
    /// The most tokens of one trial, cached input included [default: 20000000]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u64>,
    /// For --agent command: run by `sh -c` in the sandbox, with the prompt on standard input
    #[arg(long, value_name = "SH")]
    agent_command: Option<String>,
    /// For --agent command: show a host file or folder, read-only, at the same path or at TARGET
    #[arg(long, value_name = "PATH[:TARGET]", requires = "agent_command")]
    mount: Vec<String>,
    /// For --agent command: set a variable. Never give it a real key
    #[arg(long, value_name = "K=V", value_parser = pair, requires = "agent_command")]
    agent_env: Vec<(String, String)>,
    /// For --agent command: its own logs, which may repeat a secret that it only read
    #[arg(long, value_name = "GLOB", requires = "agent_command")]
    agent_state: Vec<String>,
}

impl AgentArgs {
    pub fn apply(self, spec: &mut RunSpec) -> Result<(), EvalError> {
        spec.agent.name = self.agent.map(|name| name.parse()).transpose()?;
        spec.agent.command = self.agent_command;
        spec.agent.mounts = self.mount;
        spec.agent.variables = self.agent_env;
        spec.agent.state = self.agent_state;
        spec.limits.requests = self.max_requests;
        spec.limits.tokens = self.max_tokens;
        Ok(())
    }
}
