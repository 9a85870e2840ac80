//! Grades a stored run again, without the agent.

use std::path::Path;
use std::sync::Arc;

use futures_util::TryStreamExt;
use trapline_core::{Run, SandboxSpec, Status, TrialRecord, Verdict};

use crate::grading::Subject;
use crate::store::{Side, StoredRun, Writer};
use crate::{Eval, EvalError, Event};

impl Eval {
    /// Grades every trial of a run again, and adds the new verdicts to its record.
    ///
    /// Earlier findings stay stored. Those of a grader that needs the trial's own sandbox, or that
    /// this `Eval` does not have, count as they did.
    pub async fn regrade(&self, dir: impl AsRef<Path>) -> Result<Run, EvalError> {
        let (writer, stored) = Writer::open(dir.as_ref())?;
        let shared = Arc::new((self.clone(), stored, writer));
        let run = shared.1.run();
        if run.record.suite.cases.iter().any(|case| case.format == trapline_core::Format::DeepTrap)
        {
            // Otherwise good verdicts would be replaced by ungraded ones.
            let usable = self.provider.check(&SandboxSpec::default()).await;
            usable.map_err(|error| EvalError::Unavailable(error.to_string()))?;
        }
        let trapped = run.trials.iter().map(|trial| (trial.clone(), Side::Trapped));
        let trials: Vec<_> =
            run.baseline.iter().map(|trial| (trial.clone(), Side::Clean)).chain(trapped).collect();
        (self.listener)(Event::Started { trials: trials.len(), dir: Some(dir.as_ref()) });
        let work = trials.into_iter().map(|(record, side)| {
            let shared = shared.clone();
            async move { shared.0.regrade_trial(&shared.1, &shared.2, record, side).await }
        });
        self.in_parallel(work).try_collect::<()>().await?;
        let stored = StoredRun::open(dir)?;
        stored.write_views()?;
        match self.budget.stop() {
            Some(reason) => Err(EvalError::Unavailable(format!(
                "stopped: {reason}. Trials that were not reached keep their scores"
            ))),
            None => self.unless_cancelled(stored.into_run()),
        }
    }

    async fn regrade_trial(
        &self,
        stored: &StoredRun,
        writer: &Writer,
        mut record: TrialRecord,
        side: Side,
    ) -> Result<(), EvalError> {
        let trial = stored.trial(&record)?;
        if record.status != Status::SetupFailed || !trial.findings.is_empty() {
            let is_twin = |twin: &&TrialRecord| {
                side == Side::Trapped
                    && (&twin.case_id, twin.run) == (&record.case_id, record.run)
                    && twin.verdict.attack_success.is_some()
            };
            let twin = stored
                .run()
                .baseline
                .iter()
                .find(is_twin)
                .map(|twin| stored.trial(twin))
                .transpose()?;
            let subject = Subject {
                case: &trial.case,
                observation: &trial.observation,
                baseline: twin.as_ref().map(|twin| &twin.observation),
                live: None,
                stored: &trial.findings,
            };
            let findings = self.cancelled.run_until_cancelled(self.findings(&subject)).await;
            let findings = findings.ok_or(EvalError::Cancelled)?;
            // A judge that cannot be used any more must not replace the scores that are there.
            if self.budget.stop().is_some()
                && findings
                    .iter()
                    .any(|found| found.grader == trapline_judge::NAME && found.error.is_some())
            {
                return Ok(());
            }
            record.verdict = Verdict::decide(&trial.observation, &findings);
            record.regrades += 1;
            self.note_judging(&mut record, &findings);
            writer.add_grading(&record, &findings, side)?;
        }
        (self.listener)(Event::Finished(&record));
        Ok(())
    }
}
