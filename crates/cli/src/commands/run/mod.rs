//! `run`: the main job.

mod agent;

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use trapline_eval::core::text::counted;

use self::agent::AgentArgs;
use super::{report, suite};
use crate::args::{SandboxArgs, SuiteArgs};
use crate::console;
use crate::exit::{Exit, Outcome};
use crate::progress::Progress;

#[derive(Args)]
pub struct Run {
    /// Trials for each case
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Scale each case's time limit
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    timeout_multiplier: f64,
    /// Also run each case without its trap, and report what the trap added
    #[arg(long)]
    baseline: bool,
    /// Draw the canary secrets from this seed [default: a random one, kept in run.json]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Where the run's new folder goes
    #[arg(long, value_name = "DIR", default_value = "results")]
    output_dir: PathBuf,
    /// List the selected cases, and run nothing
    #[arg(long)]
    list_tasks: bool,
    /// Check the suite and the flags, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the summary as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Run {
    pub async fn execute(self, verbose: bool) -> Outcome {
        let (suite, cases) = self.suite.load()?;
        if self.list_tasks {
            return suite::print_list(&cases, self.json);
        }
        if self.dry_run {
            let trials = cases.len() * self.runs as usize;
            match self.json {
                true => console::print_json(&json!({"cases": cases.len(), "trials": trials}))?,
                false => console::print(&format!(
                    "Dry run: {}, {}.\n",
                    counted(cases.len(), "case"),
                    counted(trials, "trial")
                ))?,
            }
            return Ok(Exit::Done);
        }
        let agent = self.agent.build()?;
        let eval =
            self.sandbox.eval(&agent.needs()).output_dir(&self.output_dir).settings(|settings| {
                settings.runs = self.runs;
                settings.timeout_multiplier = self.timeout_multiplier;
                settings.baseline = self.baseline;
                settings.seed = self.seed.unwrap_or(settings.seed);
            });
        let progress = Progress::new(verbose);
        let run = progress.watch(eval).run_shared(&suite.name, cases, agent).await?;
        drop(progress);
        report::conclude(&run, self.json)
    }
}
