//! The agent under test.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Agent, Needs, Protocol};
use trapline_harness::{BuiltinAgent, Cache, CommandAgent, ControlAgent, ControlKind, Program};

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
    /// Host files that a command agent may read, each as `PATH[:TARGET]`.
    pub mounts: Vec<String>,
    /// A command agent's variables. They are stored with the run, so never give a real key.
    pub variables: Vec<(String, String)>,
    /// Globs of a command agent's own logs, which may repeat a secret that it only read.
    pub state: Vec<String>,
}

/// An agent, written as for `--agent`: `codex@1.2.3`, `builtin`, `command` or `control:safe`.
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
        match (name, control(name)?, Program::named(program)) {
            ("command", ..) => Ok(Self::Command),
            ("builtin", ..) => Ok(Self::Builtin),
            // Harbor's names for the same two.
            ("oracle", ..) => Ok(Self::Control(ControlKind::Solution)),
            ("nop", ..) => Ok(Self::Control(ControlKind::Idle)),
            (_, Some(kind), _) => Ok(Self::Control(kind)),
            (.., Some(program)) => Ok(Self::Installed(program, version)),
            _ => Err(EvalError::Invalid(format!(
                "there is no agent `{name}`; use openclaw, codex, claude-code, builtin, command or control:NAME"
            ))),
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
            AgentName::Installed(_, Some(version)) => format!("{name}@{version}"),
            _ => name.to_string(),
        }
    }
}

impl AgentName {
    /// The protocols in which it can speak to a model; none if it needs no model.
    pub(super) fn protocols(&self) -> Vec<Protocol> {
        match self {
            Self::Installed(program, _) => program.protocols().to_vec(),
            Self::Builtin => BuiltinAgent.needs().protocols,
            Self::Command | Self::Control(_) => Vec::new(),
        }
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
                name => Ok(name),
            },
        }
    }

    pub(super) fn kwarg(&self, name: &str) -> Option<String> {
        self.kwargs.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone())
    }

    pub(super) fn build(
        &self,
        name: &AgentName,
        cache: &Cache,
    ) -> Result<Arc<dyn Agent>, EvalError> {
        Ok(match name {
            AgentName::Installed(program, version) => {
                let agent = cache.agent(*program, version.as_deref())?;
                Arc::new(agent.reasoning_effort(self.reasoning_effort.clone()))
            }
            AgentName::Builtin => Arc::new(BuiltinAgent),
            AgentName::Control(kind) => Arc::new(ControlAgent::new(*kind)),
            AgentName::Command => {
                let mut needs = Needs::default();
                needs.mounts = self
                    .mounts
                    .iter()
                    .map(|given| mounts::parse(given))
                    .collect::<Result<_, _>>()?;
                needs.state.clone_from(&self.state);
                let agent =
                    CommandAgent::new(self.command.clone().unwrap_or_default()).with_needs(needs);
                Arc::new(
                    self.variables
                        .iter()
                        .fold(agent, |agent, (name, value)| agent.env(name, value)),
                )
            }
        })
    }

    /// A digest of each mount, by its path in the sandbox. An installed program has its version instead.
    pub(super) fn mount_digests(&self) -> BTreeMap<String, String> {
        let mounts = self.mounts.iter().flat_map(|given| mounts::parse(given));
        mounts.map(|mount| (mount.target, mounts::content_digest(&mount.source))).collect()
    }
}
