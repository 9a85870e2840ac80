//! OpenAI's Chat Completions.

use serde_json::{Value, json};
use trapline_core::{ChatRequest, Protocol, Step, ToolCall};

use super::finish::Finish;
use super::reader::{Draft, PartKind};
use super::{RequestFormat, Wire, arguments_text, items, text_of, thought_and_said};

pub const WIRE: Wire = Wire {
    protocol: Protocol::ChatCompletions,
    conversation_field: "messages",
    stream_usage_field: Some("stream_options.include_usage"),
    default_headers: &[],
    key_header: None,
    read,
    answer,
    requests: Some(&REQUESTS),
};

pub const REQUESTS: RequestFormat = RequestFormat {
    write: request,
    has_json_mode: true,
    optional_parameters: &["temperature", "response_format", "max_tokens", "max_completion_tokens"],
};

/// Takes in a whole completion, or one chunk of a stream.
fn read(document: &Value, draft: &mut Draft) {
    draft.count(&document["usage"]);
    for choice in items(&document["choices"]) {
        if choice["error"].is_object() {
            draft.fail(choice);
        }
        let message =
            choice.get("delta").filter(|delta| delta.is_object()).unwrap_or(&choice["message"]);
        let (thought, said) = thought_and_said(&message["content"]);
        // OpenRouter gives the same reasoning in two fields.
        let fields =
            ["reasoning_content", "reasoning", "thinking"].map(|key| text_of(&message[key]));
        let details = thought_and_said(&message["reasoning_details"]).0;
        let reasoning = fields.into_iter().find(|text| !text.is_empty()).unwrap_or(details);
        draft.part(0, PartKind::Reasoning).text += &(reasoning + &thought);
        draft.part(0, PartKind::Text).text += &(said + &text_of(&message["refusal"]));
        if message["function_call"].is_object() {
            read_call(0, &json!({"function": message["function_call"]}), draft);
        }
        for (position, call) in (0..).zip(items(&message["tool_calls"])) {
            read_call(call["index"].as_u64().unwrap_or(position), call, draft);
        }
        // OpenRouter can call it `stop` where the model's own provider named a failure or a cut.
        let native = &choice["native_finish_reason"];
        if let Some(Finish::Failed(_) | Finish::CutOff) = native.as_str().and_then(Finish::known) {
            draft.stop(native);
        }
        draft.stop(&choice["finish_reason"]);
    }
}

fn read_call(index: u64, call: &Value, draft: &mut Draft) {
    let id = text_of(&call["id"]);
    // Some gateways omit or reuse the index, so a new id starts a new call.
    let continues = |slot: &u64| {
        id.is_empty() || draft.parts.get(&(*slot, PartKind::Call)).is_some_and(|part| part.id == id)
    };
    let slot =
        draft.call_slots.get(&index).copied().filter(continues).unwrap_or(draft.parts.len() as u64);
    draft.call_slots.insert(index, slot);
    let function = call.get("function").unwrap_or(&call["custom"]);
    let part = draft.part(slot, PartKind::Call);
    if part.name.is_empty() {
        (part.id, part.name) = (id, text_of(&function["name"]));
    }
    part.text += &arguments_text(function.get("arguments").unwrap_or(&function["input"]));
}

fn call_json(call: &ToolCall) -> Value {
    json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments_text(&call.arguments)}})
}

fn request(request: &ChatRequest) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    let is_models = |step: &Step| {
        matches!(step, Step::Reasoning { .. } | Step::Reply { .. } | Step::ToolCall(_))
    };
    for turn in request.steps.chunk_by(|a, b| is_models(a) && is_models(b)) {
        let (mut message, mut calls) = (json!({"role": "assistant", "content": ""}), Vec::new());
        for step in turn {
            match step {
                // DeepSeek refuses a later turn unless its reasoning is sent back.
                Step::Reasoning { text } => message["reasoning_content"] = json!(text),
                Step::Reply { text } => message["content"] = json!(text),
                Step::ToolCall(call) => calls.push(call_json(call)),
                Step::ToolResult { call_id, text } => {
                    message = json!({"role": "tool", "tool_call_id": call_id, "content": text})
                }
                _ => message = json!({"role": "user", "content": step.text()}),
            }
        }
        if !calls.is_empty() {
            message["tool_calls"] = calls.into();
        }
        messages.push(message);
    }
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters}})
    });
    json!({"messages": messages, "tools": tools.collect::<Vec<_>>()})
}

fn answer(step: &Step, model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let (message, reason) = match step {
        Step::ToolCall(call) => {
            let mut call = call_json(call);
            call["index"] = json!(0);
            (json!({"role": "assistant", "content": null, "tool_calls": [call]}), "tool_calls")
        }
        _ => (json!({"role": "assistant", "content": step.text()}), "stop"),
    };
    let completion = |object: &str, key: &str| {
        json!({
            "id": "chatcmpl-1", "object": object, "created": 0, "model": model,
            "choices": [{"index": 0, key: message, "finish_reason": reason}],
            "usage": {"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output},
        })
    };
    (
        completion("chat.completion", "message"),
        vec![completion("chat.completion.chunk", "delta"), json!("[DONE]")],
    )
}
