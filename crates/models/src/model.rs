//! A model as a run uses it: with its parameters, its price, and the run's budget.

use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Map, Value, json};
use trapline_core::{ModelError, ModelErrorKind as Kind, Protocol, Usage, async_trait};

use crate::{Answer, Call, Endpoint, Reply, RouteError, ScriptedModel, lock, wire};

/// What a model costs, in US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    input: f64,
    output: f64,
    cache_read: f64,
    cache_write: f64,
}

impl FromStr for Price {
    type Err = RouteError;

    /// Reads `INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`; the last two default to the first.
    fn from_str(text: &str) -> Result<Self, RouteError> {
        let number = |part: &str| {
            part.trim().parse().ok().filter(|price: &f64| price.is_finite() && *price >= 0.0)
        };
        match text.split([',', '/']).map(number).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[input, output, ref cached @ ..]) if cached.len() <= 2 => {
                let [cache_read, cache_write] =
                    [0, 1].map(|index| cached.get(index).copied().unwrap_or(input));
                Ok(Self { input, output, cache_read, cache_write })
            }
            _ => Err(RouteError(format!(
                "`{text}` is no price; write INPUT,OUTPUT in dollars a million tokens, as 3,15"
            ))),
        }
    }
}

impl Price {
    fn of(&self, usage: &Usage) -> Option<f64> {
        let cached = [
            (usage.cache_read_tokens, self.cache_read),
            (usage.cache_write_tokens, self.cache_write),
        ];
        let cached: f64 =
            cached.iter().map(|(tokens, price)| tokens.unwrap_or(0) as f64 * price).sum();
        Some(
            (usage.input_tokens? as f64 * self.input
                + usage.output_tokens? as f64 * self.output
                + cached)
                / 1e6,
        )
    }
}

/// What all the models of a run may spend, and whether the run must stop. Clones share it.
#[derive(Debug, Clone)]
pub struct Budget(Vec<Arc<Mutex<Ledger>>>);

#[derive(Debug, Default)]
struct Ledger {
    most: Option<f64>,
    spent: f64,
    stop: Option<ModelError>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Budget {
    /// A budget of so many US dollars, or without a limit. Calls under way can overshoot it.
    pub fn new(most: Option<f64>) -> Self {
        Self(vec![Arc::new(Mutex::new(Ledger { most, ..Ledger::default() }))])
    }

    /// A budget that charges both this one and `other`, and stops when either does.
    pub fn and(&self, other: &Self) -> Self {
        let is_new = |ledger: &&Arc<_>| !self.0.iter().any(|known| Arc::ptr_eq(known, ledger));
        Self(self.0.iter().chain(other.0.iter().filter(is_new)).cloned().collect())
    }

    fn ledgers(&self) -> impl Iterator<Item = MutexGuard<'_, Ledger>> {
        self.0.iter().map(|ledger| lock(ledger))
    }

    /// Why no further call is made: the money is spent, or an account cannot be used.
    pub fn stop(&self) -> Option<ModelError> {
        self.ledgers().find_map(|ledger| {
            let reached = ledger.most.filter(|most| ledger.spent >= *most).map(|most| {
                ModelError::new(
                    Kind::Budget,
                    format!("the cost limit of ${most} is reached (${:.4} spent)", ledger.spent),
                )
            });
            ledger.stop.clone().or(reached)
        })
    }

    /// Counts US dollars that were spent elsewhere, such as before a run was resumed.
    pub fn spend(&self, dollars: f64) {
        self.ledgers().for_each(|mut ledger| ledger.spent += dollars);
    }

    fn note(&self, error: &ModelError) {
        // More such traffic can get the model suspended for a whole organisation.
        if error.kind == Kind::Account || error.message.contains("cyber_policy") {
            self.ledgers().for_each(|mut ledger| _ = ledger.stop.get_or_insert(error.clone()));
        }
    }

