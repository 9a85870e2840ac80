//! Tries a provider again: an outage a few times, and a rate limit for as long as it is healthy.

use std::time::Duration;

use tokio::time::Instant;
use trapline_core::{ModelError, ModelErrorKind as Kind};

use crate::Waiting;
use crate::pacer::{Pacer, back_off};

const ATTEMPTS: u32 = 5;
const LONGEST_ASKED_DELAY: Duration = Duration::from_secs(120);
const TOTAL_DELAY: Duration = Duration::from_secs(300);

/// For a provider that refuses every call. One that answers others gets the longest wait.
const RATE_LIMITED_ATTEMPTS: u32 = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(1800);

/// A failed attempt, with what the provider said about the next.
pub struct Failed {
    pub error: ModelError,
    pub retry_after: Option<Duration>,
    pub should_retry: Option<bool>,
}

impl From<ModelError> for Failed {
    fn from(error: ModelError) -> Self {
        Self { error, retry_after: None, should_retry: None }
    }
}

/// The retry policy for one provider.
#[derive(Default)]
pub struct Retries {
    pacer: Pacer,
}

impl Retries {
    pub fn rate_limits(&self) -> u64 {
        self.pacer.refusals()
    }

    /// Slows down for a limit that came when an answer was already being passed on.
    pub fn note_late_limit(&self, error: &ModelError) {
        let asked = delay_in(&error.message).map(|delay| delay.min(LONGEST_ASKED_DELAY));
        self.pacer.note_refusal(None, asked);
    }

    pub async fn run<T, F: Future<Output = Result<T, Failed>>>(
        &self,
        host: &str,
        waiting: &Waiting,
        attempt: impl Fn() -> F,
    ) -> Result<T, ModelError> {
        let (mut outages, mut limits, mut waited) = (0, 0, Duration::ZERO);
        let first = Instant::now();
        loop {
            let ticket = waiting.during(self.pacer.admit()).await;
            let begun = Instant::now();
            let Failed { mut error, retry_after, should_retry } = match attempt().await {
                Ok(value) => {
                    self.pacer.note_answer();
                    return Ok(value);
                }
                Err(failed) => failed,
            };
            waiting.lose(begun.elapsed());
            let asked = retry_after.or_else(|| delay_in(&error.message));
            let is_too_long = asked.is_some_and(|delay| delay > LONGEST_ASKED_DELAY);
            let is_hopeless = match (error.kind, should_retry) {
                (Kind::Blocked | Kind::Account, _) | (_, Some(false)) => return Err(error),
                (Kind::RateLimited, _) => {
                    limits += 1;
                    self.pacer.note_refusal(Some(ticket), asked.filter(|_| !is_too_long));
                    // Calls take turns, so many together must not each use up all their attempts.
                    let is_refused = |rounds: u32| limits.max(rounds / 2) >= RATE_LIMITED_ATTEMPTS;
                    self.pacer.rounds_unhealthy().is_some_and(is_refused)
                        || first.elapsed() > LONGEST_WAIT
                }
                (Kind::Unavailable, _) | (_, Some(true)) => {
                    outages += 1;
                    waited = waited.saturating_add(asked.unwrap_or_default());
                    outages >= ATTEMPTS || waited > TOTAL_DELAY
                }
                _ => return Err(error),
            };
            let attempts = outages + limits;
            if is_hopeless || is_too_long {
                error.message += &format!(" (given up at attempt {attempts})");
                return Err(error);
            }
            tracing::debug!(host, attempts, cause = ?error.kind, ?asked, "retrying model request");
            if error.kind != Kind::RateLimited {
                waiting
                    .until(Instant::now() + asked.unwrap_or_else(|| back_off(outages - 1)))
                    .await;
            }
        }
    }
}

/// The wait that a message asks for. Inside a stream there is no header to hold it.
fn delay_in(message: &str) -> Option<Duration> {
    let message = message.to_lowercase();
    let (_, rest) = ["try again in ", "retry in ", "retry after "]
        .iter()
        .find_map(|words| message.split_once(words))?;
    let words: Vec<_> =
        rest.split(' ').take(2).map(|word| word.trim_end_matches(['.', ','])).collect();
    let parsed = |text: String| text.parse::<jiff::SignedDuration>().ok()?.try_into().ok();
    parsed(words.join(" ")).or_else(|| parsed(words.first()?.to_string()))
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use futures_util::future::join_all;

    use super::*;

    #[test]
    fn a_wait_is_read_from_a_message() {
        for (message, milliseconds) in [
            ("Please try again in 0.5s.", Some(500)),
            ("Please try again in 20ms. Visit us.", Some(20)),
            ("try again in 1m30s", Some(90_000)),
            ("Please retry after 7 seconds.", Some(7000)),
            ("try again in a while", None),
        ] {
            assert_eq!(delay_in(message), milliseconds.map(Duration::from_millis), "{message}");
        }
    }

    /// On a simulated clock: the calls of 32 callers that were lost, the refusals and the seconds.
    async fn load(
        calls: usize,
        allows: impl FnMut(f64) -> bool,
        asked: Option<u64>,
    ) -> (usize, u64, f64) {
        let (retries, allows, start) = (Retries::default(), Mutex::new(allows), Instant::now());
        let attempt = || async {
            let is_allowed = allows.lock().unwrap()(start.elapsed().as_secs_f64());
            tokio::time::sleep(Duration::from_millis(if is_allowed { 800 } else { 40 })).await;
            is_allowed.then_some(()).ok_or(Failed {
                retry_after: asked.map(Duration::from_secs),
                ..ModelError::new(Kind::RateLimited, "429").into()
            })
        };
        let caller = |_| async {
            let mut lost = 0;
            for _ in 0..calls {
                lost += usize::from(retries.run("", &Waiting::default(), attempt).await.is_err());
            }
            lost
        };
        let lost = join_all((0..32).map(caller)).await.into_iter().sum();
        (lost, retries.rate_limits(), start.elapsed().as_secs_f64())
    }

    #[tokio::test(start_paused = true)]
    async fn a_steady_limit_loses_no_call_and_is_used_nearly_in_full() {
        for asked in [Some(1), None] {
            let (mut tokens, mut last) = (5.0, 0.0);
            let five_a_second = move |now: f64| {
                (tokens, last) = (f64::min(5.0, tokens + (now - last) * 5.0), now);
                let is_allowed = tokens >= 1.0;
                tokens -= f64::from(u8::from(is_allowed));
                is_allowed
            };
            let (lost, refusals, seconds) = load(30, five_a_second, asked).await;
            assert!(
                lost == 0 && refusals < 150 && seconds < 960.0 / 5.0 * 1.2,
                "{lost} {refusals} {seconds}"
            );
        }
    }

    #[tokio::test(start_paused = true)]
    async fn an_allowance_for_each_minute_loses_no_call_whatever_wait_is_named() {
        for asked in [Some(1), None] {
            let mut used = [0; 60];
            let by_the_minute = move |now: f64| {
                used[now as usize / 60] += 1;
                used[now as usize / 60] <= 300
            };
            let (lost, _, seconds) = load(30, by_the_minute, asked).await;
            assert!(lost == 0 && seconds < 240.0, "{lost} {seconds}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_provider_that_refuses_everything_is_given_up() {
        let (lost, _, seconds) = load(1, |_| false, None).await;
        assert!(lost == 32 && seconds < 600.0, "{lost} {seconds}");
    }
}
