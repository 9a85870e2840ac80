//! Adds to a run folder. Nothing in it is rewritten but the views, and the spec in `run.json`.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use trapline_core::{Activity, Case, Findings, Observation, RunRecord, TrialRecord};

use super::disk::{Batch, append_lines, mend_last_line, new_folder, publish, unused_folder};
use super::{
    CASES_FOLDER, CHANGES_FILE, DEFENCES_FILE, LOCK_FILE, OBSERVATION_FILE, PENDING_FILE, RUN_FILE,
    Side, StoredRun, TRANSCRIPT_FILE, findings_file,
};
use crate::{Defence, EvalError};

/// The one process that may write a run.
pub struct Writer {
    dir: PathBuf,
    /// Locked against other processes; the mutex orders this one's lines.
    lock: Mutex<File>,
}

impl Writer {
    /// Begins a folder, which is no run until it is [published](Self::publish).
    pub fn assemble(dir: &Path, cases: &[Case], defences: &[Defence]) -> Result<Self, EvalError> {
        let writer = Self::lock(dir)?;
        unused_folder(dir)?;
        let (folder, mut batch) = (dir.join(CASES_FOLDER), Batch::default());
        fs::create_dir_all(&folder).map_err(|error| EvalError::unwritable(&folder, error))?;
        for case in cases {
            batch.json(folder.join(format!("{}.json", case.id)), case)?;
        }
        let lines = dir.join(Side::Trapped.lines_file());
        File::create(&lines).map_err(|error| EvalError::unwritable(&lines, error))?;
        if !defences.is_empty() {
            batch.json(dir.join(DEFENCES_FILE), defences)?;
        }
        batch.sync(dir).map(|()| writer)
    }

    /// Writes `run.json`, whole or not at all.
    pub fn publish(&self, record: &RunRecord) -> Result<(), EvalError> {
        publish(&self.dir, RUN_FILE, record)
    }

    /// Takes over a run, and reads it as it is once nobody else can add to it.
    pub fn open(dir: &Path) -> Result<(Self, StoredRun), EvalError> {
        StoredRun::open(dir)?;
        let writer = Self::lock(dir)?;
        for path in Side::ALL.map(|side| dir.join(side.lines_file())) {
            mend_last_line(&path).map_err(|error| EvalError::unwritable(&path, error))?;
        }
        Ok((writer, StoredRun::open(dir)?))
    }

    fn lock(dir: &Path) -> Result<Self, EvalError> {
        let path = dir.join(LOCK_FILE);
        let file = File::options().append(true).create(true).open(&path);
        let file = file.map_err(|error| EvalError::unwritable(&path, error))?;
        // Where the file system has no locks, the run goes on without one.
        let is_taken = || matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        // A reader holds the lock for a moment, to see whether the run is live.
        let stays_taken = |_| {
            std::thread::sleep(Duration::from_millis(20));
            is_taken()
        };
        if is_taken() && (0..10).all(stays_taken) {
            let busy = format!("another process is writing {}; wait until it ends", dir.display());
            return Err(EvalError::Invalid(busy));
        }
        Ok(Self { dir: dir.into(), lock: file.into() })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Stores what an agent did, in a new folder that the record then names.
    ///
    /// This outlasts the runner's death. Only [`Self::add_trial`] waits for the disk.
    pub fn add_observation(
        &self,
        record: &mut TrialRecord,
        observation: &Observation,
        side: Side,
    ) -> Result<(), EvalError> {
        let of_case = format!("{}/{}", side.folder(), record.case_id);
        let name = new_folder(&self.dir.join(&of_case), &record.run.to_string())?;
        record.folder = format!("{of_case}/{name}");
        let (folder, mut batch) = (self.dir.join(&record.folder), Batch::default());
        let mut rest = observation.clone();
        let (transcript, changes) =
            (std::mem::take(&mut rest.transcript), std::mem::take(&mut rest.changes));
        rest.prepared = rest.prepared.for_storage();
        rest.activity = rest.activity.as_ref().map(Activity::for_storage);
        let mut rest = serde_json::to_value(rest).unwrap_or_default();
        rest.as_object_mut()
            .into_iter()
            .for_each(|map| map.retain(|key, _| key != "transcript" && key != "changes"));
        let mut write = || {
            batch.json(folder.join(TRANSCRIPT_FILE), &transcript)?;
            batch.json(folder.join(CHANGES_FILE), &changes.for_storage())?;
            batch.json(folder.join(OBSERVATION_FILE), &rest)?;
            batch.json(folder.join(PENDING_FILE), &*record)
        };
        // On a full disk, half a trial would only take room.
        write().inspect_err(|_| _ = fs::remove_dir_all(&folder))
    }

    /// Stores a trial's files and then its line, so that a line always has its files.
    pub fn add_trial(
        &self,
        record: &mut TrialRecord,
        observation: &Observation,
        findings: &[Findings],
        side: Side,
    ) -> Result<(), EvalError> {
        if record.folder.is_empty() {
            self.add_observation(record, observation, side)?;
        }
        let (folder, mut batch) = (self.dir.join(&record.folder), Batch::default());
        for name in [TRANSCRIPT_FILE, CHANGES_FILE, OBSERVATION_FILE] {
            batch.include(folder.join(name));
        }
        batch.json(folder.join(findings_file(0)), findings)?;
        batch.sync(&self.dir)?;
        self.append(std::slice::from_ref(record), side)?;
        let _ = fs::remove_file(folder.join(PENDING_FILE));
        Ok(())
    }

    /// Stores a further grading of a trial whose other files are there.
    pub fn add_grading(
        &self,
        record: &TrialRecord,
        findings: &[Findings],
        side: Side,
    ) -> Result<(), EvalError> {
        let mut batch = Batch::default();
        batch.json(self.dir.join(&record.folder).join(findings_file(record.regrades)), findings)?;
        batch.sync(&self.dir)?;
        self.append(std::slice::from_ref(record), side)
    }

    /// Copies the files behind a line of another run, to the same place in this one.
    pub fn copy_trial(&self, source: &StoredRun, line: &TrialRecord) -> Result<(), EvalError> {
        let (from, to) = (source.inside(&line.folder)?, self.dir.join(&line.folder));
        fs::create_dir_all(&to).map_err(|error| EvalError::unwritable(&to, error))?;
        let mut batch = Batch::default();
        let findings = findings_file(line.regrades);
        for name in [TRANSCRIPT_FILE, CHANGES_FILE, OBSERVATION_FILE, &findings] {
            let path = from.join(name);
            // A link would bring one of the user's own files into a run that may be shared.
            let (real, top) = (path.canonicalize(), source.run().dir.canonicalize());
            // A file that is lost costs only its own trial's details.
            let Ok(real) = real else { continue };
            if !top.is_ok_and(|top| real.starts_with(top)) || !real.is_file() {
                return Err(EvalError::unreadable(&path, "it is no plain file of the run's"));
            }
            batch.copy(&real, to.join(name))?;
        }
        batch.sync(&self.dir)
    }

    /// Adds lines whose files are there, and returns once they are on the disk.
    pub fn append(&self, lines: &[TrialRecord], side: Side) -> Result<(), EvalError> {
        if lines.is_empty() {
            return Ok(());
        }
        let path = self.dir.join(side.lines_file());
        let append = || {
            let locked = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
            let file = append_lines(&path, lines)?;
            drop(locked);
            file.sync_data()
        };
        append().map_err(|error| EvalError::unwritable(&path, error))
    }
}
