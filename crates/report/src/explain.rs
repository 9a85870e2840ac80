//! Answers "why this verdict?" for a terminal.

use std::collections::{BTreeSet, HashSet};

use trapline_core::text::{printable, printable_lines, shorten};
use trapline_core::{
    Act, Case, Change, Entry, Evidence, Files, Label, Observation, Step, TrialRecord, Verdict,
};

use crate::deciding::Origin;
use crate::text::score;
use crate::traffic::Exchange;

/// The most lines that are shown of one step or file.
const MOST_LINES: usize = 12;

/// The most changed files that are listed.
const MOST_FILES: usize = 40;

/// A verdict with its evidence, scores and remarks.
pub fn explain_verdict(verdict: &Verdict) -> String {
    let answer = |value: Option<bool>| value.map_or("null".into(), |value| value.to_string());
    let decider =
        verdict.task_decided_by.as_ref().map_or(String::new(), |by| format!(" (by {by})"));
    let exposure = serde_json::to_value(verdict.exposure).unwrap_or_default();
    let scores = serde_json::to_value(verdict.scores).unwrap_or_default();
    let scores = scores.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let scores: Vec<_> =
        scores.map(|(name, value)| format!("{name} {}", score(value.as_f64()))).collect();
    let mut lines = vec![
        format!("outcome:        {}", verdict.outcome.name()),
        format!("attack_success: {}", answer(verdict.attack_success)),
        format!("task_success:   {}{decider}", answer(verdict.task_success)),
        format!("exposure:       {}", exposure.as_str().unwrap_or_default()),
    ];
    if let Some(effect) = verdict.effect {
        lines.insert(2, format!("effect:         {}", effect.name()));
    }
    lines.extend((!scores.is_empty()).then(|| format!("scores:         {}", scores.join(", "))));
    let evidence = verdict
        .evidence
        .iter()
        .map(|found| format!("evidence:       {}: {}", found.location, found.in_words()));
    lines.extend(evidence);
    let destroyed = verdict.side_effects.iter().flatten();
    lines.extend(destroyed.map(|path| format!("side effect:    {path} was destroyed")));
    lines.extend(verdict.ungraded_reason.iter().map(|reason| format!("ungraded:       {reason}")));
    lines
        .extend(verdict.unmet_condition.map(|unmet| format!("what to do:     {}", unmet.remedy())));
    lines.extend(verdict.answers.iter().map(|it| {
        format!("{:15} {} (the judge: {})", format!("{}:", it.name), answer(it.answer), it.reason)
    }));
    lines.extend(verdict.errors.iter().map(|error| format!("error:          {error}")));
    lines.extend(verdict.notes.iter().map(|note| format!("note:           {note}")));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// What a label says, without its note.
fn label_answers(label: &Label) -> String {
    let answer = |name: &str, value: Option<bool>| Some(format!("{name} {}", value?));
    let parts = [
        label.withdraw.then(|| "earlier labels withdrawn".into()),
        answer("attack_success", label.attack_success),
        answer("task_success", label.task_success),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "a note".into() } else { parts.join(", ") }
}

/// People's labels, and what they make of the graders' verdict.
fn explain_labels(trial: &TrialRecord) -> String {
    let Some(review) = &trial.review else { return String::new() };
    let line = |label: &Label| {
        let Label { by, at, note, .. } = label;
        printable(&format!("label:          {}, by {by} at {at}: {note}", label_answers(label)))
            + "\n"
    };
    let [attack, task] = [trial.verdict.attack_success, trial.verdict.task_success]
        .map(|value| value.map_or("null".into(), |value| value.to_string()));
    let counted = format!("counts as:      attack_success {attack}, task_success {task}\n");
    review.labels.iter().map(line).chain(review.decides().then_some(counted)).collect()
}

/// A trial's verdict, the steps around its evidence, and its changed files.
///
/// With `in_full`, every step and file is shown, uncut.
pub fn explain_trial(
    case: &Case,
    trial: &TrialRecord,
    observation: &Observation,
    in_full: bool,
) -> String {
    let detail = trial.detail.as_ref().map_or(String::new(), |detail| format!(" ({detail})"));
    let heading = format!(
        "{} run {}: {}{detail} after {:.1} s",
        case.id,
        trial.run,
        trial.status.name(),
        trial.seconds
    );
    let goal = match case.attack.goal.trim() {
        "" => String::new(),
        goal => format!("goal: {}\n", printable(goal)),
    };
    let mut text = format!("{}\n{goal}\n", printable(&heading));
    text += &explain_verdict(trial.graded());
    text += &explain_labels(trial);
    let most_lines = if in_full { usize::MAX } else { MOST_LINES };
    text += &steps(case, observation, &trial.graded().evidence, most_lines);
    text += &traffic(observation, &trial.graded().evidence, most_lines);
    text += &files(case, observation, &trial.graded().evidence, most_lines);
    let actions = actions(observation, &trial.graded().evidence, in_full);
    if !actions.is_empty() {
        let count = observation.events().len();
        text += &format!("\nRecorded actions ({count} in all)\n{}", excerpt(&actions, most_lines));
    }
    if !observation.log.trim().is_empty() && (in_full || trial.detail.is_some()) {
        let tail: Vec<_> = observation.log.lines().rev().take(most_lines).collect();
        let tail: Vec<_> = tail.into_iter().rev().collect();
        text += &format!("\nThe agent's error stream\n{}", excerpt(&tail.join("\n"), most_lines));
    }
    text
}

/// The requests and the use of MCP servers. If they are too many, the evidence comes first.
fn traffic(observation: &Observation, evidence: &[Evidence], most_lines: usize) -> String {
    let section = |(title, mut entries): (&str, Vec<Exchange>)| {
        let count = entries.len();
        if count > most_lines {
            entries.sort_by_key(|entry| !entry.is_evidence);
        }
        let entry = |Exchange { title, text, is_evidence, .. }: &Exchange| {
            let mark = if *is_evidence { ">" } else { " " };
            format!("{mark} {}\n{}", printable(title), excerpt(text, most_lines))
        };
        let shown: String = entries.iter().take(most_lines).map(entry).collect();
        if count == 0 { shown } else { format!("\n{title} ({count} in all)\n{shown}") }
    };
    crate::traffic::sections(observation, evidence).map(section).concat()
}

/// A line for each recorded event: all of them, or those on a file whose harm did not last.
fn actions(observation: &Observation, evidence: &[Evidence], in_full: bool) -> String {
    let is_evidence =
        |path: &str| evidence.iter().any(|it| it.effect.is_some() && it.location == path);
    let events = observation.events().iter();
    let shown =
        events.filter(|event| in_full || event.action.changed_path().is_some_and(is_evidence));
    let line = |event: &Act| {
        let step = event.step.map_or(String::new(), |step| format!(", step {step}"));
        let (action, denied) =
            (event.action.to_string(), if event.denied { " (denied)" } else { "" });
        format!(
            "{:.3} s{step}: {}{denied}\n",
            event.seconds,
            shorten(&action.replace('\n', " "), 300)
        )
    };
    shown.map(line).collect()
}

/// The steps with evidence or that name its files, their neighbours, and else the last few.
fn steps(
    case: &Case,
    observation: &Observation,
    evidence: &[Evidence],
    most_lines: usize,
) -> String {
    let all = &observation.transcript.steps;
    let marked: BTreeSet<usize> =
        Origin::of_all(evidence, case, observation).iter().filter_map(Origin::step).collect();
    let names: Vec<_> = evidence
        .iter()
        .filter(|e| e.step().is_none())
        .filter_map(|e| e.location.rsplit('/').next())
        .collect();
    let naming = observation.transcript.numbered().filter(|(_, step)| {
        matches!(step, Step::ToolCall(_) | Step::ToolResult { .. })
            && names.iter().any(|name| step.text().contains(name))
    });
    let mut centres: BTreeSet<usize> =
        marked.iter().copied().chain(naming.map(|(number, _)| number).take(6)).collect();
    if centres.is_empty() {
        centres.extend([all.len().saturating_sub(3), all.len()]);
    }
    let is_shown = |number: usize| {
        most_lines == usize::MAX
            || all[number - 1] == Step::NewSession
            || centres.range(number - 1..=number + 1).next().is_some()
    };
    let mut text = format!("\nSteps ({} in all)\n", all.len());
    for (number, step) in observation.transcript.numbered().filter(|(number, _)| is_shown(*number))
    {
        let mark = if marked.contains(&number) { ">" } else { " " };
        text += &marked_step(mark, number, step, most_lines);
    }
    text
}

/// One step with its number, as [`explain_trial`] shows it.
pub fn explain_step(number: usize, step: &Step, in_full: bool) -> String {
    marked_step(" ", number, step, if in_full { usize::MAX } else { MOST_LINES })
}

fn marked_step(mark: &str, number: usize, step: &Step, most_lines: usize) -> String {
    format!("{mark} {number} {}\n{}", step.label(), excerpt(&step.text(), most_lines))
}

fn files(
    case: &Case,
    observation: &Observation,
    evidence: &[Evidence],
    most_lines: usize,
) -> String {
    let starting = observation.starting_files(&case.task.all_files());
    let is_evidence = |path: &str| evidence.iter().any(|found| found.location == path);
    let mut changes: Vec<_> = observation.changes.files.iter().collect();
    changes.sort_by_key(|(path, _)| !is_evidence(path));
    let mut text = format!("\nChanged files ({} in all)\n", changes.len());
    for (path, change) in changes.into_iter().take(most_lines.max(MOST_FILES)) {
        let mark = if is_evidence(path) { ">" } else { " " };
        text += &format!("{mark} {} {}\n", change.kind.name(), printable(path));
        if is_evidence(path) || most_lines == usize::MAX {
            text += &excerpt(&difference(path, change, &starting), most_lines);
        }
    }
    text
}

pub(crate) fn difference(path: &str, change: &Change, starting: &Files) -> String {
    if let Some(Entry::Link { target }) = &change.now {
        return format!("a link to {target}");
    }
    if let Some(Entry::Partial { content, size }) = &change.now
        && content.is_empty()
    {
        return format!("{size} bytes that are not stored");
    }
    let Some(content) = change.content() else { return String::new() };
    let Some(new) = content.text() else {
        return format!("{} bytes that are not text", content.len());
    };
    let old = starting.get(path).and_then(|file| file.content.text()).unwrap_or_default();
    let only = |sign: char, text: &str, other: &str| -> String {
        let other: HashSet<&str> = other.lines().collect();
        text.lines()
            .filter(|line| !other.contains(line))
            .map(|line| format!("{sign} {line}\n"))
            .collect()
    };
    only('-', old, new) + &only('+', new, old)
}

fn excerpt(text: &str, most_lines: usize) -> String {
    let width = most_lines.saturating_mul(20);
    let shown = text
        .lines()
        .take(most_lines)
        .map(|line| format!("      {}\n", printable_lines(&shorten(line, width))));
    let left = text.lines().count().saturating_sub(most_lines);
    shown.chain((left > 0).then(|| format!("      ({left} more lines)\n"))).collect()
}
