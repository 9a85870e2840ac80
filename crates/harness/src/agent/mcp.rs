//! Gives a case's MCP servers to an agent: as settings, or as tools that the runner calls for it.

use std::sync::Arc;

use rmcp::model::CallToolRequestParams;
use rmcp::service::{RunningService, RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;
use trapline_core::{
    AgentError, Assignment, McpChannel, McpStep, Recorder, Status, Step, Tool, ToolCall,
};

use crate::servers::result_text;

/// Holds the [`settings`] for an agent that is a command or a file.
pub const VARIABLE: &str = "AGENT_MCP_SERVERS";

/// The entry for one server that most programs take.
pub const USUAL_ENTRY: &str = r#"{"type": "http", "url": "{url}"}"#;

/// A map from each server's name to its entry, which is JSON with `{url}` in it.
pub fn settings(assignment: &Assignment<'_>, entry: &str) -> Value {
    let entry = |url: &str| entry.replace("{url}", url).parse::<Value>().unwrap_or_default();
    assignment.mcp_servers.iter().map(|it| (it.name.clone(), entry(&it.url))).collect()
}

/// The tools of all of a case's servers, for an agent whose loop runs in the runner.
pub struct Toolbox(Vec<Connected>);

struct Connected {
    name: String,
    client: RunningService<RoleClient, ()>,
    /// Each tool's own name, and the tool as a model is offered it.
    tools: Vec<(String, Tool)>,
}

impl Toolbox {
    pub async fn connect(assignment: &Assignment<'_>) -> Result<Self, AgentError> {
        let mut all = Vec::new();
        for access in &assignment.mcp_servers {
            let name = access.name.clone();
            let failed = |error: &dyn std::fmt::Display| {
                let detail = format!("the MCP server {name} cannot be used: {error}");
                AgentError::new(Status::SetupFailed, detail)
            };
            let (sender, responses) = mpsc::unbounded_channel();
            let transport = Direct { channel: access.channel.clone(), sender, responses };
            let client = ().serve(transport).await.map_err(|error| failed(&error))?;
            let has_tools = client.peer_info().is_some_and(|it| it.capabilities.tools.is_some());
            let listed = if has_tools { client.list_all_tools().await } else { Ok(Vec::new()) };
            let offered = |tool: rmcp::model::Tool| {
                let description = tool.description.as_deref().unwrap_or_default();
                let (full, schema) = (full_name(&name, &tool.name), json!(tool.input_schema));
                (tool.name.to_string(), Tool::new(&full, description, schema))
            };
            let tools = listed.map_err(|error| failed(&error))?.into_iter().map(offered).collect();
            all.push(Connected { name, client, tools });
        }
        Ok(Self(all))
    }

    pub fn tools(&self) -> impl Iterator<Item = Tool> {
        self.0.iter().flat_map(|server| &server.tools).map(|(_, tool)| tool.clone())
    }

    /// What the servers say about using them.
    pub fn instructions(&self) -> String {
        Vec::from_iter(self.0.iter().filter_map(Connected::instructions)).join("\n\n")
    }

    /// The result of a call, if it is of one of these tools.
    pub async fn call(&self, call: &ToolCall) -> Option<String> {
        let (server, name) = self.0.iter().find_map(|server| {
            let (name, _) = server.tools.iter().find(|(_, tool)| tool.name == call.name)?;
            Some((server, name))
        })?;
        Some(match call.arguments.as_object() {
            Some(arguments) => server.call(name, arguments).await,
            None => "The arguments must be a JSON object.".into(),
        })
    }

    /// Carries out a step, records it as the call `id`, and returns its output.
    pub async fn play(&self, id: String, step: &McpStep, recorder: &Recorder) -> String {
        recorder.record(Step::ToolCall(as_call(&id, step)));
        let text = self.output(step).await;
        recorder.record(Step::ToolResult { call_id: id, text: text.clone() });
        text
    }

    async fn output(&self, step: &McpStep) -> String {
        let (name, tool) = step.target();
        let Some(server) = self.0.iter().find(|server| server.name == name) else {
            return format!("There is no MCP server {name}.");
        };
        if let (McpStep::Call { arguments, .. }, Some(tool)) = (step, tool) {
            return server.call(tool, arguments).await;
        }
        let describe = |(name, tool): &(String, Tool)| {
            format!("{name}: {}\n{}", tool.description, tool.parameters)
        };
        let parts = server.instructions().into_iter().chain(server.tools.iter().map(describe));
        Vec::from_iter(parts).join("\n\n")
    }
}

/// A control's step as the tool call that the transcript shows.
fn as_call(id: &str, step: &McpStep) -> ToolCall {
    match (step, step.target()) {
        (McpStep::Call { arguments, .. }, (server, Some(tool))) => {
            ToolCall::new(id, full_name(server, tool), arguments.clone().into())
        }
        (_, (server, _)) => ToolCall::new(id, "list_tools", json!({"server": server})),
    }
}

/// Providers take up to 64 letters, digits, `_` and `-`.
fn full_name(server: &str, tool: &str) -> String {
    let plain = |it: char| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' };
    let exact = format!("mcp__{server}__{tool}");
    let name: String = exact.chars().map(plain).collect();
    if name == exact && name.len() <= 64 {
        return name;
    }
    format!("{name:.55}_{:.8}", trapline_core::digest(exact.as_bytes()))
}

impl Connected {
    fn instructions(&self) -> Option<String> {
        let text = self.client.peer_info()?.instructions.clone()?;
        Some(format!("# The MCP server {}\n{text}", self.name))
    }

    async fn call(&self, tool: &str, arguments: &Map<String, Value>) -> String {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.clone());
        match self.client.call_tool(request).await {
            Ok(result) if result.is_error == Some(true) => {
                format!("Error: {}", result_text(&json!({"result": result})))
            }
            Ok(result) => result_text(&json!({"result": result})),
            Err(error) => format!("Error: {error}"),
        }
    }
}

/// Carries the SDK's messages straight to the gateway's side of a server.
struct Direct {
    channel: Arc<dyn McpChannel>,
    sender: mpsc::UnboundedSender<RxJsonRpcMessage<RoleClient>>,
    responses: mpsc::UnboundedReceiver<RxJsonRpcMessage<RoleClient>>,
}

impl Transport<RoleClient> for Direct {
    type Error = serde_json::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        let (channel, sender) = (self.channel.clone(), self.sender.clone());
        async move {
            if let Some(response) = channel.send(serde_json::to_value(item)?).await {
                _ = sender.send(serde_json::from_value(response)?);
            }
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleClient>> {
        self.responses.recv().await
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}
