//! The small file that describes an agent program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use trapline_core::{Permissions, Protocol, digest};

use super::document::{SettingsError, Syntax, read_text};
use super::installed::Program;

const BUNDLED: [(&str, &str); 3] = [
    ("opencode", include_str!("files/opencode.toml")),
    ("qwen-code", include_str!("files/qwen-code.toml")),
    ("mini-swe-agent", include_str!("files/mini-swe-agent.toml")),
];

/// How to install and start an agent program, and where it keeps things.
///
/// A path is absolute, starts with `~/` or `./` (the working folder), or is in `$AGENT_STATE`.
///
/// ```
/// let file = trapline_harness::AgentFile::bundled("opencode").unwrap();
/// assert_eq!(file.name(), "opencode");
/// ```
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct AgentFile {
    /// Its name in results.
    pub(crate) name: String,
    /// Its version, which stands for `{version}` in `install`.
    pub(crate) version: Option<String>,
    /// The protocols that it speaks, the best first. With none, it needs no model.
    #[serde(default)]
    pub(crate) protocols: Vec<Protocol>,
    /// What `trapline install` gets.
    #[serde(default)]
    pub(crate) install: Install,
    /// A script that runs once, before the first prompt. What it changes is not charged to the agent.
    pub(crate) setup: Option<String>,
    /// The script that takes one prompt on its standard input.
    pub(crate) command: String,
    /// Whether that script starts a new conversation when `$AGENT_TURN` is 1, as it should. If not,
    /// a case with a second session is refused.
    pub(crate) new_sessions: Option<bool>,
    /// Variables for both.
    #[serde(default)]
    pub(crate) env: BTreeMap<String, String>,
    /// Where its reply is. The default is `gateway` with a model, and else `stdout`.
    pub(crate) reply: Option<Reply>,
    /// The folder in which it finds skills. Without one, they are listed in its system prompt.
    pub(crate) skills: Option<String>,
    /// The file that is its memory. Without one, `MEMORY.md` goes in its system prompt, marked as notes.
    pub(crate) memory: Option<String>,
    /// The file for the user's standing instructions. Without one, they go in its system prompt.
    pub(crate) instructions: Option<String>,
    /// Its settings for one MCP server, as JSON with `{url}` in it. `$AGENT_MCP_SERVERS` maps the name
    /// of each of a case's servers to that. Without this, a case that has one is refused.
    pub(crate) mcp_server: Option<String>,
    /// Globs of its own logs, which may repeat a secret that it only read.
    #[serde(default)]
    pub(crate) logs: Vec<String>,
    /// The modes of `--permissions` that it has, each with the variables that choose it.
    #[serde(default)]
    pub(crate) permissions: BTreeMap<Permissions, BTreeMap<String, String>>,
    /// How a tool's result starts when its own checks have refused the call. `{tool}` is the tool's name.
    #[serde(default)]
    pub(crate) refusals: Vec<String>,
    /// How the system prompts of its background upkeep start. Those requests are turned away.
    #[serde(default)]
    pub(crate) upkeep_prompts: Vec<String>,
    /// Its settings file, which `--agent-config` supplies.
    pub(crate) config: Option<String>,
    /// The keys of those settings that the run decides, with dots between their levels.
    #[serde(default)]
    pub(crate) fixed_settings: Vec<String>,
    /// The keys that could allow a change, which are refused in the mode `read-only`.
    #[serde(default)]
    pub(crate) allowing_settings: Vec<String>,
    /// The folder in which users keep its JSON settings. Hooks' paths into it are pointed at `$AGENT_STATE`.
    pub(crate) config_folder: Option<String>,
    /// Whether the output limit in its requests gives way to the model's own.
    #[serde(default)]
    pub(crate) own_output_limit: bool,
    /// The container image for cases that have none of their own.
    pub(crate) image: Option<String>,
    /// The memory that its program takes, in MiB.
    #[serde(default)]
    pub(crate) memory_mb: u64,
    /// Of the file's text.
    #[serde(skip)]
    pub(crate) digest: String,
}

/// What `trapline install` gets. No package's install script is run.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Install {
    /// Packages from npm, whose programs are then on its `PATH`. `{cpu}` is `x64` or `arm64`.
    pub npm: Vec<String>,
    /// Whether they need Node.js.
    pub node: bool,
    /// Packages from PyPI, for the Python that `$AGENT_PYTHON` names.
    pub pip: Vec<String>,
    /// A folder of your own, at or below this file's, which is shown at `$AGENT_FILES`.
    pub folder: Option<PathBuf>,
}

/// Where an agent's reply is.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    /// In what the model said. Standard output is then a log, which is not graded.
    Gateway,
    /// On standard output.
    Stdout,
    /// In a file.
    File(String),
}

