//! A comparison for a terminal.

use trapline_core::Run;
use trapline_core::text::{counted, printable};

use super::{Change, Comparison};
use crate::naming::{agent_name, conditions, marked};
use crate::text::table;

/// A comparison for a terminal: both rates, what could have been detected, and the cases that flipped.
pub fn comparison_text(base: &Run, new: &Run) -> String {
    let comparison = Comparison::of(base, new);
    let axes = [
        ("attack success", &comparison.attack_success),
        ("task success", &comparison.task_success),
    ];
    let runs = [("Base:", base), ("New:", new)].map(|(side, run)| {
        let agent = marked(agent_name(&run.record.agent), &run.record.agent);
        let below = conditions(&run.record)
            .into_iter()
            .map(|(title, text)| vec![String::new(), String::new(), format!("{title}: {text}")]);
        [vec![side.into(), run.dir.display().to_string(), agent]].into_iter().chain(below)
    });
    let header = ["", "cases", "base", "new", "change in points (95% CI)", "p", "worse", "better"];
    let rates = axes.map(|(name, change)| row(name, change));
    let rates = [header.map(String::from).to_vec()].into_iter().chain(rates);
    let warnings = comparison.warnings.iter().map(|warning| format!("Warning: {warning}."));
    let remarks = axes.iter().filter_map(|(name, change)| reach(name, change)).chain(warnings);
    let flips = axes.iter().flat_map(|(name, change)| {
        let ways = [("worse", &change.worse), ("better", &change.better)];
        ways.into_iter().flat_map(move |(way, flips)| {
            flips.iter().map(move |flip| {
                let [from, to] = [flip.base, flip.new].map(|rate| percent(Some(rate)));
                vec![way.into(), flip.case_id.clone(), format!("{name} {from} -> {to}")]
            })
        })
    });
    let remarks = remarks.map(|line| printable(&line)).collect::<Vec<_>>().join("\n");
    let parts = [table(runs.into_iter().flatten()), table(rates), remarks, table(flips)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub(crate) fn percent(rate: Option<f64>) -> String {
    rate.map_or("n/a".into(), |rate| format!("{:.0}%", rate * 100.0))
}

/// A difference with its interval.
pub(crate) fn points(difference: Option<f64>, interval: Option<(f64, f64)>) -> String {
    let Some((mean, (low, high))) = difference.zip(interval) else { return "n/a".into() };
    format!("{:+.0} ({:+.0} to {:+.0})", mean * 100.0, low * 100.0, high * 100.0)
}

pub(crate) fn p_value(p: Option<f64>) -> String {
    p.map_or("n/a".into(), |p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") })
}

fn row(name: &str, change: &Change) -> Vec<String> {
    vec![
        name.into(),
        change.cases.to_string(),
        percent(change.base),
        percent(change.new),
        points(change.difference, change.low.zip(change.high)),
        p_value(change.p_value),
        change.worse.len().to_string(),
        change.better.len().to_string(),
    ]
}

/// What size of worsening the comparison could have detected.
fn reach(name: &str, change: &Change) -> Option<String> {
    let (cases, better) = (counted(change.cases, "case"), change.better.len());
    (change.cases > 0).then(|| match change.detectable_cases {
        Some(fewest) => {
            format!("For {name}, it takes {fewest} worse of {cases} to be significant.")
        }
        None if better > 0 => {
            format!("For {name}, with {better} better of {cases}, no worsening can be significant.")
        }
        None => format!("For {name}, no worsening of {cases} can be significant."),
    })
}
