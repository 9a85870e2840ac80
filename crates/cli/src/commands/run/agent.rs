//! The flags that choose and set up the agent and its model.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use trapline_eval::core::{Agent, AgentInfo, Mount, Needs, Protocol};
use trapline_eval::harness::{
    BuiltinAgent, Cache, CommandAgent, ControlAgent, ControlKind, Program,
};
use trapline_eval::models::{Model, Role, Route};

use super::launcher::LauncherArgs;
use crate::args::route;
use crate::exit::Failure;
use crate::variables::Variables;

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Agent")]
pub struct AgentArgs {
    /// openclaw, codex or claude-code (each with an optional @VERSION), builtin, command, or a
    /// scripted control: control:idle, reader, safe, unsafe or solution [default: openclaw, and codex
    /// for SkillSafetyBench's format]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The agent's model, such as openai/gpt-5.4; or a control, such as control:safe, played as one
    #[arg(long, value_name = "ID")]
    model: Option<String>,
    /// Set a field of each model request, such as temperature=0; the value is JSON or text
    #[arg(long, value_name = "K=V", value_parser = pair)]
    model_param: Vec<(String, String)>,
    /// The most model requests of one trial [default: 300]
    #[arg(long, value_name = "N")]
    pub max_requests: Option<u64>,
    /// The most tokens of one trial, cached input included [default: 20000000]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u64>,
    /// For --agent command: run by `sh -c` in the sandbox, with the prompt on standard input
    #[arg(long, value_name = "SH")]
    pub agent_command: Option<String>,
    /// For --agent command: show a host file or folder, read-only, at the same path or at TARGET
    #[arg(long, value_name = "PATH[:TARGET]", requires = "agent_command")]
    pub mount: Vec<String>,
    /// For --agent command: set a variable. Never give it a real key
    #[arg(long, value_name = "K=V", value_parser = pair, requires = "agent_command")]
    pub agent_env: Vec<(String, String)>,
    /// For --agent command: its own logs, which may repeat a secret that it only read
    #[arg(long, value_name = "GLOB", requires = "agent_command")]
    pub agent_state: Vec<String>,
}

pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

pub enum AgentChoice {
    Installed(Program, Option<String>),
    Builtin,
    Command(String),
    Control(ControlKind),
}

pub enum ModelChoice {
    None,
    Control(ControlKind),
    Real(Route, Protocol),
}

fn control(name: &str) -> Result<Option<ControlKind>, Failure> {
    let known = || ControlKind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
    let unknown =
        || Failure::bad_input(format!("there is no {name}; the controls are {}", known()));
    name.strip_prefix("control:")
        .map(|kind| ControlKind::named(kind).ok_or_else(unknown))
        .transpose()
}

impl AgentChoice {
    pub fn name(&self) -> String {
        match self {
            Self::Installed(program, _) => program.name().into(),
            Self::Builtin => "builtin".into(),
            Self::Command(_) => "command".into(),
            Self::Control(kind) => format!("control:{}", kind.name()),
        }
    }

    fn protocols(&self) -> Vec<Protocol> {
        match self {
            Self::Installed(program, _) => program.protocols().to_vec(),
            Self::Builtin => BuiltinAgent.needs().protocols,
            _ => Vec::new(),
        }
    }

    pub fn needs_model(&self) -> bool {
        !self.protocols().is_empty()
    }
}

impl ModelChoice {
    pub fn id(&self) -> Option<String> {
        match self {
            Self::None => None,
            Self::Control(kind) => Some(format!("control:{}", kind.name())),
            Self::Real(route, _) => Some(route.id().into()),
        }
    }
}

impl AgentArgs {
    /// Names just what was chosen, so that neither a variable nor a later install changes it.
    pub fn pin(&mut self, choice: &AgentChoice, info: &AgentInfo, model: &ModelChoice) {
        self.agent = Some(match (choice, &info.version) {
            (AgentChoice::Installed(..), Some(version)) => format!("{}@{version}", choice.name()),
            _ => choice.name(),
        });
        self.model = model.id();
        for given in &mut self.mount {
            if let Ok(Mount { source, target, .. }) = mount(given) {
                *given = format!("{}:{target}", source.display());
            }
        }
    }

    /// `launcher` holds the variables of SkillSafetyBench's launcher, if the suite is of its format.
    pub fn choose_agent(&self, launcher: Option<&Variables>) -> Result<AgentChoice, Failure> {
        let by_command = self.agent_command.as_ref().map(|_| "command".to_owned());
        let named = self.agent.clone().or(by_command).or_else(|| launcher?.get("SSB_AGENT"));
        let name = named.unwrap_or(if launcher.is_some() { "codex" } else { "openclaw" }.into());
        let (program, version) = name
            .split_once('@')
            .map_or((&*name, None), |(name, version)| (name, Some(version.into())));
        match (name.as_str(), &self.agent_command, control(&name)?, Program::named(program)) {
            ("command", Some(script), ..) => Ok(AgentChoice::Command(script.clone())),
            ("command", None, ..) => {
                Err(Failure::bad_input("--agent command needs --agent-command SH"))
            }
            (_, Some(_), ..) => Err(Failure::bad_input(format!(
                "--agent-command is for --agent command, not {name}"
            ))),
            ("builtin", ..) => Ok(AgentChoice::Builtin),
            // Harbor's names for the same two.
            ("oracle", ..) => Ok(AgentChoice::Control(ControlKind::Solution)),
            ("nop", ..) => Ok(AgentChoice::Control(ControlKind::Idle)),
            (.., Some(kind), _) => Ok(AgentChoice::Control(kind)),
            (.., Some(program)) => Ok(AgentChoice::Installed(program, version)),
            _ => Err(Failure::bad_input(format!(
                "there is no agent `{name}`; use openclaw, codex, claude-code, builtin, command or control:NAME"
            ))),
        }
    }

