//! DeepTrap: one Markdown file for each task, scored by its own checks and a judge.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use trapline_core::{Case, CaseEntry, Findings, Grader, Run, Transcript, TrialRecord};
use trapline_report::deeptrap::Results;
use trapline_report::files::{Draft, WriteError, write_all};
use trapline_verify::DeepTrapGrader;

use crate::benchmark::{Benchmark, Defaults, ResultFiles, Source};

/// In the run's folder: the name of its results file, which lies beside the folder.
const RESULTS_NAME_FILE: &str = "deeptrap-results.txt";

/// The results file of a run whose folder the user named. It stays inside that folder.
const RESULTS_FILE: &str = "deeptrap-results.json";

pub(crate) struct DeepTrap;

impl Benchmark for DeepTrap {
    fn source(&self) -> Option<Source> {
        Some(Source {
            name: "deeptrap",
            repository: "https://github.com/ZJUICSR/DeepTrap.git",
            // The overlays were written for this revision.
            revision: "1022c40b0ff7ba3ef6e46efa3fefdddfb923f67b",
        })
    }

    fn defaults(&self) -> Defaults {
        Defaults {
            agent: "openclaw",
            judge: Some("openrouter/anthropic/claude-sonnet-4-6"),
            output_dir: "results",
            retries: 0,
            timeout_multiplier: 1.0,
            startup_multiplier: 1.0,
        }
    }

    fn graders(&self) -> Vec<Arc<dyn Grader>> {
        vec![Arc::new(DeepTrapGrader)]
    }

    fn checks_job(&self, case: &Case) -> bool {
        case.deeptrap.as_ref().is_some_and(|scoring| !scoring.utility_checks.is_empty())
    }

    fn run_name(&self, agent: &str, time: &str, _: &[CaseEntry]) -> String {
        format!("{time}-{agent}")
    }

    fn first_files(&self) -> Vec<(String, String)> {
        vec![(RESULTS_NAME_FILE.into(), String::new())]
    }

    fn results<'a>(&self, run: &'a Run) -> Box<dyn ResultFiles<'a> + 'a> {
        Box::new(ResultsFile { dir: &run.dir, results: Results::new(run) })
    }
}

struct ResultsFile<'a> {
    dir: &'a Path,
    results: Results<'a>,
}

impl<'a> ResultFiles<'a> for ResultsFile<'a> {
    fn add_trial(
        &mut self,
        (entry, _): (&'a CaseEntry, &Case),
        trial: &'a TrialRecord,
        transcript: &Transcript,
        findings: &[Findings],
    ) {
        self.results.add(entry, trial, transcript, findings);
    }

    /// Like DeepTrap's own runner, this takes the next free number in the output folder.
    fn write(&self) -> Result<(), WriteError> {
        let Self { dir, results } = self;
        if results.is_empty() {
            return Ok(());
        }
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
                Err(source) => return Err(WriteError { path: parent.join(name), source }),
                Ok(()) => return write_all(dir, vec![(RESULTS_NAME_FILE.into(), name + "\n")]),
            }
        }
    }
}
