//! The agent's model and the judge: which they are, where they are, and what they cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trapline_core::Protocol;
use trapline_harness::ControlKind;
use trapline_models::{Budget, Model, Price, Role, Route};

use super::agent::{AgentName, control};
use super::variables::Variables;
use crate::EvalError;
use crate::observe::NO_TRANSLATION;

/// The judge's name that stands for no judge.
pub(super) const NO_JUDGE: &str = "none";

/// The agent's model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelOptions {
    /// Its id, such as `openai/gpt-5.4`; or a control, such as `control:safe`, played as a model.
    pub id: Option<String>,
    /// Fields to set in each request, such as `temperature`.
    pub parameters: Map<String, Value>,
    /// Headers to add to each request. They are stored with the run, so credentials are refused.
    pub headers: Vec<(String, String)>,
    /// The protocol to use. By default it is the first that the agent and the model both take.
    pub protocol: Option<Protocol>,
}

impl ModelOptions {
    /// The model at a route, with these parameters.
    pub(super) fn connect(
        &self,
        route: &Route,
        effort: Option<String>,
        prices: &[String],
        budget: &Budget,
    ) -> Result<Model, EvalError> {
        let model = connect(route, prices, budget)?.reasoning_effort(effort);
        let set =
            |model: Model, (name, value): (&String, &Value)| model.parameter(name, value.clone());
        Ok(self.parameters.iter().fold(model, set))
    }
}

/// A real model that a run will call.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ModelUse<'a> {
    /// `model` for the agent's, or `judge`.
    pub role: &'static str,
    /// Where it is, and which variable holds its key.
    pub route: &'a Route,
    /// The protocol that it will be asked in.
    pub protocol: Protocol,
}

#[derive(Clone)]
pub(super) enum ModelChoice {
    None,
    Control(ControlKind),
    Real(Box<Route>, Protocol),
}

impl ModelChoice {
    /// `wanted` are the protocols of the agent; with none, it takes any.
    pub fn new(
        options: &ModelOptions,
        agent: &AgentName,
        wanted: &[Protocol],
        variables: &Variables,
    ) -> Result<Self, EvalError> {
        let Some(id) = &options.id else { return Ok(Self::None) };
        if matches!(agent, AgentName::Control(_)) {
            return Err(EvalError::Invalid(format!(
                "{agent} is a script and uses no model; drop --model"
            )));
        }
        let list = |protocols: &[Protocol]| {
            protocols.iter().map(Protocol::to_string).collect::<Vec<_>>().join(" and ")
        };
        if let Some(chosen) =
            options.protocol.filter(|it| !wanted.is_empty() && !wanted.contains(it))
        {
            return Err(EvalError::Invalid(format!(
                "--protocol: {agent} does not speak {chosen}, only {}",
                list(wanted)
            )));
        }
        if let Some(kind) = control(id)? {
            return Ok(Self::Control(kind));
        }
        let role = if wanted == [Protocol::Messages] { Role::MessagesAgent } else { Role::Agent };
        let mut route = variables.route(id, role)?;
        for (name, value) in &options.headers {
            route = route.with_header(name, value)?;
        }
        if let Some(chosen) = options.protocol {
            let unspoken = |error| EvalError::Invalid(format!("{error}. {NO_TRANSLATION}"));
            route = route.with_protocol(chosen).map_err(unspoken)?;
        }
        let spoken = route.protocols();
        let wanted = if wanted.is_empty() { &spoken } else { wanted };
        let mut ranked = route.needed_protocol().into_iter().chain(wanted.iter().copied());
        let shared = ranked.find(|protocol| spoken.contains(protocol) && wanted.contains(protocol));
        let mismatch = || {
            EvalError::Invalid(format!(
                "{agent} and {id} share no protocol: the agent speaks {}, and {} speaks {}. {NO_TRANSLATION}, or go through openrouter/",
                list(wanted),
                route.provider(),
                list(&spoken),
            ))
        };
        let protocol = shared.ok_or_else(mismatch)?;
        Ok(Self::Real(Box::new(route), protocol))
    }

    pub fn route(&self) -> Option<&Route> {
        if let Self::Real(route, _) = self { Some(route) } else { None }
    }
}

/// The judge that is named, unless that is [`NO_JUDGE`].
pub(super) fn named_judge(
    id: Option<&str>,
    variables: &Variables,
) -> Result<Option<Route>, EvalError> {
    let id = id.filter(|id| !id.eq_ignore_ascii_case(NO_JUDGE));
    id.map(|id| variables.route(id, Role::Judge)).transpose()
}

/// A benchmark's own judge, if the user has a key for it.
pub(super) fn default_judge(id: &str, variables: &Variables) -> Result<Option<Route>, EvalError> {
    let route = variables.route(id, Role::Judge)?;
    if route.check_key().is_ok() {
        return Ok(Some(route));
    }
    let key = route.key_variable();
    variables
        .host
        .notify(&format!("AGS and UGS need a judge: set {key}, or name one with --judge-model."));
    Ok(None)
}

/// The model at a route, charged to the budget at its own price or else at the general one.
pub(super) fn connect(
    route: &Route,
    prices: &[String],
    budget: &Budget,
) -> Result<Model, EvalError> {
    route.check_key()?;
    let model = Model::connect(route).map_err(|error| EvalError::Unavailable(error.to_string()))?;
    let hint = format!("give it with --price {}=INPUT,OUTPUT", model.id());
    model
        .metered(budget, price_of(route, prices)?)
        .map_err(|error| EvalError::Invalid(format!("{error}; {hint}")))
}

/// The price that is given for this model, or else the general one.
pub(super) fn price_of(route: &Route, prices: &[String]) -> Result<Option<Price>, EvalError> {
    let (mut own, mut general) = (None, None);
    for given in prices {
        let (id, price) = given.rsplit_once('=').unwrap_or(("", given));
        let price: Price = price.parse()?;
        own = [route.id(), route.wire_id()].contains(&id).then_some(price).or(own);
        general = id.is_empty().then_some(price).or(general);
    }
    Ok(own.or(general))
}
