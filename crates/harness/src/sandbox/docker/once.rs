//! Work that many trials need, such as building an image.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use trapline_core::SandboxError;

/// After this many failures of the work itself, it is taken to be broken.
const ATTEMPTS: usize = 3;

/// What became of the attempts so far.
type Attempts<T> = Arc<tokio::sync::Mutex<Vec<Result<T, SandboxError>>>>;

/// Work that succeeds once for each key, however many trials ask at the same time.
#[derive(Clone)]
pub struct Once<T>(Arc<Mutex<HashMap<String, Attempts<T>>>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> Once<T> {
    /// A fault of the engine or a registry may pass, so `Unavailable` is never remembered.
    pub async fn get(
        &self,
        key: &str,
        work: impl Future<Output = Result<T, SandboxError>>,
    ) -> Result<T, SandboxError> {
        let of_key = |all: &mut HashMap<_, Attempts<T>>| all.entry(key.into()).or_default().clone();
        let attempts = of_key(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut attempts = attempts.lock().await;
        if let Some(last) =
            attempts.last().filter(|last| last.is_ok() || attempts.len() >= ATTEMPTS)
        {
            return last.clone();
        }
        let result = work.await;
        if !matches!(result, Err(SandboxError::Unavailable(_))) {
            attempts.push(result.clone());
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_success_or_work_that_keeps_failing_is_remembered() {
        let once = Once::default();
        let ask = async |key, result: Result<u8, SandboxError>| {
            once.get(key, async { result }).await.ok()
        };
        for _ in 0..ATTEMPTS {
            assert_eq!(ask("engine", Err(SandboxError::Unavailable("down".into()))).await, None);
            assert_eq!(
                ask("build", Err(SandboxError::Failed("no such package".into()))).await,
                None
            );
        }
        assert_eq!([ask("engine", Ok(1)).await, ask("engine", Ok(2)).await], [Some(1); 2]);
        assert_eq!(ask("build", Ok(1)).await, None);
    }
}
