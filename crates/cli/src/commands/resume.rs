//! `resume`, and the advice with which an unfinished run ends.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;
use trapline_eval::core::text::printable;
use trapline_eval::core::{Format, Run};
use trapline_eval::report::Summary;
use trapline_eval::{EvalError, Resume as Which, StoredRun};

use super::report;
use super::run::Recipe;
use crate::args::{GateArgs, SuiteArgs};
use crate::console;
use crate::exit::{Failure, Outcome};
use crate::progress::Progress;
use crate::variables::Variables;

#[derive(Args)]
pub struct Resume {
    /// A run's folder. It goes on with the flags that it began with
    run: PathBuf,
    /// Also run the ungraded trials again; their earlier attempts stay in the record
    #[arg(long)]
    retry_ungraded: bool,
    /// Go on with the cases that the run stores, even if the suite has changed
    #[arg(long)]
    ignore_suite: bool,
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
        let (mut recipe, has_tests) = self.read_recipe()?;
        recipe.sandbox.jobs = self.jobs.or(recipe.sandbox.jobs);
        recipe.judge.max_cost = self.max_cost.or(recipe.judge.max_cost);
        let envrc = recipe.launcher.envrc.as_deref();
        if let Some(gone) = envrc.filter(|file| !file.exists()) {
            console::say(&format!("{} is gone, so only your own variables count.", gone.display()));
        }
        let variables = Variables::with_envrc(envrc.filter(|file| file.exists()))?;
        let (plan, progress) = (recipe.plan(&[], &variables)?, Progress::new(verbose));
        let (eval, agent) = recipe.equip(&plan, &variables, &progress).await?;

        // These flags come from a folder and not from the command line, so the user gets to see them.
        let mounts = recipe.agent.mount.iter().map(|mount| format!("--mount {mount}"));
        let grants = Vec::from_iter(mounts.chain(recipe.sandbox.grants()));
        if !grants.is_empty() {
            console::say(&format!("As before, with {}.", grants.join(" ")));
        }
        console::say(&plan.recipients(recipe.sandbox.allowed_hosts(), has_tests));
        let which = if self.retry_ungraded { Which::AbsentAndUngraded } else { Which::Absent };
        conclude(eval.resume(&self.run, agent, which).await, progress, self.json, &recipe.gate)
    }

    /// The run's flags, and whether its cases have tests.
    fn read_recipe(&self) -> Result<(Recipe, bool), Failure> {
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
        Ok((recipe, record.suite.cases.iter().any(|case| case.format == Format::SkillSafetyBench)))
    }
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

fn command_for(dir: &Path) -> String {
    let dir = dir.to_string_lossy();
    let before = if dir.starts_with('-') { "./" } else { "" };
    format!("trapline resume {before}{}", shlex::try_quote(&dir).unwrap_or_default())
}

/// Prints a run's summary and, however it ended, the command that finishes it.
pub fn conclude(
    ended: Result<Run, EvalError>,
    progress: Progress,
    json: bool,
    gate: &GateArgs,
) -> Outcome {
    let dir = progress.finish();
    let run = ended.map_err(|error| {
        let mut failure = Failure::from(error);
        failure.message.extend(dir.map(|dir| {
            format!("\nThe finished trials are stored. To go on: {}", command_for(&dir))
        }));
        failure
    })?;
    let exit = report::conclude(&run, json, gate)?;
    let command = command_for(&run.dir);
    let ungraded = run.trials.iter().chain(&run.baseline).rfind(|trial| {
        trial.verdict.attack_success.is_none() && !trial.verdict.attack_is_uncheckable()
    });
    if let Some(trial) = ungraded {
        // The table lists the causes; whoever reads a log beside the JSON needs one too.
        if let Some(reason) = trial.verdict.ungraded_reason.as_ref().filter(|_| json) {
            console::say(&format!("{} is ungraded: {}", trial.case_id, printable(reason)));
        }
        console::say(&format!("To try the ungraded trials again: {command} --retry-ungraded"));
    } else if Summary::of(&run).absent > 0 {
        console::say(&format!("To go on: {command}"));
    }
    Ok(exit)
}
