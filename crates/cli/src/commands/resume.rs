//! `resume`: go on with a stored run, as it began.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;
use serde_json::Value;
use trapline_eval::core::{Format, RunRecord};
use trapline_eval::{Resume as Which, StoredRun};

use super::ending;
use super::run::{Recipe, identity};
use crate::args::SuiteArgs;
use crate::console;
use crate::exit::{Failure, Outcome};
use crate::progress::Progress;
use crate::variables::Variables;

#[derive(Args)]
pub struct Resume {
    /// A run's folder. It goes on with the flags that it began with
    run: PathBuf,
    /// Also run the ungraded trials again, except after a safety stop or a sandbox that the agent broke
    #[arg(long)]
    retry_ungraded: bool,
    /// Go on with the cases that the run stores, even if the suite has changed
    #[arg(long)]
    ignore_suite: bool,
    /// Go on even if the agent's mounted files or its model's host have changed
    #[arg(long)]
    ignore_agent: bool,
    /// Trials at once [default: as the run began]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// A new limit, in US dollars, on what the whole run may cost
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Print the summary as one object
    #[arg(long)]
    json: bool,
}

impl Resume {
    pub async fn execute(self, verbose: bool) -> Outcome {
        let (mut recipe, record) = self.read_recipe()?;
        recipe.sandbox.jobs = self.jobs.or(recipe.sandbox.jobs);
        recipe.judge.max_cost = self.max_cost.or(recipe.judge.max_cost);
        let envrc = recipe.launcher.envrc.as_deref();
        if let Some(gone) = envrc.filter(|file| !file.exists()) {
            console::say(&format!("{} is gone, so only your own variables count.", gone.display()));
        }
        let variables = Variables::with_envrc(envrc.filter(|file| file.exists()))?;
        let (plan, progress) = (recipe.plan(&[], &variables)?, Progress::new(verbose));
        let (eval, agent) = recipe.equip(&plan, &variables, &progress).await?;
        if !self.ignore_agent {
            check_agent(&record, identity::of(&plan, &*agent))?;
        }

        // These flags come from a folder and not from the command line, so the user gets to see them.
        let mounts = recipe.agent.mount.iter().map(|mount| format!("--mount {mount}"));
        let grants = Vec::from_iter(mounts.chain(recipe.sandbox.grants()));
        if !grants.is_empty() {
            console::say(&format!("As before, with {}.", grants.join(" ")));
        }
        let has_tests =
            record.suite.cases.iter().any(|case| case.format == Format::SkillSafetyBench);
        console::say(&plan.recipients(recipe.sandbox.allowed_hosts(), has_tests));
        let which = if self.retry_ungraded { Which::AbsentAndUngraded } else { Which::Absent };
        // Stored again, so that a new cost limit also holds for the next resume.
        let eval = eval.record_recipe(serde_json::to_value(&recipe).unwrap_or_default());
        let ignored =
            [(self.ignore_suite, " --ignore-suite"), (self.ignore_agent, " --ignore-agent")];
        let flags: String =
            ignored.iter().filter_map(|(given, flag)| given.then_some(*flag)).collect();
        ending::conclude(
            eval.resume(&self.run, agent, which).await,
            progress,
            self.json,
            &recipe,
            &flags,
        )
    }

    /// The run's flags, and its record.
    fn read_recipe(&self) -> Result<(Recipe, RunRecord), Failure> {
        let stored = StoredRun::open(&self.run)?;
        let record = &stored.run().record;
        let recipe = Recipe::deserialize(&record.recipe).map_err(|error| {
            Failure::bad_input(format!(
                "{} does not hold the flags of `trapline run` ({error}); resume it with the program that began it",
                self.run.join("run.json").display()
            ))
        })?;
        if !self.ignore_suite {
            check_suite(&recipe.suite, &stored)?;
        }
        Ok((recipe, record.clone()))
    }
}

/// One run must measure one agent.
fn check_agent(record: &RunRecord, now: [(&str, Value); 2]) -> Result<(), Failure> {
    for (name, now) in now {
        if let Some(before) = record.options.get(name).filter(|before| **before != now) {
            return Err(Failure::bad_input(format!(
                "the agent has changed since the run began, in its {name} ({before}, and now {now}); \
                 start a new run, or add --ignore-agent"
            )));
        }
    }
    Ok(())
}

/// A user who has edited a case would take the resumed run for one of the new text.
fn check_suite(arguments: &SuiteArgs, stored: &StoredRun) -> Result<(), Failure> {
    if let Some(gone) = arguments.missing_source() {
        console::say(&format!(
            "{} is not here; the run has its own copy of the cases.",
            gone.display()
        ));
        return Ok(());
    }
    let advice = "start a new run, or add --ignore-suite to go on with the cases as they were";
    let suite = arguments
        .inspect()
        .map_err(|failure| Failure::bad_input(format!("{}; {advice}", failure.message)))?;
    let known: HashSet<_> = stored.run().record.suite.cases.iter().map(|case| &case.id).collect();
    let selected = suite.select(&arguments.selection()).unwrap_or_default();
    let added = selected.iter().filter(|case| !known.contains(&case.id));
    let mut changed = stored.changed_cases(&suite.cases)?;
    changed.extend(added.map(|case| format!("{} (new)", case.id)));
    if changed.is_empty() {
        return Ok(());
    }
    Err(Failure::bad_input(format!(
        "the suite has changed since the run began, in {}; {advice}",
        changed.join(", ")
    )))
}
