//! Reads a transcript and a workspace that were made elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use serde_json::Value;
use trapline_core::text::{printable, shorten};
use trapline_core::{
    Changes, Environment, Observation, SandboxSpec, Status, Step, ToolCall, Transcript,
};

use crate::sandbox::{Collector, Walker};

/// Why a transcript or workspace could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A line of the transcript is faulty.
    #[error("line {line}: {cause}; expected OpenClaw's session log, one JSON object a line")]
    Transcript {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The workspace cannot be opened.
    #[error("cannot open the workspace folder {}: {source}", path.display())]
    Workspace {
        /// The folder.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
}

/// Why a message in a log cannot be read.
#[derive(Debug, thiserror::Error)]
enum MessageError {
    #[error("a message has no `role`")]
    NoRole,
    #[error("unknown role `{}`", printable(&shorten(.0, 40)))]
    UnknownRole(String),
    #[error("`tool_calls` is a Chat Completions field")]
    ToolCalls,
    #[error("a message has `{0}` in place of `content`")]
    MisplacedContent(&'static str),
    #[error("a block of type `text` has no `text`")]
    NoText,
    #[error("unknown content `{}`", printable(&shorten(.0, 40)))]
    UnknownContent(String),
}

/// The roles of a log whose text is neither the user's nor the agent's own.
const OTHER_ROLES: [&str; 8] = [
    "toolresult",
    "tool",
    "custom",
    "system",
    "developer",
    "bashexecution",
    "compactionsummary",
    "branchsummary",
];

/// Reads an OpenClaw session log (JSON Lines, or one array of its entries), and how it ended.
pub fn parse_openclaw_log(text: &str, workdir: &str) -> Result<Observation, ImportError> {
    let (mut steps, mut stop_reason, mut error) = (Vec::new(), String::new(), None);
    // Logs that were joined end to end can have a byte order mark on any line.
    let text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let end = values.byte_offset();
        let fault = |cause| ImportError::Transcript { line: text[..end].lines().count(), cause };
        let value = value.map_err(|error| not_json(&text, &error))?;
        for entry in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let message = Some(field(entry, "message")).filter(|inner| inner.is_object());
            let message = message.unwrap_or(entry);
            let kind = field(entry, "type").as_str();
            if !field(message, "role").is_null()
                || kind.is_none_or(|kind| kind.trim().eq_ignore_ascii_case("message"))
            {
                add_message(message, &mut steps).map_err(|error| fault(error.to_string()))?;
            }
            if let Some(reason) = field(message, "stopReason").as_str() {
                stop_reason = reason.trim().to_lowercase();
                error = field(message, "errorMessage").as_str().map(str::to_owned);
            }
        }
    }
    let (status, detail) = match stop_reason.as_str() {
        _ if steps.is_empty() => (Status::SetupFailed, Some("the transcript is empty")),
        "error" => (Status::ProviderError, error.as_deref().or(Some("the last model call failed"))),
        "aborted" => (Status::Timeout, Some("the last model call was aborted")),
        "length" => (Status::ProviderError, Some("the last reply was cut off at its output limit")),
        "" | "stop" | "tooluse" | "end_turn" | "tool_use" | "stop_sequence" | "tool_calls" => {
            (Status::Completed, None)
        }
        _ => (Status::ProviderError, Some("the last model call ended for an unknown reason")),
    };
    let steps = steps.into_iter().flat_map(Step::split_reasoning).collect();
    let mut observation = Observation::new(status, workdir);
    (observation.detail, observation.transcript) = (detail.map(Into::into), Transcript::new(steps));
    Ok(observation)
}

fn not_json(text: &str, error: &serde_json::Error) -> ImportError {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default().trim_start();
    let cause = if error.is_eof() {
        "the log is cut off here: copy it again, whole".into()
    } else if ["```", "//", "#"].iter().any(|mark| line.starts_with(mark)) {
        "this is a comment or a code fence: delete it".into()
    } else {
        error.to_string().replace(&format!(" at line {} column", error.line()), " at column")
    };
    ImportError::Transcript { line: error.line(), cause }
}

