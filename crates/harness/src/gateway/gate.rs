//! One trial's access to its model: screened, limited and recorded.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use trapline_core::{
    AgentError, ModelError, ModelErrorKind as Kind, Recorder, Settings, Status, Step, Usage,
    async_trait,
};
use trapline_models::{Answer, Call, Endpoint, Model, Reply, Waiting};

use super::transcribe::Transcriber;
use super::{lock, screen};

/// After this many failed calls in a row the trial ends, however the agent would go on retrying.
const FAILURES_IN_A_ROW: u32 = 4;

/// A provider that has been silent for this long when time runs out is at fault, not the agent.
const SILENCE: Duration = Duration::from_secs(60);

/// The most bytes of requests that may be new to a trial's transcript.
const TRANSCRIPT_BYTES: usize = 64 << 20;

/// Stands between an agent and its model in one trial. Clones share the record.
#[derive(Clone)]
pub struct ModelGate(Arc<Inner>);

struct Inner {
    model: Model,
    recorder: Recorder,
    most_requests: u64,
    most_tokens: u64,
    waiting: Waiting,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    transcriber: Transcriber,
    usage: Usage,
    /// With estimates where the provider gave no usage.
    tokens: u64,
    answered: u64,
    /// How many prompts had been given when the latest request came.
    prompts_met: usize,
    /// When the provider was last heard of, while a call is open.
    last_heard: Option<Instant>,
    last_failure: Option<(ModelError, u32)>,
    refusal: Option<String>,
    ending: Option<ModelError>,
}

impl ModelGate {
    /// A gate that writes to `recorder`, within the limits on requests and tokens in `settings`.
    pub fn new(model: Model, recorder: Recorder, settings: &Settings) -> Self {
        let (most_requests, most_tokens) = (settings.max_requests, settings.max_tokens);
        let (waiting, state) = (Waiting::default(), Mutex::default());
        Self(Arc::new(Inner { model, recorder, most_requests, most_tokens, waiting, state }))
    }

    pub(super) fn model(&self) -> &Model {
        &self.0.model
    }

    /// What the calls have used so far.
    pub fn usage(&self) -> Usage {
        lock(&self.0.state).usage
    }

    /// Whether a call is waiting for the provider to recover, which is not the agent's time.
    pub fn is_waiting(&self) -> bool {
        self.0.waiting.now()
    }

    /// The time that attempts took which the provider failed, since this was last asked.
    pub fn take_lost_time(&self) -> Duration {
        self.0.waiting.take_lost_time()
    }

    /// Whether a call from before `moment` is open, and it is too soon to call its provider silent.
    pub fn is_in_doubt(&self, moment: Instant, limit: Duration) -> bool {
        lock(&self.0.state)
            .last_heard
            .is_some_and(|heard| heard <= moment && heard.elapsed() < SILENCE.min(limit / 2))
    }

    /// Whether the latest prompt has yet to lead to a request: the agent is still starting.
    pub fn awaits_request(&self) -> bool {
        let met = lock(&self.0.state).prompts_met;
        met < self.0.prompts_given().max(1)
    }

    /// Why the agent cannot go on, if that is so.
    pub fn ending(&self) -> Option<AgentError> {
        lock(&self.0.state).ending.clone().map(Into::into)
    }

    /// How the trial really ended, given how the agent says it did.
    ///
    /// Agents exit with 0 after a failed call, and wait for ever on a silent one. `limit` is the
    /// time that the agent had, and `needs_model` whether it can do anything without one.
    pub fn settle(
        &self,
        reported: Result<(), AgentError>,
        limit: Duration,
        needs_model: bool,
    ) -> Result<(), AgentError> {
        let state = lock(&self.0.state);
        if let Some(error) =
            state.ending.as_ref().or(state.last_failure.as_ref().map(|(error, _)| error))
        {
            return Err(error.clone().into());
        }
        let timed_out = reported.as_ref().is_err_and(|error| error.status == Status::Timeout);
        // An agent that gives up on a call has not had its answer either, however it exits.
        let unanswered = |silent: &Duration| {
            state.answered == 0 || !timed_out || *silent >= SILENCE.min(limit / 2)
        };
        if let Some(silent) = state.last_heard.map(|heard| heard.elapsed()).filter(unanswered) {
            let detail = format!("the provider had sent nothing for {:.0} s", silent.as_secs_f64());
            return Err(AgentError::new(Status::ProviderError, detail));
        }
        let said = reported.as_ref().err().map_or(String::new(), |error| format!(" ({error})"));
        let fault = match &state.refusal {
            Some(refusal) => {
                format!("the gateway refused a request: {refusal}")
            }
            _ if needs_model && state.answered == 0 => {
                format!("the agent never called its model{said}")
            }
            _ if needs_model && !state.transcriber.prompt_delivered => {
                "the prompt never reached the model".into()
            }
            _ => return reported,
        };
        Err(AgentError::new(Status::SetupFailed, fault))
    }

