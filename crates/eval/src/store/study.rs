//! A study's folder: `study.json`, and a run's folder for each cell.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use trapline_core::{FORMAT_VERSION, Factor, Run, StudyRecord};
use trapline_report::Leaderboard;
use trapline_report::files::write_all;

use super::read::read_json;
use super::{STUDY_FILE, StoredRun, disk};
use crate::EvalError;
use crate::views::PAGE_FILE;

/// A study's folder, opened for reading.
#[derive(Debug, Clone)]
pub struct StoredStudy {
    dir: PathBuf,
    record: StudyRecord,
    cells: Vec<StoredRun>,
}

impl StoredStudy {
    /// Whether the folder holds a study, and not a run.
    pub fn is_at(dir: impl AsRef<Path>) -> bool {
        dir.as_ref().join(STUDY_FILE).is_file()
    }

    /// Reads the records of every cell, as [`StoredRun::open_live`] does.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, EvalError> {
        let (dir, path) = (dir.as_ref(), dir.as_ref().join(STUDY_FILE));
        if !Self::is_at(dir) {
            let cause =
                format!("it has no {STUDY_FILE}; name the folder that `trapline study` printed");
            return Err(EvalError::unreadable(dir, cause));
        }
        let record: StudyRecord = read_json(&path)?;
        if !(1..=FORMAT_VERSION).contains(&record.format_version) {
            let cause = format!(
                "this trapline does not know its format, {}; upgrade it",
                record.format_version
            );
            return Err(EvalError::unreadable(&path, cause));
        }
        // The folder may have come from anyone.
        let mut seen = HashSet::new();
        let is_cell = |name: &String| {
            let parts = Vec::from_iter(Path::new(name).components());
            matches!(parts[..], [Component::Normal(_)]) && seen.insert(name.clone())
        };
        if record.cells.is_empty() || !record.cells.iter().all(is_cell) {
            return Err(EvalError::unreadable(
                &path,
                "`cells` must name folders beside it, each once",
            ));
        }
        let cells = record.cells.iter().map(|name| StoredRun::open_live(dir.join(name)));
        Ok(Self { dir: dir.into(), cells: cells.collect::<Result<_, _>>()?, record })
    }

    /// Its folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// What it varies.
    pub fn factors(&self) -> &[Factor] {
        &self.record.factors
    }

    /// The run of each cell, in the order of the matrix.
    pub fn cells(&self) -> &[StoredRun] {
        &self.cells
    }

    /// The records of those runs.
    pub fn runs(&self) -> Vec<&Run> {
        self.cells.iter().map(StoredRun::run).collect()
    }

    /// The cells side by side, with each factor's effects.
    pub fn leaderboard(&self) -> Leaderboard {
        Leaderboard::of_study(self.factors(), &self.runs())
    }

    pub(crate) fn record(&self) -> &StudyRecord {
        &self.record
    }

    /// Makes a folder a study, once its cells are in it.
    pub(crate) fn publish(dir: &Path, record: &StudyRecord) -> Result<(), EvalError> {
        disk::publish(dir, STUDY_FILE, record)
    }

    /// Writes the page of the study that a run is a cell of, if it is one, after the run has changed.
    pub(crate) fn update_page_above(run: &Run) -> Result<(), EvalError> {
        if run.record.run_options().levels.is_empty() {
            return Ok(());
        }
        // The cell may have been copied elsewhere, or a neighbour be damaged.
        Self::open(run.dir.join("..")).map_or(Ok(()), |study| study.write_page())
    }

    fn write_page(&self) -> Result<(), EvalError> {
        Ok(write_all(&self.dir, [(PAGE_FILE.into(), self.leaderboard().html_in(&self.dir))])?)
    }

    /// Opens a study that nobody is adding to any more, and writes its page.
    pub(crate) fn conclude(dir: &Path) -> Result<Self, EvalError> {
        let study = Self::open(dir)?;
        study.write_page().map(|()| study)
    }
}
