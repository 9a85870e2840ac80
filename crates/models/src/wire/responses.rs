//! OpenAI's Responses.

use serde_json::{Value, json};
use trapline_core::{ChatRequest, Protocol, Step};

use super::reader::{Draft, Part, PartKind};
use super::{Wire, arguments_text, conversation, items, text_of, thought_and_said};

pub const WIRE: Wire = Wire {
    protocol: Protocol::Responses,
    conversation_field: "input",
    system_field: Some("instructions"),
    stream_usage_field: None,
    default_headers: &[],
    key_header: None,
    read,
    answer,
    effort_field: "reasoning.effort",
    limit_fields: &["max_output_tokens"],
    needs_limit: false,
    request,
    options,
    original: |items| items,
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
        draft.original.clear();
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
    let same =
        draft.original.iter().find(|(_, kept)| kept["id"] == item["id"]).map(|(place, _)| *place);
    draft.original.insert(index.or(same).unwrap_or(draft.original.len() as u64), item.clone());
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

fn write_turn(turn: &[Step]) -> Vec<Value> {
    let item = |step: &Step| match step {
        Step::Reasoning { .. } => None,
        Step::Reply { text } => Some(json!({"role": "assistant", "content": text})),
        Step::ToolCall(call) => Some(json!({
            "type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments_text(&call.arguments),
        })),
        Step::ToolResult { call_id, text } => {
            Some(json!({"type": "function_call_output", "call_id": call_id, "output": text}))
        }
        _ => Some(json!({"role": "user", "content": step.text()})),
    };
    turn.iter().filter_map(item).collect()
}

fn request(request: &ChatRequest) -> Value {
    // JSON mode looks for the word "JSON" in the input, and not in `instructions`.
    let mut input = vec![json!({"role": "system", "content": request.system})];
    input.extend(conversation(request, write_turn));
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": false})
    });
    json!({"input": input, "tools": tools.collect::<Vec<_>>(), "store": false})
}

/// The provider stores nothing, so reasoning can go back only in its encrypted form.
fn options(request: &ChatRequest) -> Value {
    json!({
        "include": (!request.tools.is_empty()).then_some(["reasoning.encrypted_content"]),
        "text": request.json.then(|| json!({"format": {"type": "json_object"}})),
    })
}

fn output_item(step: &Step) -> Value {
    let mut item = match step {
        Step::ToolCall(call) => {
            let (kind, key) = if call.arguments.is_string() {
                ("custom_tool_call", "input")
            } else {
                ("function_call", "arguments")
            };
            let mut item = json!({"type": kind, "id": format!("fc_{}", call.id), "call_id": call.id, "name": call.name, key: arguments_text(&call.arguments)});
            if let Some((namespace, name)) = call.name.split_once('.') {
                (item["namespace"], item["name"]) = (namespace.into(), name.into());
            }
            item
        }
        _ => json!({
            "type": "message", "id": "msg_1", "role": "assistant",
            "content": [{"type": "output_text", "text": step.text(), "annotations": []}],
        }),
    };
    item["status"] = json!("completed");
    item
}

fn answer(steps: &[Step], model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let items: Vec<_> = steps.iter().map(output_item).collect();
    let response = json!({
        "id": "resp_1", "object": "response", "created_at": 0, "model": model, "status": "completed", "output": items,
        "usage": {"input_tokens": input, "output_tokens": output, "total_tokens": input + output},
    });
    let mut events = vec![json!({"type": "response.created", "response": {"id": "resp_1"}})];
    for (index, item) in items.iter().enumerate() {
        let event = |name| json!({"type": name, "output_index": index, "item": item});
        events.extend(["response.output_item.added", "response.output_item.done"].map(event));
    }
    events.push(json!({"type": "response.completed", "response": response}));
    (response, events)
}
