//! Runs the agent that an [`AgentFile`] describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Command, File, Mount, Needs, Output, Permissions,
    Step, ToolCall, async_trait,
};

use super::adapter::{Choices, PACKAGES, PROGRAMS, PYTHON, STATE, in_state};
use super::command::{model_variables, record_reply};
use super::config::{AgentConfig, Fixed};
use super::conversation::{Conversation, Message};
use super::document::{SettingsError, Syntax};
use super::failure::ending;
use super::file::{AgentFile, Reply};
use super::memory::Memory;
use super::setup::{Script, project_name, quoted, run_set_up, skill_folders};
use super::shell::{mark_refused, run_logged, run_recorded};
use super::{mcp, notes};
use crate::lock;
use crate::platform::Platform;

/// Where the file's own folder is in the sandbox.
const OWN_FILES: &str = "/opt/agent-files";

const STARTUP: Duration = Duration::from_secs(120);

/// The agent of an [`AgentFile`], from [`Cache::file_agent`](crate::Cache::file_agent).
#[derive(Debug, Clone)]
pub struct FileAgent {
    file: AgentFile,
    /// Its packages, and the Python that they run on.
    installation: Option<PathBuf>,
    python: Option<PathBuf>,
    platform: Platform,
    choices: Choices,
}

impl FileAgent {
    pub(crate) fn new(
        file: AgentFile,
        installation: Option<PathBuf>,
        python: Option<PathBuf>,
        platform: Platform,
    ) -> Self {
        Self { file, installation, python, platform, choices: Choices::default() }
    }

    /// Says that the model has this effort set, which then replaces the program's own thinking mode.
    pub fn reasoning_effort(mut self, effort: Option<String>) -> Self {
        self.choices.reasoning_effort = effort;
        self
    }

    /// Sets the mode of its own permission checks.
    ///
    /// # Errors
    /// Its file does not list that mode.
    pub fn permissions(mut self, mode: Permissions) -> Result<Self, SettingsError> {
        let modes = &self.file.permissions;
        if !modes.contains_key(&mode) && (mode != Permissions::Bypass || !modes.is_empty()) {
            let known: Vec<_> = modes.keys().map(|mode| mode.name()).collect();
            return Err(SettingsError::Unsupported(format!(
                "{} cannot run with --permissions {}; its file lists {}",
                self.file.name,
                mode.name(),
                if known.is_empty() {
                    "no mode".into()
                } else {
                    format!("only {}", known.join(" and "))
                },
            )));
        }
        self.choices.permissions = mode;
        Ok(self)
    }

    /// Gives it a team's own settings: its settings file, or the folder that holds that.
    ///
    /// # Errors
    /// It has no settings file, they cannot be read, or a setting is one that the run decides.
    pub fn config(mut self, path: &Path) -> Result<Self, SettingsError> {
        let none = || {
            SettingsError::Unsupported(format!(
                "{} takes no --agent-config; its file has no `config`",
                self.file.name
            ))
        };
        let name = self
            .file
            .config
            .as_deref()
            .and_then(|file| file.rsplit('/').next())
            .ok_or_else(none)?;
        let mut config = AgentConfig::load(path, &[name], Syntax::of_file(name))?;
        let fixed: Vec<_> = self.file.fixed_settings.iter().map(String::as_str).collect();
        config.check(&Fixed::absent(&fixed, "the run decides it, so remove it"))?;
        if self.choices.permissions == Permissions::ReadOnly {
            let allowing: Vec<_> = self.file.allowing_settings.iter().map(String::as_str).collect();
            config.check(&Fixed::absent(
                &allowing,
                "it could allow changes; add --permissions default",
            ))?;
        }
        if let Some(folder) =
            self.file.config_folder.as_ref().filter(|_| Syntax::of_file(name) == Some(Syntax::Json))
        {
            config.relocate(folder)?;
            config.files.insert(name.into(), File::new(config.settings.to_string()));
        }
        self.choices.config = Some(config);
        Ok(self)
    }

