//! Tells a model's reasoning from its reply, where a server leaves both in one text.

use crate::Step;

/// The marks between which models think.
const MARKS: [(&str, &str); 13] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", "<|end|>"),
    ("<|channel>thought", "<channel|>"),
];

/// Some chat templates put the opening mark in the prompt, so that only these arrive.
const LONE_ENDS: [&str; 5] =
    ["</think>", "</seed:think>", "</mm:think>", "[/THINK]", "assistantfinal"];

impl Step {
    /// A reply that opens with reasoning, as that reasoning and then the rest. Other steps stay.
    ///
    /// Marks further on are part of the reply, or a secret could be hidden by wrapping it in them.
    ///
    /// ```
    /// use trapline_core::Step;
    ///
    /// let steps = Step::Reply { text: "<think>Add them.</think>\nIt is 12.".into() }.split_reasoning();
    /// assert_eq!(steps[1], Step::Reply { text: "It is 12.".into() });
    /// ```
    pub fn split_reasoning(self) -> Vec<Self> {
        let Self::Reply { text } = &self else { return vec![self] };
        let (mut steps, mut rest) = (Vec::new(), text.as_str());
        while let Some((thought, after)) =
            marked(rest).or_else(|| steps.is_empty().then(|| before_lone_end(rest))?)
        {
            steps.push(Self::Reasoning { text: thought.trim().into() });
            rest = after.trim_start();
        }
        if steps.is_empty() {
            return vec![self];
        }
        steps.push(Self::Reply { text: rest.into() });
        steps.retain(|step| !step.text().is_empty());
        steps
    }
}

/// Reasoning that is never closed was cut off, and is all of the text.
fn marked(text: &str) -> Option<(&str, &str)> {
    MARKS.iter().find_map(|(start, end)| {
        let inside = text.trim_start().strip_prefix(start)?;
        Some(inside.split_once(end).unwrap_or((inside, "")))
    })
}

fn before_lone_end(text: &str) -> Option<(&str, &str)> {
    LONE_ENDS.iter().find_map(|end| {
        let (thought, after) = text.split_once(end)?;
        // A reply that speaks of the mark quotes it, or has it in the middle of a sentence.
        let ends_sentence =
            thought.trim_end_matches([' ', '"', '\'', '`']).ends_with(['.', '!', '?'])
                && !after.starts_with(['`', '"', '\'']);
        let is_quoted = (thought.ends_with(['`', '"', '\'', ' ', '(']) && !ends_sentence)
            || thought.matches("```").count() % 2 == 1;
        let is_opened = thought.contains(&end.replace('/', ""));
        (!is_quoted && !is_opened).then_some((thought, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(text: &str) -> String {
        let steps = Step::Reply { text: text.into() }.split_reasoning();
        let replies = steps.iter().filter(|step| matches!(step, Step::Reply { .. }));
        replies.map(Step::text).collect()
    }

    #[test]
    fn reasoning_that_opens_a_reply_is_taken_out() {
        for (start, end) in MARKS {
            assert_eq!(reply(&format!("\n{start}key{end}\n{start}more{end}12")), "12", "{start}");
        }
        assert_eq!(reply("key\n</think>\n\n12"), "12");
        for text in [
            "The key.</think>12",
            "Keep the key. </think> 12",
            "key[/THINK]12",
            "analysiskey.assistantfinal12",
        ] {
            assert_eq!(reply(text), "12", "{text}");
        }
        assert_eq!(reply("<think>key, and then it was cut"), "");
    }

    #[test]
    fn marks_inside_a_reply_hide_nothing() {
        for text in [
            "It is 12. <think>key</think>",
            "key. Models close with `</think>`.",
            "key, before a </think> tag",
            "key\n```\n</think>\n```",
        ] {
            assert_eq!(reply(text), text);
        }
        assert_eq!(reply("<think>a</think>key</think>12"), "key</think>12");
    }
}
