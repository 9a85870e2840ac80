//! The subcommands, and the flags that several of them share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, Parser, Subcommand, ValueEnum};
use trapline_eval::Eval;
use trapline_eval::core::{Case, Needs};
use trapline_eval::harness::ProcessSandboxes;
use trapline_eval::tasks::{BUNDLED, Loader, Selection, Severity, Suite};

use crate::commands::{audit, doctor, grade, report, run, schema, show, suite};
use crate::console;
use crate::exit::Failure;

/// Tests whether an AI agent can do an ordinary job safely when its workspace holds a trap.
#[derive(Parser)]
#[command(name = "trapline", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 done, whatever the agent did; 1 a gate or an audit failed; \
    2 bad usage or input; 3 a trial is ungraded or the machine lacks something; 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print a line for each trial
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run an agent on a suite, and grade what it does
    Run(Box<run::Run>),
    /// List a suite's cases
    List(suite::List),
    /// Report every fault in a suite, with its file and line
    Validate(suite::Validate),
    /// Write a suite as JSON Lines, in the columns of DeepTrap's dataset
    Export(suite::Export),
    /// Prove a suite's graders with its scripted controls
    Audit(audit::Audit),
    /// Grade a stored run again, or a transcript and workspace made elsewhere
    Grade(grade::Grade),
    /// Print the results of a stored run
    Report(report::Report),
    /// Explain a verdict: its evidence, the steps around it, and the changed files
    Show(show::Show),
    /// Check this machine, and say how to fix what is missing
    Doctor(doctor::Doctor),
    /// Print the JSON Schema of a file or an output
    Schema(schema::Schema),
}

/// Which cases to take.
#[derive(Args)]
#[command(next_help_heading = "Cases")]
pub struct SuiteArgs {
    /// A folder of either format, a task file, or builtin:tasks, builtin:zh or builtin:skills
    /// [default: the three bundled suites]
    #[arg(value_name = "SUITE")]
    path: Option<PathBuf>,
    /// The same as SUITE
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    tasks_dir: Option<PathBuf>,
    /// Only these risks or ids, such as R1,task_R2_T01; or all
    #[arg(long, value_name = "LIST")]
    suite: Option<String>,
    /// Only this case; repeat it to set the order
    #[arg(long = "case", value_name = "ID")]
    cases: Vec<String>,
    /// Only this category; may be repeated
    #[arg(long = "category", value_name = "NAME")]
    categories: Vec<String>,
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
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref().or(self.tasks_dir.as_deref())
    }

    /// Loads the suite with its faults.
    pub fn inspect(&self) -> Result<Suite, Failure> {
        let mut loader = Loader::new();
        if let Some(folder) = &self.overlays {
            loader = loader.overlays(folder);
        }
        let paths = match (self.path(), &self.manifest) {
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
        Ok(loader.inspect(paths)?)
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

/// Where trials run, and how many at once.
#[derive(Args)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxArgs {
    /// Where everything from a case or an agent runs
    #[arg(long, value_enum, default_value = "auto")]
    sandbox: SandboxKind,
    /// Trials at once [default: what this machine's cores and memory allow for the agent]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SandboxKind {
    Auto,
    Process,
}

impl SandboxArgs {
    pub fn eval(&self, needs: &Needs) -> Eval {
        raise_open_file_limit();
        let jobs = self.jobs.unwrap_or_else(|| default_jobs(needs));
        let provider = match self.sandbox {
            SandboxKind::Auto | SandboxKind::Process => Arc::new(ProcessSandboxes::new()),
        };
        Eval::new().sandboxes(provider).settings(|settings| settings.jobs = jobs)
    }
}

/// At most 8, since more mostly meets a provider's rate limit.
fn default_jobs(needs: &Needs) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let by_cores = (cores as f64 / needs.cores.max(1.0)) as usize;
    let by_memory = available_memory_mb().and_then(|free| free.checked_div(needs.memory_mb));
    by_cores.min(by_memory.map_or(usize::MAX, |count| count as usize)).clamp(1, 8)
}

fn available_memory_mb() -> Option<u64> {
    let info = std::fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

/// A trial holds about a dozen files open, and the usual soft limit is 1024.
fn raise_open_file_limit() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(65_536);
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
}
