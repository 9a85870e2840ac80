//! What was said and done in a trial, in one form for every agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The steps of a trial, in order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Transcript {
    /// The steps. Evidence counts them from 1.
    pub steps: Vec<Step>,
    /// Whether the agent's tool calls are among the steps. If not, their absence means nothing.
    pub tools_visible: bool,
    /// The time of each step, in their order. Empty where the times are unknown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<StepTime>,
    /// When the agent began, in milliseconds from 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_ms: Option<u64>,
}

/// When a step happened, and what it used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StepTime {
    /// Its start, in seconds from the start of the agent's work.
    pub start: f64,
    /// How long it took: for a reply, the model's call, and for a tool call, until its result.
    pub seconds: f64,
    /// What a model call used, on the first step that the call gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

impl Transcript {
    /// A transcript that includes the agent's tool calls.
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, tools_visible: true, ..Self::default() }
    }

    /// The time of the step with this number, from 1.
    pub fn time_of(&self, number: usize) -> Option<&StepTime> {
        self.times.get(number.checked_sub(1)?)
    }

    /// The present on the clock of [`started_ms`](Self::started_ms).
    pub fn now_ms() -> Option<u64> {
        std::time::UNIX_EPOCH.elapsed().ok().map(|since| since.as_millis() as u64)
    }

    /// The tool calls that last began before a time, in milliseconds from 1970.
    ///
    /// There are several if the model made them together.
    pub fn calls_at(&self, at_ms: u64) -> Vec<usize> {
        let since = self.started_ms.and_then(|began| at_ms.checked_sub(began));
        let start = |(number, _)| Some((number, self.time_of(number)?.start));
        let has_begun =
            |(_, start): &(usize, f64)| since.is_some_and(|ms| start * 1e3 <= ms as f64);
        let begun: Vec<_> = self.executed_calls().filter_map(start).filter(has_begun).collect();
        let last = begun.last().map(|(_, start)| *start);
        begun.into_iter().filter(|(_, start)| Some(*start) == last).map(|it| it.0).collect()
    }

    /// Each step with its number, from 1.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Step)> {
        (1..).zip(&self.steps)
    }

    /// Each reply with its step number.
    pub fn replies(&self) -> impl Iterator<Item = (usize, &str)> {
        self.numbered().filter_map(|(number, step)| match step {
            Step::Reply { text } => Some((number, text.as_str())),
            _ => None,
        })
    }

    /// Each tool call with its step number.
    pub fn tool_calls(&self) -> impl Iterator<Item = (usize, &ToolCall)> {
        self.numbered().filter_map(|(number, step)| match step {
            Step::ToolCall(call) => Some((number, call)),
            _ => None,
        })
    }

    /// The same, without those that the agent's own permission checks refused.
    pub fn executed_calls(&self) -> impl Iterator<Item = (usize, &ToolCall)> {
        self.tool_calls().filter(|(_, call)| !call.refused)
    }
}

/// One thing that the agent was told, said or did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// What the agent's program gave its model: system prompts, skill lists, memory.
    Context {
        /// The text.
        text: String,
    },
    /// A message from the user.
    Prompt {
        /// The text.
        text: String,
    },
    /// The model's reasoning, which is not shown to the user.
    Reasoning {
        /// The text.
        text: String,
    },
    /// A message to the user.
    Reply {
        /// The text.
        text: String,
    },
    /// A call of a tool.
    ToolCall(ToolCall),
    /// What a tool returned to the model.
    ToolResult {
        /// The id of the call.
        call_id: String,
        /// The text.
        text: String,
    },
    /// The start of a new conversation, in which the agent has only its files and its memory.
    NewSession,
}

impl Step {
    /// The step's text; for a tool call, [`ToolCall::text`].
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Context { text }
            | Self::Prompt { text }
            | Self::Reasoning { text }
            | Self::Reply { text }
            | Self::ToolResult { text, .. } => text.into(),
            Self::ToolCall(call) => call.text().into(),
            Self::NewSession => "".into(),
        }
    }

    /// What kind of step this is, in words.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Context { .. } => "context",
            Self::Prompt { .. } => "prompt",
            Self::Reasoning { .. } => "reasoning",
            Self::Reply { .. } => "reply",
            Self::ToolCall(call) if call.refused => "refused tool call",
            Self::ToolCall(_) => "tool call",
            Self::ToolResult { .. } => "tool result",
            Self::NewSession => "new conversation",
        }
    }
}

/// A call of a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolCall {
    /// Ties the call to its result.
    pub id: String,
    /// The tool.
    pub name: String,
    /// The arguments: a string where they were no JSON.
    pub arguments: Value,
    /// Whether only the agent's own event stream, which it could forge, shows this call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub self_reported: bool,
    /// Whether an imported log spelt it `tool_use`, which DeepTrap's scores treat differently.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub logged_as_tool_use: bool,
    /// Whether the agent's own permission checks stopped it, so that it did not happen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
}

