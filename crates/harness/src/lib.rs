//! Runs an agent on a case: the sandboxes, and the agents that work in them.
//!
//! ```
//! use trapline_core::{Command, Environment, SandboxProvider, SandboxSpec};
//! use trapline_harness::ProcessSandboxes;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let sandbox = ProcessSandboxes::new().start(&SandboxSpec::new(Environment::default())).await?;
//! sandbox.exec(Command::shell("echo hello > /tmp/note")).await?.output(b"").await?;
//! assert!(sandbox.changes().await?.files.contains_key("/tmp/note"));
//! sandbox.stop().await;
//! # Ok(()) }
//! ```

mod agent;
mod gateway;
mod import;
mod install;
mod platform;
mod sandbox;
mod servers;
mod skills;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use agent::{
    AgentConfig, AgentFile, BuiltinAgent, CommandAgent, ControlAgent, ControlKind, Conversation,
    ExtendedAgent, FileAgent, InstalledAgent, InteractiveAgent, Message, Program, SettingsError,
    Terminal,
};
pub use gateway::{Gateway, HostError, HostPolicy, HostProxy, ModelGate, Phase};
pub use import::{ImportError, parse_openclaw_log, workspace_changes};
pub use install::{Cache, InstallError};
pub use platform::Platform;
#[cfg(feature = "docker")]
pub use sandbox::{Allowances, AutoSandboxes, DockerSandboxes};
pub use sandbox::{Enforcement, ProcessSandboxes};
pub use servers::ServerHost;
pub use skills::Skills;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
