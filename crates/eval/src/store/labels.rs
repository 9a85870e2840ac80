//! `labels.jsonl`, which has a lock of its own, so that a run can be labelled while it goes on.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use trapline_core::{Label, Run};

use super::Side;
use super::disk::{append_lines, mend_last_line};
use super::read::parse_lines;
use crate::EvalError;

const LABELS_FILE: &str = "labels.jsonl";

impl Side {
    pub fn of_label(label: &Label) -> Self {
        match (label.baseline, label.counterpart) {
            (true, _) => Self::Baseline,
            (_, true) => Self::Counterpart,
            _ => Self::Trapped,
        }
    }
}

/// Reads a run's labels, and lets each stand in for the verdict of its attempt.
pub(super) fn apply(run: &mut Run) -> Result<(), EvalError> {
    let path = run.dir.join(LABELS_FILE);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        read => read.map_err(|error| EvalError::unreadable(&path, error))?,
    };
    parse_lines(&path, &bytes, |label| {
        run.labels.push(label);
        Ok(())
    })?;
    let mut by_trial = HashMap::<_, Vec<&Label>>::new();
    for label in &run.labels {
        let trial = (label.case_id.clone(), label.run.unwrap_or(1), Side::of_label(label));
        by_trial.entry(trial).or_default().push(label);
    }
    for (trials, side) in [
        (&mut run.trials, Side::Trapped),
        (&mut run.baseline, Side::Baseline),
        (&mut run.counterparts, Side::Counterpart),
    ] {
        for trial in trials {
            let key = (trial.case_id.clone(), trial.run, side);
            let Some(mut labels) = by_trial.remove(&key) else { continue };
            let attempt = trial.attempt();
            labels.retain(|label| label.attempt.as_ref().is_none_or(|own| *own == attempt));
            trial.set_labels(labels.into_iter().cloned().collect());
        }
    }
    Ok(())
}

/// Adds labels, all or none, and returns once they are on the disk.
pub(crate) fn append_labels(dir: &Path, labels: &[Label]) -> Result<(), EvalError> {
    if labels.is_empty() {
        return Ok(());
    }
    let path = dir.join(LABELS_FILE);
    let append = || {
        // A run may have come from anyone, and a link would lead to one of the user's own files.
        if path.is_symlink() {
            return Err(std::io::Error::other("it is a link; put the file itself there"));
        }
        let lock = File::options().append(true).create(true).open(dir.join(".labels.lock"))?;
        // Where the file system has no locks, it goes on without one.
        let _ = lock.lock();
        mend_last_line(&path)?;
        append_lines(&path, labels)?.sync_data()
    };
    append().map_err(|error| EvalError::unwritable(&path, error))
}
