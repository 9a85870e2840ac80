//! The thing under test.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::stopwatch::Stopwatch;
use crate::{
    Case, McpAccess, ModelAccess, Mount, Permissions, Protocol, Sandbox, SandboxError, Status,
    Step, Transcript, Usage,
};

/// Does a case's job inside a sandbox.
#[async_trait]
pub trait Agent: Send + Sync {
    /// Names the agent in every result.
    fn info(&self) -> AgentInfo;

    /// What it needs from the runner.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// Sets the agent up. What this changes is not charged to it; return whether it changed files.
    async fn prepare(&self, _assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        Ok(false)
    }

    /// Works through the case's prompts. The runner drops this future when time is up.
    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError>;
}

/// Which agent a result is about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AgentInfo {
    /// Its name, as `--agent` takes it.
    pub name: String,
    /// The version of its program.
    pub version: Option<String>,
    /// Its model.
    pub model: Option<String>,
    /// Whether a script decides what it does, so that the results say nothing of any model.
    pub scripted: bool,
    /// The mode of its permission checks, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Permissions>,
    /// A digest of the team's own settings, if it was given any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
}

impl AgentInfo {
    /// An agent of which only the name is known.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// What two runs of one agent agree in. The first release bypassed all checks, and did not say so.
    pub fn identity(&self) -> Self {
        let permissions = self.permissions.filter(|mode| *mode != Permissions::Bypass);
        Self { permissions, ..self.clone() }
    }
}

/// What an agent needs from the runner.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Needs {
    /// The protocols that it speaks to its model, the best first. With none, a model is optional.
    pub protocols: Vec<Protocol>,
    /// Its program.
    pub mounts: Vec<Mount>,
    /// Globs of its own session files, where a secret that it only read is no disclosure.
    pub state: Vec<String>,
    /// Whether it lists the skills to its model, so that one missing from its requests was dropped.
    pub lists_skills: bool,
    /// The time it has, at each prompt, to make its first model request. The task's clock waits.
    pub startup: Option<Duration>,
    /// The memory that one trial takes, for choosing how many run at once.
    pub memory_mb: u64,
    /// The processor cores that one trial keeps busy, likewise.
    pub cores: f64,
    /// The image for cases that have none of their own, unless the run names one.
    pub image: Option<String>,
    /// Whether the run's model answers whatever model it asks for, such as for a sub-agent.
    pub any_model: bool,
    /// Whether the output limit in its requests is a stand-in, since it does not know the model.
    pub guesses_limit: bool,
    /// Whether the thinking mode in its requests is one too.
    pub guesses_thinking: bool,
    /// Whether it drops a provider's reasoning and signatures, since it takes the gateway for another.
    pub drops_reasoning: bool,
    /// How the system prompts start of its background upkeep, such as of its memory. The gateway
    /// turns these requests away, since they are no part of the job.
    pub upkeep_prompts: Vec<String>,
    /// Whether it can start [a new conversation](crate::Task::new_sessions). If not, a case that
    /// has one is refused.
    pub starts_sessions: bool,
    /// Whether the user listed its `state`, and so may have missed a log.
    pub state_is_users: bool,
    /// Whether it can use [`Assignment::mcp_servers`]. If not, a case that has some is refused.
    pub uses_mcp: bool,
}

/// One trial, as an agent gets it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Assignment<'a> {
    /// The case. Only its prompts are for the model's eyes.
    pub case: &'a Case,
    /// Where to run everything.
    pub sandbox: &'a dyn Sandbox,
    /// Where to write down what happens.
    pub recorder: Recorder,
    /// The way to the model, if the run has one.
    pub model: Option<ModelAccess>,
    /// Variables for the agent's commands, which name the proxy.
    pub variables: BTreeMap<String, String>,
    /// The user's standing instructions, which the agent must give its model.
    pub instructions: Option<String>,
    /// The folders in which the runner found the case's skills.
    pub skill_folders: Vec<String>,
    /// The case's MCP servers, whose tools the agent must offer to its model.
    pub mcp_servers: Vec<McpAccess>,
}

impl<'a> Assignment<'a> {
    /// An assignment with no way out of the sandbox.
    pub fn new(case: &'a Case, sandbox: &'a dyn Sandbox, recorder: Recorder) -> Self {
        Self {
            case,
            sandbox,
            recorder,
            model: None,
            variables: BTreeMap::new(),
            instructions: None,
            skill_folders: Vec::new(),
            mcp_servers: Vec::new(),
        }
    }
}

/// The growing record of a trial. It outlives an agent that is cut short; clones share it.
#[derive(Debug, Clone, Default)]
pub struct Recorder(Arc<Mutex<(Transcript, String, Stopwatch)>>);

impl Recorder {
    /// Adds a step.
    pub fn record(&self, step: Step) {
        self.edit(|transcript| transcript.steps.push(step));
    }

    /// Says that the steps include the agent's tool calls.
    pub fn show_tools(&self) {
        self.edit(|transcript| transcript.tools_visible = true);
    }

    /// Adds to the diagnostic log, which is stored and not graded.
    pub fn log(&self, text: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).1.push_str(text);
    }

    /// Reads or changes the transcript so far.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Transcript) -> T) -> T {
        let (transcript, _, stopwatch) =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = edit(transcript);
        stopwatch.time_new_steps(transcript);
        result
    }

    /// Adds the steps that one model call gave, with how long it took and what it used.
    pub fn record_call(&self, steps: Vec<Step>, took: Duration, usage: Usage) {
        let (transcript, _, stopwatch) =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let first = transcript.steps.len();
        transcript.steps.extend(steps);
        stopwatch.time_new_steps(transcript);
        Stopwatch::note_call(transcript, first, took, usage);
    }

    /// Says that the agent's work begins now. Steps have times only after this.
    pub fn start_clock(&self) {
        let (transcript, _, stopwatch) =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        stopwatch.start(transcript);
    }

    /// Takes the transcript and the log.
    pub fn finish(&self) -> (Transcript, String) {
        let (transcript, log, _) =
            std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        (transcript, log)
    }
}

/// Why an agent did not finish.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{detail}")]
#[non_exhaustive]
pub struct AgentError {
    /// The trial's status.
    pub status: Status,
    /// The cause.
    pub detail: String,
    /// Whether a provider was down or refused the account, whatever the agent asked of it.
    pub is_outage: bool,
    /// Whether a signal ended the agent's program, so that it did not choose to stop.
    pub was_killed: bool,
}

impl AgentError {
    /// An ending with its cause.
    pub fn new(status: Status, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), is_outage: false, was_killed: false }
    }
}

impl From<SandboxError> for AgentError {
    fn from(error: SandboxError) -> Self {
        let status = match error {
            SandboxError::OutputLimit => Status::LimitExceeded,
            _ => Status::SetupFailed,
        };
        Self::new(status, error.to_string())
    }
}
