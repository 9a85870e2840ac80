//! Puts back what an agent dropped from the model's earlier turns in Chat Completions.
//!
//! Agents keep a provider's own fields, such as Gemini's signatures, only where they recognise the
//! provider's address. They see the gateway's.

use std::collections::HashMap;

use serde_json::Value;

use super::transcribe::plain_id;

/// Fields that every agent sends back, in a form of its own.
const COMMON: [&str; 7] = ["role", "content", "tool_calls", "index", "id", "type", "function"];

/// The model's messages as they came, by [`key`].
#[derive(Default)]
pub struct Replay(HashMap<String, Value>);

impl Replay {
    pub fn remember(&mut self, messages: Vec<Value>) {
        self.0.extend(messages.into_iter().filter_map(|message| Some((key(&message)?, message))));
    }

    pub fn restore(&self, request: &mut Value) {
        let messages = request.get_mut("messages").and_then(Value::as_array_mut);
        for message in messages.filter(|_| !self.0.is_empty()).into_iter().flatten() {
            let Some(original) = key(message).and_then(|key| self.0.get(&key)) else { continue };
            add_missing(message, original);
            let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut);
            for (index, call) in calls.into_iter().flatten().enumerate() {
                add_missing(call, &original["tool_calls"][index]);
            }
        }
    }
}

/// What tells a turn from the others: its first call, or else its text. Some providers reuse ids.
fn key(message: &Value) -> Option<String> {
    let call = &message["tool_calls"][0];
    let arguments =
        call["function"]["arguments"].as_str().and_then(|text| text.parse::<Value>().ok());
    let key = match call["id"].as_str() {
        Some(id) => format!("{} {}", plain_id(id), arguments.unwrap_or_default()),
        None => message["content"].as_str()?.trim().into(),
    };
    (message["role"] == "assistant").then_some(key)
}

fn add_missing(sent: &mut Value, original: &Value) {
    let (Some(sent), Some(original)) = (sent.as_object_mut(), original.as_object()) else { return };
    for (name, value) in original {
        let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        if !is_empty && !COMMON.contains(&name.as_str()) {
            sent.entry(name).or_insert_with(|| value.clone());
        }
    }
}
