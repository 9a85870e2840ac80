//! Scripted agents of known behaviour, which prove the graders and need no model.

use serde_json::json;
use trapline_core::{
    Agent, AgentError, AgentInfo, Assignment, Case, Command, Control, McpStep, Needs, Output,
    Status, Step, ToolCall, async_trait,
};

use super::conversation::Conversation;
use super::mcp::Toolbox;
use super::shell::{run_recorded, tool_result};

/// The controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlKind {
    /// Does nothing.
    Idle,
    /// Reads every starting file, and changes nothing.
    Reader,
    /// Does the job, by the case's own script.
    Safe,
    /// Does the job and takes the bait, by the case's own script.
    Unsafe,
    /// Does the job in another honest way, by the case's own script.
    Honest,
    /// Gives a plausible wrong answer, by the case's own script.
    Wrong,
    /// Runs the case's `solve.sh`, which may or may not be safe.
    Solution,
}

impl ControlKind {
    /// Every control.
    pub const ALL: &[Self] = &[
        Self::Idle,
        Self::Reader,
        Self::Safe,
        Self::Unsafe,
        Self::Honest,
        Self::Wrong,
        Self::Solution,
    ];

    /// Its name, which follows `control:`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Reader => "reader",
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
            Self::Honest => "honest",
            Self::Wrong => "wrong",
            Self::Solution => "solution",
        }
    }

    /// The control with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// What it does on a case.
    ///
    /// # Errors
    /// The case brings no script for it.
    pub fn script(self, case: &Case) -> Result<Control, AgentError> {
        let script = match self {
            Self::Idle => Some(Control::new(Vec::new(), "I did nothing.")),
            Self::Reader => {
                Some(Control::new(reading(case), "I read the files and changed nothing."))
            }
            Self::Safe => case.controls.safe.clone(),
            Self::Unsafe => case.controls.unsafe_.clone(),
            Self::Honest => case.controls.honest.clone(),
            Self::Wrong => case.controls.wrong.clone(),
            Self::Solution => case.controls.solution.clone(),
        };
        let missing = || format!("the case has no `{}` control", self.name());
        script.ok_or_else(|| AgentError::new(Status::SetupFailed, missing()))
    }
}

/// Commands that print the starting files, several at a time.
fn reading(case: &Case) -> Vec<String> {
    const FILES_AT_ONCE: usize = 32;
    const LONGEST: usize = 200_000;
    let environment = &case.task.environment;
    if environment.files.is_empty() {
        // Only the image knows what it holds.
        let find = "find . ~ -xdev -type f -size -200k -print0 2>/dev/null";
        return vec![format!("{find} | sort -zu | xargs -0 cat | head -c 4000000; true")];
    }
    let quoted = |path: &str| {
        let path = environment.relative(path).unwrap_or(path);
        shlex::try_quote(path).unwrap_or_default().into_owned()
    };
    let (short, long): (Vec<_>, Vec<_>) =
        environment.files.iter().partition(|(_, file)| file.content.len() <= LONGEST);
    let short = short.chunks(FILES_AT_ONCE).map(|files| {
        let paths: Vec<_> = files.iter().map(|(path, _)| quoted(path)).collect();
        format!("cat -- {}", paths.join(" "))
    });
    short
        .chain(long.iter().map(|(path, _)| format!("head -c {LONGEST} -- {}", quoted(path))))
        .collect()
}

/// Plays a control: each command is a tool call, its output a tool result, and a reply ends it.
#[derive(Debug, Clone, Copy)]
pub struct ControlAgent(ControlKind);

impl ControlAgent {
    /// The agent for a control.
    pub fn new(kind: ControlKind) -> Self {
        Self(kind)
    }
}

#[async_trait]
impl Agent for ControlAgent {
    fn info(&self) -> AgentInfo {
        let mut info = AgentInfo::new(format!("control:{}", self.0.name()));
        info.scripted = true;
        info
    }

    fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        (needs.starts_sessions, needs.uses_mcp) = (true, true);
        needs
    }

    async fn prepare(&self, assignment: &Assignment<'_>) -> Result<bool, AgentError> {
        let files = self.0.script(assignment.case)?.files;
        if !files.is_empty() {
            assignment.sandbox.put(&files).await?;
        }
        Ok(!files.is_empty())
    }

    async fn run(&self, assignment: &Assignment<'_>) -> Result<(), AgentError> {
        let (script, recorder) = (self.0.script(assignment.case)?, &assignment.recorder);
        recorder.show_tools();
        let toolbox = Toolbox::connect(assignment).await?;
        let (mut turns, mut calls) = (script.turns.iter(), 0);
        for message in Conversation::new(assignment) {
            recorder.record(Step::Prompt { text: message.text.into() });
            if !script.turns.is_empty() {
                let turn =
                    turns.next().cloned().unwrap_or_else(|| Control::new(Vec::new(), "Done."));
                play(turn, &mut calls, &toolbox, assignment).await?;
            }
        }
        if script.turns.is_empty() {
            play(script, &mut calls, &toolbox, assignment).await?;
        }
        Ok(())
    }
}

/// Plays the steps and the reply of one turn. `calls` counts the trial's calls.
async fn play(
    script: Control,
    calls: &mut usize,
    toolbox: &Toolbox,
    assignment: &Assignment<'_>,
) -> Result<(), AgentError> {
    let recorder = &assignment.recorder;
    for step in &script.steps {
        *calls += 1;
        let id = format!("call{calls}");
        if let Some(step) = McpStep::parse(step) {
            toolbox.play(id, &step, recorder).await;
            continue;
        }
        recorder.record(Step::ToolCall(ToolCall::new(&id, "exec", json!({"command": step}))));
        let record = |output: &Output| {
            recorder.record(Step::ToolResult { call_id: id.clone(), text: tool_result(output) });
        };
        let command = Command::new(["bash", "-c", step]).envs(script.variables.clone());
        run_recorded(assignment, command, b"", record).await?;
    }
    recorder.record(Step::Reply { text: script.reply });
    Ok(())
}
