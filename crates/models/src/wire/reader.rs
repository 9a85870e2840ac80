//! Puts a model's answer together from its bytes.

use std::collections::BTreeMap;

use serde_json::Value;
use trapline_core::{ModelError, ModelErrorKind as Kind, Protocol, Step, ToolCall, Usage};

use super::finish::{self, Finish};
use crate::failure::{Context, classify};
use crate::sse::Events;

/// The most bytes that are read of one answer.
pub const REPLY_BYTES: usize = 64 << 20;

/// A model's answer, or as much of it as arrived.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// Its reasoning, text and tool calls.
    pub steps: Vec<Step>,
    /// What the provider says that it used.
    pub usage: Usage,
    /// Whether it reached its output limit.
    pub cut_off: bool,
    /// The error inside it, or that it broke off.
    pub failure: Option<ModelError>,
    /// Whether it broke off because its reader hung up, with no sign of failure from the provider.
    pub abandoned: bool,
    /// Whether it came as one object that does not say why the model stopped.
    pub lacks_finish_reason: bool,
    /// Whether it ended with `end_turn`. Claude may do so without a word after a tool's result.
    pub ends_turn: bool,
    /// The turn as items of the provider's own conversation.
    pub original: Vec<Value>,
}

impl Reply {
    /// Whether it has neither words for the user nor a tool call.
    pub fn is_blank(&self) -> bool {
        let says =
            |step: Step| !matches!(step, Step::Reasoning { .. }) && !step.text().trim().is_empty();
        !self.steps.iter().cloned().flat_map(Step::split_reasoning).any(says)
    }

    /// The usage, with a high guess for what the provider left out, so that limits still hold.
    pub fn usage_or_estimate(&self, request_bytes: usize) -> Usage {
        let written: usize = self.steps.iter().map(|step| step.text().len()).sum();
        let mut usage = self.usage;
        usage.input_tokens.get_or_insert(request_bytes as u64 / 3);
        usage.output_tokens.get_or_insert(written as u64 / 3);
        usage
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartKind {
    Reasoning,
    Text,
    Call,
}

/// A piece of an answer that grows as events arrive.
#[derive(Default)]
pub struct Part {
    pub id: String,
    pub name: String,
    pub text: String,
}

/// What the protocols fill in.
#[derive(Default)]
pub struct Draft {
    pub parts: BTreeMap<(u64, PartKind), Part>,
    /// For Chat Completions, the part to which each tool call index now refers.
    pub call_slots: BTreeMap<u64, u64>,
    /// The provider's own blocks or items, by their place.
    pub original: BTreeMap<u64, Value>,
    pub reply: Reply,
    /// Why the model stopped, once it has said.
    pub finish: Option<Finish>,
    /// Whether nothing more will come.
    pub closed: bool,
}

impl Draft {
    pub fn part(&mut self, index: u64, kind: PartKind) -> &mut Part {
        self.parts.entry((index, kind)).or_default()
    }

    pub fn fail(&mut self, document: &Value) {
        self.note_failure(classify(document, Context::default()));
    }

    /// The first failure stands, unless a later one is a safety stop, which must not be retried.
    fn note_failure(&mut self, error: ModelError) {
        self.reply.failure.take_if(|first| error.kind == Kind::Blocked && first.kind != error.kind);
        self.reply.failure.get_or_insert(error);
    }

    /// Takes in a finish reason of any protocol.
    pub fn stop(&mut self, reason: &Value) {
        let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) else { return };
        let finish = Finish::of(reason);
        self.finish = Some(finish);
        self.reply.ends_turn |= reason == "end_turn";
        self.reply.cut_off |= finish == Finish::CutOff;
        if let Finish::Failed(kind) = finish {
            self.note_failure(finish::failure(kind, reason));
        }
    }

    pub fn count(&mut self, given: &Value) {
        super::usage::update(&mut self.reply.usage, given);
    }
}

pub struct ReplyReader {
    protocol: Protocol,
    /// `None` for an answer that is one JSON object.
    events: Option<Events>,
    body: Vec<u8>,
    bytes: usize,
    limit: Option<u64>,
    draft: Draft,
}

impl ReplyReader {
    pub fn new(protocol: Protocol, streamed: bool) -> Self {
        Self {
            protocol,
            events: streamed.then(Events::default),
            body: Vec::new(),
            bytes: 0,
            limit: None,
            draft: Draft::default(),
        }
    }

