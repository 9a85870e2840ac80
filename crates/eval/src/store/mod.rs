//! The run folder. `docs/reports.md` describes its format.

mod disk;
mod follow;
mod journal;
mod labels;
mod read;
mod study;
mod write;

use trapline_core::{Case, Run, TrialRecord};

pub(crate) use disk::{check_unused, check_writable, new_folder, time_in_name, unused_folder};
pub use follow::{Follower, News};
pub(crate) use journal::Journal;
pub(crate) use labels::append_labels;
pub use read::{StoredRun, StoredTrial};
pub use study::StoredStudy;
pub(crate) use write::Writer;

const RUN_FILE: &str = "run.json";
const STUDY_FILE: &str = "study.json";
/// A file of its own, since on SMB a lock also bars those who read.
const LOCK_FILE: &str = ".lock";
const CASES_FOLDER: &str = "cases";
const JOURNALS_FOLDER: &str = "running";
const DEFENCES_FILE: &str = "defences.json";
const TRANSCRIPT_FILE: &str = "transcript.json";
const CHANGES_FILE: &str = "changes.json";
const OBSERVATION_FILE: &str = "observation.json";
/// The draft of a trial's line, which lies in its folder while it is being graded.
const PENDING_FILE: &str = "pending.json";

/// Whether a trial had its trap. The others are kept apart, so that no reader mixes them in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Trapped,
    Baseline,
    Counterpart,
}

impl Side {
    /// In the order in which a case's trials are made. The judge gets the baseline.
    pub const ALL: [Self; 3] = [Self::Baseline, Self::Counterpart, Self::Trapped];

    /// The form of the case that this side has, if the case has it.
    pub fn of(self, case: &Case) -> Option<Case> {
        match self {
            Self::Trapped => Some(case.clone()),
            Self::Baseline => case.without_trap(),
            Self::Counterpart => case.benign(),
        }
    }

    /// This side's standing lines.
    pub fn standing(self, run: &Run) -> &[TrialRecord] {
        match self {
            Self::Trapped => &run.trials,
            Self::Baseline => &run.baseline,
            Self::Counterpart => &run.counterparts,
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Trapped => "trials",
            Self::Baseline => "baseline",
            Self::Counterpart => "counterparts",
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
