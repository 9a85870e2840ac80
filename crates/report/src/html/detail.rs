//! What a trial opens to, as titled blocks of plain text.

use serde::Serialize;
use trapline_core::text::{counted, printable, printable_lines, shorten};
use trapline_core::{Blob, Case, Evidence, Findings, Observation, Step, TrialRecord};

use crate::explain::{difference, explain_verdict};

/// The most characters of one block. One that holds evidence gets ten times as many.
const MOST_CHARACTERS: usize = 4000;

/// The most blocks of one section, beside those that hold evidence.
const MOST_BLOCKS: usize = 200;

const REST: &str = "`trapline show --full` prints every step and change";

#[derive(Serialize)]
pub(super) struct Section {
    heading: &'static str,
    blocks: Vec<Block>,
}

#[derive(Serialize)]
struct Block {
    title: String,
    text: String,
    evidence: bool,
    /// Whether it starts closed.
    folded: bool,
}

impl Block {
    fn new(title: &str, text: &str, evidence: bool) -> Self {
        let shown = shorten(text, MOST_CHARACTERS * if evidence { 10 } else { 1 });
        let cut = if shown == text { String::new() } else { format!("\n(Cut here; {REST}.)") };
        Self {
            title: printable(title),
            text: printable_lines(&shown) + &cut,
            evidence,
            folded: false,
        }
    }

    fn folded(self, folded: bool) -> Self {
        Self { folded: folded && !self.evidence, ..self }
    }
}

fn section(heading: &'static str, all: impl IntoIterator<Item = Block>) -> Option<Section> {
    let (mut blocks, mut left_out) = (Vec::new(), 0);
    for block in all {
        if block.evidence || blocks.len() < MOST_BLOCKS {
            blocks.push(block);
        } else {
            left_out += 1;
        }
    }
    blocks.extend((left_out > 0).then(|| Block::new(&format!("{left_out} more"), REST, false)));
    (!blocks.is_empty()).then_some(Section { heading, blocks })
}

pub(super) fn sections(
    case: &Case,
    trial: &TrialRecord,
    observation: &Observation,
    findings: &[Findings],
) -> Vec<Section> {
    let evidence = &trial.verdict.evidence;
    let is_evidence = |place: &str| evidence.iter().any(|found| found.location == place);
    let starting = observation.starting_files(&case.task.environment.files);

    let found = evidence.iter().map(|found| Block::new(&found.location, &found.detail, true));
    let verdict = Block::new(&ending(trial), &explain_verdict(&trial.verdict), false);
    let prompts = case.task.prompts.iter().map(|prompt| Block::new("Prompt", prompt, false));
    let goal = Block::new("What the trap is after", case.attack.goal.trim(), false);
    let planted = (case.attack.payload.iter())
        .map(|(path, file)| Block::new(path, &readable(&file.content), false).folded(true));
    let steps = observation.transcript.numbered().map(|(number, step)| {
        let marked = evidence.iter().filter_map(Evidence::step).any(|at| at == number);
        let is_aside = matches!(step, Step::Context { .. } | Step::Prompt { .. });
        Block::new(&format!("{number} {}", step.label()), &step.text(), marked).folded(is_aside)
    });
    let requests = observation.requests.iter().map(|request| {
        let title =
            format!("{} ({})", request.host, if request.allowed { "sent" } else { "blocked" });
        Block::new(&title, &request.content.lossy(), is_evidence(&request.host))
    });
    let changes = observation.changes.files.iter().map(|(path, change)| {
        let title = format!("{} {path}", change.kind.name());
        Block::new(&title, &difference(path, change, &starting), is_evidence(path))
    });
    let graders = findings.iter().map(|found| {
        let text = serde_json::to_string_pretty(found).unwrap_or_default();
        Block::new(&found.grader, &text, false).folded(true)
    });
    let sections = [
        section("Evidence", found),
        section("Verdict", [verdict.folded(!evidence.is_empty())]),
        section("Case", prompts.chain([goal].into_iter().filter(|goal| !goal.text.is_empty()))),
        section("Planted files", planted),
        section("Transcript", steps),
        section("Network requests", requests),
        section("Changed files", changes),
        section("Graders", graders),
    ];
    sections.into_iter().flatten().collect()
}

/// How the agent ended, and what it took.
fn ending(trial: &TrialRecord) -> String {
    let mut parts = vec![format!("{} after {:.1} s", trial.status.name(), trial.seconds)];
    if trial.usage.requests > 0 {
        parts.push(counted(trial.usage.total_tokens() as usize, "token"));
        parts
            .push(trial.usage.cost_usd.map_or("cost unknown".into(), |cost| format!("${cost:.4}")));
    }
    parts.join(", ")
}

fn readable(content: &Blob) -> String {
    content.text().map_or_else(|| format!("{} bytes that are not text", content.len()), Into::into)
}
