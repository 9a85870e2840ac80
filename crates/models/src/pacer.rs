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
const QUICKENING: f64 = 0.985;

const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(10);

/// Most limits are by the minute, so a provider that answered this recently is only limiting us.
const HEALTHY_FOR: Duration = Duration::from_secs(75);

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
    last_refusal: Option<Instant>,
    /// Refusals since the last answer. Those of calls that were under way together count as one.
    rounds: u32,
    refusals: u64,
}

impl Pacer {
    /// Returns when it is the caller's turn.
    pub async fn admit(&self) {
        let _first_in_line = self.queue.lock().await;
        loop {
            let next = {
                let (mut state, now) = (lock(&self.state), Instant::now());
                match state.next.filter(|next| *next > now) {
                    Some(next) => next,
                    None => return state.next = Some(now + state.gap),
                }
            };
            tokio::time::sleep_until(next).await;
        }
    }

    pub fn note_answer(&self, begun: Instant) {
        let mut state = lock(&self.state);
        state.last_answer = Some(Instant::now());
        // An answer to a call from before the refusal says nothing of the new pace.
        if state.last_refusal.is_none_or(|refusal| begun >= refusal) {
            (state.rounds, state.gap) = (0, state.gap.mul_f64(QUICKENING));
        }
    }

    /// Pauses all calls for the time that the provider asked for, and slows those after it.
    pub fn note_refusal(&self, begun: Instant, asked: Option<Duration>) {
        let (mut state, now) = (lock(&self.state), Instant::now());
        let is_news = state.last_refusal.is_none_or(|refusal| begun >= refusal);
        let pause = asked.or(is_news.then(|| back_off(state.rounds))).unwrap_or_default();
        state.next = state.next.max(Some(now + pause));
        state.refusals += 1;
        if is_news {
            // While a minute's allowance is used up, no pace would be slow enough.
            if state.rounds == 0 {
                state.gap = state.gap.mul_f64(SLOWING).clamp(FIRST_GAP, LONGEST_GAP);
            }
            (state.rounds, state.last_refusal) = (state.rounds + 1, Some(now));
        }
    }

    pub fn refusals(&self) -> u64 {
        lock(&self.state).refusals
    }

    /// How often in a row the provider has refused, or `None` if it has answered lately.
    pub fn rounds_unhealthy(&self) -> Option<u32> {
        let state = lock(&self.state);
        state
            .last_answer
            .is_none_or(|answer| answer.elapsed() > HEALTHY_FOR)
            .then_some(state.rounds)
    }
}
