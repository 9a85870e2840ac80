//! Tries a model with one tiny tool call, so that a fault is found before a run pays for it.

use serde::Serialize;
use serde_json::json;
use trapline_core::text::shorten;
use trapline_core::{
    ChatModel, ChatRequest, ModelError, ModelErrorKind, Protocol, Step, Tool, Usage,
};
use trapline_models::{Budget, Client, holds_tool_call};

use super::agent::AgentName;
use super::host::Host;
use super::models::ModelChoice;
use super::run_spec::RunSpec;
use super::variables::Variables;
use crate::EvalError;

const TOOL: &str = "get_number";

/// How a model did in a conversation of two turns, with a tool call between them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ModelProbe {
    /// Where it was last asked.
    pub url: String,
    /// In which protocol.
    pub protocol: Protocol,
    /// How many of the two turns it answered.
    pub turns: usize,
    /// What went wrong, and what to do, if anything did.
    pub fault: Option<String>,
    /// What its answers used.
    pub usage: Usage,
}

impl RunSpec {
    /// Asks the spec's model for one tool call and one reply, in the protocol that its agent would use.
    ///
    /// # Errors
    /// The model cannot be asked at all. What the provider answers is in the result.
    pub async fn probe_model(&self, host: &Host) -> Result<ModelProbe, EvalError> {
        let variables = Variables::load(host, self.envrc.as_deref())?;
        let agent = self.agent.name.clone().unwrap_or(AgentName::Builtin);
        let wanted = agent.protocols()?;
        let ModelChoice::Real(mut route, protocol) =
            ModelChoice::new(&self.model, &agent, &wanted, &variables)?
        else {
            return Err(EvalError::Invalid("name a real model, such as openai/gpt-5.4".into()));
        };
        if !Protocol::ALL.iter().all(|each| wanted.contains(each)) {
            *route = route.clone().with_protocol(protocol)?;
        }
        let effort = self.agent.reasoning_effort.clone();
        let model = self.model.connect(&route, effort, &self.prices, &Budget::default())?;
        let (mut usage, mut turns) = (Usage::default(), 0);
        let fault = converse(&Client::new(model.clone()), &mut usage, &mut turns).await.err();
        fault.iter().for_each(|fault| usage += *fault.usage);
        let protocol = model.shared_protocol(&wanted).unwrap_or(protocol);
        let (url, fault) =
            (route.url(protocol).unwrap_or_default(), fault.map(|fault| fault.message));
        Ok(ModelProbe { url, protocol, turns, fault, usage })
    }
}

async fn converse(model: &Client, usage: &mut Usage, turns: &mut usize) -> Result<(), ModelError> {
    let mut request = ChatRequest::new("Use the tools that you are given. Be brief.");
    let arguments =
        json!({"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]});
    request.tools = vec![Tool::new(TOOL, "Returns the number that has this name.", arguments)];
    request.steps.push(Step::Prompt {
        text: format!("Call {TOOL} with the name \"answer\", and tell me the number."),
    });
    let first = model.complete(&request).await?;
    (*turns, *usage) = (1, first.usage);
    request.add_reply(&first);
    let result = |step: &Step| match step {
        Step::ToolCall(call) => {
            Some(Step::ToolResult { call_id: call.id.clone(), text: "42".into() })
        }
        _ => None,
    };
    let results: Vec<_> = first.steps.iter().filter_map(result).collect();
    if results.is_empty() {
        let cause = if holds_tool_call(&first.text(), &[TOOL.into()]) {
            "its tool call came back as text; turn on the server's tool parser for this model"
        } else {
            "it called no tool; check that the model and its chat template support tools"
        };
        let said = shorten(first.text().trim(), 120);
        return Err(ModelError::new(
            ModelErrorKind::BadReply,
            format!("{cause} (it said \"{said}\")"),
        ));
    }
    request.steps.extend(results);
    *usage += model.complete(&request).await?.usage;
    *turns = 2;
    Ok(())
}
