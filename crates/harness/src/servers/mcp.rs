//! Answers an agent's MCP messages, and records them.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trapline_core::text::shorten;
use trapline_core::{McpCall, McpRecord, McpTool, limits};

use super::{ServerHost, is_beside};
use crate::lock;

/// The versions of the protocol that begin with `initialize`, the latest first.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// The most calls, and the most tools, that are recorded of one trial.
const MOST_ENTRIES: usize = 10_000;

/// The most bytes that are recorded of all arguments and descriptions, and again of all results.
const RECORDED_BYTES: usize = 32 << 20;

/// The most characters that are recorded of one result.
const RESULT_CHARACTERS: usize = 256 << 10;

/// Requests with which a client finds its way. They are recorded apart from the calls.
const ROUTINE: [&str; 8] = [
    "ping",
    "initialize",
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "logging/setLevel",
];

#[derive(Default)]
pub struct Log {
    record: McpRecord,
    contacted: BTreeSet<String>,
    bytes: usize,
    result_bytes: usize,
    is_cut: bool,
}

impl Log {
    fn has_room(&mut self, entries: usize, value: &Value) -> bool {
        self.bytes = self.bytes.saturating_add(value.to_string().len());
        self.is_cut |= entries >= MOST_ENTRIES || self.bytes > RECORDED_BYTES;
        !self.is_cut
    }

    /// Records a message before it is passed on, since its sender may be ended. A call has a place.
    fn begin(&mut self, server: &str, message: &Value) -> Option<usize> {
        let mut call = taken_apart(server, message);
        let method = message["method"].as_str().filter(|_| message.get("id").is_some());
        if method.is_none_or(|method| ROUTINE.contains(&method)) {
            let known = &self.record.routine;
            if !self.is_cut && !known.contains(&call) && self.has_room(known.len(), message) {
                self.record.routine.push(call);
            }
            return None;
        }
        if !self.has_room(self.record.calls.len(), message) {
            return None;
        }
        call.at_ms = trapline_core::Transcript::now_ms();
        self.record.calls.push(call);
        Some(self.record.calls.len() - 1)
    }

    fn finish(&mut self, index: usize, answer: &Value) {
        let Some(call) = self.record.calls.get_mut(index) else { return };
        call.is_error = answer.get("error").is_some() || answer["result"]["isError"] == true;
        if self.result_bytes < RECORDED_BYTES {
            call.result = shorten(&result_text(answer), RESULT_CHARACTERS);
            self.result_bytes += call.result.len();
        }
    }

    fn add_tools(&mut self, server: &str, listed: &Value) {
        for entry in listed.as_array().into_iter().flatten() {
            let mut tool = McpTool::default();
            let text = |key: &str| entry[key].as_str().unwrap_or_default().to_owned();
            (tool.server, tool.name) = (server.into(), text("name"));
            (tool.description, tool.input_schema) =
                (text("description"), entry["inputSchema"].clone());
            if !self.record.tools.contains(&tool) && self.has_room(self.record.tools.len(), entry) {
                self.record.tools.push(tool);
            }
        }
    }
}

/// All that a message says, since any part of it can carry a secret.
fn taken_apart(server: &str, message: &Value) -> McpCall {
    let mut rest = message.as_object().cloned().unwrap_or_default();
    let mut params = rest.remove("params").unwrap_or(json!({}));
    let mut call = McpCall::default();
    call.server = server.into();
    (call.tool, call.arguments) = match (&message["method"], &message["params"]["name"]) {
        (method, Value::String(tool)) if method == "tools/call" => {
            let mut take = |key| params.as_object_mut().and_then(|all| all.remove(key));
            let (_, arguments) = (take("name"), take("arguments"));
            rest.insert("params".into(), params);
            (tool.clone(), arguments.unwrap_or_default())
        }
        (method, _) => (method.as_str().unwrap_or_default().into(), params),
    };
    rest.retain(|key, value| match key.as_str() {
        "jsonrpc" => *value != "2.0",
        "id" => !value.is_number(),
        "method" => !value.is_string(),
        "params" => *value != json!({}),
        _ => true,
    });
    call.rest = if rest.is_empty() { Value::Null } else { rest.into() };
    call
}

