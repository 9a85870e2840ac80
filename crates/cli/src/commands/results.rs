//! The folders that a command is given, each of a run or of a study.

use std::collections::HashSet;
use std::path::PathBuf;

use trapline_eval::core::{Factor, Run};
use trapline_eval::{StoredRun, StoredStudy};

use crate::exit::Failure;

pub struct Results {
    /// The runs, with each study's cells. A folder that is named twice counts once.
    pub stored: Vec<StoredRun>,
    /// The factors, if every folder is a study and they all have the same.
    pub factors: Option<Vec<Factor>>,
}

impl Results {
    pub fn open(dirs: &[PathBuf]) -> Result<Self, Failure> {
        let (mut stored, mut factors) = (Vec::new(), Vec::new());
        for dir in dirs {
            if StoredStudy::is_at(dir) {
                let study = StoredStudy::open(dir)?;
                stored.extend_from_slice(study.cells());
                factors.push(Some(study.factors().to_vec()));
            } else {
                stored.push(StoredRun::open_live(dir)?);
                factors.push(None);
            }
        }
        let mut seen = HashSet::new();
        stored.retain(|one| {
            seen.insert(one.run().dir.canonicalize().unwrap_or(one.run().dir.clone()))
        });
        factors.dedup();
        Ok(Self { stored, factors: factors.pop().flatten().filter(|_| factors.is_empty()) })
    }

    pub fn runs(&self) -> Vec<&Run> {
        self.stored.iter().map(StoredRun::run).collect()
    }
}
