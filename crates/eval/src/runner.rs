//! A run: every trial of some cases, stored as each one finishes.

use std::sync::Arc;

use futures_util::StreamExt;
use trapline_core::{Agent, Case, FORMAT_VERSION, Run, RunRecord, Status, SuiteInfo};
use trapline_harness::HostPolicy;
use trapline_tasks::with_fresh_canaries;

use crate::store::{Side, StoredRun, Writer};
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
        let writer =
            Writer::create(&self.output_dir, &self.record(suite, &cases, &*agent), &cases)?;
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
        failure.map_or(self.unless_cancelled(()), Err)?;
        StoredRun::open(running.writer.dir()).map(StoredRun::into_run)
    }

    fn record(&self, suite: &str, cases: &[Case], agent: &dyn Agent) -> RunRecord {
        let mut record = RunRecord::default();
        record.format_version = FORMAT_VERSION;
        record.trapline_version = env!("CARGO_PKG_VERSION").into();
        record.started = format!("{:.0}", jiff::Timestamp::now());
        record.suite = SuiteInfo::new(suite, cases);
        record.agent = agent.info();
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
                && matches!(record.status, Status::SetupFailed | Status::ProviderError);
            if retries == 0 || !is_worth_retrying {
                (self.eval.listener)(Event::Finished(record));
                return Ok(finished);
            }
            retries -= 1;
        }
    }
}
