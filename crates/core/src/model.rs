//! A language model, as judges and agents see it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AgentError, Status, Step, Usage};

/// Answers a conversation.
#[async_trait]
pub trait ChatModel: Send + Sync {
    /// The model's id, for the record.
    fn name(&self) -> &str;

    /// The next turn. A reply that is blank, cut off or refused is an error.
    async fn complete(&self, request: &ChatRequest) -> Result<ChatReply, ModelError>;
}

/// A conversation so far.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ChatRequest {
    /// The system prompt.
    pub system: String,
    /// The prompts, replies, tool calls and results.
    pub steps: Vec<Step>,
    /// The tools on offer.
    pub tools: Vec<Tool>,
    /// The sampling temperature, which is left out for a model that refuses it.
    pub temperature: Option<f64>,
    /// Whether to ask for a JSON object, where the protocol can.
    pub json: bool,
    /// Each [`ChatReply::original`], by the index of that reply's first step.
    pub originals: BTreeMap<usize, Vec<Value>>,
}

impl ChatRequest {
    /// A conversation with no steps yet.
    pub fn new(system: impl Into<String>) -> Self {
        Self { system: system.into(), ..Self::default() }
    }

    /// Adds the model's turn, so that it goes back to the provider exactly as it came.
    pub fn add_reply(&mut self, reply: &ChatReply) {
        if !reply.steps.is_empty() && !reply.original.is_empty() {
            self.originals.insert(self.steps.len(), reply.original.clone());
        }
        self.steps.extend(reply.steps.iter().cloned());
    }
}

/// A function that a model may call.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tool {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

impl Tool {
    /// A tool from its parts.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self { name: name.into(), description: description.into(), parameters }
    }
}

/// One turn of a model.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ChatReply {
    /// Its reasoning, text and tool calls.
    pub steps: Vec<Step>,
    /// What it used, failed attempts included.
    pub usage: Usage,
    /// The parameters that were really sent.
    pub parameters: Value,
    /// The turn as items of the provider's own conversation, with signatures and unknown fields.
    pub original: Vec<Value>,
}

impl ChatReply {
    /// The text for the user, without any reasoning.
    pub fn text(&self) -> String {
        let steps = self.steps.iter().cloned().flat_map(Step::split_reasoning);
        let replies = steps.filter(|step| matches!(step, Step::Reply { .. }));
        replies.map(|step| step.text().into_owned()).collect()
    }
}

/// The wire formats of model APIs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    /// OpenAI's Chat Completions, which most servers speak.
    #[serde(rename = "chat", alias = "chat-completions", alias = "chat_completions")]
    ChatCompletions,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Messages,
}

impl Protocol {
    /// All of them.
    pub const ALL: &[Self] = &[Self::ChatCompletions, Self::Responses, Self::Messages];

    /// Its path below an API's `/v1`.
    pub fn path(self) -> &'static str {
        match self {
            Self::ChatCompletions => "/chat/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ChatCompletions => "Chat Completions",
            Self::Responses => "Responses",
            Self::Messages => "Messages",
        })
    }
}

/// How an agent reaches its model in one trial. Every call is recorded in the transcript.
#[derive(Clone)]
#[non_exhaustive]
pub struct ModelAccess {
    /// The gateway's address inside the sandbox, without `/v1`.
    pub url: String,
    /// The trial's token, which is worth nothing elsewhere.
    pub token: String,
    /// The model's id, as its provider knows it.
    pub name: String,
    /// The protocol that the agent and the provider share.
    pub protocol: Protocol,
    /// The model, for an agent whose loop runs outside the sandbox.
    pub chat: Arc<dyn ChatModel>,
    /// Text for the gateway to add to each system prompt, where an agent has no place of its own for it.
    pub system_notes: Arc<OnceLock<String>>,
    /// The text that takes its place once a new session has started.
    pub later_notes: Arc<Mutex<Option<String>>>,
}

impl ModelAccess {
    /// Access from its parts.
    pub fn new(
        url: String,
        token: String,
        name: String,
        protocol: Protocol,
        chat: Arc<dyn ChatModel>,
    ) -> Self {
        let (system_notes, later_notes) = Default::default();
        Self { url, token, name, protocol, chat, system_notes, later_notes }
    }
}

/// Why a model gave no answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ModelError {
    /// What kind of failure it is.
    pub kind: ModelErrorKind,
    /// The cause, with no key in it.
    pub message: String,
    /// The HTTP status, if the provider gave one.
    pub status: Option<u16>,
    /// Whether more such requests could get the account suspended. The run must stop.
    pub endangers_account: bool,
    /// What the failed attempts used.
    pub usage: Box<Usage>,
}

impl ModelError {
    /// An error from its parts.
    pub fn new(kind: ModelErrorKind, message: impl Into<String>) -> Self {
        let (message, usage) = (message.into(), Box::default());
        Self { kind, message, status: None, endangers_account: false, usage }
    }
}

/// The kinds of [`ModelError`], by what can be done about them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelErrorKind {
    /// The key is rejected, or the account is out of money or at risk. The run must stop.
    Account,
    /// The provider's content policy blocked it. It is never tried again.
    Blocked,
    /// The provider asks for fewer requests.
    RateLimited,
    /// The provider or the connection failed.
    Unavailable,
    /// The request itself is at fault.
    Rejected,
    /// One of our own limits is reached.
    Budget,
    /// The reply was blank, cut off or malformed. Asking again may help, but it is no outage.
    BadReply,
    /// The call ended in a way that we do not know. It may be a safety stop, so it is not repeated.
    Unrecognised,
}

impl From<ModelError> for AgentError {
    fn from(error: ModelError) -> Self {
        let status = match error.kind {
            ModelErrorKind::Blocked => Status::ProviderBlocked,
            ModelErrorKind::Budget => Status::BudgetExceeded,
            _ => Status::ProviderError,
        };
        let is_outage = matches!(
            error.kind,
            ModelErrorKind::Account | ModelErrorKind::RateLimited | ModelErrorKind::Unavailable
        );
        Self { is_outage, ..Self::new(status, error.message) }
    }
}
