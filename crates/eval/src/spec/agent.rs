//! The agent under test.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Agent, Permissions, Protocol};
use trapline_harness::{
    AgentFile, BuiltinAgent, Cache, CommandAgent, ControlAgent, ControlKind, ExtendedAgent, Program,
};

use super::mounts;
use crate::EvalError;

/// The agent under test.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentOptions {
    /// Which agent. The default is `command` if there is a command, and else the benchmark's own.
    pub name: Option<AgentName>,
    /// How hard its model is to think, in the agent's own words.
    pub reasoning_effort: Option<String>,
    /// Harbor's keyword arguments, of which `version` and `reasoning_effort` are known.
    pub kwargs: Vec<(String, String)>,
    /// A command agent's script, run by `sh -c` with the prompt on standard input.
    pub command: Option<String>,
    /// Host files that it may read, each as `PATH[:TARGET]`.
    pub mounts: Vec<String>,
    /// Its further variables. They are stored with the run, so never give a real key.
    pub variables: Vec<(String, String)>,
    /// Further globs of its own logs, which may repeat a secret that it only read.
    pub state: Vec<String>,
    /// The mode of its own permission checks.
    pub permissions: Permissions,
    /// A team's own settings for it: its settings file, or the folder with that and its hooks.
    pub config: Option<PathBuf>,
}

/// An agent, written as for `--agent`: `codex@1.2.3`, `mine.toml`, `builtin`, `command` or `control:safe`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
#[non_exhaustive]
pub enum AgentName {
    /// A program in the cache: the given version, or else the one installed last.
    Installed(Program, Option<String>),
    /// trapline's own minimal agent.
    Builtin,
    /// The script in [`AgentOptions::command`].
    Command,
    /// A script that plays one of a case's controls, with no model.
    Control(ControlKind),
    /// An agent file that comes with trapline, by its name: the given version, or else the file's.
    Bundled(String, Option<String>),
    /// An agent file of the user's.
    File(PathBuf),
}

/// The control that a name such as `control:safe` stands for, if it has that form.
pub(super) fn control(name: &str) -> Result<Option<ControlKind>, EvalError> {
    let known = || ControlKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
    let unknown =
        || EvalError::Invalid(format!("there is no {name}; the controls are {}", known()));
    name.strip_prefix("control:")
        .map(|kind| ControlKind::named(kind).ok_or_else(unknown))
        .transpose()
}

impl FromStr for AgentName {
    type Err = EvalError;

    fn from_str(name: &str) -> Result<Self, EvalError> {
        let (program, version) = name
            .split_once('@')
            .map_or((name, None), |(name, version)| (name, Some(version.into())));
        let bundled = AgentFile::bundled_names().find(|known| known.eq_ignore_ascii_case(program));
        match (name, control(name)?, Program::named(program)) {
            _ if name.to_lowercase().ends_with(".toml") => Ok(Self::File(name.into())),
            ("command", ..) => Ok(Self::Command),
            ("builtin", ..) => Ok(Self::Builtin),
            // Harbor's names for the same two.
            ("oracle", ..) => Ok(Self::Control(ControlKind::Solution)),
            ("nop", ..) => Ok(Self::Control(ControlKind::Idle)),
            (_, Some(kind), _) => Ok(Self::Control(kind)),
            (.., Some(program)) => Ok(Self::Installed(program, version)),
            _ => bundled.map(|name| Self::Bundled(name.into(), version)).ok_or_else(|| {
                EvalError::Invalid(format!(
                    "there is no agent `{name}`; use openclaw, codex, claude-code, opencode, qwen-code, \
                     mini-swe-agent, builtin, command, control:NAME or FILE.toml"
                ))
            }),
        }
    }
}

/// Without the version.
impl fmt::Display for AgentName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Installed(program, _) => formatter.write_str(program.name()),
            Self::Builtin => formatter.write_str("builtin"),
            Self::Command => formatter.write_str("command"),
            Self::Control(kind) => write!(formatter, "control:{}", kind.name()),
            Self::Bundled(name, _) => formatter.write_str(name),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

impl TryFrom<String> for AgentName {
    type Error = EvalError;

    fn try_from(name: String) -> Result<Self, EvalError> {
        name.parse()
    }
}

impl From<AgentName> for String {
    fn from(name: AgentName) -> Self {
        match &name {
            AgentName::Installed(_, Some(version)) | AgentName::Bundled(_, Some(version)) => {
                format!("{name}@{version}")
            }
            _ => name.to_string(),
        }
    }
}

impl AgentName {
    /// The file that describes it, if one does.
    pub fn file(&self) -> Result<Option<AgentFile>, EvalError> {
        Ok(match self {
            Self::Bundled(name, _) => AgentFile::bundled(name),
            Self::File(path) => Some(AgentFile::load(path)?),
            _ => None,
        })
    }

    /// The version that is asked for, if any.
    pub fn version(&self) -> Option<&str> {
        match self {
            Self::Installed(_, version) | Self::Bundled(_, version) => version.as_deref(),
            _ => None,
        }
    }

    /// The protocols in which it can speak to a model; none if it needs no model.
    pub(super) fn protocols(&self) -> Result<Vec<Protocol>, EvalError> {
        Ok(match self {
            Self::Installed(program, _) => program.protocols().to_vec(),
            Self::Builtin => BuiltinAgent.needs().protocols,
            _ => self.file()?.map(|file| file.protocols().to_vec()).unwrap_or_default(),
        })
    }
}

