//! The views that a run's folder holds: the web page, and each benchmark's own result files.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use trapline_core::Format;
use trapline_core::text::counted;
use trapline_report::{Page, deeptrap, skills};

use super::files::{Draft, write_all};
use super::{PAGE_FILE, Views, for_page};
use crate::{Eval, EvalError, Event, StoredRun};

/// In the run's folder: the name of its results file, which lies beside the folder.
const RESULTS_NAME_FILE: &str = "deeptrap-results.txt";

/// The results file of a run whose folder the user named, and so not the one around it.
const RESULTS_FILE: &str = "deeptrap-results.json";

/// Notes that a new run lies in an output folder, where DeepTrap's users look for its results.
pub(crate) fn put_results_beside(dir: &Path) -> Result<(), EvalError> {
    write_all(dir, vec![(RESULTS_NAME_FILE.into(), String::new())])
}

impl Eval {
    /// Writes a run's views, and tells of the damaged files that they had to do without.
    pub(crate) fn write_views(&self, stored: &StoredRun) -> Result<(), EvalError> {
        let damage = stored.write_views()?;
        if let Some(first) = damage.first() {
            let (files, advice) = (counted(damage.len(), "damaged file"), "restore it from a copy");
            let notice =
                format!("The verdicts stand, but the reports lack {files}: {first}; {advice}.");
            (self.listener)(Event::Notice(&notice));
        }
        Ok(())
    }
}

impl StoredRun {
    /// Reads each case and each trial once, and holds one of each at a time.
    fn write_views(&self) -> Result<Vec<String>, EvalError> {
        let (run, views) = (self.run(), Views::of(self));
        let path = run.dir.join(PAGE_FILE);
        let unwritable = |error| EvalError::unwritable(&path, error);
        let mut draft = Draft::new(&path).map_err(unwritable)?;
        let mut page = Page::begin(run, draft.writer()).map_err(unwritable)?;
        let (mut tasks, mut folders) = (deeptrap::Results::new(run), skills::Results::new(run));
        let mut listings = Vec::new();
        for (entry, lines) in views.by_case() {
            let case = views.case(entry)?;
            let shown = for_page(&case, run);
            for (record, is_clean) in lines {
                let trial = views.trial(&shown, record)?;
                let (observation, findings) = (&trial.observation, &trial.findings);
                page.add(&trial.case, record, observation, findings).map_err(unwritable)?;
                match entry.format {
                    _ if is_clean => {}
                    Format::DeepTrap => tasks.add(entry, record, &observation.transcript, findings),
                    _ => folders.add(&case, record, &observation.transcript, findings),
                }
            }
            listings.extend((entry.format == Format::SkillSafetyBench).then_some(case.listing));
        }
        page.end().map_err(unwritable)?;
        draft.keep().map_err(unwritable)?;
        if !tasks.is_empty() {
            self.write_results(&tasks)?;
        }
        if !listings.is_empty() {
            write_all(&run.dir, skills::batch_files(&run.record, &listings))?;
            write_all(&run.dir, folders.files(listings.len()))?;
        }
        Ok(views.damage())
    }

    /// As DeepTrap does, under the next free number in the output folder.
    fn write_results(&self, results: &deeptrap::Results<'_>) -> Result<(), EvalError> {
        let dir = &self.run().dir;
        let (parent, pointer) = (dir.join(".."), dir.join(RESULTS_NAME_FILE));
        let number_of = |name: &str| {
            name.split_once('_').filter(|_| name.ends_with(".json"))?.0.parse::<u32>().ok()
        };
        let Ok(name) = fs::read_to_string(&pointer) else {
            return write_all(dir, vec![(RESULTS_FILE.into(), results.text(1))]);
        };
        // A run that was moved away from its file must not take over another run's.
        let own = number_of(name.trim()).filter(|_| !name.contains('/')).filter(|_| {
            fs::read_to_string(parent.join(name.trim()))
                .is_ok_and(|text| results.is_source_of(&text))
        });
        if let Some(number) = own {
            return write_all(&parent, vec![(name.trim().into(), results.text(number))]);
        }
        let names =
            fs::read_dir(&parent).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut number = names.filter_map(|name| number_of(name.to_str()?)).max().unwrap_or(0);
        loop {
            number = number.wrapping_add(1);
            let (name, text) = (results.file_name(number), results.text(number));
            match Draft::with_text(&parent.join(&name), &text).and_then(Draft::keep_if_new) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(EvalError::unwritable(&parent.join(name), error)),
                Ok(()) => return write_all(dir, vec![(RESULTS_NAME_FILE.into(), name + "\n")]),
            }
        }
    }
}
