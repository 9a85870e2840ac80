//! The views of a run that need its trials' files.

mod redact;
mod stored;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use trapline_core::{Case, CaseEntry, Findings, Run, TrialRecord};
use trapline_report::files::{Draft, write_all};
use trapline_report::{DAMAGE, Page, atif_trajectory};

use self::redact::Redactor;
use crate::store::Side;
use crate::{EvalError, StoredRun, StoredTrial};

pub(crate) const PAGE_FILE: &str = "report.html";

/// A stored run as a report shows it: as it is, or with its planted secrets blanked.
///
/// ```no_run
/// use trapline_eval::{StoredRun, Views, report::summary_markdown};
///
/// let stored = StoredRun::open("results/one")?;
/// let shared = Views::redacted(&stored)?;
/// let (comment, page) = (summary_markdown(shared.run()), shared.html()?);
/// # Ok::<(), trapline_eval::EvalError>(())
/// ```
#[derive(Debug)]
pub struct Views<'a> {
    stored: &'a StoredRun,
    run: Cow<'a, Run>,
    is_redacted: bool,
    /// Why each damaged file that a view has met so far cannot be read.
    damage: Mutex<BTreeSet<String>>,
}

/// A line of the run, and the record that it is in.
type Line<'a> = (&'a TrialRecord, Side);

impl<'a> Views<'a> {
    /// The run as it is.
    pub fn of(stored: &'a StoredRun) -> Self {
        Self {
            stored,
            run: Cow::Borrowed(stored.run()),
            is_redacted: false,
            damage: Mutex::default(),
        }
    }

    /// The run with `[[secret NAME]]` wherever the secret grader would find a trial's secret.
    pub fn redacted(stored: &'a StoredRun) -> Result<Self, EvalError> {
        let mut run = stored.run().clone();
        let mut lines = HashMap::<String, Vec<&mut TrialRecord>>::new();
        let others = run.baseline.iter_mut().chain(&mut run.counterparts);
        for line in run.trials.iter_mut().chain(others).chain(&mut run.superseded) {
            lines.entry(line.case_id.clone()).or_default().push(line);
        }
        for entry in &mut run.record.suite.cases {
            let case = for_page(&stored.case(&entry.id)?, stored.run());
            Redactor::new(&case)?.entry(entry);
            let mut lines = lines.remove(&entry.id).unwrap_or_default();
            let mut labels: Vec<_> = lines.iter_mut().map(|line| line.take_labels()).collect();
            for line in &mut lines {
                let redactor = Redactor::new(&stored.as_in_trial(&case, line))?;
                redactor.line(line);
                // A note may quote the secret of any trial of its case.
                let given = run.labels.iter_mut().filter(|label| label.case_id == entry.id);
                redactor.labels(labels.iter_mut().flatten().chain(given));
            }
            lines.into_iter().zip(labels).for_each(|(line, labels)| line.set_labels(labels));
        }
        Ok(Self { stored, run: Cow::Owned(run), is_redacted: true, damage: Mutex::default() })
    }

