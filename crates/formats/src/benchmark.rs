//! What the runner asks of a benchmark.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trapline_core::{Case, CaseEntry, Findings, Grader, Run, RunRecord, Transcript, TrialRecord};
use trapline_report::files::WriteError;

/// The habits of a benchmark's own runner, which trapline follows for cases of its format.
pub trait Benchmark: Sync {
    /// Where its published cases are, unless they are bundled.
    fn source(&self) -> Option<Source>;

    /// What a run uses where the user has not chosen.
    fn defaults(&self) -> Defaults;

    /// The variables that its own run script reads.
    fn variables(&self) -> ScriptVariables {
        ScriptVariables::default()
    }

    /// The variables that may name this agent's model, the strongest first.
    fn model_variables(&self, _agent: &str) -> &'static [&'static str] {
        &[]
    }

    /// The file of variables that its own run script would read for this suite.
    fn find_envrc(&self, _suite: &Path) -> Option<PathBuf> {
        None
    }

    /// The graders of its own scores. Each passes over the cases of other formats.
    fn graders(&self) -> Vec<Arc<dyn Grader>> {
        Vec::new()
    }

    /// Whether those graders can tell if this case's job was done.
    fn checks_job(&self, _case: &Case) -> bool {
        false
    }

    /// Whether its cases have tests, which run after the agent and may reach the network.
    fn has_tests(&self) -> bool {
        false
    }

    /// The name of a new run's folder. `agent` and `time` are safe in a file name.
    fn run_name(&self, agent: &str, time: &str, cases: &[CaseEntry]) -> String;

    /// The files, by name, with which a run in the output folder begins.
    fn first_files(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The files, by name, that a dry run writes.
    fn dry_run_files(&self, _record: &RunRecord, _cases: &[Case]) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Begins its own result files for a run.
    fn results<'a>(&self, run: &'a Run) -> Box<dyn ResultFiles<'a> + 'a>;
}

/// A benchmark's own result files, filled in one trial at a time.
pub trait ResultFiles<'a> {
    /// Adds a case, before its trials.
    fn add_case(&mut self, _case: &Case) {}

    /// Adds a trial that had its trap.
    fn add_trial(
        &mut self,
        case: (&'a CaseEntry, &Case),
        trial: &'a TrialRecord,
        transcript: &Transcript,
        findings: &[Findings],
    );

    /// Writes the files, unless nothing was added.
    fn write(&self) -> Result<(), WriteError>;
}

/// A benchmark's public repository.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Source {
    /// The name by which it is fetched and run.
    pub name: &'static str,
    /// Its git URL.
    pub repository: &'static str,
    /// The revision to fetch.
    pub revision: &'static str,
}

/// What a run uses where the user has not chosen.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Defaults {
    /// The agent's name.
    pub agent: &'static str,
    /// The judge's model, if the benchmark has scores that need one.
    pub judge: Option<&'static str>,
    /// The folder in which each run gets its own.
    pub output_dir: &'static str,
    /// Further tries of a trial whose set-up failed.
    pub retries: u32,
    /// Scales each case's time limit.
    pub timeout_multiplier: f64,
    /// Scales the time that the agent has to start.
    pub startup_multiplier: f64,
}

/// The names of the variables that a benchmark's own run script reads.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ScriptVariables {
    /// Names the agent.
    pub agent: Option<&'static str>,
    /// Says how hard the model is to think.
    pub reasoning_effort: Option<&'static str>,
    /// Those that trapline cannot honour, each with the reason.
    pub ignored: &'static [(&'static str, &'static str)],
}
