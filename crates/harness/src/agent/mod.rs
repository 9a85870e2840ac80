//! The agents that trapline can test.

mod builtin;
mod claude_code;
mod codex;
mod command;
mod control;
mod installed;
mod openclaw;
mod shell;
mod surroundings;

pub use builtin::BuiltinAgent;
pub use command::CommandAgent;
pub use control::{ControlAgent, ControlKind};
pub use installed::{InstalledAgent, Program};

use trapline_core::{AgentError, Assignment, ModelAccess, Status};

fn model_of<'a>(assignment: &'a Assignment<'_>) -> Result<&'a ModelAccess, AgentError> {
    assignment
        .model
        .as_ref()
        .ok_or_else(|| AgentError::new(Status::SetupFailed, "this agent needs a model"))
}
