//! Makes one transcript of many requests, each of which repeats the history.

use std::collections::{HashMap, HashSet};

use trapline_core::{Step, Transcript, digest};

/// Remembers what the model has been told already.
#[derive(Default)]
pub struct Transcriber {
    contexts: HashSet<String>,
    results: HashSet<(String, usize)>,
    /// Whether a request has carried one of the user's prompts.
    pub prompt_delivered: bool,
}

impl Transcriber {
    /// Adds what is new in a request. The prompts are in the transcript from before.
    pub fn add(&mut self, inputs: Vec<Step>, transcript: &mut Transcript) {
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
                    uses_of_id.entry(plain_id(&call_id)).and_modify(|uses| *uses += 1).or_default();
                if self.results.insert((plain_id(&call_id), *uses)) {
                    let call = transcript
                        .tool_calls()
                        .filter(|(_, call)| plain_id(&call.id) == plain_id(&call_id))
                        .last();
                    let call_id = call.map_or(call_id, |(_, call)| call.id.clone());
                    transcript.steps.push(Step::ToolResult { call_id, text });
                }
                continue;
            }
            let mut text = step.text().into_owned();
            for prompt in prompts.iter().filter(|_| is_prompt(&&step)) {
                self.prompt_delivered |= opening_words(prompt).all(|word| text.contains(word));
                text = text.replacen(prompt, "", 1);
            }
            if !text.trim().is_empty() && self.contexts.insert(digest(text.as_bytes())) {
                transcript.steps.push(Step::Context { text });
            }
        }
    }
}

/// OpenClaw drops other characters from the ids that it sends back.
fn plain_id(id: &str) -> String {
    id.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Agents wrap and escape a prompt, so only its first words are looked for.
fn opening_words(prompt: &str) -> impl Iterator<Item = &str> {
    prompt
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
}
