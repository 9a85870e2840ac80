//! The real agent programs, run from a read-only installation.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Mount, Needs, Permissions, Protocol, Step,
    async_trait,
};

use super::adapter::{Adapter, COMPILE_CACHE, Choices, PACKAGES, PROGRAMS, STATE, Turn, in_state};
use super::config::AgentConfig;
use super::conversation::Conversation;
use super::document::SettingsError;
use super::failure::ending;
use super::memory::Memory;
use super::setup::{Script, model_of};
use super::shell::run_logged;
use super::{claude_code, codex, openclaw};
use crate::platform::Platform;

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

    /// The only words that it takes for an effort, if it would ignore others.
    pub fn efforts(self) -> Option<&'static [&'static str]> {
        self.adapter().efforts
    }

    /// Whether trapline sets this variable for it, so that a user cannot.
    pub fn owns_variable(self, name: &str) -> bool {
        self.adapter().own_variables.iter().any(|start| name.starts_with(start))
    }
}

/// One installed version of a [`Program`], from [`Cache::agent`](crate::Cache::agent).
#[derive(Debug, Clone)]
pub struct InstalledAgent {
    program: Program,
    version: String,
    folder: PathBuf,
    platform: Platform,
    choices: Choices,
    /// Where Node.js keeps compiled code in the sandbox.
    pub(crate) compile_cache: Option<String>,
}

impl InstalledAgent {
    pub(crate) fn new(
        program: Program,
        version: String,
        folder: PathBuf,
        platform: Platform,
    ) -> Self {
        let compile_cache =
            folder.join(COMPILE_CACHE).is_dir().then(|| format!("{PROGRAMS}/{COMPILE_CACHE}"));
        Self { program, version, folder, platform, choices: Choices::default(), compile_cache }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Sets how hard the model is to think, in the program's own words (`low`, `high`).
    pub fn reasoning_effort(mut self, effort: Option<String>) -> Self {
        self.choices.reasoning_effort = effort;
        self
    }

    /// Sets the mode of its own permission checks.
    pub fn permissions(mut self, permissions: Permissions) -> Self {
        self.choices.permissions = permissions;
        self
    }

    /// Gives it a team's own settings: its settings file, or the folder with that and its hooks.
    ///
    /// Set the effort and the permissions first. `model` is the model's id at its provider.
    ///
    /// # Errors
    /// They cannot be read, or a setting contradicts the run.
    pub fn config(mut self, path: &Path, model: &str) -> Result<Self, SettingsError> {
        let adapter = self.program.adapter();
        let mut config = AgentConfig::load(path, adapter.settings_files, Some(adapter.syntax))?;
        config.check(&(adapter.fixed)(&self.choices, model))?;
        config.relocate(adapter.settings_folder)?;
        // The adapter writes them as one.
        config.files.retain(|name, _| !adapter.settings_files.contains(&name.as_str()));
        self.choices.config = Some(config);
        Ok(self)
    }

    fn turn<'a>(
        &'a self,
        assignment: &'a Assignment<'a>,
        session: usize,
        is_first: bool,
    ) -> Result<Turn<'a>, AgentError> {
        Ok(Turn {
            assignment,
            model: model_of(assignment)?,
            platform: self.platform,
            choices: &self.choices,
            compile_cache: self.compile_cache.as_deref(),
            session,
            is_first,
        })
    }
}

#[async_trait]
impl Agent for InstalledAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new(self.program.name());
        (info.version, info.permissions) =
            (Some(self.version.clone()), Some(self.choices.permissions));
        info.config = self.choices.config.as_ref().map(|config| config.digest.clone());
        info
    }

    fn needs(&self) -> Needs {
        let adapter = self.program.adapter();
        let mut needs = Needs::default();
        needs.protocols = adapter.protocols.to_vec();
        needs.mounts = vec![Mount::new(self.folder.join("node_modules"), PACKAGES)];
        let cache = Some(self.folder.join(COMPILE_CACHE)).filter(|folder| folder.is_dir());
        needs
            .mounts
            .extend(cache.map(|folder| Mount::new(folder, format!("{PROGRAMS}/{COMPILE_CACHE}"))));
        needs.state = adapter.own_files.iter().copied().map(in_state).collect();
        (needs.lists_skills, needs.any_model) = (true, true);
        (needs.starts_sessions, needs.uses_mcp) = (true, true);
        needs.startup = Some(Duration::from_secs(adapter.startup_seconds));
        (needs.memory_mb, needs.cores) = (adapter.memory_mb, adapter.cores);
        (adapter.needs)(&self.choices, &mut needs);
        needs
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        let mut script = Script::default();
        script.make_folder(STATE);
        if let Some(config) = &self.choices.config {
            script.place(assignment, &config.placed_in(STATE)).await?;
        }
        let (adapter, turn) = (self.program.adapter(), self.turn(assignment, 1, true)?);
        (adapter.set_up)(&turn, &mut script);
        (adapter.link_skills)(&turn, &mut script);
        (adapter.memory)(&turn).iter().for_each(|path| script.copy_memory(path));
        script.run(assignment).await.map(|()| true)
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let (adapter, recorder) = (self.program.adapter(), &assignment.recorder);
        recorder.show_tools();
        let keep = |line: &[u8]| (adapter.keep_event)(&serde_json::from_slice(line).ok()?);
        let copies = (adapter.memory)(&self.turn(assignment, 1, true)?);
        let mut memory = Memory::new(assignment, copies).await?;
        for message in Conversation::new(assignment) {
            let (prompt, turn) =
                (message.text, self.turn(assignment, message.session, message.turn == 1)?);
            if message.is_new_session() {
                memory.reload(assignment).await?;
                let mut script = Script::default();
                (adapter.link_skills)(&turn, &mut script);
                script.run(assignment).await?;
            }
            recorder.record(Step::Prompt { text: prompt.into() });
            let command = (adapter.command)(&turn);
            let mut annotated = Ok(());
            let record = |events: &[Value]| {
                annotated = recorder
                    .edit(|transcript| (adapter.annotate)(&self.choices, events, transcript));
            };
            let output = run_logged(assignment, command, prompt.as_bytes(), keep, record).await?;
            annotated.and(ending(&output))?;
        }
        Ok(())
    }
}