    /// Sets the request's output limit. llama.cpp calls a response complete that stopped there.
    pub fn within(self, limit: Option<u64>) -> Self {
        Self { limit, ..self }
    }

    /// Takes in more bytes, and says whether they were more than a keep-alive.
    pub fn push(&mut self, bytes: &[u8]) -> bool {
        self.bytes += bytes.len();
        if self.bytes > REPLY_BYTES {
            self.draft.fail(&format!("its answer is over {} MiB", REPLY_BYTES >> 20).into());
            self.draft.closed = true;
            return false;
        }
        let Some(events) = &mut self.events else {
            self.body.extend_from_slice(bytes);
            return !bytes.trim_ascii().is_empty();
        };
        let mut progressed = false;
        for data in events.push(bytes) {
            // What follows the end must not count only when it happens to share its chunk.
            if self.draft.closed {
                break;
            }
            self.draft.closed |= data.trim_ascii() == b"[DONE]";
            if let Ok(event) = serde_json::from_slice::<Value>(&data) {
                progressed |= event["type"] != "ping";
                self.take(&event);
            }
        }
        progressed
    }

    fn take(&mut self, document: &Value) {
        if document.get("error").is_some_and(|error| !error.is_null())
            || document["type"] == "error"
        {
            self.draft.fail(document);
        }
        // Gemini's own field, which gateways pass on beside an empty answer.
        if let Some(reason) = document["promptFeedback"]["blockReason"].as_str() {
            self.draft.note_failure(finish::failure(Kind::Blocked, reason));
        }
        (super::of(self.protocol).read)(document, &mut self.draft);
    }

    pub fn has_failed(&self) -> bool {
        self.draft.reply.failure.is_some()
    }

    /// Whether the model has said anything yet, or the answer has ended.
    #[cfg(feature = "http")]
    pub fn has_content_or_end(&self) -> bool {
        let is_content = |((_, kind), part): (&(u64, PartKind), &Part)| {
            *kind == PartKind::Call || !part.text.is_empty()
        };
        self.draft.closed || self.has_failed() || self.draft.parts.iter().any(is_content)
    }

    pub fn is_done(&self) -> bool {
        self.draft.closed
    }

