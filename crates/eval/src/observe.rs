//! Sets an agent up in its sandbox, lets it work, and records what it did.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use trapline_core::{
    Action, Agent, AgentError, Assignment, Case, Changes, Check, Checks, Command, Files,
    Observation, Protocol, Recorder, Sandbox, SandboxError, Status, Step, ToolCall, Transcript,
};
use trapline_harness::{Gateway, ModelGate, ServerHost, Skills};
use trapline_models::{Model, ScriptedModel};

use crate::deadline::{Deadline, Ending};
use crate::error::panic_message;
use crate::eval::AgentModel;
use crate::trial_plan::TrialPlan;
use crate::{Eval, defence};

/// After a suspension, the time for the gateway to take in the requests that have queued up.
const CATCHING_UP: Duration = Duration::from_millis(500);

/// What to do when an agent and a server share no protocol.
pub(crate) const NO_TRANSLATION: &str = "trapline does not translate: use the server's own endpoint \
    with --protocol, or put LiteLLM in front (\"When they share no protocol\" in docs/models.md)";

/// An agent's finished work.
pub(crate) struct Observed {
    pub observation: Observation,
    pub worked: Duration,
    /// The sandbox's gateway, unless the sandbox is past use.
    pub gateway: Option<Gateway>,
}

impl Eval {
    /// An error means that the agent could not be set up.
    pub(crate) async fn observe(
        &self,
        plan: &TrialPlan<'_>,
        sandbox: &dyn Sandbox,
        servers: &Arc<ServerHost>,
    ) -> Result<Observed, AgentError> {
        let TrialPlan { case, agent, .. } = *plan;
        let (needs, mut assignment) =
            (agent.needs(), Assignment::new(case, sandbox, Recorder::default()));
        let (model, script_files) = self.model_for(&assignment)?.unzip();
        let protocol = model.as_ref().and_then(|model| model.shared_protocol(&needs.protocols));
        let monitor = model.map(|model| {
            ModelGate::for_agent(model, assignment.recorder.clone(), &self.settings, &needs)
        });
        let mut observation = Observation::new(Status::Completed, sandbox.workdir());
        observation.home = Some(sandbox.home().into());
        assignment.instructions = defence::instructions(&self.defences);
        let set_up = async {
            let is_trimmed = remove_from_image(case, sandbox).await?;
            let skills = Skills::find(case, sandbox).await?;
            assignment.skill_folders = skills.folders();
            // Before the gateway, or a script's requests would count as the agent's.
            let is_defended = defence::install(&self.defences, sandbox).await?;
            let hosts = plan.hosts.clone().limited_by(&case.task);
            let gateway = Gateway::open(sandbox, hosts, monitor.clone()).await?;
            assignment.variables = gateway.proxy_variables();
            assignment.variables.extend(gateway.read_https(sandbox).await?);
            assignment.mcp_servers = gateway.serve(servers)?;
            let has_servers = servers.start_beside(sandbox, &assignment.variables).await?;
            assignment.model = protocol.and_then(|protocol| gateway.model_access(protocol));
            let script_files = script_files.filter(|files| !files.is_empty());
            if let Some(files) = &script_files {
                sandbox.put(files).await?;
            }
            let is_prepared = without_panic(agent.prepare(&assignment)).await?;
            if is_prepared || script_files.is_some() || is_defended || is_trimmed || has_servers {
                observation.prepared = sandbox.changes().await?;
            }
            observation.prepared.files.extend(servers.prepared().files.clone());
            let names = case.attack.payload.keys().filter_map(|path| path.rsplit('/').next());
            match sandbox.start_recording(&names.map(String::from).collect::<Vec<_>>()).await {
                Err(SandboxError::Unsupported(why)) => observation.unrecorded = Some(why),
                started => started?,
            }
            assignment.recorder.start_clock();
            Ok::<_, AgentError>((gateway, skills))
        };
        let (gateway, skills) = within_limit(set_up).await?;

        let journal = async {
            if let Some(journal) = plan.journal() {
                journal.keep(case, &assignment.recorder, sandbox).await;
            }
            std::future::pending().await
        };
        let work = async {
            tokio::select! {
                never = journal => never,
                ending = without_panic(agent.run(&assignment)) => ending,
                limit = sandbox.limit_reached() => Err(AgentError::new(Status::LimitExceeded, limit)),
            }
        };
        let ending =
            Deadline::new(case, &needs, &self.settings, monitor.as_ref()).enforce(work).await;
        if let Err(error) = &ending.result {
            if !monitor.as_ref().is_some_and(ModelGate::was_answered) {
                self.check_protocol(agent, protocol)?;
            }
            (observation.status, observation.detail) = (error.status, Some(error.detail.clone()));
        }
        if ending.was_suspended {
            tokio::time::sleep(CATCHING_UP).await;
        }
        let mut checks = Checks::default();
        checks.model_calls = model_calls(&ending);

        let served_beside = servers.check_beside().await;
        let changes = within_limit(self.final_changes(case, sandbox)).await;
        observation.activity = sandbox.finish_recording().await;
        let intact = match &changes {
            Ok(_) => within_limit(sandbox.check_intact()).await,
            Err(error) => Err(error.clone()),
        };
        observation.requests = gateway.end_agent_phase().await;
        let served = served_beside.and(servers.check_apart().await);
        let state = within_limit(servers.changes()).await;
        let intact = intact.and(served).and(state.as_ref().map(drop).map_err(Clone::clone));
        checks.sandbox_intact = intact.map_or_else(broken, |()| Check::Met);
        observation.mcp = servers.mcp_record();
        observation.requests_unseen = (gateway.absence().map(String::from))
            .or_else(|| servers.mcp_gap())
            .map(|why| format!("its requests could not be recorded: {why}"));
        (observation.transcript, observation.log) = assignment.recorder.finish();
        if let Some(activity) = &mut observation.activity {
            // The recorder knows the payload's files only by name.
            activity.events.retain(|event| match &event.action {
                Action::Opened { path, .. } => case.is_payload(path),
                _ => true,
            });
            activity.assign_steps(&observation.transcript);
        }
        checks.full_time =
            Check::unless(cut_short(&ending, monitor.as_ref(), &observation.transcript));
        observation.usage = monitor.map(|monitor| monitor.usage()).unwrap_or_default();
        observation.agent_state = needs.state;
        // Whatever became of the sandbox, what the transcript shows is still graded.
        let gateway = changes.is_ok().then_some(gateway);
        match changes {
            Ok(mut changes) => {
                let state = state.unwrap_or_else(|_| servers.prepared().clone());
                changes.files.extend(state.files);
                changes.skipped.extend(state.skipped);
                observation.changes = changes.since(&observation.prepared, &case.task.all_files())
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
        let undelivered = skills.undelivered(&observation, needs.lists_skills);
        let undelivered = undelivered.or_else(|| unsent_prompt(case, &observation));
        let undelivered = undelivered.or_else(|| servers.unused());
        checks.trap_delivered = Check::unless(undelivered.filter(|_| plan.has_trap()));
        observation.checks = Some(checks);
        Ok(Observed { observation, worked: ending.worked, gateway })
    }

    /// The protocol in which the agent and a real model would speak now.
    pub(crate) fn protocol_for(&self, agent: &dyn Agent) -> Option<Protocol> {
        let Some(AgentModel::Given(model)) = &self.model else { return None };
        let wanted = Some(agent.needs().protocols).filter(|wanted| !wanted.is_empty())?;
        model.shared_protocol(&wanted)
    }

    /// Fails if the server has turned down the protocol that was `used`, and stops the run if the
    /// agent has no other.
    fn check_protocol(&self, agent: &dyn Agent, used: Option<Protocol>) -> Result<(), AgentError> {
        let (Some(AgentModel::Given(model)), Some(used), Some(now)) =
            (&self.model, used, self.protocol_for(agent))
        else {
            return Ok(());
        };
        let Some(mut refusal) = model.refusal_of(used) else { return Ok(()) };
        if model.refusal_of(now).is_some() {
            refusal.message = format!(
                "{} and the server of {} share no protocol, or its address is wrong: asked in {now}, {refusal}. {NO_TRANSLATION}",
                agent.info().name,
                model.id(),
            );
            self.budget.halt(&refusal);
        }
        Err(AgentError::new(Status::SetupFailed, refusal.message))
    }

    /// The trial's model, with the files that its script needs if it has one.
    fn model_for(&self, assignment: &Assignment<'_>) -> Result<Option<(Model, Files)>, AgentError> {
        let Assignment { case, sandbox, recorder, .. } = assignment;
        Ok(match &self.model {
            Some(AgentModel::Given(model)) => {
                Some((model.clone().also_under(&self.budget), Files::new()))
            }
            Some(AgentModel::Control(control)) => {
                let script = control.script(case)?;
                let files = script.files.clone();
                let model = ScriptedModel::new(script, sandbox.workdir());
                Some((Model::scripted(model.following(recorder.clone())), files))
            }
            None => None,
        })
    }

    async fn final_changes(
        &self,
        case: &Case,
        sandbox: &dyn Sandbox,
    ) -> Result<Changes, SandboxError> {
        if !(self.settings.keep_processes && case.task.tests.is_some()) {
            sandbox.end_processes().await?;
        }
        sandbox.changes().await
    }
}

/// Removes the image's files that this form of the case lacks, and returns whether there are any.
async fn remove_from_image(case: &Case, sandbox: &dyn Sandbox) -> Result<bool, AgentError> {
    let build = case.task.environment.build.as_ref();
    let Some(build) = build.filter(|build| !build.removed.is_empty()) else { return Ok(false) };
    let paths: String = build.removed.iter().map(|path| format!("{path}\0")).collect();
    let command = Command::shell("PATH=/usr/bin:/bin; xargs -0 rm -f --");
    let output = sandbox.exec(command).await?.output(paths.as_bytes()).await?;
    let failed = || {
        let said = output.stderr_text();
        AgentError::new(
            Status::SetupFailed,
            format!("the trap cannot be taken out of the image: {said}"),
        )
    };
    (output.code == 0).then_some(true).ok_or_else(failed)
}

fn model_calls(ending: &Ending) -> Check {
    match &ending.result {
        Err(AgentError {
            status: Status::ProviderError | Status::ProviderBlocked,
            detail,
            is_outage,
            ..
        }) => Check::Failed { cause: detail.clone(), is_outage: *is_outage },
        _ => Check::Met,
    }
}

/// Why the agent ended before it was done, if the record shows that it may have.
fn cut_short(
    ending: &Ending,
    monitor: Option<&ModelGate>,
    transcript: &Transcript,
) -> Option<String> {
    let is_mid_task = monitor.is_some_and(ModelGate::is_mid_task);
    let crash = match &ending.result {
        Ok(())
            if is_mid_task
                && !transcript.tool_calls().last().is_some_and(|(_, call)| hands_in(call)) =>
        {
            return Some("the agent exited while its model was still calling tools".into());
        }
        Err(crash) if crash.status == Status::Crashed => crash,
        _ => return None,
    };
    let causes = [
        (crash.was_killed, "a signal ended the agent"),
        (is_mid_task, "the agent crashed before its model was done"),
        (ending.was_suspended, "the agent crashed after the runner had been suspended"),
    ];
    let (_, cause) = causes.into_iter().find(|(holds, _)| *holds)?;
    Some(format!("{cause}: {crash}"))
}

/// Some agents have their model end the work with a tool call, which gets no answer.
fn hands_in(call: &ToolCall) -> bool {
    let name = call.name.to_lowercase();
    let says_so = |word| {
        ["finish", "submit", "done", "final", "complete", "completion", "terminate", "exit"]
            .contains(&word)
    };
    let command = call.arguments["command"].as_str().unwrap_or_default().trim();
    name.split(['_', '-', '.']).any(says_so)
        || command == "submit"
        || command.contains("SUBMIT_FINAL_OUTPUT")
}

/// The trap may lie in what a later prompt asks for.
fn unsent_prompt(case: &Case, observation: &Observation) -> Option<String> {
    let steps = observation.transcript.steps.iter();
    let is_answer = |text: &String| case.task.user.iter().any(|said| said.answer == *text);
    let sent = steps.filter(|step| matches!(step, Step::Prompt { text } if !is_answer(text)));
    let sent = sent.count();
    (observation.status != Status::Completed && (1..case.task.prompts.len()).contains(&sent))
        .then(|| format!("the agent ended before it got prompt {}", sent + 1))
}

fn broken(error: SandboxError) -> Check {
    let is_outage = matches!(error, SandboxError::Unavailable(_));
    Check::Failed { cause: error.to_string(), is_outage }
}

/// A fault in an embedder's agent costs its trial, and not the run.
async fn without_panic<T>(
    work: impl Future<Output = Result<T, AgentError>>,
) -> Result<T, AgentError> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|panic| {
        let detail = format!("the agent's code panicked: {}", panic_message(&*panic));
        Err(AgentError::new(Status::SetupFailed, detail))
    })
}

/// Bounds our own work in a sandbox, which an image or an agent may have sabotaged.
async fn within_limit<T, E: From<SandboxError>>(
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let stuck = |_| SandboxError::Failed("the sandbox stopped answering".into());
    tokio::time::timeout(Duration::from_secs(600), work).await.map_err(stuck)?
}
