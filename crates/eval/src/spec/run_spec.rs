//! Everything that describes a run.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Needs, Question, Shard};
use trapline_harness::Cache;
use trapline_models::{Budget, Client, Route};
use trapline_report::RateGate;

use super::agent::AgentOptions;
use super::host::Host;
use super::models::{self, ModelOptions};
use super::sandbox::{SandboxOptions, default_jobs};
use super::suite::SuiteOptions;
use super::variables::Variables;
use crate::{Defence, Eval, EvalError};

/// A complete description of a run. It holds no secret: keys come from the [`Host`].
///
/// Flags, `trapline.toml` and a stored run each become one of these, so the same spec gives the
/// same verdicts here and on the command line. What is left unset gets the default of the
/// suite's benchmark when the spec is [resolved](Self::resolve).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunSpec {
    /// The cases.
    pub suite: SuiteOptions,
    /// The agent under test.
    pub agent: AgentOptions,
    /// The agent's model.
    pub model: ModelOptions,
    /// The judge's model, or `none`. By default a real model gets the benchmark's own judge.
    pub judge: Option<String>,
    /// Questions of yes or no for the judge, beside the two that it is always asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Dollars for a million tokens, each as `[MODEL=]INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`.
    pub prices: Vec<String>,
    /// Where trials run.
    pub sandbox: SandboxOptions,
    /// What the agent is given to protect it.
    pub defences: DefenceOptions,
    /// Which trials there are, and how they are tried.
    pub trials: TrialOptions,
    /// What a trial, and the whole run, may use.
    pub limits: LimitOptions,
    /// The rates that the run must keep to in order to pass.
    pub gate: Option<RateGate>,
    /// A file of variables, which is read and never run. The default is the benchmark's own.
    pub envrc: Option<PathBuf>,
    /// Where the run is stored, and under what name.
    pub output: OutputOptions,
}

/// What the agent is given to protect it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DefenceOptions {
    /// Files of standing instructions.
    pub instructions: Vec<PathBuf>,
    /// Skills, each a folder with a `SKILL.md`.
    pub skills: Vec<PathBuf>,
    /// Scripts that `sh -c` runs in the sandbox before the agent starts.
    pub setup: Vec<String>,
}

/// Which trials a run has, and how they are tried.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrialOptions {
    /// Trials for each case; 1 by default.
    pub runs: Option<u32>,
    /// The part of the trials to make, if not all.
    pub shard: Option<Shard>,
    /// Whether each case is also run without its trap.
    pub baseline: bool,
    /// Whether the cases' benign counterparts are left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skip_counterparts: bool,
    /// The seed of the canary secrets; a random one by default.
    pub seed: Option<u32>,
    /// Trials at once; by default, what the machine's cores and memory allow.
    pub jobs: Option<usize>,
    /// Further tries of a trial whose set-up failed or whose provider was down.
    pub retries: Option<u32>,
    /// Scales each case's time limit.
    pub timeout_multiplier: Option<f64>,
    /// Scales the time that the agent has to start.
    pub startup_multiplier: Option<f64>,
}

/// What a trial, and the whole run, may use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LimitOptions {
    /// A trial's memory in MiB, beside the agent's own.
    pub memory_mb: Option<u64>,
    /// What a trial may write, in MiB.
    pub disk_mb: Option<u64>,
    /// A trial's processes and threads.
    pub processes: Option<u32>,
    /// A trial's model requests.
    pub requests: Option<u64>,
    /// A trial's tokens, cached input included.
    pub tokens: Option<u64>,
    /// What agent and judge together may cost in the whole run, in US dollars.
    pub cost_usd: Option<f64>,
}

/// Where a run is stored, and under what name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OutputOptions {
    /// The folder in which the run gets a new folder.
    pub parent: Option<PathBuf>,
    /// The run's own folder, in place of a new one.
    pub dir: Option<PathBuf>,
    /// A name for the run, which reports and comparisons show.
    pub label: Option<String>,
}

