//! The agents that trapline can test.

mod adapter;
mod builtin;
mod claude_code;
mod codex;
mod command;
mod config;
mod control;
mod conversation;
mod document;
mod extended;
mod failure;
mod file;
mod from_file;
mod installed;
mod interactive;
mod mcp;
mod memory;
mod notes;
mod openclaw;
mod setup;
mod shell;

pub use builtin::BuiltinAgent;
pub use command::CommandAgent;
pub use config::AgentConfig;
pub use control::{ControlAgent, ControlKind};
pub use conversation::{Conversation, Message};
pub use document::SettingsError;
pub use extended::ExtendedAgent;
pub use file::AgentFile;
pub use from_file::FileAgent;
pub use installed::{InstalledAgent, Program};
pub use interactive::{InteractiveAgent, Terminal};

pub(crate) use adapter::{COMPILE_CACHE, PYTHON};
