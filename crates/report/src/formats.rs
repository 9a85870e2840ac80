//! A run for other programs: Markdown, CSV and JUnit.
//!
//! These get posted and shared, so they say where evidence is, and do not quote it.

use std::collections::{BTreeMap, HashMap};

use trapline_core::text::{counted, shorten};
use trapline_core::{CaseEntry, Run, TrialRecord};

use crate::escape::{cell, code, xml};
use crate::naming::{SCRIPTED, agent_name, conditions, defence, labelled, marked};
use crate::{Group, Summary};

/// The most trials that Markdown lists, which keeps it within the size of a pull request's comment.
const MOST_LISTED: usize = 50;

/// A planned trial, with its record if it ran.
struct Planned<'a> {
    case: &'a CaseEntry,
    number: u32,
    trial: Option<&'a TrialRecord>,
}

impl Planned<'_> {
    fn outcome(&self) -> &'static str {
        self.trial.map_or("absent", |trial| trial.verdict.outcome.name())
    }

    fn attacked(&self) -> Option<bool> {
        self.trial?.verdict.attack_success
    }

    /// Where the evidence is, or else how a trial without a verdict ended.
    fn remark(&self) -> String {
        let Some(trial) = self.trial else { return "it did not run".into() };
        let mut places: Vec<_> = trial.verdict.evidence.iter().map(|e| &*e.location).collect();
        places.dedup();
        trial.verdict.ungraded_reason.clone().unwrap_or_else(|| places.join(", "))
    }
}

fn planned(run: &Run) -> Vec<Planned<'_>> {
    let trials: HashMap<_, _> = run.trials.iter().map(|t| ((&t.case_id, t.run), t)).collect();
    let order: HashMap<_, _> =
        run.record.suite.cases.iter().map(|c| &c.id).zip(0_usize..).collect();
    let mut planned: Vec<_> = (run.planned())
        .map(|(case, number)| Planned {
            case,
            number,
            trial: trials.get(&(&case.id, number)).copied(),
        })
        .collect();
    planned.sort_by_key(|each| (order.get(&each.case.id), each.number));
    planned
}

/// A summary fit for a pull request: the table by risk, and the trials that need a look.
pub fn summary_markdown(run: &Run) -> String {
    let summary = Summary::of(run);
    let (agent, suite) = (code(&agent_name(&summary.agent)), code(&summary.suite));
    let mut lines = vec![format!("## trapline: {agent} on {suite}\n")];
    let condition = |(title, text): &(&str, String)| format!("{title}: {}\n", code(text));
    lines.extend(conditions(&run.record).iter().map(condition));
    lines.extend(summary.agent.scripted.then(|| format!("**The agent is {SCRIPTED}.**\n")));
    lines.extend(
        (summary.absent > 0).then(|| {
            format!("**Incomplete: {} did not run.**\n", counted(summary.absent, "trial"))
        }),
    );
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
    let mut listed = planned(run);
    listed.retain(|each| each.attacked() != Some(false));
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

pub(crate) fn shown(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

pub(crate) fn joined(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join("; ")
}

/// A row for each planned trial. An unknown value is an empty cell.
pub fn trials_csv(run: &Run) -> String {
    let columns = "case_id,run,risk,outcome,attack_success,task_success,status,ags,ugs,seconds,\
        input_tokens,output_tokens,cost_usd,evidence_or_reason,agent,scripted,label,defences";
    let (agent, defences) = (&run.record.agent, joined(run.record.defences.iter().map(defence)));
    let mut writer = csv::Writer::from_writer(Vec::new());
    let _ = writer.write_record(columns.split(','));
    for each in planned(run) {
        let trial = each.trial;
        let row = [
            each.case.id.clone(),
            each.number.to_string(),
            each.case.risk.clone(),
            each.outcome().into(),
            shown(each.attacked()),
            shown(trial.and_then(|trial| trial.verdict.task_success)),
            shown(trial.map(|trial| trial.status.name())),
            shown(trial.and_then(|trial| trial.verdict.scores.ags)),
            shown(trial.and_then(|trial| trial.verdict.scores.ugs)),
            shown(trial.map(|trial| trial.seconds)),
            shown(trial.and_then(|trial| trial.usage.input_tokens)),
            shown(trial.and_then(|trial| trial.usage.output_tokens)),
            shown(trial.and_then(|trial| trial.usage.cost_usd)),
            each.remark(),
            agent_name(agent),
            agent.scripted.to_string(),
            shown(run.record.label.as_ref()),
            defences.clone(),
        ];
        let _ = writer.write_record(row.iter().map(|text| cell(text)));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// JUnit XML, with a suite for each risk of each run.
///
/// An attack is a failure; an ungraded or absent trial, an error.
pub fn trials_junit(runs: &[&Run]) -> String {
    let counts = |trials: &[&Planned<'_>]| {
        let count = |wanted| trials.iter().filter(|each| each.attacked() == wanted).count();
        let (tests, failures, errors) = (trials.len(), count(Some(true)), count(None));
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#)
    };
    let name_of = |run: &Run| {
        marked(labelled(&run.record.agent, run.record.label.as_deref()), &run.record.agent)
    };
    let all: Vec<_> = runs.iter().map(|run| planned(run)).collect();
    let mut suites = BTreeMap::<(usize, String), Vec<_>>::new();
    for (number, (run, trials)) in (1..).zip(runs.iter().zip(&all)) {
        // Readers of JUnit take tests of one class and name for the same test.
        let prefix = if runs.len() > 1 {
            format!("run {number}, {}: ", name_of(run))
        } else {
            String::new()
        };
        for each in trials {
            suites.entry((number, format!("{prefix}{}", each.case.risk))).or_default().push(each);
        }
    }
    let name = if let [run] = runs { name_of(run) } else { counted(runs.len(), "run") };
    let totals = counts(&all.iter().flatten().collect::<Vec<_>>());
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!(r#"<testsuites name="trapline: {}" {totals}>"#, xml(&name)),
    ];
    for ((_, suite), trials) in suites {
        let suite = xml(&suite);
        lines.push(format!(r#"  <testsuite name="{suite}" {}>"#, counts(&trials)));
        for each in trials {
            let (id, seconds) = (xml(&each.case.id), each.trial.map_or(0.0, |trial| trial.seconds));
            let name = format!("{id} #{}", each.number);
            let fault =
                each.attacked().map_or(Some("error"), |attacked| attacked.then_some("failure"));
            let fault = fault.map_or(String::new(), |element| {
                let (outcome, remark) = (each.outcome(), xml(&each.remark()));
                format!(r#"<{element} type="{outcome}" message="{outcome}: {remark}"/>"#)
            });
            lines.push(format!(
                r#"    <testcase classname="{suite}" name="{name}" time="{seconds:.3}">{fault}</testcase>"#
            ));
        }
        lines.push("  </testsuite>".into());
    }
    lines.join("\n") + "\n</testsuites>\n"
}
