//! A trial's network requests and MCP calls, as each view lists them.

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
        }
    };
    let call = |(index, call): (usize, &McpCall)| Exchange {
        title: call.name() + if call.is_error { " (failed)" } else { "" },
        text: format!("{}\n--- result: {}", call.arguments, call.result),
        is_evidence: marks(&call.name(), index),
        place: call.name(),
        summary: format!(
            "MCP call of {}{}",
            call.name(),
            if call.is_error { " (failed)" } else { "" }
        ),
        at_ms: call.at_ms,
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