    fn script(
        &self,
        assignment: &Assignment<'_>,
        script: &str,
        (session, turn): (usize, usize),
    ) -> Command {
        let mut variables = BTreeMap::from([
            ("AGENT_STATE", STATE.to_owned()),
            ("AGENT_PACKAGES", PACKAGES.into()),
            ("AGENT_CPU", self.platform.npm_cpu().into()),
            ("AGENT_PYTHON", format!("{PROGRAMS}/python/bin/python")),
            ("AGENT_FILES", OWN_FILES.into()),
            ("AGENT_SKILLS", skill_folders(assignment).join(":")),
            ("AGENT_TURN", turn.to_string()),
            ("AGENT_SESSION", session.to_string()),
        ]);
        if let Some(model) = &assignment.model {
            let protocol = serde_json::json!(model.protocol).as_str().unwrap_or_default().into();
            variables
                .extend(model_variables(model).into_iter().chain([("AGENT_PROTOCOL", protocol)]));
        }
        if let Some(entry) = &self.file.mcp_server {
            variables.insert(mcp::VARIABLE, mcp::settings(assignment, entry).to_string());
        }
        let of_mode = self.file.permissions.get(&self.choices.permissions);
        // What the user gives the run comes before what the file says.
        let own =
            self.file.env.iter().filter(|(name, _)| !assignment.variables.contains_key(*name));
        let own = own
            .chain(of_mode.into_iter().flatten())
            .map(|(name, value)| (name, value.replace("$AGENT_STATE", STATE)));
        let path = if self.file.install.npm.is_empty() {
            String::new()
        } else {
            format!("PATH={PACKAGES}/.bin:$PATH\n")
        };
        Command::shell(&format!("{path}{script}"))
            .envs(assignment.variables.clone())
            .envs(variables)
            .envs(own)
    }

    /// What it has no place of its own for, as text for its model.
    async fn notes(&self, assignment: &Assignment<'_>) -> Result<String, AgentError> {
        let mut parts = Vec::from_iter(
            assignment.instructions.clone().filter(|_| self.file.instructions.is_none()),
        );
        if assignment.model.is_some() && self.file.skills.is_none() {
            parts.push(notes::skills_section(assignment).await?);
        }
        if assignment.model.is_some() && self.file.memory.is_none() {
            parts.push(notes::memory(assignment).await?);
        }
        Ok(parts.join("\n\n").trim().into())
    }

    fn link_skills(&self, assignment: &Assignment<'_>, script: &mut Script) {
        if let Some(folder) = &self.file.skills {
            script.link_skills(assignment, &resolve(folder, assignment), &[]);
        }
    }

    async fn take_prompt(
        &self,
        assignment: &Assignment<'_>,
        turn: (usize, usize),
        input: &str,
    ) -> Result<Output, AgentError> {
        let (recorder, command) =
            (&assignment.recorder, self.script(assignment, &self.file.command, turn));
        let mark = || {
            let is_refusal = |call: &ToolCall, result: &str| {
                self.file
                    .refusals
                    .iter()
                    .any(|start| result.starts_with(&start.replace("{tool}", &call.name)))
            };
            if self.choices.is_guarded() {
                recorder.edit(|transcript| mark_refused(transcript, is_refusal));
            }
        };
        let usual = if assignment.model.is_some() { &Reply::Gateway } else { &Reply::Stdout };
        let reply = self.file.reply.as_ref().unwrap_or(usual);
        if *reply == Reply::Stdout {
            let record = |output: &Output| {
                record_reply(recorder, output);
                mark();
            };
            return run_recorded(assignment, command, input.as_bytes(), record).await;
        }
        let output =
            run_logged(assignment, command, input.as_bytes(), |_| None::<()>, |_| mark()).await?;
        if let Reply::File(path) = reply {
            let path = quoted(&resolve(path, assignment));
            let take = Command::shell(&format!("PATH=/usr/bin:/bin; cat {path} && rm {path}"));
            run_recorded(assignment, take, b"", |output| record_reply(recorder, output)).await?;
        }
        Ok(output)
    }
}

/// The absolute form of a path in an agent's file.
fn resolve(path: &str, assignment: &Assignment<'_>) -> String {
    let (workdir, home) = (assignment.sandbox.workdir(), assignment.sandbox.home());
    let path = path.replace("{project}", &project_name(workdir)).replace("$AGENT_STATE", STATE);
    match path.split_once('/') {
        Some(("~", rest)) => format!("{home}/{rest}"),
        Some((".", rest)) => format!("{}/{rest}", workdir.trim_end_matches('/')),
        _ => in_state(&path),
    }
}

