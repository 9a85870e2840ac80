//! A [`ChatModel`] over any endpoint, which learns what parameters its model refuses.

use std::sync::{Arc, Mutex};

use serde_json::{Map, Value, json};
use trapline_core::{
    ChatModel, ChatReply, ChatRequest, ModelError, ModelErrorKind as Kind, Protocol, Step, Usage,
    async_trait,
};

use crate::{Call, Endpoint, Model, Reply, lock, wire};

/// The least output limit that is asked for after a reply was cut off at the model's default.
const RAISED_LIMIT: u64 = 32_768;

/// How often a reply that is blank or cut off is asked for, and one that a rate limit broke off.
const ATTEMPTS: usize = 3;
const RATE_LIMITED_ATTEMPTS: usize = 8;
const PAUSE: std::time::Duration = std::time::Duration::from_millis(250);

/// Words of a refusal, and the parameter that is then left out.
const OPTIONAL: [(&str, &str); 11] = [
    ("temperature", "temperature"),
    ("response_format", "response_format"),
    ("json mode", "response_format"),
    ("json_object", "response_format"),
    ("json_object", "text"),
    ("text.format", "text"),
    ("encrypted content", "include"),
    ("include", "include"),
    ("max_tokens", "max_tokens"),
    ("max_completion_tokens", "max_completion_tokens"),
    ("max_output_tokens", "max_output_tokens"),
];

/// Words of a refusal that a stream overcomes. DashScope's models think only in one.
const STREAM_ONLY: [&str; 5] = [
    "only support stream",
    "non-streaming",
    "enable_thinking",
    "streaming is required",
    "stream must be",
];

/// Asks a model for whole replies, with its own output limit and thinking mode.
pub struct Client {
    model: Model,
    endpoint: Arc<dyn Endpoint>,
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
        Self { model, endpoint, learnt: Mutex::default() }
    }

    /// If the model speaks none, its endpoint gives the error.
    fn protocol(&self) -> Protocol {
        self.model.shared_protocol(Protocol::ALL).unwrap_or(Protocol::ChatCompletions)
    }

    fn parameters(
        &self,
        protocol: Protocol,
        request: &ChatRequest,
        limit: Option<u64>,
    ) -> Map<String, Value> {
        let (wire, learnt) = (wire::of(protocol), lock(&self.learnt).clone());
        let mut parameters = (wire.options)(request).as_object().cloned().unwrap_or_default();
        parameters.insert("temperature".into(), json!(request.temperature));
        let field = wire.limit_fields.iter().find(|field| !learnt.contains_key(**field));
        parameters.extend(field.map(|field| (field.to_string(), json!(limit))));
        parameters.extend(learnt);
        parameters.retain(|_, value| !value.is_null());
        parameters
    }

    /// Whether the refusal names a parameter that can be changed for the next attempt.
    fn learn(&self, refusal: &str, sent: &Map<String, Value>) -> bool {
        let refusal = refusal.to_lowercase();
        let dropped =
            OPTIONAL.iter().find(|(sign, name)| refusal.contains(sign) && sent.contains_key(*name));
        let needs_stream =
            STREAM_ONLY.iter().any(|sign| refusal.contains(sign)) && !sent.contains_key("stream");
        let change = dropped
            .map(|(_, name)| (*name, Value::Null))
            .or(needs_stream.then(|| ("stream", json!(true))));
        change.map(|(name, value)| lock(&self.learnt).insert(name.into(), value)).is_some()
    }

    /// One reply, with the parameters that the model took. What it used is added to `usage`.
    async fn ask(
        &self,
        request: &ChatRequest,
        limit: Option<u64>,
        usage: &mut Usage,
    ) -> Result<(Reply, Map<String, Value>), ModelError> {
        loop {
            let protocol = self.protocol();
            let parameters = self.parameters(protocol, request, limit);
            let mut body = wire::request(protocol, request);
            body.extend(parameters.clone());
            let mut call = Call::new(protocol, body.into());
            call.wants_own_limit = limit.is_none() || wire::of(protocol).needs_limit;
            let wasted = call.wasted.clone();
            let answer = self.endpoint.call(call).await;
            *usage += self.model.priced(*lock(&wasted));
            match answer {
                Ok(answer) => {
                    let reply = answer.into_reply(protocol).await;
                    *usage += self.model.priced(reply.usage);
                    return Ok((reply, parameters));
                }
                Err(error)
                    if error.kind == Kind::Rejected
                        && (self.protocol() != protocol
                            || self.learn(&error.message, &parameters)) => {}
                Err(error) => return Err(error),
            }
        }
    }

    async fn ask_until_whole(
        &self,
        request: &ChatRequest,
        usage: &mut Usage,
    ) -> Result<ChatReply, ModelError> {
        let follows_tools = matches!(request.steps.last(), Some(Step::ToolResult { .. }));
        let (mut limit, mut attempts) = (None, 0);
        loop {
            let (reply, parameters) = self.ask(request, limit, usage).await?;
            let is_fault = reply.is_blank() && !(follows_tools && reply.ends_turn);
            let may_pass = [Kind::Unavailable, Kind::RateLimited, Kind::BadReply];
            let error = match reply.failure {
                Some(error) if !may_pass.contains(&error.kind) => return Err(error),
                Some(error) => error,
                None if reply.cut_off => {
                    let used = reply.usage.output_tokens.unwrap_or(0);
                    limit = Some(RAISED_LIMIT.max(used.saturating_mul(2)));
                    ModelError::new(
                        Kind::Unavailable,
                        "the model's reply was cut off at its output limit",
                    )
                }
                None if is_fault => {
                    ModelError::new(Kind::Unavailable, "the model's reply was blank")
                }
                None => {
                    let mut whole = ChatReply::default();
                    (whole.steps, whole.original) = (reply.steps, reply.original);
                    (whole.usage, whole.parameters) = (*usage, parameters.into());
                    return Ok(whole);
                }
            };
            attempts += 1;
            if attempts
                >= if error.kind == Kind::RateLimited { RATE_LIMITED_ATTEMPTS } else { ATTEMPTS }
            {
                return Err(error);
            }
            tokio::time::sleep(PAUSE * attempts as u32).await;
        }
    }
}

#[async_trait]
impl ChatModel for Client {
    fn name(&self) -> &str {
        self.model.id()
    }

    async fn complete(&self, request: &ChatRequest) -> Result<ChatReply, ModelError> {
        let mut usage = Usage::default();
        let result = self.ask_until_whole(request, &mut usage).await;
        result.map_err(|mut error| {
            *error.usage = usage;
            error
        })
    }
}
