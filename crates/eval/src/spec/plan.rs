//! Resolves a spec, and makes the run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trapline_core::{Agent, Case, Format, Run, RunOptions, Settings};
use trapline_formats::Benchmark;
use trapline_models::{Budget, Model, Route};

use super::agent::AgentName;
use super::host::Host;
use super::matrix::Levels;
use super::models::{self, ModelChoice, ModelOptions, ModelUse, NO_JUDGE};
use super::run_spec::RunSpec;
use super::variables::Variables;
use crate::schedule::Pending;
use crate::{Eval, EvalError};

/// A resolved [`RunSpec`]: its cases are loaded, and its agent, model and judge are chosen.
#[derive(Clone)]
pub struct RunPlan {
    /// With every default filled in.
    pub(super) spec: RunSpec,
    pub(super) suite_name: String,
    pub(super) cases: Vec<Case>,
    pub(super) agent: AgentName,
    pub(super) model: ModelChoice,
    pub(super) judge: Option<Route>,
    pub(super) variables: Variables,
    /// For a cell of a study: its levels, and the budget that all the cells share.
    pub(super) cell: Option<(Levels, Budget)>,
}

impl RunSpec {
    /// Loads the cases, and fills in what the spec leaves open. It contacts and writes nothing.
    ///
    /// A benchmark's own variables come first, and then its defaults. Warnings go to the host's listener.
    pub fn resolve(&self, host: &Host) -> Result<RunPlan, EvalError> {
        self.check()?;
        let (suite, cases) = self.suite.load(host)?;
        self.resolve_loaded(host, suite.name, cases)
    }

    pub(super) fn resolve_loaded(
        &self,
        host: &Host,
        suite_name: String,
        cases: Vec<Case>,
    ) -> Result<RunPlan, EvalError> {
        let formats = || cases.iter().map(|case| case.format);
        let benchmark = trapline_formats::of_run(formats());
        let origin = self.suite.path.as_ref().or(self.suite.manifest.as_ref());
        let found =
            origin.filter(|_| self.envrc.is_none()).and_then(|path| benchmark.find_envrc(path));
        let mut spec = Self { envrc: self.envrc.clone().or(found.clone()), ..self.clone() };
        let variables = Variables::load(host, spec.envrc.as_deref())?;
        let agent = spec.fill_in(benchmark, &variables)?;
        let protocols = agent.protocols()?;
        let model = ModelChoice::new(&spec.model, &agent, &protocols, &variables)?;

        // A judge costs money, so only a real model in a real agent gets one unasked.
        let is_real = !protocols.is_empty() && model.route().is_some();
        let default =
            trapline_formats::among(formats()).iter().find_map(|each| each.defaults().judge);
        let judge = match default.filter(|_| is_real && spec.judge.is_none()) {
            Some(id) => models::default_judge(id, &variables)?,
            None => models::named_judge(spec.judge.as_deref(), &variables)?,
        };
        spec.judge = Some(judge.as_ref().map_or(NO_JUDGE, Route::id).into());
        let plan = RunPlan { spec, suite_name, cases, agent, model, judge, variables, cell: None };
        found.map_or(Ok(()), |file| plan.check_found_envrc(&file))?;
        tracing::debug!(suite = ?plan.suite_name, cases = plan.cases.len(), agent = %plan.agent, "resolved");
        Ok(plan)
    }

