//! A run's summary as Markdown.

use trapline_core::Run;
use trapline_core::text::shorten;

use super::planned;
use crate::escape::code;
use crate::naming::{SCRIPTED, agent_name, conditions};
use crate::summary::is_changed;
use crate::text::further_rates;
use crate::{Group, Summary};

/// The most trials that Markdown lists, which keeps it within the size of a pull request's comment.
const MOST_LISTED: usize = 50;

/// A summary fit for a pull request: the table by risk, and the trials that need a look.
pub fn summary_markdown(run: &Run) -> String {
    let summary = Summary::of(run);
    let (agent, suite) = (code(&agent_name(&summary.agent)), code(&summary.suite));
    let mut lines = vec![format!("## trapline: {agent} on {suite}\n")];
    let condition = |(title, text): &(&str, String)| format!("{title}: {}\n", code(text));
    lines.extend(conditions(&run.record).iter().map(condition));
    lines.extend(summary.agent.scripted.then(|| format!("**The agent is {SCRIPTED}.**\n")));
    lines.extend(summary.shortfall().map(|line| format!("**{line}**\n")));
    lines.push(
        "| Risk | Trials | Ungraded | Task success (95% CI) | Attack success (95% CI) |".into(),
    );
    lines.push("|---|--:|--:|---|---|".into());
    let row = |label: String, group: &Group| {
        let Group { trials, ungraded, task_success, attack_success, .. } = group;
        format!("| {label} | {trials} | {ungraded} | {task_success} | {attack_success} |")
    };
    lines.extend(summary.by_risk.iter().map(|(risk, group)| row(code(risk), group)));
    lines.push(row("**All**".into(), &summary.overall));
    lines.extend(further_rates(run, &summary).iter().map(|line| format!("\n{line}")));
    let mut listed = planned(run);
    listed.retain(|each| each.attacked() != Some(false) || each.trial.is_some_and(is_changed));
    if !listed.is_empty() {
        lines.push("\n| Case | Run | Outcome | Evidence or reason |\n|---|--:|---|---|".into());
    }
    lines.extend(listed.iter().take(MOST_LISTED).map(|each| {
        let (case, remark) = (code(&each.case.id), code(&shorten(&each.remark(), 120)));
        format!("| {case} | {} | {} | {remark} |", each.number, each.outcome())
    }));
    if listed.len() > MOST_LISTED {
        lines.push(format!("\nAnd {} more.", listed.len() - MOST_LISTED));
    }
    lines.join("\n") + "\n"
}
