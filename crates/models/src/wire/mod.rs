//! Translates between each wire protocol and trapline's own [`Step`]s.
//!
//! To add a protocol, add its variant to [`Protocol`], describe it with a [`Wire`] in a file of its
//! own, and list that in [`WIRES`].

mod chat;
mod finish;
mod messages;
mod pieces;
mod reader;
mod request;
mod responses;
mod tools;
mod usage;

use serde_json::Value;
use trapline_core::{ChatRequest, Protocol, Step};

use self::pieces::merge;
use self::reader::Draft;
#[cfg(feature = "http")]
pub use self::reader::REPLY_BYTES;
pub use self::reader::{Reply, ReplyReader};
pub(crate) use self::request::{add_to_system_prompt, ask_for_caching, request};
use self::request::{conversation, is_models};
pub(crate) use self::tools::offered;
pub use self::tools::{holds_tool_call, tool_names};

/// All that is particular to one protocol.
#[cfg_attr(not(feature = "http"), expect(dead_code, reason = "only HTTP has headers"))]
pub(crate) struct Wire {
    protocol: Protocol,
    /// The field of a request that holds the conversation.
    conversation_field: &'static str,
    /// The field that holds the system prompt, unless that is the conversation's first item.
    system_field: Option<&'static str>,
    /// The field to switch on in a request, if a stream reports no usage without it.
    pub stream_usage_field: Option<&'static str>,
    /// Headers that the API requires. They are added unless the caller sent its own.
    pub default_headers: &'static [(&'static str, &'static str)],
    /// The header for an API key, if that is not sent as a bearer token.
    pub key_header: Option<&'static str>,
    /// Takes in a whole reply, or one event of a stream.
    read: fn(&Value, &mut Draft),
    answer: WriteAnswer,
    /// The field that says how hard the model is to think.
    pub effort_field: &'static str,
    /// The fields that can hold the output limit, the usual one first.
    pub limit_fields: &'static [&'static str],
    /// Whether a request must have an output limit.
    pub needs_limit: bool,
    /// Writes the conversation and tools of a request of our own.
    request: fn(&ChatRequest) -> Value,
    /// Writes its further fields, which a model may refuse.
    pub options: fn(&ChatRequest) -> Value,
    /// The model's turn as items of a later request's conversation, from [`Draft::original`].
    original: fn(Vec<Value>) -> Vec<Value>,
}

/// From its steps, the model's name and the input and output tokens, makes a scripted model's reply:
/// as one object, and as the events of a stream.
type WriteAnswer = fn(&[Step], &Value, [usize; 2]) -> (Value, Vec<Value>);

/// One row for each protocol, in the order of the enum. A missing or misplaced row does not compile.
const WIRES: [&Wire; Protocol::ALL.len()] = [&chat::WIRE, &responses::WIRE, &messages::WIRE];

const _: () = {
    let mut row = 0;
    while row < WIRES.len() {
        assert!(WIRES[row].protocol as usize == row);
        row += 1;
    }
};

pub(crate) fn of(protocol: Protocol) -> &'static Wire {
    WIRES[protocol as usize]
}

/// What a request tells the model: context, prompts and tool results, without the model's own turns.
pub fn inputs(protocol: Protocol, request: &Value) -> Vec<Step> {
    let mut steps = Vec::new();
    for key in ["system", "instructions"] {
        add_content("system", &request[key], &mut steps);
    }
    let conversation = &request[of(protocol).conversation_field];
    if conversation.is_string() {
        add_content("user", conversation, &mut steps);
    }
    for item in items(conversation) {
        match (item["role"].as_str(), item.get("output")) {
            (Some("assistant"), _) => {}
            (Some("tool" | "function"), _) => {
                steps.push(tool_result(&item["tool_call_id"], &item["content"]))
            }
            (Some(role), _) => add_content(role, &item["content"], &mut steps),
            (None, Some(output)) => steps.push(tool_result(&item["call_id"], output)),
            (None, None) => {}
        }
    }
    steps
}

fn add_content(role: &str, content: &Value, steps: &mut Vec<Step>) {
    for part in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
        let text = text_of(part);
        match role {
            _ if part["type"] == "tool_result" => {
                steps.push(tool_result(&part["tool_use_id"], &part["content"]))
            }
            _ if text.is_empty() => {}
            "user" => steps.push(Step::Prompt { text }),
            _ => steps.push(Step::Context { text }),
        }
    }
}

fn tool_result(id: &Value, content: &Value) -> Step {
    Step::ToolResult { call_id: text_of(id), text: text_of(content) }
}

/// The text of a string, a content part, or a list of either.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        Value::Object(part) => {
            part.get("text").or(part.get("refusal")).map(text_of).unwrap_or_default()
        }
        _ => String::new(),
    }
}

/// The reasoning and the reply in a message's content, whose parts may be of either kind.
fn thought_and_said(content: &Value) -> (String, String) {
    let (mut thought, mut said) = (String::new(), String::new());
    for part in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
        let kind = part["type"].as_str().unwrap_or_default();
        if kind.starts_with("thinking") || kind.starts_with("reasoning") || part["thought"] == true
        {
            let inner = ["thinking", "reasoning", "summary"].iter().find_map(|key| part.get(key));
            thought += &text_of(inner.unwrap_or(part));
        } else {
            said += &text_of(part);
        }
    }
    (thought, said)
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Tool arguments as the wire spells them.
fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A model's answer, in the form that the request asks for.
pub(crate) fn answer(protocol: Protocol, steps: &[Step], request: &Value) -> String {
    // A rough count, so that whatever reads usage has some to read.
    let written = steps.iter().map(|step| step.text().len()).sum();
    let tokens = [request.to_string().len(), written].map(|bytes| bytes / 4 + 1);
    let (whole, events) = (of(protocol).answer)(steps, &request["model"], tokens);
    if request["stream"] != true {
        return whole.to_string();
    }
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {}\n\n", arguments_text(event)),
    };
    events.iter().map(frame).collect()
}
