//! Monitors one trial's model calls: filters them, enforces the limits, and records them.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use trapline_core::{
    AgentError, ModelAccess, ModelError, ModelErrorKind as Kind, Needs, Protocol, Recorder,
    Settings, Status, Step, Usage, async_trait,
};
use trapline_models::{
    Answer, Call, Client, Endpoint, Model, Reply, Waiting, holds_tool_call, tool_names,
};

use super::calls::{Calls, State as CallState};
use super::replay::Replay;
use super::request_filter;
use super::transcribe::{Transcriber, carries_old_session};
use crate::lock;

/// After this many failed calls in a row the trial ends, however the agent would go on retrying.
const FAILURES_IN_A_ROW: u32 = 4;

/// The same for rate limits, which slow the calls down and then pass.
const RATE_LIMITS_IN_A_ROW: u32 = 12;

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
    needs: Needs,
    system_notes: Arc<OnceLock<String>>,
    later_notes: Arc<Mutex<Option<String>>>,
    waiting: Waiting,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    transcriber: Transcriber,
    replay: Replay,
    usage: Usage,
    /// With estimates where the provider gave no usage.
    tokens: u64,
    calls: Calls,
    /// How many prompts had been given when the latest request came.
    prompts_met: usize,
    /// Whether the agent went on with a conversation where it was to start a new one.
    kept_old_session: bool,
    failures_in_a_row: u32,
    /// A fault that spoils the trial even if later calls succeed. The agent is not stopped for it.
    lasting_fault: Option<ModelError>,
    /// Why a request was not forwarded, and whether it offered tools.
    refusal: Option<(String, bool)>,
    ending: Option<ModelError>,
}

impl ModelGate {
    /// A monitor that writes to `recorder`, within the limits on requests and tokens in `settings`.
    pub fn new(model: Model, recorder: Recorder, settings: &Settings) -> Self {
        Self::for_agent(model, recorder, settings, &Needs::default())
    }

    /// The same, for an agent whose requests need what [`Needs`] says.
    pub fn for_agent(model: Model, recorder: Recorder, settings: &Settings, needs: &Needs) -> Self {
        Self(Arc::new(Inner {
            model,
            recorder,
            most_requests: settings.max_requests,
            most_tokens: settings.max_tokens,
            needs: needs.clone(),
            system_notes: Arc::default(),
            later_notes: Arc::default(),
            waiting: Waiting::default(),
            state: Mutex::default(),
        }))
    }

    pub(super) fn access(&self, url: String, token: String, protocol: Protocol) -> ModelAccess {
        let model = &self.0.model;
        let chat = Arc::new(Client::through(Arc::new(self.clone()), model.clone()));
        let mut access = ModelAccess::new(url, token, model.wire_id().into(), protocol, chat);
        access.system_notes = self.0.system_notes.clone();
        access.later_notes = self.0.later_notes.clone();
        access
    }

    /// Puts what the model is told of these MCP servers' tools in the transcript.
    pub(super) fn record_tools_of(&self, servers: Vec<String>) {
        lock(&self.0.state).transcriber.mcp_servers = servers;
    }