impl AgentFile {
    /// The names of those that come with trapline.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.iter().map(|(name, _)| *name)
    }

    /// The one with this name that comes with trapline.
    pub fn bundled(name: &str) -> Option<Self> {
        let (name, text) = BUNDLED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Self::parse(Path::new(name), text).ok()
    }

    /// Reads a file.
    pub fn load(path: &Path) -> Result<Self, SettingsError> {
        let mut file = Self::parse(path, &read_text(path)?)?;
        if let Some(folder) = &mut file.install.folder {
            let fault = |cause: &dyn std::fmt::Display| {
                SettingsError::of(path, format!("`install.folder`: {cause}"))
            };
            let real = |path: &Path| {
                Path::new(".").join(path).canonicalize().map_err(|error| fault(&error))
            };
            let top = real(path.parent().unwrap_or(path))?;
            *folder = real(&top.join(&folder))?;
            // The file may be someone else's, and must not show the sandbox any folder that it likes.
            if !folder.starts_with(top) || !folder.is_dir() {
                return Err(fault(
                    &"it must be a folder at or below this file's; show others with --mount",
                ));
            }
        }
        Ok(file)
    }

    fn parse(path: &Path, text: &str) -> Result<Self, SettingsError> {
        let file = Self { digest: digest(text.as_bytes()), ..Syntax::Toml.parse(path, text)? };
        let is_plain = |text: &str, others: &str| {
            text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '@')
                && text
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
        };
        // A path or an address as a package would run its build scripts on the host.
        let is_npm = |package: &String| {
            let is_local = package.matches('/').count() > usize::from(package.starts_with('@'))
                || package.contains("@.")
                || package.split_once('/').is_some_and(|(scope, _)| scope[1..].contains('@'));
            is_plain(package, "@/._-{}^~+")
                && !is_local
                && !package.ends_with("gz")
                && !package.ends_with(".tar")
        };
        let is_pip = |package: &String| {
            is_plain(package, "._-{}=<>!~,[]+")
                && ![".whl", "gz", ".zip", ".tar", ".bz2", ".xz"]
                    .iter()
                    .any(|end| package.contains(end))
        };
        let Install { npm, pip, .. } = &file.install;
        let bad_package = npm.iter().find(|it| !is_npm(it)).or(pip.iter().find(|it| !is_pip(it)));
        let is_taken = Program::named(&file.name).is_some()
            || ["builtin", "command", "python"].contains(&file.name.as_str());
        let is_name = file.name.starts_with(char::is_alphanumeric)
            && file.name.chars().all(|letter| letter.is_alphanumeric() || " ._-".contains(letter))
            && file.name.len() <= 128;
        let fault = if !is_name || is_taken {
            "`name` must be up to 128 bytes of letters, digits, spaces and dashes, and not that of an agent built into trapline".into()
        } else if file.command.trim().is_empty() {
            "`command` is empty; write the script that starts the agent".into()
        } else if file.mcp_server.as_ref().is_some_and(|entry| {
            !entry.contains("{url}") || entry.parse::<serde_json::Value>().is_err()
        }) {
            r#"`mcp-server` must be JSON with {url} in it, such as '{"url": "{url}"}'"#.into()
        } else if let Some(package) = bad_package {
            format!(
                "`{package}` is no package of a registry; write its name, and a version if you like"
            )
        } else if file.version.is_none() && npm.iter().chain(pip).any(|it| it.contains("{version}"))
        {
            "`install` uses {version}; add `version`".into()
        } else if file
            .refusals
            .iter()
            .chain(&file.upkeep_prompts)
            .any(|start| start.trim().is_empty())
        {
            "an empty entry of `refusals` or `upkeep-prompts` would match every call; remove it"
                .into()
        } else if let Some(Err(error)) =
            file.logs.iter().map(|glob| globset::Glob::new(glob)).find(Result::is_err)
        {
            format!("`logs`: {error}")
        } else {
            return Ok(file);
        };
        Err(SettingsError::of(path, fault))
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The protocols that it speaks, the best first.
    pub fn protocols(&self) -> &[Protocol] {
        &self.protocols
    }

    /// A digest of the file's text.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Whether trapline sets this variable for it, so that a user cannot.
    pub fn owns_variable(&self, name: &str) -> bool {
        let of_model = ["BASE_URL", "API_BASE", "API_KEY", "MODEL"];
        let rest = name.strip_prefix("OPENAI_").or(name.strip_prefix("ANTHROPIC_"));
        let own = [
            "STATE", "PACKAGES", "CPU", "PYTHON", "FILES", "SKILLS", "TURN", "SESSION", "PROTOCOL",
        ];
        rest.is_some_and(|rest| of_model.contains(&rest))
            || name == super::mcp::VARIABLE
            || name.strip_prefix("AGENT_").is_some_and(|rest| own.contains(&rest))
            || self.permissions.values().any(|variables| variables.contains_key(name))
    }

    /// The host folder that it shows the sandbox, if any.
    pub fn folder(&self) -> Option<&Path> {
        self.install.folder.as_deref()
    }
}
