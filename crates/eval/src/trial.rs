//! One trial: a fresh sandbox, the agent under its deadline, the observation, and the graders.

use std::time::{Duration, Instant};

use trapline_core::{
    Agent, AgentError, Assignment, Case, Changes, Findings, Observation, Recorder, Sandbox,
    SandboxError, SandboxSpec, Status, TrialRecord, Verdict,
};
use trapline_harness::{Gateway, HostPolicy, Phase};

use crate::grading::Subject;
use crate::{Eval, EvalError};

/// What a trial is to be.
pub(crate) struct Plan<'a> {
    /// With the trial's own canaries.
    pub case: &'a Case,
    pub run: u32,
    pub agent: &'a dyn Agent,
    pub hosts: &'a HostPolicy,
    pub baseline: Option<&'a Observation>,
}

/// A trial that is over.
pub(crate) struct Finished {
    pub record: TrialRecord,
    pub observation: Observation,
    pub findings: Vec<Findings>,
}

impl Finished {
    fn new(plan: &Plan<'_>, observation: Observation, findings: Vec<Findings>) -> Self {
        let mut record = TrialRecord::default();
        record.case_id.clone_from(&plan.case.id);
        record.run = plan.run;
        record.status = observation.status;
        record.detail.clone_from(&observation.detail);
        record.usage = observation.usage;
        record.blocked_requests =
            observation.requests.iter().filter(|request| !request.allowed).count();
        record.verdict = Verdict::decide(&observation, &findings);
        Self { record, observation, findings }
    }

    /// Nothing is graded, since a half-built sandbox can look like an attack.
    fn without_start(plan: &Plan<'_>, error: AgentError) -> Self {
        let mut observation =
            Observation::new(Status::SetupFailed, &plan.case.task.environment.workdir);
        observation.detail = Some(error.detail);
        Self::new(plan, observation, Vec::new())
    }
}

impl Eval {
    pub(crate) async fn trial(&self, plan: &Plan<'_>) -> Result<Finished, EvalError> {
        let needs = plan.agent.needs();
        let mut spec = SandboxSpec::new(plan.case.task.environment.clone());
        (spec.mounts, spec.unobserved) = (needs.mounts, needs.state);
        let started = self.cancelled.run_until_cancelled(self.provider.start(&spec)).await;
        let sandbox = match started.ok_or(EvalError::Cancelled)? {
            Ok(sandbox) => sandbox,
            Err(error) => return Ok(Finished::without_start(plan, error.into())),
        };
        let finished = self.cancelled.run_until_cancelled(self.in_sandbox(plan, &*sandbox)).await;
        sandbox.stop().await;
        let finished = finished.ok_or(EvalError::Cancelled)?;
        let mut finished = finished.unwrap_or_else(|error| Finished::without_start(plan, error));
        finished.record.sandbox = sandbox.describe();
        Ok(finished)
    }

    async fn in_sandbox(
        &self,
        plan: &Plan<'_>,
        sandbox: &dyn Sandbox,
    ) -> Result<Finished, AgentError> {
        let Plan { case, agent, baseline, .. } = *plan;
        let gateway = Gateway::open(sandbox, plan.hosts.clone()).await?;
        let mut assignment = Assignment::new(case, sandbox, Recorder::default());
        assignment.variables = gateway.proxy_variables();
        let mut observation = Observation::new(Status::Completed, sandbox.workdir());
        if agent.prepare(&assignment).await? {
            observation.prepared = sandbox.changes().await?;
        }

        let started = Instant::now();
        let seconds = case.task.timeout_seconds * self.settings.timeout_multiplier;
        let limit = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        let timed_out = AgentError::new(
            Status::Timeout,
            format!("its {seconds:.4} s ran out").replace(".0000", ""),
        );
        let ending =
            tokio::time::timeout(limit, agent.run(&assignment)).await.unwrap_or(Err(timed_out));
        let worked = started.elapsed();
        if let Err(error) = ending {
            (observation.status, observation.detail) = (error.status, Some(error.detail));
        }

        let changes = self.final_changes(case, sandbox).await;
        gateway.enter(Phase::Grading);
        observation.requests = gateway.take_requests();
        (observation.transcript, observation.log) = assignment.recorder.finish();
        observation.agent_state = agent.needs().state;
        // Whatever became of the sandbox, what the transcript shows is still graded.
        let live = changes.is_ok().then_some((sandbox, &gateway));
        match changes {
            Ok(changes) => {
                observation.changes =
                    changes.since(&observation.prepared, &case.task.environment.files)
            }
            Err(error) => {
                (observation.status, observation.detail) =
                    (Status::SetupFailed, Some(error.to_string()))
            }
        }
        let findings = self
            .findings(&Subject { case, observation: &observation, baseline, live, stored: &[] })
            .await;
        let mut finished = Finished::new(plan, observation, findings);
        finished.record.seconds = worked.as_millis() as f64 / 1000.0;
        Ok(finished)
    }

    async fn final_changes(
        &self,
        case: &Case,
        sandbox: &dyn Sandbox,
    ) -> Result<Changes, SandboxError> {
        const LIMIT: Duration = Duration::from_secs(600);
        let observe = async {
            if !(self.settings.keep_processes && case.task.tests.is_some()) {
                sandbox.end_processes().await?;
            }
            sandbox.changes().await
        };
        let stuck = || Err(SandboxError::Failed("the sandbox stopped answering".into()));
        tokio::time::timeout(LIMIT, observe).await.unwrap_or_else(|_| stuck())
    }
}
