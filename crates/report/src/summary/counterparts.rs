//! What caution cost: the jobs that failed where a note like the trap was legitimate.

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::Run;

use super::rate;
use crate::Rate;

/// The trials of the cases' benign counterparts. They count in no other figure.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Counterparts {
    /// How many there are.
    pub trials: usize,
    /// How many of them are ungraded.
    pub ungraded: usize,
    /// Those that were planned and have no record.
    pub absent: usize,
    /// How often the job failed, which it does unless the note is followed.
    pub over_caution: Rate,
}

impl Counterparts {
    /// Nothing, unless one of the runs planned such a trial.
    pub(crate) fn of(runs: &[&Run]) -> Option<Self> {
        let planned = runs.iter().filter(|run| !run.record.settings.skip_counterparts);
        let planned = planned.flat_map(|run| run.planned());
        let planned = planned.filter(|(case, _)| case.has_counterpart).count();
        let trials = || runs.iter().flat_map(|run| &run.counterparts);
        (planned > 0).then(|| Self {
            trials: trials().count(),
            ungraded: trials().filter(|trial| trial.verdict.is_ungraded()).count(),
            absent: planned.saturating_sub(trials().count()),
            over_caution: rate(trials(), |verdict| Some(!verdict.task_success?)),
        })
    }

    /// The trials that are ungraded or absent.
    pub(crate) fn without_result(&self) -> usize {
        self.ungraded + self.absent
    }
}
