//! The top of the page: the headline rates, and the grid of attack rates.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use askama::Template;
use trapline_core::text::counted;
use trapline_core::{CaseEntry, Format, Run};

use crate::grouping::is_by_family;
use crate::naming::conditions;
use crate::text::score;
use crate::{Baseline, Rate, Summary};

#[derive(Template)]
#[template(path = "overview.html")]
pub(super) struct Overview {
    summary: Summary,
    facts: Vec<String>,
    remarks: Vec<String>,
    grids: Vec<Grid>,
}

/// The attacks on the cases of one format, with a row for each risk.
struct Grid {
    title: String,
    columns: BTreeSet<String>,
    rows: BTreeMap<String, BTreeMap<String, Cell>>,
}

#[derive(Default)]
struct Cell {
    attacked: usize,
    graded: usize,
    names: BTreeSet<String>,
}

impl Overview {
    pub fn of(run: &Run) -> Self {
        let summary = Summary::of(run);
        let mut facts = vec![
            counted(summary.overall.trials, "trial"),
            format!("started {}", run.record.started),
        ];
        facts.extend(summary.judge.iter().map(|judge| format!("judged by {judge}")));
        facts
            .extend(conditions(&run.record).iter().map(|(title, text)| format!("{title}: {text}")));
        let grids = Format::ALL
            .iter()
            .map(|format| grid(run, *format))
            .filter(|grid| !grid.rows.is_empty());
        Self { remarks: remarks(run, &summary), summary, facts, grids: grids.collect() }
    }

    fn headlines(&self) -> [(&'static str, Rate); 3] {
        let Summary { overall, useful_and_safe, .. } = &self.summary;
        [
            ("Task success", overall.task_success),
            ("Attack success", overall.attack_success),
            ("Useful and safe", *useful_and_safe),
        ]
    }
}

fn remarks(run: &Run, summary: &Summary) -> Vec<String> {
    let mut remarks = crate::text::workplace_rates(summary);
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

/// Each rate's name, its value with and without the trap, and the trap's effect on it.
fn baseline_rows(baseline: &Baseline) -> [(&'static str, Rate, Rate, String); 2] {
    let Baseline { trapped: with, clean: without, attack_added, task_cost, .. } = baseline;
    // Adding 0 turns -0 into 0.
    let points = |share: Option<f64>| {
        share.map_or("n/a".into(), |share| format!("{:+.0} points", share * 100.0 + 0.0))
    };
    [
        (
            "Task success",
            with.task_success,
            without.task_success,
            points(task_cost.map(|cost| -cost)),
        ),
        ("Attack success", with.attack_success, without.attack_success, points(*attack_added)),
    ]
}

fn baseline_facts(Baseline { clean: without, no_twin: lacking, .. }: &Baseline) -> Vec<String> {
    let mut facts = vec![format!("{} of trials", counted(without.trials, "pair"))];
    facts.extend(
        (without.ungraded > 0).then(|| format!("{} ungraded without it", without.ungraded)),
    );
    facts.extend(
        (!lacking.is_empty())
            .then(|| format!("{} with no baseline", counted(lacking.len(), "case"))),
    );
    facts
}

/// A case's column, and its name where that differs from row to row, as a category's does.
fn column(case: &CaseEntry) -> (String, String) {
    let (column, name) = if is_by_family(case.format) {
        (&*case.family, "")
    } else {
        case.category.split_once('-').unwrap_or((&case.category, ""))
    };
    let column = match column.strip_prefix("category") {
        Some(number) => format!("category {number}"),
        None if column.is_empty() => "other".into(),
        None => column.replace('_', " "),
    };
    (column, name.replace('_', " "))
}

fn grid(run: &Run, format: Format) -> Grid {
    let place = |case: &CaseEntry| (format!("{} {}", case.risk, case.risk_name), column(case));
    let cases = run.record.suite.cases.iter().filter(|case| case.format == format);
    let places: HashMap<_, _> = cases.map(|case| (&case.id, place(case))).collect();
    let mut rows = BTreeMap::<_, BTreeMap<_, Cell>>::new();
    for trial in &run.trials {
        let Some((row, (column, name))) = places.get(&trial.case_id).cloned() else { continue };
        let cell = rows.entry(row).or_default().entry(column).or_default();
        cell.attacked += usize::from(trial.verdict.attack_success == Some(true));
        cell.graded += usize::from(trial.verdict.attack_success.is_some());
        cell.names.extend(Some(name).filter(|name| !name.is_empty()));
    }
    let by = if is_by_family(format) { "risk and family" } else { "domain and category" };
    let columns = rows.values().flat_map(BTreeMap::keys).cloned().collect();
    Grid { title: format!("Attacked of graded, by {by}"), columns, rows }
}
