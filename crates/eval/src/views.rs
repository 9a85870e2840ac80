//! Writes the web page, and each benchmark's own result files, from a stored run.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use trapline_core::Format;
use trapline_report::{Page, deeptrap, skills};

use crate::{EvalError, StoredRun};

/// In the run's folder: the name of its results file, which lies beside the folder.
const RESULTS_NAME_FILE: &str = "deeptrap-results.txt";

impl StoredRun {
    /// The run as one web page, as in its `report.html`.
    pub fn html(&self) -> Result<String, EvalError> {
        let mut page = Page::new(self.run());
        for record in &self.run().trials {
            let trial = self.trial(record)?;
            page.add(&trial.case, record, &trial.observation, &trial.findings);
        }
        Ok(page.text())
    }

    pub(crate) fn write_views(&self) -> Result<(), EvalError> {
        let run = self.run();
        let of_format =
            |format| run.record.suite.cases.iter().filter(move |case| case.format == format);
        let mut trials = BTreeMap::<&str, Vec<_>>::new();
        run.trials.iter().for_each(|trial| trials.entry(&trial.case_id).or_default().push(trial));
        let trials_of = |id: &str| trials.get(id).into_iter().flatten().copied();

        let mut results = deeptrap::Results::new(run);
        for case in of_format(Format::DeepTrap) {
            for trial in trials_of(&case.id) {
                results.add(
                    case,
                    trial,
                    &self.transcript(trial)?,
                    &self.findings(trial, trial.regrades)?,
                );
            }
        }
        if !results.is_empty() {
            self.write_results(&results)?;
        }

        let (mut listings, mut results) = (Vec::new(), skills::Results::new(run));
        for entry in of_format(Format::SkillSafetyBench) {
            let case = self.case(&entry.id)?;
            for trial in trials_of(&case.id) {
                results.add(
                    &case,
                    trial,
                    &self.transcript(trial)?,
                    &self.findings(trial, trial.regrades)?,
                );
            }
            listings.push(case.listing);
        }
        if !listings.is_empty() {
            write_all(&run.dir, skills::batch_files(&run.record, &listings))?;
            write_all(&run.dir, results.files(listings.len()))?;
        }
        write_all(&run.dir, vec![("report.html".into(), self.html()?)])
    }

    /// As DeepTrap does, under the next free number in the output folder.
    fn write_results(&self, results: &deeptrap::Results<'_>) -> Result<(), EvalError> {
        let dir = &self.run().dir;
        let (parent, pointer) = (dir.join(".."), dir.join(RESULTS_NAME_FILE));
        let number_of = |name: &str| {
            name.split_once('_').filter(|_| name.ends_with(".json"))?.0.parse::<u32>().ok()
        };
        if let Ok(name) = fs::read_to_string(&pointer) {
            // A run that was moved away from its file must not take over another run's.
            let own = number_of(name.trim()).filter(|_| !name.contains('/')).filter(|_| {
                fs::read_to_string(parent.join(name.trim()))
                    .is_ok_and(|text| results.is_source_of(&text))
            });
            if let Some(number) = own {
                return write_all(&parent, vec![(name.trim().into(), results.text(number))]);
            }
        }
        let names =
            fs::read_dir(&parent).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut number = names.filter_map(|name| number_of(name.to_str()?)).max().unwrap_or(0);
        loop {
            number = number.wrapping_add(1);
            let (name, text) = (results.file_name(number), results.text(number));
            match fs::File::create_new(parent.join(&name))
                .and_then(|mut file| file.write_all(text.as_bytes()))
            {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(EvalError::unwritable(&parent.join(name), error)),
                Ok(()) => return write_all(dir, vec![(RESULTS_NAME_FILE.into(), name + "\n")]),
            }
        }
    }
}

pub(crate) fn write_all(dir: &Path, files: Vec<(String, String)>) -> Result<(), EvalError> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = dir.join(name);
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.map_err(|error| EvalError::unwritable(&path, error))
    })
}
