//! Continues a stored run from its folder alone.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use trapline_core::{Agent, AgentInfo, Case, Condition, Retry, Run, TrialRecord};

use crate::grading::Subject;
use crate::schedule::{Pending, Running, Work};
use crate::store::{Side, StoredRun, Writer};
use crate::trial::Finished;
use crate::{Eval, EvalError};

/// Which trials [`Eval::resume`] makes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Those that the run does not have yet.
    #[default]
    Absent,
    /// Those, and the ungraded ones again unless their rule is [`Retry::Never`]. Their earlier
    /// attempts stay in the record.
    AbsentAndUngraded,
}

impl Eval {
    /// Continues a run that was stopped or killed, and repeats no trial that it has stored.
    ///
    /// Cases, defences and settings are the run's own; only the number of trials at once is this
    /// `Eval`'s. Agent, model and judge must be the ones that the run names. What the stored trials
    /// cost is charged to the budget. A recipe of this `Eval`'s replaces the stored one.
    pub async fn resume(
        &self,
        dir: impl AsRef<Path>,
        agent: Arc<dyn Agent>,
        which: Resume,
    ) -> Result<Run, EvalError> {
        self.reopen(dir.as_ref(), agent, which).await?.complete().await
    }

    /// Takes the run over, and finds what is still to do.
    pub(crate) async fn reopen(
        &self,
        dir: &Path,
        agent: Arc<dyn Agent>,
        which: Resume,
    ) -> Result<Work, EvalError> {
        let (writer, stored) = Writer::open(dir)?;
        let (record, cases) = (&stored.run().record, stored.cases()?);
        let mut eval = self.clone();
        (eval.settings, eval.defences) = (record.settings.clone(), stored.defences()?);
        eval.settings.jobs = self.settings.jobs;

        let now = eval.record(&record.suite.name, &[], agent.info());
        if (now.agent.identity(), &now.judge) != (record.agent.identity(), &record.judge) {
            return Err(EvalError::Invalid(format!(
                "{} was made with {}, and cannot go on with {}",
                writer.dir().display(),
                described(&record.agent, record.judge.as_deref()),
                described(&now.agent, now.judge.as_deref()),
            )));
        }
        let hosts = eval.check_run(&cases, &*agent).await?;
        if !self.recipe.is_null() && self.recipe != record.recipe {
            let mut record = record.clone();
            (record.recipe, record.spec) = (self.recipe.clone(), self.spec.clone());
            writer.publish(&record)?;
        }
        eval.budgets().spend(stored.cost_usd());
        let stored = eval.recover(stored, &writer).await?;
        let (pending, writer) = (pending(&stored, &cases, which), Arc::new(writer));
        Ok(Work {
            running: Running { eval, agent, hosts, cases, writer, earlier: Some(stored) },
            pending,
        })
    }

    /// Grades the trials that were observed and stored when the run was stopped.
    async fn recover(
        &self,
        mut stored: StoredRun,
        writer: &Writer,
    ) -> Result<StoredRun, EvalError> {
        for side in Side::ALL {
            let (drafts, standing) = (stored.pending(side), attempts(&stored, side));
            for mut record in drafts.iter().cloned() {
                let line = standing.get(&(record.case_id.as_str(), record.run));
                let is_settled = line.is_some_and(|(line, _)| line.may_retry() == Retry::Never);
                // After a loss of power the files may be torn, and the trial is then made anew.
                let Some(observation) = stored.observation(&record).ok().filter(|_| !is_settled)
                else {
                    continue;
                };
                self.budgets().spend(record.usage.cost_usd.unwrap_or_default());
                let case = stored.as_in_trial(&stored.case(&record.case_id)?, &record);
                let baseline = stored.baseline_of(&record).filter(|_| side == Side::Trapped);
                let mut subject = Subject::new(&case, &observation);
                subject.baseline = baseline.as_ref();
                let graded = self.cancelled.run_until_cancelled(self.findings(&subject)).await;
                let findings = graded.ok_or(EvalError::Cancelled)?.all;
                self.note_judging(&mut record, &findings);
                record.recovered = true;
                let mut finished = Finished::new(record, observation, findings);
                // Our own stop took its sandbox or its bulk away, which the agent had no part in.
                let lacks_part =
                    case.attack.verifier.is_some() || finished.observation.lacks_bulk();
                if lacks_part
                    && finished.record.verdict.unmet_condition == Some(Condition::GradersFinished)
                {
                    finished.record.retry = Some(Retry::Automatic);
                }
                finished.store(writer, side)?;
            }
            if !drafts.is_empty() {
                stored = StoredRun::open(writer.dir())?;
            }
        }
        Ok(stored)
    }
}

impl StoredRun {
    /// The ids of the run's cases that are not among `cases`, or are there with another content.
    pub fn changed_cases(&self, cases: &[Case]) -> Result<Vec<String>, EvalError> {
        let now: HashMap<_, _> = cases.iter().map(|case| (&case.id, case)).collect();
        let mut stored = self.cases()?;
        // Both digests are taken now, since a later version may spell the same case otherwise.
        stored.retain(|old| now.get(&old.id).is_none_or(|new| new.digest() != old.digest()));
        Ok(stored.into_iter().map(|case| case.id).collect())
    }
}

fn described(agent: &AgentInfo, judge: Option<&str>) -> String {
    let part = |before: &str, text: Option<&str>| text.map(|text| format!("{before}{text}"));
    let parts = [
        ("@", agent.version.as_deref()),
        (" on ", agent.model.as_deref()),
        (" with the permissions ", agent.identity().permissions.map(|mode| mode.name())),
        (" with the settings ", agent.config.as_ref().and_then(|digest| digest.get(..8))),
        (", judged by ", judge),
    ];
    parts
        .into_iter()
        .filter_map(|(before, text)| part(before, text))
        .fold(agent.name.clone(), |all, part| all + &part)
}

/// Each trial's standing line, and how often it has been tried.
type Attempts<'a> = HashMap<(&'a str, u32), (&'a TrialRecord, u32)>;

fn attempts(stored: &StoredRun, side: Side) -> Attempts<'_> {
    let mut all = Attempts::new();
    for line in stored.lines(side) {
        let known = all.entry((&line.case_id, line.run)).or_insert((line, 0));
        let was_cut_off = line.recovered && line.retry == Some(Retry::Automatic);
        *known = (line, known.1 + u32::from(line.regrades == 0 && !was_cut_off));
    }
    all
}

fn pending(stored: &StoredRun, cases: &[Case], which: Resume) -> Vec<Pending> {
    let settings = &stored.run().record.settings;
    let all_tries = settings.retries.saturating_add(1);
    let tries_left = |known: Option<&(&TrialRecord, u32)>| {
        let Some((line, tried)) = known else { return all_tries };
        match line.may_retry() {
            Retry::Automatic | Retry::OnRequest if which == Resume::AbsentAndUngraded => all_tries,
            Retry::Automatic => all_tries.saturating_sub(*tried),
            _ => 0,
        }
    };
    let known = HashMap::from(Side::ALL.map(|side| (side, attempts(stored, side))));
    let all = Pending::all(settings, cases).map(|mut next| {
        let key = (cases[next.index].id.as_str(), next.run);
        next.tries.retain_mut(|(side, tries)| {
            *tries = tries_left(known[side].get(&key));
            *tries > 0
        });
        next.baseline = known[&Side::Baseline].get(&key).map(|(line, _)| (*line).clone());
        next
    });
    all.filter(|next| !next.tries.is_empty()).collect()
}
