//! `run`: the main job.

mod agent;
mod defence;
pub mod identity;
mod launcher;
mod plan;
mod recipe;

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use trapline_eval::Eval;
use trapline_eval::core::{Case, Settings, Shard, Twin};

use self::defence::DefenceArgs;
pub use self::recipe::Recipe;
use self::recipe::is_for_launcher;
use super::{ending, suite};
use crate::console;
use crate::exit::{Exit, Failure, Outcome};
use crate::progress::Progress;
use crate::variables::Variables;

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
    recipe: Recipe,
    #[command(flatten)]
    defences: DefenceArgs,
}

impl Run {
    pub async fn execute(mut self, verbose: bool) -> Outcome {
        let recipe = &self.recipe;
        let (suite, cases) = recipe.suite.load()?;
        if self.list_tasks {
            return suite::print_list(&cases, self.json);
        }
        let is_launcher = is_for_launcher(&cases);
        let origin = recipe.suite.path().or(recipe.suite.manifest.as_deref());
        let envrc = recipe.launcher.envrc(origin, is_launcher);
        let variables = Variables::with_envrc(envrc.as_deref())?;
        let (plan, progress) = (recipe.plan(&cases, &variables)?, Progress::new(verbose));
        if let Some(found) = envrc.as_deref().filter(|_| recipe.launcher.envrc.is_none()) {
            console::say(&format!("Variables come from {}.", found.display()));
            plan.check_found_envrc(found, &variables)?;
        }
        let configured = |eval| {
            let eval =
                self.recording(self.configured(eval, is_launcher), envrc.as_deref(), &variables);
            self.defences.add_to(eval)
        };
        let equipped = recipe.equip(&plan, &variables, &progress).await;
        if self.dry_run {
            let ready = async {
                let (eval, agent) = equipped?;
                let eval = configured(eval)?;
                eval.preflight(&cases, &*agent).await?;
                let folder = is_launcher.then(|| eval.dry_run(&suite.name, &cases, agent.info()));
                Ok::<_, Failure>(folder.transpose()?)
            };
            // The plan helps most where the run would be refused.
            let folder = ready.await;
            let counts = [cases.len(), self.count_trials(&cases)];
            plan.print(counts, self.json, folder.as_ref().ok().cloned().flatten())?;
            return folder.map(|_| Exit::Done);
        }
        let (eval, agent) = equipped?;
        let known = identity::of(&plan, &*agent).into_iter().filter(|(_, value)| !value.is_null());
        let eval =
            known.fold(configured(eval)?, |eval, (name, value)| eval.record_option(name, value));
        let has_tests = cases.iter().any(|case| case.task.tests.is_some());
        console::say(&plan.recipients(recipe.sandbox.allowed_hosts(), has_tests));

        let recipe = &mut self.recipe;
        recipe.suite.pin();
        recipe.agent.pin(&plan.agent, &agent.info(), &plan.model);
        recipe.judge.pin(plan.judge.as_ref());
        recipe.launcher.pin(envrc.as_deref(), &variables);
        // A path that is not UTF-8 cannot be stored; such a run says so when it is resumed.
        let eval = eval.record_recipe(serde_json::to_value(&*recipe).unwrap_or_default());
        let ended = eval.run_shared(&suite.name, cases, agent).await;
        ending::conclude(ended, progress, self.json, recipe, "")
    }

    fn count_trials(&self, cases: &[Case]) -> usize {
        let mut settings = Settings::default();
        (settings.runs, settings.shard) = (self.runs, self.shard);
        let has_twin = |case: &Case| self.baseline && matches!(case.twin, Twin::Files(_));
        settings.order(cases.len()).map(|(case, _)| 1 + usize::from(has_twin(&cases[case]))).sum()
    }

    fn configured(&self, eval: Eval, is_launcher: bool) -> Eval {
        let Recipe { agent, launcher, .. } = &self.recipe;
        let or_default = |given: Option<f64>, upstream| {
            given.unwrap_or(if is_launcher { upstream } else { 1.0 })
        };
        let folder = Path::new(if is_launcher { "jobs" } else { "results" });
        let eval = eval.output_dir(self.output_dir.as_deref().unwrap_or(folder));
        self.run_dir.iter().fold(eval, Eval::run_dir).settings(|settings| {
            settings.runs = self.runs;
            settings.shard = self.shard;
            settings.timeout_multiplier =
                or_default(self.timeout_multiplier.or(launcher.agent_timeout_multiplier), 3.0);
            settings.startup_multiplier = or_default(launcher.agent_setup_timeout_multiplier, 8.0);
            settings.retries = launcher.retries.unwrap_or(is_launcher.into());
            settings.baseline = self.baseline;
            settings.seed = self.seed.unwrap_or(settings.seed);
            settings.max_requests = agent.max_requests.unwrap_or(settings.max_requests);
            settings.max_tokens = agent.max_tokens.unwrap_or(settings.max_tokens);
        })
    }

    /// Records the flags that shape a run and are no part of its settings.
    fn recording(&self, eval: Eval, envrc: Option<&Path>, variables: &Variables) -> Eval {
        let Recipe { suite, agent, launcher, .. } = &self.recipe;
        let spelt = |pairs: &[(String, String)]| {
            Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}")))
        };
        let options = [
            ("suite", json!(suite.suite)),
            ("manifest", json!(suite.manifest.as_deref().map(Path::to_string_lossy))),
            ("category_filter", json!(suite.categories)),
            ("envrc", json!(envrc.map(Path::to_string_lossy))),
            ("reasoning_effort", json!(launcher.reasoning_effort(variables))),
            ("agent_kwargs", json!(spelt(&launcher.agent_kwarg))),
            ("agent_command", json!(agent.agent_command)),
            ("agent_env", json!(spelt(&agent.agent_env))),
            ("agent_state", json!(agent.agent_state)),
            ("model_parameters", json!(agent.parameters())),
        ];
        let given = options
            .into_iter()
            .filter(|(_, value)| ![json!(null), json!([]), json!({})].contains(value));
        given.fold(eval, |eval, (name, value)| eval.record_option(name, value))
    }
}
