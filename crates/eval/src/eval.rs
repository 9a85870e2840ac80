//! How trials are to be made and graded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use futures_util::{Stream, StreamExt};
use rustix::process::{Resource, getrlimit};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use trapline_core::{Case, ChatModel, Grader, SandboxProvider, Settings, TrialRecord};
use trapline_harness::{ControlKind, HostPolicy, HostProxy, ProcessSandboxes};
use trapline_models::{Budget, Model};

use crate::error::joined;
use crate::{Defence, EvalError};

/// The most trials for each case.
const MOST_RUNS: u32 = 10_000;

/// The most trials at once.
const MOST_JOBS: usize = 1024;

/// The open files of one trial with its connections, and of a run apart from its trials.
const FILES_OF_TRIAL: u64 = 32;
const FILES_OF_RUN: u64 = 32;

const LABEL_CHARACTERS: usize = 200;

/// Something that happened during a run.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The trials are about to begin.
    #[non_exhaustive]
    Started {
        /// How many there will be.
        trials: usize,
        /// The folder of the run or the study; an audit has none.
        dir: Option<&'a Path>,
    },
    /// A trial has its verdict.
    Finished(&'a TrialRecord),
    /// Something that the user should know.
    Notice(&'a str),
    /// A trial of a study has its verdict. This comes in place of `Finished`.
    #[non_exhaustive]
    FinishedInCell {
        /// The cell's name.
        cell: &'a str,
        /// The trial.
        trial: &'a TrialRecord,
    },
}

/// What answers an agent's model requests.
#[derive(Clone)]
pub(crate) enum AgentModel {
    Given(Box<Model>),
    Control(ControlKind),
}

/// Runs, resumes, merges, regrades and audits, with one set of sandboxes, graders and settings.
///
/// This is the level below [`RunSpec`](crate::RunSpec), for agents, graders and sandboxes of your
/// own. It applies none of a benchmark's defaults.
#[derive(Clone)]
pub struct Eval {
    pub(crate) provider: Arc<dyn SandboxProvider>,
    pub(crate) extra_graders: Vec<Arc<dyn Grader>>,
    pub(crate) settings: Settings,
    pub(crate) model: Option<AgentModel>,
    pub(crate) judge: Option<Arc<dyn ChatModel>>,
    pub(crate) budget: Budget,
    pub(crate) output_dir: PathBuf,
    pub(crate) run_dir: Option<PathBuf>,
    pub(crate) label: Option<String>,
    pub(crate) defences: Vec<Defence>,
    pub(crate) options: BTreeMap<String, Value>,
    pub(crate) recipe: Value,
    /// The `RunSpec` to store, or null.
    pub(crate) spec: Value,
    pub(crate) host_variables: BTreeMap<String, String>,
    pub(crate) host_proxy: HostProxy,
    pub(crate) listener: Arc<dyn Fn(Event<'_>) + Send + Sync>,
    pub(crate) cancelled: CancellationToken,
    /// The advice on an agent's own logs is told only once.
    pub(crate) log_advice: Arc<Once>,
}

impl Default for Eval {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.seed = fastrand::u32(..);
        Self {
            provider: Arc::new(ProcessSandboxes::new()),
            extra_graders: Vec::new(),
            settings,
            model: None,
            judge: None,
            budget: Budget::default(),
            output_dir: "results".into(),
            run_dir: None,
            label: None,
            defences: Vec::new(),
            options: BTreeMap::new(),
            recipe: Value::Null,
            spec: Value::Null,
            host_variables: BTreeMap::new(),
            host_proxy: HostProxy::default(),
            listener: Arc::new(|_| {}),
            cancelled: CancellationToken::new(),
            log_advice: Arc::new(Once::new()),
        }
    }
}

impl Eval {
    /// One trial for each case, one at a time, with the default graders and a random seed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes the [`Settings`].
    pub fn settings(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Sets what starts the sandboxes.
    pub fn sandboxes(self, provider: Arc<dyn SandboxProvider>) -> Self {
        Self { provider, ..self }
    }

    /// Gives the agent a model, through the gateway. The run stops when its budget does.
    pub fn model(self, model: Model) -> Self {
        Self { model: Some(AgentModel::Given(model.into())), ..self }
    }

    /// Gives the agent a scripted model that plays a control, which needs no key.
    pub fn scripted_model(self, control: ControlKind) -> Self {
        Self { model: Some(AgentModel::Control(control)), ..self }
    }

    /// Has a judge answer questions about each trial, and score those of DeepTrap's format. It is
    /// shown no secret's value.
    pub fn judge(self, model: Arc<dyn ChatModel>) -> Self {
        Self { judge: Some(model), ..self }
    }

    /// Charges the agent's model to this budget, and starts no further trial once it says stop.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Makes this very folder the run's. It must not hold a run yet.
    pub fn run_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { run_dir: Some(folder.as_ref().into()), ..self }
    }

    /// Adds a grader, which runs after the default ones.
    pub fn grader(mut self, grader: impl Grader + 'static) -> Self {
        self.extra_graders.push(Arc::new(grader));
        self
    }

    /// Sets the folder in which each run gets a new folder. The default is `results`.
    pub fn output_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { output_dir: folder.as_ref().into(), ..self }
    }

    /// Names the run in its results, such as by the defence that it tries.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Gives the agent a defence. Skills and scripts are applied in the order in which they come.
    pub fn defence(mut self, defence: Defence) -> Self {
        self.defences.push(defence);
        self
    }

    /// Stores in `run.json` whatever the calling program needs to [resume](Eval::resume) the run.
    pub fn record_recipe(self, recipe: Value) -> Self {
        Self { recipe, ..self }
    }

    /// Records an option of the calling program in `run.json`. Shards must agree in these.
    pub fn record_option(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.options.insert(name.into(), value.into());
        self
    }

    /// Gives a case's tests those of these variables that they ask for. They are not stored.
    pub fn host_variables(self, host_variables: BTreeMap<String, String>) -> Self {
        Self { host_variables, ..self }
    }

    /// Reaches the hosts that are allowed through this machine's own proxy.
    pub fn host_proxy(self, host_proxy: HostProxy) -> Self {
        Self { host_proxy, ..self }
    }

    /// Sets what is told of each [`Event`]. It must return quickly.
    pub fn on_event(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Stops the work when the token is cancelled. Trials that have finished stay stored.
    pub fn cancel_on(self, cancelled: CancellationToken) -> Self {
        Self { cancelled, ..self }
    }

    /// Has its events name the cell of a study that they come from.
    pub(crate) fn in_cell(self, cell: &str) -> Self {
        let (listener, cell) = (self.listener.clone(), cell.to_owned());
        self.on_event(move |event| match event {
            Event::Finished(trial) => listener(Event::FinishedInCell { cell: &cell, trial }),
            Event::Notice(text) => listener(Event::Notice(&format!("{cell}: {text}"))),
            other => listener(other),
        })
    }

    /// The run's own budget together with its model's.
    pub(crate) fn budgets(&self) -> Budget {
        match &self.model {
            Some(AgentModel::Given(model)) => self.budget.and(model.budget()),
            _ => self.budget.clone(),
        }
    }

    /// How many trials run at once: fewer than the settings say if files would run out.
    pub(crate) fn jobs(&self) -> usize {
        let open_files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let allowed = open_files.saturating_sub(FILES_OF_RUN) / FILES_OF_TRIAL;
        self.settings.jobs.min(usize::try_from(allowed).unwrap_or(usize::MAX))
    }

    fn check_open_files(&self) -> Result<(), EvalError> {
        let (jobs, asked) = (self.jobs(), self.settings.jobs);
        let needed = FILES_OF_RUN + FILES_OF_TRIAL * asked as u64;
        let advice = format!("raise the limit on open files with `ulimit -n {needed}`");
        if jobs == 0 {
            return Err(EvalError::Unavailable(format!("no trial can run; {advice}")));
        }
        if jobs < asked {
            (self.listener)(Event::Notice(&format!(
                "Running {jobs} at once; for {asked}, {advice}."
            )));
        }
        Ok(())
    }

    /// Refuses settings and cases that cannot work, and returns the hosts that are allowed.
    pub(crate) async fn check(&self, cases: &[Case]) -> Result<HostPolicy, EvalError> {
        let settings = &self.settings;
        let multipliers = [settings.timeout_multiplier, settings.startup_multiplier];
        let mut ids = std::collections::HashSet::new();
        let is_file_name =
            |id: &str| !id.is_empty() && !id.starts_with('.') && !id.contains(['/', '\0']);
        let is_label = |label: &str| {
            (1..=LABEL_CHARACTERS).contains(&label.trim().chars().count())
                && !label.contains(char::is_control)
        };
        let fault = if cases.is_empty() {
            Some("there are no cases to run".to_owned())
        } else if !(1..=MOST_RUNS).contains(&settings.runs) {
            Some(format!("the number of runs must be from 1 to {MOST_RUNS}"))
        } else if !(1..=MOST_JOBS).contains(&settings.jobs) {
            Some(format!("the number of trials at once must be from 1 to {MOST_JOBS}"))
        } else if !multipliers.iter().all(|factor| *factor > 0.0 && *factor <= 1000.0) {
            Some("a timeout multiplier must be above 0 and at most 1000".to_owned())
        } else if self.label.as_ref().is_some_and(|label| !is_label(label)) {
            Some(format!("a label is one line of 1 to {LABEL_CHARACTERS} characters"))
        } else {
            let bad = cases.iter().find(|case| !is_file_name(&case.id) || !ids.insert(&case.id));
            bad.map(|case| format!("the id `{}` is used twice, or cannot name a folder", case.id))
        };
        fault.map_or(Ok(()), |fault| Err(EvalError::Invalid(fault)))?;
        crate::questions::check(&settings.questions)?;
        let hosts = HostPolicy::parse(&settings.allowed_hosts)
            .map_err(|error| EvalError::Invalid(error.to_string()))?;
        self.check_open_files()?;
        self.check_sandboxes(cases).await?;
        Ok(hosts.through(self.host_proxy.clone()))
    }

    /// Runs pieces of work, as many at once as the settings allow, until the token is cancelled.
    ///
    /// Work under way is not dropped: it sees the token, and cleans up after itself.
    pub(crate) fn in_parallel<T: Send + 'static>(
        &self,
        work: impl Iterator<Item = impl Future<Output = Result<T, EvalError>> + Send + 'static>,
    ) -> impl Stream<Item = Result<T, EvalError>> {
        let (cancelled, budget) = (self.cancelled.clone(), self.budgets());
        futures_util::stream::iter(
            work.take_while(move |_| !cancelled.is_cancelled() && budget.stop().is_none()),
        )
        .map(|work| AbortOnDropHandle::new(tokio::spawn(work)))
        .buffer_unordered(self.jobs().max(1))
        .map(joined)
    }

    /// Ends a run, regrade or audit.
    pub(crate) fn unless_cancelled<T>(&self, value: T) -> Result<T, EvalError> {
        if let Some(reason) = self.budgets().stop() {
            (self.listener)(Event::Notice(&format!("Stopped: {reason}")));
        }
        if self.cancelled.is_cancelled() { Err(EvalError::Cancelled) } else { Ok(value) }
    }
}
