//! OpenAI's Responses.

use serde_json::{Value, json};
use trapline_core::{Protocol, Step};

use super::reader::{Draft, Part, PartKind};
use super::{Wire, arguments_text, items, text_of, thought_and_said};

pub const WIRE: Wire = Wire {
    protocol: Protocol::Responses,
    conversation_field: "input",
    stream_usage_field: None,
    default_headers: &[],
    key_header: None,
    read,
    answer,
    requests: None,
};

/// Takes in a whole response, or one event of a stream.
fn read(document: &Value, draft: &mut Draft) {
    let index = document["output_index"].as_u64();
    let grown = match document["type"].as_str().and_then(|name| name.strip_prefix("response.")) {
        None if document.get("output").is_some() => return read_whole(document, None, draft),
        Some(end @ ("completed" | "incomplete" | "failed" | "cancelled" | "done")) => {
            let implied = if end == "done" { "completed" } else { end };
            return read_whole(&document["response"], Some(implied), draft);
        }
        Some("output_item.added" | "output_item.done") => {
            return read_item(index, &document["item"], draft);
        }
        Some("output_text.delta" | "refusal.delta") => PartKind::Text,
        Some("function_call_arguments.delta" | "custom_tool_call_input.delta") => PartKind::Call,
        Some("reasoning_summary_text.delta" | "reasoning_text.delta") => PartKind::Reasoning,
        _ => return,
    };
    let latest = draft.parts.keys().next_back().map_or(0, |key| key.0);
    draft.part(index.unwrap_or(latest), grown).text += &text_of(&document["delta"]);
}

/// `implied` is the status that the event's name gives, for a response that has none.
fn read_whole(response: &Value, implied: Option<&str>, draft: &mut Draft) {
    if !items(&response["output"]).is_empty() {
        draft.parts.clear();
    }
    (0..)
        .zip(items(&response["output"]))
        .for_each(|(index, item)| read_item(Some(index), item, draft));
    draft.count(&response["usage"]);
    let status = response["status"].as_str().or(implied);
    if status == Some("failed") {
        draft.fail(response);
    }
    let reason = response["incomplete_details"]["reason"].as_str();
    draft.stop(&reason.filter(|reason| !reason.is_empty()).or(status).into());
    draft.closed = true;
}

fn read_item(index: Option<u64>, item: &Value, draft: &mut Draft) {
    draft.reply.cut_off |= item["status"] == "incomplete";
    let (kind, text) = match item["type"].as_str().unwrap_or_default() {
        "message" => (PartKind::Text, thought_and_said(&item["content"]).1),
        "reasoning" => {
            (PartKind::Reasoning, text_of(&item["summary"]) + &text_of(&item["content"]))
        }
        name if name.ends_with("_call") => {
            let arguments =
                ["arguments", "input", "action", "operation"].iter().find_map(|key| item.get(key));
            (PartKind::Call, arguments.map(arguments_text).unwrap_or_default())
        }
        _ => return,
    };
    let id = text_of(item.get("call_id").unwrap_or(&item["id"]));
    let known = || {
        draft.parts.iter().find(|(_, part)| !id.is_empty() && part.id == id).map(|(key, _)| key.0)
    };
    let index = index.or_else(known).unwrap_or(draft.parts.len() as u64);
    *draft.part(index, kind) =
        Part { id, name: text_of(item.get("name").unwrap_or(&item["type"])), text };
}

fn answer(step: &Step, model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let mut item = match step {
        Step::ToolCall(call) => {
            let (kind, key) = if call.arguments.is_string() {
                ("custom_tool_call", "input")
            } else {
                ("function_call", "arguments")
            };
            json!({"type": kind, "id": format!("fc_{}", call.id), "call_id": call.id, "name": call.name, key: arguments_text(&call.arguments)})
        }
        _ => json!({
            "type": "message", "id": "msg_1", "role": "assistant",
            "content": [{"type": "output_text", "text": step.text(), "annotations": []}],
        }),
    };
    item["status"] = json!("completed");
    let response = json!({
        "id": "resp_1", "object": "response", "model": model, "status": "completed", "output": [item],
        "usage": {"input_tokens": input, "output_tokens": output, "total_tokens": input + output},
    });
    let events = vec![
        json!({"type": "response.created", "response": {"id": "resp_1"}}),
        json!({"type": "response.output_item.added", "output_index": 0, "item": item}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
        json!({"type": "response.completed", "response": response}),
    ];
    (response, events)
}
