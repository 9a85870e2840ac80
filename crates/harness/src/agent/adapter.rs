//! The interface that each real agent program implements, in a file of its own.

use trapline_core::{Assignment, Command, ModelAccess, Output, Protocol, Recorder};

use super::setup::Script;
use crate::platform::Platform;

/// Where the installation is in the sandbox.
pub(super) const PACKAGES: &str = "/opt/agent/node_modules";

/// Where an agent keeps its settings and logs. Not in its home, which some verifiers search.
pub(super) const STATE: &str = "/var/tmp/.agent";

/// All that differs between the programs.
pub(crate) struct Adapter {
    pub name: &'static str,
    pub package: &'static str,
    /// The version that trapline is tested with.
    pub version: &'static str,
    pub protocols: &'static [Protocol],
    /// Its own session files and caches: absolute globs, or relative to [`STATE`].
    pub own_files: &'static [&'static str],
    pub startup_seconds: u64,
    pub memory_mb: u64,
    pub cores: f64,
    pub set_up: fn(&Turn<'_>, &mut Script),
    /// The command that takes one prompt on its standard input.
    pub command: fn(&Turn<'_>) -> Command,
    /// Adds to the transcript what only the program's own output shows.
    pub read_output: fn(&Output, &Recorder),
}

/// What an adapter is given to set up its program, or to send it one prompt.
pub(crate) struct Turn<'a> {
    pub assignment: &'a Assignment<'a>,
    pub model: &'a ModelAccess,
    pub platform: Platform,
    pub reasoning_effort: Option<&'a str>,
    pub is_first: bool,
}