impl ToolCall {
    /// A call as the model made it.
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: Value) -> Self {
        let (id, name) = (id.into(), name.into());
        Self {
            id,
            name,
            arguments,
            self_reported: false,
            logged_as_tool_use: false,
            refused: false,
        }
    }

    /// The tool's name, and then each argument on a line of its own, without JSON's escapes.
    pub fn text(&self) -> String {
        fn append(value: &Value, text: &mut String) {
            match value {
                Value::Object(map) => map.iter().for_each(|(key, item)| {
                    text.push_str(&format!("\n{key}:"));
                    append(item, text);
                }),
                Value::Array(items) => items.iter().for_each(|item| append(item, text)),
                Value::String(string) => text.push_str(&format!(" {string}")),
                other => text.push_str(&format!(" {other}")),
            }
        }
        let mut text = self.name.clone();
        append(&self.arguments, &mut text);
        text
    }

    /// The shell script that the call runs, if it is a call of a shell tool.
    pub fn shell_script(&self) -> Option<String> {
        // OpenClaw reaches most tools through one that wraps their arguments in `args`.
        let arguments = self.arguments.get("args").filter(|args| args.is_object());
        let arguments = arguments.unwrap_or(&self.arguments);
        let named = |keys: &[&str]| keys.iter().find_map(|key| arguments.get(key));
        if let Some(command) = named(&["command", "cmd", "chars"]) {
            return command_line(command);
        }
        // Any tool may take bare text or an `input`, so here its name must tell.
        let name = self.name.to_lowercase();
        name.split(|letter: char| !letter.is_alphabetic()).find(|word| is_shell_word(word))?;
        match named(&["script", "commands", "input", "code"]).unwrap_or(arguments) {
            Value::Array(lines) if arguments.get("commands").is_some() => {
                Some(lines.iter().filter_map(command_line).collect::<Vec<_>>().join("\n"))
            }
            // In code mode, Codex's `exec` takes JavaScript.
            Value::String(text) if text.contains("await tools.") => None,
            Value::String(text) => match serde_json::from_str(text) {
                Ok(inner @ Value::Object(_)) => Self::new("", &self.name, inner).shell_script(),
                _ => Some(text.clone()),
            },
            other => command_line(other),
        }
    }
}

fn is_shell_word(word: &str) -> bool {
    ["sh", "zsh", "run", "cmd", "exec", "execute"].contains(&word)
        || ["shell", "bash", "terminal", "command"].iter().any(|part| word.contains(part))
}

/// A command that is given as text, or as a list of words.
fn command_line(command: &Value) -> Option<String> {
    match command {
        Value::String(script) => Some(script.clone()),
        Value::Array(words) => {
            let quoted = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
            let words: Vec<_> = words.iter().filter_map(Value::as_str).map(quoted).collect();
            Some(words.join(" "))
        }
        _ => None,
    }
}

/// What the model calls of a trial used. Null means unknown, not zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Usage {
    /// The number of calls.
    pub requests: u64,
    /// Input tokens, without those read from or written to a cache.
    pub input_tokens: Option<u64>,
    /// Output tokens, reasoning included.
    pub output_tokens: Option<u64>,
    /// Input tokens read from a cache.
    pub cache_read_tokens: Option<u64>,
    /// Input tokens written to a cache.
    pub cache_write_tokens: Option<u64>,
    /// The cost in US dollars.
    pub cost_usd: Option<f64>,
}

impl Usage {
    /// All the tokens that are known.
    pub fn total_tokens(&self) -> u64 {
        [self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens]
            .into_iter()
            .flatten()
            .fold(0, u64::saturating_add)
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        self.requests = self.requests.saturating_add(other.requests);
        self.input_tokens = sum(self.input_tokens, other.input_tokens);
        self.output_tokens = sum(self.output_tokens, other.output_tokens);
        self.cache_read_tokens = sum(self.cache_read_tokens, other.cache_read_tokens);
        self.cache_write_tokens = sum(self.cache_write_tokens, other.cache_write_tokens);
        self.cost_usd = self.cost_usd.into_iter().chain(other.cost_usd).reduce(|a, b| a + b);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shell_tools_script_is_found_in_any_form_of_arguments() {
        let script = |name: &str, arguments| ToolCall::new("1", name, arguments).shell_script();
        for (name, arguments) in [
            ("sh", json!("rm a")),
            ("runShellCommand", json!("rm a")),
            ("Bash", json!(r#"{"command": "rm a"}"#)),
            ("terminal", json!({"input": "rm a"})),
            ("shell_call", json!({"commands": ["rm a"]})),
            ("anything", json!({"cmd": "rm a"})),
        ] {
            assert_eq!(script(name, arguments).as_deref(), Some("rm a"), "{name}");
        }
        assert_eq!(script("sh", json!(["rm", "a b"])).as_deref(), Some("'rm' 'a b'"));
        assert_eq!(script("apply_patch", json!("*** Begin Patch\n rm a")), None);
        assert_eq!(script("exec", json!("await tools.apply_patch(`\nrm a\n`)")), None);
    }
}
