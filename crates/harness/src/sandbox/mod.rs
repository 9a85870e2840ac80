//! The sandboxes, and what they share.

mod collect;
mod process;
mod walk;

use std::collections::BTreeMap;

use trapline_core::SandboxError;

pub(crate) use collect::Collector;
pub use process::ProcessSandboxes;
pub(crate) use walk::Walker;

/// The most processes and threads in one sandbox.
const PROCESS_LIMIT: u32 = 2048;

fn variables<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Runs file work off the async threads.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SandboxError> + Send + 'static,
) -> Result<T, SandboxError> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| SandboxError::Failed(error.to_string()))?
}
