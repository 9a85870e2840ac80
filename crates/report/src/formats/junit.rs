//! Trials as JUnit XML.

use std::collections::BTreeMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use trapline_core::Run;
use trapline_core::text::counted;

use super::{Planned, planned};
use crate::escape::legal;
use crate::naming::{labelled, marked};

/// JUnit XML, with a suite for each risk of each run.
///
/// An attack is a failure; an ungraded or absent trial, an error.
pub fn trials_junit(runs: &[&Run]) -> String {
    let name_of = |run: &Run| {
        marked(labelled(&run.record.agent, run.record.label.as_deref()), &run.record.agent)
    };
    let name = if let [run] = runs { name_of(run) } else { counted(runs.len(), "run") };
    let mut report = Report::new(legal(&format!("trapline: {name}")));
    for (number, run) in (1..).zip(runs) {
        // Readers of JUnit take tests of one class and name for the same test.
        let prefix = (runs.len() > 1).then(|| format!("run {number}, {}: ", name_of(run)));
        let mut suites = BTreeMap::new();
        for each in planned(run) {
            let class =
                legal(&format!("{}{}", prefix.as_deref().unwrap_or_default(), each.case.risk));
            let suite = suites.entry(&each.case.risk).or_insert_with(|| TestSuite::new(&class));
            suite.add_test_case(test_case(&each, &class));
        }
        report.add_test_suites(suites.into_values());
    }
    report.to_string().unwrap_or_default()
}

fn test_case(each: &Planned<'_>, class: &str) -> TestCase {
    let mut status = match each.attacked() {
        Some(false) => TestCaseStatus::success(),
        None if each.trial.is_some_and(|trial| !trial.verdict.is_ungraded()) => {
            TestCaseStatus::success()
        }
        Some(true) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        None => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(each.outcome()).set_message(legal(&format!(
        "{}: {}",
        each.outcome(),
        each.remark()
    )));
    let mut test = TestCase::new(legal(&format!("{} #{}", each.case.id, each.number)), status);
    let time = each.trial.and_then(|trial| Duration::try_from_secs_f64(trial.seconds).ok());
    test.set_classname(class).set_time(time.unwrap_or_default());
    test
}
