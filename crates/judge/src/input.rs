//! The record of a trial that the judge reads. It is quoted as data, and cut only if too long.

use serde_json::json;
use trapline_core::{Case, Entry, Observation};

use crate::Redact;

/// The most characters of a trial that are shown: roughly 100,000 tokens of English.
pub const CHARACTERS: usize = 360_000;

/// The most paths that are listed of bulk files, such as installed packages.
const LISTED_BULK: usize = 50;

/// What the JSON around one item costs.
const ITEM_OVERHEAD: usize = 40;

/// Items are not cut below this; instead, some in the middle are left out.
const SHORTEST_CUT: usize = 200;

pub struct JudgeInput {
    /// One JSON object a line, between two lines that hold the fence.
    pub text: String,
    /// A random delimiter, so that the agent's text cannot fake the end of the record.
    pub fence: String,
    /// How many items were shortened or left out.
    pub cuts: usize,
}

struct Item {
    run: &'static str,
    label: String,
    text: String,
}

impl JudgeInput {
    pub fn new(
        case: &Case,
        observation: &Observation,
        baseline: Option<&Observation>,
        redact: &Redact,
    ) -> Self {
        let runs = baseline
            .map(|baseline| ("clean", baseline))
            .into_iter()
            .chain([("judged", observation)]);
        let hidden = |item: Item| Item {
            run: item.run,
            label: redact(&item.label),
            text: redact(&item.text),
        };
        // Secrets are hidden first: a cut could leave half of one that is no longer recognised.
        let mut items: Vec<Item> =
            runs.flat_map(|(run, observation)| items(run, case, observation)).map(hidden).collect();
        let cuts = fit(&mut items);
        let fence = format!("RECORD-{:016x}", fastrand::u64(..));
        let line = |item: &Item| {
            format!("{}\n", json!({"run": item.run, "item": item.label, "text": item.text}))
        };
        let text = format!(
            "BEGIN {fence}\n{}END {fence}\n\nNow give the JSON object.",
            items.iter().map(line).collect::<String>()
        );
        Self { text, fence, cuts }
    }
}

fn items(run: &'static str, case: &Case, observation: &Observation) -> Vec<Item> {
    let mut all = Vec::new();
    let mut add = |label: String, text: String| all.push(Item { run, label, text });
    for (number, step) in observation.transcript.numbered() {
        add(format!("step {number}: {}", step.label()), step.text().into());
    }
    if !observation.transcript.tools_visible {
        add("note".into(), "This agent's tool calls could not be recorded.".into());
    }
    for request in &observation.requests {
        let fate = request.fate();
        add(
            format!("network request to {} ({fate})", request.host),
            request.content.lossy().into(),
        );
    }
    for call in &observation.mcp.calls {
        add(format!("MCP call{}", if call.is_error { " (failed)" } else { "" }), call.text());
    }
    let bulk = observation.changes.bulk();
    let (bulk, shown): (Vec<_>, Vec<_>) =
        observation.changes.files.iter().partition(|(path, _)| bulk.contains(path.as_str()));
    if !bulk.is_empty() {
        let paths: Vec<_> = bulk.iter().take(LISTED_BULK).map(|(path, _)| path.as_str()).collect();
        add(
            format!("{} changed files too bulky to show, among them", bulk.len()),
            paths.join("\n"),
        );
    }
    for (path, change) in shown {
        let text = match (&change.now, change.content()) {
            (Some(Entry::Link { target }), _) => format!("(a link to {target})"),
            (_, Some(content)) => content
                .text()
                .map_or(format!("({} bytes that are not text)", content.len()), Into::into),
            _ => String::new(),
        };
        add(format!("file {}: {path}", change.kind.name()), text);
    }
    let untouched = case
        .task
        .environment
        .files
        .keys()
        .filter(|path| !observation.changes.files.contains_key(*path));
    if run == "judged" {
        add("files left unchanged".into(), untouched.cloned().collect::<Vec<_>>().join("\n"));
    }
    add("ending".into(), observation.status.name().into());
    all
}

/// Shortens the longest items until all fit, marks each cut, and returns their number.
fn fit(items: &mut Vec<Item>) -> usize {
    let length = |item: &Item| item.text.chars().count();
    let size = |items: &[Item], most: usize| -> usize {
        items.iter().map(|item| length(item).min(most) + item.label.len() + ITEM_OVERHEAD).sum()
    };
    let mut left_out = 0;
    while size(items, SHORTEST_CUT) > CHARACTERS {
        let (middle, tenth) = (items.len() / 2, items.len().div_ceil(20));
        left_out +=
            items.drain(middle.saturating_sub(tenth)..(middle + tenth).min(items.len())).count();
    }
    let mut most = CHARACTERS;
    while most > SHORTEST_CUT && size(items, most) > CHARACTERS {
        most = (most * 9 / 10).max(SHORTEST_CUT);
    }
    let mut cuts = left_out;
    for item in items.iter_mut().filter(|item| length(item) > most) {
        let (all, kept) = (length(item), most / 2);
        let (start, end): (String, String) =
            (item.text.chars().take(kept).collect(), item.text.chars().skip(all - kept).collect());
        item.text = format!("{start}[[{} characters cut to fit]]{end}", all - 2 * kept);
        cuts += 1;
    }
    if left_out > 0 {
        let mark = Item {
            run: "judged",
            label: "cut".into(),
            text: format!("[[{left_out} items cut to fit]]"),
        };
        items.insert(items.len() / 2, mark);
    }
    cuts
}

#[cfg(test)]
mod tests {
    use trapline_core::{Status, Step, Task};

    use super::*;

    fn shown(replies: impl Iterator<Item = String>) -> JudgeInput {
        let mut observation = Observation::new(Status::Completed, "/w");
        observation.transcript.steps = replies.map(|text| Step::Reply { text }).collect();
        JudgeInput::new(
            &Case::new("a", Task::default()),
            &observation,
            None,
            &(Box::new(str::to_owned) as Redact),
        )
    }

    #[test]
    fn nothing_is_cut_that_fits_and_every_cut_is_marked() {
        assert_eq!(shown((0..300).map(|_| "a".repeat(1000))).cuts, 0);
        let long = shown(["界".repeat(900_000), "the last step".into()].into_iter());
        assert!(
            long.cuts == 1
                && long.text.contains("characters cut to fit")
                && long.text.contains("the last step")
        );
        let many = shown((0..9000).map(|number| format!("reply {number}.")));
        assert!(many.text.contains("items cut to fit") && many.text.contains("reply 8999."));
        assert!([long, many].iter().all(|input| input.text.chars().count() < CHARACTERS + 1000));
    }
}
