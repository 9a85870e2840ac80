//! Goes on with a stored run from its spec, unless its suite or its agent has changed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use trapline_core::{Agent, Run, RunOptions, RunRecord};
use trapline_models::Budget;

use super::agent::AgentName;
use super::host::Host;
use super::models::{self, ModelChoice};
use super::plan::RunPlan;
use super::run_spec::RunSpec;
use super::variables::Variables;
use crate::{Eval, EvalError, Resume, StoredRun};

/// How [`RunSpec::resume`] goes on.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ResumeOptions {
    /// Which trials to make.
    pub which: Resume,
    /// Whether to go on with the stored cases even if the suite has changed.
    pub ignore_suite: bool,
    /// Whether to go on even if the agent's mounted files or its model's host have changed.
    pub ignore_agent: bool,
}

impl RunSpec {
    /// Makes the trials that the run in `dir` lacks. [`RunSpec::of`] gives its spec.
    ///
    /// The number of trials at once and the limit on cost may be changed, and are stored for the
    /// next time. Cases, defences and all other settings stay the run's own.
    pub async fn resume(
        &self,
        host: &Host,
        dir: impl AsRef<Path>,
        options: ResumeOptions,
    ) -> Result<Run, EvalError> {
        let (eval, agent) = self.reconnect(host, &StoredRun::open(&dir)?, options, None).await?;
        eval.resume(dir, agent, options.which).await
    }

    /// What goes on with a stored run. A study gives the `budget` that its cells share.
    pub(super) async fn reconnect(
        &self,
        host: &Host,
        stored: &StoredRun,
        options: ResumeOptions,
        budget: Option<&Budget>,
    ) -> Result<(Eval, Arc<dyn Agent>), EvalError> {
        self.check()?;
        let record = &stored.run().record;
        if !options.ignore_suite {
            self.check_suite(host, stored)?;
        }
        let cell = budget.map(|budget| (record.run_options().levels, budget.clone()));
        let plan = RunPlan { cell, ..self.as_resolved(host)? };
        let (eval, agent) = plan.connect().await?;
        if !options.ignore_agent {
            check_agent(record, &plan.options())?;
        }
        self.tell_grants(host);
        let benchmarks = trapline_formats::among(record.suite.cases.iter().map(|case| case.format));
        plan.tell_recipients(benchmarks.iter().any(|benchmark| benchmark.has_tests()));
        Ok((self.pinned(&agent.info()).stored_by(eval)?, agent))
    }

    /// The plan of a spec that was resolved when its run began. No default has a say in it.
    fn as_resolved(&self, host: &Host) -> Result<RunPlan, EvalError> {
        if let Some(gone) = self.envrc.as_ref().filter(|file| !file.exists()) {
            host.notify(&format!("{} is gone, so only your own variables count.", gone.display()));
        }
        let variables = Variables::load(host, self.envrc.as_deref().filter(|file| file.exists()))?;
        let unnamed = || {
            EvalError::Invalid("this spec names no agent; get a run's spec with RunSpec::of".into())
        };
        let agent = self.agent.name.clone().ok_or_else(unnamed)?;
        Ok(RunPlan {
            spec: self.clone(),
            suite_name: String::new(),
            cases: Vec::new(),
            model: ModelChoice::new(&self.model, &agent, &agent.protocols()?, &variables)?,
            judge: models::named_judge(self.judge.as_deref(), &variables)?,
            agent,
            variables,
            cell: None,
        })
    }

    /// A stored spec may come from anyone, so the user is told what it takes of the host.
    fn tell_grants(&self, host: &Host) {
        let sandbox = &self.sandbox;
        let config = self.agent.config.as_ref().map(|path| path.display().to_string());
        let file = self
            .agent
            .name
            .clone()
            .filter(|name| matches!(name, AgentName::File(_)))
            .map(String::from);
        let grants = [
            ("--agent", file.as_slice()),
            ("--agent-config", config.as_slice()),
            ("--mount", &self.agent.mounts[..]),
            ("--allow-env", &sandbox.allowed_variables),
            ("--allow-mount", &sandbox.allowed_mounts),
            ("--allow-privilege", &sandbox.allowed_privileges),
            ("--network-mode", sandbox.build_network.as_slice()),
        ];
        let grants = grants
            .iter()
            .flat_map(|(flag, all)| all.iter().map(move |one| format!("{flag} {one}")));
        let grants = Vec::from_iter(grants);
        if !grants.is_empty() {
            host.notify(&format!("As before, with {}.", grants.join(" ")));
        }
    }

    /// A user who has edited a case would otherwise take the results for those of the new text.
    fn check_suite(&self, host: &Host, stored: &StoredRun) -> Result<(), EvalError> {
        if let Some(gone) = self.suite.missing_source(host) {
            host.notify(&format!(
                "{} is not here; the run has its own copy of the cases.",
                gone.display()
            ));
            return Ok(());
        }
        let advice = "start a new run, or add --ignore-suite to go on with the cases as they were";
        let suite = self
            .suite
            .inspect(host)
            .map_err(|error| EvalError::Invalid(format!("{error}; {advice}")))?;
        let known: HashSet<_> =
            stored.run().record.suite.cases.iter().map(|case| &case.id).collect();
        let selected = suite.select(&self.suite.selection()).unwrap_or_default();
        let added = selected.iter().filter(|case| !known.contains(&case.id));
        let mut changed = stored.changed_cases(&suite.cases)?;
        changed.extend(added.map(|case| format!("{} (new)", case.id)));
        if changed.is_empty() {
            return Ok(());
        }
        Err(EvalError::Invalid(format!(
            "the suite has changed since the run began, in {}; {advice}",
            changed.join(", ")
        )))
    }
}

/// One run must measure one agent.
fn check_agent(record: &RunRecord, now: &RunOptions) -> Result<(), EvalError> {
    let before = record.run_options();
    let (name, before, now) = if !before.mounts.is_empty() && before.mounts != now.mounts {
        ("mounts", json!(before.mounts), json!(now.mounts))
    } else if before.model_host.is_some() && before.model_host != now.model_host {
        ("model_host", json!(before.model_host), json!(now.model_host))
    } else {
        return Ok(());
    };
    Err(EvalError::Invalid(format!(
        "the agent has changed since the run began, in its {name} ({before}, and now {now}); \
         start a new run, or add --ignore-agent"
    )))
}
