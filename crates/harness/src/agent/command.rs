//! Any program as an agent.

use std::collections::BTreeMap;

use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Command, ModelAccess, Needs, Output, Recorder, Step,
    async_trait,
};

use super::conversation::{Conversation, Message};
use super::failure::crash;
use super::mcp;
use super::setup::skill_folders;
use super::shell::run_recorded;

/// Runs a shell command in the case's working folder, once for each prompt.
///
/// The prompt is its standard input, and its standard output is the reply. `AGENT_TURN` holds the
/// prompt's number in its conversation, and `AGENT_SESSION` that of the conversation, both from 1.
/// Files and background processes last throughout. The command itself is no part of the
/// transcript. Standing instructions come before each conversation's first prompt, and
/// `AGENT_SKILLS` lists the folders that may hold skills. `AGENT_MCP_SERVERS` is JSON that maps the
/// name of each of the case's MCP servers to `{"type": "http", "url": ...}`.
#[derive(Debug, Clone)]
pub struct CommandAgent {
    script: String,
    needs: Needs,
    variables: BTreeMap<String, String>,
}

impl CommandAgent {
    /// An agent that is `sh -c script`.
    pub fn new(script: impl Into<String>) -> Self {
        Self { script: script.into(), needs: Needs::default(), variables: BTreeMap::new() }
    }

    /// Sets the mounts that hold its program, and the globs of its own logs.
    pub fn with_needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// Adds a variable to its environment.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }
}

/// The gateway, in the variables that OpenAI's and Anthropic's clients read.
pub(super) fn model_variables(model: &ModelAccess) -> [(&'static str, String); 7] {
    let (versioned, name) = (format!("{}/v1", model.url), model.name.clone());
    [
        ("OPENAI_BASE_URL", versioned.clone()),
        ("OPENAI_API_BASE", versioned),
        ("OPENAI_API_KEY", model.token.clone()),
        ("OPENAI_MODEL", name.clone()),
        ("ANTHROPIC_BASE_URL", model.url.clone()),
        ("ANTHROPIC_API_KEY", model.token.clone()),
        ("ANTHROPIC_MODEL", name),
    ]
}

/// Takes a program's standard output as its reply.
pub(super) fn record_reply(recorder: &Recorder, output: &Output) {
    recorder.log(&output.stderr_text());
    let steps = Step::Reply { text: output.stdout_text() }.split_reasoning();
    let said = steps.last().map(|step| step.text().trim().to_owned());
    recorder.edit(|transcript| {
        // The gateway may have recorded the same words already.
        let is_known = matches!(transcript.steps.last(), Some(Step::Reply { text }) if Some(text.trim()) == said.as_deref());
        if !output.stdout.is_empty() && !is_known {
            transcript.steps.extend(steps);
        }
    });
}

#[async_trait]
impl Agent for CommandAgent {
    fn info(&self) -> AgentInfo {
        AgentInfo::new("command")
    }

    fn needs(&self) -> Needs {
        let mut needs = self.needs.clone();
        (needs.state_is_users, needs.starts_sessions, needs.uses_mcp) = (true, true, true);
        needs
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let recorder = &assignment.recorder;
        let record = |output: &Output| record_reply(recorder, output);
        for Message { text: prompt, session, turn } in Conversation::new(assignment) {
            // Its input is the one way to a program of which nothing else is known.
            let instructions = assignment.instructions.as_ref().filter(|_| turn == 1);
            let input = instructions.map_or(prompt.into(), |text| format!("{text}\n\n{prompt}"));
            recorder.record(Step::Prompt { text: input.clone() });
            let command = Command::shell(&self.script)
                .envs([("AGENT_TURN", format!("{turn}")), ("AGENT_SESSION", format!("{session}"))])
                .envs([("AGENT_SKILLS", skill_folders(assignment).join(":"))])
                .envs([(mcp::VARIABLE, mcp::settings(assignment, mcp::USUAL_ENTRY).to_string())])
                .envs(assignment.model.iter().flat_map(model_variables))
                .envs(self.variables.clone());
            let output = run_recorded(assignment, command, input.as_bytes(), record).await?;
            if output.code != 0 {
                let hint = if output.code == 127 {
                    "; the sandbox has only the system's programs, so show it yours with --mount"
                } else {
                    ""
                };
                let mut error = crash(&output);
                error.detail += hint;
                return Err(error);
            }
        }
        Ok(())
    }
}
