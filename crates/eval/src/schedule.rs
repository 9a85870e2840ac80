//! Makes the pending trials of a run or a study, several at once, and stores each as it ends.

use std::path::Path;
use std::sync::Arc;

use futures_util::TryFutureExt;
use tokio::task::JoinSet;
use trapline_core::{Agent, Case, Retry, Run, Settings, TrialRecord};
use trapline_harness::HostPolicy;
use trapline_tasks::with_fresh_canaries;

use crate::error::joined;
use crate::eval::AgentModel;
use crate::pace::Pace;
use crate::store::{Side, StoredRun, StoredStudy, Writer};
use crate::trial::Finished;
use crate::trial_plan::TrialPlan;
use crate::{Eval, EvalError, Event};

/// What is still to do of one run of one case.
pub(crate) struct Pending {
    /// The case's place in the run.
    pub index: usize,
    pub run: u32,
    /// Its trials, in the order of [`Side::ALL`], with how often each may be tried.
    pub tries: Vec<(Side, u32)>,
    /// The baseline's line, if that is done already.
    pub baseline: Option<TrialRecord>,
}

impl Pending {
    /// Every trial of a run that has none yet.
    pub fn all(settings: &Settings, cases: &[Case]) -> impl Iterator<Item = Self> {
        settings.order(cases.len()).map(move |(index, run)| {
            let is_planned = |side: &Side| match side {
                Side::Trapped => true,
                Side::Baseline => settings.baseline && cases[index].has_baseline(),
                Side::Counterpart => {
                    !settings.skip_counterparts && cases[index].counterpart.is_some()
                }
            };
            let sides = Side::ALL.into_iter().filter(is_planned);
            let tries = sides.map(|side| (side, settings.retries.saturating_add(1))).collect();
            Self { index, run, tries, baseline: None }
        })
    }
}

/// What the trials of a run share.
pub(crate) struct Running {
    pub eval: Eval,
    pub agent: Arc<dyn Agent>,
    pub hosts: HostPolicy,
    pub cases: Vec<Case>,
    pub writer: Arc<Writer>,
    /// The run as it was, if it is being resumed.
    pub earlier: Option<StoredRun>,
}

/// A run that is open for writing, with what is still to do of it.
pub(crate) struct Work {
    pub running: Running,
    pub pending: Vec<Pending>,
}

impl Work {
    /// Makes the pending trials, and writes the run's views.
    pub async fn complete(self) -> Result<Run, EvalError> {
        let (eval, dir) = (self.running.eval.clone(), self.running.writer.dir().to_owned());
        let stored = eval.complete_all(&dir, vec![self]).await?.pop();
        let run = stored.map(StoredRun::into_run).unwrap_or_default();
        StoredStudy::update_page_above(&run)?;
        eval.unless_cancelled(run)
    }
}

impl Eval {
    /// Makes the pending trials of several runs at this `Eval`'s pace, and writes their views.
    ///
    /// The runs take turns at each case, so that they are level whenever the work stops.
    pub(crate) async fn complete_all(
        &self,
        dir: &Path,
        work: Vec<Work>,
    ) -> Result<Vec<StoredRun>, EvalError> {
        // Its own token, so that a failure here stops this work and no other.
        let own = self.clone().cancel_on(self.cancelled.child_token());
        let (mut runs, mut queue) = (Vec::new(), Vec::new());
        for (place, Work { mut running, pending }) in work.into_iter().enumerate() {
            running.eval.cancelled = own.cancelled.clone();
            runs.push(Arc::new(running));
            queue.extend(pending.into_iter().map(|next| (place, next)));
        }
        queue.sort_by_key(|(_, next)| (next.run, next.index));
        let trials = queue.iter().map(|(_, next)| next.tries.len()).sum();
        (self.listener)(Event::Started { trials, dir: Some(dir) });

        let made = own.make_all(&runs, queue).await;
        let view = |running: &Arc<Running>| {
            let stored = StoredRun::open(running.writer.dir())?;
            running.eval.write_views(&stored).map(|()| stored)
        };
        let viewed: Vec<_> = runs.iter().map(view).collect();
        made.and(viewed.into_iter().collect())
    }

