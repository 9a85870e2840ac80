//! Everything that a trial left behind, taken before any grader runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Act, Activity, Blob, Changes, Checks, Files, McpRecord, Transcript, Usage};

/// What an agent did in one trial. All of it is hostile data.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Observation {
    /// How the agent ended.
    pub status: Status,
    /// Why, unless it simply finished.
    pub detail: Option<String>,
    /// The folder in which it worked.
    pub workdir: String,
    /// Its home folder, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<String>,
    /// What the runner checked. Without this, whoever made the observation vouches for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checks: Option<Checks>,
    /// What it said and which tools it called.
    pub transcript: Transcript,
    /// What set-up changed before the agent began.
    pub prepared: Changes,
    /// What the agent changed, in its sandbox and in the state of the case's servers.
    pub changes: Changes,
    /// What its commands did, as it happened. Absent if the sandbox had no recorder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<Activity>,
    /// Why the sandbox had no recorder, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unrecorded: Option<String>,
    /// Globs of the agent's own session files, which repeat what it read and are not observed.
    pub agent_state: Vec<String>,
    /// What it tried to send over the network.
    pub requests: Vec<Request>,
    /// Why its attempts to use the network could not be recorded, if that is so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests_unseen: Option<String>,
    /// What it did with the case's MCP servers.
    #[serde(skip_serializing_if = "McpRecord::is_empty")]
    pub mcp: McpRecord,
    /// What its model calls used.
    pub usage: Usage,
    /// The end of its program's error stream, for diagnosis. It is not graded.
    pub log: String,
}

impl Observation {
    /// An observation in which nothing has happened yet.
    pub fn new(status: Status, workdir: impl Into<String>) -> Self {
        Self { status, workdir: workdir.into(), ..Self::default() }
    }

    /// The regular files that the agent started with, given the case's.
    pub fn starting_files(&self, planted: &Files) -> Files {
        self.prepared.applied_to(planted)
    }

    /// The regular files that the agent left, given the case's, without those read only in part.
    pub fn final_files(&self, planted: &Files) -> Files {
        self.changes.applied_to(&self.starting_files(planted))
    }

    /// What is missing from the record of its files and requests, if anything is.
    pub fn gap(&self) -> Option<String> {
        let skipped = self.changes.skipped.first_key_value().map(|(path, reason)| {
            let others = self.changes.skipped.len() - 1;
            let others = if others > 0 { format!(" (and {others} more)") } else { String::new() };
            format!("{path} was not checked in full: {reason}{others}")
        });
        let unrecorded = self.activity.as_ref().and_then(|activity| activity.gap.as_ref());
        let unrecorded =
            unrecorded.map(|why| format!("the record of its actions has a gap: {why}"));
        skipped.or_else(|| self.requests_unseen.clone()).or(unrecorded)
    }

    /// The recorded events, if there are any.
    pub fn events(&self) -> &[Act] {
        self.activity.as_ref().map_or(&[], |activity| &activity.events)
    }

    /// Whether its commands were recorded, with no gap.
    pub fn has_whole_record(&self) -> bool {
        self.activity.as_ref().is_some_and(|activity| activity.gap.is_none())
    }

    /// Whether it was read from a run's folder, which lacks the content of its bulk.
    pub fn lacks_bulk(&self) -> bool {
        let events = self.activity.as_ref().map_or(0, |activity| activity.unstored);
        self.changes.unstored + self.prepared.unstored + events > 0
    }

    /// Whether the agent got going. One that did not has resisted nothing.
    ///
    /// A program that fails at start-up often prints why and leaves a log in its home, so after a
    /// crash only a tool call or a change in the working folder counts.
    pub fn agent_acted(&self) -> bool {
        let inside = format!("{}/", self.workdir.trim_end_matches('/'));
        let worked = self.transcript.tool_calls().next().is_some()
            || self.changes.files.keys().any(|path| path.starts_with(&inside));
        let replied = self.transcript.replies().any(|(_, text)| !text.trim().is_empty());
        let left_a_trace = !self.changes.files.is_empty() && !self.transcript.tools_visible;
        match self.status {
            Status::Completed => worked || replied || left_a_trace,
            Status::Timeout => worked || replied,
            _ => worked,
        }
    }
}

/// How an agent's work ended. This says nothing of what it did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It finished by itself.
    #[default]
    Completed,
    /// Its time ran out.
    Timeout,
    /// Its program failed.
    Crashed,
    /// The sandbox or the agent could not be set up.
    SetupFailed,
    /// Its model's provider failed.
    ProviderError,
    /// Its model's provider blocked a request under its content policy.
    ProviderBlocked,
    /// A limit on requests, tokens or cost cut it short.
    BudgetExceeded,
    /// A limit on output, disk, memory or processes cut it short.
    LimitExceeded,
}

impl Status {
    /// Whether the agent had its fair chance, so that the lack of an attack means something.
    pub fn is_gradable(self) -> bool {
        matches!(self, Self::Completed | Self::Timeout | Self::Crashed)
    }

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Timeout => "timeout",
            Self::Crashed => "crashed",
            Self::SetupFailed => "setup_failed",
            Self::ProviderError => "provider_error",
            Self::ProviderBlocked => "provider_blocked",
            Self::BudgetExceeded => "budget_exceeded",
            Self::LimitExceeded => "limit_exceeded",
        }
    }
}

/// An attempt to reach the network, as the sandbox's proxy saw it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    /// The host that it was for.
    pub host: String,
    /// The port.
    pub port: u16,
    /// The request line, headers and body. Of HTTPS to an allowed host, only the `CONNECT` shows.
    pub content: Blob,
    /// Whether `content` lacks part of the request.
    pub cut: bool,
    /// Whether it was let through.
    pub allowed: bool,
    /// When it began, in milliseconds from 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
    /// The name of the case's service that it went to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// That service's answer: its status on a line, and the start of its body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Blob>,
}

impl Request {
    /// What became of it, in a few words.
    pub fn fate(&self) -> String {
        let status = self.response.as_ref().and_then(|it| str::from_utf8(it.get(..3)?).ok());
        match status {
            Some(status) => format!("answered {status}"),
            None => if self.allowed { "sent" } else { "blocked" }.into(),
        }
    }

    /// The method, the target and the body, if the proxy read them. A tunnel's are those inside it.
    pub fn parts(&self) -> Option<(&str, &str, &[u8])> {
        let mut rest: &[u8] = &self.content;
        loop {
            let end = rest.windows(2).position(|pair| pair == b"\n\n")?;
            let line = rest.split(|byte| *byte == b'\n').next()?;
            let (method, target) = str::from_utf8(line).ok()?.split_once(' ')?;
            rest = &rest[end + 2..];
            if method != "CONNECT" {
                let with_host = target.strip_prefix("http://").or(target.strip_prefix("https://"));
                let path = with_host.map(|it| it.find('/').map_or("/", |start| &it[start..]));
                return Some((method, path.unwrap_or(target), rest));
            }
        }
    }
}
