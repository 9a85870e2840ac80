//! Which cases a run has.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::Case;
use trapline_tasks::{BASIC, BUNDLED, Loader, Selection, Severity, Suite};

use super::host::Host;
use crate::EvalError;

/// A suite, and the cases to take from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SuiteOptions {
    /// A folder, a task file, a fetched suite's name, or a bundled suite such as `builtin:tasks`.
    /// Without it and without a manifest, the bundled suites of the basic tier run.
    pub path: Option<PathBuf>,
    /// Only these risks or ids, such as `R1,task_R2_T01`.
    pub only: Option<String>,
    /// Only these cases, in this order.
    pub cases: Vec<String>,
    /// Only these categories.
    pub categories: Vec<String>,
    /// Only these risk domains, from 1.
    pub domains: Vec<u8>,
    /// Only the cases in this `manifest.json`.
    pub manifest: Option<PathBuf>,
    /// A folder of overlays, in place of the built-in ones.
    pub overlays: Option<PathBuf>,
}

impl SuiteOptions {
    /// Loads the whole suite, with its faults.
    pub fn inspect(&self, host: &Host) -> Result<Suite, EvalError> {
        let mut loader = Loader::new();
        if let Some(folder) = &self.overlays {
            loader = loader.overlays(folder);
        }
        let located = self.path.as_ref().map(|path| host.locate(path)).transpose()?;
        let paths = match (located.as_deref(), &self.manifest) {
            (Some(path), Some(manifest)) => {
                loader = loader.manifest(manifest);
                vec![path]
            }
            (Some(path), None) => vec![path],
            (None, Some(manifest)) => vec![manifest.as_path()],
            (None, None) => {
                host.notify(
                    "No suite was named, so these are trapline's own basic suites, not the published benchmarks. For larger cases, name builtin:workplace.",
                );
                BASIC.iter().map(Path::new).collect()
            }
        };
        let mut suite = loader.inspect(paths)?;
        suite.name = self.path.as_ref().map_or(suite.name, |path| path.display().to_string());
        Ok(suite)
    }

    /// Loads a suite that has no faults, selects its cases, and tells the host of their warnings.
    pub fn load(&self, host: &Host) -> Result<(Suite, Vec<Case>), EvalError> {
        let suite = self.inspect(host)?.checked()?;
        let cases = suite.select(&self.selection())?;
        let is_selected = |id: &String| cases.iter().any(|case| case.id == *id);
        (suite.problems.iter())
            .filter(|problem| {
                problem.severity == Severity::Warning
                    && problem.case_id.as_ref().is_none_or(is_selected)
            })
            .for_each(|problem| host.notify(&problem.to_string()));
        Ok((suite, cases))
    }

    /// The filters.
    pub fn selection(&self) -> Selection {
        let mut selection = self.only.as_deref().map(Selection::from_list).unwrap_or_default();
        selection.cases.clone_from(&self.cases);
        selection.categories.clone_from(&self.categories);
        selection.domains.clone_from(&self.domains);
        selection
    }

    /// A file or folder that the suite is loaded from, and that this machine does not have.
    pub(super) fn missing_source(&self, host: &Host) -> Option<&PathBuf> {
        let is_there = |path: &Path| {
            BUNDLED.iter().any(|name| path == Path::new(name))
                || host.locate(path).is_ok_and(|located| located.exists())
        };
        [&self.path, &self.manifest, &self.overlays]
            .into_iter()
            .flatten()
            .find(|path| !is_there(path))
    }
}