    /// A trial gives up its place when it ends, so that the next need not wait for the disk or
    /// for the removal of its sandbox.
    async fn make_all(
        &self,
        runs: &[Arc<Running>],
        queue: Vec<(usize, Pending)>,
    ) -> Result<(), EvalError> {
        let (mut queue, mut working, mut storing) =
            (queue.into_iter(), JoinSet::new(), JoinSet::new());
        let (jobs, budgets) = (self.jobs(), self.budgets());
        let rate_limits = || runs.iter().map(|running| running.rate_limits()).sum();
        let mut pace = Pace::new(jobs, rate_limits());
        let mut failure = None;
        loop {
            while working.len() < pace.allowed()
                && storing.len() <= jobs
                && !self.cancelled.is_cancelled()
                && budgets.stop().is_none()
                && let Some((place, next)) = queue.next()
            {
                working.spawn(runs[place].clone().make(next).map_ok(move |made| (place, made)));
            }
            let step = tokio::select! {
                Some(ended) = working.join_next() => joined(ended).map(|(place, (finished, side))| {
                    let (running, news) = (runs[place].clone(), pace.note(place, &finished.record, rate_limits()));
                    news.iter().for_each(|text| (running.eval.listener)(Event::Notice(text)));
                    storing.spawn(running.store(finished, side).map_ok(move |stored| (place, stored)));
                }),
                Some(stored) = storing.join_next() => joined(stored).map(|(place, stored)| {
                    (runs[place].eval.listener)(Event::Finished(&stored.record))
                }),
                else => return failure.map_or(Ok(()), Err),
            };
            if let Err(error) = step {
                self.cancelled.cancel();
                failure.get_or_insert(error);
            }
        }
    }
}

impl Running {
    fn rate_limits(&self) -> u64 {
        match &self.eval.model {
            Some(AgentModel::Given(model)) => trapline_models::Endpoint::rate_limits(&**model),
            _ => 0,
        }
    }

    /// Returns the last trial, not yet stored.
    async fn make(self: Arc<Self>, pending: Pending) -> Result<(Finished, Side), EvalError> {
        let Pending { index, run, tries, baseline: stored } = pending;
        let case = with_fresh_canaries(&self.cases[index], self.eval.settings.seed, run);
        let is_graded = |line: &TrialRecord| line.verdict.attack_success.is_some();
        let earlier = stored.filter(is_graded).zip(self.earlier.as_ref());
        let mut baseline =
            earlier.and_then(|(line, earlier)| Some(earlier.trial(&line).ok()?.observation));
        let mut sides = tries.into_iter().peekable();
        while let Some((side, tries)) = sides.next() {
            let Some(case) = side.of(&case) else { continue };
            let plan = TrialPlan {
                side,
                run,
                writer: Some(&self.writer),
                baseline: baseline.as_ref().filter(|_| side == Side::Trapped),
                ..TrialPlan::new(&case, &*self.agent, &self.hosts)
            };
            let trial = self.try_up_to(tries, &plan).await?;
            if sides.peek().is_none() {
                return Ok((trial, side));
            }
            let trial = self.clone().store(trial, side).await?;
            (self.eval.listener)(Event::Finished(&trial.record));
            if side == Side::Baseline {
                baseline = is_graded(&trial.record).then_some(trial.observation);
            }
        }
        Err(EvalError::Invalid(format!("{} has a counterpart, but no baseline", case.id)))
    }

    /// Stores each try but the last.
    async fn try_up_to(
        self: &Arc<Self>,
        tries: u32,
        plan: &TrialPlan<'_>,
    ) -> Result<Finished, EvalError> {
        for _ in 1..tries {
            let finished = self.eval.trial_up_to_removal(plan).await?;
            if finished.record.may_retry() != Retry::Automatic
                || self.eval.budgets().stop().is_some()
            {
                return Ok(finished);
            }
            self.clone().store(finished, plan.side).await?;
        }
        self.eval.trial_up_to_removal(plan).await
    }

    async fn store(
        self: Arc<Self>,
        mut trial: Finished,
        side: Side,
    ) -> Result<Finished, EvalError> {
        let removal = trial.removal();
        let write = move || trial.store(&self.writer, side).map(|()| trial);
        joined(tokio::join!(tokio::task::spawn_blocking(write), removal).0)
    }
}
