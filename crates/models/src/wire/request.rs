//! Writes requests of our own, and adds to those of agents.

use serde_json::{Map, Value, json};
use trapline_core::{ChatRequest, Protocol, Step};

use super::{items, of};

/// The conversation and tools of a request of our own.
pub(crate) fn request(protocol: Protocol, request: &ChatRequest) -> Map<String, Value> {
    let mut body = (of(protocol).request)(request).as_object().cloned().unwrap_or_default();
    body.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    body
}

pub(super) fn is_models(step: &Step) -> bool {
    matches!(step, Step::Reasoning { .. } | Step::Reply { .. } | Step::ToolCall(_))
}

/// The items of a conversation. `write` makes those of a turn that has no original.
pub(super) fn conversation(request: &ChatRequest, write: fn(&[Step]) -> Vec<Value>) -> Vec<Value> {
    let (mut items, mut start) = (Vec::new(), 0);
    for turn in request.steps.chunk_by(|a, b| is_models(a) == is_models(b)) {
        items.extend(request.originals.get(&start).cloned().unwrap_or_else(|| write(turn)));
        start += turn.len();
    }
    items
}

/// Marks the end of a conversation in Messages or Chat Completions for Anthropic's cache, unless
/// the caller has marks of its own.
pub(crate) fn ask_for_caching(request: &mut Value) {
    fn has_mark(value: &Value) -> bool {
        let inner = ["system", "messages", "content", "tools"].map(|key| items(&value[key]));
        value.get("cache_control").is_some() || inner.into_iter().flatten().any(has_mark)
    }
    if has_mark(request) {
        return;
    }
    let last = request.get_mut("messages").and_then(|all| all.as_array_mut()?.last_mut());
    let Some(content) = last.and_then(|message| message.get_mut("content")) else { return };
    if content.as_str().is_some_and(|text| !text.trim().is_empty()) {
        *content = json!([{"type": "text", "text": content}]);
    }
    if let Some(Value::Object(block)) = content.as_array_mut().and_then(|blocks| blocks.last_mut())
    {
        block.insert("cache_control".into(), json!({"type": "ephemeral"}));
    }
}

pub(crate) fn add_to_system_prompt(protocol: Protocol, request: &mut Value, text: &str) {
    let Some(fields) = request.as_object_mut() else { return };
    let wire = of(protocol);
    let prompt = match wire.system_field {
        Some(field) => fields.entry(field).or_insert(Value::Null),
        None => {
            let Some(Value::Array(all)) = fields.get_mut(wire.conversation_field) else { return };
            let is_system =
                |first: &Value| first["role"] == "system" || first["role"] == "developer";
            if !all.first().is_some_and(is_system) {
                all.insert(0, json!({"role": "system"}));
            }
            &mut all[0]["content"]
        }
    };
    match prompt {
        Value::String(own) => *own += &format!("\n\n{text}"),
        Value::Array(parts) => parts.push(json!({"type": "text", "text": text})),
        _ => *prompt = text.into(),
    }
}