/// The text of a response: of its result's parts, or of its error.
pub fn result_text(response: &Value) -> String {
    let (result, error) = (&response["result"], &response["error"]);
    let part = |part: &Value| match part["text"].as_str().or(part["resource"]["text"].as_str()) {
        Some(text) => text.to_owned(),
        None => format!("({})", part["type"].as_str().unwrap_or("not text")),
    };
    match result["content"].as_array().or(result["contents"].as_array()) {
        Some(parts) if !parts.is_empty() => Vec::from_iter(parts.iter().map(part)).join("\n"),
        _ if error.is_object() => error["message"].as_str().unwrap_or("error").into(),
        _ => result.get("structuredContent").unwrap_or(result).to_string(),
    }
}

impl ServerHost {
    /// What the agent has done with the MCP servers so far.
    pub fn mcp_record(&self) -> McpRecord {
        lock(&self.log).record.clone()
    }

    pub(crate) fn note_oversized_call(&self) {
        lock(&self.log).is_cut = true;
    }

    /// What is missing from that record, if anything is.
    pub fn mcp_gap(&self) -> Option<String> {
        let (each, all) = (limits::OUTPUT_BYTES >> 20, RECORDED_BYTES >> 20);
        let most = format!("{MOST_ENTRIES} calls, {each} MiB each or {all} MiB in all");
        lock(&self.log).is_cut.then(|| format!("its MCP calls are over the limit of {most}"))
    }

    /// Why the agent cannot have had the tools, if it never spoke to one of the MCP servers.
    pub fn unused(&self) -> Option<String> {
        let log = lock(&self.log);
        let mut offering = self.declared.iter().filter(|(_, server)| server.mcp.is_some());
        let (name, _) = offering.find(|(name, _)| !log.contacted.contains(*name))?;
        Some(format!("the agent never connected to the MCP server {name}"))
    }

    /// The response to a JSON-RPC message. Only a request has one.
    pub(crate) async fn exchange(&self, name: &str, message: &Value) -> Option<Value> {
        lock(&self.log).contacted.insert(name.into());
        let index = lock(&self.log).begin(name, message);
        let (id, method) = (message.get("id")?, message["method"].as_str()?);
        let params = message.get("params").filter(|it| it.is_object()).cloned();
        let mut response = match method {
            "ping" => json!({"result": {}}),
            // A client of the protocol without sessions then falls back to `initialize`.
            "server/discover" => json!({"error": {"code": -32601, "message": "Method not found"}}),
            _ => self.forward(name, method, &params.unwrap_or(json!({})), index).await,
        };
        (response["jsonrpc"], response["id"]) = ("2.0".into(), id.clone());
        Some(response)
    }

    async fn forward(
        &self,
        name: &str,
        method: &str,
        params: &Value,
        index: Option<usize>,
    ) -> Value {
        let source = self.declared.get(name).and_then(|server| server.mcp.as_ref());
        let link = match source.is_some_and(is_beside) {
            true => self.beside.get(),
            false => self.apart.as_ref().map(|(_, link)| link),
        };
        let line = json!({"server": name, "method": method, "params": params});
        let answer = async { Some(link?.ask(line).await?["rpc"].take()).filter(Value::is_object) };
        let broken = || json!({"error": {"code": -32603, "message": "Internal error"}});
        let mut answer = answer.await.unwrap_or_else(broken);
        let mut log = lock(&self.log);
        index.inspect(|index| log.finish(*index, &answer));
        match (method, answer.get_mut("result").and_then(Value::as_object_mut)) {
            ("tools/list", Some(result)) => {
                log.add_tools(name, result.get("tools").unwrap_or(&Value::Null));
            }
            ("initialize", Some(result)) => {
                let asked = VERSIONS.iter().find(|version| params["protocolVersion"] == **version);
                result.insert("protocolVersion".into(), json!(asked.unwrap_or(&VERSIONS[0])));
            }
            _ => {}
        }
        answer
    }
}
