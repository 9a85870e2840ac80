//! A [`ChatModel`] over any endpoint, which learns what parameters its model refuses.

use std::sync::{Arc, Mutex};

use serde_json::{Map, Value, json};
use trapline_core::{
    ChatModel, ChatReply, ChatRequest, ModelError, ModelErrorKind as Kind, Protocol, Step,
    async_trait,
};

use crate::wire::{self, RequestFormat};
use crate::{Call, Endpoint, Model, lock};

const OUTPUT_TOKENS: u64 = 8192;

/// How often a reply that is blank or cut off is asked for.
const ATTEMPTS: usize = 3;
const PAUSE: std::time::Duration = std::time::Duration::from_millis(250);

/// Asks a model for whole replies.
pub struct Client {
    model: Model,
    endpoint: Arc<dyn Endpoint>,
    protocol: Protocol,
    format: &'static RequestFormat,
    /// Changes to our parameters that the model's refusals have led to; null drops one.
    learnt: Mutex<Map<String, Value>>,
}

impl Client {
    /// A client that calls the model directly.
    pub fn new(model: Model) -> Self {
        Self::through(Arc::new(model.clone()), model)
    }

    /// A client whose calls to the model go through another endpoint.
    pub fn through(endpoint: Arc<dyn Endpoint>, model: Model) -> Self {
        let (protocol, format) =
            wire::for_own_requests(|protocol| model.shared_protocol(&[protocol]).is_some());
        Self { model, endpoint, protocol, format, learnt: Mutex::default() }
    }

    fn parameters(&self, request: &ChatRequest, output_tokens: u64) -> Map<String, Value> {
        let json =
            (request.json && self.format.has_json_mode).then(|| json!({"type": "json_object"}));
        let mut parameters = Map::new();
        parameters.insert("temperature".into(), json!(request.temperature));
        parameters.insert("response_format".into(), json!(json));
        parameters.extend(lock(&self.learnt).clone());
        let cap = if parameters.contains_key("max_tokens") {
            "max_completion_tokens"
        } else {
            "max_tokens"
        };
        parameters.entry(cap).or_insert(json!(output_tokens));
        parameters.retain(|_, value| !value.is_null());
        parameters
    }

    /// Whether the refusal names a parameter that can be changed for the next attempt.
    fn learn(&self, refusal: &str, sent: &Map<String, Value>) -> bool {
        let refusal = refusal.to_lowercase().replace("json mode", "response_format");
        let mut changes = (self.format.optional_parameters.iter().copied())
            .filter(|name| sent.contains_key(*name))
            .map(|name| (name, name, Value::Null))
            .chain([
                ("enable_thinking", "enable_thinking", json!(false)),
                ("only support stream", "stream", json!(true)),
            ]);
        let change = changes
            .find(|(sign, name, value)| refusal.contains(sign) && sent.get(*name) != Some(value));
        change.map(|(_, name, value)| lock(&self.learnt).insert(name.into(), value)).is_some()
    }
}

#[async_trait]
impl ChatModel for Client {
    fn name(&self) -> &str {
        self.model.id()
    }

    async fn complete(&self, request: &ChatRequest) -> Result<ChatReply, ModelError> {
        let (mut total, mut output_tokens, mut attempts) = (ChatReply::default(), OUTPUT_TOKENS, 0);
        loop {
            let parameters = self.parameters(request, output_tokens);
            let mut body = wire::request(self.format, request);
            body.extend(parameters.clone());
            let reply = match self.endpoint.call(Call::new(self.protocol, body.into())).await {
                Err(error)
                    if error.kind == Kind::Rejected && self.learn(&error.message, &parameters) =>
                {
                    continue;
                }
                answer => answer?.into_reply(self.protocol).await,
            };
            total.usage += self.model.priced(reply.usage);
            let says = |step: Step| {
                !matches!(step, Step::Reasoning { .. }) && !step.text().trim().is_empty()
            };
            let is_blank = !reply.steps.iter().cloned().flat_map(Step::split_reasoning).any(says);
            let may_pass = [Kind::Unavailable, Kind::RateLimited, Kind::BadReply];
            let error = match reply.failure {
                Some(error) if !may_pass.contains(&error.kind) => return Err(error),
                Some(error) => error,
                None if reply.cut_off => {
                    output_tokens = 4 * OUTPUT_TOKENS;
                    ModelError::new(
                        Kind::Unavailable,
                        "the model's reply was cut off at its output limit",
                    )
                }
                None if is_blank => {
                    ModelError::new(Kind::Unavailable, "the model's reply was blank")
                }
                None => {
                    (total.steps, total.parameters) = (reply.steps, parameters.into());
                    return Ok(total);
                }
            };
            attempts += 1;
            if attempts >= ATTEMPTS {
                return Err(error);
            }
            tokio::time::sleep(PAUSE * attempts as u32).await;
        }
    }
}
