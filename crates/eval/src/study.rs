//! Places a study's folder, joins its shards, and grades it again.

use std::path::{Path, PathBuf};

use crate::merge::check_shards;
use crate::store::{self, StoredStudy};
use crate::{Eval, EvalError};

impl Eval {
    /// Copies the shards of a study into one new study, cell by cell as [`Eval::merge`] does.
    pub fn merge_study<P: AsRef<Path>>(
        &self,
        dirs: impl IntoIterator<Item = P>,
    ) -> Result<StoredStudy, EvalError> {
        let shards = dirs.into_iter().map(StoredStudy::open).collect::<Result<Vec<_>, _>>()?;
        let first = shards.first().ok_or(EvalError::Invalid("there is nothing to merge".into()))?;
        if let Some(other) = shards.iter().find(|other| other.record() != first.record()) {
            return Err(EvalError::Invalid(format!(
                "{} and {} differ in their matrix, so they are not shards of one study",
                first.dir().display(),
                other.dir().display()
            )));
        }
        let of_cell =
            |place: usize| Vec::from_iter(shards.iter().map(|it| it.cells()[place].clone()));
        let mut cells = Vec::from_iter((0..first.cells().len()).map(of_cell));
        // All of them first, so that a refusal leaves nothing behind.
        cells.iter_mut().try_for_each(|shards| check_shards(shards))?;
        let dir = self.new_study_dir()?;
        for (name, shards) in first.record().cells.iter().zip(cells) {
            self.clone().in_cell(name).run_dir(dir.join(name)).join(shards)?;
        }
        StoredStudy::publish(&dir, first.record())?;
        StoredStudy::conclude(&dir)
    }

    /// Grades each cell again as [`Eval::regrade`] does, under one budget. It stops at a failure.
    pub async fn regrade_study(&self, dir: impl AsRef<Path>) -> Result<StoredStudy, EvalError> {
        let dir = dir.as_ref();
        for name in &StoredStudy::open(dir)?.record().cells {
            self.clone().in_cell(name).regrade(dir.join(name)).await?;
        }
        StoredStudy::conclude(dir)
    }

    /// The folder that was asked for, or else a new one.
    pub(crate) fn new_study_dir(&self) -> Result<PathBuf, EvalError> {
        if let Some(dir) = &self.run_dir {
            return store::unused_folder(dir).map(|()| dir.clone());
        }
        let time = store::time_in_name(&format!("{:.0}", jiff::Timestamp::now()));
        Ok(self.output_dir.join(store::new_folder(&self.output_dir, &format!("study-{time}"))?))
    }
}