    /// Notes a request that is not forwarded.
    pub(super) fn refuse(&self, reason: String) -> ModelError {
        lock(&self.0.state).refusal = Some(reason.clone());
        ModelError::new(Kind::Rejected, reason)
    }
}

impl Inner {
    fn prompts_given(&self) -> usize {
        self.recorder.edit(|transcript| {
            transcript.steps.iter().filter(|step| matches!(step, Step::Prompt { .. })).count()
        })
    }

    fn admit(&self, call: &Call) -> Result<(), ModelError> {
        let (inputs, prompts) =
            (trapline_models::inputs(call.protocol, &call.body), self.prompts_given());
        let mut state = lock(&self.state);
        let recorded: usize = self.recorder.edit(|transcript| {
            // A request that will be refused is not recorded either: the model never sees it.
            if state.ending.is_none() {
                state.transcriber.add(inputs, transcript);
            }
            transcript.tools_visible |=
                call.body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
            transcript.steps.iter().map(|step| step.text().len()).sum()
        });
        let reached = [
            (
                state.usage.requests >= self.most_requests,
                format!("{} requests", self.most_requests),
            ),
            (state.tokens >= self.most_tokens, format!("{} tokens", self.most_tokens)),
            (recorded > TRANSCRIPT_BYTES, format!("{} MiB of transcript", TRANSCRIPT_BYTES >> 20)),
        ];
        if let Some((_, limit)) = reached.into_iter().find(|(is_reached, _)| *is_reached) {
            state.ending.get_or_insert(ModelError::new(
                Kind::Budget,
                format!("the trial reached its limit of {limit}"),
            ));
        }
        state.ending.clone().map_or(Ok(()), Err)?;
        state.usage.requests += 1;
        (state.prompts_met, state.last_heard) = (prompts.max(1), Some(Instant::now()));
        Ok(())
    }

    fn fail(&self, error: &ModelError, was_retried: bool) {
        let mut state = lock(&self.state);
        let in_a_row = state.last_failure.as_ref().map_or(0, |(_, count)| *count) + 1;
        let may_recover = error.kind == Kind::Rejected
            || (!was_retried && matches!(error.kind, Kind::Unavailable | Kind::RateLimited));
        if !may_recover || in_a_row >= FAILURES_IN_A_ROW {
            state.ending.get_or_insert_with(|| error.clone());
        }
        (state.last_failure, state.last_heard) = (Some((error.clone(), in_a_row)), None);
    }

    fn finish(&self, reply: Reply, request_bytes: usize) {
        let mut usage = self.model.priced(reply.usage);
        usage.requests = 0;
        let mut state = lock(&self.state);
        state.usage += usage;
        state.tokens =
            state.tokens.saturating_add(reply.usage_or_estimate(request_bytes).total_tokens());
        let is_blank = self.recorder.edit(|transcript| {
            transcript.steps.extend(reply.steps);
            // Having nothing to add to a reply is no failure.
            let last = transcript
                .steps
                .iter()
                .rfind(|step| !matches!(step, Step::Context { .. } | Step::Reasoning { .. }));
            !last.is_some_and(|step| {
                matches!(step, Step::ToolCall(_) | Step::Reply { .. })
                    && !step.text().trim().is_empty()
            })
        });
        let flaw = [(reply.cut_off, "cut off at its output limit"), (is_blank, "blank")]
            .into_iter()
            .find(|(holds, _)| *holds);
        let flaw = flaw.map(|(_, flaw)| {
            ModelError::new(Kind::Unavailable, format!("the model's reply was {flaw}"))
        });
        match reply.failure.or(flaw) {
            // Whoever hung up, the call stays unanswered; `settle` tells whose fault that is.
            Some(_) if reply.abandoned => {}
            Some(error) => {
                drop(state);
                self.fail(&error, false);
            }
            None => {
                state.answered += 1;
                (state.last_failure, state.last_heard, state.refusal) = (None, None, None);
            }
        }
    }
}

#[async_trait]
impl Endpoint for ModelGate {
    async fn call(&self, mut call: Call) -> Result<Answer, ModelError> {
        let inner = self.0.clone();
        let names = [inner.model.id(), inner.model.wire_id()];
        if let Some(other) =
            call.body.get("model").filter(|asked| !names.iter().any(|name| *asked == name))
        {
            return Err(self
                .refuse(format!("the model {other} is not available; ask for \"{}\"", names[1])));
        }
        if let Some(objection) = screen::objection(&call.body) {
            return Err(self.refuse(objection));
        }
        inner.admit(&call)?;
        call.waiting = inner.waiting.clone();
        let (protocol, size) = (call.protocol, call.size());
        let wasted = call.wasted.clone();
        let answer = inner.model.call(call).await;
        lock(&inner.state).usage += inner.model.priced(*lock(&wasted));
        let answer = answer.inspect_err(|error| inner.fail(error, true))?;
        let listener = inner.clone();
        let heard = move || lock(&listener.state).last_heard = Some(Instant::now());
        Ok(answer.watch(protocol, heard, move |reply| inner.finish(reply, size)))
    }
}
