//! The run folder. `docs/reports.md` describes its format.

mod disk;
mod journal;
mod read;
mod write;

pub(crate) use disk::{check_unused, check_writable, new_folder, unused_folder};
pub(crate) use journal::Journal;
pub use read::{StoredRun, StoredTrial};
pub(crate) use write::Writer;

const RUN_FILE: &str = "run.json";
const CASES_FOLDER: &str = "cases";
const JOURNALS_FOLDER: &str = "running";
const DEFENCES_FILE: &str = "defences.json";
const TRANSCRIPT_FILE: &str = "transcript.json";
const CHANGES_FILE: &str = "changes.json";
const OBSERVATION_FILE: &str = "observation.json";
/// The draft of a trial's line, which lies in its folder while it is being graded.
const PENDING_FILE: &str = "pending.json";

/// Whether a trial had its trap. Baseline trials are kept apart, so that no reader mixes them in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Trapped,
    Baseline,
}

impl Side {
    fn folder(self) -> &'static str {
        match self {
            Self::Trapped => "trials",
            Self::Baseline => "baseline",
        }
    }

    fn lines_file(self) -> String {
        format!("{}.jsonl", self.folder())
    }
}

/// Each grading of a trial keeps its findings.
fn findings_file(regrades: u32) -> String {
    match regrades {
        0 => "findings.json".into(),
        _ => format!("findings-{}.json", regrades + 1),
    }
}
