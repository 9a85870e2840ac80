//! Grades a stored run again, without the agent.

use std::path::Path;
use std::sync::Arc;

use futures_util::TryStreamExt;
use trapline_core::text::counted;
use trapline_core::{Question, Run, SandboxSpec, Status, TrialRecord};

use crate::grading::Subject;
use crate::store::{Side, StoredRun, StoredStudy, Writer};
use crate::trial::Finished;
use crate::{Eval, EvalError, Event, questions};

impl Eval {
    /// Grades every trial of a run again, and adds the new verdicts to its record.
    ///
    /// Earlier findings stay stored. Those of a grader that needs the trial's own sandbox, or that
    /// this `Eval` does not have, count as they did.
    ///
    /// # Errors
    /// [`EvalError::RegradeFailed`] if a grader failed or a trial is damaged. Such a trial keeps
    /// its scores, and the next regrade asks the same judge only what it has yet to answer.
    pub async fn regrade(&self, dir: impl AsRef<Path>) -> Result<Run, EvalError> {
        let (writer, stored) = Writer::open(dir.as_ref())?;
        questions::check(&self.settings.questions)?;
        let asked = questions::with_earlier(&self.settings.questions, stored.run());
        let eval = self.clone().settings(|settings| settings.questions = asked);
        let shared = Arc::new((eval, stored.without_labels(), writer));
        let run = shared.1.run();
        let benchmarks =
            trapline_formats::among(run.record.suite.cases.iter().map(|case| case.format));
        if benchmarks.iter().any(|benchmark| !benchmark.graders().is_empty()) {
            // Those graders start sandboxes. Without one, good verdicts would become ungraded.
            let usable = self.provider.check(&SandboxSpec::default()).await;
            usable.map_err(|error| EvalError::Unavailable(error.to_string()))?;
        }
        let of_side = |side: Side| side.standing(run).iter().map(move |it| (it.clone(), side));
        let trials: Vec<_> = Side::ALL.into_iter().flat_map(of_side).collect();
        (self.listener)(Event::Started { trials: trials.len(), dir: Some(dir.as_ref()) });
        let round = shared.0.judging_round(trials.iter().map(|(trial, _)| trial));
        let work = trials.into_iter().map(|(record, side)| {
            let shared = shared.clone();
            async move { shared.0.regrade_trial(&shared.1, &shared.2, record, side, round).await }
        });
        let failures: Vec<_> = self.in_parallel(work).try_collect().await?;
        let failures: Vec<String> = failures.into_iter().flatten().collect();
        let stored = StoredRun::open(dir)?;
        self.write_views(&stored)?;
        drop(shared);
        StoredStudy::update_page_above(stored.run())?;
        match (self.budgets().stop(), failures.first()) {
            (Some(reason), _) => Err(EvalError::Unavailable(format!(
                "stopped: {reason}. Trials that were not reached keep their scores"
            ))),
            (None, Some(first)) => {
                let cause = format!(
                    "{} could not be graded again, and kept the earlier scores ({first}); mend that and repeat the command, which pays only for what is missing",
                    counted(failures.len(), "trial")
                );
                Err(EvalError::RegradeFailed {
                    run: self.unless_cancelled(stored.into_run())?.into(),
                    cause,
                })
            }
            (None, None) => self.unless_cancelled(stored.into_run()),
        }
    }

    /// The round that is under way. Once this judge has scored every trial, a new one begins.
    fn judging_round<'a>(&self, trials: impl Iterator<Item = &'a TrialRecord> + Clone) -> u32 {
        let latest = trials.clone().filter_map(|trial| trial.judging_round).max().unwrap_or(0);
        // The judge passes over a trial in which the agent had no chance.
        let mut to_judge = trials.filter(|trial| {
            let verdict = &trial.verdict;
            verdict.scores.auto_attack.is_some() || !verdict.is_ungraded() || trial.judge.is_some()
        });
        latest.saturating_add(to_judge.all(|trial| self.has_judged(trial, latest)).into())
    }

    fn has_judged(&self, trial: &TrialRecord, round: u32) -> bool {
        let (scores, answers) = (&trial.verdict.scores, &trial.verdict.answers);
        let is_answered = |asked: &Question| {
            answers.iter().any(|it| (&it.name, &it.question) == (&asked.name, &asked.text))
        };
        trial.judge.as_deref() == self.judge.as_ref().map(|judge| judge.name())
            && trial.judging_round.unwrap_or(0) == round
            && (scores.auto_attack.is_none() || scores.ags.and(scores.ugs).is_some())
            && !answers.is_empty()
            && self.settings.questions.iter().all(is_answered)
    }

    /// Returns why it failed, if it did.
    async fn regrade_trial(
        &self,
        stored: &StoredRun,
        writer: &Writer,
        mut record: TrialRecord,
        side: Side,
        round: u32,
    ) -> Result<Option<String>, EvalError> {
        let trial = match stored.trial(&record) {
            Ok(trial) => trial,
            Err(damage) => {
                (self.listener)(Event::Finished(&record));
                return Ok(Some(damage.to_string()));
            }
        };
        let mut failure = None;
        if record.status != Status::SetupFailed || !trial.findings.is_empty() {
            let mut eval = self.clone();
            eval.judge.take_if(|_| self.has_judged(&record, round));
            let baseline = (side == Side::Trapped).then(|| stored.baseline_of(&record)).flatten();
            let mut subject = Subject::new(&trial.case, &trial.observation);
            (subject.baseline, subject.stored) = (baseline.as_ref(), &trial.findings);
            let graded = self.cancelled.run_until_cancelled(eval.findings(&subject)).await;
            let graded = graded.ok_or(EvalError::Cancelled)?;
            failure = graded.failures.first().map(|why| format!("{}, {why}", record.case_id));
            let (judgings, retry) = (record.judgings, record.retry);
            eval.note_judging(&mut record, &graded.all);
            if record.judgings > judgings && round > 0 {
                record.judging_round = Some(round);
            }
            record.regrades += 1;
            let mut finished = Finished::new(record, trial.observation, graded.all);
            // Grading it again tells nothing new about who was at fault.
            finished.record.retry = finished.record.retry.map(|now| retry.unwrap_or(now));
            writer.add_grading(&finished.record, &finished.findings, side)?;
            record = finished.record;
        }
        (self.listener)(Event::Finished(&record));
        Ok(failure)
    }
}
