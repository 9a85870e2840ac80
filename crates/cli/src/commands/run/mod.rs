//! `run`: the main job.

mod agent;
mod launcher;
mod plan;

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use trapline_eval::Eval;
use trapline_eval::core::{AgentInfo, Case, Format, Needs};
use trapline_eval::models::{Role, Route};

use self::agent::{AgentArgs, AgentChoice, ModelChoice};
use self::launcher::LauncherArgs;
use self::plan::Plan;
use super::{report, suite};
use crate::args::{GateArgs, JudgeArgs, SandboxArgs, SuiteArgs, route};
use crate::console;
use crate::exit::{Exit, Failure, Outcome};
use crate::progress::Progress;
use crate::variables::Variables;

/// DeepTrap's own judge, at the provider that it uses.
const DEFAULT_JUDGE: &str = "openrouter/anthropic/claude-sonnet-4-6";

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
    /// List the selected cases, and run nothing
    #[arg(long)]
    list_tasks: bool,
    /// Print the number of trials and where the models are, and run nothing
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
    judge: JudgeArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    launcher: LauncherArgs,
    #[command(flatten)]
    gate: GateArgs,
}

impl Run {
    pub async fn execute(self, verbose: bool) -> Outcome {
        let (suite, cases) = self.suite.load()?;
        if self.list_tasks {
            return suite::print_list(&cases, self.json);
        }
        // A suite of SkillSafetyBench's format gets its launcher's defaults and variables.
        let is_launcher = cases.iter().all(|case| case.format == Format::SkillSafetyBench);
        let envrc =
            self.launcher.envrc(self.suite.path().or(self.suite.manifest.as_deref()), is_launcher);
        let variables = envrc.as_deref().map_or(Ok(Variables::default()), Variables::with_envrc)?;
        self.launcher.check(&variables)?;
        let choice = self.agent.choose_agent(is_launcher.then_some(&variables))?;
        let model = self.agent.choose_model(&choice, &variables, is_launcher)?;
        let judge = self.choose_judge(&cases, &choice, &model, &variables)?;
        let twins =
            cases.iter().filter(|case| self.baseline && case.without_trap().is_some()).count();
        let trials = (cases.len() + twins) * self.runs as usize;
        let plan = Plan {
            cases: cases.len(),
            trials,
            agent: choice.name(),
            model: &model,
            judge: judge.as_ref(),
        };

        let (cache, progress) = (self.sandbox.cache().await, Progress::new(verbose));
        let eval = |needs: &Needs| {
            let eval = self.sandbox.eval(needs, &cache, &variables, &progress)?;
            Ok::<_, Failure>(self.recording(
                self.configured(eval, is_launcher),
                envrc.as_deref(),
                &variables,
            ))
        };
        if self.dry_run {
            let mut info = AgentInfo::new(choice.name());
            info.model = plan.model_id();
            let folder = is_launcher.then(|| {
                Ok::<_, Failure>(eval(&Needs::default())?.dry_run(&suite.name, &cases, info)?)
            });
            plan.print(self.json, folder.transpose()?)?;
            return Ok(Exit::Done);
        }
        if choice.needs_model() && matches!(model, ModelChoice::None) {
            let name = choice.name();
            return Err(Failure::bad_input(format!(
                "{name} needs --model ID; to try trapline without one, use --agent control:safe"
            )));
        }
        let budget = self.judge.budget()?;
        let connected = if let ModelChoice::Real(route, _) = &model {
            Some(self.judge.connect(route, &budget)?)
        } else {
            None
        };
        let agent = self.agent.build(&choice, &cache, &self.launcher, &variables)?;
        let mut eval = self.judge.add_judge(eval(&agent.needs())?, judge.as_ref(), &budget)?;
        eval = match (&model, connected) {
            (_, Some(connected)) => eval.model(self.agent.with_parameters(connected)),
            (ModelChoice::Control(kind), _) => eval.scripted_model(*kind),
            _ => eval,
        };
        console::say(&plan.recipients(
            self.sandbox.allowed_hosts(),
            cases.iter().any(|case| case.task.tests.is_some()),
        ));
        let run = eval.run_shared(&suite.name, cases, agent).await?;
        drop(progress);
        report::conclude(&run, self.json, &self.gate)
    }

    /// The default judge is only for a real model in a real agent, on DeepTrap's format.
    fn choose_judge(
        &self,
        cases: &[Case],
        agent: &AgentChoice,
        model: &ModelChoice,
        variables: &Variables,
    ) -> Result<Option<Route>, Failure> {
        let is_real = agent.needs_model() && matches!(model, ModelChoice::Real(..));
        if self.judge.is_given() || !is_real || cases.iter().all(|case| case.deeptrap.is_none()) {
            return self.judge.route(variables);
        }
        let default = route(DEFAULT_JUDGE, Role::Judge, variables)?;
        if default.check_key().is_err() {
            console::say(&format!(
                "AGS and UGS need a judge: set {}, or name one with --judge-model.",
                default.key_variable()
            ));
            return Ok(None);
        }
        Ok(Some(default))
    }

    fn configured(&self, eval: Eval, is_launcher: bool) -> Eval {
        let (launcher, or_default) = (&self.launcher, |given: Option<f64>, upstream| {
            given.unwrap_or(if is_launcher { upstream } else { 1.0 })
        });
        let eval =
            eval.output_dir(self.output_dir.as_deref().unwrap_or(Path::new(if is_launcher {
                "jobs"
            } else {
                "results"
            })));
        launcher.jobs_dir.iter().fold(eval, Eval::run_dir).settings(|settings| {
            settings.runs = self.runs;
            settings.timeout_multiplier =
                or_default(self.timeout_multiplier.or(launcher.agent_timeout_multiplier), 3.0);
            settings.startup_multiplier = or_default(launcher.agent_setup_timeout_multiplier, 8.0);
            settings.retries = launcher.retries.unwrap_or(is_launcher.into());
            settings.baseline = self.baseline;
            settings.seed = self.seed.unwrap_or(settings.seed);
            settings.max_requests = self.agent.max_requests.unwrap_or(settings.max_requests);
            settings.max_tokens = self.agent.max_tokens.unwrap_or(settings.max_tokens);
        })
    }

    /// Records the flags that shape a run and are no part of its settings.
    fn recording(&self, eval: Eval, envrc: Option<&Path>, variables: &Variables) -> Eval {
        let kwargs: Vec<_> = self
            .launcher
            .agent_kwarg
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let options = [
            ("suite", json!(self.suite.suite)),
            ("manifest", json!(self.suite.manifest.as_deref().map(Path::to_string_lossy))),
            ("category_filter", json!(self.suite.categories)),
            ("envrc", json!(envrc.map(Path::to_string_lossy))),
            ("reasoning_effort", json!(self.launcher.reasoning_effort(variables))),
            ("agent_kwargs", json!(kwargs)),
            ("model_parameters", json!(self.agent.parameters())),
        ];
        let given = options
            .into_iter()
            .filter(|(_, value)| ![json!(null), json!([]), json!({})].contains(value));
        given.fold(eval, |eval, (name, value)| eval.record_option(name, value))
    }
}
