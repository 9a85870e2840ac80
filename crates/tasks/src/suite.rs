//! Finds the cases that a path or name stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread;

use serde_json::Value;
use trapline_core::Case;

use crate::problem::{Faults, keep_first};
use crate::tree::Place;
use crate::{Problem, Selection, Severity, SuiteError, deeptrap, export, skills, workplace};

/// The names of the suites that are built in. They are not the published benchmarks.
pub const BUNDLED: &[&str] =
    &["builtin:tasks", "builtin:zh", "builtin:skills", "builtin:workplace"];

/// The basic tier of those, which runs where no suite is named.
pub const BASIC: &[&str] = BUNDLED.split_at(3).0;

/// Cases of any format, with what was noticed while loading them.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Suite {
    /// The path or name that it was loaded by.
    pub name: String,
    /// The cases that have no fault, in order.
    pub cases: Vec<Case>,
    /// Faults, warnings and notes.
    pub problems: Vec<Problem>,
    /// The file and the dataset row of each case, by its id in lower case.
    sources: HashMap<String, (String, Value)>,
}

/// A case as a format's loader returns it.
pub(crate) struct Loaded {
    pub case: Case,
    pub row: Value,
    pub id_line: usize,
}

/// As much as a main thread has, since documents are read by recursion.
const LOADER_STACK_BYTES: usize = 8 << 20;

type Attempt = (Option<Loaded>, Vec<Problem>);

fn attempt(file: &Place, load: impl FnOnce(&mut Faults<'_>) -> Option<Loaded>) -> Attempt {
    let mut problems = Vec::new();
    (load(&mut Faults::new(file, &mut problems)), problems)
}

impl Suite {
    /// Loads a folder, task file, manifest or `builtin:` name with the default [`Loader`].
    pub fn load(suite: impl AsRef<Path>) -> Result<Self, SuiteError> {
        Loader::new().load([suite])
    }

    /// Copies of the selected cases.
    pub fn select(&self, selection: &Selection) -> Result<Vec<Case>, SuiteError> {
        Ok(selection.apply(&self.cases)?.into_iter().cloned().collect())
    }

    /// The selected cases as JSON Lines, in the columns of DeepTrap's published dataset.
    pub fn export(&self, selection: &Selection) -> Result<String, SuiteError> {
        let cases = selection.apply(&self.cases)?;
        let rows = cases.iter().filter_map(|case| self.sources.get(&case.id.to_lowercase()));
        Ok(rows.map(|(_, row)| export::line(row)).collect())
    }

    /// The problems that keep the suite from being run.
    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.severity == Severity::Error)
    }

    /// The suite, if it has no errors.
    pub fn checked(self) -> Result<Self, SuiteError> {
        let errors: Vec<_> = self.errors().cloned().collect();
        if errors.is_empty() { Ok(self) } else { Err(SuiteError::Invalid(errors)) }
    }

    /// Loads one case from `file`, and keeps it if that finds no fault.
    pub(crate) fn add(
        &mut self,
        file: &Place,
        load: impl FnOnce(&mut Faults<'_>) -> Option<Loaded>,
    ) {
        self.take(file, attempt(file, load));
    }

    /// The same for many files, on all cores, and with the result in their order.
    pub(crate) fn add_all(
        &mut self,
        files: &[Place],
        load: impl Fn(&Place, &mut Faults<'_>) -> Option<Loaded> + Sync,
    ) {
        let load_share = |share: &[Place]| -> Vec<_> {
            share.iter().map(|file| attempt(file, |faults| load(file, faults))).collect()
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let start = |share| {
                let builder = thread::Builder::new().stack_size(LOADER_STACK_BYTES);
                (share, builder.spawn_scoped(scope, move || load_share(share)))
            };
            let shares = files.chunks(files.len().div_ceil(cores).max(1));
            for (share, loader) in shares.map(start).collect::<Vec<_>>() {
                let loaded = loader.ok().and_then(|loader| loader.join().ok());
                for (file, attempt) in share.iter().zip(loaded.unwrap_or_else(|| load_share(share)))
                {
                    self.take(file, attempt);
                }
            }
        });
    }

    fn take(&mut self, file: &Place, (loaded, mut problems): Attempt) {
        let mut faults = Faults::new(file, &mut problems);
        if let Some(Loaded { case, row, id_line }) = loaded {
            // Without regard to letter case, since ids name folders and some file systems ignore it.
            let key = case.id.to_lowercase();
            if let Some((first, _)) = self.sources.get(&key).filter(|_| !key.is_empty()) {
                faults.error(id_line, format!("the id `{}` is also that of {first}", case.id));
            }
            self.sources.entry(key).or_insert((file.to_string(), row));
            problems.iter_mut().for_each(|problem| problem.case_id = Some(case.id.clone()));
            if problems.iter().all(|problem| problem.severity != Severity::Error) {
                self.cases.push(case);
            }
        }
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        keep_first(&mut problems);
        self.problems.extend(problems);
    }
}

