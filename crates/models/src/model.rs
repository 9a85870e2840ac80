//! A model as a run uses it: with its parameters, its price, and the run's budget.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use trapline_core::{ModelError, ModelErrorKind as Kind, Protocol, Usage, async_trait};

use crate::parameters::{Parameters, set};
use crate::protocols::Protocols;
use crate::{Answer, Budget, Call, Endpoint, Price, Reply, RouteError, ScriptedModel, lock, wire};

/// A model that can be called. Clones share its connections and its pauses.
#[derive(Clone)]
pub struct Model {
    id: String,
    wire_id: String,
    protocols: Arc<Mutex<Protocols>>,
    endpoint: Arc<dyn Endpoint>,
    parameters: Parameters,
    price: Option<Price>,
    /// Whether it is at OpenRouter, which reports costs and passes on requests for caching.
    is_relayed: bool,
    budget: Budget,
}

impl Model {
    /// A model at an endpoint of your own.
    pub fn new(id: &str, protocols: Vec<Protocol>, endpoint: Arc<dyn Endpoint>) -> Self {
        let (id, wire_id) = (id.to_owned(), id.to_owned());
        Self {
            id,
            wire_id,
            protocols: Arc::new(Mutex::new(Protocols::new(protocols))),
            endpoint,
            parameters: Parameters::default(),
            price: None,
            is_relayed: false,
            budget: Budget::default(),
        }
    }

    /// A scripted model, which speaks every protocol. Agents know it as `default`.
    pub fn scripted(script: ScriptedModel) -> Self {
        Self::new("default", Protocol::ALL.to_vec(), Arc::new(script))
    }

    /// The model at a provider. It fails if the key is missing, and sends nothing yet.
    #[cfg(feature = "http")]
    pub fn connect(route: &crate::Route) -> Result<Self, RouteError> {
        route.check_key()?;
        let model = Self::new(
            &route.id,
            route.protocols(),
            Arc::new(crate::http::Http::new(route.clone())?),
        );
        lock(&model.protocols).preferred = route.needed_protocol();
        let is_relayed = route.provider == crate::route::Provider::OpenRouter;
        Ok(Self { wire_id: route.model.clone(), is_relayed, ..model })
    }

    /// Sets a field of every request, over the caller's own. Dots in `name` lead into objects,
    /// and null removes the field.
    pub fn parameter(mut self, name: &str, value: Value) -> Self {
        self.parameters.given.insert(name.into(), value);
        self
    }

    /// Sets how hard it is to think, in each request that does not say so itself.
    pub fn reasoning_effort(mut self, effort: Option<String>) -> Self {
        self.parameters.effort = effort;
        self
    }

    /// Puts it under a budget, at a price unless the provider reports costs.
    ///
    /// # Errors
    /// The budget has a limit, and nothing says what this model costs.
    pub fn metered(self, budget: &Budget, price: Option<Price>) -> Result<Self, RouteError> {
        if budget.has_limit() && price.is_none() && !self.is_relayed {
            return Err(RouteError(format!(
                "the price of {} is unknown, so no cost limit can be kept",
                self.id
            )));
        }
        Ok(Self { budget: budget.clone(), price, ..self })
    }

    /// Puts it under a further budget, beside the one that it has.
    pub fn also_under(self, budget: &Budget) -> Self {
        Self { budget: self.budget.and(budget), ..self }
    }

    /// Its id as the user gave it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its id as its provider knows it.
    pub fn wire_id(&self) -> &str {
        &self.wire_id
    }

    /// The budget that it is under.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The protocol to use, of those `wanted` or else of all: the one that the model needs, or else
    /// the first that it speaks. This changes if the server turns a protocol down.
    pub fn shared_protocol(&self, wanted: &[Protocol]) -> Option<Protocol> {
        lock(&self.protocols).choose(wanted)
    }

    /// What the server said when it turned this protocol down, if it has.
    pub fn refusal_of(&self, protocol: Protocol) -> Option<ModelError> {
        lock(&self.protocols).refusal_of(protocol).cloned()
    }

    /// The usage with its cost, where that is known.
    pub fn priced(&self, mut usage: Usage) -> Usage {
        usage.cost_usd = usage.cost_usd.or_else(|| self.price?.of(&usage));
        usage
    }

    /// Sends a call with the run's parameters, and again if the model names a lower output limit.
    async fn send(&self, mut call: Call) -> Result<Answer, ModelError> {
        let Some(field) = self.parameters.apply(&mut call) else {
            let mut fields = wire::of(call.protocol).limit_fields.iter();
            let limit = fields.find_map(|field| call.body[field].as_u64());
            return self.endpoint.call(call).await.map(|answer| Answer { limit, ..answer });
        };
        loop {
            let answer = self.endpoint.call(call.clone()).await;
            let sent = call.body[field].as_u64().unwrap_or(0);
            match answer.as_ref().err().and_then(|error| self.parameters.lower_limit(sent, error)) {
                Some(limit) => call.body[field] = json!(limit),
                None => return answer,
            }
        }
    }

    fn charge(&self, reply: &Reply, request_bytes: usize) {
        if let Some(error) = &reply.failure {
            self.budget.note(error);
            if error.kind == Kind::RateLimited {
                self.endpoint.slow_down(error);
            }
        }
        let cost = self.priced(reply.usage_or_estimate(request_bytes)).cost_usd;
        if cost.is_some() || reply.failure.is_none() {
            self.budget.charge(&self.id, cost);
        }
    }
}

#[async_trait]
impl Endpoint for Model {
    async fn call(&self, mut call: Call) -> Result<Answer, ModelError> {
        self.budget.stop().map_or(Ok(()), Err)?;
        set(&mut call.body, "model", &json!(self.wire_id));
        let has_tools = !wire::tool_names(&call.body).is_empty();
        // Claude caches nothing unasked. Only a conversation with tools comes back to be read.
        if has_tools
            && self.wire_id.to_lowercase().contains("claude")
            && (self.is_relayed || call.protocol == Protocol::Messages)
        {
            wire::ask_for_caching(&mut call.body);
        }
        let (protocol, size, model) = (call.protocol, call.size(), self.clone());
        let wasted = call.wasted.clone();
        let answer = self.send(call).await;
        self.budget.charge(&self.id, self.priced(*lock(&wasted)).cost_usd.or(Some(0.0)));
        lock(&self.protocols).note(protocol, has_tools, answer.as_ref().err());
        let answer = answer.inspect_err(|error| self.budget.note(error))?;
        Ok(answer.watch(protocol, || {}, move |reply| model.charge(&reply, size)))
    }

    fn rate_limits(&self) -> u64 {
        self.endpoint.rate_limits()
    }

    fn slow_down(&self, limit: &ModelError) {
        self.endpoint.slow_down(limit);
    }
}
