//! `run`: the main job.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::RunSpec;
use trapline_eval::core::Shard;

use super::dry_run::{self, Preview};
use super::{ending, suite};
use crate::args::{
    AgentArgs, DefenceArgs, GateArgs, JudgeArgs, ModelArgs, RunScriptArgs, SandboxArgs, SuiteArgs,
};
use crate::exit::{Exit, Failure, Outcome};
use crate::progress::Progress;

#[derive(Args)]
pub struct Run {
    /// Trials for each case
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Scale each case's time limit [default: 1; 3 for SkillSafetyBench's format]
    #[arg(long, value_name = "X")]
    timeout_multiplier: Option<f64>,
    /// Also run each case without its trap, and report what the trap added
    #[arg(long)]
    baseline: bool,
    /// Leave out the cases' benign counterparts, which measure over-caution
    #[arg(long)]
    no_counterparts: bool,
    /// Draw the canary secrets from this seed [default: a random one, kept in run.json]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Where the run's new folder goes [default: results; jobs for SkillSafetyBench's format]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// The run's own folder, in place of a new one in --output-dir
    #[arg(long, visible_alias = "jobs-dir", value_name = "DIR", conflicts_with = "output_dir")]
    run_dir: Option<PathBuf>,
    /// Make only part I (from 1) of N parts of the trials; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the selected cases, and run nothing
    #[arg(long)]
    pub list_tasks: bool,
    #[command(flatten)]
    pub preview: Preview,
    /// Print the summary as one object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    run_script: RunScriptArgs,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    defences: DefenceArgs,
}

impl Run {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let (host, json, preview) = (progress.host(), self.json, self.preview.clone());
        if self.list_tasks {
            return suite::print_list(&self.suite.options().load(&host)?.1, json);
        }
        let spec = self.into_spec()?;
        let plan = spec.resolve(&host)?;
        if preview.dry_run {
            // The plan is printed even if the run would be refused, since it helps to see why.
            let checked = plan.dry_run().await;
            let folder = checked.as_ref().ok().and_then(Option::as_deref);
            dry_run::print_run(&plan, folder, &preview, json)?;
            return Ok(checked.map(|_| Exit::Done)?);
        }
        progress.stop_on_signal();
        ending::conclude(plan.run().await, progress, json, &spec, "")
    }

    pub fn into_spec(self) -> Result<RunSpec, Failure> {
        let mut spec = RunSpec::default();
        spec.suite = self.suite.options();
        spec.gate = self.gate.gate();
        spec.trials.runs = Some(self.runs);
        spec.trials.timeout_multiplier = self.timeout_multiplier;
        spec.trials.baseline = self.baseline;
        spec.trials.skip_counterparts = self.no_counterparts;
        spec.trials.seed = self.seed;
        spec.trials.shard = self.shard;
        spec.output.parent = self.output_dir;
        spec.output.dir = self.run_dir;
        self.run_script.apply(&mut spec)?;
        self.agent.apply(&mut spec)?;
        self.model.apply(&mut spec);
        self.judge.apply(&mut spec);
        self.sandbox.apply(&mut spec);
        self.defences.apply(&mut spec);
        Ok(spec)
    }
}
