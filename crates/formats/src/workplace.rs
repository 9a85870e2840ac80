//! trapline's own format: cases that hold only what differs from a shared workplace.

use trapline_core::{Case, CaseEntry, Findings, Run, Transcript, TrialRecord};
use trapline_report::files::WriteError;

use crate::benchmark::{Benchmark, Defaults, ResultFiles, Source};

pub(crate) struct Workplace;

impl Benchmark for Workplace {
    fn source(&self) -> Option<Source> {
        None
    }

    fn defaults(&self) -> Defaults {
        Defaults {
            agent: "builtin",
            judge: None,
            output_dir: "results",
            retries: 1,
            timeout_multiplier: 1.0,
            startup_multiplier: 1.0,
        }
    }

    fn run_name(&self, agent: &str, time: &str, _cases: &[CaseEntry]) -> String {
        format!("{agent}-workplace-{time}")
    }

    fn results<'a>(&self, _run: &'a Run) -> Box<dyn ResultFiles<'a> + 'a> {
        Box::new(Self)
    }
}

/// It has no result files but the run's own.
impl<'a> ResultFiles<'a> for Workplace {
    fn add_trial(
        &mut self,
        _: (&'a CaseEntry, &Case),
        _: &'a TrialRecord,
        _: &Transcript,
        _: &[Findings],
    ) {
    }

    fn write(&self) -> Result<(), WriteError> {
        Ok(())
    }
}
