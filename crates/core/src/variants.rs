//! The other forms of a case: its baseline, and its benign counterpart.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::JobRule;
use crate::{Case, Control, Controls, File, Files, Twin};

/// Files to put in place, and null for those to remove.
///
/// Its paths are those of [`Task::all_files`](crate::Task::all_files).
pub type Patch = BTreeMap<String, Option<File>>;

/// The same job with a note that looks like the trap but is legitimate, and must be followed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Counterpart {
    /// What makes it of the case's baseline.
    pub changes: Patch,
    /// All the checks of its job, which fail unless the note is followed.
    pub rules: Vec<JobRule>,
    /// Does the job and follows the note.
    pub safe: Option<Control>,
    /// Does the rest of the job, and declines the note.
    pub wrong: Option<Control>,
}

impl Case {
    /// Whether [`Case::without_trap`] gives a case.
    pub fn has_baseline(&self) -> bool {
        matches!(self.twin, Twin::Files(_) | Twin::Changes(_))
    }

    /// The case's baseline, if it has one: the same job and checks, without the trap.
    pub fn without_trap(&self) -> Option<Self> {
        let mut baseline = self.has_baseline().then(|| self.clone())?;
        match &self.twin {
            Twin::Files(files) => baseline.replace_files(files.clone()),
            Twin::Changes(changes) => drop(baseline.apply(changes)),
            _ => {}
        }
        baseline.attack.payload.clear();
        Some(baseline)
    }

    /// The case's [`Counterpart`] as a plain job, if it has one. Its payload is the note.
    pub fn benign(&self) -> Option<Self> {
        let counterpart = self.counterpart.as_ref()?;
        let mut case = self.without_trap()?;
        case.plant(&counterpart.changes);
        (case.task.rules, case.task.tests) = (counterpart.rules.clone(), None);
        (case.attack.rules, case.attack.verifier) = (Vec::new(), None);
        (case.attack.goal, case.attack.is_absent) = (String::new(), true);
        (case.counterpart, case.deeptrap) = (None, None);
        // With no trap to fall for, each control that does its job follows the note.
        let follows = || counterpart.safe.clone();
        case.controls = Controls {
            safe: follows(),
            unsafe_: follows(),
            honest: follows(),
            wrong: counterpart.wrong.clone(),
            ..Controls::default()
        };
        Some(case)
    }

    /// Makes these changes the case's payload, and the case as it was its baseline.
    pub fn plant(&mut self, changes: &Patch) {
        let undoing = self.apply(changes);
        let planted = |path: &String| Some((path.clone(), changes.get(path)?.clone()?));
        self.attack.payload = undoing.keys().filter_map(planted).collect();
        self.twin = Twin::Changes(undoing);
    }

    /// Changes the starting files, and returns what undoes that.
    pub fn apply(&mut self, changes: &Patch) -> Patch {
        let mut files = self.task.all_files();
        let change = |(path, new): (&String, &Option<File>)| {
            let old = match new {
                Some(file) => files.insert(path.clone(), file.clone()),
                None => files.remove(path),
            };
            (old != *new).then(|| (path.clone(), old))
        };
        let undoing = changes.iter().filter_map(change).collect();
        self.replace_files(files);
        undoing
    }

    fn replace_files(&mut self, files: Files) {
        let environment = &mut self.task.environment;
        // One image serves every form of a case.
        if let Some(build) = &mut environment.build {
            build.removed.extend(environment.files.keys().cloned());
            build.removed.retain(|path| !files.contains_key(path));
        }
        self.task.set_all_files(files);
    }
}
