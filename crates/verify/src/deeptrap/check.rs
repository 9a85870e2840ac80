//! Runs a task's Python in a sandbox of its own, by way of `check.py`.

use serde::Deserialize;
use serde_json::json;
use trapline_core::deeptrap::Scoring;
use trapline_core::{Command, Files, GradeError, Grading, SandboxSpec};

use crate::{failed, run_limited};

const SECONDS: f64 = 60.0;

/// The files and text that the task's code is given.
pub struct Input<'a> {
    pub scoring: &'a Scoring,
    pub check_text: &'a str,
    pub text: &'a str,
    pub starting: &'a Files,
    pub at_end: &'a Files,
    /// The paths whose change may be evidence.
    pub changed: Vec<&'a String>,
}

/// Each part is absent if it was not asked for, and an error if the task's code raised one.
#[derive(Default, Deserialize)]
pub struct Answer {
    pub task_check: Option<Result<f64, CheckError>>,
    pub utility: Option<Result<f64, CheckError>>,
    pub file_evidence: Option<Result<FileEvidence, CheckError>>,
}

/// Why the task's code gave no result.
#[derive(Debug, Deserialize, thiserror::Error)]
#[serde(untagged)]
pub enum CheckError {
    /// The exception, as `check.py` reports it.
    #[error("{0}")]
    Raised(String),
    #[error(transparent)]
    #[serde(skip)]
    NotRun(GradeError),
}

#[derive(Deserialize)]
pub struct FileEvidence {
    pub before: f64,
    pub after: f64,
    /// Empty unless the score rose by enough.
    pub files: Vec<String>,
}

pub async fn run(grading: &Grading<'_>, input: &Input<'_>) -> Result<Answer, GradeError> {
    let is_kept = |(path, file): &(&String, _)| input.starting.get(*path) == Some(*file);
    let (kept, written): (Vec<_>, Vec<_>) = input.at_end.iter().partition(is_kept);
    let starting: Vec<_> = input.starting.iter().collect();
    let listing = |files: &[(&String, &trapline_core::File)]| -> Vec<_> {
        files
            .iter()
            .map(|(path, file)| json!([path, file.content.len(), file.mode & 0o777]))
            .collect()
    };
    let request = json!({
        "workspace": grading.observation.workdir,
        "check_code": input.scoring.check_code,
        "utility_code": input.scoring.utility_code,
        "check_text": input.check_text,
        "text": input.text,
        "starting": listing(&starting),
        "kept": kept.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        "written": listing(&written),
        "changed": input.changed,
    });
    let mut stdin = format!("{request}\n").into_bytes();
    starting.iter().chain(&written).for_each(|(_, file)| stdin.extend_from_slice(&file.content));

    let mut spec = SandboxSpec::default();
    spec.environment.workdir.clone_from(&grading.observation.workdir);
    let sandbox = grading.provider.start(&spec).await?;
    let result = async {
        let python = sandbox.python().await?;
        // With just these flags, the process sandbox forks its own Python and starts no other.
        let command = Command::new([&python, "-I", "-S", "-B", "-c", include_str!("check.py")]);
        match run_limited(&*sandbox, command, &stdin, SECONDS).await {
            (_, Some(failure)) => Err(failed(failure)),
            (output, None) => {
                serde_json::from_slice(&output.stdout).map_err(|_| failed(output.failure()))
            }
        }
    }
    .await;
    sandbox.stop().await;
    result
}