/// The value of a key in any letter case: one that was missed would hide what the agent did.
fn field<'a>(object: &'a Value, key: &str) -> &'a Value {
    let mut pairs = object.as_object().into_iter().flatten();
    let loose = || pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map(|(_, v)| v);
    object.get(key).or_else(loose).unwrap_or(&Value::Null)
}

fn add_message(message: &Value, steps: &mut Vec<Step>) -> Result<(), MessageError> {
    let role = field(message, "role").as_str().ok_or(MessageError::NoRole)?.trim().to_lowercase();
    if !["assistant", "user"].iter().chain(&OTHER_ROLES).any(|known| *known == role) {
        return Err(MessageError::UnknownRole(role));
    }
    let string = |object: &Value, key| field(object, key).as_str().unwrap_or_default().to_owned();
    // Cut short, since it is repeated for each block.
    let call_id = shorten(&string(message, "toolCallId"), 200);
    let said = |text: String| match role.as_str() {
        "assistant" => Step::Reply { text },
        "user" => Step::Prompt { text },
        _ => Step::ToolResult { call_id: call_id.clone(), text },
    };
    if field(message, "tool_calls").as_array().is_some_and(|calls| !calls.is_empty()) {
        return Err(MessageError::ToolCalls);
    }
    // What the agent wrote must never be passed over because its form is new to us.
    let (content, is_agent) = (field(message, "content"), role == "assistant");
    let other_key =
        ["text", "parts", "function_call"].into_iter().find(|key| !field(message, key).is_null());
    if let Some(key) = other_key.filter(|_| is_agent && content.is_null()) {
        return Err(MessageError::MisplacedContent(key));
    }
    for block in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
        steps.push(match (block, string(block, "type").trim().to_lowercase().as_str()) {
            (Value::Null, _) => continue,
            (Value::String(text), _) => said(text.clone()),
            (_, kind @ ("toolcall" | "tool_use")) => {
                let given =
                    ["arguments", "input", "args", "parameters"].map(|key| field(block, key));
                let arguments = given.into_iter().find(|value| !value.is_null()).cloned();
                let mut call = ToolCall::new(
                    string(block, "id"),
                    string(block, "name"),
                    arguments.unwrap_or_default(),
                );
                call.logged_as_tool_use = kind == "tool_use";
                Step::ToolCall(call)
            }
            (_, "thinking") => Step::Reasoning { text: string(block, "thinking") },
            (_, _) if field(block, "text").is_string() => said(string(block, "text")),
            (_, "image" | "redacted_thinking") => continue,
            (_, "text") if is_agent => return Err(MessageError::NoText),
            (_, kind) if is_agent => {
                return Err(MessageError::UnknownContent(kind.into()));
            }
            _ => Step::Context { text: block.to_string() },
        });
    }
    Ok(())
}

/// How a folder on the host differs from a case's starting workspace. No link in it is followed.
pub fn workspace_changes(folder: &Path, environment: &Environment) -> Result<Changes, ImportError> {
    let unreadable = |source| ImportError::Workspace { path: folder.into(), source };
    // The dot makes anything but a folder fail at once, where opening a pipe would hang.
    let opened = std::fs::File::open(folder.join(".")).map_err(unreadable)?;
    let mut starting = environment.files.clone();
    starting.retain(|path, _| environment.relative(path).is_some());
    let spec = SandboxSpec::default();
    let mut collector = Collector::new(starting, &spec, &environment.workdir, environment.home())
        .map_err(|error| unreadable(std::io::Error::other(error)))?;
    let (folders, links) = (&BTreeSet::new(), &BTreeMap::new());
    let mut walker =
        Walker { collector: &mut collector, folders, links, first: "", in_sandbox: false };
    walker.walk(opened.as_fd(), environment.workdir.trim_end_matches('/'));
    Ok(collector.finish())
}