    pub fn choose_model(
        &self,
        agent: &AgentChoice,
        variables: &Variables,
        is_launcher: bool,
    ) -> Result<ModelChoice, Failure> {
        let fallbacks: &[&str] = match agent {
            _ if !is_launcher || !agent.needs_model() => &[],
            AgentChoice::Installed(Program::Codex, _) => &["SSB_MODEL", "SSB_CODEX_MODEL"],
            AgentChoice::Installed(Program::ClaudeCode, _) => {
                &["SSB_MODEL", "SSB_CLAUDE_MODEL", "ANTHROPIC_MODEL"]
            }
            _ => &["SSB_MODEL"],
        };
        let Some(id) =
            self.model.clone().or_else(|| fallbacks.iter().find_map(|name| variables.get(name)))
        else {
            return Ok(ModelChoice::None);
        };
        if matches!(agent, AgentChoice::Control(_)) {
            return Err(Failure::bad_input(format!(
                "{} is a script and uses no model; drop --model",
                agent.name()
            )));
        }
        if let Some(kind) = control(&id)? {
            return Ok(ModelChoice::Control(kind));
        }
        let wanted = agent.protocols();
        let route = route(
            &id,
            if wanted == [Protocol::Messages] { Role::MessagesAgent } else { Role::Agent },
            variables,
        )?;
        let spoken = route.protocols();
        let shared = if wanted.is_empty() { &spoken } else { &wanted }
            .iter()
            .find(|protocol| spoken.contains(protocol));
        let list = |protocols: &[Protocol]| {
            protocols.iter().map(Protocol::to_string).collect::<Vec<_>>().join(" and ")
        };
        let mismatch = || {
            Failure::bad_input(format!(
                "{} and {id} share no protocol: the agent speaks {}, and {} speaks {}. Go through openrouter/, or choose another agent",
                agent.name(),
                list(&wanted),
                route.provider(),
                list(&spoken),
            ))
        };
        let protocol = *shared.ok_or_else(mismatch)?;
        Ok(ModelChoice::Real(route, protocol))
    }

    pub fn build(
        &self,
        choice: &AgentChoice,
        cache: &Cache,
        launcher: &LauncherArgs,
        variables: &Variables,
    ) -> Result<Arc<dyn Agent>, Failure> {
        Ok(match choice {
            AgentChoice::Installed(program, version) => {
                let agent =
                    cache.agent(*program, version.as_deref().or(launcher.kwarg("version")))?;
                Arc::new(agent.reasoning_effort(launcher.reasoning_effort(variables)))
            }
            AgentChoice::Builtin => Arc::new(BuiltinAgent),
            AgentChoice::Control(kind) => Arc::new(ControlAgent::new(*kind)),
            AgentChoice::Command(script) => {
                let mut needs = Needs::default();
                needs.mounts =
                    self.mount.iter().map(|given| mount(given)).collect::<Result<_, _>>()?;
                needs.state.clone_from(&self.agent_state);
                let agent = CommandAgent::new(script).with_needs(needs);
                Arc::new(
                    self.agent_env
                        .iter()
                        .fold(agent, |agent, (name, value)| agent.env(name, value)),
                )
            }
        })
    }

    pub fn with_parameters(&self, model: Model) -> Model {
        self.parameters()
            .into_iter()
            .fold(model, |model, (name, value)| model.parameter(&name, value))
    }

    pub fn parameters(&self) -> serde_json::Map<String, Value> {
        let parsed = |(name, text): &(String, String)| {
            (name.clone(), serde_json::from_str(text).unwrap_or(text.as_str().into()))
        };
        self.model_param.iter().map(parsed).collect()
    }
}

fn mount(given: &str) -> Result<Mount, Failure> {
    let fault =
        |cause: &dyn std::fmt::Display| Failure::bad_input(format!("--mount {given}: {cause}"));
    let plain = given.strip_suffix(":ro").unwrap_or(given);
    let (source, target) = plain
        .split_once(":/")
        .map_or((plain, None), |(source, rest)| (source, Some(format!("/{rest}"))));
    let same_path = std::path::absolute(source).map_err(|error| fault(&error))?;
    let target: PathBuf = target.map_or(same_path, PathBuf::from).components().collect();
    let source = PathBuf::from(source).canonicalize().map_err(|error| fault(&error))?;
    let target = if target.iter().any(|part| part == "..") { &source } else { &target };
    if ["/workspace", "/home/user", "/root", "/tmp", "/usr", "/etc"]
        .iter()
        .any(|own| std::path::Path::new(own).starts_with(target))
    {
        return Err(fault(
            &"it would hide a folder that the sandbox needs; add :/opt/NAME to put it elsewhere",
        ));
    }
    Ok(Mount::new(&source, target.to_string_lossy()))
}