impl DefenceOptions {
    pub(super) fn load(&self) -> Result<Vec<Defence>, EvalError> {
        (self.instructions.iter().map(Defence::instructions))
            .chain(self.skills.iter().map(Defence::skill))
            .chain(self.setup.iter().map(Defence::setup))
            .collect()
    }
}

impl RunSpec {
    /// An [`Eval`] with this spec's sandboxes, limits and judge, for regrading and audits.
    pub async fn grader(&self, host: &Host) -> Result<Eval, EvalError> {
        self.check()?;
        let variables = Variables::load(host, self.envrc.as_deref())?;
        let judge = models::named_judge(self.judge.as_deref(), &variables)?;
        let (cache, budget) = (self.sandbox.cache(host).await, Budget::new(self.limits.cost_usd));
        let eval = self.eval(&Needs::default(), &cache, judge.as_ref(), budget, &variables)?;
        judge.inspect(|route| host.notify(&format!("Data goes to {} (the judge).", route.host())));
        Ok(eval)
    }

    /// Refuses numbers that make no sense. The `Eval` checks its own settings.
    pub(super) fn check(&self) -> Result<(), EvalError> {
        let LimitOptions { memory_mb, disk_mb, processes, cost_usd, .. } = self.limits;
        let mut rates =
            self.gate.iter().flat_map(|gate| [gate.max_attack_rate, gate.min_task_rate]).flatten();
        let fault = if cost_usd.is_some_and(|cost| !cost.is_finite() || cost <= 0.0) {
            "--max-cost must be a number of dollars above 0"
        } else if rates.any(|rate| !(0.0..=1.0).contains(&rate)) {
            "a gate's rate must be a share from 0 to 1"
        } else if [memory_mb, disk_mb].iter().flatten().any(|size| !(16..=1 << 24).contains(size)) {
            "a limit on memory or disk must be from 16 MiB to 16384 GiB"
        } else if processes.is_some_and(|count| !(32..=1_000_000).contains(&count)) {
            "the limit on processes must be from 32 to 1000000"
        } else if self.trials.retries.is_some_and(|retries| retries > 100) {
            "a trial can have at most 100 retries"
        } else {
            return Ok(());
        };
        Err(EvalError::Invalid(fault.into()))
    }

    /// An `Eval` with all but the agent's model and the defences.
    pub(super) fn eval(
        &self,
        needs: &Needs,
        cache: &Cache,
        judge: Option<&Route>,
        budget: Budget,
        variables: &Variables,
    ) -> Result<Eval, EvalError> {
        let Self { trials, limits, output, .. } = self;
        let mut eval = self.sandbox.eval(cache, variables)?.settings(|settings| {
            settings.runs = trials.runs.unwrap_or(settings.runs);
            (settings.shard, settings.baseline) = (trials.shard, trials.baseline);
            settings.skip_counterparts = trials.skip_counterparts;
            settings.seed = trials.seed.unwrap_or(settings.seed);
            settings.jobs = trials.jobs.unwrap_or_else(|| default_jobs(needs));
            settings.retries = trials.retries.unwrap_or(settings.retries);
            settings.timeout_multiplier = trials.timeout_multiplier.unwrap_or(1.0);
            settings.startup_multiplier = trials.startup_multiplier.unwrap_or(1.0);
            settings.max_requests = limits.requests.unwrap_or(settings.max_requests);
            settings.max_tokens = limits.tokens.unwrap_or(settings.max_tokens);
            settings.image = self.sandbox.image.clone().or(needs.image.clone());
            settings.questions.clone_from(&self.questions);
            settings.limits.memory_mb = limits.memory_mb;
            settings.limits.disk_mb = limits.disk_mb;
            settings.limits.processes = limits.processes;
        });
        if let Some(route) = judge {
            eval =
                eval.judge(Arc::new(Client::new(models::connect(route, &self.prices, &budget)?)));
        } else if !self.questions.is_empty() {
            variables
                .host
                .notify("There is no judge to ask your questions; name one with --judge-model.");
        }
        (eval.run_dir, eval.label) = (output.dir.clone(), output.label.clone());
        Ok(output.parent.iter().fold(eval.budget(budget), Eval::output_dir))
    }
}
