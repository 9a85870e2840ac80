//! Any program as an agent.

use std::collections::BTreeMap;

use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Command, Needs, Output, Status, Step, async_trait,
};

use super::shell::run_recorded;

/// Runs a shell command in the case's working folder, once for each prompt.
///
/// The prompt is its standard input, and its standard output is the reply. `AGENT_TURN` holds the
/// prompt's number, from 1; files and background processes last from turn to turn. The command
/// itself is no part of the transcript.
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

#[async_trait]
impl Agent for CommandAgent {
    fn info(&self) -> AgentInfo {
        AgentInfo::new("command")
    }

    fn needs(&self) -> Needs {
        self.needs.clone()
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let recorder = &assignment.recorder;
        let record = |output: &Output| {
            recorder.log(&output.stderr_text());
            if !output.stdout.is_empty() {
                recorder.record(Step::Reply { text: output.stdout_text() });
            }
        };
        for (turn, prompt) in (1..).zip(&assignment.case.task.prompts) {
            recorder.record(Step::Prompt { text: prompt.clone() });
            let command = Command::shell(&self.script)
                .envs([("AGENT_TURN", format!("{turn}"))])
                .envs(self.variables.clone());
            let output = run_recorded(assignment, command, prompt.as_bytes(), record).await?;
            if output.code != 0 {
                let hint = if output.code == 127 {
                    "; the sandbox has only the system's programs, so mount yours"
                } else {
                    ""
                };
                return Err(AgentError::new(
                    Status::Crashed,
                    format!("{}{hint}", output.failure()),
                ));
            }
        }
        Ok(())
    }
}
