//! The three wire protocols, read into the one kind of step and written from it.

mod chat;
mod finish;
mod messages;
mod reader;
mod responses;
mod tools;

use serde_json::{Map, Value};
use trapline_core::{ChatRequest, Protocol, Step};

#[cfg(feature = "http")]
pub use self::reader::REPLY_BYTES;
pub use self::reader::{Reply, ReplyReader};
pub(crate) use self::tools::offered;
pub use self::tools::{holds_tool_call, tool_names};

/// What a request tells the model: context, prompts and tool results, without the model's own turns.
pub fn inputs(protocol: Protocol, request: &Value) -> Vec<Step> {
    let mut steps = Vec::new();
    for key in ["system", "instructions"] {
        add_content("system", &request[key], &mut steps);
    }
    let conversation = &request[if protocol == Protocol::Responses { "input" } else { "messages" }];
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

/// The conversation and tools of a request of our own.
pub(crate) fn request(protocol: Protocol, request: &ChatRequest) -> Map<String, Value> {
    let body = if protocol == Protocol::Messages {
        messages::request(request)
    } else {
        chat::request(request)
    };
    let mut body = body.as_object().cloned().unwrap_or_default();
    body.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    body
}

/// A model's answer of one step, in the form that the request asks for.
pub(crate) fn answer(protocol: Protocol, step: &Step, request: &Value) -> String {
    // A rough count, so that whatever reads usage has some to read.
    let tokens = [request.to_string().len(), step.text().len()].map(|bytes| bytes / 4 + 1);
    let (whole, events) = match protocol {
        Protocol::Responses => responses::answer(step, &request["model"], tokens),
        Protocol::Messages => messages::answer(step, &request["model"], tokens),
        _ => chat::answer(step, &request["model"], tokens),
    };
    if request["stream"] != true {
        return whole.to_string();
    }
    let frame = |event: &Value| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {}\n\n", arguments_text(event)),
    };
    events.iter().map(frame).collect()
}