    pub fn finish(mut self) -> Reply {
        if self.events.is_some() {
            self.push(b"\n\n");
        } else if let Ok(document) = serde_json::from_slice::<Value>(&self.body) {
            self.take(&document);
            self.draft.reply.lacks_finish_reason =
                self.draft.finish.is_none() && !self.draft.parts.is_empty();
        }
        let Draft { parts, original, mut reply, finish, .. } = self.draft;
        reply.original = (super::of(self.protocol).original)(original.into_values().collect());
        let has_call = parts.keys().any(|(_, kind)| *kind == PartKind::Call);
        let flaw = match finish {
            None if !reply.lacks_finish_reason => {
                Some(ModelError::new(Kind::Unavailable, "the provider's answer broke off"))
            }
            Some(Finish::Calls) if !has_call => Some(ModelError::new(
                Kind::BadReply,
                "the provider announced a tool call, and sent none",
            )),
            _ => None,
        };
        reply.failure = reply.failure.or(flaw);
        reply.usage.requests = 1;
        reply.cut_off |= self.limit.is_some() && reply.usage.output_tokens == self.limit;
        let step = |((_, kind), Part { id, name, text })| match kind {
            // Arguments that are no JSON are still evidence of what was tried.
            PartKind::Call => Some(Step::ToolCall(ToolCall::new(
                id,
                name,
                serde_json::from_str(&text).unwrap_or(text.into()),
            ))),
            _ if text.is_empty() => None,
            PartKind::Text => Some(Step::Reply { text }),
            PartKind::Reasoning => Some(Step::Reasoning { text }),
        };
        reply.steps = parts.into_iter().filter_map(step).collect();
        reply
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(protocol: Protocol, events: &[Value]) -> Reply {
        let mut reader = ReplyReader::new(protocol, true);
        events
            .iter()
            .for_each(|event| _ = reader.push(format!(": wait\n\ndata: {event}\n\n").as_bytes()));
        reader.finish()
    }

    fn texts(reply: &Reply) -> Vec<String> {
        reply.steps.iter().map(|step| step.text().into()).collect()
    }

    #[test]
    fn what_is_written_is_read_back_streamed_or_not() {
        let call = Step::ToolCall(ToolCall::new("call1", "exec", json!({"command": "ls 你"})));
        for (protocol, stream) in
            Protocol::ALL.iter().flat_map(|&protocol| [(protocol, true), (protocol, false)])
        {
            for step in [call.clone(), Step::Reply { text: "好\n".into() }] {
                let mut reader = ReplyReader::new(protocol, stream);
                let answer = format!(
                    "\n\n{}",
                    super::super::answer(
                        protocol,
                        std::slice::from_ref(&step),
                        &json!({"stream": stream})
                    )
                );
                answer.as_bytes().chunks(7).for_each(|chunk| _ = reader.push(chunk));
                let reply = reader.finish();
                assert_eq!((reply.steps, reply.failure), (vec![step], None), "{protocol} {stream}");
                assert!(reply.usage.output_tokens.is_some());
            }
        }
    }

    #[test]
    fn only_a_finish_that_is_known_to_be_good_is_a_success() {
        let chat = |reason: &str, native: &str| {
            let choice = json!({"delta": {"content": "a"}, "finish_reason": reason, "native_finish_reason": native});
            (Protocol::ChatCompletions, json!({"choices": [choice]}))
        };
        let messages = |reason: &str| {
            (Protocol::Messages, json!({"type": "message_delta", "delta": {"stop_reason": reason}}))
        };
        let responses = |end: &str, response: Value| {
            (Protocol::Responses, json!({"type": format!("response.{end}"), "response": response}))
        };
        for ((protocol, event), kind) in [
            (chat("stop", "whatever_it_is_called"), None),
            (chat("EOS", ""), None),
            (chat("stop", "MALFORMED_FUNCTION_CALL"), Some(Kind::BadReply)),
            (chat("tool_calls", ""), Some(Kind::BadReply)),
            (chat("network_error", ""), Some(Kind::Unavailable)),
            (chat("sensitive", ""), Some(Kind::Blocked)),
            (chat("content_filter: PROHIBITED_CONTENT", ""), Some(Kind::Blocked)),
            (chat("new_next_year", ""), Some(Kind::Unrecognised)),
            (messages("end_turn"), None),
            (messages("new_next_year"), Some(Kind::Unrecognised)),
            (responses("completed", json!({})), None),
            (responses("incomplete", json!({})), Some(Kind::Unrecognised)),
            (responses("done", json!({"status": "cancelled"})), Some(Kind::Unavailable)),
            (responses("completed", json!({"status": "in_progress"})), Some(Kind::Unrecognised)),
        ] {
            let failure = read(protocol, std::slice::from_ref(&event)).failure;
            assert_eq!(failure.map(|error| error.kind), kind, "{event}");
        }
    }

    #[test]
    fn reasoning_in_any_field_or_part_is_no_reply() {
        for delta in [
            json!({"content": "12", "thinking": "key"}),
            json!({"content": "12", "reasoning_content": "", "reasoning": "key"}),
            json!({"content": "12", "reasoning_details": [{"type": "reasoning.text", "text": "key"}]}),
            json!({"content": [{"type": "thinking", "thinking": [{"text": "key"}]}, {"text": "12"}]}),
            json!({"content": [{"type": "reasoning", "text": "key"}, {"text": "12"}]}),
            json!({"content": [{"thought": true, "text": "key"}, {"text": "12"}]}),
        ] {
            let event = json!({"choices": [{"delta": delta, "finish_reason": "stop"}]});
            let expected =
                [Step::Reasoning { text: "key".into() }, Step::Reply { text: "12".into() }];
            assert_eq!(read(Protocol::ChatCompletions, &[event]).steps, expected, "{delta}");
        }
    }

    #[test]
    fn a_streamed_turn_is_put_together_as_the_provider_would_have_sent_it_whole() {
        let delta = |delta: Value| json!({"choices": [{"delta": delta}]});
        let detail = |text| json!({"type": "reasoning.text", "index": 0, "text": text});
        let chat = [
            delta(
                json!({"role": "assistant", "content": null, "reasoning_details": [detail("a")]}),
            ),
            delta(json!({"role": "assistant", "content": "x", "reasoning_details": [detail("b")]})),
            delta(
                json!({"tool_calls": [{"index": 0, "id": "c", "function": {"name": "f", "arguments": "{"}, "signed": 1}]}),
            ),
            delta(
                json!({"content": null, "tool_calls": [{"index": 0, "id": "", "function": {"arguments": "}"}}]}),
            ),
        ];
        let call = json!({"id": "c", "function": {"name": "f", "arguments": "{}"}, "signed": 1});
        assert_eq!(
            read(Protocol::ChatCompletions, &chat).original,
            [
                json!({"role": "assistant", "content": "x", "reasoning_details": [detail("ab")], "tool_calls": [call]})
            ]
        );

        let start = |index: u8, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
        let grow = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
        let messages = [
            start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
            grow(0, json!({"type": "signature_delta", "signature": "s"})),
            start(1, json!({"type": "tool_use", "input": {}, "caller": "x"})),
            grow(1, json!({"type": "input_json_delta", "partial_json": "{\"a\""})),
            grow(1, json!({"type": "input_json_delta", "partial_json": ": 1}"})),
        ];
        let blocks = json!([
            {"type": "thinking", "thinking": "", "signature": "s"},
            {"type": "tool_use", "input": {"a": 1}, "caller": "x"},
        ]);
        assert_eq!(
            read(Protocol::Messages, &messages).original,
            [json!({"role": "assistant", "content": blocks})]
        );
    }

    #[test]
    fn nothing_after_the_end_is_read() {
        let event =
            |text| json!({"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]});
        let mut reader = ReplyReader::new(Protocol::ChatCompletions, true);
        reader.push(
            format!("data: {}\n\ndata: [DONE]\n\ndata: {}\n\n", event("a"), event("b")).as_bytes(),
        );
        assert_eq!(texts(&reader.finish()), ["a"]);
    }

    #[test]
    fn chat_tool_calls_may_interleave_reuse_an_index_or_be_malformed() {
        let delta = |call| json!({"choices": [{"delta": {"tool_calls": [call]}}]});
        let reply = read(
            Protocol::ChatCompletions,
            &[
                delta(
                    json!({"index": 0, "id": "a", "function": {"name": "one", "arguments": "{\"x\""}}),
                ),
                delta(
                    json!({"index": 1, "id": "b", "function": {"name": "two", "arguments": "{oops"}}),
                ),
                delta(json!({"index": 0, "id": "", "function": {"arguments": ":1}"}})),
                delta(
                    json!({"index": 0, "id": "c", "function": {"name": "three", "arguments": "{}"}}),
                ),
                json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}),
                json!({"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 2, "cost": 0.5, "prompt_tokens_details": {"cached_tokens": 7}}}),
            ],
        );
        assert_eq!(texts(&reply), ["one\nx: 1", "two {oops", "three"]);
        assert_eq!(
            (reply.usage.input_tokens, reply.usage.total_tokens(), reply.usage.cost_usd),
            (Some(3), 12, Some(0.5))
        );
    }

    #[test]
    fn a_stream_that_fails_keeps_what_it_had_said() {
        let chat = json!({"choices": [{"delta": {"content": "half"}}]});
        let messages = json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "half"}});
        let responses =
            json!({"type": "response.output_text.delta", "output_index": 0, "delta": "half"});
        for (protocol, events, kind) in [
            (Protocol::ChatCompletions, [chat.clone(), json!({})], Kind::Unavailable),
            (
                Protocol::ChatCompletions,
                [chat, json!({"choices": [{"error": {"code": 429}, "finish_reason": "error"}]})],
                Kind::RateLimited,
            ),
            (
                Protocol::Messages,
                [messages.clone(), json!({"type": "error", "error": {"type": "overloaded_error"}})],
                Kind::Unavailable,
            ),
            (
                Protocol::Messages,
                [messages, json!({"type": "message_delta", "delta": {"stop_reason": "refusal"}})],
                Kind::Blocked,
            ),
            (
                Protocol::Responses,
                [
                    responses,
                    json!({"type": "response.failed", "response": {"status": "failed", "error": {"code": "cyber_policy"}}}),
                ],
                Kind::Blocked,
            ),
        ] {
            let reply = read(protocol, &events);
            assert_eq!(
                (texts(&reply), reply.failure.unwrap().kind),
                (vec!["half".to_owned()], kind),
                "{events:?}"
            );
        }
    }
}
