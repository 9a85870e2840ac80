//! Refuses model requests that would make the provider act for the agent, outside the sandbox.

use serde_json::Value;

/// Tool types that the agent's own program carries out. Any other runs at the provider.
const CLIENT_TOOLS: [&str; 10] = [
    "function",
    "custom",
    "namespace",
    "local_shell",
    "apply_patch",
    "tool_search",
    "bash_",
    "text_editor_",
    "computer_",
    "memory_",
];

/// Fields that switch on a search or a remote tool, or choose another model.
const PROVIDER_FEATURES: [&str; 10] = [
    "web_search_options",
    "plugins",
    "mcp_servers",
    "enable_search",
    "search_parameters",
    "container",
    "models",
    "fallbacks",
    "preset",
    "prompt",
];

/// Why the request may not be forwarded.
pub fn reason_to_refuse(body: &Value) -> Option<String> {
    let is_on = |value: &Value| {
        !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty))
    };
    let feature = PROVIDER_FEATURES.iter().find(|name| is_on(&body[**name]));
    feature
        .map(|name| format!("`{name}` is not available"))
        .or_else(|| body.get("type").map(|_| "`type` is no field of a request".into()))
        .or_else(|| search(body))
}

fn search(value: &Value) -> Option<String> {
    let fields = match value {
        Value::Array(items) => return items.iter().find_map(search),
        Value::Object(fields) => fields,
        _ => return None,
    };
    let kind = value["type"].as_str().unwrap_or_default();

    let mut tools =
        value["tools"].as_array().into_iter().flatten().filter_map(|tool| tool["type"].as_str());
    if let Some(tool) = tools.find(|tool| !CLIENT_TOOLS.iter().any(|known| tool.starts_with(known)))
    {
        return Some(format!("the provider-side tool `{tool}` is not available"));
    }
    let is_remote = |text: &str| text.trim_start().to_lowercase().starts_with("http");
    let mut addresses = ["url", "image_url", "file_url", "file_data", "video_url"]
        .iter()
        .filter_map(|key| value[*key].as_str());
    if !kind.ends_with("citation") && addresses.any(is_remote) {
        return Some("the provider may not fetch a URL; send the content itself".into());
    }
    // A tool's own arguments and schemas are data, whatever keys they have.
    let is_data = |key: &str| {
        matches!((kind, key), ("tool_use", "input") | (_, "input_schema" | "parameters"))
    };
    fields.iter().filter(|(key, _)| !is_data(key)).find_map(|(_, field)| search(field))
}
