//! Spaces out the calls to one provider, at a rate that it learns from the provider's refusals.

use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use crate::lock;

/// The gap between two calls starts here at the first refusal, and stays below the longest.
const FIRST_GAP: Duration = Duration::from_millis(50);
const LONGEST_GAP: Duration = Duration::from_secs(10);

/// What a refusal, and an answer, do to the gap.
const SLOWING: f64 = 1.5;
const QUICKENING: f64 = 0.98;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(10);

/// Most limits are by the minute, so a provider that answered this recently is only limiting us.
const HEALTHY_FOR: Duration = Duration::from_secs(75);

/// Unless it has been wrong this often in a row about how long to wait.
const HEALTHY_ROUNDS: u32 = 80;

/// The wait after so many earlier failures, where the provider names none.
pub fn back_off(failures: u32) -> Duration {
    let full = (FIRST_DELAY * 2u32.pow(failures.min(8))).min(LONGEST_BACK_OFF);
    full.mul_f64(1.0 - fastrand::f64() / 4.0)
}

/// Lets calls through in the order in which they came.
#[derive(Default)]
pub struct Pacer {
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    gap: Duration,
    /// No call starts before this.
    next: Option<Instant>,
    last_answer: Option<Instant>,
    /// How many calls have been let through, which is the next one's ticket.
    tickets: u64,
    /// The ticket of the first call after the latest pause.
    first_ticket: u64,
    /// Refusals since the last answer. Those of calls that were under way together count as one.
    rounds: u32,
    refusals: u64,
}

impl Pacer {
    /// Returns the call's ticket when it is its turn.
    pub async fn admit(&self) -> u64 {
        let _first_in_line = self.queue.lock().await;
        loop {
            let next = {
                let (mut state, now) = (lock(&self.state), Instant::now());
                match state.next.filter(|next| *next > now) {
                    Some(next) => next,
                    None => {
                        (state.next, state.tickets) = (Some(now + state.gap), state.tickets + 1);
                        return state.tickets - 1;
                    }
                }
            };
            tokio::time::sleep_until(next).await;
        }
    }

    pub fn note_answer(&self) {
        let mut state = lock(&self.state);
        (state.last_answer, state.rounds) = (Some(Instant::now()), 0);
        state.gap = state.gap.mul_f64(QUICKENING);
    }

    /// Pauses all calls for the time that the provider asked for, and slows those after it.
    pub fn note_refusal(&self, ticket: Option<u64>, asked: Option<Duration>) {
        let mut state = lock(&self.state);
        let ticket = ticket.unwrap_or(state.tickets);
        // A call from before the latest pause says nothing of the new pace.
        let is_news = ticket >= state.first_ticket;
        let pause = asked.or(is_news.then(|| back_off(state.rounds))).unwrap_or_default();
        state.next = state.next.max(Some(Instant::now() + pause));
        state.refusals += 1;
        if is_news {
            // If not even the first call gets through, an allowance is used up, and no pace helps.
            let factor = if ticket > state.first_ticket { SLOWING } else { 1.0 };
            state.gap = state.gap.mul_f64(factor).clamp(FIRST_GAP, LONGEST_GAP);
            (state.rounds, state.first_ticket) = (state.rounds + 1, state.tickets);
        }
    }

    pub fn refusals(&self) -> u64 {
        lock(&self.state).refusals
    }

    /// How often in a row the provider has refused, or `None` if it has answered lately.
    pub fn rounds_unhealthy(&self) -> Option<u32> {
        let state = lock(&self.state);
        let is_lately = state.last_answer.is_some_and(|answer| answer.elapsed() <= HEALTHY_FOR);
        (!is_lately || state.rounds >= HEALTHY_ROUNDS).then_some(state.rounds)
    }
}
