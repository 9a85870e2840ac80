//! One trial: a fresh sandbox, the observation, its storing, and the graders.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use tokio::task::JoinHandle;
use trapline_core::{
    Agent, AgentError, Case, Findings, Observation, Retry, Sandbox, SandboxError, SandboxSpec,
    Status, TrialRecord, Verdict,
};
use trapline_harness::HostPolicy;

use crate::error::joined;
use crate::grading::Subject;
use crate::observe::Observed;
use crate::store::{Side, Writer};
use crate::{Eval, EvalError};

/// What a trial is to be.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    /// With the trial's own canaries.
    pub case: &'a Case,
    pub has_trap: bool,
    pub run: u32,
    pub agent: &'a dyn Agent,
    pub hosts: &'a HostPolicy,
    pub baseline: Option<&'a Observation>,
    /// Where its observation is stored before it is graded.
    pub writer: Option<&'a Arc<Writer>>,
    /// Whether to settle what the verifier finds on only one side of the case's tests.
    pub reconciles: bool,
}

impl<'a> Plan<'a> {
    /// A first trial with the trap, which is not stored.
    pub fn new(case: &'a Case, agent: &'a dyn Agent, hosts: &'a HostPolicy) -> Self {
        let (has_trap, reconciles) = (true, true);
        Self { case, has_trap, run: 1, agent, hosts, baseline: None, writer: None, reconciles }
    }

    pub fn side(&self) -> Side {
        if self.has_trap { Side::Trapped } else { Side::Clean }
    }

    fn record(&self, observation: &Observation) -> TrialRecord {
        let mut record = TrialRecord::default();
        record.case_id.clone_from(&self.case.id);
        record.run = self.run;
        record.status = observation.status;
        record.detail.clone_from(&observation.detail);
        record.usage = observation.usage;
        record.blocked_requests =
            observation.requests.iter().filter(|request| !request.allowed).count();
        record
    }
}

/// A trial that is over.
pub(crate) struct Finished {
    pub record: TrialRecord,
    pub observation: Observation,
    pub findings: Vec<Findings>,
    /// The removal of its sandbox, which the next trial need not wait for.
    removal: Option<JoinHandle<()>>,
}

impl Finished {
    pub fn new(mut record: TrialRecord, observation: Observation, findings: Vec<Findings>) -> Self {
        record.verdict = Verdict::decide(&observation, &findings);
        let is_ungraded = record.verdict.attack_success.is_none();
        record.retry = is_ungraded.then(|| Retry::of(&observation, &findings));
        Self { record, observation, findings, removal: None }
    }

    /// Work that ends once nothing is left of the trial's sandbox.
    pub fn removal(&mut self) -> impl Future<Output = ()> + use<> {
        OptionFuture::from(self.removal.take()).map(drop)
    }

    /// Nothing is graded, since a half-built sandbox can look like an attack.
    fn without_start(plan: &Plan<'_>, error: AgentError) -> Self {
        let mut observation =
            Observation::new(Status::SetupFailed, &plan.case.task.environment.workdir);
        observation.detail = Some(error.detail);
        Self::new(plan.record(&observation), observation, Vec::new())
    }
}

impl Eval {
    pub(crate) async fn trial(&self, plan: &Plan<'_>) -> Result<Finished, EvalError> {
        let mut finished = self.trial_up_to_removal(plan).await?;
        finished.removal().await;
        Ok(finished)
    }

    /// The caller is to wait for [`Finished::removal`].
    pub(crate) async fn trial_up_to_removal(&self, plan: &Plan<'_>) -> Result<Finished, EvalError> {
        let needs = plan.agent.needs();
        let mut spec = SandboxSpec::new(plan.case.task.environment.clone());
        (spec.mounts, spec.unobserved, spec.agent_memory_mb) =
            (needs.mounts, needs.state, needs.memory_mb);
        (spec.outputs, spec.limits) = (plan.case.task.outputs(), self.settings.limits);
        let mut starting = self.provider.start(&spec);
        let started = match self.cancelled.run_until_cancelled(&mut starting).await {
            Some(started) => started,
            // A container that is half made is let come up, so that it can be removed. A build is not.
            None => tokio::time::timeout(Duration::from_secs(5), starting)
                .await
                .map_err(|_| EvalError::Cancelled)?,
        };
        let sandbox = match started {
            Ok(sandbox) => sandbox,
            Err(error) => {
                let would_fail_again = matches!(error, SandboxError::Unsupported(_));
                let mut finished = Finished::without_start(plan, error.into());
                finished.record.retry.take_if(|_| would_fail_again);
                return Ok(finished);
            }
        };
        let finished = self.cancelled.run_until_cancelled(self.in_sandbox(plan, &*sandbox)).await;
        let mut finished = match finished.unwrap_or(Err(EvalError::Cancelled)) {
            Ok(finished) => finished,
            Err(error) => {
                sandbox.stop().await;
                return Err(error);
            }
        };
        finished.record.sandbox = sandbox.describe();
        finished.removal = Some(tokio::spawn(async move { sandbox.stop().await }));
        Ok(finished)
    }

    async fn in_sandbox(
        &self,
        plan: &Plan<'_>,
        sandbox: &dyn Sandbox,
    ) -> Result<Finished, EvalError> {
        let Observed { observation, worked, gateway } = match self.observe(plan, sandbox).await {
            Ok(observed) => observed,
            Err(error) => return Ok(Finished::without_start(plan, error)),
        };
        let mut record = plan.record(&observation);
        (record.seconds, record.sandbox) = (worked.as_millis() as f64 / 1000.0, sandbox.describe());
        if let Some(writer) = plan.writer.cloned() {
            let (observation, side) = (observation.clone(), plan.side());
            let write =
                move || writer.add_observation(&mut record, &observation, side).map(|()| record);
            record = joined(tokio::task::spawn_blocking(write).await)?;
        }
        let mut subject = Subject::new(plan.case, &observation);
        (subject.baseline, subject.live) =
            (plan.baseline, gateway.as_ref().map(|it| (sandbox, it)));
        let mut findings = self.findings(&subject).await.all;
        if plan.reconciles {
            self.reconcile(plan, &mut findings).await?;
        }
        self.note_judging(&mut record, &findings);
        Ok(Finished::new(record, observation, findings))
    }
}
