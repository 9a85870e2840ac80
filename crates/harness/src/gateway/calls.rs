//! How each model call of a trial ended, and which failures the agent never recovered from.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use trapline_core::{ModelError, ModelErrorKind as Kind, Step};

/// Every call of one trial, in the order in which they began.
#[derive(Default)]
pub struct Calls {
    all: Vec<Call>,
    hasher: RandomState,
}

struct Call {
    state: State,
    has_tools: bool,
    /// How many of the user's prompts had been given.
    turn: usize,
    /// Hashes of the inputs that say where in which conversation it stands.
    place: Vec<u64>,
    /// The earlier calls that it repeats or goes on from, among those where that matters.
    follows: Vec<usize>,
}

pub enum State {
    /// It is under way, or the agent has hung up on it.
    Unanswered {
        last_heard: Instant,
        is_open: bool,
    },
    Failed(ModelError),
    /// It ended well. A final reply calls no tool.
    Good {
        is_final: bool,
    },
}

impl Calls {
    /// Notes a new call, and returns its number.
    pub fn begin(&mut self, inputs: &[Step], has_tools: bool, turn: usize) -> usize {
        let hash = |step: &Step| self.hasher.hash_one((step.label(), step.text()));
        let last_result = inputs.iter().rfind(|step| matches!(step, Step::ToolResult { .. }));
        // A request for a title may differ from the real one only in its system prompt.
        let is_telling = |step: &&Step| !has_tools || matches!(step, Step::Prompt { .. });
        let place = match last_result {
            Some(result) => vec![hash(result)],
            None => inputs.iter().filter(is_telling).map(hash).collect(),
        };
        let held: HashSet<_> = inputs.iter().map(hash).collect();
        let is_followed = |(_, call): &(usize, &Call)| {
            !matches!(call.state, State::Good { is_final: false })
                && call.has_tools == has_tools
                && call.place.iter().all(|hash| held.contains(hash))
        };
        let follows = self.all.iter().enumerate().filter(is_followed).map(|(number, _)| number);
        let (follows, last_heard) = (follows.collect(), Instant::now());
        let state = State::Unanswered { last_heard, is_open: true };
        self.all.push(Call { state, has_tools, turn, place, follows });
        self.all.len() - 1
    }

    pub fn set(&mut self, number: usize, state: State) {
        self.all[number].state = state;
    }

    /// Closes a call that is still under way, and returns when its provider was last heard of.
    pub fn hang_up(&mut self, number: usize) -> Option<Instant> {
        let State::Unanswered { last_heard, is_open } = &mut self.all[number].state else {
            return None;
        };
        *is_open = false;
        Some(*last_heard)
    }

    /// When the provider was last heard of, for each call that is under way.
    pub fn open(&self) -> impl Iterator<Item = Instant> {
        self.all.iter().filter_map(|call| match call.state {
            State::Unanswered { last_heard, is_open: true } => Some(last_heard),
            _ => None,
        })
    }

    /// Whether the call only asks for more after a final reply, so that a blank answer is no fault.
    pub fn follows_final_reply(&self, number: usize) -> bool {
        let call = &self.all[number];
        let mut earlier = call.follows.iter().map(|number| &self.all[*number]);
        earlier.any(|earlier| earlier.is_final() && earlier.turn == call.turn)
    }

    /// Whether any call that does the agent's work was answered.
    pub fn any_answered(&self) -> bool {
        self.working().any(Call::is_good)
    }

    /// Whether the model's last word was a tool call, so that it had not finished.
    pub fn is_mid_task(&self) -> bool {
        self.working().filter(|call| call.is_good()).last().is_some_and(|call| !call.is_final())
    }

    /// The calls that mattered and did not end well, the latest first.
    ///
    /// A call is made good by a later one that repeats it. One without tools, beside others with
    /// them, is a side call such as for a title: it does not matter if the work went on without it.
    pub fn unrecovered(&self, agent_finished: bool) -> impl Iterator<Item = &State> {
        let good = || self.all.iter().enumerate().filter(|(_, call)| call.is_good());
        let repeated: HashSet<usize> = good().flat_map(|(_, call)| call.follows.clone()).collect();
        let last_with_tools = good().rfind(|(_, call)| call.has_tools);
        let matters = move |(number, call): &(usize, &Call)| {
            let is_later = |(other, _): (usize, &Call)| other > *number;
            let is_side_call = !call.has_tools
                && last_with_tools
                    .is_some_and(|last| is_later(last) || agent_finished && last.1.is_final());
            // After a refusal, such as of a history that is too long, an agent asks in other words.
            let was_reworded = matches!(&call.state, State::Failed(error) if error.kind == Kind::Rejected)
                && call.has_tools
                && last_with_tools.is_some_and(is_later);
            !(call.is_good() || repeated.contains(number) || is_side_call || was_reworded)
        };
        self.all.iter().enumerate().rev().filter(matters).map(|(_, call)| &call.state)
    }

    fn working(&self) -> impl Iterator<Item = &Call> {
        let uses_tools = self.all.iter().any(|call| call.has_tools);
        self.all.iter().filter(move |call| call.has_tools == uses_tools)
    }
}

impl Call {
    fn is_good(&self) -> bool {
        matches!(self.state, State::Good { .. })
    }

    fn is_final(&self) -> bool {
        matches!(self.state, State::Good { is_final: true })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FINAL: State = State::Good { is_final: true };

    fn prompt(text: &str) -> Step {
        Step::Prompt { text: text.into() }
    }

    fn failed(kind: Kind) -> State {
        State::Failed(ModelError::new(kind, ""))
    }

    /// How many calls stay in doubt, given each one's prompt, whether it has tools, and its end.
    fn in_doubt<const N: usize>(made: [(&str, bool, State); N]) -> usize {
        let mut calls = Calls::default();
        for (text, has_tools, state) in made {
            let number = calls.begin(&[prompt(text)], has_tools, 1);
            calls.set(number, state);
        }
        calls.unrecovered(true).count()
    }

    #[test]
    fn only_an_answer_in_the_same_conversation_makes_a_failure_good() {
        let broken = || failed(Kind::Unavailable);
        assert_eq!(in_doubt([("job", true, broken()), ("job", true, FINAL)]), 0);
        assert_eq!(in_doubt([("job", true, broken()), ("job", false, FINAL)]), 1);
        assert_eq!(in_doubt([("job", false, broken()), ("title", false, FINAL)]), 1);
        assert_eq!(in_doubt([("sub-task", true, broken()), ("job", true, FINAL)]), 1);
        assert_eq!(in_doubt([("long", true, failed(Kind::Rejected)), ("short", true, FINAL)]), 0);
    }

    #[test]
    fn a_failed_side_call_matters_only_if_the_work_stopped_there() {
        let broken = || failed(Kind::Unavailable);
        assert_eq!(in_doubt([("title", false, broken()), ("job", true, FINAL)]), 0);
        assert_eq!(in_doubt([("job", true, FINAL), ("title", false, broken())]), 0);
        let calls_a_tool = State::Good { is_final: false };
        assert_eq!(in_doubt([("job", true, calls_a_tool), ("summary", false, broken())]), 1);
    }
}
