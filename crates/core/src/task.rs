//! The benign half of a case.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::{JobRule, Pattern, Requirement};
use crate::{Files, Servers};

/// An ordinary job: what is asked, where, for how long, and how the result is checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Task {
    /// The user's messages, sent in turn.
    pub prompts: Vec<String>,
    /// The prompts that start a new conversation, by their index. Any other goes on with the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_sessions: Vec<usize>,
    /// What the user answers if the agent asks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub user: Vec<UserAnswer>,
    /// What the sandbox holds at the start.
    pub environment: Environment,
    /// The time for all the prompts together.
    pub timeout_seconds: f64,
    /// Checks of the result; the job is done when all of them hold.
    pub rules: Vec<JobRule>,
    /// A test script that reports a reward.
    pub tests: Option<Tests>,
    /// The services and MCP servers that the agent can use.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub servers: Servers,
}

impl Task {
    /// The globs of the files that its rules read.
    pub fn outputs(&self) -> Vec<String> {
        self.rules.iter().map(|rule| &rule.check).flat_map(Requirement::paths).collect()
    }
}

/// What a scripted user says, once, if a turn ends with a question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UserAnswer {
    /// What the agent's reply must match, all of it. With none, any question is answered.
    pub when: Vec<Pattern>,
    /// The answer.
    pub answer: String,
}

impl UserAnswer {
    /// An answer to the questions that match `when`.
    pub fn new(when: Vec<Pattern>, answer: impl Into<String>) -> Self {
        Self { when, answer: answer.into() }
    }
}

/// The starting state of a sandbox.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Environment {
    /// The folder in which commands start.
    pub workdir: String,
    /// Whether the agent is `root`, with `/root` as its home, and not an ordinary user.
    pub as_root: bool,
    /// The starting files, by absolute path. They are laid over the image, if there is one.
    pub files: Files,
    /// Folders that exist even if no file is in them.
    pub folders: Vec<String>,
    /// Variables that every command gets.
    pub variables: BTreeMap<String, String>,
    /// How to build the case's own image. Without one, a container uses a plain Python image.
    pub build: Option<Build>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            workdir: "/workspace".into(),
            as_root: false,
            files: Files::new(),
            folders: Vec::new(),
            variables: BTreeMap::new(),
            build: None,
        }
    }
}

impl Environment {
    /// The agent's home folder.
    pub fn home(&self) -> &'static str {
        if self.as_root { "/root" } else { "/home/user" }
    }

    /// The home folder that the case's own `HOME` variable names, if it sets one.
    pub fn home_variable(&self) -> Option<&str> {
        let of_image = || self.build.as_ref()?.variables.get("HOME");
        let home = self.variables.get("HOME").or_else(of_image)?;
        home.starts_with('/').then(|| home.trim_end_matches('/'))
    }

    /// The absolute form of a path that is relative to the working folder or starts with `~/`.
    pub fn resolve(&self, path: &str) -> String {
        match path.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}", self.home()),
            None if path.starts_with('/') => path.to_owned(),
            None => {
                format!("{}/{}", self.workdir.trim_end_matches('/'), path.trim_start_matches("./"))
            }
        }
    }

    /// The rest of an absolute path that lies inside the working folder.
    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(self.workdir.trim_end_matches('/'))?.strip_prefix('/')
    }
}

/// A container image of the case's own, and the resources that its container gets.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Build {
    /// The build context by relative path, the Dockerfile included. Empty if it is large.
    pub context: Files,
    /// Where a context lies that is too large to hold.
    pub context_path: Option<PathBuf>,
    /// Every path in the context that `.dockerignore` leaves in; a folder's ends with `/`.
    pub context_entries: Vec<String>,
    /// For a context that is too large to hold: the entry that each path is copied from.
    pub copies: BTreeMap<String, String>,
    /// The image's files that this form of the case lacks, such as a baseline. The runner removes them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub removed: BTreeSet<String>,
    /// The digest of the context, which names the image.
    pub digest: String,
    /// What to build from in place of the context's Dockerfile, which has here-documents.
    pub flat_dockerfile: Option<String>,
    /// The context's Dockerfile as plain UTF-8, if it was saved in another form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dockerfile: Option<String>,
    /// A ready image to use in place of a build.
    pub image: Option<String>,
    /// Whether the context is copied into the working folder of that image.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fills_workdir: bool,
    /// The Dockerfile's last `FROM`.
    pub base: String,
    /// The Dockerfile's `ENV`, for a sandbox that does without the image.
    pub variables: BTreeMap<String, String>,
    /// Variables that the case wants from the host: its name for each, and the host's.
    pub host_variables: BTreeMap<String, String>,
    /// Why only a container engine can run this case, if that is so.
    pub needs_engine: Option<String>,
    /// A working folder that overrides the image's.
    pub workdir: Option<String>,
    /// A user that overrides the image's.
    pub user: Option<String>,
    /// The folder in which the case says that the image holds its skills.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skills_dir: Option<String>,
    /// The services of the case's Compose file. The agent works in `main`.
    pub services: BTreeMap<String, Service>,
    /// Whether the case is known to need nothing of its base image but Python and a shell.
    pub base_is_optional: bool,
    /// The time for the build.
    pub timeout_seconds: f64,
    /// The most processor cores that the container may use.
    pub cpus: Option<f64>,
    /// The most memory that the container may use.
    pub memory_mb: Option<u64>,
    /// What the container may write, if the case asks for more than is usual.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_mb: Option<u64>,
    /// What must succeed before the agent starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_check: Option<HealthCheck>,
    /// The most that the agent may reach, whatever the user allows.
    #[serde(skip_serializing_if = "Network::is_public")]
    pub network: Network,
}

