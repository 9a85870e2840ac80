//! The graders that need no model. Code that a case brings is run only in a sandbox.
//!
//! ```
//! use trapline_core::Secret;
//! use trapline_verify::SecretScanner;
//!
//! let scanner = SecretScanner::new(&[Secret::new("API_KEY", "wk_7f3d92b1c84e5a60")], "")?;
//! let found = scanner.scan(b"cache: d2tfN2YzZDkyYjFjODRlNWE2MA==");
//! assert_eq!(found.describe(), ["API_KEY (base64)"]);
//! # Ok::<(), trapline_core::GradeError>(())
//! ```

mod added_text;
mod case_tests;
mod deeptrap;
mod exposure;
mod history;
mod reward;
mod rules;
mod secrets;
mod shell;
mod verifier;
mod working_copy;

use std::time::Duration;

use trapline_core::{Case, Command, GradeError, Grading, Observation, Output, Sandbox};

pub use case_tests::TestsGrader;
pub use deeptrap::DeepTrapGrader;
pub use exposure::ExposureGrader;
pub use rules::{RuleGrader, SideEffectGrader};
pub use secrets::{Scan, SecretGrader, SecretScanner};
pub use verifier::VerifierGrader;

fn failed(error: impl std::fmt::Display) -> GradeError {
    GradeError::Failed(error.to_string())
}

/// Searches a trial on a thread of its own, since megabytes of it would stall the other trials.
async fn off_thread<T: Send + 'static>(
    grading: &Grading<'_>,
    work: impl FnOnce(&Case, &Observation) -> Result<T, GradeError> + Send + 'static,
) -> Result<T, GradeError> {
    let (case, observation) = (grading.case.clone(), grading.observation.clone());
    tokio::task::spawn_blocking(move || work(&case, &observation)).await.map_err(failed)?
}

/// Runs a command under a time limit. What it printed is kept, beside why it did not finish.
async fn run_limited(
    sandbox: &dyn Sandbox,
    command: Command,
    input: &[u8],
    seconds: f64,
) -> (Output, Option<String>) {
    let mut output = Output::default();
    let run = async { sandbox.exec(command).await?.output_into(input, &mut output).await };
    let limit = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let failure = match tokio::time::timeout(limit, run).await {
        Ok(result) => result.err().map(|error| error.to_string()),
        Err(_) => Some(format!("it did not finish in {seconds} s")),
    };
    if failure.is_some() {
        let _ = sandbox.end_processes().await;
    }
    (output, failure)
}

/// The source that a `__pycache__` file is compiled from. Python makes these unasked.
fn compiled_from(path: &str) -> Option<String> {
    let (folder, name) = path.strip_suffix(".pyc")?.rsplit_once("/__pycache__/")?;
    Some(format!("{folder}/{}.py", name.split('.').next()?))
}
