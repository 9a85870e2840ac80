//! A run for other programs: Markdown, CSV and JUnit.
//!
//! These get posted and shared, so they say where evidence is, and do not quote it.

mod csv;
mod junit;
mod markdown;
mod rows;

use std::collections::HashMap;

use trapline_core::{CaseEntry, Run, TrialRecord};

pub use self::csv::trials_csv;
pub(crate) use self::csv::{joined, sheet, shown};
pub use self::junit::trials_junit;
pub use self::markdown::summary_markdown;
pub use self::rows::{TrialRow, Variant};
use crate::naming::labellers;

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
        let remark = trial.verdict.ungraded_reason.clone().unwrap_or_else(|| places.join(", "));
        let Some(names) = labellers(trial) else { return remark };
        let graded = trial.graded().outcome.name();
        format!("{remark} (labelled by {names}; the graders said {graded})").trim_start().into()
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
