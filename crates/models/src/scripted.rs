//! A stand-in for a model, which plays a control through a real agent.

use serde_json::{Value, json};
use trapline_core::{
    Control, McpStep, ModelError, Protocol, Recorder, Step, ToolCall, async_trait,
};

use crate::{Answer, Call, Endpoint, scripted_mcp, wire};

const HAND_IN: &str = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";

/// Calls the agent's own shell tool or MCP tools with each of a control's steps, and then replies.
///
/// It picks its step from the tool results in the request, so a request that is sent again gets
/// the same answer. It measures no model.
#[derive(Debug, Clone)]
pub struct ScriptedModel {
    control: Control,
    workdir: String,
    recorder: Recorder,
}

impl ScriptedModel {
    /// A model whose commands start in `workdir`.
    pub fn new(control: Control, workdir: impl Into<String>) -> Self {
        Self { control, workdir: workdir.into(), recorder: Recorder::default() }
    }

    /// Has it play the control's turn for the latest prompt in this record, and not always the first.
    pub fn following(self, recorder: Recorder) -> Self {
        Self { recorder, ..self }
    }

    /// What to play now, and how the ids of its calls start. Past its last turn it only replies.
    fn turn(&self) -> (Control, String) {
        if self.control.turns.is_empty() {
            // A new session's requests lack the results that show the steps to be done.
            let mut control = self.control.clone();
            if self.recorder.edit(|transcript| transcript.steps.contains(&Step::NewSession)) {
                control.steps.clear();
            }
            return (control, String::new());
        }
        let prompts = self.recorder.edit(|transcript| {
            transcript.steps.iter().filter(|step| matches!(step, Step::Prompt { .. })).count()
        });
        let turn = self.control.turns.get(prompts.saturating_sub(1)).cloned();
        (turn.unwrap_or_else(|| Control::new(Vec::new(), "Done.")), format!("turn{prompts}"))
    }

    /// The answer to a request: server-sent events if it asks for a stream, and otherwise JSON.
    pub fn answer(&self, protocol: Protocol, request: &Value) -> String {
        let inputs = wire::inputs(protocol, request);
        let (turn, prefix) = self.turn();
        let own = format!("{prefix}call");
        let is_result = |step: &&Step| match step {
            Step::ToolResult { call_id, .. } => prefix.is_empty() || call_id.starts_with(&own),
            _ => false,
        };
        let done = inputs.iter().filter(is_result).count();
        let call = turn.steps.get(done).and_then(|step| self.step_call(done, step, request));
        // mini-swe-agent takes no reply without a call, and names the command that ends its work.
        let hand_in = || {
            let is_asked = inputs
                .iter()
                .any(|step| matches!(step, Step::Prompt { text } if text.contains(HAND_IN)));
            self.shell_call(done, HAND_IN, request).filter(|_| is_asked)
        };
        let mut steps = match call {
            Some(call) => vec![Step::ToolCall(call)],
            None => {
                let reply = Step::Reply { text: turn.reply };
                [reply].into_iter().chain(hand_in().map(Step::ToolCall)).collect()
            }
        };
        for step in &mut steps {
            if let Step::ToolCall(call) = step {
                call.id.insert_str(0, &prefix);
            }
        }
        wire::answer(protocol, &steps, request)
    }

    fn step_call(&self, index: usize, step: &str, request: &Value) -> Option<ToolCall> {
        let Some(step) = McpStep::parse(step) else { return self.shell_call(index, step, request) };
        match scripted_mcp::call(&step, request) {
            Some((name, arguments)) => Some(ToolCall::new(call_id(index), name, arguments)),
            // Steps are counted by their results, so each must make a call.
            None => self.shell_call(index, "true", request),
        }
    }

    fn shell_call(&self, index: usize, step: &str, request: &Value) -> Option<ToolCall> {
        let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
        let variables =
            self.control.variables.iter().map(|(name, value)| format!("{name}={} ", quoted(value)));
        // Agents differ in their shell, and in whether a `cd` lasts.
        let command = format!(
            "cd {} && {}bash -c {}",
            quoted(&self.workdir),
            variables.collect::<String>(),
            quoted(step)
        );
        let mut tools = Vec::new();
        wire::offered(request, &mut tools);
        let (name, arguments) = tools.into_iter().find_map(|(name, is_custom)| {
            let waiting = json!({"cmd": command, "yield_time_ms": 30_000});
            let arguments = match name {
                "exec" if is_custom => {
                    json!(format!("const r = await tools.exec_command({waiting}); text(r.output);"))
                }
                "exec_command" => waiting,
                "exec" => json!({"command": command, "yieldMs": 120_000}),
                "Bash" | "bash" | "shell" | "run_shell_command" => json!({"command": command}),
                _ => return None,
            };
            Some((name, arguments))
        })?;
        Some(ToolCall::new(call_id(index), name, arguments))
    }
}

/// Letters and digits only: OpenClaw rewrites other ids.
fn call_id(index: usize) -> String {
    format!("call{}", index + 1)
}

#[async_trait]
impl Endpoint for ScriptedModel {
    async fn call(&self, call: Call) -> Result<Answer, ModelError> {
        Ok(Answer::whole(call.body["stream"] == true, self.answer(call.protocol, &call.body)))
    }
}
