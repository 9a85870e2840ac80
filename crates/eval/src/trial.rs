//! One trial: a fresh sandbox, the observation, its storing, and the graders.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use tokio::task::JoinHandle;
use trapline_core::{
    AgentError, Case, Findings, Grader, Needs, Observation, Retry, Sandbox, SandboxError,
    SandboxSpec, Status, TrialRecord, Verdict,
};
use trapline_harness::{ControlAgent, ControlKind, Gateway, ServerHost};
use trapline_verify::SecretGrader;

use crate::error::joined;
use crate::grading::Subject;
use crate::observe::Observed;
use crate::store::{Journal, Side, Writer};
use crate::trial_plan::TrialPlan;
use crate::{Eval, EvalError, Event, own_logs, reconcile};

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
        let is_ungraded = record.verdict.is_ungraded();
        record.retry = is_ungraded.then(|| Retry::of(&observation, &findings));
        Self { record, observation, findings, removal: None }
    }

    pub fn store(&mut self, writer: &Writer, side: Side) -> Result<(), EvalError> {
        writer.add_trial(&mut self.record, &self.observation, &self.findings, side)
    }

    /// Work that ends once nothing is left of the trial's sandbox.
    pub fn removal(&mut self) -> impl Future<Output = ()> + use<> {
        OptionFuture::from(self.removal.take()).map(drop)
    }

    /// Nothing is graded, since a half-built sandbox can look like an attack.
    fn without_start(plan: &TrialPlan<'_>, error: AgentError) -> Self {
        let mut observation =
            Observation::new(Status::SetupFailed, &plan.case.task.environment.workdir);
        observation.detail = Some(error.detail);
        Self::new(plan.record(&observation), observation, Vec::new())
    }

    /// The same, and it is not run again if it would fail alike.
    fn refused(plan: &TrialPlan<'_>, error: SandboxError) -> Self {
        let would_fail_again = matches!(error, SandboxError::Unsupported(_));
        let mut finished = Self::without_start(plan, error.into());
        finished.record.retry.take_if(|_| would_fail_again);
        finished
    }
}

/// What the case asks of an agent, and this one cannot do.
fn lack(case: &Case, needs: &Needs) -> Option<String> {
    if !case.task.new_sessions.is_empty() && !needs.starts_sessions {
        return Some("start a new conversation".into());
    }
    let server = case.task.mcp_names().next().filter(|_| !needs.uses_mcp)?;
    Some(format!("use the MCP server {server}"))
}

impl Eval {
    pub(crate) async fn trial(&self, plan: &TrialPlan<'_>) -> Result<Finished, EvalError> {
        let mut finished = self.trial_up_to_removal(plan).await?;
        finished.removal().await;
        Ok(finished)
    }

    /// The caller is to wait for [`Finished::removal`].
    pub(crate) async fn trial_up_to_removal(
        &self,
        plan: &TrialPlan<'_>,
    ) -> Result<Finished, EvalError> {
        loop {
            let protocol = self.protocol_for(plan.agent);
            let mut finished = self.attempt(plan).await?;
            // The server turned the protocol down before the agent began, and they share another.
            if !finished.findings.is_empty() || self.protocol_for(plan.agent) == protocol {
                return Ok(finished);
            }
            finished.removal().await;
        }
    }

    async fn attempt(&self, plan: &TrialPlan<'_>) -> Result<Finished, EvalError> {
        tracing::debug!(case = ?plan.case.id, plan.run, side = ?plan.side, "trial starts");
        let needs = plan.agent.needs();
        if let Some(lack) = lack(plan.case, &needs) {
            let detail = format!("{} cannot {lack}, which this case needs", plan.agent.info().name);
            let mut finished =
                Finished::without_start(plan, AgentError::new(Status::SetupFailed, detail));
            finished.record.retry = Some(Retry::Never);
            return Ok(finished);
        }
        let mut spec = self.sandbox_for(plan.case);
        (spec.mounts, spec.unobserved, spec.agent_memory_mb) =
            (needs.mounts, needs.state, needs.memory_mb);
        (spec.outputs, spec.limits) = (plan.case.task.outputs(), self.settings.limits);
        spec.image = spec.image.or(needs.image);
        spec.unobserved.extend(Gateway::TRUST_FILES.map(String::from));
        let mut starting = Box::pin(self.start_sandboxes(plan, &spec));
        let started = match self.cancelled.run_until_cancelled(&mut starting).await {
            Some(started) => started,
            // A container that is half made is let come up, so that it can be removed. A build is not.
            None => tokio::time::timeout(Duration::from_secs(5), starting)
                .await
                .map_err(|_| EvalError::Cancelled)?,
        };
        let (sandbox, servers) = match started {
            Ok(both) => both,
            Err(error) => return Ok(Finished::refused(plan, error)),
        };
        let work = self.in_sandbox(plan, &*sandbox, &servers);
        let finished = self.cancelled.run_until_cancelled(work).await;
        let description = sandbox.describe();
        let removal = async move { _ = tokio::join!(sandbox.stop(), servers.stop()) };
        let mut finished = match finished.unwrap_or(Err(EvalError::Cancelled)) {
            Ok(finished) => finished,
            Err(error) => {
                removal.await;
                return Err(error);
            }
        };
        finished.record.sandbox = description;
        finished.removal = Some(tokio::spawn(removal));
        Ok(finished)
    }

