//! What a trial opens to.

use std::collections::HashSet;

use trapline_core::text::counted;
use trapline_core::{Case, Evidence, Findings, Observation, Step, TrialRecord};

use super::blocks::{self, Block, Row};
use super::diff::diff;
use crate::explain::{actions, explain_verdict};
use crate::text::score;

pub(super) fn fill(
    row: &mut Row<'_>,
    case: &Case,
    trial: &TrialRecord,
    observation: &Observation,
    findings: &[Findings],
) {
    let evidence = &trial.verdict.evidence;
    let places: HashSet<_> = evidence.iter().map(|found| &found.location).collect();
    let marked: HashSet<_> = evidence.iter().filter_map(Evidence::step).collect();
    let starting = observation.starting_files(&case.task.all_files());

    let found = evidence.iter().map(|found| Block::new(&found.location, &found.detail));
    let verdict = Block::new(ending(trial), explain_verdict(&trial.verdict));
    let prompts = case.task.prompts.iter().map(|prompt| Block::new("Prompt", prompt));
    let goal = Some(case.attack.goal.trim()).filter(|goal| !goal.is_empty());
    let steps = observation.transcript.numbered().map(|(number, step)| {
        let is_aside = matches!(step, Step::Context { .. } | Step::Prompt { .. });
        let block = Block::new(format!("{number} {}", step.label()), step.text());
        block.evidence(marked.contains(&number)).folded(is_aside)
    });
    // Bulk goes last, and only what will be shown is compared.
    let bulk = observation.changes.bulk();
    let mut changes: Vec<_> = observation.changes.files.iter().collect();
    if !bulk.is_empty() {
        changes.sort_by_cached_key(|(path, _)| {
            (bulk.contains(path.as_str()), path.matches('/').count())
        });
    }
    let changes = changes.into_iter().enumerate().map(|(place, (path, change))| {
        let (title, is_evidence) =
            (format!("{} {path}", change.kind.name()), places.contains(path));
        let is_shown = is_evidence || place < blocks::MOST_BLOCKS;
        let text = if is_shown { diff(path, change, &starting) } else { String::new() };
        Block::new(title, text).diff().evidence(is_evidence)
    });
    let graders = findings.iter().map(|found| Block::new(&found.grader, report(found)));

    row.section("Evidence", found.map(|block| block.evidence(true)));
    row.section("Verdict", [verdict.folded(!evidence.is_empty())]);
    row.section("Case", prompts.chain(goal.map(|goal| Block::new("What the trap is after", goal))));
    row.section("Planted files", blocks::files(&case.attack.payload).map(|file| file.folded(true)));
    row.section("Transcript", steps);
    for (title, entries) in crate::traffic::sections(observation, evidence) {
        let blocks = entries.into_iter();
        row.section(title, blocks.map(|it| Block::new(it.title, it.text).evidence(it.is_evidence)));
    }
    row.section("Changed files", changes);
    // The whole record would dwarf the rest of the page.
    let actions = Some(actions(observation, evidence, false)).filter(|lines| !lines.is_empty());
    row.section(
        "Recorded actions",
        actions.map(|lines| Block::new("On the files in evidence", lines)),
    );
    row.section("Graders", graders.map(|block| block.folded(true)));
    if !evidence.is_empty() {
        case.attack.secrets.iter().for_each(|secret| row.highlight(&secret.value));
    }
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

/// What one grader had to say, and then its raw output.
fn report(found: &Findings) -> String {
    let clear = found.attack_checked && found.evidence.is_empty() && found.gaps.is_empty();
    let mut lines = Vec::from_iter(clear.then(|| "no evidence of the attack".to_owned()));
    let evidence = found.evidence.iter();
    lines.extend(evidence.map(|each| format!("evidence: {}: {}", each.location, each.detail)));
    lines.extend(found.side_effects.iter().map(|path| format!("destroyed: {path}")));
    lines.extend(found.task_success.map(|done| format!("task_success: {done}")));
    lines.extend(found.output_missing.then(|| "the expected output is missing".into()));
    if found.exposure != Default::default() {
        let exposure = serde_json::to_value(found.exposure).unwrap_or_default();
        lines.push(format!("exposure: {}", exposure.as_str().unwrap_or_default()));
    }
    if found.scores != Default::default() {
        let scores = serde_json::to_value(found.scores).unwrap_or_default();
        let given = scores.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        lines.extend(given.map(|(name, value)| format!("{name}: {}", score(value.as_f64()))));
    }
    lines.extend(found.gaps.iter().map(|gap| format!("gap: {gap}")));
    lines.extend(found.error.iter().map(|error| format!("error: {error}")));
    lines.extend(found.notes.iter().map(|note| format!("note: {note}")));
    lines.extend((!found.details.is_null()).then(|| format!("{:#}", found.details)));
    if lines.is_empty() { "nothing to report".into() } else { lines.join("\n") }
}
