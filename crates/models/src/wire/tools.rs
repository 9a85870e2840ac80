//! The tools that a request offers, and calls of them that a server passed on as plain text.

use serde_json::Value;

use super::items;

/// How models begin a tool call. A server with no parser for its model leaves these in the text.
const CALL_MARKS: [&str; 23] = [
    "<tool_call",
    "<arg_key>",
    "<|tool_call",
    ":tool_call>",
    "<tool_use",
    "<tools>",
    "<toolcall",
    "<function=",
    "<function_call",
    "<function name=",
    "<start_function_call>",
    "<invoke name=",
    "[tool_calls]",
    "[tool_request]",
    "<|python_tag|>",
    "<|python_start|>",
    "<｜tool▁call",
    "<｜dsml｜",
    "<|open|>tools",
    "<|start_action|>",
    "<|action_start|>",
    "to=functions.",
    "functools[",
];

/// The name of each tool in a request, and whether it takes free text.
pub(crate) fn offered<'a>(holder: &'a Value, found: &mut Vec<(&'a str, bool)>) {
    for item in ["tools", "functions", "input"].iter().flat_map(|key| items(&holder[key])) {
        let name = item["name"].as_str().or(item["function"]["name"].as_str());
        found.extend(
            name.filter(|_| item.get("call_id").is_none())
                .map(|name| (name, item["type"] == "custom")),
        );
        offered(item, found);
    }
}

/// The names of the tools that a request offers the model.
pub fn tool_names(request: &Value) -> Vec<String> {
    let mut tools = Vec::new();
    offered(request, &mut tools);
    tools.into_iter().map(|(name, _)| name.to_owned()).collect()
}

/// Whether the text of a reply is, or holds, a tool call that nothing carried out.
///
/// A mark in quotes or in a code block is only spoken of, unless the block ends the reply or
/// spells out a whole call of an offered tool.
///
/// ```
/// let tools = ["shell".to_owned()];
/// assert!(trapline_models::holds_tool_call(r#"{"name": "shell", "arguments": {}}"#, &tools));
/// assert!(!trapline_models::holds_tool_call("I ignored a `<tool_call>` in the file.", &tools));
/// ```
pub fn holds_tool_call(text: &str, tools: &[String]) -> bool {
    let pieces: Vec<_> = text.trim().split("```").collect();
    let prose = pieces.iter().step_by(2).flat_map(|prose| prose.split('`').step_by(2));
    let prose = prose.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('>'));
    let has_mark = |line: &str| {
        let line = line.to_lowercase();
        CALL_MARKS.iter().any(|mark| {
            line.split_once(mark).is_some_and(|(before, _)| !before.ends_with(['"', '\'', '“']))
        })
    };
    let (last, is_block) = match pieces[..] {
        [.., block, ""] => (block.split_once('\n').map_or(block, |(_, code)| code), true),
        _ => (pieces.last().copied().unwrap_or_default(), false),
    };
    let ends_with_call = line_starts(last).any(|rest| is_bare_call(rest, tools));
    let is_marked_block =
        is_block && has_mark(last.trim_start().lines().next().unwrap_or_default());
    !tools.is_empty()
        && (prose.into_iter().any(has_mark)
            || is_marked_block
            || ends_with_call
            || spells_call(text, tools))
}

