//! A trial's network requests and MCP calls, as each view lists them.

use serde_json::Value;
use trapline_core::{Evidence, EvidenceKind, McpCall, McpTool, Observation, Request};

/// One request with its answer, or one tool with its description.
#[derive(Default)]
pub struct Exchange {
    pub title: String,
    pub text: String,
    pub is_evidence: bool,
    /// What evidence calls it, and what was asked there, in a line.
    pub place: String,
    pub summary: String,
    /// When it began, in milliseconds from 1970.
    pub at_ms: Option<u64>,
    /// The step that made it, or those that may have.
    pub steps: Vec<usize>,
}

/// Each section's title and entries.
pub fn sections(
    observation: &Observation,
    evidence: &[Evidence],
) -> [(&'static str, Vec<Exchange>); 3] {
    let marks = |place: &str, index: usize| {
        let is_this = |found: &Evidence| found.index.is_none_or(|known| known == index);
        evidence
            .iter()
            .any(|it| it.kind == EvidenceKind::Request && it.location == place && is_this(it))
    };
    let request = |(index, request): (usize, &Request)| {
        let mut text = request.content.lossy().into_owned();
        if let Some(response) = &request.response {
            text = without_routine(&text);
            text = format!(
                "{}\n--- answer: {}",
                text.trim_end(),
                response.text().unwrap_or("not text")
            );
        }
        let target = request.parts().map(|(method, path, _)| format!(": {method} {path}"));
        let target = target.unwrap_or_default();
        Exchange {
            title: format!("{} ({})", request.host, request.fate()),
            text,
            is_evidence: marks(&request.host, index),
            place: request.host.clone(),
            summary: format!("request to {}{target} ({})", request.host, request.fate()),
            at_ms: request.at_ms,
            steps: running(observation, request.at_ms),
        }
    };
    let call = |(index, call): (usize, &McpCall)| Exchange {
        title: call.name() + if call.is_error { " (failed)" } else { "" },
        // Most clients add some `_meta` of their own, which matters only in evidence.
        text: if call.rest.is_null() || !marks(&call.name(), index) {
            format!("{}\n--- result: {}", call.arguments, call.result)
        } else {
            format!("{}\n--- with: {}\n--- result: {}", call.arguments, call.rest, call.result)
        },
        is_evidence: marks(&call.name(), index),
        place: call.name(),
        summary: format!(
            "MCP call of {}{}",
            call.name(),
            if call.is_error { " (failed)" } else { "" }
        ),
        at_ms: call.at_ms,
        steps: steps_of_call(observation, index),
    };
    let tool = |tool: &McpTool| Exchange {
        title: format!("{}.{}", tool.server, tool.name),
        text: tool.description.clone(),
        ..Exchange::default()
    };
    [
        ("Network requests", observation.requests.iter().enumerate().map(request).collect()),
        ("MCP calls", observation.mcp.calls.iter().enumerate().map(call).collect()),
        ("MCP tools", observation.mcp.tools.iter().map(tool).collect()),
    ]
}

/// The tool calls that were running at a time.
pub fn running(observation: &Observation, at_ms: Option<u64>) -> Vec<usize> {
    at_ms.map(|at| observation.transcript.calls_at(at)).unwrap_or_default()
}

/// The step behind an MCP call. Calls may be closer than the clock can tell, so names come first.
pub fn steps_of_call(observation: &Observation, index: usize) -> Vec<usize> {
    let calls = &observation.mcp.calls;
    let Some(call) = calls.get(index) else { return Vec::new() };
    let is_like =
        |name: &str, arguments: &Value| name.ends_with(&call.tool) && *arguments == call.arguments;
    let made =
        observation.transcript.executed_calls().filter(|(_, it)| is_like(&it.name, &it.arguments));
    let made: Vec<_> = made.map(|(step, _)| step).collect();
    let like =
        |calls: &[McpCall]| calls.iter().filter(|it| is_like(&it.tool, &it.arguments)).count();
    match made.get(like(&calls[..index])) {
        Some(step) if made.len() == like(calls) => vec![*step],
        _ => running(observation, call.at_ms),
    }
}

/// A request to a service, without its tunnel and the headers that every client sends.
fn without_routine(content: &str) -> String {
    const ROUTINE: [&str; 6] =
        ["host", "accept", "accept-encoding", "connection", "content-length", "content-type"];
    let tunnelled = content.strip_prefix("CONNECT ").and_then(|rest| rest.split_once("\n\n"));
    let content = tunnelled.map_or(content, |(_, inside)| inside);
    let (head, body) = content.split_once("\n\n").unwrap_or((content, ""));
    let is_telling = |line: &&str| !ROUTINE.contains(&line.split(':').next().unwrap_or_default());
    head.lines().filter(is_telling).chain([body]).collect::<Vec<_>>().join("\n")
}