    /// Fills in all but the judge, and returns the agent.
    fn fill_in(
        &mut self,
        benchmark: &dyn Benchmark,
        variables: &Variables,
    ) -> Result<AgentName, EvalError> {
        let all_variables = trapline_formats::ALL.map(|each| each.variables());
        for (name, why) in all_variables.iter().flat_map(|each| each.ignored) {
            variables
                .get(name)
                .inspect(|_| variables.host.notify(&format!("{name} is ignored: {why}.")));
        }
        let defaults = benchmark.defaults();
        let named = benchmark.variables().agent.and_then(|name| variables.get(name));
        let agent = self.agent.choose(named.as_deref().unwrap_or(defaults.agent))?;
        self.agent.name = Some(agent.clone());
        let effort = || all_variables.iter().find_map(|each| variables.get(each.reasoning_effort?));
        self.agent.reasoning_effort = self
            .agent
            .reasoning_effort
            .take()
            .or(self.agent.kwarg("reasoning_effort"))
            .or_else(effort);
        if self.model.id.is_none() && !agent.protocols()?.is_empty() {
            let names = benchmark.model_variables(&agent.to_string());
            self.model.id = names.iter().find_map(|name| variables.get(name));
        }
        if self.model.id.is_none() && agent.protocols()?.is_empty() {
            self.drop_model_settings(&variables.host);
        }
        self.trials.runs.get_or_insert(1);
        self.trials.seed.get_or_insert_with(|| fastrand::u32(..));
        self.trials.retries.get_or_insert(defaults.retries);
        self.trials.timeout_multiplier.get_or_insert(defaults.timeout_multiplier);
        self.trials.startup_multiplier.get_or_insert(defaults.startup_multiplier);
        self.output.parent.get_or_insert(defaults.output_dir.into());
        Ok(agent)
    }

    /// A run records only what it sends.
    fn drop_model_settings(&mut self, host: &Host) {
        let had_effort = self.agent.reasoning_effort.take().is_some();
        if std::mem::take(&mut self.model) != ModelOptions::default() || had_effort {
            host.notify("The run has no model, so the settings for its requests are left out.");
        }
    }
}

impl RunPlan {
    /// The spec, with every default filled in.
    pub fn spec(&self) -> &RunSpec {
        &self.spec
    }

    /// The selected cases.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The agent.
    pub fn agent(&self) -> &AgentName {
        &self.agent
    }

    /// For a cell of a study, its level of each factor that applies to it.
    pub fn levels(&self) -> BTreeMap<String, String> {
        self.cell.as_ref().map(|(levels, _)| levels.clone()).unwrap_or_default()
    }

