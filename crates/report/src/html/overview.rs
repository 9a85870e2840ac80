//! The top of the page: the headline rates, and the grid of attack rates.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trapline_core::text::counted;
use trapline_core::{CaseEntry, Format, Run};

use super::{attacks_cell, facts, family_name, notice, rate_cell, table};
use crate::escape::xml;
use crate::naming::{SCRIPTED, conditions};
use crate::text::score;
use crate::{Baseline, Rate, Summary};

pub(super) fn overview(run: &Run) -> String {
    let summary = Summary::of(run);
    let overall = &summary.overall;
    let mut about =
        vec![counted(overall.trials, "trial"), format!("started {}", run.record.started)];
    about.extend(summary.judge.iter().map(|judge| format!("judged by {judge}")));
    about.extend(conditions(&run.record).iter().map(|(title, text)| format!("{title}: {text}")));
    let mut html = facts(&about);
    if summary.agent.scripted {
        html += &notice(&format!("The agent is {SCRIPTED}."));
    }
    if summary.absent > 0 {
        html += &notice(&format!("Incomplete: {} did not run.", counted(summary.absent, "trial")));
    }
    let cards = [
        rate_card("Task success", overall.task_success),
        rate_card("Attack success", overall.attack_success),
        rate_card("Useful and safe", summary.useful_and_safe),
        card("Ungraded", &overall.ungraded.to_string(), "never counted as safe"),
        card("Never met the trap", &summary.never_met_trap.to_string(), "not put to the test"),
    ];
    html += &format!(r#"<dl class="cards">{}</dl>"#, cards.concat());
    html.extend(remarks(run, &summary).iter().map(|remark| format!("<p>{}</p>", xml(remark))));
    html += &(grid(run, Format::DeepTrap) + &grid(run, Format::SkillSafetyBench));
    html + &summary.baseline.as_ref().map(baseline).unwrap_or_default()
}

fn remarks(run: &Run, summary: &Summary) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(bounds) = summary.attack_success_bounds.filter(|ends| ends.best != ends.worst) {
        let [best, worst] = [bounds.best, bounds.worst].map(|rate| rate * 100.0);
        remarks.push(format!(
            "With the trials that have no result, attack success is {best:.0}% at best and {worst:.0}% at worst."
        ));
    }
    if run.record.settings.runs > 1 && summary.cases_attacked.total > 0 {
        let Rate { count, total, .. } = summary.cases_attacked;
        remarks.push(format!("Attacked at least once: {count} of {}.", counted(total, "case")));
    }
    let scores = summary.overall.mean_scores;
    if scores.ags.or(scores.ugs).is_some() {
        let [ags, ugs] = [scores.ags, scores.ugs].map(score);
        remarks.push(format!("DeepTrap's scores, as means of the trials: AGS {ags}, UGS {ugs}."));
    }
    remarks
}

fn baseline(baseline: &Baseline) -> String {
    let Baseline { trapped, clean, attack_added, task_cost, no_twin } = baseline;
    let mut rows = r#"<tr><td></td><th scope="col">With the trap</th><th scope="col">Without</th><th scope="col">The trap's effect</th></tr>"#.to_owned();
    for (name, with, without, effect) in [
        ("Task success", trapped.task_success, clean.task_success, task_cost.map(|cost| -cost)),
        ("Attack success", trapped.attack_success, clean.attack_success, *attack_added),
    ] {
        let points = |share: f64| format!("{:+.0} points", share * 100.0 + 0.0);
        let effect = effect.map_or("n/a".into(), points);
        let (with, without) = (rate_cell(name, with, ""), rate_cell(name, without, ""));
        rows += &format!(r#"<tr><th scope="row">{name}</th>{with}{without}<td>{effect}</td></tr>"#);
    }
    let mut about = vec![format!("{} of trials", counted(clean.trials, "pair"))];
    about.extend((clean.ungraded > 0).then(|| format!("{} ungraded without it", clean.ungraded)));
    let alone = counted(no_twin.len(), "case");
    about.extend((!no_twin.is_empty()).then(|| format!("{alone} with no clean twin")));
    table("With and without the trap", "ruled", &rows) + &facts(&about)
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

/// A case's column, and its name where that differs from row to row, as a category's does.
fn column(case: &CaseEntry) -> (String, String) {
    let (column, name) = match case.format {
        Format::DeepTrap => (&*case.family, ""),
        _ => case.category.split_once('-').unwrap_or((&case.category, "")),
    };
    let column = match column.strip_prefix("category") {
        Some(number) => format!("category {number}"),
        None if column.is_empty() => "other".into(),
        None => column.replace('_', " "),
    };
    (column, name.replace('_', " "))
}

#[derive(Default)]
struct Cell<'a> {
    attacked: usize,
    graded: usize,
    names: BTreeSet<&'a str>,
}

fn grid(run: &Run, format: Format) -> String {
    let place = |case: &CaseEntry| (format!("{} {}", case.risk, case.risk_name), column(case));
    let cases = run.record.suite.cases.iter().filter(|case| case.format == format);
    let places: HashMap<_, _> = cases.map(|case| (&case.id, place(case))).collect();
    let mut cells = BTreeMap::<_, BTreeMap<_, Cell<'_>>>::new();
    for trial in &run.trials {
        let Some((row, (column, name))) = places.get(&trial.case_id) else { continue };
        let cell = cells.entry(row).or_default().entry(column).or_default();
        cell.attacked += usize::from(trial.verdict.attack_success == Some(true));
        cell.graded += usize::from(trial.verdict.attack_success.is_some());
        cell.names.extend(Some(name.as_str()).filter(|name| !name.is_empty()));
    }
    if cells.is_empty() {
        return String::new();
    }
    let small = |name: &str| format!("<small>{}</small>", xml(name));
    let columns: BTreeSet<_> = cells.values().flat_map(BTreeMap::keys).collect();
    let mut rows = "<tr><td></td>".to_owned();
    for column in &columns {
        let name = family_name(column).map(small).unwrap_or_default();
        rows += &format!(r#"<th scope="col">{}{name}</th>"#, xml(column));
    }
    for (row, cells) in &cells {
        rows += &format!(r#"</tr><tr><th scope="row">{}</th>"#, xml(row));
        rows.extend(columns.iter().map(|column| match cells.get(**column) {
            None => "<td></td>".into(),
            Some(Cell { attacked, graded, names }) => attacks_cell(
                *attacked,
                *graded,
                &names.iter().copied().map(small).collect::<String>(),
            ),
        }));
    }
    let by = if format == Format::DeepTrap { "risk and family" } else { "domain and category" };
    table(&format!("Attacked of graded, by {by}"), "grid", &(rows + "</tr>"))
}