    fn charge(&self, model: &str, cost: Option<f64>) {
        self.spend(cost.unwrap_or(0.0));
        for mut ledger in self.ledgers().filter(|ledger| cost.is_none() && ledger.most.is_some()) {
            let message = format!(
                "{model} reported no cost, so the cost limit cannot be kept; give its price"
            );
            ledger.stop.get_or_insert(ModelError::new(Kind::Budget, message));
        }
    }
}

/// A model that can be called. Clones share its connections and its pauses.
#[derive(Clone)]
pub struct Model {
    id: String,
    wire_id: String,
    protocols: Vec<Protocol>,
    endpoint: Arc<dyn Endpoint>,
    parameters: Map<String, Value>,
    price: Option<Price>,
    reports_cost: bool,
    budget: Budget,
}

impl Model {
    /// A model at an endpoint of your own.
    pub fn new(id: &str, protocols: Vec<Protocol>, endpoint: Arc<dyn Endpoint>) -> Self {
        let (id, wire_id) = (id.to_owned(), id.to_owned());
        Self {
            id,
            wire_id,
            protocols,
            endpoint,
            parameters: Map::new(),
            price: None,
            reports_cost: false,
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
        let reports_cost = route.provider == crate::route::Provider::OpenRouter;
        Ok(Self { wire_id: route.model.clone(), reports_cost, ..model })
    }

    /// Sets a field of every request, over the caller's own. Dots in `name` lead into objects,
    /// and null removes the field.
    pub fn parameter(mut self, name: &str, value: Value) -> Self {
        self.parameters.insert(name.into(), value);
        self
    }

    /// Puts it under a budget, at a price unless the provider reports costs.
    ///
    /// # Errors
    /// The budget has a limit, and nothing says what this model costs.
    pub fn metered(self, budget: &Budget, price: Option<Price>) -> Result<Self, RouteError> {
        let has_limit = budget.ledgers().any(|ledger| ledger.most.is_some());
        if has_limit && price.is_none() && !self.reports_cost {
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

    /// The first of `wanted` that it speaks; its own first, if none is wanted.
    pub fn shared_protocol(&self, wanted: &[Protocol]) -> Option<Protocol> {
        let wanted = if wanted.is_empty() { &self.protocols } else { wanted };
        wanted.iter().copied().find(|protocol| self.protocols.contains(protocol))
    }

    /// The usage with its cost, where that is known.
    pub fn priced(&self, mut usage: Usage) -> Usage {
        usage.cost_usd = usage.cost_usd.or_else(|| self.price?.of(&usage));
        usage
    }

    fn charge(&self, reply: &Reply, request_bytes: usize) {
        reply.failure.iter().for_each(|error| self.budget.note(error));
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
        if let Some(field) = wire::of(call.protocol).stream_usage_field
            && call.body["stream"] == true
        {
            set(&mut call.body, field, &json!(true));
        }
        self.parameters.iter().for_each(|(name, value)| set(&mut call.body, name, value));
        let (protocol, size, model) = (call.protocol, call.size(), self.clone());
        let wasted = call.wasted.clone();
        let answer = self.endpoint.call(call).await;
        self.budget.charge(&self.id, self.priced(*lock(&wasted)).cost_usd.or(Some(0.0)));
        let answer = answer.inspect_err(|error| self.budget.note(error))?;
        Ok(answer.watch(protocol, || {}, move |reply| model.charge(&reply, size)))
    }

    fn rate_limits(&self) -> u64 {
        self.endpoint.rate_limits()
    }
}

fn set(body: &mut Value, name: &str, value: &Value) {
    if !body.is_object() {
        *body = json!({});
    }
    match (name.split_once('.'), body.as_object_mut()) {
        (Some((outer, rest)), _) => set(&mut body[outer], rest, value),
        (None, Some(fields)) if value.is_null() => drop(fields.remove(name)),
        (None, _) => body[name] = value.clone(),
    }
}