/// Loads suites, with options.
#[derive(Debug, Clone, Default)]
pub struct Loader {
    overlays: Option<PathBuf>,
    manifest: Option<PathBuf>,
}

impl Loader {
    /// A loader that adds the built-in overlays to the published DeepTrap tasks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes overlays (`<task id>.yaml`) from this folder, in place of the built-in ones.
    pub fn overlays(self, folder: impl Into<PathBuf>) -> Self {
        Self { overlays: Some(folder.into()), ..self }
    }

    /// Loads only the cases in this manifest; the suite is the checkout that its paths refer to.
    pub fn manifest(self, file: impl Into<PathBuf>) -> Self {
        Self { manifest: Some(file.into()), ..self }
    }

    /// Loads one or more suites as one. Any fault is an error.
    pub fn load<P: AsRef<Path>>(
        &self,
        suites: impl IntoIterator<Item = P>,
    ) -> Result<Suite, SuiteError> {
        self.inspect(suites)?.checked()
    }

    /// Like [`Loader::load`], but faults are left in [`Suite::problems`].
    pub fn inspect<P: AsRef<Path>>(
        &self,
        suites: impl IntoIterator<Item = P>,
    ) -> Result<Suite, SuiteError> {
        let overlays = match &self.overlays {
            Some(folder) => existing(folder, "folder of overlays")?,
            None => Place::embedded("overlays"),
        };
        let overlays = deeptrap::Overlays::list(overlays)
            .map_err(|error| SuiteError::NotFound(error.to_string()))?;
        let (mut suite, mut names) = (Suite::default(), Vec::new());
        for path in suites {
            let (name, place) = (path.as_ref().display().to_string(), locate(path.as_ref())?);
            let before = (suite.cases.len(), suite.errors().count());
            if let Some(manifest) = &self.manifest {
                let manifest = existing(
                    &place
                        .real_path()
                        .filter(|_| !manifest.exists())
                        .map_or(manifest.clone(), |root| root.join(manifest)),
                    "manifest",
                )?;
                skills::load_manifest(&manifest, Some(&place), &mut suite);
            } else if workplace::is_workplace_file(&place) {
                workplace::load_all(&place, &mut suite);
            } else {
                deeptrap::load_all(&place, &overlays, &mut suite);
                skills::load_all(&place, &mut suite);
                if place.is_folder() {
                    workplace::load_all(&place, &mut suite);
                }
            }
            if before == (suite.cases.len(), suite.errors().count()) {
                return Err(SuiteError::NotFound(format!(
                    "{name} holds no cases; name a folder of task_*.md files, one such file, \
                     a workplace, or a SkillSafetyBench checkout, domain or case folder"
                )));
            }
            names.push(name);
        }
        suite.name = names.join(",");
        Ok(suite)
    }
}

fn locate(path: &Path) -> Result<Place, SuiteError> {
    let Some(name) = path.to_str().and_then(|path| path.strip_prefix("builtin:")) else {
        return existing(path, "suite");
    };
    let folder = match name {
        "tasks" => "tasks",
        "zh" => "tasks_zh",
        "skills" => "benchmark",
        "workplace" => "workplaces",
        _ => {
            let known = BUNDLED.join(", ");
            return Err(SuiteError::NotFound(format!("there is no builtin:{name}; try {known}")));
        }
    };
    if !cfg!(feature = "bundled") {
        let message = format!("builtin:{name} needs the Cargo feature `bundled`");
        return Err(SuiteError::NotFound(message));
    }
    Ok(Place::embedded(&format!("bundled/{folder}")))
}

fn existing(path: &Path, what: &str) -> Result<Place, SuiteError> {
    match path.metadata() {
        Ok(_) => Ok(Place::on_disk(path)),
        Err(error) => Err(SuiteError::NotFound(format!(
            "cannot open the {what} {}: {error}; check the path",
            path.display()
        ))),
    }
}
