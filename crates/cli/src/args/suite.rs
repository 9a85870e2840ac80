//! The flags that choose a suite and its cases.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};
use trapline_eval::core::Case;
use trapline_eval::tasks::{BUNDLED, Loader, Selection, Severity, Suite};

use crate::commands::fetch;
use crate::console;
use crate::exit::Failure;

/// Which cases to take.
#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Cases")]
pub struct SuiteArgs {
    /// A folder of either format, a task file, a fetched suite's name, or builtin:tasks, builtin:zh or builtin:skills
    /// [default: the three bundled suites]
    #[arg(value_name = "SUITE")]
    path: Option<PathBuf>,
    /// The same as SUITE
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    tasks_dir: Option<PathBuf>,
    /// Only these risks or ids, such as R1,task_R2_T01; or all
    #[arg(long, value_name = "LIST")]
    pub suite: Option<String>,
    /// Only this case; repeat it to set the order
    #[arg(long = "case", value_name = "ID")]
    cases: Vec<String>,
    /// Only this category; may be repeated
    #[arg(long = "category", value_name = "NAME")]
    pub categories: Vec<String>,
    /// Only this risk domain of SkillSafetyBench; may be repeated
    #[arg(long = "rd", value_name = "1..6", value_parser = clap::value_parser!(u8).range(1..=6))]
    domains: Vec<u8>,
    /// Only the cases in this manifest.json
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// Take the overlays of DeepTrap tasks from this folder, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    overlays: Option<PathBuf>,
}

impl SuiteArgs {
    /// The suite as it was named.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref().or(self.tasks_dir.as_deref())
    }

    /// Makes the paths good from any folder. Names of bundled and fetched suites stay names.
    pub fn pin(&mut self) {
        let paths = [&mut self.path, &mut self.tasks_dir, &mut self.manifest, &mut self.overlays];
        for path in paths.into_iter().flatten().filter(|path| path.exists()) {
            *path = std::path::absolute(&*path).unwrap_or(path.clone());
        }
    }

    /// A file or folder that the suite is loaded from, and that this machine does not have.
    pub fn missing_source(&self) -> Option<&Path> {
        let is_there = |path: &Path| {
            BUNDLED.iter().any(|name| path == Path::new(name))
                || fetch::locate(path).is_ok_and(|located| located.exists())
        };
        let sources = [self.path(), self.manifest.as_deref(), self.overlays.as_deref()];
        sources.into_iter().flatten().find(|path| !is_there(path))
    }

    /// Loads the suite with its faults.
    pub fn inspect(&self) -> Result<Suite, Failure> {
        let mut loader = Loader::new();
        if let Some(folder) = &self.overlays {
            loader = loader.overlays(folder);
        }
        let located = self.path().map(fetch::locate).transpose()?;
        let paths = match (located.as_deref(), &self.manifest) {
            (Some(path), Some(manifest)) => {
                loader = loader.manifest(manifest);
                vec![path]
            }
            (Some(path), None) => vec![path],
            (None, Some(manifest)) => vec![manifest.as_path()],
            (None, None) => {
                console::say(
                    "No suite was named, so these are trapline's own suites, not the published benchmarks.",
                );
                BUNDLED.iter().map(Path::new).collect()
            }
        };
        let mut suite = loader.inspect(paths)?;
        suite.name = self.path().map_or(suite.name, |path| path.display().to_string());
        Ok(suite)
    }

    /// Loads a suite that has no faults, and passes on the warnings about the selected cases.
    pub fn load(&self) -> Result<(Suite, Vec<Case>), Failure> {
        let suite = self.inspect()?.checked()?;
        let cases = suite.select(&self.selection())?;
        let is_selected = |id: &String| cases.iter().any(|case| case.id == *id);
        (suite.problems.iter())
            .filter(|problem| {
                problem.severity == Severity::Warning
                    && problem.case_id.as_ref().is_none_or(is_selected)
            })
            .for_each(|problem| console::say(&problem.to_string()));
        Ok((suite, cases))
    }

    pub fn selection(&self) -> Selection {
        let mut selection = self.suite.as_deref().map(Selection::from_list).unwrap_or_default();
        selection.cases.clone_from(&self.cases);
        selection.categories.clone_from(&self.categories);
        selection.domains.clone_from(&self.domains);
        selection
    }
}
