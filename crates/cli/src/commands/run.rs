//! `run`: the main job.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use trapline_eval::core::Shard;
use trapline_eval::core::text::{counted, printable_lines};
use trapline_eval::spec::ModelUse;
use trapline_eval::{RunPlan, RunSpec};

use super::{ending, suite};
use crate::args::{
    AgentArgs, DefenceArgs, GateArgs, JudgeArgs, ModelArgs, RunScriptArgs, SandboxArgs, SuiteArgs,
};
use crate::console;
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
    list_tasks: bool,
    /// Print the number of trials and where the models are, make the checks of a run, and run nothing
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
        let (host, json, is_dry) = (progress.host(), self.json, self.dry_run);
        if self.list_tasks {
            return suite::print_list(&self.suite.options().load(&host)?.1, json);
        }
        let spec = self.into_spec()?;
        let plan = spec.resolve(&host)?;
        if is_dry {
            // The plan is printed even if the run would be refused, since it helps to see why.
            let checked = plan.dry_run().await;
            print_plan(&plan, checked.as_ref().ok().and_then(Option::as_deref), json)?;
            return Ok(checked.map(|_| Exit::Done)?);
        }
        progress.stop_on_signal();
        ending::conclude(plan.run().await, progress, json, &spec, "")
    }

    fn into_spec(self) -> Result<RunSpec, Failure> {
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

/// `folder` holds the files that the dry run wrote.
fn print_plan(plan: &RunPlan, folder: Option<&Path>, as_json: bool) -> Result<(), Failure> {
    let (cases, trials, agent) =
        (plan.cases().len(), plan.count_trials(), plan.agent().to_string());
    let folder = folder.map(|folder| folder.display().to_string());
    let mut object = json!({
        "cases": cases, "trials": trials, "agent": agent, "model": null, "judge": null, "run_dir": folder,
    });
    let mut text = format!(
        "Dry run: {} of {} with {agent}\n",
        counted(trials, "trial"),
        counted(cases, "case")
    );
    for ModelUse { role, route, protocol, .. } in plan.models() {
        let (id, url) = (route.id(), route.url(protocol).unwrap_or_default());
        let (key, has_key) = (route.key_variable(), route.check_key().is_ok());
        object[role] = json!({
            "id": id, "url": url, "protocol": protocol.to_string(), "key_variable": key, "has_key": has_key,
        });
        let unset = if has_key { "" } else { " (not set)" };
        text += &format!("{role}: {id} at {url} ({protocol}), key in {key}{unset}\n");
    }
    text.extend(
        folder
            .map(|folder| format!("Wrote selected_cases.json and batch_config.json in {folder}\n")),
    );
    console::print(&if as_json { console::json(&object) } else { printable_lines(&text) + "\n" })
}
