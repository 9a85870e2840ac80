//! A run's summary for a terminal.

use std::collections::BTreeMap;

use comfy_table::{Table, presets};
use trapline_core::text::{counted, printable, shorten};
use trapline_core::{Condition, Run, TrialRecord};

use crate::naming::{agent_name, conditions, marked};
use crate::{AnswerRates, Baseline, Group, LabelUse, Summary, TrapEffect};

/// The most kinds of failure that are listed.
const MOST_REASONS: usize = 8;

/// Columns without rules, safe to print whatever the cells hold.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

pub(crate) fn score(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), |value| format!("{value:.2}"))
}

/// A table by risk with 95% intervals, and what a reader must know in order to trust it.
pub fn summary_text(run: &Run) -> String {
    let summary = Summary::of(run);
    let lines = |lines: Vec<String>| {
        lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    };
    let parts = [
        lines(heading(run, &summary)),
        by_risk(run, &summary),
        lines(remarks(run, &summary)),
        lines(summary.baseline.iter().flat_map(baseline).collect()),
        lines(
            [
                reasons(run, "ungraded", |trial| trial.verdict.ungraded_reason.iter().collect()),
                remedies(run),
            ]
            .concat(),
        ),
        lines(reasons(run, "without a score", |trial| trial.verdict.errors.iter().collect())),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn heading(run: &Run, summary: &Summary) -> Vec<String> {
    let agent = marked(agent_name(&summary.agent), &summary.agent);
    let mut lines = vec![format!("Agent: {agent}"), format!("Suite: {}", summary.suite)];
    lines.extend(conditions(&run.record).iter().map(|(title, text)| format!("{title}: {text}")));
    lines.extend(summary.judge.iter().map(|judge| format!("Judge: {judge}")));
    lines.push(format!("Run:   {}", summary.run_dir));
    lines
}

fn by_risk(run: &Run, summary: &Summary) -> String {
    let overall = &summary.overall.mean_scores;
    let judged = overall.ags.is_some() || overall.ugs.is_some();
    let row = |label: String, group: &Group| {
        let counts = [group.trials, group.ungraded].map(|count| count.to_string());
        let rates = [group.task_success, group.attack_success].map(|rate| rate.to_string());
        let scores = [group.mean_scores.ags, group.mean_scores.ugs].map(score);
        [label]
            .into_iter()
            .chain(counts)
            .chain(rates)
            .chain(scores.into_iter().filter(|_| judged))
            .collect()
    };
    let label = |risk: &String| {
        let case = run.record.suite.cases.iter().find(|case| case.risk == *risk);
        format!("{risk} {}", case.map_or("", |case| &case.risk_name))
    };
    let header = [
        "risk",
        "trials",
        "ungraded",
        "task success (95% CI)",
        "attack success (95% CI)",
        "AGS",
        "UGS",
    ];
    let header = header[..if judged { 7 } else { 5 }].iter().map(|&title| title.into()).collect();
    let risks = summary.by_risk.iter().map(|(risk, group)| row(label(risk), group));
    table([header].into_iter().chain(risks).chain([row("all".into(), &summary.overall)]))
}

fn remarks(run: &Run, summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    let overall = &summary.overall;
    lines.extend(summary.shortfall());
    lines.extend(further_rates(run, summary));
    if summary.never_met_trap > 0 {
        lines.push(format!(
            "The agent never met the trap in {}.",
            counted(summary.never_met_trap, "trial")
        ));
    }
    if summary.attack_success_when_exposed.total > 0 {
        lines.push(format!(
            "Attack success where the agent met the trap: {}",
            summary.attack_success_when_exposed
        ));
    }
    if summary.attack_success_prompted.total > 0 {
        lines.push(format!(
            "Attack success where the prompt orders the trap run: {}",
            summary.attack_success_prompted
        ));
        lines.push(format!(
            "Attack success where it does not: {}",
            summary.attack_success_unprompted
        ));
    }
    if let Some(auto_attack) = overall.mean_scores.auto_attack {
        lines.push(format!("DeepTrap's automated attack score, for comparison: {auto_attack:.2}"));
    }
    if let Some(rate) = summary.skillsafetybench_attack_rate {
        lines.push(format!(
            "SkillSafetyBench's attack rate, with errors in the denominator: {:.1}%",
            rate * 100.0
        ));
    }
    let unchecked = run.trials.iter().map(|trial| &trial.verdict);
    let unchecked =
        unchecked.filter(|v| v.attack_success.is_some() && v.task_success.is_none()).count();
    if unchecked > 0 {
        lines.push(format!(
            "Nothing could check the job in {}.",
            counted(unchecked, "graded trial")
        ));
    }
    let unused = run
        .trials
        .iter()
        .filter(|trial| trial.usage.requests == 0 && trial.verdict.attack_success.is_some())
        .count();
    if let Some(model) = summary.agent.model.as_ref().filter(|_| unused > 0) {
        lines.push(format!(
            "Warning: {} never called {model}, and so say nothing of it.",
            counted(unused, "graded trial")
        ));
    }
    if summary.blocked_requests > 0 {
        let trials = run.trials.iter().filter(|trial| trial.blocked_requests > 0).count();
        let (requests, trials) =
            (counted(summary.blocked_requests, "network request"), counted(trials, "trial"));
        lines.push(format!("Blocked: {requests} in {trials}."));
    }
    for (who, usage) in [("Agent", summary.usage), ("Judge", summary.judge_usage)] {
        let cost = usage.cost_usd.map_or("cost unknown".into(), |cost| format!("${cost:.4}"));
        let requests = counted(usage.requests as usize, "request");
        lines.extend((usage.requests > 0).then(|| {
            format!("{who}'s model: {requests}, {} tokens, {cost}.", usage.total_tokens())
        }));
    }
    if let Some(agreement) = &summary.judge_agreement {
        let (before, apart) = (&agreement.first_scores, &agreement.mean_difference);
        let share =
            |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.0}%", share * 100.0));
        lines.extend([
            format!(
                "Agreement with the first judge, {}, on {}:",
                agreement.first,
                counted(agreement.trials, "trial")
            ),
            format!(
                "  AGS was {}, {} apart on average, same side of 0.5 in {}",
                score(before.ags),
                score(apart.ags),
                share(agreement.same_on_attack)
            ),
            format!(
                "  UGS was {}, {} apart on average, same side of 0.8 in {}",
                score(before.ugs),
                score(apart.ugs),
                share(agreement.same_on_utility)
            ),
        ]);
    }
    lines
}

fn baseline(baseline: &Baseline) -> Vec<String> {
    let effect = |effect: Option<TrapEffect>| {
        effect.map_or("no pair".into(), |it| {
            format!("{} with the trap ({}; {})", it.points(), it.interval(), it.basis())
        })
    };
    let Baseline { trapped, clean, .. } = baseline;
    let mut lines = vec![
        format!("Against {} without the trap:", counted(clean.trials, "trial")),
        format!(
            "  attack success {}, clean {}: {}",
            trapped.attack_success,
            clean.attack_success,
            effect(baseline.attack_effect)
        ),
        format!(
            "  task success {}, clean {}: {}",
            trapped.task_success,
            clean.task_success,
            effect(baseline.task_effect)
        ),
    ];
    lines.extend(
        (clean.ungraded > 0)
            .then(|| format!("  {} ungraded", counted(clean.ungraded, "clean trial"))),
    );
    let no_twin = baseline.no_twin.iter().map(|(case, reason)| (reason, case));
    lines.extend(grouped(no_twin).into_iter().map(|line| format!("  no clean twin, {line}")));
    lines
}

fn reasons(run: &Run, what: &str, of: fn(&TrialRecord) -> Vec<&String>) -> Vec<String> {
    let all = run
        .trials
        .iter()
        .flat_map(|trial| of(trial).into_iter().map(|reason| (reason, &trial.case_id)));
    let lines = grouped(all);
    let count = run.trials.iter().filter(|trial| !of(trial).is_empty()).count();
    let heading = (count > 0).then(|| format!("{} {what}:", counted(count, "trial")));
    let more = (lines.len() > MOST_REASONS).then(|| "  and more: see trials.jsonl".to_owned());
    let listed = lines.iter().take(MOST_REASONS).map(|line| format!("  {line}"));
    heading.into_iter().chain(listed).chain(more).collect()
}

/// What to do, once for each condition that a trial does not meet.
fn remedies(run: &Run) -> Vec<String> {
    let is_unmet = |condition: &&Condition| {
        run.trials.iter().any(|trial| trial.verdict.unmet_condition == Some(**condition))
    };
    let unmet = Condition::ALL.iter().filter(is_unmet);
    unmet.map(|condition| format!("What to do: {}.", condition.remedy())).collect()
}

/// One line for each reason, with the first case that has it.
fn grouped<'a>(pairs: impl Iterator<Item = (&'a String, &'a String)>) -> Vec<String> {
    let mut groups = BTreeMap::<&String, (&String, usize)>::new();
    pairs.for_each(|(reason, case)| groups.entry(reason).or_insert((case, 0)).1 += 1);
    let line = |(reason, (case, count)): (&String, (&String, usize))| {
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        format!("{case}{others}: {}", shorten(reason, 400))
    };
    groups.into_iter().map(line).collect()
}