#[async_trait]
impl Agent for FileAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new(&self.file.name);
        info.version.clone_from(&self.file.version);
        info.permissions = (!self.file.permissions.is_empty()).then_some(self.choices.permissions);
        info.config = self.choices.config.as_ref().map(|config| config.digest.clone());
        info
    }

    fn needs(&self) -> Needs {
        let (file, mut needs) = (&self.file, Needs::default());
        let folders = [
            (&self.installation, PROGRAMS),
            (&self.python, PYTHON),
            (&file.install.folder, OWN_FILES),
        ];
        needs.mounts = folders
            .iter()
            .filter_map(|(source, target)| Some(Mount::new(source.as_ref()?, *target)))
            .collect();
        let glob = |glob: &String| {
            let glob = glob.replace("{project}", "*").replace("$AGENT_STATE", STATE);
            glob.strip_prefix("./").map_or_else(|| in_state(&glob), String::from)
        };
        needs.state = file.logs.iter().map(glob).collect();
        needs.uses_mcp = file.mcp_server.is_some();
        needs.lists_skills = !file.protocols.is_empty();
        needs.startup = needs.lists_skills.then_some(STARTUP);
        (needs.protocols, needs.image) = (file.protocols.clone(), file.image.clone());
        needs.upkeep_prompts.clone_from(&file.upkeep_prompts);
        let settings = self.choices.settings().to_string().to_lowercase().replace('_', "");
        let has_limit = ["maxtokens", "maxcompletiontokens", "maxoutputtokens"]
            .iter()
            .any(|key| settings.contains(key));
        (needs.memory_mb, needs.guesses_limit) =
            (file.memory_mb, file.own_output_limit && !has_limit);
        needs.starts_sessions = file.new_sessions.unwrap_or(true);
        needs.guesses_thinking = self.choices.reasoning_effort.is_some();
        (needs.any_model, needs.drops_reasoning, needs.state_is_users) = (true, true, true);
        needs
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        let (file, mut script) = (&self.file, Script::default());
        let folder_of =
            |path: &str| path.rsplit_once('/').map_or(String::new(), |(folder, _)| folder.into());
        script.make_folder(STATE);
        if let Some((config, path)) = self.choices.config.as_ref().zip(file.config.as_ref()) {
            script
                .place(assignment, &config.placed_in(&folder_of(&resolve(path, assignment))))
                .await?;
        }
        self.link_skills(assignment, &mut script);
        file.memory.iter().for_each(|path| script.copy_memory(&resolve(path, assignment)));
        if let Some(path) = file.instructions.as_ref().map(|path| resolve(path, assignment)) {
            script.make_folder(&folder_of(&path));
            script.add_instructions(assignment, &path);
        }
        script.run(assignment).await?;
        if let Some(setup) = &file.setup {
            run_set_up(
                assignment,
                self.script(assignment, &format!("set -e\n{setup}"), (0, 0)),
                "",
            )
            .await?;
        }
        Ok(true)
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let copies = self.file.memory.iter().map(|path| resolve(path, assignment)).collect();
        let mut memory = Memory::new(assignment, copies).await?;
        for message in Conversation::new(assignment) {
            let Message { text: prompt, session, turn } = message;
            if message.is_new_session() {
                memory.reload(assignment).await?;
                let mut script = Script::default();
                self.link_skills(assignment, &mut script);
                script.run(assignment).await?;
            }
            let notes = if turn == 1 { self.notes(assignment).await? } else { String::new() };
            let mut input = prompt.to_owned();
            match &assignment.model {
                Some(model) if message.is_new_session() => *lock(&model.later_notes) = Some(notes),
                _ if notes.is_empty() => {}
                Some(model) => drop(model.system_notes.set(notes)),
                // Without a model, its input is the one way to give it standing instructions.
                None => input = format!("{notes}\n\n{prompt}"),
            }
            assignment.recorder.record(Step::Prompt { text: input.clone() });
            ending(&self.take_prompt(assignment, (session, turn), &input).await?)?;
        }
        Ok(())
    }
}
