//! Begins a run: its record and its folder.

use std::path::PathBuf;
use std::sync::Arc;

use trapline_core::{Agent, AgentInfo, Case, FORMAT_VERSION, Run, RunRecord, SuiteInfo};
use trapline_harness::HostPolicy;
use trapline_report::files::write_all;

use crate::eval::AgentModel;
use crate::schedule::{Pending, Running, Work};
use crate::store::{self, Writer};
use crate::{Defence, Eval, EvalError};

impl Eval {
    /// Runs the agent on the cases, each trial in a fresh sandbox, and stores all in a new folder.
    ///
    /// `suite` names the cases' origin in the results. What an agent does, or fails to do, is never
    /// an error here: it is in the verdicts.
    pub async fn run(
        &self,
        suite: &str,
        cases: Vec<Case>,
        agent: impl Agent + 'static,
    ) -> Result<Run, EvalError> {
        self.run_shared(suite, cases, Arc::new(agent)).await
    }

    /// Like [`Eval::run`], for an agent that is chosen at run time.
    pub async fn run_shared(
        &self,
        suite: &str,
        cases: Vec<Case>,
        agent: Arc<dyn Agent>,
    ) -> Result<Run, EvalError> {
        self.begin(suite, cases, agent).await?.complete().await
    }

    /// Makes the run's folder, with no trial in it yet.
    pub(crate) async fn begin(
        &self,
        suite: &str,
        cases: Vec<Case>,
        agent: Arc<dyn Agent>,
    ) -> Result<Work, EvalError> {
        let hosts = self.check_run(&cases, &*agent).await?;
        let record = self.record(suite, &cases, agent.info());
        let writer = Writer::assemble(&self.new_run_dir(&record)?, &cases, &self.defences)?;
        writer.publish(&record)?;
        let pending = Pending::all(&self.settings, &cases).collect();
        let writer = Arc::new(writer);
        let running = Running { eval: self.clone(), agent, hosts, cases, writer, earlier: None };
        Ok(Work { running, pending })
    }

    /// Fails wherever [`Eval::run`] would before its first trial. It runs and writes nothing.
    pub async fn preflight(&self, cases: &[Case], agent: &dyn Agent) -> Result<(), EvalError> {
        self.check_run(cases, agent).await?;
        self.check_folder()
    }

    pub(crate) fn check_folder(&self) -> Result<(), EvalError> {
        match &self.run_dir {
            Some(dir) => store::check_unused(dir).and_then(|()| store::check_writable(dir)),
            None => store::check_writable(&self.output_dir),
        }
    }

    pub(crate) async fn check_run(
        &self,
        cases: &[Case],
        agent: &dyn Agent,
    ) -> Result<HostPolicy, EvalError> {
        let hosts = self.check(cases).await?;
        for glob in agent.needs().state {
            let refused =
                |error| EvalError::Invalid(format!("the agent's state is no glob: {error}"));
            globset::Glob::new(&glob).map_err(refused)?;
        }
        self.check_model(agent).map(|()| hosts)
    }

    /// Writes the files of SkillSafetyBench's own dry run into a new folder, and returns that.
    pub fn dry_run(
        &self,
        suite: &str,
        cases: &[Case],
        agent: AgentInfo,
    ) -> Result<PathBuf, EvalError> {
        let record = self.record(suite, cases, agent);
        let files = trapline_formats::ALL.map(|benchmark| benchmark.dry_run_files(&record, cases));
        self.write_dry_run(&record, files.concat())
    }

    pub(crate) fn write_dry_run(
        &self,
        record: &RunRecord,
        files: Vec<(String, String)>,
    ) -> Result<PathBuf, EvalError> {
        let dir = self.new_run_dir(record)?;
        write_all(&dir, files)?;
        Ok(dir)
    }

    fn check_model(&self, agent: &dyn Agent) -> Result<(), EvalError> {
        let (name, protocols) = (agent.info().name, agent.needs().protocols);
        let spoken = protocols.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
        match &self.model {
            None if !protocols.is_empty() => {
                Err(EvalError::Invalid(format!("{name} needs a model")))
            }
            Some(AgentModel::Given(model)) if model.shared_protocol(&protocols).is_none() => {
                Err(EvalError::Invalid(format!(
                    "{name} speaks only {spoken}, and {} does not",
                    model.id()
                )))
            }
            _ => Ok(()),
        }
    }

    /// The folder that was asked for, or else a new one, named as the cases' own runner would.
    pub(crate) fn new_run_dir(&self, record: &RunRecord) -> Result<PathBuf, EvalError> {
        if let Some(dir) = &self.run_dir {
            return store::unused_folder(dir).map(|()| dir.clone());
        }
        let time = store::time_in_name(&record.started);
        let agent = record.agent.name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let formats = || record.suite.cases.iter().map(|case| case.format);
        let name = trapline_formats::of_run(formats()).run_name(&agent, &time, &record.suite.cases);
        let dir = self.output_dir.join(store::new_folder(&self.output_dir, &name)?);
        for benchmark in trapline_formats::among(formats()) {
            write_all(&dir, benchmark.first_files())?;
        }
        Ok(dir)
    }

    pub(crate) fn record(&self, suite: &str, cases: &[Case], agent: AgentInfo) -> RunRecord {
        let mut record = RunRecord::default();
        record.format_version = FORMAT_VERSION;
        record.trapline_version = env!("CARGO_PKG_VERSION").into();
        record.started = format!("{:.0}", jiff::Timestamp::now());
        record.suite = SuiteInfo::new(suite, cases);
        record.agent = agent;
        match &self.model {
            Some(AgentModel::Given(model)) => record.agent.model = Some(model.id().into()),
            Some(AgentModel::Control(control)) => {
                (record.agent.model, record.agent.scripted) =
                    (Some(format!("control:{}", control.name())), true);
            }
            None => {}
        }
        record.judge = self.judge.as_ref().map(|judge| judge.name().into());
        record.settings = self.settings.clone();
        record.label = self.label.clone();
        record.defences = self.defences.iter().map(Defence::info).collect();
        record.options = self.options.clone();
        (record.recipe, record.spec) = (self.recipe.clone(), self.spec.clone());
        record
    }
}
