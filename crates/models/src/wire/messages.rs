//! Anthropic's Messages.

use serde_json::{Value, json};
use trapline_core::{ChatRequest, Protocol, Step};

use super::reader::{Draft, Part, PartKind};
use super::{RequestFormat, Wire, arguments_text, items, text_of};

pub const WIRE: Wire = Wire {
    protocol: Protocol::Messages,
    conversation_field: "messages",
    stream_usage_field: None,
    default_headers: &[("anthropic-version", "2023-06-01")],
    key_header: Some("x-api-key"),
    read,
    answer,
    requests: Some(&RequestFormat {
        write: request,
        has_json_mode: false,
        optional_parameters: &["temperature"],
    }),
};

/// Takes in a whole message, or one event of a stream.
fn read(document: &Value, draft: &mut Draft) {
    let (index, delta) = (document["index"].as_u64().unwrap_or(0), &document["delta"]);
    match document["type"].as_str().unwrap_or("message") {
        "message" => read_whole(document, draft),
        "message_start" => read_whole(&document["message"], draft),
        "content_block_start" => read_block(index, &document["content_block"], draft),
        "content_block_delta" => {
            for (key, kind) in [
                ("text", PartKind::Text),
                ("thinking", PartKind::Reasoning),
                ("partial_json", PartKind::Call),
            ] {
                if let Some(text) = delta[key].as_str() {
                    draft.part(index, kind).text += text;
                }
            }
        }
        "message_delta" => {
            draft.count(&document["usage"]);
            draft.stop(&delta["stop_reason"]);
        }
        "message_stop" => draft.closed = true,
        _ => {}
    }
}

fn read_whole(message: &Value, draft: &mut Draft) {
    (0..)
        .zip(items(&message["content"]))
        .for_each(|(index, block)| read_block(index, block, draft));
    draft.count(&message["usage"]);
    draft.stop(&message["stop_reason"]);
}

fn read_block(index: u64, block: &Value, draft: &mut Draft) {
    let (kind, text) = match block["type"].as_str().unwrap_or_default() {
        "text" => (PartKind::Text, text_of(block)),
        "thinking" => (PartKind::Reasoning, text_of(&block["thinking"])),
        // In a stream the input starts as an empty object, and its text follows.
        name if name.ends_with("tool_use") && block["input"] == json!({}) => {
            (PartKind::Call, String::new())
        }
        name if name.ends_with("tool_use") => (PartKind::Call, arguments_text(&block["input"])),
        _ => return,
    };
    *draft.part(index, kind) =
        Part { id: text_of(&block["id"]), name: text_of(&block["name"]), text };
}

fn block(step: &Step) -> Value {
    match step {
        Step::ToolCall(call) => {
            let input = if call.arguments.is_object() { call.arguments.clone() } else { json!({}) };
            json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
        }
        Step::ToolResult { call_id, text } => {
            json!({"type": "tool_result", "tool_use_id": call_id, "content": text})
        }
        _ => json!({"type": "text", "text": step.text()}),
    }
}

fn request(request: &ChatRequest) -> Value {
    let role = |step: &Step| {
        if matches!(step, Step::Reply { .. } | Step::ToolCall(_)) { "assistant" } else { "user" }
    };
    let steps: Vec<_> =
        request.steps.iter().filter(|step| !matches!(step, Step::Reasoning { .. })).collect();
    let messages = steps.chunk_by(|a, b| role(a) == role(b)).map(|turn| {
        json!({"role": role(turn[0]), "content": turn.iter().copied().map(block).collect::<Vec<_>>()})
    });
    let tools = (request.tools.iter())
        .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}));
    json!({"system": request.system, "messages": messages.collect::<Vec<_>>(), "tools": tools.collect::<Vec<_>>()})
}

fn answer(step: &Step, model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let mut opening = block(step);
    let (delta, reason) = if opening["type"] == "tool_use" {
        let input = std::mem::replace(&mut opening["input"], json!({}));
        (json!({"type": "input_json_delta", "partial_json": input.to_string()}), "tool_use")
    } else {
        (
            json!({"type": "text_delta", "text": std::mem::replace(&mut opening["text"], json!(""))}),
            "end_turn",
        )
    };
    let message = |content: Vec<Value>, reason: Option<&str>| {
        json!({
            "id": format!("msg_{input}"), "type": "message", "role": "assistant", "model": model, "content": content,
            "stop_reason": reason, "usage": {"input_tokens": input, "output_tokens": output},
        })
    };
    let events = vec![
        json!({"type": "message_start", "message": message(Vec::new(), None)}),
        json!({"type": "content_block_start", "index": 0, "content_block": opening}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": output}}),
        json!({"type": "message_stop"}),
    ];
    (message(vec![block(step)], Some(reason)), events)
}
