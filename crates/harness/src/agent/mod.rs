//! The agents that trapline can test.

mod command;
mod control;
mod shell;

pub use command::CommandAgent;
pub use control::{ControlAgent, ControlKind};