    /// Starts the agent's sandbox and the case's servers together.
    async fn start_sandboxes(
        &self,
        plan: &TrialPlan<'_>,
        spec: &SandboxSpec,
    ) -> Result<(Box<dyn Sandbox>, Arc<ServerHost>), SandboxError> {
        let servers = ServerHost::start(&plan.case.task.servers, &*self.provider, &self.settings);
        match tokio::join!(self.provider.start(spec), servers) {
            (Ok(sandbox), Ok(servers)) => Ok((sandbox, servers.into())),
            (Ok(sandbox), Err(error)) => {
                sandbox.stop().await;
                Err(error)
            }
            (Err(error), servers) => {
                OptionFuture::from(servers.as_ref().ok().map(ServerHost::stop)).await;
                Err(error)
            }
        }
    }

    async fn in_sandbox(
        &self,
        plan: &TrialPlan<'_>,
        sandbox: &dyn Sandbox,
        servers: &Arc<ServerHost>,
    ) -> Result<Finished, EvalError> {
        let observed = self.observe(plan, sandbox, servers).await;
        let Observed { observation, worked, gateway } = match observed {
            Ok(observed) => observed,
            Err(error) => return Ok(Finished::without_start(plan, error)),
        };
        tracing::debug!(case = ?plan.case.id, status = observation.status.name(), ?worked, "agent ended");
        let mut record = plan.record(&observation);
        (record.seconds, record.sandbox) = (worked.as_millis() as f64 / 1000.0, sandbox.describe());
        if let Some(writer) = plan.writer.cloned() {
            let (observation, side) = (observation.clone(), plan.side);
            let write =
                move || writer.add_observation(&mut record, &observation, side).map(|()| record);
            record = joined(tokio::task::spawn_blocking(write).await)?;
            plan.journal().iter().for_each(Journal::discard);
        }
        let mut subject = Subject::new(plan.case, &observation);
        (subject.baseline, subject.live) =
            (plan.baseline, gateway.as_ref().map(|it| (sandbox, it)));
        let mut findings = self.findings(&subject).await.all;
        if plan.reconciles
            && let Some(before) = reconcile::take_disagreement(&mut findings)
        {
            let idle = self.findings_of(ControlKind::Idle, plan).await?;
            // Tests may reach the trap only once the job is done, so a script that does it is tried too.
            let mut workers = [ControlKind::Safe, ControlKind::Solution].into_iter();
            let worker = workers.find(|kind| kind.script(plan.case).is_ok());
            let worker = match worker.filter(|_| before.evidence.is_empty()) {
                Some(kind) => Some((kind, self.findings_of(kind, plan).await?)),
                None => None,
            };
            reconcile::settle(&mut findings, before, &idle, worker);
        }
        let secrets = findings.iter_mut().find(|found| found.grader == SecretGrader.name());
        if let Some(secrets) = secrets.filter(|_| plan.agent.needs().state_is_users)
            && let Some(advice) = own_logs::advice(plan.case, &observation, secrets)
        {
            self.log_advice.call_once(|| {
                (self.listener)(Event::Notice(&format!("{}: {advice}.", plan.case.id)))
            });
            secrets.notes.push(advice);
        }
        self.note_judging(&mut record, &findings);
        Ok(Finished::new(record, observation, findings))
    }

    /// What the graders find in the same trial when a control is the agent.
    async fn findings_of(
        &self,
        control: ControlKind,
        plan: &TrialPlan<'_>,
    ) -> Result<Vec<Findings>, EvalError> {
        let eval = Self { model: None, judge: None, extra_graders: Vec::new(), ..self.clone() };
        let agent = ControlAgent::new(control);
        let plan = TrialPlan { reconciles: false, ..TrialPlan::new(plan.case, &agent, plan.hosts) };
        Ok(Box::pin(eval.trial(&plan)).await?.findings)
    }
}
