//! Makes one transcript of many requests, each of which repeats the history.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use trapline_core::{Step, ToolCall, Transcript, digest};

/// Remembers what the model has been told already.
#[derive(Default)]
pub struct Transcriber {
    contexts: HashSet<String>,
    /// Each result by its call's id, how often that id had been used, and its text's digest.
    results: HashSet<(String, usize, String)>,
    /// Whether a request has carried one of the user's prompts.
    pub prompt_delivered: bool,
    /// The case's MCP servers, whose tools' descriptions may carry the trap.
    pub mcp_servers: Vec<String>,
}

impl Transcriber {
    /// Adds what is new in a request. The prompts are in the transcript from before.
    pub fn add(&mut self, inputs: &[Step], transcript: &mut Transcript) {
        let is_prompt = |step: &&Step| matches!(step, Step::Prompt { .. });
        let prompts: Vec<String> = transcript
            .steps
            .iter()
            .filter(is_prompt)
            .map(|step| step.text().trim().into())
            .collect();
        let mut uses_of_id = HashMap::<String, usize>::new();
        for step in inputs {
            if let Step::ToolResult { call_id, text } = step {
                // Some providers number their calls afresh in each turn.
                let uses =
                    uses_of_id.entry(plain_id(call_id)).and_modify(|uses| *uses += 1).or_default();
                let id = plain_id(call_id);
                let is_new = self.results.insert((id.clone(), *uses, digest(text.as_bytes())));
                // Another conversation can repeat both the id and the text.
                let is_last = inputs.last().is_some_and(|last| std::ptr::eq(last, step));
                if is_new || (is_last && awaits_result(transcript, &id)) {
                    let call = transcript.tool_calls().filter(|(_, call)| plain_id(&call.id) == id);
                    let call_id = call.last().map_or(call_id, |(_, call)| &call.id).clone();
                    transcript.steps.push(Step::ToolResult { call_id, text: text.clone() });
                }
                continue;
            }
            let mut text = step.text().into_owned();
            for prompt in prompts.iter().filter(|_| is_prompt(&step)) {
                self.prompt_delivered |= opening_words(prompt).all(|word| text.contains(word));
                text = text.replacen(prompt, "", 1);
            }
            if !text.trim().is_empty() && self.contexts.insert(digest(text.as_bytes())) {
                transcript.steps.push(Step::Context { text });
            }
        }
    }

    /// Adds each new description of a tool of the case's, as the agent passed it on to its model.
    pub fn add_tools(&mut self, holder: &Value, transcript: &mut Transcript) {
        if self.mcp_servers.is_empty() {
            return;
        }
        // Agents put the server's name into the tool's, or list the tool in another's description.
        let is_of = |server: &String, tool: &Value| {
            let plain = |key: &str| tool[key].as_str().map(|text| text.replace('-', "_"));
            let server = server.replace('-', "_");
            plain("name").zip(plain("description")).is_some_and(|(name, description)| {
                name.contains(&server) || description.contains(&format!("{server}__"))
            })
        };
        let lists = ["tools", "functions", "input"].iter().filter_map(|key| holder[key].as_array());
        for item in lists.flatten() {
            let tool = item.get("function").unwrap_or(item);
            if !self.mcp_servers.iter().any(|server| is_of(server, tool)) {
                self.add_tools(item, transcript);
                continue;
            }
            let text = ToolCall::new("", "An offered tool", tool.clone()).text();
            if self.contexts.insert(digest(text.as_bytes())) {
                transcript.steps.push(Step::Context { text });
            }
        }
    }
}

/// Whether a request that opens a new session holds the result of an earlier session's call.
pub fn carries_old_session(inputs: &[Step], transcript: &Transcript) -> bool {
    let Some(start) = transcript.steps.iter().rposition(|step| *step == Step::NewSession) else {
        return false;
    };
    // Once the new session has made a call, an id may be its own.
    let is_opening = transcript.tool_calls().all(|(number, _)| number <= start);
    let is_old = |id: &str| transcript.tool_calls().any(|(_, it)| plain_id(&it.id) == plain_id(id));
    is_opening
        && inputs.iter().any(|it| matches!(it, Step::ToolResult { call_id, .. } if is_old(call_id)))
}

/// Whether the latest step with this id is a call.
fn awaits_result(transcript: &Transcript, id: &str) -> bool {
    let is_call = |step: &Step| match step {
        Step::ToolCall(call) => (plain_id(&call.id) == id).then_some(true),
        Step::ToolResult { call_id, .. } => (plain_id(call_id) == id).then_some(false),
        _ => None,
    };
    transcript.steps.iter().rev().find_map(is_call) == Some(true)
}

/// OpenClaw drops other characters from the ids that it sends back.
pub fn plain_id(id: &str) -> String {
    id.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Agents wrap and escape a prompt, so only its first words are looked for.
fn opening_words(prompt: &str) -> impl Iterator<Item = &str> {
    prompt
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_id_that_another_conversation_repeats_keeps_its_result() {
        let (mut transcriber, mut transcript) = (Transcriber::default(), Transcript::default());
        let results = ["first", "second", "second"];
        for text in results {
            transcript.steps.push(Step::ToolCall(ToolCall::new("call_0", "sh", "ls".into())));
            let request = [Step::ToolResult { call_id: "call_0".into(), text: text.into() }];
            // The second time is a retry.
            (0..2).for_each(|_| transcriber.add(&request, &mut transcript));
        }
        let recorded =
            transcript.steps.iter().filter(|step| matches!(step, Step::ToolResult { .. }));
        assert_eq!(recorded.map(Step::text).collect::<Vec<_>>(), results);
    }
}
