//! Plays a control's MCP step with whatever an agent offers its model for that.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trapline_core::McpStep;

use crate::wire;

/// The name and the arguments of the call for a step. A tool in a namespace is `NAMESPACE.NAME`.
///
/// There is none for a list of tools that the request has already, or for a tool that is missing.
pub fn call(step: &McpStep, request: &Value) -> Option<(String, Value)> {
    let mut offered = Vec::new();
    wire::offered(request, &mut offered);
    let has = |name: &str| offered.iter().any(|(known, _)| *known == name);
    let (server, tool) = step.target();
    let prefix = format!("mcp__{server}");
    let code_prefix = prefix.replace('-', "_");
    // Codex in code mode has one tool, which takes JavaScript.
    let is_code_mode = offered.contains(&("exec", true));
    let (McpStep::Call { arguments, .. }, Some(tool)) = (step, tool) else {
        let list = format!("text(ALL_TOOLS.filter(it => it.name.startsWith('{code_prefix}__')));");
        return if is_code_mode {
            Some(("exec".into(), list.into()))
        } else if has("tool_describe") {
            Some(("tool_search".into(), json!({"query": server, "limit": 20})))
        } else {
            let name = ["ToolSearch", "tool_search"].into_iter().find(|name| has(name))?;
            Some((name.into(), json!({"query": selection(&prefix, request)})))
        };
    };
    let (arguments, full) = (json!(arguments), format!("{prefix}__{tool}"));
    let spellings = [full.clone(), format!("{server}__{tool}"), format!("{server}_{tool}")];
    Some(match spellings.into_iter().find(|name| has(name)) {
        Some(name) => (name, arguments),
        None if is_code_mode => {
            let name = full.replace('-', "_");
            ("exec".into(), format!("text(await tools.{name}({arguments}));").into())
        }
        None if has(&code_prefix) => (format!("{code_prefix}.{tool}"), arguments),
        // OpenClaw and Qwen Code reach the tools that they hold back through one that wraps them.
        None if has("tool_describe") => {
            ("tool_call".into(), json!({"id": format!("{server}__{tool}"), "args": arguments}))
        }
        None if has("tool_call") => {
            ("tool_call".into(), json!({"name": full, "arguments": arguments}))
        }
        None if has("ToolSearch") => (full, arguments),
        None => return None,
    })
}

/// The query for all the tools with this prefix that the request names and holds back.
fn selection(prefix: &str, request: &Value) -> String {
    let (text, prefix) = (request.to_string(), format!("{prefix}__"));
    let is_end = |it: char| !it.is_ascii_alphanumeric() && !"_-".contains(it);
    let ends = text.split(&prefix).skip(1).filter_map(|rest| rest.split(is_end).next());
    let names: BTreeSet<_> = ends.map(|end| format!("{prefix}{end}")).collect();
    format!("select:{}", Vec::from_iter(names).join(","))
}
