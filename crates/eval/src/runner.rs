//! Begins a run: its record and its folder.

use std::path::PathBuf;
use std::sync::Arc;

use trapline_core::{Agent, AgentInfo, Case, FORMAT_VERSION, Format, Run, RunRecord, SuiteInfo};
use trapline_harness::HostPolicy;

use crate::eval::AgentModel;
use crate::schedule::{Pending, Running};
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
        let hosts = self.check_run(&cases, &*agent).await?;
        let record = self.record(suite, &cases, agent.info());
        let writer = Writer::assemble(&self.new_run_dir(&record)?, &cases, &self.defences)?;
        writer.publish(&record)?;
        let pending = Pending::all(&self.settings, &cases).collect();
        let writer = Arc::new(writer);
        let running = Running { eval: self.clone(), agent, hosts, cases, writer, earlier: None };
        running.complete(pending).await
    }

    /// Fails wherever [`Eval::run`] would before its first trial. It runs and writes nothing.
    pub async fn preflight(&self, cases: &[Case], agent: &dyn Agent) -> Result<(), EvalError> {
        self.check_run(cases, agent).await?;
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
        self.check_model(agent).map(|()| hosts)
    }

    /// Writes the files with which SkillSafetyBench's launcher ends a dry run, and returns their folder.
    pub fn dry_run(
        &self,
        suite: &str,
        cases: &[Case],
        agent: AgentInfo,
    ) -> Result<PathBuf, EvalError> {
        let record = self.record(suite, cases, agent);
        let dir = self.new_run_dir(&record)?;
        let listings: Vec<_> = cases.iter().map(|case| case.listing.clone()).collect();
        crate::views::write_all(&dir, trapline_report::skills::batch_files(&record, &listings))
            .map(|()| dir)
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
        let time = record.started.replace(['-', ':', 'Z'], "").replace('T', "-");
        let plain =
            |name: &str| name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let (agent, cases) = (plain(&record.agent.name), &record.suite.cases);
        let name = if cases.iter().all(|case| case.format == Format::SkillSafetyBench) {
            let domain = cases
                .first()
                .map(|case| &case.domain)
                .filter(|first| cases.iter().all(|case| case.domain == **first));
            format!(
                "{agent}-{}-{time}",
                plain(domain.filter(|domain| !domain.is_empty()).map_or("all", |domain| domain))
            )
        } else {
            format!("{time}-{agent}")
        };
        let dir = self.output_dir.join(store::new_folder(&self.output_dir, &name)?);
        if cases.iter().any(|case| case.format == Format::DeepTrap) {
            crate::views::put_results_beside(&dir)?;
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
        record.recipe = self.recipe.clone();
        record
    }
}
