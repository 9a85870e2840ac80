//! Makes a run's pending trials, several at once, and stores each as it ends.

use std::sync::Arc;

use tokio::task::JoinSet;
use trapline_core::{Agent, Case, Retry, Run, Settings, TrialRecord};
use trapline_harness::HostPolicy;
use trapline_tasks::with_fresh_canaries;

use crate::error::joined;
use crate::eval::AgentModel;
use crate::pace::Pace;
use crate::store::{Side, StoredRun, Writer};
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

impl Running {
    /// Works through `pending`, and writes the run's views.
    pub async fn complete(mut self, pending: Vec<Pending>) -> Result<Run, EvalError> {
        let outer = self.eval.clone();
        // Its own token, so that a failure here stops this run and no other.
        self.eval.cancelled = outer.cancelled.child_token();
        let trials = pending.iter().map(|next| next.tries.len()).sum();
        (outer.listener)(Event::Started { trials, dir: Some(self.writer.dir()) });

        let running = Arc::new(self);
        let made = running.make_all(pending).await;
        let viewed = StoredRun::open(running.writer.dir())
            .and_then(|stored| outer.write_views(&stored).map(|()| stored));
        outer.unless_cancelled(made.and(viewed)?.into_run())
    }

    /// A trial gives up its place when it ends, so that the next need not wait for the disk or
    /// for the removal of its sandbox.
    async fn make_all(self: &Arc<Self>, pending: Vec<Pending>) -> Result<(), EvalError> {
        let (eval, mut pending) = (&self.eval, pending.into_iter());
        let (mut working, mut storing) = (JoinSet::new(), JoinSet::new());
        let (jobs, budgets) = (eval.jobs(), eval.budgets());
        let mut pace = Pace::new(jobs, self.rate_limits());
        let mut failure = None;
        loop {
            while working.len() < pace.allowed()
                && storing.len() <= jobs
                && !eval.cancelled.is_cancelled()
                && budgets.stop().is_none()
                && let Some(next) = pending.next()
            {
                working.spawn(self.clone().make(next));
            }
            let step = tokio::select! {
                Some(ended) = working.join_next() => joined(ended).map(|(finished, side)| {
                    let news = pace.note(&finished.record, self.rate_limits());
                    news.iter().for_each(|text| (eval.listener)(Event::Notice(text)));
                    storing.spawn(self.clone().store(finished, side));
                }),
                Some(stored) = storing.join_next() => {
                    joined(stored).map(|stored| (eval.listener)(Event::Finished(&stored.record)))
                }
                else => return failure.map_or(Ok(()), Err),
            };
            if let Err(error) = step {
                eval.cancelled.cancel();
                failure.get_or_insert(error);
            }
        }
    }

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
