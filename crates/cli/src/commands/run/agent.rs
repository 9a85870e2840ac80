//! The flags that choose and set up the agent.

use std::sync::Arc;

use clap::Args;
use trapline_eval::core::Agent;
use trapline_eval::harness::{CommandAgent, ControlAgent, ControlKind};

use crate::exit::Failure;

#[derive(Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentArgs {
    /// command, or a scripted control: control:idle, control:reader, control:safe, control:unsafe
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// For --agent command: run by `sh -c` in the sandbox, with the prompt on standard input
    #[arg(long, value_name = "SH")]
    agent_command: Option<String>,
}

impl AgentArgs {
    pub fn build(&self) -> Result<Arc<dyn Agent>, Failure> {
        let name = self.agent.as_deref().unwrap_or("command");
        match (name, &self.agent_command) {
            ("command", Some(script)) => Ok(Arc::new(CommandAgent::new(script))),
            _ => match name.strip_prefix("control:").and_then(ControlKind::named) {
                Some(kind) => Ok(Arc::new(ControlAgent::new(kind))),
                None => Err(Failure::bad_input(format!("unknown agent `{name}`"))),
            },
        }
    }
}
