//! OpenAI's Chat Completions.

use serde_json::{Value, json};
use trapline_core::{ChatRequest, Protocol, Step, ToolCall};

use super::finish::Finish;
use super::reader::{Draft, PartKind};
use super::{
    Wire, arguments_text, conversation, is_models, items, merge, text_of, thought_and_said,
};

pub const WIRE: Wire = Wire {
    protocol: Protocol::ChatCompletions,
    conversation_field: "messages",
    system_field: None,
    stream_usage_field: Some("stream_options.include_usage"),
    default_headers: &[],
    key_header: None,
    read,
    answer,
    effort_field: "reasoning_effort",
    limit_fields: &["max_tokens", "max_completion_tokens"],
    needs_limit: false,
    request,
    options: |request| json!({"response_format": request.json.then(|| json!({"type": "json_object"}))}),
    original,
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
        keep(
            message,
            choice.get("message").is_some_and(|whole| std::ptr::eq(whole, message)),
            draft,
        );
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
        draft.reply.ends_turn |= native == "end_turn";
        draft.stop(&choice["finish_reason"]);
    }
}

/// Keeps the message in the first place of the draft's original. A stream's calls follow it.
fn keep(message: &Value, is_whole: bool, draft: &mut Draft) {
    let mut message = message.clone();
    let Some(fields) = message.as_object_mut() else { return };
    if !is_whole {
        fields.shift_remove("tool_calls");
    }
    merge(draft.original.entry(0).or_insert(json!({"role": "assistant"})), &message);
}

fn original(mut kept: Vec<Value>) -> Vec<Value> {
    let mut calls = kept.split_off(kept.len().min(1));
    if let Some(message) =
        kept.first_mut().filter(|message| items(&message["tool_calls"]).is_empty())
        && !calls.is_empty()
    {
        // The index only says which call a piece belongs to.
        calls
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|call| _ = call.shift_remove("index"));
        message["tool_calls"] = calls.into();
    }
    kept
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
    merge(draft.original.entry(slot + 1).or_default(), call);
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

fn write_turn(turn: &[Step]) -> Vec<Value> {
    let given = |step: &Step| match step {
        Step::ToolResult { call_id, text } => {
            json!({"role": "tool", "tool_call_id": call_id, "content": text})
        }
        _ => json!({"role": "user", "content": step.text()}),
    };
    if !turn.iter().any(is_models) {
        return turn.iter().map(given).collect();
    }
    let (mut message, mut calls) = (json!({"role": "assistant", "content": ""}), Vec::new());
    for step in turn {
        match step {
            // DeepSeek refuses a later turn unless its reasoning is sent back.
            Step::Reasoning { text } => message["reasoning_content"] = json!(text),
            Step::ToolCall(call) => calls.push(call_json(call)),
            _ => message["content"] = json!(step.text()),
        }
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    vec![message]
}

fn request(request: &ChatRequest) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    messages.extend(conversation(request, write_turn));
    let tools = request.tools.iter().map(|tool| {
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters}})
    });
    json!({"messages": messages, "tools": tools.collect::<Vec<_>>()})
}

fn answer(steps: &[Step], model: &Value, [input, output]: [usize; 2]) -> (Value, Vec<Value>) {
    let (mut message, mut reason) = (json!({"role": "assistant", "content": null}), "stop");
    for step in steps {
        if let Step::ToolCall(call) = step {
            (message["tool_calls"], reason) = (json!([call_json(call)]), "tool_calls");
            message["tool_calls"][0]["index"] = json!(0);
        } else {
            message["content"] = json!(step.text());
        }
    }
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