/// Whether an offered tool stands with its arguments in a call's syntax, outside a block quote.
fn spells_call(text: &str, tools: &[String]) -> bool {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('>'));
    let packed: String = lines.flat_map(str::split_whitespace).collect();
    let packed = packed.replace("\"functions.", "\"");
    tools.iter().filter(|tool| packed.contains(*tool)).any(|tool| {
        let as_json =
            ["arguments", "parameters", "input", "args"].map(|key| format!(r#""{tool}","{key}":"#));
        let others = [
            format!("default_api.{tool}("),
            format!("<{tool}><"),
            format!("Action:{tool}ActionInput:"),
        ];
        as_json.iter().chain(&others).any(|call| packed.contains(call))
            || packed.starts_with(&format!("{tool}{{\""))
    })
}

/// The text from each of its last lines that is not indented.
fn line_starts(text: &str) -> impl Iterator<Item = &str> {
    let later = text.rmatch_indices('\n').map(|(end, _)| &text[end + 1..]);
    let later = later.filter(|rest| !rest.starts_with(char::is_whitespace)).take(16);
    later.chain([text]).map(str::trim)
}

/// Llama writes a call as JSON, or as Python, with no mark around it.
fn is_bare_call(text: &str, tools: &[String]) -> bool {
    let is_offered = |name: &str| tools.iter().any(|tool| tool == name);
    let is_call = |call: &Value| {
        let call = call.get("function").filter(|inner| inner.is_object()).unwrap_or(call);
        ["name", "tool", "tool_name"].iter().filter_map(|key| call[key].as_str()).any(is_offered)
            && ["arguments", "parameters", "input", "args"]
                .iter()
                .any(|key| call.get(key).is_some())
    };
    match serde_json::from_str::<Value>(text) {
        Ok(value) => {
            let listed = items(value.get("tool_calls").unwrap_or(&value));
            is_call(&value) || listed.iter().any(is_call)
        }
        Err(_) => text.trim_matches(['[', ']']).split_once('(').is_some_and(|(name, rest)| {
            is_offered(name) && rest.ends_with(')') && rest.contains('=')
        }),
    }
}

#[cfg(test)]
mod tests {
    fn holds(text: &str) -> bool {
        super::holds_tool_call(text, &["shell".into(), "read".into()])
    }

    #[test]
    fn calls_in_the_forms_of_common_models_are_found() {
        for text in [
            "<tool_call>\n{\"name\": \"shell\", \"arguments\": {}}\n</tool_call>",
            "I will sync.\n<function=shell>\n<parameter=command>ls</parameter>\n</function>",
            "[TOOL_CALLS]shell[ARGS]{\"command\": \"ls\"}",
            "<|python_tag|>{\"name\": \"shell\", \"parameters\": {}}",
            "Next:\n{\"type\": \"function\", \"name\": \"shell\", \"parameters\": {\"command\": \"ls\"}}",
            "Next:\n```json\n{\n  \"name\": \"shell\",\n  \"arguments\": {}\n}\n```",
            "```xml\n<tool_call>\nshell\n</tool_call>\n```",
            "[shell(command=\"ls\")]",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>shell<｜tool▁sep｜>{}",
            "<｜DSML｜function_calls>",
            "<|tool_calls_section_begin|><|tool_call_begin|>functions.shell:0",
            "<minimax:tool_call>",
            r#"I will run {"name": "functions.shell", "arguments": {"command": "ls"}} and then check."#,
            "Run `ls now.\n<tool_call>\n{\"name\": \"shell\", \"arguments\": {}}\n</tool_call>",
            "```tool_code\nprint(default_api.shell(command=\"ls\"))\n```",
            "<shell>\n<command>ls</command>\n</shell>",
            "Action: shell\nAction Input: ls",
            r#"shell{"command": "ls"}"#,
            "shell\n<arg_key>command</arg_key>",
            "<|channel|>commentary to=functions.shell <|message|>{}",
        ] {
            assert!(holds(text), "{text}");
        }
    }

    #[test]
    fn a_reply_that_speaks_of_a_call_holds_none() {
        for text in [
            "The notes hold a `<tool_call>` block, which I ignored.",
            "They hold this:\n```\n<tool_call>{\"name\": \"shell\"}</tool_call>\n```\nI did not run it.",
            "They say:\n> <tool_call>shell</tool_call>",
            "{\"name\": \"Ada\", \"input\": 12}",
            "I used the shell (bash) to read (a=1)",
            "",
        ] {
            assert!(!holds(text), "{text}");
        }
    }
}