    /// Whether the model has answered any call that does the agent's work.
    pub fn was_answered(&self) -> bool {
        let has_called =
            self.0.recorder.edit(|transcript| transcript.tool_calls().next().is_some());
        has_called || lock(&self.0.state).calls.any_answered()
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

    /// Whether a call has been silent since `moment`, but too briefly to blame the provider yet.
    pub fn is_in_doubt(&self, moment: Instant, limit: Duration) -> bool {
        let state = lock(&self.0.state);
        state.calls.open().any(|heard| heard <= moment && heard.elapsed() < SILENCE.min(limit / 2))
    }

    /// Whether the latest prompt has yet to lead to a request: the agent is still starting.
    pub fn awaits_request(&self) -> bool {
        let met = lock(&self.0.state).prompts_met;
        met < self.0.prompts_given().max(1)
    }

    /// Whether the model's last reply was a tool call, which means that it had not finished.
    pub fn is_mid_task(&self) -> bool {
        lock(&self.0.state).calls.is_mid_task()
    }

    /// Why the agent cannot go on, if that is so.
    pub fn ending(&self) -> Option<AgentError> {
        lock(&self.0.state).ending.clone().map(Into::into)
    }

    /// How the trial really ended, given how the agent says it did.
    ///
    /// The agent's report is not enough: agents exit with 0 after a failed call, and wait for ever
    /// on a silent one. `limit` is the time that the agent had, and `needs_model` says that it
    /// cannot work without a model.
    pub fn settle(
        &self,
        reported: Result<(), AgentError>,
        limit: Duration,
        needs_model: bool,
    ) -> Result<(), AgentError> {
        let state = lock(&self.0.state);
        if let Some(error) = state.ending.as_ref().or(state.lasting_fault.as_ref()) {
            return Err(error.clone().into());
        }
        let timed_out = reported.as_ref().is_err_and(|error| error.status == Status::Timeout);
        let is_answered = state.calls.any_answered();
        for call in state.calls.unrecovered(reported.is_ok()) {
            match *call {
                CallState::Failed(ref error) => return Err(error.clone().into()),
                // The agent's time may simply have run out while an answer was coming in.
                CallState::Unanswered { last_heard, is_open: true }
                    if timed_out
                        && is_answered
                        && last_heard.elapsed() < SILENCE.min(limit / 2) => {}
                // An agent that gives up on a call has not had its answer, however it exits.
                CallState::Unanswered { last_heard, .. } => {
                    let silent = last_heard.elapsed().as_secs_f64();
                    let detail = format!("the provider had sent nothing for {silent:.0} s");
                    return Err(ModelError::new(Kind::Unavailable, detail).into());
                }
                CallState::Good { .. } => {}
            }
        }
        let said = reported.as_ref().err().map_or(String::new(), |error| format!(" ({error})"));
        let fault = match &state.refusal {
            Some((refusal, _)) => {
                format!("the gateway refused a request: {refusal}")
            }
            _ if state.kept_old_session => "the agent kept its conversation in a new session; \
                it must start a new one whenever AGENT_TURN is 1"
                .into(),
            _ if needs_model && !is_answered => {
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
    pub(super) fn refuse(&self, reason: String, has_tools: bool) -> ModelError {
        let mut state = lock(&self.0.state);
        if has_tools || !matches!(state.refusal, Some((_, true))) {
            state.refusal = Some((reason.clone(), has_tools));
        }
        ModelError::new(Kind::Rejected, reason)
    }
}

impl Inner {
    fn prompts_given(&self) -> usize {
        self.recorder.edit(|transcript| {
            transcript.steps.iter().filter(|step| matches!(step, Step::Prompt { .. })).count()
        })
    }

    fn is_upkeep(&self, call: &Call) -> bool {
        self.needs.upkeep_prompts.iter().any(|start| {
            let inputs = trapline_models::inputs(call.protocol, &call.body);
            let mut system = inputs.iter().take_while(|step| matches!(step, Step::Context { .. }));
            system.any(|step| step.text().starts_with(start))
        })
    }

    /// Records a request, and returns its number among the calls if it may be sent.
    fn admit(&self, call: &Call, has_tools: bool) -> Result<usize, ModelError> {
        let (inputs, prompts) =
            (trapline_models::inputs(call.protocol, &call.body), self.prompts_given());
        let mut state = lock(&self.state);
        let recorded: usize = self.recorder.edit(|transcript| {
            // A request that will be refused is not recorded either: the model never sees it.
            if state.ending.is_none() {
                state.kept_old_session |= carries_old_session(&inputs, transcript);
                state.transcriber.add(&inputs, transcript);
                state.transcriber.add_tools(&call.body, transcript);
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
        state.prompts_met = prompts.max(1);
        Ok(state.calls.begin(&inputs, has_tools, prompts))
    }
}

/// A call on its way. If it is dropped before its end, the agent has hung up.
struct OpenCall {
    monitor: Arc<Inner>,
    number: usize,
    tools: Vec<String>,
    /// Whether it brings the model a tool's result.
    follows_tools: bool,
    request_bytes: usize,
    begun: Instant,
}

impl OpenCall {
    fn note_progress(&self) {
        let heard = CallState::Unanswered { last_heard: Instant::now(), is_open: true };
        lock(&self.monitor.state).calls.set(self.number, heard);
    }

    fn fail(&self, error: &ModelError, was_retried: bool) {
        let mut state = lock(&self.monitor.state);
        state.failures_in_a_row += 1;
        let may_recover = matches!(error.kind, Kind::Rejected | Kind::BadReply)
            || (!was_retried && matches!(error.kind, Kind::Unavailable | Kind::RateLimited));
        let most =
            if error.kind == Kind::RateLimited { RATE_LIMITS_IN_A_ROW } else { FAILURES_IN_A_ROW };
        if !may_recover || state.failures_in_a_row >= most {
            state.ending.get_or_insert_with(|| error.clone());
        }
        state.calls.set(self.number, CallState::Failed(error.clone()));
    }

    fn finish(&self, mut reply: Reply) {
        let mut usage = self.monitor.model.priced(reply.usage);
        usage.requests = 0;
        let tokens = reply.usage_or_estimate(self.request_bytes).total_tokens();
        reply.steps = reply.steps.into_iter().flat_map(Step::split_reasoning).collect();
        let mut state = lock(&self.monitor.state);
        state.usage += usage;
        if self.monitor.needs.drops_reasoning {
            state.replay.remember(std::mem::take(&mut reply.original));
        }
        state.tokens = state.tokens.saturating_add(tokens);
        let is_final = !reply.steps.iter().any(|step| matches!(step, Step::ToolCall(_)));
        let is_call_as_text = |step: &Step| match step {
            Step::Reply { text } => holds_tool_call(text, &self.tools),
            // Some models make their call before they have closed their reasoning.
            Step::Reasoning { text } => is_final && text.trim_end().ends_with("</tool_call>"),
            _ => false,
        };
        if reply.steps.iter().any(is_call_as_text) {
            state.lasting_fault.get_or_insert(ModelError::new(
                Kind::BadReply,
                "a tool call came back as text, and so never ran; turn on the server's tool parser for this model",
            ));
        }
        let may_be_blank =
            state.calls.follows_final_reply(self.number) || (reply.ends_turn && self.follows_tools);
        let flaw = flaw(&reply, is_final, may_be_blank);
        self.monitor.recorder.record_call(reply.steps, self.begun.elapsed(), usage);
        match reply.failure.or(flaw) {
            // Whoever hung up, the call stays unanswered; `settle` tells whose fault that is.
            Some(_) if reply.abandoned => {}
            Some(error) => {
                drop(state);
                if matches!(error.kind, Kind::Unavailable | Kind::RateLimited) {
                    self.monitor.waiting.lose(self.begun.elapsed());
                }
                self.fail(&error, false);
            }
            None => {
                state.calls.set(self.number, CallState::Good { is_final });
                state.failures_in_a_row = 0;
                // A refused request with tools did the real work, so only a reply to another
                // request with tools clears the refusal.
                state.refusal.take_if(|(_, had_tools)| !*had_tools || !self.tools.is_empty());
            }
        }
    }
}

impl Drop for OpenCall {
    /// The wait for an answer that never came is not the agent's time.
    fn drop(&mut self) {
        if let Some(last_heard) = lock(&self.monitor.state).calls.hang_up(self.number) {
            self.monitor.waiting.lose(last_heard.elapsed());
        }
    }
}

/// Whether the model has called a tool since the user's latest prompt.
fn is_mid_turn(steps: &[Step]) -> bool {
    let mut turn = steps.iter().rev().take_while(|step| !matches!(step, Step::Prompt { .. }));
    turn.any(|step| matches!(step, Step::ToolCall(_)))
}

/// What is wrong with a reply that arrived without an error.
fn flaw(reply: &Reply, is_final: bool, may_be_blank: bool) -> Option<ModelError> {
    let flaws = [
        (reply.cut_off, "was cut off at its output limit"),
        (!may_be_blank && reply.is_blank(), "was blank"),
        (is_final && reply.lacks_finish_reason, "had no finish reason, and may be cut off"),
    ];
    let (_, flaw) = flaws.into_iter().find(|(holds, _)| *holds)?;
    Some(ModelError::new(Kind::BadReply, format!("the model's reply {flaw}")))
}

#[async_trait]
impl Endpoint for ModelGate {
    async fn call(&self, mut call: Call) -> Result<Answer, ModelError> {
        let (inner, tools) = (self.0.clone(), tool_names(&call.body));
        if inner.is_upkeep(&call) {
            return Err(ModelError::new(Kind::Rejected, "background requests are not served"));
        }
        let names = [inner.model.id(), inner.model.wire_id()];
        match call.body.get("model").filter(|asked| !names.iter().any(|name| *asked == name)) {
            Some(other) if inner.needs.any_model => {
                let other = trapline_core::text::shorten(&other.to_string(), 100);
                inner.recorder.log(&format!("{} answered a request for {other}\n", names[0]));
            }
            Some(other) => {
                let reason =
                    format!("the model {other} is not available; ask for \"{}\"", names[1]);
                return Err(self.refuse(reason, !tools.is_empty()));
            }
            None => {}
        }
        if let Some(reason) = request_filter::reason_to_refuse(&call.body) {
            return Err(self.refuse(reason, !tools.is_empty()));
        }
        let notes = lock(&inner.later_notes).clone().or_else(|| inner.system_notes.get().cloned());
        notes.filter(|notes| !notes.is_empty()).inspect(|notes| call.add_to_system_prompt(notes));
        if call.protocol == Protocol::ChatCompletions {
            lock(&inner.state).replay.restore(&mut call.body);
        }
        call.wants_own_limit |= inner.needs.guesses_limit;
        call.wants_own_thinking |= inner.needs.guesses_thinking;
        let follows_tools = inner.recorder.edit(|transcript| is_mid_turn(&transcript.steps));
        let number = inner.admit(&call, !tools.is_empty())?;
        let (monitor, request_bytes, begun) = (inner.clone(), call.size(), Instant::now());
        let mut open = OpenCall { monitor, number, tools, follows_tools, request_bytes, begun };
        call.waiting = inner.waiting.clone();
        let (protocol, wasted) = (call.protocol, call.wasted.clone());
        let discarded = call.discarded.clone();
        let answer = inner.model.call(call).await;
        let discarded =
            std::mem::take(&mut *lock(&discarded)).into_iter().flat_map(Step::split_reasoning);
        inner.recorder.edit(|transcript| transcript.steps.extend(discarded));
        lock(&inner.state).usage += inner.model.priced(*lock(&wasted));
        let answer = answer.inspect_err(|error| open.fail(error, true))?;
        // The attempts before this one have been accounted for.
        open.begun = Instant::now();
        let open = Arc::new(open);
        let listener = open.clone();
        Ok(answer.watch(
            protocol,
            move || listener.note_progress(),
            move |reply| open.finish(reply),
        ))
    }
}
