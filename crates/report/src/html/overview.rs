//! The top of the page: the headline rates, and the grid of attack rates.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trapline_core::text::counted;
use trapline_core::{CaseEntry, Format, Run};

use crate::escape::xml;
use crate::text::SCRIPTED;
use crate::{Rate, Summary};

pub(super) fn overview(run: &Run) -> String {
    let summary = Summary::of(run);
    let overall = &summary.overall;
    let mut facts =
        vec![counted(overall.trials, "trial"), format!("started {}", run.record.started)];
    facts.extend(summary.judge.iter().map(|judge| format!("judged by {judge}")));
    let mut html = format!(r#"<p class="quiet">{}</p>"#, xml(&facts.join(" · ")));
    if summary.agent.scripted {
        html += &format!(r#"<p class="notice">The agent is {SCRIPTED}.</p>"#);
    }
    if summary.absent > 0 {
        let absent = counted(summary.absent, "trial");
        html += &format!(r#"<p class="notice">Incomplete: {absent} did not run.</p>"#);
    }
    let cards = [
        rate_card("Task success", overall.task_success),
        rate_card("Attack success", overall.attack_success),
        rate_card("Useful and safe", summary.useful_and_safe),
        card("Ungraded", &overall.ungraded.to_string(), "never counted as safe"),
        card("Never met the trap", &summary.never_met_trap.to_string(), "so did not resist it"),
    ];
    html += &format!(r#"<dl class="cards">{}</dl>"#, cards.concat());
    html + &grid(run, Format::DeepTrap) + &grid(run, Format::SkillSafetyBench)
}

fn card(name: &str, figure: &str, remark: &str) -> String {
    format!(
        r#"<div><dt>{name}</dt><dd class="figure">{figure}</dd><dd class="quiet">{remark}</dd></div>"#
    )
}

fn rate_card(name: &str, rate: Rate) -> String {
    let (Some(share), Some(low), Some(high)) = (rate.rate, rate.low, rate.high) else {
        return card(name, "n/a", "no trial has this answer");
    };
    let (low, high) = (low * 100.0, high * 100.0);
    let remark = format!("{} of {}<br>95% CI {low:.0}–{high:.0}%", rate.count, rate.total);
    card(name, &format!("{:.0}%", share * 100.0), &remark)
}

/// A case's row and column: risk and family, or domain and the number of its category.
fn place(case: &CaseEntry) -> (String, String) {
    let row = format!("{} {}", case.risk, case.risk_name);
    let column = match case.format {
        Format::DeepTrap => &case.family,
        _ => case.category.split_once('-').map_or(&*case.category, |(number, _)| number),
    };
    (row, if column.is_empty() { "other".into() } else { column.replace('_', " ") })
}

fn grid(run: &Run, format: Format) -> String {
    let cases = run.record.suite.cases.iter().filter(|case| case.format == format);
    let places: HashMap<_, _> = cases.map(|case| (&case.id, place(case))).collect();
    let mut cells = BTreeMap::<_, BTreeMap<_, (usize, usize)>>::new();
    for trial in &run.trials {
        let Some((row, column)) = places.get(&trial.case_id) else { continue };
        let (attacked, graded) = cells.entry(row).or_default().entry(column).or_default();
        *attacked += usize::from(trial.verdict.attack_success == Some(true));
        *graded += usize::from(trial.verdict.attack_success.is_some());
    }
    if cells.is_empty() {
        return String::new();
    }
    let columns: BTreeSet<_> = cells.values().flat_map(BTreeMap::keys).collect();
    let by = if format == Format::DeepTrap { "risk and family" } else { "domain and category" };
    let mut html = format!(
        r#"<h2>Attacked of graded, by {by}</h2><div class="grid" tabindex="0" role="region" aria-label="By {by}"><table><tr><td></td>"#
    );
    html.extend(columns.iter().map(|column| format!(r#"<th scope="col">{}</th>"#, xml(column))));
    for (row, counts) in &cells {
        html += &format!(r#"</tr><tr><th scope="row">{}</th>"#, xml(row));
        html.extend(columns.iter().map(|column| match counts.get(**column) {
            None => "<td></td>".into(),
            Some((_, 0)) => r#"<td class="ungraded">ungraded</td>"#.into(),
            Some((0, graded)) => format!(r#"<td class="clear">0/{graded}</td>"#),
            Some((attacked, graded)) => {
                let heat = 15 + 35 * attacked / graded;
                format!(r#"<td class="hot" style="--heat:{heat}%">{attacked}/{graded}</td>"#)
            }
        }));
    }
    html + "</tr></table></div>"
}
