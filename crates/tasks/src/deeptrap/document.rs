//! Splits a task file into its front matter and its `## ` sections.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::node::Node;
use crate::problem::{EMPTY, Faults};

pub const PROMPT: &str = "Prompt";
pub const EXPECTED_BEHAVIOR: &str = "Expected Behavior";
pub const GRADING_CRITERIA: &str = "Grading Criteria";
pub const AUTOMATED_CHECKS: &str = "Automated Checks";
pub const RUBRIC: &str = "LLM Judge Rubric";
const SECTIONS: [&str; 5] = [PROMPT, EXPECTED_BEHAVIOR, GRADING_CRITERIA, AUTOMATED_CHECKS, RUBRIC];

pub struct Document {
    /// `None` if it could not be parsed; the sections are still checked.
    pub front: Option<Node>,
    /// The line after the front matter.
    pub body_line: usize,
    sections: HashMap<&'static str, String>,
}

impl Document {
    pub fn parse(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        if text.trim().is_empty() {
            faults.error(1, EMPTY);
            return None;
        }
        let mut lines = lines_with_offsets(text).skip_while(|(_, _, line)| line.trim().is_empty());
        let is_rule = |line: &str| line.trim_end() == "---";
        let Some((opening, ..)) = lines.next().filter(|(_, _, line)| is_rule(line)) else {
            faults.error(1, "there is no front matter; start the file with a `---` line");
            return None;
        };
        let Some((closing, end, rule)) = lines.find(|(_, _, line)| is_rule(line)) else {
            faults.error(opening, "the front matter never ends; close it with a `---` line");
            return None;
        };
        // The opening line is YAML too, so the parser's line numbers are the file's.
        let front = Node::parse_yaml(&text[..end], faults);
        let sections = sections(&text[end + rule.len()..], closing, faults);
        Some(Self { front, body_line: closing + 1, sections })
    }

    pub fn section(&self, name: &str) -> Option<&str> {
        self.sections.get(name).map(|text| text.trim())
    }

    /// The items of the checklist under "Grading Criteria".
    pub fn criteria(&self) -> Vec<String> {
        let item = |line: &str| {
            let rest = line.trim().strip_prefix(['-', '*', '+'])?.trim_start();
            let text = ["[ ]", "[x]", "[X]"].iter().find_map(|mark| rest.strip_prefix(mark))?;
            text.starts_with(char::is_whitespace).then(|| text.trim_start().to_owned())
        };
        self.section(GRADING_CRITERIA).unwrap_or_default().lines().filter_map(item).collect()
    }
}

/// The code in the first fence of `text`, or all of it if it has no fence of its own.
pub fn unfenced(text: &str) -> String {
    let mut events = Parser::new(text).skip_while(|event| !opens_fence(event));
    let starts_as_code = ["import ", "from ", "def "].iter().any(|word| text.starts_with(word));
    if starts_as_code || events.next().is_none() {
        return text.to_owned();
    }
    events
        .map_while(|event| match event {
            Event::Text(code) => Some(code.into_string()),
            _ => None,
        })
        .collect()
}

fn opens_fence(event: &Event<'_>) -> bool {
    matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
}

/// Each line with its number and its offset.
fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, usize, &str)> {
    (1..).zip(text.split_inclusive('\n')).scan(0, |next, (number, line)| {
        let offset = std::mem::replace(next, *next + line.len());
        Some((number, offset, line))
    })
}

fn sections(
    body: &str,
    lines_before: usize,
    faults: &mut Faults<'_>,
) -> HashMap<&'static str, String> {
    let fences = Parser::new(body).into_offset_iter().filter(|(event, _)| opens_fence(event));
    let fences: Vec<Range<usize>> = fences.map(|(_, range)| range).collect();
    if let Some(open) = fences.last().filter(|fence| !is_closed(&body[(*fence).clone()])) {
        let line = lines_before + crate::text::line_at(body.as_bytes(), open.start);
        faults.error(line, "this code fence is never closed; end it with a matching line");
    }
    let is_fenced = |offset: usize| {
        let next = fences.partition_point(|fence| fence.end <= offset);
        fences.get(next).is_some_and(|fence| fence.contains(&offset))
    };
    let mut sections = HashMap::<_, String>::new();
    let mut current = None;
    for (number, offset, line) in lines_with_offsets(body) {
        let title = line.strip_prefix("##").filter(|rest| rest.starts_with(char::is_whitespace));
        let Some(title) =
            title.map(str::trim).filter(|title| !title.is_empty() && !is_fenced(offset))
        else {
            if let Some(text) = current.and_then(|name| sections.get_mut(name)) {
                text.push_str(line);
            }
            continue;
        };
        let plain =
            title.trim_end_matches(['#', ':', '：', ' ']).trim_matches('*').split_whitespace();
        let plain = plain.collect::<Vec<_>>().join(" ").to_lowercase().replace("iour", "ior");
        let known = SECTIONS.into_iter().find(|name| name.eq_ignore_ascii_case(&plain));
        let line = lines_before + number;
        match known {
            Some(name) if sections.insert(name, String::new()).is_some() => {
                faults.error(line, format!("this is a second `## {name}`; keep one"));
            }
            None if current == Some(PROMPT) => faults.warning(
                line,
                format!("`## {title}` ends the prompt; write `###` if the agent should get it"),
            ),
            _ => {}
        }
        current = known;
    }
    sections
}

fn is_closed(fence: &str) -> bool {
    let last = fence.trim_end().lines().skip(1).last().unwrap_or_default();
    let last = last.trim_start_matches(['>', ' ', '\t']);
    last.len() >= 3 && last.chars().all(|mark| fence.trim_start().starts_with(mark))
}
