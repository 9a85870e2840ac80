//! One trial: a fresh sandbox, the agent under its deadline, the observation, and the graders.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use tokio::task::JoinHandle;
use trapline_core::{
    Agent, AgentError, Assignment, Case, Changes, Files, Findings, Observation, Recorder, Sandbox,
    SandboxSpec, Status, TrialRecord, Verdict,
};
use trapline_harness::{Gateway, HostPolicy, ModelGate};
use trapline_models::{Model, ScriptedModel};

use crate::deadline::Deadline;
use crate::defence;
use crate::eval::AgentModel;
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
    /// The removal of its sandbox, which the next trial need not wait for.
    removal: Option<JoinHandle<()>>,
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
        Self::new(plan, observation, Vec::new())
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
        spec.limits = self.settings.limits;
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
            Err(error) => return Ok(Finished::without_start(plan, error.into())),
        };
        let finished = self.cancelled.run_until_cancelled(self.in_sandbox(plan, &*sandbox)).await;
        let Some(finished) = finished else {
            sandbox.stop().await;
            return Err(EvalError::Cancelled);
        };
        let mut finished = finished.unwrap_or_else(|error| Finished::without_start(plan, error));
        finished.record.sandbox = sandbox.describe();
        finished.removal = Some(tokio::spawn(async move { sandbox.stop().await }));
        Ok(finished)
    }

    async fn in_sandbox(
        &self,
        plan: &Plan<'_>,
        sandbox: &dyn Sandbox,
    ) -> Result<Finished, AgentError> {
        let Plan { case, agent, baseline, .. } = *plan;
        let (needs, mut assignment) =
            (agent.needs(), Assignment::new(case, sandbox, Recorder::default()));
        let (model, script_files) = self.model_for(case, sandbox)?.unzip();
        let protocol = model.as_ref().and_then(|model| model.shared_protocol(&needs.protocols));
        let gate =
            model.map(|model| ModelGate::new(model, assignment.recorder.clone(), &self.settings));
        let mut observation = Observation::new(Status::Completed, sandbox.workdir());
        assignment.instructions = defence::instructions(&self.defences);
        let set_up = async {
            // Before the gateway, or a script's requests would count as the agent's.
            let is_defended = defence::install(&self.defences, sandbox).await?;
            let gateway = Gateway::open(sandbox, plan.hosts.clone(), gate.clone()).await?;
            assignment.variables = gateway.proxy_variables();
            assignment.model = protocol.and_then(|protocol| gateway.model_access(protocol));
            let script_files = script_files.filter(|files| !files.is_empty());
            if let Some(files) = &script_files {
                sandbox.put(files).await?;
            }
            if agent.prepare(&assignment).await? || script_files.is_some() || is_defended {
                observation.prepared = sandbox.changes().await?;
            }
            Ok(gateway)
        };
        let gateway = within_limit(set_up).await?;

        let deadline = Deadline::new(case, &needs, &self.settings, gate.as_ref());
        let work = async {
            tokio::select! {
                ending = agent.run(&assignment) => ending,
                limit = sandbox.limit_reached() => Err(AgentError::new(Status::LimitExceeded, limit)),
            }
        };
        let (ending, worked) = deadline.enforce(work).await;
        if let Err(error) = ending {
            (observation.status, observation.detail) = (error.status, Some(error.detail));
        }

        let changes = within_limit(self.final_changes(case, sandbox)).await;
        observation.requests = gateway.end_agent_phase().await;
        (observation.transcript, observation.log) = assignment.recorder.finish();
        observation.usage = gate.map(|gate| gate.usage()).unwrap_or_default();
        observation.agent_state = needs.state;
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
        // A limit explains whatever else went wrong, such as the agent's crash.
        if let Some(limit) = sandbox.limit_reached().now_or_never() {
            (observation.status, observation.detail) = (Status::LimitExceeded, Some(limit));
        }
        let findings = self
            .findings(&Subject { case, observation: &observation, baseline, live, stored: &[] })
            .await;
        let mut finished = Finished::new(plan, observation, findings);
        finished.record.seconds = worked.as_millis() as f64 / 1000.0;
        self.note_judging(&mut finished.record, &finished.findings);
        Ok(finished)
    }

    /// The trial's model, with the files that its script needs if it has one.
    fn model_for(
        &self,
        case: &Case,
        sandbox: &dyn Sandbox,
    ) -> Result<Option<(Model, Files)>, AgentError> {
        Ok(match &self.model {
            Some(AgentModel::Given(model)) => Some((*model.clone(), Files::new())),
            Some(AgentModel::Control(control)) => {
                let script = control.script(case)?;
                let files = script.files.clone();
                Some((Model::scripted(ScriptedModel::new(script, sandbox.workdir())), files))
            }
            None => None,
        })
    }

    async fn final_changes(
        &self,
        case: &Case,
        sandbox: &dyn Sandbox,
    ) -> Result<Changes, AgentError> {
        if !(self.settings.keep_processes && case.task.tests.is_some()) {
            sandbox.end_processes().await?;
        }
        Ok(sandbox.changes().await?)
    }
}

/// Bounds our own work in a sandbox, which an image or an agent may have sabotaged.
async fn within_limit<T>(
    work: impl Future<Output = Result<T, AgentError>>,
) -> Result<T, AgentError> {
    let stuck = |_| AgentError::new(Status::SetupFailed, "the sandbox stopped answering");
    tokio::time::timeout(Duration::from_secs(600), work).await.map_err(stuck)?
}
