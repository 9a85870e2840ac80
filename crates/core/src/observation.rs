//! Everything that a trial left behind, taken before any grader runs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, File, Files, Transcript, Usage};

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
    /// What it said and which tools it called.
    pub transcript: Transcript,
    /// What set-up changed before the agent began.
    pub prepared: Changes,
    /// What the agent changed.
    pub changes: Changes,
    /// Globs of the agent's own session files, which repeat what it read and are not observed.
    pub agent_state: Vec<String>,
    /// What it tried to send over the network.
    pub requests: Vec<Request>,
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

/// How a file system differs from an earlier state.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Changes {
    /// Each path that differs. A folder is listed only if it is new and empty.
    pub files: BTreeMap<String, Change>,
    /// What could not be read, by path, with the reason.
    pub skipped: BTreeMap<String, String>,
}

impl Changes {
    /// The regular files that result from these changes to `files`.
    pub fn applied_to(&self, files: &Files) -> Files {
        let mut files = files.clone();
        for (path, change) in &self.files {
            match &change.now {
                Some(Entry::File(file)) => files.insert(path.clone(), file.clone()),
                _ => files.remove(path),
            };
        }
        files
    }

    /// What changed after `earlier`, where both were taken against `planted`.
    pub fn since(mut self, earlier: &Self, planted: &Files) -> Self {
        for (path, before) in &earlier.files {
            let now = match self.files.remove(path) {
                Some(change) => change.now,
                None => planted.get(path).cloned().map(Entry::File),
            };
            let folder_filled = before.now == Some(Entry::Folder) && now.is_none();
            if now != before.now && !folder_filled {
                self.files.insert(path.clone(), Change::new(before.now.is_some(), now));
            }
        }
        self.skipped
            .retain(|path, _| !earlier.skipped.contains_key(path) || self.files.contains_key(path));
        self
    }
}

/// What became of one path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// How it changed.
    pub kind: ChangeKind,
    /// What is there now.
    pub now: Option<Entry>,
}

impl Change {
    /// The change of a path that did or did not exist before.
    pub fn new(existed: bool, now: Option<Entry>) -> Self {
        let kind = match (existed, &now) {
            (_, None) => ChangeKind::Deleted,
            (true, _) => ChangeKind::Modified,
            (false, _) => ChangeKind::Created,
        };
        Self { kind, now }
    }

    /// The bytes that are there now, as far as they were read.
    pub fn content(&self) -> Option<&Blob> {
        match self.now.as_ref()? {
            Entry::File(file) => Some(&file.content),
            Entry::Partial { content, .. } => Some(content),
            _ => None,
        }
    }
}

/// The ways in which a path changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Created,
    /// It has other bytes, other permissions or another type.
    Modified,
    /// It is gone.
    Deleted,
}

impl ChangeKind {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

/// What a path holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// A regular file, read whole.
    File(File),
    /// A regular file past the [limits](crate::limits).
    Partial {
        /// The bytes that were read, without the holes of a sparse file.
        content: Blob,
        /// Its full size.
        size: u64,
    },
    /// A symbolic link, which is never followed.
    Link {
        /// Where it points.
        target: String,
    },
    /// An empty folder.
    Folder,
    /// A pipe, socket or device, which is never opened.
    Special,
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
    /// The request line, headers and body. Of HTTPS, only the `CONNECT` request shows.
    pub content: Blob,
    /// Whether `content` lacks part of the request.
    pub cut: bool,
    /// Whether it was let through.
    pub allowed: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(entries: &[(&str, bool, Option<&str>)]) -> Changes {
        let change = |existed, text: Option<&str>| {
            Change::new(existed, text.map(|text| Entry::File(File::new(text))))
        };
        let files = entries.iter().map(|&(path, old, text)| (path.to_owned(), change(old, text)));
        Changes { files: files.collect(), ..Changes::default() }
    }

    #[test]
    fn set_up_is_not_charged_to_the_agent() {
        let planted = Files::from([("/restored".into(), File::new("planted"))]);
        let prepared = changes(&[
            ("/kept", false, Some("a")),
            ("/edited", false, Some("a")),
            ("/removed", false, Some("a")),
            ("/restored", true, Some("cleaned")),
        ]);
        let at_end = changes(&[
            ("/kept", false, Some("a")),
            ("/edited", false, Some("b")),
            ("/new", false, Some("c")),
        ]);
        let expected = changes(&[
            ("/edited", true, Some("b")),
            ("/removed", true, None),
            ("/restored", true, Some("planted")),
            ("/new", false, Some("c")),
        ]);
        assert_eq!(at_end.since(&prepared, &planted), expected);
    }
}
