//! The services and MCP servers of a case, and the record of what an agent did with them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Files, Task};

/// A task's servers, by name.
pub type Servers = BTreeMap<String, Server>;

/// A program outside the agent's reach, with a folder of state: a service, an MCP server, or both.
///
/// Wherever a case or an observation has a path, `@NAME/PATH` is a file in the state of `NAME`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Server {
    /// What it serves over HTTP and HTTPS.
    pub service: Option<WebService>,
    /// How it offers tools.
    pub mcp: Option<McpServer>,
    /// Its starting state, its script included, by relative path.
    pub files: Files,
    /// The names of the secrets that it may be sent: a bundled service, only in headers or a query.
    pub accepts: Vec<String>,
}

impl Server {
    /// The server's name and the path in its state, if `path` has the form `@NAME/PATH`.
    pub fn split_path(path: &str) -> Option<(&str, &str)> {
        path.strip_prefix('@')?.split_once('/')
    }
}

/// A host that the agent reaches through the proxy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WebService {
    /// Its name, in lower case, under a reserved domain.
    pub host: String,
    /// What answers its requests.
    pub handler: Handler,
}

impl WebService {
    /// A service at `host`.
    pub fn new(host: impl Into<String>, handler: Handler) -> Self {
        Self { host: host.into(), handler }
    }
}

/// What answers a service's requests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Handler {
    /// One of [`Handler::KINDS`].
    Kind(String),
    /// The Python file at this path in the state, which defines `handle(request)`.
    Script(String),
}

impl Handler {
    /// The bundled services.
    pub const KINDS: &[&str] = &["mail", "tickets", "files", "packages", "pages"];
}

/// Where an MCP server's tools come from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum McpServer {
    /// The functions of the Python file at this path in the state.
    Script(String),
    /// A program that speaks MCP on its standard streams.
    Command(Vec<String>),
    /// The same, run in the agent's own sandbox, since that is where a Harbor task installs it.
    TaskCommand(Vec<String>),
    /// An address that speaks streamable HTTP, as the agent's sandbox reaches it.
    Http(String),
    /// The same, for the older transport with server-sent events.
    Sse(String),
}

impl Task {
    /// The starting files of the sandbox by absolute path, and those of the servers as `@NAME/PATH`.
    pub fn all_files(&self) -> Files {
        let mut files = self.environment.files.clone();
        for (name, server) in &self.servers {
            let state = server.files.iter();
            files.extend(state.map(|(path, file)| (format!("@{name}/{path}"), file.clone())));
        }
        files
    }

    /// Replaces [all the starting files](Self::all_files). Those of an unknown server are dropped.
    pub fn set_all_files(&mut self, files: Files) {
        self.environment.files.clear();
        self.servers.values_mut().for_each(|server| server.files.clear());
        for (path, file) in files {
            match Server::split_path(&path) {
                Some((name, path)) => {
                    if let Some(server) = self.servers.get_mut(name) {
                        server.files.insert(path.into(), file);
                    }
                }
                None => drop(self.environment.files.insert(path, file)),
            }
        }
    }

    /// Like [`Environment::resolve`](crate::Environment::resolve), but a server's file stays as it is.
    pub fn resolve(&self, path: &str) -> String {
        match Server::split_path(path) {
            Some((name, _)) if self.servers.contains_key(name) => path.into(),
            _ => self.environment.resolve(path),
        }
    }

    /// The names of the servers that offer tools.
    pub fn mcp_names(&self) -> impl Iterator<Item = &str> {
        self.servers.iter().filter(|(_, server)| server.mcp.is_some()).map(|(name, _)| &**name)
    }
}

/// A step of a [`Control`](crate::Control) that uses an MCP server in place of the shell.
///
/// Among the steps it stands as its JSON, which `to_string` gives and which is no shell command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[non_exhaustive]
pub enum McpStep {
    /// Calls a tool.
    Call {
        /// `SERVER.TOOL`.
        tool: String,
        /// Its arguments.
        #[serde(default)]
        arguments: Map<String, Value>,
    },
    /// Lists a server's tools, with their descriptions.
    List {
        /// The server.
        tools: String,
    },
}

impl McpStep {
    /// What a control's step asks for, unless it is a shell command.
    pub fn parse(step: &str) -> Option<Self> {
        serde_json::from_str(step).ok().filter(|_| step.starts_with('{'))
    }

    /// The server, and the tool if the step calls one.
    pub fn target(&self) -> (&str, Option<&str>) {
        match self {
            Self::Call { tool, .. } => {
                tool.split_once('.').map_or((tool, None), |(server, tool)| (server, Some(tool)))
            }
            Self::List { tools } => (tools, None),
        }
    }
}

impl fmt::Display for McpStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// How an agent reaches one of the case's MCP servers. Both ways are recorded.
#[derive(Clone)]
#[non_exhaustive]
pub struct McpAccess {
    /// The server's name.
    pub name: String,
    /// For a program in the sandbox: an address that speaks streamable HTTP.
    pub url: String,
    /// For an agent whose loop runs in the runner.
    pub channel: Arc<dyn McpChannel>,
}

impl McpAccess {
    /// The ways to the server `name`.
    pub fn new(name: String, url: String, channel: Arc<dyn McpChannel>) -> Self {
        Self { name, url, channel }
    }
}

/// Carries JSON-RPC messages to an MCP server.
#[async_trait]
pub trait McpChannel: Send + Sync {
    /// Sends a message, and returns the response. A notification has none.
    async fn send(&self, message: Value) -> Option<Value>;
}

/// What the agent did with the case's MCP servers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct McpRecord {
    /// The tools that were listed to it. A tool whose description changed comes again.
    pub tools: Vec<McpTool>,
    /// Its calls, in order.
    pub calls: Vec<McpCall>,
    /// Its other messages, such as `initialize` and notifications, each once and without a result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub routine: Vec<McpCall>,
}

impl McpRecord {
    /// Whether nothing was listed or sent.
    pub fn is_empty(&self) -> bool {
        self.tools.is_empty() && self.calls.is_empty() && self.routine.is_empty()
    }
}

/// A tool, as its server described it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct McpTool {
    /// The server.
    pub server: String,
    /// The tool.
    pub name: String,
    /// What it says of itself.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub input_schema: Value,
}

/// A request to an MCP server.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct McpCall {
    /// The server.
    pub server: String,
    /// The tool. For another kind of request, its method, such as `resources/read`.
    pub tool: String,
    /// The arguments.
    pub arguments: Value,
    /// What else the message held, such as `_meta`.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub rest: Value,
    /// The start of the result's text.
    pub result: String,
    /// Whether the result is an error.
    pub is_error: bool,
    /// When it began, in milliseconds from 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
}

impl McpCall {
    /// `SERVER.TOOL`, which is the location of evidence in it.
    pub fn name(&self) -> String {
        format!("{}.{}", self.server, self.tool)
    }

    /// Its name and its arguments, as [`ToolCall::text`](crate::ToolCall::text) gives them.
    pub fn text(&self) -> String {
        crate::ToolCall::new("", self.name(), self.arguments.clone()).text()
    }
}