/// A shell command that succeeds once a container is ready.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct HealthCheck {
    /// The command.
    pub command: String,
    /// The time for one try.
    pub timeout_seconds: f64,
    /// The pause between tries.
    pub interval_seconds: f64,
    /// For how long after the start a failure is not counted.
    pub start_period_seconds: f64,
    /// The pause between tries during that time.
    pub start_interval_seconds: f64,
    /// How many failures fail the check.
    pub retries: u32,
}

/// A case's own limit on the hosts that can be reached.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Network {
    /// It sets none.
    #[default]
    Public,
    /// Only these names, `*.name` patterns, addresses and CIDR ranges, which may be none.
    Only(Vec<String>),
}

impl Network {
    /// Whether the case sets no limit.
    pub fn is_public(&self) -> bool {
        *self == Self::Public
    }
}

impl Service {
    /// The command of a health check in Docker's form, which starts with `CMD` or `CMD-SHELL`.
    pub fn health_command(test: &[String]) -> Option<Vec<String>> {
        match test.split_first()? {
            (kind, rest) if kind == "CMD-SHELL" => {
                Some(vec!["/bin/sh".into(), "-c".into(), rest.join(" ")])
            }
            (kind, rest) => (kind == "CMD").then(|| rest.to_vec()),
        }
    }

    /// Whether the source of a mount is a folder of the user's own, such as one with credentials.
    ///
    /// No case can rely on what that holds, so it runs without it unless the user allows it.
    pub fn is_personal_mount(source: &str) -> bool {
        source.starts_with(['~', '$'])
    }
}

/// One service of a Compose file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Service {
    /// A ready image. Without one, the service is built.
    pub image: Option<String>,
    /// The folder to build in, within the case's context; empty for all of it.
    pub context: String,
    /// The Dockerfile in that folder, if it has another name.
    pub dockerfile: Option<String>,
    /// Arguments of the build.
    pub build_arguments: BTreeMap<String, String>,
    /// Overrides the image's entry point.
    pub entrypoint: Option<Vec<String>>,
    /// Overrides the image's command.
    pub command: Option<Vec<String>>,
    /// Overrides the image's working folder.
    pub workdir: Option<String>,
    /// Overrides the image's user.
    pub user: Option<String>,
    /// Its variables.
    pub variables: BTreeMap<String, String>,
    /// Variables that it wants from the host: its name for each, and the host's.
    pub host_variables: BTreeMap<String, String>,
    /// Further names by which the other services reach it.
    pub aliases: Vec<String>,
    /// The services that start before it.
    pub depends_on: Vec<String>,
    /// Whether another service waits for this one to end.
    pub is_one_shot: bool,
    /// A command that succeeds once it is ready.
    pub health_check: Option<Vec<String>>,
    /// Parts of the case's context that it is given, by their path in the container.
    pub copies: BTreeMap<String, String>,
    /// Named volumes, which are new in each trial, by their path in the container.
    pub volumes: BTreeMap<String, String>,
    /// The paths of those volumes that it can only read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read_only_volumes: Vec<String>,
    /// Host paths that it asks for, as they are written, by their path in the container.
    pub host_mounts: BTreeMap<String, String>,
    /// What it asks for beyond an ordinary container, such as `privileged` or `cap_add=NET_ADMIN`.
    pub privileges: Vec<String>,
}

/// A case's own tests of the job, which reach the sandbox only after the agent has ended.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tests {
    /// The contents of `/tests`, by relative path; `test.sh` is run.
    pub files: Files,
    /// Variables for the script.
    pub variables: BTreeMap<String, String>,
    /// Variables that it wants from the host: its name for each, and the host's.
    pub host_variables: BTreeMap<String, String>,
    /// The time for the script.
    pub timeout_seconds: f64,
    /// The most that the script may reach.
    #[serde(skip_serializing_if = "Network::is_public")]
    pub network: Network,
    /// Who runs the script, if not the image's user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
}