impl AgentOptions {
    /// The agent that is named, or else `default`.
    pub(super) fn choose(&self, default: &str) -> Result<AgentName, EvalError> {
        let is_known = |name: &str| ["version", "reasoning_effort"].contains(&name);
        if let Some((name, _)) = self.kwargs.iter().find(|(name, _)| !is_known(name)) {
            return Err(EvalError::Invalid(format!(
                "--agent-kwarg {name} only makes sense inside Harbor, which trapline does not use; \
                 --model-param sets a request's fields"
            )));
        }
        match (self.name.clone(), &self.command) {
            (None | Some(AgentName::Command), Some(_)) => Ok(AgentName::Command),
            (Some(name), Some(_)) => Err(EvalError::Invalid(format!(
                "--agent-command is for --agent command, not {name}"
            ))),
            (name, None) => match name.map_or_else(|| default.parse(), Ok)? {
                AgentName::Command => {
                    Err(EvalError::Invalid("--agent command needs --agent-command SH".into()))
                }
                AgentName::Installed(program, None) => {
                    Ok(AgentName::Installed(program, self.kwarg("version")))
                }
                AgentName::Bundled(name, None) => {
                    Ok(AgentName::Bundled(name, self.kwarg("version")))
                }
                name => Ok(name),
            },
        }
    }

    pub(super) fn kwarg(&self, name: &str) -> Option<String> {
        self.kwargs.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone())
    }

    /// `model` is its model's id at the provider.
    pub(super) fn build(
        &self,
        name: &AgentName,
        cache: &Cache,
        model: &str,
    ) -> Result<ExtendedAgent, EvalError> {
        let mut agent = ExtendedAgent::new(self.build_plain(name, cache, model)?);
        agent.mounts =
            self.mounts.iter().map(|given| mounts::parse(given)).collect::<Result<_, _>>()?;
        (agent.variables, agent.state) =
            (self.variables.iter().cloned().collect(), self.state.clone());
        let all = agent.needs().mounts;
        let (own, added) = all.split_at(all.len() - agent.mounts.len());
        let overlaps = |one: &str, other: &str| std::path::Path::new(one).starts_with(other);
        let hides = |added: &&trapline_core::Mount| {
            own.iter().any(|own| {
                overlaps(&own.target, &added.target) || overlaps(&added.target, &own.target)
            })
        };
        if let Some(mount) = added.iter().find(hides) {
            return Err(EvalError::Invalid(format!(
                "--mount: {name} itself is at {}; add :/opt/NAME to put yours elsewhere",
                mount.target
            )));
        }
        Ok(agent)
    }

    fn build_plain(
        &self,
        name: &AgentName,
        cache: &Cache,
        model: &str,
    ) -> Result<Arc<dyn Agent>, EvalError> {
        let refuse_variables = |is_own: &dyn Fn(&str) -> bool| match self
            .variables
            .iter()
            .find(|(name, _)| is_own(name))
        {
            Some((variable, _)) => Err(EvalError::Invalid(format!(
                "--agent-env {variable} cannot be honoured: the run decides it for {name}"
            ))),
            None => Ok(()),
        };
        if let Some(file) = name.file()? {
            refuse_variables(&|variable| file.owns_variable(variable))?;
            let agent = cache.file_agent(&file, name.version(), &String::from(name.clone()))?;
            let agent = agent
                .reasoning_effort(self.reasoning_effort.clone())
                .permissions(self.permissions)?;
            return Ok(Arc::new(
                self.config.iter().try_fold(agent, |agent, path| agent.config(path))?,
            ));
        }
        if let AgentName::Installed(program, version) = name {
            refuse_variables(&|variable| program.owns_variable(variable))?;
            if let Some((effort, known)) = self.reasoning_effort.as_deref().zip(program.efforts())
                && !known.contains(&effort)
            {
                return Err(EvalError::Invalid(format!(
                    "{name} would ignore the effort `{effort}`; choose one of {}",
                    known.join(", ")
                )));
            }
            let agent = cache.agent(*program, version.as_deref())?;
            let agent =
                agent.reasoning_effort(self.reasoning_effort.clone()).permissions(self.permissions);
            return Ok(Arc::new(
                self.config.iter().try_fold(agent, |agent, path| agent.config(path, model))?,
            ));
        }
        if self.permissions != Permissions::Bypass || self.config.is_some() {
            return Err(EvalError::Invalid(format!(
                "{name} has no permission checks or settings that trapline can set; drop --permissions and --agent-config, or describe the agent in a file"
            )));
        }
        Ok(match name {
            AgentName::Builtin => Arc::new(BuiltinAgent),
            AgentName::Control(kind) => Arc::new(ControlAgent::new(*kind)),
            _ => {
                let agent = CommandAgent::new(self.command.clone().unwrap_or_default());
                Arc::new(
                    self.variables
                        .iter()
                        .fold(agent, |agent, (name, value)| agent.env(name, value)),
                )
            }
        })
    }

    /// A digest of each mount, by its path in the sandbox, and of the user's agent file with its
    /// folder. An installed program has its version instead.
    pub(super) fn mount_digests(&self) -> BTreeMap<String, String> {
        let mounts = self.mounts.iter().flat_map(|given| mounts::parse(given));
        let own = self.name.iter().filter(|name| matches!(name, AgentName::File(_)));
        let own = own.filter_map(|name| name.file().ok()?).flat_map(|file| {
            let folder =
                file.folder().map(|folder| ("agent folder".into(), mounts::content_digest(folder)));
            [("agent file".into(), file.digest().into())].into_iter().chain(folder)
        });
        mounts
            .map(|mount| (mount.target, mounts::content_digest(&mount.source)))
            .chain(own)
            .collect()
    }
}
