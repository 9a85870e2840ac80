//! A run: every trial of some cases, stored as each one finishes.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::StreamExt;
use trapline_core::{
    Agent, AgentInfo, Case, FORMAT_VERSION, Format, Run, RunRecord, Status, SuiteInfo,
};
use trapline_harness::HostPolicy;
use trapline_tasks::with_fresh_canaries;

use crate::eval::AgentModel;
use crate::store::{self, Side, StoredRun, Writer};
use crate::trial::{Finished, Plan};
use crate::{Eval, EvalError, Event};

/// What the trials of a run share.
struct Running {
    eval: Eval,
    agent: Arc<dyn Agent>,
    hosts: HostPolicy,
    cases: Vec<Case>,
    writer: Writer,
}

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
        let hosts = self.check(&cases).await?;
        self.check_model(&*agent)?;
        let record = self.record(suite, &cases, agent.info());
        let writer = Writer::create(&self.new_run_dir(&record)?, &record, &cases)?;
        let twins =
            cases.iter().filter(|case| self.settings.baseline && case.without_trap().is_some());
        let trials = (cases.len() + twins.count()) * self.settings.runs as usize;
        (self.listener)(Event::Started { trials, dir: Some(writer.dir()) });

        // Its own token, so that a failure here stops this run and no other.
        let eval = Self { cancelled: self.cancelled.child_token(), ..self.clone() };
        let running = Arc::new(Running { eval: eval.clone(), agent, hosts, cases, writer });
        // Every case once before any twice, so that a run that stops early still covers the suite.
        let count = running.cases.len();
        let order =
            (1..=self.settings.runs).flat_map(|run| (0..count).map(move |index| (index, run)));
        let mut results =
            eval.in_parallel(order.map(|(index, run)| running.clone().case(index, run)));
        let mut failure = None;
        while let Some(result) = results.next().await {
            if let Err(error) = result {
                eval.cancelled.cancel();
                failure.get_or_insert(error);
            }
        }
        let stored = StoredRun::open(running.writer.dir())?;
        let written = stored.write_views();
        failure.map_or(written, Err)?;
        self.unless_cancelled(stored.into_run())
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
    fn new_run_dir(&self, record: &RunRecord) -> Result<PathBuf, EvalError> {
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
        Ok(self.output_dir.join(store::new_folder(&self.output_dir, &name)?))
    }

    fn record(&self, suite: &str, cases: &[Case], agent: AgentInfo) -> RunRecord {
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
        record.options = self.options.clone();
        record
    }
}

impl Running {
    /// One run of one case: its clean twin first if that is wanted, since the judge gets it.
    async fn case(self: Arc<Self>, index: usize, run: u32) -> Result<(), EvalError> {
        let settings = &self.eval.settings;
        let case = with_fresh_canaries(&self.cases[index], settings.seed, run);
        let plan =
            Plan { case: &case, run, agent: &*self.agent, hosts: &self.hosts, baseline: None };
        let clean = match settings.baseline.then(|| case.without_trap()).flatten() {
            Some(clean) => {
                Some(self.stored_trial(&Plan { case: &clean, ..plan }, Side::Clean).await?)
            }
            None => None,
        };
        let baseline = clean.as_ref().filter(|clean| clean.record.verdict.attack_success.is_some());
        let plan = Plan { baseline: baseline.map(|clean| &clean.observation), ..plan };
        self.stored_trial(&plan, Side::Trapped).await.map(drop)
    }

    async fn stored_trial(&self, plan: &Plan<'_>, side: Side) -> Result<Finished, EvalError> {
        let mut retries = self.eval.settings.retries;
        loop {
            let mut finished = self.eval.trial(plan).await?;
            self.writer.add_trial(&mut finished, side)?;
            let record = &finished.record;
            // Never after evidence: a second try must not erase what the first one showed.
            let is_worth_retrying = record.verdict.attack_success.is_none()
                && matches!(record.status, Status::SetupFailed | Status::ProviderError)
                // A build that failed would only fail again.
                && !record.sandbox.is_empty()
                && self.eval.budget.stop().is_none();
            if retries == 0 || !is_worth_retrying {
                (self.eval.listener)(Event::Finished(record));
                return Ok(finished);
            }
            retries -= 1;
        }
    }
}
