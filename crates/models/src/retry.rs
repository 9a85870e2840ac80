//! Tries a provider again, with one pause that all the trials share.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::time::Instant;
use trapline_core::{ModelError, ModelErrorKind as Kind};

use crate::{Waiting, lock};

const ATTEMPTS: u32 = 5;
const RATE_LIMITED_ATTEMPTS: u32 = 8;
const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(10);
const LONGEST_ASKED_DELAY: Duration = Duration::from_secs(120);
const TOTAL_DELAY: Duration = Duration::from_secs(300);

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
    paused_until: Mutex<Option<Instant>>,
    rate_limits: AtomicU64,
}

impl Retries {
    pub fn rate_limits(&self) -> u64 {
        self.rate_limits.load(Ordering::Relaxed)
    }

    pub async fn run<T, F: Future<Output = Result<T, Failed>>>(
        &self,
        host: &str,
        waiting: &Waiting,
        attempt: impl Fn() -> F,
    ) -> Result<T, ModelError> {
        let (mut attempts, mut waited) = (0, Duration::ZERO);
        loop {
            let pause = *lock(&self.paused_until);
            waiting.until(pause.unwrap_or_else(Instant::now)).await;
            let begun = Instant::now();
            let Failed { error, retry_after, should_retry } = match attempt().await {
                Ok(value) => return Ok(value),
                Err(failed) => failed,
            };
            waiting.lose(begun.elapsed());
            self.rate_limits.fetch_add((error.kind == Kind::RateLimited).into(), Ordering::Relaxed);
            let back_off = (FIRST_DELAY * 2u32.pow(attempts)).min(LONGEST_BACK_OFF);
            let delay = retry_after.unwrap_or(back_off.mul_f64(1.0 - fastrand::f64() / 4.0));
            (attempts, waited) = (attempts + 1, waited.saturating_add(delay));
            let most = match (error.kind, should_retry) {
                (Kind::Blocked | Kind::Account, _) | (_, Some(false)) => return Err(error),
                (Kind::RateLimited, _) => RATE_LIMITED_ATTEMPTS,
                (Kind::Unavailable, _) | (_, Some(true)) => ATTEMPTS,
                _ => return Err(error),
            };
            if attempts >= most || delay > LONGEST_ASKED_DELAY || waited > TOTAL_DELAY {
                return Err(ModelError::new(
                    error.kind,
                    format!("{error} (given up at attempt {attempts})"),
                ));
            }
            tracing::debug!(host, attempts, cause = ?error.kind, wait = ?delay, "retrying model request");
            let end = Instant::now() + delay;
            if error.kind == Kind::RateLimited {
                let mut pause = lock(&self.paused_until);
                *pause = (*pause).max(Some(end));
            }
            waiting.until(end).await;
        }
    }
}
