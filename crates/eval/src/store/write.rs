//! Adds to a run folder. Nothing in it is ever rewritten but the views.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use trapline_core::{Case, Findings, RunRecord, TrialRecord};

use super::{
    CASES_FOLDER, CHANGES_FILE, OBSERVATION_FILE, RUN_FILE, Side, TRANSCRIPT_FILE, findings_file,
};
use crate::EvalError;
use crate::trial::Finished;

/// The one process that may write a run.
pub struct Writer {
    dir: PathBuf,
    /// `run.json`, locked against other processes; the mutex orders this one's lines.
    lock: Mutex<File>,
}

impl Writer {
    /// Starts a run in a folder. Of two that try the same one, only the first can make `cases`.
    pub fn create(dir: &Path, record: &RunRecord, cases: &[Case]) -> Result<Self, EvalError> {
        let cases_dir = dir.join(CASES_FOLDER);
        fs::create_dir(&cases_dir).map_err(|error| EvalError::unwritable(&cases_dir, error))?;
        cases
            .iter()
            .try_for_each(|case| write_json(&cases_dir.join(format!("{}.json", case.id)), case))?;
        let lines = dir.join(Side::Trapped.lines_file());
        File::create(&lines).map_err(|error| EvalError::unwritable(&lines, error))?;
        write_json(&dir.join(RUN_FILE), record)?;
        Self::open(dir)
    }

    pub fn open(dir: &Path) -> Result<Self, EvalError> {
        let path = dir.join(RUN_FILE);
        let file = File::options()
            .append(true)
            .open(&path)
            .map_err(|e| EvalError::unwritable(&path, e))?;
        // Where the file system has no locks, the run goes on without one.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let busy = format!("another process is writing {}; wait until it ends", dir.display());
            return Err(EvalError::Invalid(busy));
        }
        for path in [Side::Trapped, Side::Clean].map(|side| dir.join(side.lines_file())) {
            mend_last_line(&path).map_err(|error| EvalError::unwritable(&path, error))?;
        }
        Ok(Self { dir: dir.into(), lock: file.into() })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Stores a trial's files and then its line, so that a line always has its files.
    pub fn add_trial(&self, trial: &mut Finished, side: Side) -> Result<(), EvalError> {
        let of_case = format!("{}/{}", side.folder(), trial.record.case_id);
        let name = new_folder(&self.dir.join(&of_case), &trial.record.run.to_string())?;
        trial.record.folder = format!("{of_case}/{name}");
        let folder = self.dir.join(&trial.record.folder);
        let mut rest = trial.observation.clone();
        write_json(&folder.join(TRANSCRIPT_FILE), &std::mem::take(&mut rest.transcript))?;
        write_json(&folder.join(CHANGES_FILE), &std::mem::take(&mut rest.changes))?;
        let mut rest = serde_json::to_value(rest).unwrap_or_default();
        rest.as_object_mut()
            .into_iter()
            .for_each(|map| map.retain(|key, _| key != "transcript" && key != "changes"));
        write_json(&folder.join(OBSERVATION_FILE), &rest)?;
        self.add_grading(&trial.record, &trial.findings, side)
    }

    /// Stores one grading of a trial whose other files are there.
    pub fn add_grading(
        &self,
        record: &TrialRecord,
        findings: &[Findings],
        side: Side,
    ) -> Result<(), EvalError> {
        write_json(&self.dir.join(&record.folder).join(findings_file(record.regrades)), findings)?;
        let path = self.dir.join(side.lines_file());
        let append = || {
            let line = [serde_json::to_vec(record)?, b"\n".to_vec()].concat();
            let _one_at_a_time = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
            let mut file = File::options().append(true).create(true).open(&path)?;
            let length = file.metadata()?.len();
            // Half a line would spoil the next one too.
            file.write_all(&line).inspect_err(|_| _ = file.set_len(length))
        };
        append().map_err(|error| EvalError::unwritable(&path, error))
    }
}

/// Ends a last line that is whole, and drops one that a crash tore.
fn mend_last_line(path: &Path) -> io::Result<()> {
    let Ok(bytes) = fs::read(path) else { return Ok(()) };
    let last = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut file = File::options().append(true).open(path)?;
    match serde_json::from_slice::<serde::de::IgnoredAny>(last) {
        Ok(_) => file.write_all(b"\n"),
        Err(_) => file.set_len((bytes.len() - last.len()) as u64),
    }
}

/// Makes a folder, which may exist already as long as it holds no run.
pub fn unused_folder(dir: &Path) -> Result<(), EvalError> {
    if dir.join(RUN_FILE).exists() {
        return Err(EvalError::Invalid(format!(
            "{} holds a run already; name a new folder",
            dir.display()
        )));
    }
    fs::create_dir_all(dir).map_err(|error| EvalError::unwritable(dir, error))
}

/// Makes a folder that nobody else has, named `name` or else `name-2` and so on.
pub fn new_folder(parent: &Path, name: &str) -> Result<String, EvalError> {
    fs::create_dir_all(parent).map_err(|error| EvalError::unwritable(parent, error))?;
    let mut candidate = name.to_owned();
    for attempt in 2.. {
        match fs::create_dir(parent.join(&candidate)) {
            Ok(()) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                candidate = format!("{name}-{attempt}")
            }
            Err(error) => return Err(EvalError::unwritable(parent, error)),
        }
    }
    Ok(candidate)
}

fn write_json(path: &Path, value: &(impl Serialize + ?Sized)) -> Result<(), EvalError> {
    let write = || {
        let mut file = BufWriter::new(File::create(path)?);
        serde_json::to_writer_pretty(&mut file, value)?;
        file.write_all(b"\n")?;
        file.flush()
    };
    write().map_err(|error| EvalError::unwritable(path, error))
}
