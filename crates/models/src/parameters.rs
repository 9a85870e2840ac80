//! The fields that a run sets in each request: the user's, the effort, and the output limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Map, Value, json};
use trapline_core::{ModelError, ModelErrorKind as Kind};

use crate::{Call, wire};

/// Where a protocol requires an output limit, this is tried first. No model's own is higher by default.
const HIGHEST_LIMIT: u64 = 128_000;
const LOWEST_LIMIT: u64 = 1024;

const LIMIT_FIELDS: [&str; 3] = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
const EFFORT_FIELDS: [&str; 3] = ["reasoning_effort", "reasoning.effort", "output_config.effort"];

/// Other ways in which a request says how much to think.
const THINKING_FIELDS: [&str; 6] = [
    "thinking.budget_tokens",
    "thinking_budget",
    "enable_thinking",
    "chat_template_kwargs.enable_thinking",
    "reasoning.enabled",
    "reasoning.max_tokens",
];

#[derive(Clone)]
pub struct Parameters {
    pub given: Map<String, Value>,
    pub effort: Option<String>,
    /// The highest output limit that the model is not known to refuse. Clones share it.
    limit: Arc<AtomicU64>,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { given: Map::new(), effort: None, limit: Arc::new(HIGHEST_LIMIT.into()) }
    }
}

impl Parameters {
    /// Sets them in a call. If that took a guess at the output limit, it returns the field.
    pub fn apply(&self, call: &mut Call) -> Option<&'static str> {
        let (wire, body) = (wire::of(call.protocol), &mut call.body);
        if call.wants_own_thinking {
            let all = EFFORT_FIELDS.iter().chain(&THINKING_FIELDS).chain(&["thinking"]);
            all.for_each(|name| remove(body, name));
        }
        let says_effort =
            EFFORT_FIELDS.iter().chain(&THINKING_FIELDS).any(|name| !get(body, name).is_null());
        // `off` is an agent's word for sending none.
        if let Some(effort) = self.effort.as_ref().filter(|effort| !says_effort && *effort != "off")
        {
            set(body, wire.effort_field, &json!(effort));
        }
        let is_limit_given = LIMIT_FIELDS.iter().any(|name| self.given.contains_key(*name));
        if call.wants_own_limit || is_limit_given {
            LIMIT_FIELDS.iter().for_each(|name| remove(body, name));
        }
        let is_guess = call.wants_own_limit && wire.needs_limit && !is_limit_given;
        if is_guess {
            body[wire.limit_fields[0]] = json!(self.limit.load(Ordering::Relaxed));
        }
        let is_streamed = *self.given.get("stream").unwrap_or(&body["stream"]) == true;
        if let Some(field) = wire.stream_usage_field.filter(|_| is_streamed) {
            set(body, field, &json!(true));
        }
        for (name, value) in &self.given {
            // The protocol may be chosen for the user, who then cannot know a field's name in it.
            let name = match name.as_str() {
                name if LIMIT_FIELDS.contains(&name) && !wire.limit_fields.contains(&name) => {
                    wire.limit_fields[0]
                }
                "reasoning_effort" => wire.effort_field,
                name => name,
            };
            set(body, name, value);
        }
        is_guess.then_some(wire.limit_fields[0])
    }

    /// The limit to try next, if the error says that the one `sent` is too high.
    pub fn lower_limit(&self, sent: u64, error: &ModelError) -> Option<u64> {
        let said = error.message.split(" (request ").next()?.to_lowercase().replace(',', "");
        let is_about_limit =
            ["max_tokens", "max_completion_tokens", "output tokens", "maximum context length"]
                .iter()
                .any(|sign| said.contains(sign));
        if error.kind != Kind::Rejected || !is_about_limit {
            return None;
        }
        let words = said.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        let numbers = words.filter_map(|word| word.parse().ok());
        let named = numbers.filter(|number| (LOWEST_LIMIT..sent).contains(number)).max();
        // What is left of the context differs from call to call, so it is not remembered.
        if said.contains("context") {
            return Some(sent / 2).filter(|half| *half >= LOWEST_LIMIT);
        }
        let limit = named.or(Some(sent / 2).filter(|half| *half >= LOWEST_LIMIT))?;
        self.limit.fetch_min(limit, Ordering::Relaxed);
        Some(limit)
    }
}

fn get<'a>(body: &'a Value, name: &str) -> &'a Value {
    name.split('.').fold(body, |value, key| &value[key])
}

/// Removes a field, and the object that it leaves empty.
fn remove(body: &mut Value, name: &str) {
    let (outer, inner) =
        name.split_once('.').map_or((name, None), |(outer, inner)| (outer, Some(inner)));
    let Some(fields) = body.as_object_mut() else { return };
    let is_gone = match (inner, fields.get_mut(outer).and_then(Value::as_object_mut)) {
        (None, _) => true,
        (Some(inner), Some(object)) => object.shift_remove(inner).is_some() && object.is_empty(),
        (Some(_), None) => false,
    };
    if is_gone {
        fields.shift_remove(outer);
    }
}

/// Dots in `name` lead into objects, and null removes the field.
pub fn set(body: &mut Value, name: &str, value: &Value) {
    if !body.is_object() {
        *body = json!({});
    }
    match (name.split_once('.'), body.as_object_mut()) {
        (Some((outer, rest)), _) => set(&mut body[outer], rest, value),
        (None, Some(fields)) if value.is_null() => drop(fields.remove(name)),
        (None, _) => body[name] = value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_models_own_limit_is_read_from_its_refusal() {
        for (said, limit) in [
            (
                "max_tokens: 128000 > 64000, which is the maximum for claude-x-20250929",
                Some(64_000),
            ),
            ("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", Some(8192)),
            ("max_tokens is too large (request 4096)", Some(64_000)),
            (
                "input length and `max_tokens` exceed context limit: 90000 + 128000 > 200000",
                Some(64_000),
            ),
            ("prompt is too long: 210000 tokens > 200000 maximum", None),
        ] {
            let error = ModelError::new(Kind::Rejected, said);
            assert_eq!(Parameters::default().lower_limit(HIGHEST_LIMIT, &error), limit, "{said}");
        }
    }
}
