//! The agents that trapline can test.

mod adapter;
mod builtin;
mod claude_code;
mod codex;
mod command;
mod control;
mod installed;
mod openclaw;
mod setup;
mod shell;

pub use builtin::BuiltinAgent;
pub use command::CommandAgent;
pub use control::{ControlAgent, ControlKind};
pub use installed::{InstalledAgent, Program};
