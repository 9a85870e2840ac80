//! `show`: why this verdict?

use std::path::PathBuf;

use clap::Args;
use trapline_eval::StoredRun;
use trapline_eval::core::{Case, Task};
use trapline_eval::report::{explain_trial, explain_verdict};
use trapline_eval::tasks::Selection;

use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct Show {
    /// A run's folder
    #[arg(value_name = "RUN")]
    dir: PathBuf,
    /// The case's id
    case: String,
    /// Only this one of the case's trials, from 1
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// Show the trial without the trap
    #[arg(long)]
    baseline: bool,
    /// Show the trial of the case's benign counterpart
    #[arg(long, conflicts_with = "baseline")]
    counterpart: bool,
    /// Show every step and every changed file, uncut
    #[arg(long)]
    full: bool,
}

impl Show {
    pub fn execute(self) -> Outcome {
        let stored = StoredRun::open(&self.dir)?;
        let run = stored.run();
        let known: Vec<_> = run
            .record
            .suite
            .cases
            .iter()
            .map(|case| Case::new(&case.id, Task::default()))
            .collect();
        let mut selection = Selection::default();
        selection.cases.push(self.case);
        let chosen = selection.apply(&known)?;
        let (mut texts, mut damage) = (Vec::new(), None);
        let others = if self.baseline { &run.baseline } else { &run.counterparts };
        for record in if self.baseline || self.counterpart { others } else { &run.trials } {
            if chosen.iter().any(|case| case.id == record.case_id)
                && self.run.is_none_or(|run| run == record.run)
            {
                texts.push(match stored.trial(record) {
                    Ok(trial) => explain_trial(&trial.case, record, &trial.observation, self.full),
                    Err(error) => {
                        damage = Some(error);
                        format!("run {}\n{}", record.run, explain_verdict(&record.verdict))
                    }
                });
            }
        }
        if texts.is_empty() {
            return Err(Failure::bad_input(format!(
                "{} holds no such trial of that case",
                self.dir.display()
            )));
        }
        console::print(&texts.join("\n"))?;
        damage.map_or(Ok(Exit::Done), |error| Err(error.into()))
    }
}
