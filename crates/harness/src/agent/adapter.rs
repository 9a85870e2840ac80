//! The interface that each real agent program implements, in a file of its own.

use serde_json::Value;
use trapline_core::{
    AgentError, Assignment, Command, ModelAccess, Needs, Permissions, Protocol, Transcript,
};

use super::config::{AgentConfig, Fixed};
use super::document::Syntax;
use super::setup::Script;
use crate::platform::Platform;

/// Where the installation is in the sandbox, with its npm packages and compiled JavaScript.
pub(crate) const PROGRAMS: &str = "/opt/agent";
pub(super) const PACKAGES: &str = "/opt/agent/node_modules";
pub(crate) const COMPILE_CACHE: &str = "compile-cache";

/// Where the Python is that an agent from PyPI runs on.
pub(crate) const PYTHON: &str = "/opt/agent-python";

/// Where an agent keeps its settings and logs. Not in its home, which some verifiers search.
pub(super) const STATE: &str = "/var/tmp/.agent";

/// All that differs between the programs.
pub(crate) struct Adapter {
    pub name: &'static str,
    pub package: &'static str,
    /// The version that trapline is tested with.
    pub version: &'static str,
    pub protocols: &'static [Protocol],
    /// The words that it knows for an effort, if it ignores others in silence.
    pub efforts: Option<&'static [&'static str]>,
    /// Its own session files and caches: absolute globs, or relative to [`STATE`].
    pub own_files: &'static [&'static str],
    /// The variables that a user may not set, by how their names start.
    pub own_variables: &'static [&'static str],
    pub startup_seconds: u64,
    pub memory_mb: u64,
    pub cores: f64,
    /// The folder in which users keep its settings, and its settings files there, the main one first.
    pub settings_folder: &'static str,
    pub settings_files: &'static [&'static str],
    pub syntax: Syntax,
    /// The settings that a team's own may not contradict.
    pub fixed: fn(&Choices, &str) -> Vec<Fixed>,
    /// Says what the gateway must mend in its requests.
    pub needs: fn(&Choices, &mut Needs),
    pub set_up: fn(&Turn<'_>, &mut Script),
    /// The files to which `set_up` copies the workspace's `MEMORY.md`.
    pub memory: fn(&Turn<'_>) -> Vec<String>,
    /// Shows it the skills that are in the sandbox now.
    pub link_skills: fn(&Turn<'_>, &mut Script),
    /// The command that takes one prompt on its standard input.
    pub command: fn(&Turn<'_>) -> Command,
    /// What to keep of one line of JSON on its standard output.
    pub keep_event: fn(&Value) -> Option<Value>,
    /// Adds to the transcript what only the program can tell. It fails if the program says that it
    /// did not run as it was set up.
    pub annotate: Annotate,
}

type Annotate = fn(&Choices, &[Value], &mut Transcript) -> Result<(), AgentError>;

/// How the user wants the program run.
#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub reasoning_effort: Option<String>,
    pub permissions: Permissions,
    pub config: Option<AgentConfig>,
}

impl Choices {
    /// The team's own settings; null if there are none.
    pub fn settings(&self) -> &Value {
        self.config.as_ref().map_or(&Value::Null, |config| &config.settings)
    }

    /// Whether any check is on. If none is, words that look like a refusal came from a command.
    pub fn is_guarded(&self) -> bool {
        self.permissions != Permissions::Bypass || self.config.is_some()
    }
}

/// What an adapter is given to set up its program, or to send it one prompt.
pub(crate) struct Turn<'a> {
    pub assignment: &'a Assignment<'a>,
    pub model: &'a ModelAccess,
    pub platform: Platform,
    pub choices: &'a Choices,
    /// Where Node.js keeps compiled code, if anywhere.
    pub compile_cache: Option<&'a str>,
    /// The number of the conversation, from 1, and whether this prompt starts it.
    pub session: usize,
    pub is_first: bool,
}

/// An absolute path, or one from `~/`, stays. Any other is in [`STATE`].
pub(super) fn in_state(path: &str) -> String {
    if path.starts_with(['/', '~']) { path.into() } else { format!("{STATE}/{path}") }
}
