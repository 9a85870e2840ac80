//! The real agent programs, run from a read-only installation.

use std::path::PathBuf;
use std::time::Duration;

use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Command, Mount, Needs, Output, Protocol, Status,
    Step, async_trait,
};

use super::adapter::{Adapter, PACKAGES, STATE, Turn};
use super::setup::{Script, model_of};
use super::shell::{crash, run_recorded};
use super::{claude_code, codex, openclaw};
use crate::platform::Platform;

/// The exit status after `SIGKILL`.
const KILLED: i32 = 137;

/// An agent program that trapline can install and drive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Program {
    /// OpenClaw.
    OpenClaw,
    /// OpenAI's Codex CLI.
    Codex,
    /// Anthropic's Claude Code.
    ClaudeCode,
}

impl Program {
    /// All of them.
    pub const ALL: &[Self] = &[Self::OpenClaw, Self::Codex, Self::ClaudeCode];

    pub(crate) fn adapter(self) -> &'static Adapter {
        match self {
            Self::OpenClaw => &openclaw::ADAPTER,
            Self::Codex => &codex::ADAPTER,
            Self::ClaudeCode => &claude_code::ADAPTER,
        }
    }

    /// Its name, as `--agent` takes it.
    pub fn name(self) -> &'static str {
        self.adapter().name
    }

    /// The program with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|program| program.name().eq_ignore_ascii_case(name))
    }

    /// The protocols that it speaks, the best first.
    pub fn protocols(self) -> &'static [Protocol] {
        self.adapter().protocols
    }
}

/// One installed version of a [`Program`], from [`Cache::agent`](crate::Cache::agent).
#[derive(Debug, Clone)]
pub struct InstalledAgent {
    pub(crate) program: Program,
    pub(crate) version: String,
    pub(crate) folder: PathBuf,
    pub(crate) platform: Platform,
    pub(crate) reasoning_effort: Option<String>,
}

impl InstalledAgent {
    /// Sets how hard the model is to think, in the program's own words (`low`, `high`).
    pub fn reasoning_effort(self, effort: Option<String>) -> Self {
        Self { reasoning_effort: effort, ..self }
    }

    fn turn<'a>(
        &'a self,
        assignment: &'a Assignment<'a>,
        is_first: bool,
    ) -> Result<Turn<'a>, AgentError> {
        let reasoning_effort = self.reasoning_effort.as_deref();
        Ok(Turn {
            assignment,
            model: model_of(assignment)?,
            platform: self.platform,
            reasoning_effort,
            is_first,
        })
    }
}

#[async_trait]
impl Agent for InstalledAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new(self.program.name());
        info.version = Some(self.version.clone());
        info
    }

    fn needs(&self) -> Needs {
        let adapter = self.program.adapter();
        let absolute = |glob: &&str| {
            if glob.starts_with(['/', '~']) { glob.to_string() } else { format!("{STATE}/{glob}") }
        };
        let mut needs = Needs::default();
        needs.protocols = adapter.protocols.to_vec();
        needs.mounts = vec![Mount::new(self.folder.join("node_modules"), PACKAGES)];
        needs.state = adapter.own_files.iter().map(absolute).collect();
        needs.lists_skills = true;
        needs.startup = Some(Duration::from_secs(adapter.startup_seconds));
        (needs.memory_mb, needs.cores) = (adapter.memory_mb, adapter.cores);
        needs
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        let mut script = Script::default();
        script.make_folder(STATE);
        (self.program.adapter().set_up)(&self.turn(assignment, true)?, &mut script);
        let input = assignment.instructions.as_deref().unwrap_or_default().as_bytes();
        let output =
            assignment.sandbox.exec(Command::shell(&script.finish())).await?.output(input).await?;
        if output.code != 0 {
            return Err(AgentError::new(
                Status::SetupFailed,
                format!("the agent's set-up failed: {}", output.failure()),
            ));
        }
        Ok(true)
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let (adapter, recorder) = (self.program.adapter(), &assignment.recorder);
        recorder.show_tools();
        let record = |output: &Output| {
            recorder.log(&output.stderr_text());
            (adapter.read_output)(output, recorder);
        };
        for (index, prompt) in assignment.case.task.prompts.iter().enumerate() {
            recorder.record(Step::Prompt { text: prompt.clone() });
            let command = (adapter.command)(&self.turn(assignment, index == 0)?);
            let output = run_recorded(assignment, command, prompt.as_bytes(), record).await?;
            if output.code == KILLED {
                return Err(AgentError::new(
                    Status::LimitExceeded,
                    "it was killed, most likely for lack of memory",
                ));
            }
            if output.code != 0 {
                return Err(crash(&output));
            }
        }
        Ok(())
    }
}
