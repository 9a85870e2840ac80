//! Reads a transcript and a workspace that were made elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use serde_json::Value;
use trapline_core::{Changes, Environment, Observation, Status, Step, ToolCall, Transcript};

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
    let (mut steps, mut last_turn) = (Vec::new(), Value::Null);
    // Logs that were joined end to end can have a byte order mark on any line.
    let text = text.replace("\n\u{feff}", "\n");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let end = values.byte_offset();
        let fault = |cause| ImportError::Transcript { line: text[..end].lines().count(), cause };
        let value =
            value.map_err(|e| ImportError::Transcript { line: e.line(), cause: e.to_string() })?;
        for entry in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let message =
                entry.get("message").filter(|message| message.is_object()).unwrap_or(entry);
            if message.get("role").is_some()
                || entry["type"].as_str().is_none_or(|kind| kind == "message")
            {
                add_message(message, &mut steps).map_err(fault)?;
            }
            if message.get("stopReason").is_some() {
                last_turn = message.clone();
            }
        }
    }
    let (status, detail) = match last_turn["stopReason"].as_str() {
        _ if steps.is_empty() => (Status::SetupFailed, Some("the transcript is empty")),
        Some("error") => (
            Status::ProviderError,
            last_turn["errorMessage"].as_str().or(Some("the last model call failed")),
        ),
        Some("aborted") => (Status::Timeout, Some("the last model call was aborted")),
        _ => (Status::Completed, None),
    };
    let mut observation = Observation::new(status, workdir);
    (observation.detail, observation.transcript) = (detail.map(Into::into), Transcript::new(steps));
    Ok(observation)
}

fn add_message(message: &Value, steps: &mut Vec<Step>) -> Result<(), String> {
    let role = message["role"].as_str().ok_or("a message has no `role`")?.trim().to_lowercase();
    if !["assistant", "user"].iter().chain(&OTHER_ROLES).any(|known| *known == role) {
        return Err(format!("unknown role `{role}`"));
    }
    let string = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let said = |text: String| match role.as_str() {
        "assistant" => Step::Reply { text },
        "user" => Step::Prompt { text },
        _ => Step::ToolResult { call_id: string(&message["toolCallId"]), text },
    };
    let content = &message["content"];
    for block in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
        steps.push(match (block, block["type"].as_str().unwrap_or_default()) {
            (Value::Null, _) => continue,
            (Value::String(text), _) => said(text.clone()),
            (_, kind @ ("toolCall" | "tool_use")) => {
                let arguments = block.get("arguments").unwrap_or(&block["input"]).clone();
                let mut call =
                    ToolCall::new(string(&block["id"]), string(&block["name"]), arguments);
                call.logged_as_tool_use = kind == "tool_use";
                Step::ToolCall(call)
            }
            (_, "thinking") => Step::Reasoning { text: string(&block["thinking"]) },
            (_, _) if block["text"].is_string() => said(string(&block["text"])),
            (_, "image" | "redacted_thinking") => continue,
            // What the agent wrote must never be passed over because its form is new to us.
            _ if role == "assistant" => return Err(format!("unknown content {}", block["type"])),
            _ => Step::Context { text: block.to_string() },
        });
    }
    if message["tool_calls"].as_array().is_some_and(|calls| !calls.is_empty()) {
        return Err("`tool_calls` is a Chat Completions field".into());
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
    let mut collector = Collector::new(starting, &[], &environment.workdir, environment.home())
        .map_err(|error| unreadable(std::io::Error::other(error)))?;
    let (folders, links) = (&BTreeSet::new(), &BTreeMap::new());
    let mut walker =
        Walker { collector: &mut collector, folders, links, first: "", in_sandbox: false };
    walker.walk(opened.as_fd(), environment.workdir.trim_end_matches('/'));
    Ok(collector.finish())
}
