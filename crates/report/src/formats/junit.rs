//! Trials as JUnit XML.

use std::collections::BTreeMap;

use trapline_core::Run;
use trapline_core::text::counted;

use super::{Planned, planned};
use crate::escape::xml;
use crate::naming::{labelled, marked};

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