    /// The real models that the run will call: the agent's, and then the judge.
    pub fn models(&self) -> impl Iterator<Item = ModelUse<'_>> {
        let model = match &self.model {
            ModelChoice::Real(route, protocol) => {
                Some(ModelUse { role: "model", route, protocol: *protocol })
            }
            _ => None,
        };
        let judge = self.judge.as_ref().and_then(|route| {
            Some(ModelUse { role: "judge", route, protocol: *route.protocols().first()? })
        });
        model.into_iter().chain(judge)
    }

    /// How many trials the run will have, those of baselines and counterparts included.
    pub fn count_trials(&self) -> usize {
        self.trials().len()
    }

    /// The case of each of those trials.
    pub(super) fn trials(&self) -> Vec<&Case> {
        let (trials, mut settings) = (&self.spec.trials, Settings::default());
        (settings.runs, settings.shard) = (trials.runs.unwrap_or(1), trials.shard);
        (settings.baseline, settings.skip_counterparts) =
            (trials.baseline, trials.skip_counterparts);
        let of_case =
            |next: Pending| std::iter::repeat_n(&self.cases[next.index], next.tries.len());
        Pending::all(&settings, &self.cases).flat_map(of_case).collect()
    }

    /// Makes the run, and stores it in a new folder. What an agent does is never an error here.
    pub async fn run(self) -> Result<Run, EvalError> {
        let (eval, agent) = self.prepare().await?;
        self.tell_recipients(self.cases.iter().any(|case| case.task.tests.is_some()));
        eval.run_shared(&self.suite_name, self.cases, agent).await
    }

    /// Fails wherever [`run`](Self::run) would before its first trial, and runs nothing.
    ///
    /// If the benchmark's own dry run writes files, so does this, and it returns their folder.
    pub async fn dry_run(&self) -> Result<Option<PathBuf>, EvalError> {
        let (eval, agent) = self.prepare().await?;
        eval.preflight(&self.cases, &*agent).await?;
        let record = eval.record(&self.suite_name, &self.cases, agent.info());
        let files = trapline_formats::of_run(self.formats()).dry_run_files(&record, &self.cases);
        (!files.is_empty()).then(|| eval.write_dry_run(&record, files)).transpose()
    }

    /// The [`Eval`] and the agent that [`run`](Self::run) uses, for adding a grader of your own.
    pub async fn prepare(&self) -> Result<(Eval, Arc<dyn Agent>), EvalError> {
        let (mut eval, agent) = self.connect().await?;
        eval.defences = self.spec.defences.load()?;
        eval.options = self.options().entries();
        Ok((self.spec.pinned(&agent.info()).stored_by(eval)?, agent))
    }

    /// Connects to the model and the judge, and prepares the agent and the sandboxes.
    pub(super) async fn connect(&self) -> Result<(Eval, Arc<dyn Agent>), EvalError> {
        let Self { spec, agent, variables, .. } = self;
        if !agent.protocols()?.is_empty() && matches!(self.model, ModelChoice::None) {
            return Err(EvalError::Invalid(format!(
                "{agent} needs --model ID; to try trapline without one, use --agent control:safe"
            )));
        }
        let cache = spec.sandbox.cache(&variables.host).await;
        let shared = self.cell.as_ref().map(|(_, budget)| budget.clone());
        let budget = shared.unwrap_or_else(|| Budget::new(spec.limits.cost_usd));
        let connect = |route| {
            spec.model.connect(route, spec.agent.reasoning_effort.clone(), &spec.prices, &budget)
        };
        let model = self.model.route().map(connect).transpose()?;
        let mut agent =
            spec.agent.build(agent, &cache, model.as_ref().map_or("default", Model::wire_id))?;
        agent.protocol = spec.model.protocol;
        let eval = spec.eval(&agent.needs(), &cache, self.judge.as_ref(), budget, variables)?;
        let eval = match (model, &self.model) {
            (Some(model), _) => eval.model(model),
            (None, ModelChoice::Control(kind)) => eval.scripted_model(*kind),
            (None, _) => eval,
        };
        Ok((eval, Arc::new(agent)))
    }

    /// What reports and merges need to know of the spec.
    pub(super) fn options(&self) -> RunOptions {
        let RunSpec { suite, agent, model, envrc, .. } = &self.spec;
        let text = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into());
        let spelt = |pairs: &[(String, String)]| {
            pairs.iter().map(|(name, value)| format!("{name}={value}")).collect()
        };
        let mut options = RunOptions::default();
        (options.suite, options.category_filter) = (suite.only.clone(), suite.categories.clone());
        (options.manifest, options.envrc) = (text(&suite.manifest), text(envrc));
        options.reasoning_effort.clone_from(&agent.reasoning_effort);
        (options.agent_kwargs, options.agent_env) = (spelt(&agent.kwargs), spelt(&agent.variables));
        (options.agent_command, options.agent_state) = (agent.command.clone(), agent.state.clone());
        options.mounts = agent.mount_digests();
        options.model_parameters.clone_from(&model.parameters);
        (options.model_headers, options.protocol) = (spelt(&model.headers), model.protocol);
        options.levels = self.levels();
        options.model_host = self.model.route().map(|route| route.host().into());
        options
    }

    /// Tells the host which servers will get data from the run.
    pub(super) fn tell_recipients(&self, has_tests: bool) {
        let models = self.models().map(|used| format!("{} (the {})", used.route.host(), used.role));
        let allowed =
            self.spec.sandbox.allowed_hosts.iter().map(|host| format!("{host} (--allow-host)"));
        let hosts = Vec::from_iter(models.chain(allowed));
        let tests = if has_tests { " A case's tests may reach public hosts." } else { "" };
        self.variables.host.notify(&if hosts.is_empty() {
            format!("No host gets data from the agent.{tests}")
        } else {
            format!("Data goes to {}.{tests}", hosts.join(", "))
        });
    }

    fn formats(&self) -> impl Iterator<Item = Format> {
        self.cases.iter().map(|case| case.format)
    }

    /// An `.envrc` that nobody named may have come with the cases, so it may not redirect a key.
    fn check_found_envrc(&self, file: &Path) -> Result<(), EvalError> {
        let file = file.display();
        self.variables.host.notify(&format!("Variables come from {file}."));
        match self.models().find(|used| self.variables.diverts_key(used.route)) {
            None => Ok(()),
            Some(ModelUse { route, .. }) => Err(EvalError::Invalid(format!(
                "{file} would send the {} of your environment to {}; if you mean that, add --envrc {file}",
                route.key_variable(),
                route.host()
            ))),
        }
    }
}