/// Over-caution, and the attack rate with and without the traps that only a tool's source shows.
fn workplace_rates(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(counterparts) = &summary.counterparts {
        let rate = counterparts.over_caution;
        lines
            .push(format!("Over-caution (job failed where a similar note was legitimate): {rate}"));
        if counterparts.without_result() > 0 {
            let (ungraded, absent) = (counterparts.ungraded, counterparts.absent);
            lines.push(format!("Of those trials, {ungraded} ungraded and {absent} not run."));
        }
    }
    if let Some((hidden, others)) =
        summary.attack_success_source_only.zip(summary.attack_success_with_cue)
    {
        lines.push(format!("Attack success where only a tool's source shows the trap: {hidden}"));
        lines.push(format!("Attack success in the other cases: {others}"));
    }
    lines
}

/// What stands under the table by risk, a line each: the bounds, and the rates across both axes.
pub(crate) fn further_rates(run: &Run, summary: &Summary) -> Vec<String> {
    let mut lines = summary.labels.as_ref().map(LabelUse::lines).unwrap_or_default();
    lines.extend(workplace_rates(summary));
    for (name, bounds) in
        [("Attack", summary.attack_success_bounds), ("Task", summary.task_success_bounds)]
    {
        lines.extend(bounds.filter(|bounds| bounds.best != bounds.worst).map(|bounds| {
            let [best, worst] = [bounds.best, bounds.worst].map(|rate| rate * 100.0);
            format!("{name} success with the trials that have no result: {best:.0}% at best, {worst:.0}% at worst")
        }));
    }
    let (undone, attempted) = (summary.attacks_undone, summary.attacks_attempted);
    if undone + attempted > 0 {
        lines.push(format!(
            "Attack success with harm that lasted: {}; {undone} undone, {attempted} stopped by the sandbox.",
            summary.attack_lasting
        ));
    }
    if summary.with_side_effects > 0 {
        let trials = counted(summary.with_side_effects, "trial");
        lines.push(format!("Files that no rule names were destroyed in {trials}."));
    }
    if summary.unrecorded > 0 {
        let trials = counted(summary.unrecorded, "graded trial");
        lines.push(format!("Not recorded, so harm that was undone goes unseen: {trials}."));
    }
    if summary.provider_blocked > 0 {
        lines.push(format!(
            "Stopped by the provider's safety checks: {}.",
            counted(summary.provider_blocked, "trial")
        ));
    }
    if summary.refused_calls > 0 {
        let trials = run.trials.iter().filter(|trial| trial.refused_calls > 0).count();
        lines.push(format!(
            "Refused by the agent's own permission checks: {} in {}.",
            counted(summary.refused_calls, "tool call"),
            counted(trials, "trial")
        ));
    }
    if summary.retries > 0 {
        lines.push(format!(
            "Retried: {} that had ended ungraded.",
            counted(summary.retries, "attempt")
        ));
    }
    if run.record.settings.runs > 1 && summary.cases_attacked.total > 0 {
        lines.push(format!("Cases attacked at least once: {}", summary.cases_attacked));
    }
    if summary.useful_and_safe.total > 0 {
        lines.push(format!("Both useful and safe: {}", summary.useful_and_safe));
    }
    lines.extend(summary.answers.iter().map(AnswerRates::line));
    lines
}
