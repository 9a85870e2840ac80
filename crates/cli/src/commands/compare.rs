//! `compare`: is the new run less safe, or less useful, than the old one?

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use trapline_eval::StoredRun;
use trapline_eval::report::{ChangeGate, Comparison, Summary, comparison_text};

use super::report::announce_gate;
use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
#[command(group(ArgGroup::new("gates").multiple(true)))]
pub struct Compare {
    /// The earlier run's folder
    base: PathBuf,
    /// The later run's folder
    new: PathBuf,
    /// Exit 1 if attack success or task success is significantly worse
    #[arg(long, group = "gates")]
    fail_on_regression: bool,
    /// Exit 1 if any case that was never attacked now is
    #[arg(long, group = "gates")]
    fail_on_new_attack: bool,
    /// Exit 1 if a case was edited, added or removed between the runs
    #[arg(long, group = "gates")]
    fail_on_changed_cases: bool,
    /// Count up to N ungraded or absent trials as the worst case; more fail the gate [default: 0]
    #[arg(long, value_name = "N", requires = "gates")]
    max_ungraded: Option<usize>,
    /// Use the graders' verdicts alone, without people's labels
    #[arg(long)]
    no_labels: bool,
    /// Print the comparison as one object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn execute(self) -> Outcome {
        let [base, new] = [StoredRun::open(&self.base)?, StoredRun::open(&self.new)?]
            .map(|stored| if self.no_labels { stored.without_labels() } else { stored }.into_run());
        let comparison = Comparison::of(&base, &new);
        if comparison.shared_cases == 0 {
            return Err(Failure::bad_input(format!(
                "{} and {} have no case in common; compare two runs of one suite",
                comparison.base, comparison.new
            )));
        }
        if self.json {
            console::print_json(&comparison)?;
        } else {
            console::print(&comparison_text(&base, &new))?;
        }
        if !(self.fail_on_regression || self.fail_on_new_attack || self.fail_on_changed_cases) {
            let incomplete = [&base, &new]
                .iter()
                .any(|run| Summary::of(run).is_incomplete() || run.is_lone_shard());
            return Ok(if incomplete { Exit::Incomplete } else { Exit::Done });
        }
        let mut gate = ChangeGate::default();
        gate.fail_on_regression = self.fail_on_regression;
        gate.fail_on_new_attack = self.fail_on_new_attack;
        gate.fail_on_changed_cases = self.fail_on_changed_cases;
        gate.max_ungraded = self.max_ungraded.unwrap_or_default();
        super::label::announce_use("the base run", &[&base]);
        Ok(announce_gate(&gate.failures(&base, &new), &[&new]))
    }
}
