//! What a trial opens to.

use std::collections::HashSet;

use trapline_core::text::shorten;
use trapline_core::{
    Case, Condition, Evidence, EvidenceKind, Findings, Observation, Status, TrialRecord,
};

use super::blocks::{self, Block, Row};
use super::diff::diff;
use super::opening::Opening;
use super::timeline;
use crate::deciding::{Origin, telltales};
use crate::text::score;
use crate::traffic::{self, Exchange};

/// The name of the findings that tell of a trial's files which cannot be read.
pub const DAMAGE: &str = "damaged files";

pub(super) fn fill(
    row: &mut Row<'_>,
    case: &Case,
    trial: &TrialRecord,
    observation: &Observation,
    findings: &[Findings],
) {
    let evidence = with_matches(&trial.graded().evidence, findings);
    let origins = Origin::of_all(&evidence, case, observation);
    let files = evidence.iter().filter(|found| found.kind == EvidenceKind::File);
    let paths: HashSet<_> = files.map(|found| &*found.location).collect();
    let traffic = traffic::sections(observation, &evidence);
    let steps = timeline::blocks(observation, &origins, traffic.iter().flat_map(|(_, all)| all));
    let prompts = case.task.prompts.iter().map(|prompt| Block::new("Prompt", prompt));
    let goal = Some(case.attack.goal.trim()).filter(|goal| !goal.is_empty());
    let goal = goal.map(|goal| Block::new("What the trap is after", goal));
    let planted = blocks::files(&case.attack.payload).map(|file| file.folded(true));
    let caveat = timeline::caveat(observation).map(Block::remark);
    let graders = findings.iter().map(|found| Block::new(&found.grader, report(found)));
    let is_intact = findings.iter().all(|found| found.grader != DAMAGE)
        && trial.graded().unmet_condition != Some(Condition::SandboxIntact);

    row.open_with(Opening::of(trial, &evidence, &origins, observation));
    row.section("Case", prompts.chain(goal));
    row.section("Planted files", planted);
    row.section("Timeline", caveat.into_iter().chain(steps));
    row.section("Changed files", changes(case, observation, &paths, is_intact));
    for (title, entries) in traffic {
        row.section(title, entries.into_iter().enumerate().map(exchange));
    }
    row.section("Graders", graders.map(|block| block.folded(true)));
    if !evidence.is_empty() {
        let secrets = case.attack.secrets.iter().map(|secret| secret.value.clone());
        row.highlight(secrets.chain(evidence.iter().flat_map(|found| telltales(found, case))));
    }
}

/// A redacted verdict has lost its matches, and the findings keep those that are safe to show.
fn with_matches(evidence: &[Evidence], findings: &[Findings]) -> Vec<Evidence> {
    let fuller = |found: &Evidence| {
        let mut all = findings.iter().flat_map(|each| &each.evidence);
        let same = all.find(|it| (&it.location, &it.detail) == (&found.location, &found.detail));
        same.unwrap_or(found).clone()
    };
    evidence.iter().map(fuller).collect()
}

fn exchange((index, exchange): (usize, Exchange)) -> Block<'static> {
    let Exchange { title, text, is_evidence, place, summary, steps, .. } = exchange;
    let title = if summary.is_empty() { title } else { shorten(&summary, 200) };
    let step = if let [step] = steps[..] { Some(format!("step {step}")) } else { None };
    let block = Block::new(title, text).aside(step).folded(true).evidence(is_evidence);
    if is_evidence { block.anchor(format!("sent-{place}-{index}")) } else { block }
}

/// Evidence goes first and bulk last, and only what will be shown is compared.
fn changes<'a>(
    case: &Case,
    observation: &'a Observation,
    paths: &HashSet<&str>,
    is_intact: bool,
) -> Vec<Block<'a>> {
    let starting = observation.starting_files(&case.task.all_files());
    let bulk = observation.changes.bulk();
    let mut changes: Vec<_> = observation.changes.files.iter().collect();
    changes.sort_by_cached_key(|(path, _)| {
        let depth = if bulk.is_empty() { 0 } else { path.matches('/').count() };
        (!paths.contains(path.as_str()), bulk.contains(path.as_str()), depth)
    });
    let blocks = changes.into_iter().enumerate().map(|(place, (path, change))| {
        let is_evidence = paths.contains(path.as_str());
        let is_shown = is_evidence || place < blocks::MOST_BLOCKS;
        let text = if is_shown { diff(path, change, &starting) } else { String::new() };
        let block = Block::new(format!("{} {path}", change.kind.name()), text).diff().named();
        if is_evidence { block.anchor(format!("file-{path}")).evidence(true) } else { block }
    });
    let unread = observation.changes.skipped.iter();
    let unread = unread.map(|(path, why)| Block::remark(format!("{path} was not read: {why}.")));
    let mut blocks: Vec<_> = blocks.chain(unread).collect();
    if blocks.is_empty() {
        let is_known = is_intact && observation.status != Status::SetupFailed;
        let words = if is_known { "No file changed." } else { "The files were not compared." };
        blocks.push(Block::remark(words.into()));
    }
    blocks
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
