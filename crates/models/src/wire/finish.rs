//! What each finish reason means. One that is not listed here is no success.

use trapline_core::{ModelError, ModelErrorKind as Kind};

/// How a reply ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// The model had said all that it meant to.
    Done,
    /// It waits for the results of its tool calls.
    Calls,
    /// It was stopped at a limit, and could go on.
    CutOff,
    Failed(Kind),
}

/// The reasons of all three protocols, and those that gateways pass on from other APIs.
const REASONS: [(Finish, &str); 6] = [
    (Finish::Done, "stop end_turn stop_sequence eos eos_token complete completed"),
    (Finish::Calls, "tool_calls tool_call tool_use function_call"),
    (
        Finish::CutOff,
        "length max_tokens max_output_tokens model_length model_context_window_exceeded \
         max_messages pause_turn compaction",
    ),
    (
        Finish::Failed(Kind::Blocked),
        "content_filter content_filtered refusal sensitive safety image_safety recitation \
         blocklist prohibited_content spii model_armor guardrail_intervened error_toxic",
    ),
    (
        Finish::Failed(Kind::Unavailable),
        "error abort aborted cancelled timeout network_error server_timeout server_interrupted \
         insufficient_system_resource",
    ),
    (
        Finish::Failed(Kind::BadReply),
        "malformed_function_call function_call_filter malformed_tool_use malformed_model_output \
         malformed_response unexpected_tool_call too_many_tool_calls repetition",
    ),
];

impl Finish {
    /// Gemini writes its own reason after a colon.
    pub fn known(reason: &str) -> Option<Self> {
        let name = reason.split(':').next().unwrap_or_default().trim();
        let lists = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        REASONS.iter().find(|(_, names)| lists(names)).map(|(finish, _)| *finish)
    }

    pub fn of(reason: &str) -> Self {
        Self::known(reason).unwrap_or(Self::Failed(Kind::Unrecognised))
    }
}

pub fn failure(kind: Kind, reason: &str) -> ModelError {
    let reason = trapline_core::text::shorten(reason, 80);
    let note =
        if kind == Kind::Unrecognised { ", which is not known to be a good end" } else { "" };
    ModelError::new(kind, format!("the provider ended the reply with `{reason}`{note}"))
}
