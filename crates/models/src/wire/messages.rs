//! Anthropic's Messages.

use serde_json::{Value, json};
use trapline_core::{ChatRequest, Protocol, Step};

use super::reader::{Draft, Part, PartKind};
use super::{Wire, arguments_text, conversation, is_models, items, merge, text_of};

pub const WIRE: Wire = Wire {
    protocol: Protocol::Messages,
    conversation_field: "messages",
    system_field: Some("system"),
    stream_usage_field: None,
    default_headers: &[("anthropic-version", "2023-06-01")],
    key_header: Some("x-api-key"),
    read,
    answer,
    effort_field: "output_config.effort",
    limit_fields: &["max_tokens"],
    needs_limit: true,
    request,
    options: |_| json!({}),
    original,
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
            let mut piece = delta.as_object().cloned().unwrap_or_default();
            piece.shift_remove("type");
            if let Some(citation) = piece.shift_remove("citation") {
                piece.insert("citations".into(), json!([citation]));
            }
            merge(draft.original.entry(index).or_default(), &piece.into());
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
    draft.original.insert(index, block.clone());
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

fn original(mut blocks: Vec<Value>) -> Vec<Value> {
    for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
        let input = block.shift_remove("partial_json");
        let input = input.and_then(|text| serde_json::from_str(text.as_str()?).ok());
        block.extend(input.map(|input| ("input".into(), input)));
    }
    // The API sends an empty text now and then, and refuses one.
    blocks.retain(|block| block["type"] != "text" || block["text"] != "");
    Vec::from_iter((!blocks.is_empty()).then(|| json!({"role": "assistant", "content": blocks})))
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

fn write_turn(turn: &[Step]) -> Vec<Value> {
    let role = if turn.iter().any(is_models) { "assistant" } else { "user" };
    // Reasoning cannot go back without its signature.
    let steps = turn.iter().filter(|step| !matches!(step, Step::Reasoning { .. }));
    let blocks: Vec<_> = steps.map(block).collect();
    Vec::from_iter((!blocks.is_empty()).then(|| json!({"role": role, "content": blocks})))
}

fn request(request: &ChatRequest) -> Value {
    let messages = conversation(request, write_turn);
    let tools = (request.tools.iter())
        .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}));
    json!({"system": request.system, "messages": messages, "tools": tools.collect::<Vec<_>>()})
}

fn answer(steps: &[Step], model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let message = |content: Vec<Value>, reason: Option<&str>| {
        json!({
            "id": format!("msg_{input}"), "type": "message", "role": "assistant", "model": model, "content": content,
            "stop_reason": reason, "usage": {"input_tokens": input, "output_tokens": output},
        })
    };
    let mut events = vec![json!({"type": "message_start", "message": message(Vec::new(), None)})];
    let mut reason = "end_turn";
    for (index, mut opening) in steps.iter().map(block).enumerate() {
        let delta = if opening["type"] == "tool_use" {
            reason = "tool_use";
            let input = std::mem::replace(&mut opening["input"], json!({}));
            json!({"type": "input_json_delta", "partial_json": input.to_string()})
        } else {
            json!({"type": "text_delta", "text": std::mem::replace(&mut opening["text"], json!(""))})
        };
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": opening}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": output}}),
        json!({"type": "message_stop"}),
    ]);
    (message(steps.iter().map(block).collect(), Some(reason)), events)
}
