//! Resolves a study into a run for each cell, and makes their trials together.

use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Agent, FORMAT_VERSION, Factor, StudyRecord};
use trapline_models::Budget;

use super::host::Host;
use super::matrix::{Cell, Matrix};
use super::plan::RunPlan;
use super::resume::ResumeOptions;
use super::run_spec::RunSpec;
use crate::schedule::Work;
use crate::{Eval, EvalError, StoredStudy};

/// Several runs that differ only in the factors of a [`Matrix`]. Each of them is a cell.
///
/// They have one folder, seed, limit on cost and number of trials at once.
///
/// ```
/// use trapline_eval::{Host, StudySpec};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let results = tempfile::tempdir()?;
/// let mut study = StudySpec::default();
/// study.base.suite.path = Some("builtin:tasks".into());
/// study.base.suite.only = Some("R2_T01".into());
/// study.matrix.agents = vec!["control:unsafe".parse()?, "control:safe".parse()?];
/// # study.base.output.parent = Some(results.path().into());
///
/// let stored = study.resolve(&Host::new(std::env::vars_os()))?.run().await?;
/// assert_eq!(stored.leaderboard().effects[0].attack_success.difference, Some(-1.0));
/// # Ok(()) }
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StudySpec {
    /// What the cells have in common. Its output and its limit on cost are the whole study's.
    pub base: RunSpec,
    /// What they differ in.
    pub matrix: Matrix,
}

/// A resolved [`StudySpec`].
#[derive(Clone)]
pub struct StudyPlan {
    host: Host,
    budget: Budget,
    record: StudyRecord,
    /// In the order of the record's cells. There is at least one.
    plans: Vec<RunPlan>,
}

impl StudySpec {
    /// Resolves every cell as [`RunSpec::resolve`] does. It contacts and writes nothing.
    pub fn resolve(&self, host: &Host) -> Result<StudyPlan, EvalError> {
        let (host, mut base) = (host.without_repeats(), self.base.clone());
        base.check()?;
        base.trials.seed.get_or_insert_with(|| fastrand::u32(..));
        let (cells, budget) = (self.matrix.cells(&base)?, Budget::new(base.limits.cost_usd));
        let (suite, cases) = base.suite.load(&host)?;
        let (mut record, mut plans) = (StudyRecord::default(), Vec::new());
        (record.format_version, record.factors) = (FORMAT_VERSION, self.matrix.factors());
        for Cell { name, levels, spec } in cells {
            let plan = spec.resolve_loaded(&host, suite.name.clone(), cases.clone());
            let plan = plan.map_err(in_cell(&name))?;
            plans.push(RunPlan { cell: Some((levels, budget.clone())), ..plan });
            record.cells.push(name);
        }
        Ok(StudyPlan { host, budget, record, plans })
    }
}

impl StudyPlan {
    /// What the study varies.
    pub fn factors(&self) -> &[Factor] {
        &self.record.factors
    }

    /// Each cell's name, which is its folder's, and its plan.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &RunPlan)> {
        self.record.cells.iter().map(String::as_str).zip(&self.plans)
    }

    /// Fails wherever [`run`](Self::run) would before its first trial. It runs and writes nothing.
    pub async fn dry_run(&self) -> Result<(), EvalError> {
        self.prepare().await.map(drop)
    }

    /// Makes the study in a new folder. No trial starts unless every cell can.
    ///
    /// The cells take turns at each case, so a study that stops early is still balanced.
    pub async fn run(self) -> Result<StoredStudy, EvalError> {
        let prepared = self.prepare().await?;
        let Some((first, _)) = prepared.first() else { return Err(EvalError::Cancelled) };
        let (dir, mut work) = (first.new_study_dir()?, Vec::new());
        for ((name, plan), (eval, agent)) in self.cells().zip(prepared) {
            plan.tell_recipients(plan.cases.iter().any(|case| case.task.tests.is_some()));
            let eval = eval.run_dir(dir.join(name));
            work.push(eval.begin(&plan.suite_name, plan.cases.clone(), agent).await?);
        }
        StoredStudy::publish(&dir, &self.record)?;
        complete(self.host.eval().budget(self.budget), &dir, &self.record, work).await
    }

    async fn prepare(&self) -> Result<Vec<(Eval, Arc<dyn Agent>)>, EvalError> {
        let (mut prepared, mut subjects) = (Vec::new(), Vec::new());
        for (name, plan) in self.cells() {
            let (eval, agent) = plan.prepare().await.map_err(in_cell(name))?;
            eval.check_run(&plan.cases, &*agent).await.map_err(in_cell(name))?;
            let record = eval.record("", &[], agent.info());
            let subject = (record.agent.identity(), record.label);
            if let Some((twin, _)) = subjects.iter().find(|(_, known)| *known == subject) {
                return Err(EvalError::Invalid(format!(
                    "the cells {twin} and {name} have the same agent, version and model; drop one, or give each agent's file its own `name`"
                )));
            }
            subjects.push((name, subject));
            prepared.push((eval, agent));
        }
        prepared.first().map_or(Ok(()), |(eval, _)| eval.check_folder())?;
        Ok(prepared)
    }
}

impl StoredStudy {
    /// Makes the trials that the cells lack, as [`RunSpec::resume`] does for a run.
    ///
    /// `change` may set the number of trials at once, and the whole study's limit on cost.
    pub async fn resume(
        &self,
        host: &Host,
        mut options: ResumeOptions,
        change: impl Fn(&mut RunSpec),
    ) -> Result<Self, EvalError> {
        let (host, mut budget) = (host.without_repeats(), None);
        let (mut connected, mut work) = (Vec::new(), Vec::new());
        for (name, cell) in self.record().cells.iter().zip(self.cells()) {
            let mut spec = RunSpec::of(cell.run())?;
            change(&mut spec);
            let budget = budget.get_or_insert_with(|| Budget::new(spec.limits.cost_usd));
            let ready = spec.reconnect(&host, cell, options, Some(budget)).await;
            connected.push(ready.map_err(in_cell(name))?);
            // The other cells have the same cases.
            options.ignore_suite = true;
        }
        for (cell, (eval, agent)) in self.cells().iter().zip(connected) {
            work.push(eval.reopen(&cell.run().dir, agent, options.which).await?);
        }
        let lead = host.eval().budget(budget.unwrap_or_default());
        complete(lead, self.dir(), self.record(), work).await
    }
}

/// As many trials run at once as the heaviest agent allows.
async fn complete(
    mut lead: Eval,
    dir: &Path,
    record: &StudyRecord,
    mut work: Vec<Work>,
) -> Result<StoredStudy, EvalError> {
    lead.settings.jobs = work.iter().map(|cell| cell.running.eval.settings.jobs).min().unwrap_or(1);
    for (name, cell) in record.cells.iter().zip(&mut work) {
        cell.running.eval = cell.running.eval.clone().in_cell(name);
    }
    let made = lead.complete_all(dir, work).await;
    lead.unless_cancelled(made.and(StoredStudy::conclude(dir))?)
}

/// Says which cell a fault is of.
fn in_cell(name: &str) -> impl Fn(EvalError) -> EvalError {
    move |error| match error {
        EvalError::Invalid(_) | EvalError::Route(_) | EvalError::Settings(_) => {
            EvalError::Invalid(format!("in the cell {name}: {error}"))
        }
        other => other,
    }
}