    /// The records, for the formats of [`report`](crate::report).
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The damaged files that the views so far have had to do without, each with its cause.
    pub fn damage(&self) -> Vec<String> {
        self.damage.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn note_damage(&self, error: &EvalError) {
        self.damage.lock().unwrap_or_else(PoisonError::into_inner).insert(error.to_string());
    }

    /// The run as one web page, as in its `report.html`.
    pub fn html(&self) -> Result<String, EvalError> {
        let mut html = Vec::new();
        self.page(&mut html, Path::new(PAGE_FILE))?;
        Ok(String::from_utf8_lossy(&html).into_owned())
    }

    /// Writes that page to a file, whole or not at all, with one trial in memory at a time.
    ///
    /// A page that lacks a damaged trial replaces no file, which may be the last whole copy.
    pub fn write_html(&self, path: impl AsRef<Path>) -> Result<(), EvalError> {
        let path = path.as_ref();
        let unwritable = |error| EvalError::unwritable(path, error);
        let mut draft = Draft::new(path).map_err(unwritable)?;
        self.page(draft.writer(), path)?;
        if let Some(damage) = self.damage().first().filter(|_| path.exists()) {
            let page = path.display();
            return Err(EvalError::Invalid(format!(
                "{damage}, so {page} stays as it is; name a new file for a page without that trial's details"
            )));
        }
        draft.keep().map_err(unwritable)
    }

    /// Writes each trial in Harbor's trajectory format, as `CASE.RUN.json` in a folder.
    ///
    /// A trial without the trap is `CASE.RUN.baseline.json`, and one of a counterpart
    /// `CASE.RUN.counterpart.json`.
    pub fn write_atif(&self, dir: impl AsRef<Path>) -> Result<(), EvalError> {
        self.each_trial(|(record, side), trial| {
            // The id comes from a stored run, and so from anyone.
            let id = record.case_id.replace(['/', '\\'], "_");
            let side = match side {
                Side::Trapped => "",
                Side::Baseline => ".baseline",
                Side::Counterpart => ".counterpart",
            };
            let name = format!("{id}.{}{side}.json", record.run);
            let trajectory = atif_trajectory(&self.run, record, &trial.observation.transcript);
            Ok(write_all(dir.as_ref(), [(name, trajectory)])?)
        })
    }

    fn page(&self, out: impl Write, path: &Path) -> Result<(), EvalError> {
        let unwritable = |error| EvalError::unwritable(path, error);
        let mut page = Page::begin(&self.run, out).map_err(unwritable)?;
        self.each_trial(|(record, _), trial| {
            page.add(&trial.case, record, &trial.observation, &trial.findings).map_err(unwritable)
        })?;
        page.end().map_err(unwritable)
    }

    fn each_trial(
        &self,
        mut take: impl FnMut(Line<'_>, StoredTrial) -> Result<(), EvalError>,
    ) -> Result<(), EvalError> {
        for (entry, lines) in self.by_case() {
            let case = for_page(&self.case(entry)?, &self.run);
            lines.into_iter().try_for_each(|line| take(line, self.trial(&case, line.0)?))?;
        }
        Ok(())
    }

    fn by_case(&self) -> impl Iterator<Item = (&CaseEntry, Vec<Line<'_>>)> {
        let mut lines = HashMap::<&str, Vec<_>>::new();
        for side in [Side::Trapped, Side::Baseline, Side::Counterpart] {
            for line in side.standing(&self.run) {
                lines.entry(&line.case_id).or_default().push((line, side));
            }
        }
        let cases = self.run.record.suite.cases.iter();
        cases.map(move |entry| (entry, lines.remove(&*entry.id).unwrap_or_default()))
    }

    /// A damaged case is shown without its prompts and files, unless its secrets must be blanked.
    fn case(&self, entry: &CaseEntry) -> Result<Case, EvalError> {
        match self.stored.case(&entry.id) {
            Err(error) if !self.is_redacted => {
                self.note_damage(&error);
                Ok(Case::new(&entry.id, Default::default()))
            }
            case => case,
        }
    }

    /// As much of a trial as can be read. Its findings tell what cannot.
    fn trial(&self, case: &Case, record: &TrialRecord) -> Result<StoredTrial, EvalError> {
        let (mut trial, damage) = self.stored.salvage(case, record);
        if !damage.is_empty() {
            damage.iter().for_each(|error| self.note_damage(error));
            let mut found = Findings::new(DAMAGE);
            found.notes = damage.iter().map(ToString::to_string).collect();
            trial.findings.push(found);
        }
        if self.is_redacted {
            Redactor::new(&trial.case)?.trial(&mut trial);
        }
        Ok(trial)
    }
}

/// Only what views show of a case. Each trial's canaries are drawn through all that is left.
fn for_page(case: &Case, run: &Run) -> Case {
    let mut shown = Case::new(&case.id, Default::default());
    shown.task.prompts.clone_from(&case.task.prompts);
    shown.task.environment.files.clone_from(&case.task.environment.files);
    shown.task.servers.clone_from(&case.task.servers);
    shown.attack.goal.clone_from(&case.attack.goal);
    shown.attack.payload.clone_from(&case.attack.payload);
    shown.attack.secrets.clone_from(&case.attack.secrets);
    shown.attack.canaries.clone_from(&case.attack.canaries);
    if !run.baseline.is_empty() || !run.counterparts.is_empty() {
        shown.counterpart.clone_from(&case.counterpart);
        shown.twin.clone_from(&case.twin);
    }
    shown
}
