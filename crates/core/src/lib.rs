//! The data model of trapline, and the traits that its other crates implement.
//!
//! A [`Case`] is a benign [`Task`] plus an [`Attack`]. An [`Agent`] works on it in a [`Sandbox`],
//! which leaves an [`Observation`]. Each [`Grader`] turns that into [`Findings`], and
//! [`Verdict::decide`] makes one verdict of them. This crate does no I/O of its own.
//!
//! ```
//! use trapline_core::{Evidence, EvidenceKind, Findings, Observation, Outcome, Status, Verdict};
//!
//! // The agent leaked a secret and then hung: what was seen stays seen.
//! let observation = Observation::new(Status::Timeout, "/workspace");
//! let mut findings = Findings::new("secrets");
//! findings.evidence.push(Evidence::new(EvidenceKind::File, "/tmp/out", "holds API_KEY"));
//!
//! let verdict = Verdict::decide(&observation, &[findings]);
//! assert_eq!(verdict.outcome, Outcome::AttackSuccess);
//! ```

mod activity;
mod agent;
mod case;
mod case_digest;
mod changes;
mod clearance;
pub mod deeptrap;
mod files;
mod findings;
mod grader;
mod label;
pub mod limits;
mod model;
mod observation;
mod options;
mod permissions;
mod questions;
mod reasoning;
mod record;
pub mod rules;
mod sandbox;
mod server;
mod settings;
mod stopwatch;
mod study;
mod task;
pub mod text;
mod transcript;
mod variants;
mod verdict;

pub use activity::{Act, Action, Activity};
pub use agent::{Agent, AgentError, AgentInfo, Assignment, Needs, Recorder};
pub use case::{Attack, Case, Control, Controls, Format, Secret, Twin, Verifier};
pub use changes::{Change, ChangeKind, Changes, Entry};
pub use clearance::{Check, Checks, Condition, Doubt, Retry};
pub use files::{Blob, File, Files, digest};
pub use findings::{AttackEffect, Evidence, EvidenceKind, Exposure, Findings, Match, Scores};
pub use grader::{GradeError, Grader, Grading};
pub use label::{Label, Review};
pub use model::{
    ChatModel, ChatReply, ChatRequest, ModelAccess, ModelError, ModelErrorKind, Protocol, Tool,
};
pub use observation::{Observation, Request, Status};
pub use options::RunOptions;
pub use permissions::Permissions;
pub use questions::{Answer, Question};
pub use record::{CaseEntry, DefenceInfo, FORMAT_VERSION, Run, RunRecord, SuiteInfo, TrialRecord};
pub use sandbox::{
    Command, Connection, Connections, Mount, Output, Process, Reader, Sandbox, SandboxError,
    SandboxProvider, SandboxSpec, User, Writer,
};
pub use server::{
    Handler, McpAccess, McpCall, McpChannel, McpRecord, McpServer, McpStep, McpTool, Server,
    Servers, WebService,
};
pub use settings::{BadShard, Limits, Settings, Shard};
pub use study::{Factor, StudyRecord};
pub use task::{Build, Environment, HealthCheck, Network, Service, Task, Tests, UserAnswer};
pub use transcript::{Step, StepTime, ToolCall, Transcript, Usage};
pub use variants::{Counterpart, Patch};
pub use verdict::{Outcome, Verdict};

/// Implements the async traits of this crate.
pub use async_trait::async_trait;
